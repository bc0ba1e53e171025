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

void FunctionConverter::convertCall(CallOp call) {
  Operation *callee = state.symbols.lookup(call.getCallee());
  facts.callees.insert(callee);
  spirv::FuncOp target = state.functions.lookup(callee);
  SmallVector<Value> arguments = get(call.getArguments());
  if (arguments.size() > maxParameters)
    arguments = {emitter.emit("CompositeConstruct",
                              target.getArgumentTypes().front(), arguments)};
  for (auto [argument, type] :
       llvm::zip_equal(arguments, target.getArgumentTypes()))
    argument = castPointer(argument, type);
  Value result = emitter.emit(
      "FunctionCall",
      call.getNumResults() ? target.getResultTypes().front() : Type(),
      arguments, emitter.getNamedAttr("callee", call.getCalleeAttr()));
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
  if ((features.isShader && isa<ElementPtrOp>(op)) ||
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

  if (failed(result))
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

LogicalResult FunctionConverter::run(FuncOp func) {
  spirv::FuncOp target = state.functions.lookup(func);
  values.map(&func.front(), target.addEntryBlock());
  auto blocks =
      llvm::to_vector(llvm::ReversePostOrderTraversal<Block *>(&func.front()));
  for (Block *block : llvm::drop_begin(blocks)) {
    Block *own = target.addBlock();
    values.map(block, own);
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
