//===- EntryPoints.cpp - Interfaces and execution modes -------------------===//

#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::ExecutionMode;

/// Adds the facts of all that `func` reaches. `path` holds its callers.
static LogicalResult collect(FuncOp func, ModuleState &state,
                             FunctionFacts &all, DenseSet<Operation *> &path) {
  const FunctionFacts own = state.facts.lookup(func);
  all.include(own);
  path.insert(func);
  for (Operation *callee : own.callees) {
    auto called = cast<FuncOp>(callee);
    if (isKernel(called) || path.contains(callee))
      return emitError(func.getLoc())
             << "in function '" << func.getName()
             << "': SPIR-V does not allow the call of '" << called.getName()
             << "', which is "
             << (isKernel(called) ? "an entry point" : "recursive");
    if (all.callees.insert(callee) && failed(collect(called, state, all, path)))
      return failure();
  }
  path.erase(func);
  return success();
}

namespace {
struct ModeInfo {
  ExecutionMode mode;
  unsigned numLiterals;
  spirv::Capability capability;
  /// The least x of SPIR-V 1.x.
  unsigned minorVersion;
};

using Modes = SetVector<Attribute>;
} // namespace

static const ModeInfo *findMode(ArrayRef<int32_t> numbers) {
  using Mode = ExecutionMode;
  using Needs = spirv::Capability;
  static constexpr ModeInfo known[] = {
      {Mode::LocalSizeHint, 3, Needs::Kernel, 0},
      {Mode::VecTypeHint, 1, Needs::Kernel, 0},
      {Mode::ContractionOff, 0, Needs::Kernel, 0},
      {Mode::SubgroupSize, 1, Needs::SubgroupDispatch, 1},
      {Mode::SubgroupsPerWorkgroup, 1, Needs::SubgroupDispatch, 1},
      {Mode::DenormPreserve, 1, Needs::DenormPreserve, 4},
      {Mode::DenormFlushToZero, 1, Needs::DenormFlushToZero, 4},
      {Mode::SignedZeroInfNanPreserve, 1, Needs::SignedZeroInfNanPreserve, 4},
      {Mode::RoundingModeRTE, 1, Needs::RoundingModeRTE, 4},
      {Mode::RoundingModeRTZ, 1, Needs::RoundingModeRTZ, 4}};
  const ModeInfo *found = llvm::find_if(known, [&](const ModeInfo &info) {
    return info.mode == static_cast<Mode>(numbers.front()) &&
           info.numLiterals == numbers.size() - 1;
  });
  return found == std::end(known) ? nullptr : found;
}

/// Those that `func` states, and those that its floats need.
static Modes getModes(FuncOp func, const FunctionFacts &facts,
                      Emitter &emitter) {
  Modes modes;
  if (auto stated =
          func->getAttrOfType<ArrayAttr>(GMIRDialect::executionModesAttrName))
    modes.insert_range(stated);
  auto get = [&](ExecutionMode mode, ArrayRef<int32_t> literals) {
    SmallVector<int32_t, 2> numbers = {static_cast<int32_t>(mode)};
    llvm::append_range(numbers, literals);
    return emitter.getDenseI32ArrayAttr(numbers);
  };
  if (!emitter.features.isShader) {
    if (facts.forbidsContraction)
      modes.insert(get(ExecutionMode::ContractionOff, {}));
    return modes;
  }
  for (unsigned width : emitter.floatWidths) {
    auto bits = static_cast<int32_t>(width);
    if (facts.needsSpecialValues)
      modes.insert(get(ExecutionMode::SignedZeroInfNanPreserve, bits));
    if (facts.needsRounding &&
        !modes.contains(get(ExecutionMode::RoundingModeRTZ, bits)))
      modes.insert(get(ExecutionMode::RoundingModeRTE, bits));
  }
  return modes;
}

LogicalResult spv::addEntryPoint(FuncOp func, ModuleState &state) {
  Emitter &emitter = state.emitter;
  const Features &features = emitter.features;
  auto refuse = [&] {
    return emitError(func.getLoc())
           << "the entry point '" << func.getName() << "' ";
  };
  auto sizes = func->getAttrOfType<DenseI32ArrayAttr>(
      GMIRDialect::workgroupSizeAttrName);
  if (func.getNumResults() ||
      (features.isShader && (func.getNumArguments() || !sizes)))
    return refuse() << "must return nothing"
                    << (features.isShader
                            ? ", take nothing, and have a workgroup size"
                            : "");
  FunctionFacts all;
  DenseSet<Operation *> path;
  if (failed(collect(func, state, all, path)))
    return failure();

  auto isPushed = [](spirv::GlobalVariableOp variable) {
    return variable.storageClass() == spirv::StorageClass::PushConstant;
  };
  if (llvm::count_if(all.variables, isPushed) > 1)
    return refuse() << "uses more than one block of push constants";

  SmallVector<Attribute> interface;
  for (spirv::GlobalVariableOp variable : all.variables)
    if (features.minorVersion >= 4 || variable.getBuiltIn())
      interface.push_back(SymbolRefAttr::get(variable));
  spirv::FuncOp own = state.functions.lookup(func);
  emitter.setLoc(func.getLoc());
  emitter.setInsertionPointToEnd(emitter.module.getBody());
  spirv::EntryPointOp::create(emitter,
                              features.isShader
                                  ? spirv::ExecutionModel::GLCompute
                                  : spirv::ExecutionModel::Kernel,
                              own, interface);
  if (sizes)
    spirv::ExecutionModeOp::create(emitter, own, ExecutionMode::LocalSize,
                                   sizes);
  for (Attribute mode : getModes(func, all, emitter)) {
    ArrayRef<int32_t> numbers = cast<DenseI32ArrayAttr>(mode);
    const ModeInfo *info = findMode(numbers);
    // The modes from before SPIR-V 1.4 are those of kernels.
    if (!info || info->minorVersion > features.minorVersion ||
        (features.isShader && info->minorVersion < 4))
      return refuse() << "asks for the execution mode " << numbers.front()
                      << ", which this target lacks in that form";
    emitter.require(info->capability);
    spirv::ExecutionModeOp::create(emitter, own, info->mode,
                                   numbers.drop_front());
  }
  return success();
}
