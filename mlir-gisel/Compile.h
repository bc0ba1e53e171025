//===- Compile.h - From an input file to any stage's output -----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_COMPILE_H
#define GISEL_MLIR_GISEL_COMPILE_H

#include "mlir-gisel/Input.h"
#include "mlir-gisel/mir/Passes.h"
#include "passes/legalize/Legalize.h"

namespace mlir::gmir {

enum class Stage : uint8_t {
  /// gmir before legalization.
  GMIR,
  /// gmir after legalization.
  Legal,
  /// MIR after legalization.
  MIR,
  Assembly,
  Object,
};

struct CompileOptions {
  InputKind inputKind = InputKind::IR;
  Stage stage = Stage::Object;
  TargetFlags target;
  /// Runs LLVM's Legalizer in place of ours, for comparison.
  bool useStockLegalizer = false;
  TranslatorChoice translator = TranslatorChoice::Automatic;
  LegalizeOptions legalize = {};
  /// Writes gmir as bytecode, which no printing flag can shorten.
  bool emitsBytecode = false;
  /// One of llc's flags that was given, which SPIR-V would have to ignore.
  std::string machineFlag = {};
};

/// Compiles the main file of `sources`. Errors go to its diagnostic handler, or
/// else to standard error. `output` is complete only on success. A crash or a
/// fatal error inside LLVM is turned into a status; the process should then
/// exit soon.
Status compile(llvm::SourceMgr &sources, const CompileOptions &options,
               llvm::raw_pwrite_stream &output);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_COMPILE_H
