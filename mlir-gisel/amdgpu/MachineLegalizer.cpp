//===- MachineLegalizer.cpp - Legalizes MachineFunctions ------------------===//

#include "mlir-gisel/amdgpu/MachineLegalizer.h"
#include "mlir-gisel/amdgpu/guards/Guards.h"
#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "mlir-gisel/amdgpu/typed/MachineTranslator.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace mlir;
using namespace mlir::gmir;

static bool isCombined(const llvm::MachineFunction &function) {
  return isOptimized(function) && guards::isEnabled("skipCombiners");
}

Vocabulary &MachineLegalizer::getVocabulary(llvm::MachineFunction &function) {
  // All subtargets of a back end number their names alike.
  if (!vocabulary)
    vocabulary.emplace(context, function.getSubtarget());
  return *vocabulary;
}

Status MachineLegalizer::translate(llvm::MachineFunction &function,
                                   const SourceMap &sources) {
  TypeTranslator types(context, function.getDataLayout(), sources);
  auto own = std::make_unique<TypedOps>();
  if (failed(MachineTranslator(types, getVocabulary(function), *own, function)
                 .run()))
    return Status::BadInput;
  typed = std::move(own);
  return Status::Success;
}

Status MachineLegalizer::import(llvm::MachineFunction &function, Location loc,
                                MachineRefs &refs, OwningOpRef<FuncOp> &func) {
  std::unique_ptr<TypedOps> own = std::move(typed);
  const llvm::MachineFunctionProperties &properties = function.getProperties();
  if (function.empty() || !properties.hasIsSSA() || properties.hasSelected() ||
      properties.hasRegBankSelected() || properties.hasFailedISel()) {
    emitError(loc) << "in function '" << function.getName()
                   << "': the input must be generic MIR in SSA form, from "
                      "before register bank selection";
    return Status::BadInput;
  }
  Status status = runTargetHooks(function, loc);
  if (status != Status::Success)
    return status;
  status = importFunction(function, loc, getVocabulary(function), refs, func,
                          own.get());
  if (status != Status::Success || !combinesFirst)
    return status;
  if (isCombined(function))
    return combine(*func, Phase::BeforeLegalization);
  // LLVM's translator copies a constant that it has made before. That hides it
  // from the rules, and the copy of a bool gets no register bank.
  func->walk([](CopyOp copy) {
    copy.replaceAllUsesWith(copy->getOperand(0));
    copy.erase();
  });
  return Status::Success;
}

Status MachineLegalizer::legalizeAndExport(FuncOp func, const MachineRefs &refs,
                                           llvm::MachineFunction &function) {
  if (Status status = run(func); status != Status::Success)
    return status;
  if (combinesLast && isCombined(function)) {
    if (Status status = combine(func, Phase::AfterLegalization);
        status != Status::Success)
      return status;
    orderOps(func);
  }
  function.getProperties().setLegalized().resetNoPHIs().resetNoVRegs();
  return exportFunction(func, getVocabulary(function), refs, function);
}

Status MachineLegalizer::legalize(llvm::MachineFunction &function,
                                  Location loc) {
  MachineRefs refs;
  OwningOpRef<FuncOp> func;
  Status status = import(function, loc, refs, func);
  return status == Status::Success ? legalizeAndExport(*func, refs, function)
                                   : status;
}
