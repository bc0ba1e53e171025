// Typed buffers, an array of them and one of counters, and constants that the host specializes.

// REQUIRES: vulkan
// RUN: %pack %t.pairs 8i 1 -2 3 -4 5 -6 7 -8 && %pack %t.zeros 4i 0 0 0 0 && %pack %t.scale i 100
// DEFINE: %{level} =
// DEFINE: %{check} = %hlsl %{level} %s -o %t.ll && gisel-opt %t.ll --emit=obj -o %t.spv && \
// DEFINE:   spirv-val --target-env vulkan1.3 %t.spv && \
// DEFINE:   gisel-run-vulkan %t.spv main 4 4 0.0=texels:rg32i:%t.pairs 0.1=rwtexels:r32i:%t.zeros:%t.even \
// DEFINE:     0.1=rwtexels:r32i:%t.zeros:%t.odd 0.2=in:%t.zeros 0.2=in:%t.zeros \
// DEFINE:     0.3=inout:%t.zeros:%t.first 0.3=inout:%t.zeros:%t.second spec:3:%t.scale && \
// DEFINE:   cat %t.even %t.odd %t.first %t.second | %words | FileCheck %s
// REDEFINE: %{level} = -O0
// RUN: %{check}
// REDEFINE: %{level} = -O3
// RUN: %{check}

// CHECK: 102 0 498 0 0 300 0 696 3 0 0 0 1 0 0 0

Buffer<int2> pairs : register(t0);
RWBuffer<int> halves[2] : register(u1);
RWStructuredBuffer<int> lists[2] : register(u2);
[[vk::constant_id(3)]] const int scale = 1;
[[vk::constant_id(4)]] const bool addsLength = true;

[numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  uint length;
  pairs.GetDimensions(length);
  int2 pair = pairs[id.x];
  int value = pair.x * scale + pair.y + (addsLength ? length : 0);
  if (id.x % 2)
    halves[1][id.x] = value;
  else
    halves[0][id.x] = value;
  lists[id.x / 3].IncrementCounter();
}
