//===- Legalizer.cpp - Legalizes functions for their targets --------------===//

#include "passes/Legalizer.h"
#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/spirv/SPIRVTarget.h"

using namespace mlir;
using namespace mlir::gmir;

llvm::Error gmir::checkSupported(const llvm::Triple &triple) {
  if (triple.isAMDGCN() || triple.isSPIRV())
    return llvm::Error::success();
  return llvm::createStringError(
      "the target '" + triple.str() +
      "' is not supported; amdgcn is, and so are spirv, spirv32 and spirv64");
}

llvm::Expected<std::unique_ptr<Target>> gmir::createTarget(TargetAttr attr,
                                                           FloatModes modes) {
  if (!attr)
    return llvm::createStringError(
        "it has no target; give its module a gmir.target attribute");
  llvm::Triple triple(attr.getTriple());
  if (llvm::Error error = checkSupported(triple))
    return error;
  if (triple.isSPIRV()) {
    llvm::Expected<spv::Features> features = spv::Features::of(attr);
    if (!features)
      return features.takeError();
    return std::make_unique<spv::SPIRVTarget>(attr.getContext(), *features,
                                              modes);
  }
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
  return target ? legalize(func, *target, &numRewrites, options)
                : Status::BadInput;
}

Status Legalizer::run(ModuleOp module) {
  auto functions = module.getOps<FuncOp>();
  if (!functions.empty()) {
    Target *target = getTarget(*functions.begin());
    if (!target || failed(target->prepare(module)))
      return Status::BadInput;
  }
  Status status = Status::Success;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<FuncOp, ModuleOp>(op))
      return WalkResult::advance();
    auto func = dyn_cast<FuncOp>(op);
    status = func ? run(func) : run(cast<ModuleOp>(op));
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
