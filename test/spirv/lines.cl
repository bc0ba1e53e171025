// Debug info gives lines and names, and changes nothing else.

// RUN: clang-22 -target spirv64 -cl-std=CL2.0 -O2 -g -c -emit-llvm %s -o %t.bc
// RUN: gisel-opt %t.bc --emit=obj -o %t.spv && spirv-val %t.spv && spirv-dis --raw-id %t.spv > %t.with
// RUN: FileCheck %s < %t.with
// RUN: opt -strip-debug %t.bc | gisel-opt --emit=obj | spirv-dis --raw-id > %t.without
// RUN: grep -v 'OpLine\|OpString\|OpName\|Bound' %t.with > %t.left
// RUN: grep -v 'OpName\|Bound' %t.without | diff %t.left -

// CHECK: [[FILE:%[0-9]+]] = OpString "{{.*}}lines.cl"
// CHECK: OpName [[FACTOR:%[0-9]+]] "factor"
// CHECK: [[FACTOR]] = OpFunctionParameter

float elsewhere(float);

kernel void scale(global float *values, float factor, int count) {
  for (int i = 0; i < count; ++i) {
    // CHECK: OpLine [[FILE]] [[@LINE+2]] {{[0-9]+[[:space:]]+.*}}OpFMul
    float value = values[i];
    value *= factor;
    // CHECK: OpLine [[FILE]] [[@LINE+1]] {{[0-9]+[[:space:]]+.*}}OpFunctionCall
    values[i] = elsewhere(value);
  }
}
