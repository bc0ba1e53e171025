//===- Options.h - What a compile is asked for ------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_BACKEND_OPTIONS_H
#define GISEL_MLIR_GISEL_BACKEND_OPTIONS_H

#include "passes/legalize/Legalize.h"
#include "llvm/Support/CodeGen.h"

namespace mlir::gmir {

enum class InputKind : uint8_t {
  /// LLVM IR, as text or as bitcode.
  IR,
  MIR,
  /// gmir, as text or as bytecode.
  MLIR,
};

/// What llc's flags of the same names hold. An empty string leaves the choice
/// to the input.
struct TargetFlags {
  std::string triple;
  std::string cpu;
  std::string features;
  llvm::CodeGenOptLevel optLevel = llvm::CodeGenOptLevel::Default;
  bool verboseAssembly = true;
};

/// The triple, processor and features of a module's `gmir.target`.
TargetFlags getTargetFlags(ModuleOp module);

enum class TranslatorChoice : uint8_t {
  /// Ours for each function that needs it, and LLVM's for the others.
  Automatic,
  GMIR,
  LLVM,
};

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
  TargetFlags target = {};
  /// Runs LLVM's Legalizer in place of ours, for comparison.
  bool useStockLegalizer = false;
  TranslatorChoice translator = TranslatorChoice::Automatic;
  LegalizeOptions legalize = {};
  /// Writes gmir as bytecode, which no printing flag can shorten.
  bool emitsBytecode = false;
  /// One of llc's flags that was given, which SPIR-V would have to ignore.
  std::string machineFlag = {};
  /// How many threads generate an AMDGPU object; zero for the MLIR context's.
  unsigned numThreads = 1;
  /// Makes SPIR-V record the lines of an input that has no debug info.
  bool recordsLines = false;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_BACKEND_OPTIONS_H
