// Constant buffers, push constants, counters, sizes and implicit bindings.

// REQUIRES: vulkan
// RUN: %pack %t.cb f12x3f4xf12xf12xf12x4I 1 2 3 4 10 20 30 5 6 7 8
// RUN: %pack %t.push fI 1000 2
// RUN: %pack %t.count I 0
// DEFINE: %{run} = gisel-opt %t.ll --emit=obj -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv && \
// DEFINE:   gisel-run-vulkan %t.spv main 4 4 out:16:%t.out uniform:%t.cb inout:%t.count:%t.counted push:%t.push && \
// DEFINE:   od -An -tf4 %t.out | FileCheck %s && od -An -td4 %t.counted | FileCheck %s --check-prefix=COUNT
// RUN: %hlsl -O0 %s -o %t.ll && %{run}
// RUN: %hlsl -O3 %s -o %t.ll && %{run}

// CHECK: 1113 1223 1333 1413
// COUNT: {{ 4$}}

RWStructuredBuffer<float> Out;
[[vk::binding(1)]] cbuffer Constants {
  float a;
  float4 b;
  float rows[3];
  uint4 u;
};
struct Pushed {
  float base;
  uint lane;
};
[[vk::push_constant]] Pushed pushed;
static const float table[4] = {100, 200, 300, 400};

__attribute__((noinline)) void rebase(out float sum, float more) { sum = pushed.base + more; }

// clang inlines these, and keeps them too.
void put(uint index, float value) { Out[index] = value; }
void getLane(out uint lane) { lane = pushed.lane; }

[numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  float sum;
  rebase(sum, a * b.y + rows[id.x % 3] + table[id.x]);
  uint lane;
  getLane(lane);
  uint count, stride;
  Out.GetDimensions(count, stride);
  static uint seven = count + 3;
  put(id.x, sum + u[lane] - seven);
  Out.IncrementCounter();
}
