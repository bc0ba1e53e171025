// Built-ins that no CPU driver runs are valid, and none is left to the linker.

// RUN: clang-22 -target spirv64 -cl-std=CL2.0 -O2 -c -emit-llvm %s -o %t.bc
// RUN: gisel-opt %t.bc --emit=obj -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not='" Import'

// CHECK: OpImageSampleExplicitLod {{.*}} Grad
kernel void gradients(read_only image3d_t image, sampler_t sampler, global float4 *out) {
  out[0] = read_imagef(image, sampler, out[1], out[2], out[3]);
}

// CHECK: OpEnqueueMarker
// CHECK: OpCaptureEventProfilingInfo
kernel void events(global ulong *times) {
  clk_event_t first = create_user_event(), second;
  enqueue_marker(get_default_queue(), 1, &first, &second);
  capture_event_profiling_info(second, CLK_PROFILING_COMMAND_EXEC_TIME, times);
}

// CHECK: OpReadPipe
// CHECK: OpWritePipe
kernel void pipes(read_only pipe int in, write_only pipe int out) {
  int packet;
  if (read_pipe(in, &packet) == 0)
    write_pipe(out, &packet);
}

// CHECK: OpGroupIAdd
// CHECK: OpGroupNonUniformShuffleXor
kernel void subgroups(global int *values) {
  values[0] = sub_group_scan_inclusive_add(values[1]);
  values[1] = sub_group_shuffle_xor(values[2], 1);
}
