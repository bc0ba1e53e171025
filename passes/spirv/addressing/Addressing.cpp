//===- Addressing.cpp - Logical addressing for shaders --------------------===//

#include "passes/spirv/addressing/Addressing.h"
#include "dialects/gmir/Storage.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/addressing/Accesses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

/// In the high word of a pointer, the number of a buffer in its array lies
/// below that of the variable.
constexpr unsigned bufferBits = 16;

namespace {
class Resolver {
public:
  Resolver(ModuleOp module, const SPIRVTarget &target)
      : module(module), symbols(module), features(target.getFeatures()),
        expander(target) {}

  LogicalResult run();

private:
  /// The `global` or `alloca` behind an `address_of` or `alloca`.
  Operation *getVariable(Operation *source) const;
  /// Never zero, so that no address is null.
  int64_t getNumber(Operation *variable) const;

  void splitAggregates(FuncOp func);
  void shieldLoadedIndices(FuncOp func);
  LogicalResult collectAccesses(FuncOp func);
  void addAccess(GenericOp op, ArrayRef<Operation *> sources,
                 const Address &address);
  LogicalResult resolveVariable(Operation *variable,
                                MutableArrayRef<Access> own);
  Value getBufferIndex(Access &access, GlobalOp global);
  LogicalResult resolveSize(Access &query);
  void replacePointers();

  ModuleOp module;
  SymbolTable symbols;
  const Features &features;
  Expander expander;
  llvm::MapVector<Operation *, SmallVector<Access>> accesses;
  SmallVector<Access> sizeQueries;
  /// The variables that `element_ptr` ops have fixed the types of.
  DenseSet<Operation *> fixed;
  /// The ops that make pointers into variables.
  SmallVector<Operation *> pointerOps;
};
} // namespace

Operation *Resolver::getVariable(Operation *source) const {
  auto address = dyn_cast<AddressOfOp>(source);
  return address ? symbols.lookup(address.getGlobal()) : source;
}

int64_t Resolver::getNumber(Operation *variable) const {
  return accesses.find(variable) - accesses.begin() + 1;
}

void Resolver::splitAggregates(FuncOp func) {
  for (GenericOp op : llvm::make_early_inc_range(func.getOps<GenericOp>())) {
    if (!isa<LoadOp, StoreOp>(op) || !isAggregate(Key::of(op).memoryType))
      continue;
    expander.moveTo(op);
    Results results = rules::splitAggregateAccess.expand(
        Root(expander, op, Key::of(op), Action()));
    op->replaceAllUsesWith(SmallVector<Value>(results.begin(), results.end()));
    op.erase();
  }
}

/// An offset keeps its indices, which must outlive the accesses that load them.
void Resolver::shieldLoadedIndices(FuncOp func) {
  for (GenericOp op : func.getOps<GenericOp>()) {
    if (!isa_and_present<MemoryAttr>(op.getPayload()) || isa<StoreOp>(op) ||
        getAddressOperand(op).get().getDefiningOp<ElementPtrOp>())
      continue;
    for (Value loaded : op->getResults()) {
      if (!loaded.getType().isInteger())
        continue;
      expander.moveTo(op->getNextNode());
      Value copy = expander.create(Opcode::Copy, loaded.getType(), loaded);
      loaded.replaceAllUsesExcept(copy, copy.getDefiningOp());
    }
  }
}

/// An access that may be to several variables branches to one copy for each.
void Resolver::addAccess(GenericOp op, ArrayRef<Operation *> sources,
                         const Address &address) {
  llvm::MapVector<Operation *, Operation *> variables;
  for (Operation *source : sources)
    variables.try_emplace(getVariable(source), source);

  OpBuilder builder(op);
  Location loc = op.getLoc();
  Block *after = nullptr;
  if (variables.size() > 1) {
    after = op->getBlock()->splitBlock(op->getNextNode());
    for (OpResult result : op->getResults())
      result.replaceAllUsesWith(after->addArgument(result.getType(), loc));
    builder.setInsertionPointAfter(op);
    BrOp::create(builder, loc, op->getResults(), /*fallthrough=*/false,
                 /*origin=*/-1, after);
  }
  for (auto [variable, source] : variables) {
    GenericOp own = op;
    if (variable != variables.back().first) {
      expander.moveTo(op);
      Term number = field(Term(expander, address.base), wordBits + bufferBits,
                          wordBits - bufferBits);
      Term isThis = eq(zext(number, wordBits), getNumber(variable));
      Block *before = op->getBlock(), *otherwise = before->splitBlock(op);
      Block *taken = builder.createBlock(otherwise);
      own = cast<GenericOp>(builder.clone(*op));
      BrOp::create(builder, loc, own->getResults(), /*fallthrough=*/false,
                   /*origin=*/-1, after);
      builder.setInsertionPointToEnd(before);
      BrCondOp::create(builder, loc, isThis, ValueRange(), ValueRange(),
                       /*fallthrough=*/false, Flags::none, /*origin=*/-1, taken,
                       otherwise);
    }
    accesses[variable].push_back({own, source, address});
  }
}

LogicalResult Resolver::collectAccesses(FuncOp func) {
  // A source must dominate each access that may come from it.
  for (Block &block : llvm::drop_begin(func.getBody()))
    for (Operation &op : llvm::make_early_inc_range(block))
      if (isa<AddressOfOp, AllocaOp>(op))
        op.moveBefore(&func.front().front());
  splitAggregates(func);
  shieldLoadedIndices(func);

  PointerAnalysis pointers(func);
  for (GenericOp op : llvm::to_vector(func.getOps<GenericOp>())) {
    if (isa<AddressOfOp, AllocaOp, PtrAddOp>(op) &&
        !pointers.getSources(op->getResult(0)).empty()) {
      if (getSizeInBits(op->getResult(0).getType()) != 2 * wordBits)
        return emitErrorAbout(op, "a shader's pointers must have 64 bits");
      pointerOps.push_back(op);
      if (!isa<PtrAddOp>(op))
        accesses.try_emplace(getVariable(op));
    }
    if (auto element = dyn_cast<ElementPtrOp>(op.getOperation()))
      for (Operation *source : pointers.getSources(element.getBase()))
        fixed.insert(getVariable(source));
    if (auto call = dyn_cast<IntrinsicOp>(op.getOperation());
        call && call.getInstr().getName() == bufferSizeIntrinsic &&
        call.getNumOperands() == 1 && call.getNumResults() == 1) {
      ArrayRef<Operation *> sources = pointers.getSources(call.getOperand(0));
      if (sources.size() != 1)
        return emitErrorAbout(op,
                              "cannot tell which buffer this asks the size of");
      sizeQueries.push_back(
          {op, sources.front(), pointers.getAddress(call.getOperand(0))});
    }
    if (!isa_and_present<MemoryAttr>(op.getPayload()))
      continue;
    Value pointer = getAddressOperand(op).get();
    if (pointer.getDefiningOp<ElementPtrOp>())
      continue;
    Key key = Key::of(op);
    if (getSizeInBits(key.types[0]) != getSizeInBits(key.memoryType))
      return emitErrorAbout(
          op, "a shader's access can neither extend nor truncate");
    ArrayRef<Operation *> sources = pointers.getSources(pointer);
    if (sources.empty())
      return emitErrorAbout(
          op, "a shader can access memory only through a pointer that it "
              "derives from a variable or a buffer");
    addAccess(op, sources, pointers.getAddress(pointer));
  }
  return success();
}

LogicalResult Resolver::resolveVariable(Operation *variable,
                                        MutableArrayRef<Access> own) {
  auto global = dyn_cast<GlobalOp>(variable);
  ObjectAttr object =
      global ? global.getObject() : cast<AllocaOp>(variable).getObject();
  unsigned space = global ? global.getAddressSpace() : 0;
  uint64_t size = getStoredBytes(object.getType());
  if (!llvm::isUInt<wordBits - 1>(size) ||
      (size == 0 && space != StorageBuffer && !own.empty()))
    return emitError(
        variable->getLoc(),
        "a shader's variable must have at least a byte, and less than 2 GiB");
  Type type = chooseVariableType(object.getType(), space, own, features);
  if (fixed.contains(variable) && (type != object.getType() || !own.empty()))
    return emitError(variable->getLoc(),
                     "a variable that element_ptr is used on must have a type "
                     "that Vulkan allows, and no other accesses");
  variable->setAttr(
      "object", ObjectAttr::get(module.getContext(), type, object.getAlign()));

  for (Access &access : own) {
    expander.moveTo(access.op);
    if (failed(rewriteAccess(expander, access, type,
                             getBufferIndex(access, global))))
      return failure();
  }
  return success();
}

/// Null unless `global` is an array of buffers.
Value Resolver::getBufferIndex(Access &access, GlobalOp global) {
  if (!global || !global.getBindingAttr() || global.getBindingAttr()[2] == 1)
    return {};
  Offset &index = access.address.buffers;
  if (Term base(expander, access.address.base);
      base.getDefiningOp() != access.source)
    index.steps.push_back(
        {zext(field(base, wordBits, bufferBits), wordBits), 1});
  return index.build(expander);
}

LogicalResult Resolver::resolveSize(Access &query) {
  auto global = dyn_cast<GlobalOp>(getVariable(query.source));
  auto array =
      global ? dyn_cast<ArrayType>(global.getObject().getType()) : nullptr;
  Value size = query.op->getResult(0);
  if (!array || array.getLength() ||
      global.getAddressSpace() != StorageBuffer ||
      !size.getType().isInteger(wordBits))
    return emitErrorAbout(
        query.op,
        "only a storage buffer of open length has a size, which is an i32");
  expander.moveTo(query.op);
  SmallVector<Value, 2> operands = {query.source->getResult(0)};
  if (Value index = getBufferIndex(query, global))
    operands.push_back(index);
  Term length =
      expander
          .call({Opcode::Intrinsic, "ArrayLength"}, size.getType(), operands)
          .front();
  size.replaceAllUsesWith(length * getStoredBytes(array.getElementType()));
  query.op.erase();
  return success();
}

void Resolver::replacePointers() {
  for (Operation *op : llvm::reverse(pointerOps)) {
    Value pointer = op->getResult(0);
    auto isNumeric = [](OpOperand &use) {
      return !isa<ElementPtrOp, IntrinsicOp>(use.getOwner());
    };
    if (llvm::any_of(pointer.getUses(), isNumeric)) {
      expander.moveTo(op);
      Term number;
      if (isa<PtrAddOp>(op)) {
        Address step = {op->getOperand(0)};
        step.advance(op->getOperand(1));
        Terms words = split(Term(expander, step.base));
        number =
            join(pointer.getType(), {words[0] + step.bytes.build(expander),
                                     words[1] + step.buffers.build(expander)});
      } else {
        number = expander.constant(pointer.getType(),
                                   getNumber(getVariable(op))
                                       << (wordBits + bufferBits));
      }
      pointer.replaceUsesWithIf(number, isNumeric);
    }
    if (pointer.use_empty())
      op->erase();
  }
}

LogicalResult Resolver::run() {
  for (FuncOp func : module.getOps<FuncOp>())
    if (!func.isExternal() && failed(collectAccesses(func)))
      return failure();
  if (!llvm::isUInt<wordBits - bufferBits>(accesses.size()))
    return module.emitError("a shader can have at most 65,535 variables");
  for (auto &[variable, own] : accesses)
    if (failed(resolveVariable(variable, own)))
      return failure();
  for (Access &query : sizeQueries)
    if (failed(resolveSize(query)))
      return failure();
  replacePointers();
  return success();
}

LogicalResult spv::resolveAccesses(ModuleOp module, const SPIRVTarget &target) {
  return Resolver(module, target).run();
}
