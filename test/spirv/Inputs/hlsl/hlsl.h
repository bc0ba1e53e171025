// Stand-in for clang's hlsl.h, which Debian does not ship. The resource types,
// vector<T,N> and matrix<T,R,C> are built into Sema, so typedefs are enough.
namespace hlsl {
typedef unsigned int uint;
typedef vector<uint, 2> uint2;
typedef vector<uint, 3> uint3;
typedef vector<uint, 4> uint4;
typedef vector<int, 2> int2;
typedef vector<int, 3> int3;
typedef vector<int, 4> int4;
typedef vector<float, 2> float2;
typedef vector<float, 3> float3;
typedef vector<float, 4> float4;
typedef matrix<float, 4, 4> float4x4;
typedef matrix<float, 2, 3> float2x3;
__attribute__((clang_builtin_alias(
    __builtin_hlsl_group_memory_barrier_with_group_sync))) void
GroupMemoryBarrierWithGroupSync();
__attribute__((clang_builtin_alias(__builtin_hlsl_dot))) float dot(float4,
                                                                   float4);
} // namespace hlsl
