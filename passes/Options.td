//===- Options.td - What several passes take ---------------*- tablegen -*-===//

#ifndef GMIR_OPTIONS_TD
#define GMIR_OPTIONS_TD

include "mlir/Pass/PassBase.td"

def ExplainOption
  : Option<"explain", "explain", "::mlir::gmir::ExplanationFormat",
        "::mlir::gmir::ExplanationFormat::None",
        "Show the rules that each illegal op went through: none (the "
        "default), text, json or summary",
        [{::llvm::cl::values(
          clEnumValN(ExplanationFormat::None, "none", "Not at all"),
          clEnumValN(ExplanationFormat::Text, "text", "As a tree"),
          clEnumValN(ExplanationFormat::JSON, "json", "As JSON"),
          clEnumValN(ExplanationFormat::Summary, "summary", "As counts"))}]>;

defvar ExplainOptions = [
  ExplainOption,
  ListOption<"explainFunctions", "explain-function", "std::string",
             "Explain only these functions">,
  ListOption<"explainLines", "explain-line", "std::string",
             "Explain only these lines, such as 12, 12-20 or kernel.mlir:12">,
  ListOption<"explainOpcodes", "explain-op", "std::string",
             "Explain only the ops with these opcodes">
];

def RulesOption : Option<"rules", "rules", "std::string", "",
                         "A file of rules, combines and legality">;

#endif // GMIR_OPTIONS_TD
