// Local and constant memory, a struct by value, a private array and linkage.

// REQUIRES: opencl
// RUN: %pack %t.value b3xi8x4f 3 100 0.5 1.5 2.5 3.5
// DEFINE: %{flags} =
// DEFINE: %{check} = clang-22 -target spirv64 -cl-std=CL2.0 -c -emit-llvm %{flags} %s -o %t.bc && \
// DEFINE:   clang-22 -target spirv64 -cl-std=CL2.0 -c -emit-llvm %{flags} -DLIBRARY %s -o %t.library.bc && \
// DEFINE:   gisel-opt %t.bc --emit=obj -o %t.main.spv && spirv-val %t.main.spv && \
// DEFINE:   gisel-opt %t.library.bc --emit=obj -o %t.library.spv && spirv-val %t.library.spv && \
// DEFINE:   spirv-link --target-env spv1.4 %t.main.spv %t.library.spv -o %t.spv && \
// DEFINE:   gisel-run-opencl %t.spv k 8 4 out:32:%t.out value:%t.value local:16 && od -An -td4 %t.out | FileCheck %s
// REDEFINE: %{flags} = -O0
// RUN: %{check}
// REDEFINE: %{flags} = -O2
// RUN: %{check}

// CHECK: 1017 2016 3015 4014
// CHECK-NEXT: 1029 2028 3027 4026

typedef struct {
  char scale;
  int base;
  float4 lanes;
} Parameters;

#ifdef LIBRARY

constant short thousands[4] = {1000, 2000, 3000, 4000};

int scaled(Parameters parameters, int x) {
  parameters.base += parameters.scale * x;
  return parameters.base;
}

#else

extern constant short thousands[4];
int scaled(Parameters parameters, int x);

kernel void k(global int *out, Parameters parameters, local int *exchanged) {
  local int count;
  size_t own = get_local_id(0);
  if (own == 0)
    count = 0;
  exchanged[own] = scaled(parameters, get_global_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&count, 2);
  barrier(CLK_LOCAL_MEM_FENCE);

  float twice[100] = {0};
  vstore4(2 * parameters.lanes, 1, twice);
  out[get_global_id(0)] = exchanged[3 - own] - parameters.base + thousands[own] + count + twice[own + 4] - 1 + twice[own];
}

#endif
