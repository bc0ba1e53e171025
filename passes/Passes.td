//===- Passes.td - The passes of gmir ----------------------*- tablegen -*-===//

include "passes/Options.td"

defvar TargetOptions = [
  Option<"triple", "triple", "std::string", "", "The target triple">,
  Option<"cpu", "cpu", "std::string", "", "The processor, such as gfx1100">,
  Option<"features", "features", "std::string", "",
         "Features to add or remove, such as -real-true16">
];

def GMIRLegalize : Pass<"gmir-legalize", "::mlir::ModuleOp"> {
  let summary = "Rewrite each gmir.func until its target can select every op";
  let description = [{
    A function's target is its `target` attribute, or else its module's
    `gmir.target`. The options override both. Nested modules are included.

    Functions are legalized in parallel, unless `explain` is given. The output
    and the diagnostics are the same on any number of threads. Only the first
    function that fails is reported.

    The explanation goes to standard error, also after a failure. If the pass
    is itself nested, it is a remark, which MLIR keeps in order.
  }];
  let options = TargetOptions # [
    Option<"order", "order", "::mlir::gmir::Order",
           "::mlir::gmir::Order::TopDown",
           "Which illegal op is replaced next: top-down (the default), "
           "bottom-up or random",
           [{::llvm::cl::values(
             clEnumValN(Order::BottomUp, "bottom-up", "The last"),
             clEnumValN(Order::TopDown, "top-down", "The first"),
             clEnumValN(Order::Random, "random", "Any, by the seed"))}]>,
    Option<"seed", "seed", "uint64_t", "0", "Seeds the random order">,
    RulesOption
  ] # ExplainOptions;
  let statistics = [
    Statistic<"numRewrites", "rewrites", "Number of rules applied">
  ];
  let dependentDialects = ["::mlir::gmir::GMIRDialect"];
}

def GMIRCombine : Pass<"gmir-combine", "::mlir::ModuleOp"> {
  let summary = "Rewrite each gmir.func into ops that cost its target less";
  let description = [{
    The target is chosen as for `gmir-legalize`. A function whose ops are all
    legal stays so. The pass is worth running both before and after
    `gmir-legalize`, as the pipelines and the driver do unless told `-O0`.
  }];
  let options = TargetOptions # [RulesOption] # ExplainOptions;
  let dependentDialects = ["::mlir::gmir::GMIRDialect"];
}

def ConvertGMIRToSPIRV : Pass<"convert-gmir-to-spirv", "::mlir::ModuleOp"> {
  let summary = "Replace legal gmir with a spirv.module";
  let description = [{
    The module's `gmir.target` names a SPIR-V triple, and `gmir-legalize` has
    run. An instruction that the spirv dialect lacks becomes a call of a
    `gmir.raw` function, which `gmir-module-to-binary` and
    `gisel-opt --emit=obj` replace.
  }];
}
