// A triangle with interpolated colours, a flat one, a derivative and a discard.

// REQUIRES: vulkan
// DEFINE: %{level} =
// DEFINE: %{check} = %hlsl -triple spirv1.6-unknown-vulkan1.3-vertex %{level} -DVERTEX %s -o %t.vertex.ll && \
// DEFINE:   %hlsl -triple spirv1.6-unknown-vulkan1.3-pixel %{level} %s -o %t.pixel.ll && \
// DEFINE:   gisel-opt %t.vertex.ll --emit=obj -o %t.vertex.spv && spirv-val --target-env vulkan1.3 %t.vertex.spv && \
// DEFINE:   gisel-opt %t.pixel.ll --emit=obj -o %t.pixel.spv && spirv-val --target-env vulkan1.3 %t.pixel.spv && \
// DEFINE:   python3 %S/../Inputs/check_triangle.py %t.vertex.spv %t.pixel.spv %t
// REDEFINE: %{level} = -O0
// RUN: %{check}
// REDEFINE: %{level} = -O3
// RUN: %{check}

struct Vertex {
  float4 position : SV_Position;
  float3 colour : COLOR;
  int tag : TAG;
};

#ifdef VERTEX

Vertex main(float4 position : POSITION, float4 colour : COLOR) {
  Vertex vertex = {position, colour.rgb, (int)colour.a};
  return vertex;
}

#else

[[vk::constant_id(7)]] const float leftEdge = 0;

float4 main(Vertex vertex) : SV_Target {
  float slope = __builtin_hlsl_elementwise_ddx_fine(vertex.colour.g);
  __builtin_hlsl_elementwise_clip(vertex.position.x - leftEdge);
  return float4(vertex.colour, vertex.tag + slope);
}

#endif
