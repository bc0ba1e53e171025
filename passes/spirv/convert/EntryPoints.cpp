//===- EntryPoints.cpp - Interfaces and execution modes -------------------===//

#include "passes/legalize/Steps.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::ExecutionMode;
using spirv::ExecutionModel;

static ExecutionModel getModel(FuncOp func, const Features &features) {
  auto stage = func->getAttrOfType<StringAttr>(GMIRDialect::stageAttrName);
  if (!features.isShader)
    return ExecutionModel::Kernel;
  return !stage              ? ExecutionModel::GLCompute
         : stage == "vertex" ? ExecutionModel::Vertex
                             : ExecutionModel::Fragment;
}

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

using Modes = SetVector<Attribute>;

/// Those that only LLVM IR's own attributes may set, or that take IDs.
static bool isReserved(const EnumerantInfo &mode) {
  return mode.name == "LocalSize" || mode.operands.contains("Id");
}

/// Adds an execution mode, at the emitter's position if the dialect lacks it.
static LogicalResult addMode(spirv::FuncOp func, ArrayRef<int32_t> numbers,
                             Emitter &emitter) {
  const EnumerantInfo *info = findEnumerant("ExecutionMode", numbers.front());
  if (!info || isReserved(*info) ||
      emitter.requireEnumerant("ExecutionMode", numbers.front()).size() !=
          numbers.size() - 1)
    return failure();
  if (std::optional<ExecutionMode> mode =
          spirv::symbolizeExecutionMode(numbers.front())) {
    auto builder = OpBuilder::atBlockEnd(emitter.module.getBody());
    spirv::ExecutionModeOp::create(builder, emitter.getLoc(), func, *mode,
                                   numbers.drop_front());
    return success();
  }
  std::string layout = "ExecutionMode &";
  for (uint32_t number : numbers)
    layout += " " + std::to_string(number);
  emitter.escapeAs(layout + " @" + func.getName(), {}, {});
  return success();
}

/// Those that `func` states, and those that its floats need.
static Modes getModes(FuncOp func, const FunctionFacts &facts,
                      ModuleState &state) {
  Emitter &emitter = state.emitter;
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
  if (getModel(func, emitter.features) == ExecutionModel::Fragment) {
    modes.insert(get(ExecutionMode::OriginUpperLeft, {}));
    for (spirv::GlobalVariableOp variable : facts.variables)
      if (state.globals.isBuiltIn(variable, spirv::BuiltIn::FragDepth))
        modes.insert(get(ExecutionMode::DepthReplacing, {}));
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
  ExecutionModel model = getModel(func, features);
  bool isGraphics =
      model == ExecutionModel::Vertex || model == ExecutionModel::Fragment;
  if (func.getNumResults() ||
      (features.isShader &&
       (func.getNumArguments() || isGraphics == (sizes != nullptr))))
    return refuse() << "must return nothing"
                    << (isGraphics
                            ? ", take nothing, and have no workgroup size"
                        : features.isShader
                            ? ", take nothing, and have a workgroup size"
                            : "");
  FunctionFacts all;
  DenseSet<Operation *> path;
  if (failed(collect(func, state, all, path)))
    return failure();
  for (Operation *callee : state.addressTaken)
    if (all.callees.insert(callee) &&
        failed(collect(cast<FuncOp>(callee), state, all, path)))
      return failure();
  state.globals.addReferenced(all.variables);
  if (all.fragmentOp && model != ExecutionModel::Fragment)
    return emitErrorAbout(all.fragmentOp,
                          "only a fragment shader can do this, and '" +
                              func.getName() + "' is none");
  for (spirv::GlobalVariableOp variable : all.variables) {
    spirv::StorageClass storage = variable.storageClass();
    if (storage == spirv::StorageClass::Input &&
        model == ExecutionModel::Fragment)
      state.globals.readInFragment(variable);
    if (isGraphics ? storage == spirv::StorageClass::Workgroup
                   : storage == spirv::StorageClass::Output)
      return refuse() << "is of a stage that cannot use '" << variable.getName()
                      << "'";
  }
  auto isPushed = [](spirv::GlobalVariableOp variable) {
    return variable.storageClass() == spirv::StorageClass::PushConstant;
  };
  if (llvm::count_if(all.variables, isPushed) > 1)
    return refuse() << "uses more than one block of push constants";

  SmallVector<Attribute> interface;
  for (spirv::GlobalVariableOp variable : all.variables)
    if (features.minorVersion >= 4 ||
        variable.storageClass() == spirv::StorageClass::Input)
      interface.push_back(SymbolRefAttr::get(variable));

  spirv::FuncOp own = state.functions.lookup(func);
  emitter.setLoc(func.getLoc());
  auto builder = OpBuilder::atBlockEnd(emitter.module.getBody());
  spirv::EntryPointOp::create(builder, func.getLoc(), model, own, interface);
  if (sizes)
    spirv::ExecutionModeOp::create(builder, func.getLoc(), own,
                                   ExecutionMode::LocalSize, sizes);
  for (Attribute mode : getModes(func, all, state))
    if (ArrayRef<int32_t> numbers = cast<DenseI32ArrayAttr>(mode);
        failed(addMode(own, numbers, emitter)))
      return refuse() << "asks for the execution mode " << numbers.front()
                      << ", which this target lacks in that form";
  return success();
}
