//===- Legalizer.cpp - Legalizes functions for their targets --------------===//

#include "passes/Legalizer.h"
#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/legalize/RuleFile.h"
#include "passes/spirv/SPIRVTarget.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/ThreadPool.h"

using namespace mlir;
using namespace mlir::gmir;

llvm::Error gmir::checkSupported(const llvm::Triple &triple) {
  if (triple.isAMDGCN() || triple.isSPIRV())
    return llvm::Error::success();
  if (triple.empty())
    return llvm::createStringError(
        "the input has no target triple; name one with -mtriple");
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
  if (target)
    return target.get();
  if (options.rules && !ruleFile) {
    ruleFile = RuleFile::parse(*options.rules, func.getContext());
    if (!ruleFile)
      return nullptr;
  }
  if (llvm::Error error = createTarget(attr, modes).moveInto(target)) {
    emitError(func.getLoc()) << "in function '" << func.getName()
                             << "': " << llvm::toString(std::move(error));
    return nullptr;
  }
  target->setRuleFile(ruleFile);
  if (ruleFile && failed(ruleFile->checkFor(*target)))
    target.reset();
  return target.get();
}

Status Legalizer::run(FuncOp func) {
  Target *target = getTarget(func);
  return target ? legalize(func, *target, &numRewrites, options)
                : Status::BadInput;
}

Status Legalizer::combine(FuncOp func, std::optional<Phase> phase) {
  Target *target = getTarget(func);
  if (!target)
    return Status::BadInput;
  auto isLegal = [&](GenericOp op) { return target->isLegal(Key::of(op)); };
  if (!phase)
    phase = llvm::all_of(func.getOps<GenericOp>(), isLegal)
                ? Phase::AfterLegalization
                : Phase::BeforeLegalization;
  return gmir::combine(func, *target, *phase, options.observers);
}

Status Legalizer::combine(ModuleOp module, std::optional<Phase> phase) {
  Status status = Status::Success;
  module.walk<WalkOrder::PreOrder>([&](FuncOp func) {
    status = combine(func, phase);
    return status == Status::Success ? WalkResult::skip()
                                     : WalkResult::interrupt();
  });
  return status;
}

LogicalResult Legalizer::prepare(ModuleOp module,
                                 SmallVectorImpl<FuncOp> &functions) {
  if (auto own = module.getOps<FuncOp>(); !own.empty()) {
    Target *target = getTarget(*own.begin());
    if (!target || failed(target->prepare(module)))
      return failure();
  }
  auto visit = [&](Operation *op) {
    if (auto func = dyn_cast<FuncOp>(op))
      functions.push_back(func);
    else if (!isa<ModuleOp>(op))
      return WalkResult::advance();
    else if (failed(prepare(cast<ModuleOp>(op), functions)))
      return WalkResult::interrupt();
    return WalkResult::skip();
  };
  return failure(
      module.getBody()->walk<WalkOrder::PreOrder>(visit).wasInterrupted());
}

Status Legalizer::run(ModuleOp module) {
  SmallVector<FuncOp> functions;
  if (failed(prepare(module, functions)))
    return Status::BadInput;
  for (FuncOp func : functions)
    if (Status status = run(func); status != Status::Success)
      return status;
  return Status::Success;
}

namespace {
struct Outcome {
  Status status = Status::Success;
  std::vector<Diagnostic> diagnostics;
};
} // namespace

Status Legalizer::runInParallel(ModuleOp module) {
  if (!options.observers.empty())
    return run(module);
  SmallVector<FuncOp> functions;
  if (failed(prepare(module, functions)))
    return Status::BadInput;

  // mlir::parallelFor has no state for each thread, and cannot hold back the
  // diagnostics of later functions.
  static thread_local Outcome *current = nullptr;
  MLIRContext *context = module.getContext();
  std::vector<Outcome> outcomes(functions.size());
  std::atomic<size_t> next = 0;
  std::atomic<uint64_t> rewrites = 0;
  auto work = [&] {
    Legalizer own(options);
    own.ruleFile = ruleFile;
    for (size_t i = next++; i < functions.size(); i = next++) {
      llvm::SaveAndRestore scope(current, &outcomes[i]);
      outcomes[i].status = own.run(functions[i]);
    }
    rewrites += own.numRewrites;
  };
  {
    ScopedDiagnosticHandler collector(context, [](Diagnostic &diagnostic) {
      if (current)
        current->diagnostics.push_back(std::move(diagnostic));
      return success(current != nullptr);
    });
    size_t workers =
        std::min<size_t>(context->getNumThreads(), functions.size());
    if (workers <= 1) {
      work();
    } else {
      llvm::ThreadPoolTaskGroup group(context->getThreadPool());
      for (size_t i = 0; i < workers; ++i)
        group.async(work);
      group.wait();
    }
  }

  numRewrites += rewrites;
  for (Outcome &outcome : outcomes) {
    for (Diagnostic &diagnostic : outcome.diagnostics)
      context->getDiagEngine().emit(std::move(diagnostic));
    if (outcome.status != Status::Success)
      return outcome.status;
  }
  return Status::Success;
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
