// Each 8-bit float widens to the half that it stands for. Its midpoint with the next one rounds to even.

// REQUIRES: opencl
// RUN: clang-22 -target spirv64 -O2 -c -emit-llvm %s -o %t.bc && gisel-opt %t.bc --emit=obj -o %t.spv && spirv-val %t.spv
// RUN: gisel-run-opencl %t.spv k 1 1 out:24:%t.out && %words %t.out | FileCheck %s

// CHECK: {{^}} 0 0 126 127 123 124{{$}}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
half __builtin_spirv_ConvertE4M3ToFP16EXT(uchar), __builtin_spirv_ConvertE5M2ToFP16EXT(uchar);
uchar __builtin_spirv_ConvertFP16ToE4M3EXT(half), __builtin_spirv_ClampConvertFP16ToE4M3INTEL(half);
uchar __builtin_spirv_ConvertFP16ToE5M2EXT(half), __builtin_spirv_ClampConvertFP16ToE5M2INTEL(half);

float decode(int code, int fraction, int bias) {
  int exponent = code >> fraction, digits = code & ((1 << fraction) - 1);
  return ldexp((float)(exponent ? digits + (1 << fraction) : digits), max(exponent, 1) - bias - fraction);
}

#define COUNT_FAULTS(faults, NAME, fraction, bias, largest)                                \
  for (int code = 0; code < largest; ++code) {                                             \
    float own = decode(code, fraction, bias), next = decode(code + 1, fraction, bias);     \
    faults += __builtin_spirv_Convert##NAME##ToFP16EXT(code | 128) != -own;                \
    faults += __builtin_spirv_ConvertFP16To##NAME##EXT(-own) != (code | 128);              \
    faults += __builtin_spirv_ConvertFP16To##NAME##EXT((own + next) / 2) != (code + 1 & ~1); \
  }

kernel void k(global int *out) {
  out[0] = out[1] = 0;
  COUNT_FAULTS(out[0], E4M3, 3, 7, 126)
  COUNT_FAULTS(out[1], E5M2, 2, 15, 123)
  out[2] = __builtin_spirv_ClampConvertFP16ToE4M3INTEL(1000);
  out[3] = __builtin_spirv_ConvertFP16ToE4M3EXT(1000);
  out[4] = __builtin_spirv_ClampConvertFP16ToE5M2INTEL(65000);
  out[5] = __builtin_spirv_ConvertFP16ToE5M2EXT(65000);
}
