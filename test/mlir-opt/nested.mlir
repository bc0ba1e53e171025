// A gpu.module is compiled at any depth, also by the pipeline as it is printed.

// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-vulkan)' --dump-pass-pipeline -o %t.mlir 2> %t.dump
// RUN: FileCheck %s --implicit-check-not='gpu.module @' < %t.mlir
// RUN: sh -c '%mlir-opt %s --pass-pipeline="$(sed 1d %t.dump)"' | diff - %t.mlir

// CHECK: module @outer
// CHECK: module @inner
// CHECK: spirv.module @kernels

module @outer {
  module @middle {
    module @inner {
      gpu.module @kernels {
        gpu.func @k(%a: memref<i32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
          %one = arith.constant 1 : i32
          memref.store %one, %a[] : memref<i32>
          gpu.return
        }
      }
    }
  }
}
