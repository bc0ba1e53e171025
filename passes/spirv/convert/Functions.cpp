//===- Functions.cpp - Converts blocks, branches and calls ----------------===//

#include "passes/spirv/convert/Functions.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "passes/legalize/Steps.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::FunctionConverter;

/// The lanes of a constant scalar or vector; empty for any other value.
static SmallVector<APInt> getConstantLanes(Value value) {
  auto vector = value.getDefiningOp<BuildVectorOp>();
  SmallVector<APInt> lanes;
  for (Value lane :
       vector ? ValueRange(vector.getParts()) : ValueRange(value)) {
    std::optional<APInt> bits = getConstantBits(lane);
    if (!bits)
      return {};
    lanes.push_back(*bits);
  }
  return lanes;
}

Value FunctionConverter::get(Value value) {
  if (Value known = values.lookupOrNull(value))
    return known;
  if (isa<HandleType>(value.getType()))
    return getHandle(value);
  SmallVector<APInt> lanes = getConstantLanes(value);
  if (!isa<PointerType>(value.getType()))
    return emitter.constant(value.getType(), lanes);
  Type type = emitter.convertType(value.getType());
  if (lanes.front().isZero())
    return emitter.escape("ConstantNull", type, {});
  return emitter.emit(
      "ConvertUToPtr", type,
      emitter.constant(emitter.getIntegerType(features.pointerBits), lanes));
}

/// For a constant, and for what is repeated.
Value FunctionConverter::getHandle(Value value) {
  Type type = emitter.convertType(value.getType());
  if (Operation *op = value.getDefiningOp(); isRepeated(op)) {
    if (!chains.contains(value)) {
      FailureOr<Value> made = convertIntrinsic(cast<IntrinsicOp>(op));
      emitter.hasFailed |= failed(made);
      chains[value] = failed(made) ? emitter.emit("Undef", type, {}) : *made;
    }
    return chains.at(value);
  }
  bool hasNull =
      llvm::is_contained({"spirv.Event", "spirv.DeviceEvent", "spirv.ReserveId",
                          "spirv.Queue", "spirv.CooperativeMatrixKHR"},
                         cast<HandleType>(value.getType()).getKind());
  return hasNull ? emitter.escape("ConstantNull", type, {})
                 : emitter.emit("Undef", type, {});
}

SmallVector<Value> FunctionConverter::get(ValueRange own) {
  return llvm::map_to_vector(own, [this](Value value) { return get(value); });
}

void FunctionConverter::bindArguments(FuncOp func, spirv::FuncOp target) {
  /// SPIR-V's numbers for the attributes of a parameter.
  constexpr StringLiteral attributes[] = {GMIRDialect::zeroExtAttrName,
                                          GMIRDialect::signExtAttrName,
                                          GMIRDialect::byValAttrName};
  if (func.getNumArguments() > maxParameters) {
    for (BlockArgument own : func.getArguments()) {
      Value member = spirv::CompositeExtractOp::create(
          emitter, target.getArgument(0),
          static_cast<int32_t>(own.getArgNumber()));
      values.map(own, castPointer(member, emitter.convertType(own.getType())));
    }
    return;
  }
  for (auto [index, own, parameter] :
       llvm::enumerate(func.getArguments(), target.getArguments())) {
    BlockArgument(parameter).setLoc(own.getLoc());
    values.map(own, castPointer(parameter, emitter.convertType(own.getType())));
    if (features.isShader)
      continue;
    for (auto [number, name] : llvm::enumerate(attributes))
      if (func.getArgAttr(index, name) && !isBoolLike(own.getType()))
        emitter.decorate(parameter, spirv::Decoration::FuncParamAttr, number);
    if (auto object = func.getArgAttrOfType<ObjectAttr>(
            index, GMIRDialect::byValAttrName))
      emitter.decorate(parameter, spirv::Decoration::Alignment,
                       object.getAlign());
  }
}

FailureOr<Value> FunctionConverter::convertFunctionAddress(GlobalValueOp op) {
  StringAttr name = op.getInstr().getOperands().back().getName();
  Operation *callee = name ? state.symbols.lookup(name) : nullptr;
  if (!isa_and_present<FuncOp>(callee) ||
      !isa<PointerType>(op.getResult(0).getType()))
    return emitErrorAbout(
        op, "only the address of a function can be taken in this way");
  state.addressTaken.insert(callee);
  return state.globals.getFunctionAddress(name, getResultType(op));
}

Value FunctionConverter::callIndirectly(FuncOp signature,
                                        SmallVector<Value> arguments) {
  emitter.require(spirv::Capability::FunctionPointersINTEL);
  auto results =
      llvm::map_to_vector(signature.getResultTypes(), [this](Type type) {
        return emitter.convertType(type);
      });
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (auto object = signature.getArgAttrOfType<ObjectAttr>(
            index, GMIRDialect::byValAttrName))
      argument = castPointer(
          argument,
          spirv::PointerType::get(
              emitter.convertType(emitter.getObjectType(object.getType())),
              cast<spirv::PointerType>(argument.getType()).getStorageClass()));
  return emitter.escape("FunctionPointerCallINTEL",
                        results.size() > 1 ? spirv::StructType::get(results)
                        : results.empty()  ? Type()
                                           : results.front(),
                        arguments);
}

Value FunctionConverter::callDirectly(FuncOp callee,
                                      SmallVector<Value> arguments) {
  facts.callees.insert(callee);
  spirv::FuncOp target = state.functions.lookup(callee);
  if (arguments.size() > maxParameters)
    arguments = {emitter.emit("CompositeConstruct",
                              target.getArgumentTypes().front(), arguments)};
  for (auto [argument, type] :
       llvm::zip_equal(arguments, target.getArgumentTypes()))
    argument = castPointer(argument, type);
  return emitter.emit(
      "FunctionCall",
      callee.getNumResults() ? target.getResultTypes().front() : Type(),
      arguments, emitter.getNamedAttr("callee", SymbolRefAttr::get(callee)));
}

void FunctionConverter::convertCall(CallOp call) {
  auto callee = state.symbols.lookup<FuncOp>(call.getCallee());
  Value result = callee->hasAttr(GMIRDialect::indirectAttrName)
                     ? callIndirectly(callee, get(call.getArguments()))
                     : callDirectly(callee, get(call.getArguments()));
  for (auto [index, own] : llvm::enumerate(call.getResults()))
    values.map(own, call.getNumResults() == 1
                        ? result
                        : spirv::CompositeExtractOp::create(
                              emitter, result, static_cast<int32_t>(index)));
}

LogicalResult FunctionConverter::convertTerminator(Operation *op) {
  ArrayRef<Type> results =
      state.functions.lookup(op->getParentOp()).getResultTypes();
  if (auto jump = dyn_cast<BrOp>(op)) {
    spirv::BranchOp::create(emitter, values.lookup(jump.getDest()),
                            get(jump.getArguments()));
  } else if (auto branch = dyn_cast<BrCondOp>(op)) {
    Block *otherwise = values.lookup(branch.getFalseDest());
    SmallVector<Value> passed = get(branch.getFalseArguments());
    // A phi cannot tell two edges from one block apart.
    if (branch.getTrueDest() == branch.getFalseDest()) {
      OpBuilder::InsertionGuard guard(emitter);
      Block *between = emitter.createBlock(otherwise);
      spirv::BranchOp::create(emitter, std::exchange(otherwise, between),
                              std::exchange(passed, {}));
    }
    spirv::BranchConditionalOp::create(emitter, get(branch.getCondition()),
                                       values.lookup(branch.getTrueDest()),
                                       get(branch.getTrueArguments()),
                                       otherwise, passed);
  } else if (!isa<ReturnOp>(op) &&
             (op->getNumSuccessors() ||
              !cast<TerminatorOp>(op).getInstrs().empty())) {
    return emitErrorAbout(op, "SPIR-V has no machine instructions");
  } else if (!isa<ReturnOp>(op) && !features.isShader) {
    spirv::UnreachableOp::create(emitter);
  } else if (results.empty()) {
    spirv::ReturnOp::create(emitter);
  } else if (op->getNumOperands() == 1) {
    spirv::ReturnValueOp::create(emitter, get(op->getOperand(0)));
  } else {
    // A shader is structured around one exit, so it always returns.
    spirv::ReturnValueOp::create(
        emitter,
        emitter.emit(isa<ReturnOp>(op) ? "CompositeConstruct" : "Undef",
                     results.front(), get(op->getOperands())));
  }
  return success();
}

LogicalResult FunctionConverter::convert(Operation *op) {
  emitter.setLoc(op->getLoc());
  if (op->hasTrait<OpTrait::IsTerminator>())
    return convertTerminator(op);
  // These are made where they are read.
  if ((features.isShader && isa<ElementPtrOp>(op)) || isRepeated(op) ||
      (op->getNumResults() == 1 && !getConstantLanes(op->getResult(0)).empty()))
    return success();

  auto generic = dyn_cast<GenericOp>(op);
  FailureOr<Value> result = Value();
  if (auto call = dyn_cast<CallOp>(op))
    convertCall(call);
  else if (auto fence = dyn_cast<FenceOp>(op))
    convertFence(fence);
  else if (isa<MemCpyOp>(op))
    copyMemory(generic);
  else if (auto intrinsic = dyn_cast<IntrinsicOp>(op))
    result = convertIntrinsic(intrinsic);
  else if (auto move = dyn_cast<GroupMoveOp>(op))
    result = convertGroupMove(move);
  else if (auto reduction = dyn_cast<GroupReduceOp>(op))
    result = convertGroupReduce(reduction);
  else if (auto address = dyn_cast<GlobalValueOp>(op))
    result = convertFunctionAddress(address);
  else if (auto element = dyn_cast<ElementPtrOp>(op))
    result = convertElementPtr(element);
  else if (isa<AddressOfOp, AllocaOp, PtrAddOp>(op))
    result = convertAddress(generic);
  else if (isa_and_present<MemoryAttr>(generic.getPayload()))
    result = convertAccess(generic);
  else if (isa<UAddOOp, USubOOp>(op) ||
           (isa<UMulHOp, SMulHOp>(op) && features.extendedMultiply &&
            getLaneBits(op->getResult(0).getType()) == wordBits))
    convertExtended(generic);
  else
    for (auto convertKind :
         {&FunctionConverter::convertMove, &FunctionConverter::convertCast,
          &FunctionConverter::convertCompare,
          &FunctionConverter::convertArithmetic})
      if (Value value = (this->*convertKind)(generic)) {
        result = value;
        break;
      }

  if (failed(result) || emitter.hasFailed)
    return failure();
  if (Value value = *result)
    values.map(op->getResult(0), value);
  if (op->getNumResults() && !values.contains(op->getResult(0)))
    return emitErrorAbout(op, "SPIR-V has no instruction for this op");
  return success();
}

/// Joins each block to the one in front, if nothing else lies between them.
static void mergeStraightLines(spirv::FuncOp func) {
  IRRewriter rewriter(func.getContext());
  for (Block &block : llvm::make_early_inc_range(func)) {
    Block *before = block.getSinglePredecessor();
    auto jump = dyn_cast_if_present<spirv::BranchOp>(before ? &before->back()
                                                            : nullptr);
    if (!jump)
      continue;
    SmallVector<Value> passed(jump.getOperands());
    jump.erase();
    rewriter.mergeBlocks(&block, before, passed);
  }
}

static bool isResource(Type type) {
  auto handle = dyn_cast<HandleType>(type);
  return handle && (handle.getKind().ends_with("Image") ||
                    handle.getKind() == "spirv.Sampler");
}

LogicalResult FunctionConverter::run(FuncOp func) {
  spirv::FuncOp target = state.functions.lookup(func);
  values.map(&func.front(), target.addEntryBlock());
  auto blocks =
      llvm::to_vector(llvm::ReversePostOrderTraversal<Block *>(&func.front()));
  for (Block *block : llvm::drop_begin(blocks)) {
    Block *own = target.addBlock();
    values.map(block, own);
    if (features.isShader &&
        llvm::any_of(block->getArgumentTypes(), isResource))
      return emitErrorAbout(
          &block->front(),
          "a shader cannot choose between images or samplers here");
    for (BlockArgument argument : block->getArguments())
      values.map(argument,
                 own->addArgument(emitter.convertType(argument.getType()),
                                  argument.getLoc()));
  }

  emitter.setLoc(func.getLoc());
  emitter.startFunction(target);
  bindArguments(func, target);
  for (Block *block : blocks) {
    emitter.setInsertionPointToEnd(values.lookup(block));
    chains.shrink_and_clear();
    for (Operation &op : *block)
      if (failed(convert(&op)))
        return failure();
  }
  mergeStraightLines(target);
  if (features.isShader && failed(structureControlFlow(target, emitter)))
    return failure();
  target.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumResults() && isOpTriviallyDead(op))
      op->erase();
  });
  if (!features.isShader)
    return success();
  // Undefined bools are the suspected cause of crashes in NVIDIA's driver.
  target.walk([this](spirv::UndefOp undefined) {
    emitter.setInsertionPoint(undefined);
    undefined.replaceAllUsesWith(
        emitter.escape("ConstantNull", undefined.getType(), {}));
    undefined.erase();
  });
  return success();
}
