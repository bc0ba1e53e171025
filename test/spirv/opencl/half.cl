// PoCL lacks most built-ins on halves, so they must not reach it.

// REQUIRES: opencl
// RUN: clang-22 -target spirv64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %pack %t.in 4e 1 4 9 16
// DEFINE: %{check} = spirv-val %t.spv && gisel-run-opencl %t.spv k 1 1 in:%t.in out:96:%t.out && \
// DEFINE:   od -An -v -tf4 %t.out | FileCheck %s
// RUN: gisel-opt %t.bc --emit=obj -o %t.spv && %{check}
// RUN: gisel-opt %t.bc -mattr=-half --emit=obj -o %t.spv && %{check}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global const half *in, global float4 *out) {
  half4 x = vload4(0, in), whole;
  // CHECK: 1 2 3 4
  out[0] = convert_float4(sqrt(x));
  // CHECK-NEXT: 2 4 9 10
  out[1] = convert_float4(clamp(x, 2.0h, 10.0h));
  // CHECK-NEXT: 0.125 0.5 0.125 0
  out[2] = convert_float4(fract(x / 8.0h, &whole));
  // CHECK-NEXT: 0.9995117 3.9980469 8.9921875 15.9921875
  out[3] = convert_float4(nextafter(x, (half4)0));
  // CHECK-NEXT: 354 5 0 2
  out[4] = (float4)(dot(x, x), length((half2)(3, x.y)), ilogb(x.x), whole.w);
  // CHECK-NEXT: 2048 2052 2056 2064
  out[5] = convert_float4(convert_half4_rtz(convert_int4(x) + 2048));
}
