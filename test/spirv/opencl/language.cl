// The parts of OpenCL C that are not one instruction each.

// REQUIRES: opencl
// DEFINE: %{level} =
// DEFINE: %{check} = clang-22 -target spirv64 -cl-std=CL2.0 %{level} -c -emit-llvm %s -o %t.bc && \
// DEFINE:   gisel-opt %t.bc --emit=obj -o %t.spv && spirv-val %t.spv && \
// DEFINE:   spirv-dis %t.spv | not grep 'Import$' && \
// DEFINE:   gisel-run-opencl %t.spv groups 4 4 out:80:%t.out && %words %t.out | FileCheck %s --check-prefix=GROUPS && \
// DEFINE:   gisel-run-opencl %t.spv tables 1 1 out:12:%t.out | FileCheck %s --check-prefix=PRINTED && \
// DEFINE:   %words %t.out | FileCheck %s --check-prefix=TABLES && \
// DEFINE:   gisel-run-opencl %t.spv copies 4 4 out:16:%t.out && %words %t.out | FileCheck %s --check-prefix=COPIES && \
// DEFINE:   gisel-run-opencl %t.spv narrow 8 4 out:8:%t.out && od -An -tx1 %t.out | FileCheck %s --check-prefix=NARROW
// REDEFINE: %{level} = -O0 -g
// RUN: %{check}
// REDEFINE: %{level} = -O2
// RUN: %{check}

// GROUPS: 10 10 10 10 0 1 3 6 3 3 3 3 1 1 1 1 4 4 4 4
kernel void groups(global int *out) {
  int own = get_local_id(0) + 1;
  out += get_local_id(0);
  out[0] = work_group_reduce_add(own);
  out[4] = work_group_scan_exclusive_add(own);
  out[8] = work_group_broadcast(own, 2);
  out[12] = work_group_any(own == 4) && !work_group_all(own == 4);
  out[16] = work_group_reduce_max((float)own);
}

constant int first[] = {1, 2, 3}, second[] = {40, 50};
constant struct {
  char tag;
  constant int *row;
} rows[] = {{7, first + 2}, {8, second}};

// PRINTED: row 1 of two: 40, 2.5, 1,2
// TABLES: 3 50 8
kernel void tables(global int *out) {
  size_t one = get_global_size(0);
  out[0] = *rows[one - 1].row;
  out[1] = rows[one].row[1];
  out[2] = rows[one].tag;
  printf("row %d of %s: %d, %.1f, %v2hld\n", (int)one, "two", *rows[one].row, 2.5f, (int2)(1, 2));
}

// COPIES: 9 4 1 0
kernel void copies(global int *out) {
  local int squares[4];
  size_t own = get_local_id(0);
  squares[3 - own] = own * own;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t done = async_work_group_copy(out, squares, 4, 0);
  wait_group_events(1, &done);
}

// NARROW: cd d5 ed cd cd cd 32 cd
kernel void narrow(global uchar *bytes) {
  __atomic_fetch_add(bytes + 1, 1, __ATOMIC_RELAXED);
  __atomic_fetch_add((global ushort *)bytes + 1, 4, __ATOMIC_SEQ_CST);
  __atomic_fetch_xor(bytes + 6, 1 << get_global_id(0), __ATOMIC_RELAXED);
}
