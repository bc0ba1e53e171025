// What a target cannot do is an error at the user's line.

// RUN: rm -rf %t && split-file --leading-lines %s %t
// DEFINE: %{check} = %mlir-opt --split-input-file --verify-diagnostics -o /dev/null
// RUN: %{check} %t/all.mlir --pass-pipeline='builtin.module(gmir-gpu-to-amdgpu{chip=gfx1100})'
// RUN: %{check} %t/all.mlir --pass-pipeline='builtin.module(gmir-gpu-to-opencl)'
// RUN: %{check} %t/all.mlir --pass-pipeline='builtin.module(gmir-gpu-to-vulkan{workgroup-size=1})'
// RUN: %{check} %t/vulkan.mlir --pass-pipeline='builtin.module(gmir-gpu-to-vulkan)'
// RUN: %{check} %t/amdgpu.mlir --pass-pipeline='builtin.module(gmir-gpu-to-amdgpu)'
// RUN: %{check} %t/llvm.mlir --pass-pipeline='builtin.module(gmir-gpu-to-amdgpu)'
// RUN: not %mlir-opt %t/llvm.mlir --gpu-module-to-binary 2>&1 | FileCheck %s

// RUN: not %mlir-opt %t/all.mlir --pass-pipeline='builtin.module(gmir-gpu-to-vulkan{triple=spirv64})' 2>&1 | \
// RUN:   grep "'spirv64' is not a triple for gmir-gpu-to-vulkan"
// RUN: not %mlir-opt %t/all.mlir --pass-pipeline='builtin.module(gmir-gpu-to-amdgpu{format=spirv})' 2>&1 | grep 'is bin or isa'
// RUN: not %mlir-opt %S/Inputs/portable.mlir --pass-pipeline='builtin.module(gmir-gpu-to-amdgpu{chip=gfx1})' 2>&1 | \
// RUN:   grep "portable.mlir:4:1: error: .*gfx1"

//--- all.mlir
gpu.module @heap {
  gpu.func @k(%out: memref<4xf32>, %i: index) kernel {
    // expected-error @+1 {{a kernel has no heap}}
    %own = memref.alloc() : memref<4xf32>
    memref.copy %own, %out : memref<4xf32> to memref<4xf32>
    gpu.return
  }
}

// -----

gpu.module @assertion {
  gpu.func @k(%out: memref<i1>) kernel {
    %holds = memref.load %out[] : memref<i1>
    // expected-error @+1 {{'cf.assert' needs a runtime that kernels lack}}
    cf.assert %holds, "no"
    gpu.return
  }
}

// -----

gpu.module @nibbles {
  gpu.func @k(%out: memref<8xi4>, %i: index) kernel {
    %ones = arith.constant dense<1> : vector<[4]xi4>
    // expected-error @+1 {{a vector packs its lanes, but 'memref<8xi4>' pads its elements}}
    vector.store %ones, %out[%i] : memref<8xi4>, vector<[4]xi4>
    gpu.return
  }
}

// -----

gpu.module @unranked {
  // expected-error @+1 {{the host cannot pass}}
  gpu.func @k(%out: memref<*xf32>) kernel {
    gpu.return
  }
}

// -----

gpu.module @unlowered {
  gpu.func @k(%out: memref<i32>) kernel {
    %x = memref.load %out[] : memref<i32>
    // expected-error @+2 {{'math.ipowi' has no lowering for this target}}
    // expected-note @+1 {{the op is}}
    %y = math.ipowi %x, %x : i32
    memref.store %y, %out[] : memref<i32>
    gpu.return
  }
}

//--- vulkan.mlir
gpu.module @no_size {
  // expected-error @+1 {{'k' needs one to three positive workgroup sizes}}
  gpu.func @k() kernel {
    gpu.return
  }
}

// -----

gpu.module @printing {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{'gpu.printf' is not supported for SPIR-V}}
    gpu.printf "here"
    gpu.return
  }
}

// -----

gpu.module @variable {
  // expected-error @+1 {{a shader's global must be a constant or in workgroup memory}}
  memref.global @count : memref<i32> = dense<0>
}

//--- amdgpu.mlir
// expected-error @+1 {{name a processor}}
gpu.module @no_chip {
}

// -----

gpu.module @undefined [#rocdl.target<chip = "gfx1100">] {
  llvm.func @elsewhere()
  gpu.func @k() kernel {
    // expected-error @+1 {{neither the module nor a device library defines 'elsewhere'}}
    llvm.call @elsewhere() : () -> ()
    gpu.return
  }
}

//--- llvm.mlir
gpu.module @no_rule [#rocdl.target<chip = "gfx1100">] {
  llvm.func @k(%out: !llvm.ptr<1>) attributes {gpu.kernel, rocdl.kernel} {
    %x = llvm.load %out : !llvm.ptr<1> -> f32
    // CHECK: llvm.mlir:[[@LINE+3]]:10: error: in function 'k':
    // expected-error @+2 {{in function 'k': }}
    // expected-note @+1 {{gmir.ftan}}
    %y = llvm.intr.tan(%x) : (f32) -> f32
    llvm.store %y, %out : f32, !llvm.ptr<1>
    llvm.return
  }
}
