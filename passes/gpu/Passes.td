//===- Passes.td - The passes that prepare a gpu.module ----*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

class GPUModulePass<string name> : Pass<name, "::mlir::gpu::GPUModuleOp">;

def GMIRFindLaunches : Pass<"gmir-find-launches", "::mlir::ModuleOp"> {
  let summary = "Make each launched kernel take its memrefs as descriptors";
  let description = [{
    That is how `gpu-to-llvm` passes them by default. The kernel gets the
    attribute `gmir.descriptors`, for `gmir-lower-kernel-arguments`.
  }];
  let dependentDialects = ["GMIRDialect"];
}

def GMIRAttachTarget : GPUModulePass<"gmir-attach-target"> {
  let summary = "Choose the target of a gpu.module";
  let description = [{
    Sets the `gmir.target` that the other passes read. For AMDGPU, the module
    also gets one `#rocdl.target`. If it has one already, that gives what the
    options leave open.
  }];
  let options = [
    Option<"triple", "triple", "std::string", "",
           "The target triple; amdgcn-amd-amdhsa by default">,
    Option<"cpu", "cpu", "std::string", "", "The processor, such as gfx1100">,
    Option<"features", "features", "std::string", "",
           "Features to add or remove, such as -int64">,
    Option<"optLevel", "O", "int", "-1",
           "LLVM's optimization level for AMDGPU, 0 to 3; 2 by default">
  ];
  let dependentDialects = ["GMIRDialect", "ROCDL::ROCDLDialect"];
}

def GMIRExpandOps : GPUModulePass<"gmir-expand-ops"> {
  let summary = "Expand the ops that have no direct lowering to LLVM";
  let description = [{
    Vector ops of any rank become ops on one dimension, and `memref.copy`
    becomes loops. Vectors keep their lengths and lane types, which are left to
    the legalizer. For SPIR-V, ops on subgroups and workgroups become calls of
    its instructions. Ops that need a host's runtime are refused.
  }];
  let dependentDialects = [
    "affine::AffineDialect", "amdgpu::AMDGPUDialect", "arith::ArithDialect",
    "LLVM::LLVMDialect",
    "math::MathDialect", "memref::MemRefDialect", "scf::SCFDialect",
    "ub::UBDialect", "vector::VectorDialect"
  ];
}

def GMIRPlaceMemory : GPUModulePass<"gmir-place-memory"> {
  let summary = "Give each memref an address space of the target";
  let description = [{
    Workgroup attributions and allocations become globals. An alloca without a
    memory space moves to private memory, and such a global to global memory.
  }];
  let dependentDialects = ["memref::MemRefDialect"];
}

def GMIRLowerKernelArguments : GPUModulePass<"gmir-lower-kernel-arguments"> {
  let summary = "Give each kernel the signature that its host calls";
  let description = [{
    For AMDGPU and OpenCL, memrefs become pointers or descriptors. For Vulkan,
    they become storage buffers, and all else becomes push constants.
  }];
  let options = [
    Option<"barePointers", "bare-pointers", "bool", "true",
           "Pass plain pointers to a kernel whose memrefs are all static; on "
           "by default">,
    ListOption<"workgroupSize", "workgroup-size", "int32_t",
               "One to three sizes, for the kernels that state none">
  ];
  let dependentDialects = ["GMIRDialect", "LLVM::LLVMDialect"];
}

def GMIRLowerToLLVM : GPUModulePass<"gmir-lower-to-llvm"> {
  let summary = "Convert all ops to the llvm dialect";
  let description = [{
    For AMDGPU this runs `convert-gpu-to-rocdl`. For SPIR-V it applies the same
    upstream patterns, and turns gpu ops into `llvm.spv` intrinsics. An op that
    is left over is an error.
  }];
}
