// gpu.subgroup_mma ops become cooperative matrices. Debian 12's tools do not know those, so the dialect's ops are checked.

// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-vulkan{features=+SPV_KHR_cooperative_matrix})' -o %t.mlir
// RUN: FileCheck %s < %t.mlir && gisel-opt %t.mlir --emit=obj -o %t.spv
// RUN: not %mlir-opt %s --pass-pipeline='builtin.module(gmir-gpu-to-vulkan)' 2>&1 | FileCheck %s --check-prefix=REFUSED

// CHECK: spirv.module @kernels Logical Vulkan {{.*}}SPV_KHR_cooperative_matrix
// CHECK: spirv.func @product
// CHECK-COUNT-2: CooperativeMatrixLoadKHR
// CHECK: CooperativeMatrixMulAddKHR
// CHECK: CooperativeMatrixStoreKHR
// REFUSED: error: {{.*}}SPV_KHR_cooperative_matrix

!a = !gpu.mma_matrix<8x8xf16, "AOp">
!b = !gpu.mma_matrix<8x8xf16, "BOp">
!c = !gpu.mma_matrix<8x8xf32, "COp">

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @product(%left: memref<8x8xf16>, %right: memref<8x8xf16>, %out: memref<8x8xf32>) kernel
        attributes {known_block_size = array<i32: 8, 1, 1>} {
      %c0 = arith.constant 0 : index
      %one = arith.constant 1.0 : f32
      %a = gpu.subgroup_mma_load_matrix %left[%c0, %c0] {leadDimension = 8 : index} : memref<8x8xf16> -> !a
      %b = gpu.subgroup_mma_load_matrix %right[%c0, %c0] {leadDimension = 8 : index, transpose} : memref<8x8xf16> -> !b
      %ones = gpu.subgroup_mma_constant_matrix %one : !c
      %c = gpu.subgroup_mma_compute %a, %b, %ones : !a, !b -> !c
      %twice = gpu.subgroup_mma_elementwise addf %c, %c : (!c, !c) -> !c
      gpu.subgroup_mma_store_matrix %twice, %out[%c0, %c0] {leadDimension = 8 : index} : !c, memref<8x8xf32>
      gpu.return
    }
  }
}
