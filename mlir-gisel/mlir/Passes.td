//===- Passes.td - The passes that compile a gpu.module ----*- tablegen -*-===//

include "passes/Options.td"

def ToolkitOption : Option<"toolkit", "toolkit", "std::string", "",
    "A ROCm folder, for its device libraries and its linker">;

def GMIRRunOnNested : Pass<"gmir-run-on-nested", "::mlir::ModuleOp"> {
  let summary = "Run pipelines on each nested module that has a gpu.module";
  let description = [{
    A pass manager reaches only a fixed depth. With this pass, a pipeline reaches
    any.
  }];
  let options = [
    ListOption<"pipelines", "pipelines", "::mlir::OpPassManager",
               "Pipelines for a builtin.module, which run in turn">
  ];
}

def ConvertGPUToGMIR : Pass<"convert-gpu-to-gmir", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Translate a gpu.module in the llvm dialect to gmir";
  let description = [{
    The gmir goes into a nested `builtin.module`, and keeps the source
    locations. The kernels stay behind as declarations, for `gpu.launch_func`.

    For AMDGPU, the device libraries are linked and LLVM's optimizer runs, as in
    `gpu-module-to-binary`. Then follow the back end's passes up to the
    legalizer.
  }];
  let options = [ToolkitOption, RulesOption];
}

def GMIRModuleToBinary : Pass<"gmir-module-to-binary", "::mlir::ModuleOp"> {
  let summary = "Replace each gpu.module with a gpu.binary";
  let description = [{
    For AMDGPU, it takes the llvm dialect or what `convert-gpu-to-gmir` made of
    that, and gives a linked code object. For SPIR-V, it takes what
    `convert-gmir-to-spirv` made.

    Modules are compiled in parallel, unless `explain` is given.
  }];
  let options = [
    Option<"format", "format", "::mlir::gmir::OutputFormat",
           "::mlir::gmir::OutputFormat::Binary",
           "bin (the default), or isa for assembly text",
           [{::llvm::cl::values(
             clEnumValN(OutputFormat::Binary, "bin", "A binary"),
             clEnumValN(OutputFormat::Assembly, "isa", "Assembly text"))}]>,
    ToolkitOption,
    RulesOption
  ] # ExplainOptions;
}

def GMIRHoistSPIRV : Pass<"gmir-hoist-spirv", "::mlir::ModuleOp"> {
  let summary = "Move each spirv.module out of its gpu.module";
  let description = [{
    The `spirv.module` takes the place and the name of the `gpu.module`. If host
    code refers to that, both stay, and the name gets the prefix `__spv__`, as
    in `convert-gpu-to-spirv`.
  }];
}
