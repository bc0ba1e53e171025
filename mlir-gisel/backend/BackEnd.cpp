//===- BackEnd.cpp - The two steps of a target ----------------------------===//

#include "mlir-gisel/backend/BackEnd.h"
#include "passes/Legalizer.h"
#include "llvm/Pass.h"
#include "llvm/Support/Timer.h"

using namespace mlir;
using namespace mlir::gmir;

Status BackEnd::legalize(ModuleOp module) {
  job.blame(Status::FaultyRule);
  llvm::NamedRegionTimer timer("legalizer", "gmir Legalizer", "gmir",
                               "Steps on gmir", llvm::TimePassesIsEnabled);
  return Legalizer(options.legalize).run(module);
}

Status BackEnd::compile(LLVMInput &input, llvm::raw_pwrite_stream &output) {
  OwningOpRef<ModuleOp> module;
  Status status = import(input, module);
  return status == Status::Success ? emit(*module, output) : status;
}
