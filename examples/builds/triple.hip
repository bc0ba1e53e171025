// These stand for <hip/hip_runtime.h>, so that the example needs no ROCm.
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
extern "C" int hipConfigureCall(dim3, dim3, unsigned long = 0, void * = nullptr);
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = nullptr);

extern "C" __attribute__((global)) void triple(long *numbers) {
  unsigned i = __builtin_amdgcn_workitem_id_x();
  numbers[i] = (numbers[i] * 3 + i) | 0x100;
}

void launch(long *numbers) { triple<<<dim3{1, 1, 1}, dim3{32, 1, 1}>>>(numbers); }
