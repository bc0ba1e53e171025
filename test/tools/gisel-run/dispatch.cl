// What the runtime gives a kernel, on each processor, from both compilers, before and after linking.
// RUN: python3 %S/Inputs/check_dispatch.py %s %t %processors,gfx803,gfx900,gfx1010 | FileCheck %s
// CHECK: 32 of 32 objects are right

typedef struct {
  char tag;
  long weight;
} Scale;

constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
global int counter = 100;

// A flat pointer may lead to global, local or scratch memory.
__attribute__((noinline)) int twice(int *place) { return *place *= 2; }

static void meet(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void k(global int *out, short bias, Scale scale, local int *given) {
  uint3 size = {__builtin_amdgcn_workgroup_size_x(), __builtin_amdgcn_workgroup_size_y(),
                __builtin_amdgcn_workgroup_size_z()};
  uint3 own = {__builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(), __builtin_amdgcn_workitem_id_z()};
  uint3 id = size * (uint3){__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
                            __builtin_amdgcn_workgroup_id_z()} + own;
  uint place = own.x + size.x * (own.y + size.y * own.z), count = size.x * size.y * size.z;
  uint index = id.x + __builtin_amdgcn_grid_size_x() * (id.y + __builtin_amdgcn_grid_size_y() * id.z);
  global int *row = out + 6 * index;

  given[place] = index;
  meet();
  row[0] = given[count - 1 - place];
  row[1] = bias + scale.tag * scale.weight;
  meet();
  volatile int stack[4] = {1, 2, 3, 4};
  row[2] = 7;
  row[3] = twice(index % 3 == 0 ? (int *)&stack[index & 3] : index % 3 == 1 ? (int *)&given[place] : (int *)&row[2]);
  row[4] = primes[index & 7];
  row[5] = __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED);
}
