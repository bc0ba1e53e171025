// A filter reads an image through both kinds of sampler, and gives what the driver's own build of it gives.

// REQUIRES: opencl
// RUN: %pack %t.in 24f 1 2 3 4 5 6 7 8 9 10 11 12 -1 -2 -3 -4 0.5 1.5 2.5 3.5 64 32 16 8 && %pack %t.sizes 6i 0 0 0 0 0 0
// DEFINE: %{name} = source
// DEFINE: %{module} = %s
// DEFINE: %{run} = gisel-run-opencl %{module} blur 3,2 1,1 image:rgba32f:3:%t.in:%t.same image:rgba32f:3:%t.in:%t.%{name} \
// DEFINE:   sampler:1 image:r32i:3:%t.sizes:%t.words
// RUN: %{run}
// REDEFINE: %{name} = ours
// REDEFINE: %{module} = %t.spv
// DEFINE: %{level} =
// DEFINE: %{check} = clang-22 -target spirv64 -cl-std=CL1.2 %{level} -c -emit-llvm %s -o %t.bc && \
// DEFINE:   gisel-opt %t.bc --emit=obj -o %t.spv && spirv-val %t.spv && %{run} && \
// DEFINE:   cmp %t.source %t.ours && not cmp -s %t.in %t.ours && %words %t.words | FileCheck %s
// REDEFINE: %{level} = -O0 -g
// RUN: %{check}
// REDEFINE: %{level} = -O2
// RUN: %{check}

// CHECK: -32 -31 -30 -32 -31 -30

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 sumRow(read_only image2d_t image, int2 centre) {
  float4 sum = 0;
  for (int x = -1; x <= 1; ++x)
    sum += read_imagef(image, nearest, centre + (int2)(x, 0));
  return sum;
}

kernel void blur(read_only image2d_t in, write_only image2d_t out, sampler_t linear, write_only image2d_t sizes) {
  int2 at = {get_global_id(0), get_global_id(1)};
  write_imagef(out, at, sumRow(in, at) + read_imagef(in, linear, convert_float2(at) + 1) + read_imagef(in, at).wzyx);
  write_imagei(sizes, at, at.x - 10 * get_image_width(in) - get_image_dim(out).y);
}
