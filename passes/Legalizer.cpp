//===- Legalizer.cpp - Legalizes functions for their targets --------------===//

#include "passes/Legalizer.h"
#include "passes/amdgpu/AMDGPUTarget.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace mlir::gmir;

static llvm::Expected<std::unique_ptr<Target>> createTarget(TargetAttr attr,
                                                            FloatModes modes) {
  if (!attr)
    return llvm::createStringError(
        "it has no target; give its module a gmir.target attribute");
  if (!llvm::Triple(attr.getTriple()).isAMDGCN())
    return llvm::createStringError("the target '" + attr.getTriple() +
                                   "' is not supported; amdgcn is");
  llvm::Expected<amdgpu::Features> features = amdgpu::Features::of(attr);
  if (!features)
    return features.takeError();
  return std::make_unique<amdgpu::AMDGPUTarget>(attr.getContext(), *features,
                                                modes);
}

Target *Legalizer::getTarget(FuncOp func) {
  TargetAttr attr = func.lookupTarget();
  FloatModes modes = func.getFloatModes();
  std::unique_ptr<Target> &target = targets[{attr, modes}];
  if (!target)
    if (llvm::Error error = createTarget(attr, modes).moveInto(target))
      emitError(func.getLoc()) << "in function '" << func.getName()
                               << "': " << llvm::toString(std::move(error));
  return target.get();
}

Status Legalizer::run(FuncOp func) {
  Target *target = getTarget(func);
  return target ? legalize(func, *target, &numRewrites) : Status::BadInput;
}

Status Legalizer::run(ModuleOp module) {
  Status status = Status::Success;
  module.walk<WalkOrder::PreOrder>([&](FuncOp func) {
    status = run(func);
    return status == Status::Success ? WalkResult::skip()
                                     : WalkResult::interrupt();
  });
  return status;
}

void gmir::overrideTarget(ModuleOp module, StringRef triple, StringRef cpu,
                          StringRef features) {
  if (triple.empty() && cpu.empty() && features.empty())
    return;
  auto update = [&](TargetAttr old) {
    auto choose = [&](StringRef given, StringRef (TargetAttr::*get)() const) {
      return given.empty() && old ? (old.*get)() : given;
    };
    return TargetAttr::get(module.getContext(),
                           choose(triple, &TargetAttr::getTriple),
                           choose(cpu, &TargetAttr::getCpu),
                           choose(features, &TargetAttr::getFeatures));
  };
  StringRef name = GMIRDialect::targetAttrName;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto func = dyn_cast<FuncOp>(op);
    if (func && func.getTargetAttr())
      func.setTargetAttr(update(func.getTargetAttr()));
    else if (op == module || op->hasAttr(name))
      op->setAttr(name, update(op->getAttrOfType<TargetAttr>(name)));
    return func ? WalkResult::skip() : WalkResult::advance();
  });
}
