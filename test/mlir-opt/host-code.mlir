// Host code is left alone, and its launches stay valid after every pass.

// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-amdgpu{chip=gfx1030 format=isa})' | \
// RUN:   FileCheck %s --check-prefixes=CHECK,BINARY
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-opencl{bare-pointers=true})' | %mlir-opt | \
// RUN:   FileCheck %s --check-prefixes=CHECK,OPENCL
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-opencl{bare-pointers=false})' | \
// RUN:   FileCheck %s --check-prefixes=CHECK,DESCRIPTOR
// By default, a kernel that is launched takes what gpu-to-llvm passes.
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-opencl)' | \
// RUN:   FileCheck %s --check-prefixes=CHECK,DESCRIPTOR,UNLAUNCHED
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-vulkan{workgroup-size=8,2})' | \
// RUN:   FileCheck %s --check-prefixes=CHECK,VULKAN

// BINARY: gpu.binary @first {{.*}}assembly = "{{.*}}.amdhsa_kernel fill
// BINARY: gpu.binary @second
// OPENCL: spirv.module @__spv__first
// OPENCL: spirv.func @fill(%{{[a-z0-9]*}}: f32, %{{[a-z0-9]*}}: !spirv.ptr<f32, CrossWorkgroup>) "None"
// OPENCL: spirv.module @second
// DESCRIPTOR: spirv.func @fill({{.*}}f32, {{.*}}CrossWorkgroup>, {{.*}}CrossWorkgroup>, {{.*}}i64, {{.*}}i64, {{.*}}i64)
// UNLAUNCHED: spirv.func @clear(%{{[a-z0-9]*}}: !spirv.ptr<i32, CrossWorkgroup>) "None"
// VULKAN-DAG: bind(0, 1) {{.*}} StorageBuffer>
// VULKAN-DAG: spirv.GlobalVariable @fill_constants {{.*}} PushConstant>
// VULKAN: "LocalSize", 8, 2, 1
// VULKAN: bind(2, 5)
// CHECK: gpu.launch_func @first::@fill {{.*}} : memref<8xf32>)

module attributes {gpu.container_module} {
  gpu.module @first {
    gpu.func @fill(%x: f32, %out: memref<8xf32>) kernel {
      %t = gpu.thread_id x
      memref.store %x, %out[%t] : memref<8xf32>
      gpu.return
    }
  }

  gpu.module @second {
    gpu.func @clear(%out: memref<i32> {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 5)>}) kernel {
      %zero = arith.constant 0 : i32
      memref.store %zero, %out[] : memref<i32>
      gpu.return
    }
  }

  func.func @main(%x: f32, %out: memref<8xf32>) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    gpu.launch_func @first::@fill blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%x : f32, %out : memref<8xf32>)
    return
  }
}
