//===- Passes.td - The passes of gmir ----------------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def GMIRLegalize : Pass<"gmir-legalize", "::mlir::ModuleOp"> {
  let summary = "Rewrite each gmir.func until its target can select every op";
  let description = [{
    A function's target is its `target` attribute, or else its module's
    `gmir.target`. The options override both.
  }];
  let options = [
    Option<"triple", "triple", "std::string", "", "The target triple">,
    Option<"cpu", "cpu", "std::string", "", "The processor, such as gfx1100">,
    Option<"features", "features", "std::string", "",
           "Features to add or remove, such as -real-true16">
  ];
  let statistics = [
    Statistic<"numRewrites", "rewrites", "Number of rules applied">
  ];
  let dependentDialects = ["::mlir::gmir::GMIRDialect"];
}

def ConvertGMIRToSPIRV : Pass<"convert-gmir-to-spirv", "::mlir::ModuleOp"> {
  let summary = "Replace legal gmir with a spirv.module";
  let description = [{
    The module's `gmir.target` names a SPIR-V triple, and `gmir-legalize` has
    run. An instruction that the spirv dialect lacks becomes a call of a
    `gmir.raw` function, which `gisel-opt --emit=obj` replaces.
  }];
}
