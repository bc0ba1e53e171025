// A declaration may name a function of the device libraries.
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-amdgpu{chip=gfx1100 format=isa})' | FileCheck %s
// CHECK: v_exp_f32

gpu.module @m {
  func.func private @__ocml_exp_f32(f32) -> f32
  gpu.func @k(%data: memref<32xf32>) kernel {
    %id = gpu.thread_id x
    %x = memref.load %data[%id] : memref<32xf32>
    %y = func.call @__ocml_exp_f32(%x) : (f32) -> f32
    memref.store %y, %data[%id] : memref<32xf32>
    gpu.return
  }
}
