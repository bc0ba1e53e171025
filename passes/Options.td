//===- Options.td - What several passes take ---------------*- tablegen -*-===//

#ifndef GMIR_OPTIONS_TD
#define GMIR_OPTIONS_TD

include "mlir/Pass/PassBase.td"

def ExplainOption
  : Option<"explain", "explain", "::mlir::gmir::ExplanationFormat",
        "::mlir::gmir::ExplanationFormat::None",
        "Show the rules that each illegal op went through: none (the "
        "default), text or json",
        [{::llvm::cl::values(
          clEnumValN(ExplanationFormat::None, "none", "Not at all"),
          clEnumValN(ExplanationFormat::Text, "text", "As a tree"),
          clEnumValN(ExplanationFormat::JSON, "json", "As JSON"))}]>;

#endif // GMIR_OPTIONS_TD
