//===- Addressing.cpp - Logical addressing for shaders --------------------===//

#include "dialects/gmir/Storage.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Preparation.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/addressing/Accesses.h"
#include "passes/spirv/addressing/HostOffsets.h"
#include "passes/spirv/addressing/Relocate.h"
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
      : module(module), features(target.getFeatures()), expander(target) {}

  LogicalResult run();

private:
  /// An `address_of` or `alloca` that dominates `user`.
  Operation *getSource(Operation *variable, Operation *user);
  /// Never zero, so that no address is null.
  int64_t getNumber(Operation *variable) const;

  /// Puts a load of one element in the place of each address that an
  /// instruction reads a matrix through, and then the resolved address again.
  void addProbes(FuncOp func);
  LogicalResult removeProbes();
  LogicalResult splitAggregates(FuncOp func);
  void shieldLoadedIndices(FuncOp func);
  LogicalResult collectPointers(FuncOp func);
  LogicalResult addAccess(GenericOp op, Value pointer);
  LogicalResult resolveVariable(Operation *variable, SmallVector<Access> &own);
  LogicalResult rewrite(Access &access, GlobalOp global, Type type);
  Value getBufferIndex(Access &access, GlobalOp global);
  LogicalResult resolveSize(Access &query);
  void replacePointers();

  ModuleOp module;
  std::optional<PointerAnalysis> pointers;
  const Features &features;
  Expander expander;
  llvm::MapVector<Operation *, SmallVector<Access>> accesses;
  SmallVector<Access> sizeQueries;
  SmallVector<IntrinsicOp> probed;
  /// The variables that matrices lie in, which must be flat arrays of this.
  DenseMap<Operation *, Type> flattened;
  /// The variables that `element_ptr` ops have fixed the types of.
  DenseSet<Operation *> fixed;
  /// The ops that make pointers into variables.
  SmallVector<Operation *> pointerOps;
  DenseMap<std::pair<Operation *, Operation *>, Operation *> sources;
};
} // namespace

Operation *Resolver::getSource(Operation *variable, Operation *user) {
  auto global = dyn_cast<GlobalOp>(variable);
  if (!global)
    return variable;
  Operation *&source = sources[{variable, user->getParentOp()}];
  if (!source)
    source =
        takeAddress(global, cast<FuncOp>(user->getParentOp())).getDefiningOp();
  return source;
}

int64_t Resolver::getNumber(Operation *variable) const {
  return accesses.find(variable) - accesses.begin() + 1;
}

void Resolver::addProbes(FuncOp func) {
  for (IntrinsicOp op : func.getOps<IntrinsicOp>()) {
    ArrayRef<MemoryAttr> memory = op.getInstr().getMemory();
    if (memory.size() != 1 || op.getUses().empty() ||
        !isa<PointerType>(op.getUses().front().getType()) ||
        op.getUses().front().getDefiningOp<ElementPtrOp>())
      continue;
    Type element = memory.front().getType();
    expander.moveTo(op);
    op->setOperand(
        0, expander.create(
               Opcode::Load, element, op.getUses().front(),
               getAlignedAccess(memory.front(), MemoryFlags::load, element)));
    probed.push_back(op);
  }
}

LogicalResult Resolver::removeProbes() {
  for (IntrinsicOp op : probed) {
    Operation *source = op.getUses().front().getDefiningOp();
    while (isa_and_present<CopyOp, RepackOp>(source) &&
           source->getNumOperands() == 1)
      source = source->getOperand(0).getDefiningOp();
    auto probe = dyn_cast_if_present<LoadOp>(source);
    if (!probe || getSizeInBits(probe.getType()) !=
                      getSizeInBits(op.getUses().front().getType()))
      return emitErrorAbout(op,
                            "a matrix must lie in one variable, whose other "
                            "accesses are to elements of the same size");
    op->setOperand(0, probe.getAddress());
  }
  return success();
}

LogicalResult Resolver::splitAggregates(FuncOp func) {
  for (GenericOp op : llvm::make_early_inc_range(func.getOps<GenericOp>()))
    if (isa<LoadOp, StoreOp>(op) && isAggregate(Key::of(op).memoryType) &&
        failed(
            applyRule(op, rules::splitAggregateAccess, expander.getTarget())))
      return failure();
  return success();
}

/// An offset keeps its indices, which must outlive the accesses that load them.
void Resolver::shieldLoadedIndices(FuncOp func) {
  for (GenericOp op : func.getOps<GenericOp>()) {
    if (!getUnresolvedPointer(op))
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
LogicalResult Resolver::addAccess(GenericOp op, Value pointer) {
  Key key = Key::of(op);
  if (getSizeInBits(key.types[0]) != getSizeInBits(key.memoryType))
    return emitErrorAbout(op,
                          "a shader's access can neither extend nor truncate");
  ArrayRef<Operation *> all = pointers->getVariables(pointer);
  if (all.empty())
    return emitErrorAbout(
        op, "a shader can access memory only through a pointer that it "
            "derives from a variable or a buffer");
  // The pointer of a store cannot in fact lead to a constant.
  auto variables = llvm::filter_to_vector(all, [&](Operation *variable) {
    auto global = dyn_cast<GlobalOp>(variable);
    return isa<LoadOp>(op) || !global ||
           (!global.getConstant() && getSpaceOf(global) != Uniform &&
            getSpaceOf(global) != PushConstant);
  });
  if (variables.empty())
    variables.push_back(all.front());

  Address address = pointers->getAddress(pointer);
  Term number;
  if (variables.size() > 1) {
    expander.moveTo(op);
    number = zext(field(Term(expander, address.base), wordBits + bufferBits,
                        wordBits - bufferBits),
                  wordBits);
  }
  for (Operation *variable : variables) {
    expander.moveTo(op);
    GenericOp own = variable == variables.back()
                        ? op
                        : branchOff(op, eq(number, getNumber(variable)));
    accesses[variable].push_back({own, getSource(variable, op), address});
  }
  return success();
}

LogicalResult Resolver::collectPointers(FuncOp func) {
  for (GenericOp op : llvm::to_vector(func.getOps<GenericOp>())) {
    if (isa<AddressOfOp, AllocaOp, PtrAddOp>(op) &&
        !pointers->getVariables(op->getResult(0)).empty()) {
      if (getSizeInBits(op->getResult(0).getType()) != 2 * wordBits)
        return emitErrorAbout(op, "a shader's pointers must have 64 bits");
      pointerOps.push_back(op);
      if (!isa<PtrAddOp>(op))
        accesses.try_emplace(pointers->getVariable(op));
    }
    // It must dominate each access that may come from it.
    if (isa<AllocaOp>(op) && op != &func.front().front())
      op->moveBefore(&func.front().front());
    if (auto element = dyn_cast<ElementPtrOp>(op.getOperation()))
      fixed.insert_range(pointers->getVariables(element.getBase()));
    if (auto call = dyn_cast<IntrinsicOp>(op.getOperation());
        call && call.getInstr().getName() == bufferSizeIntrinsic &&
        call.getNumOperands() == 1 && call.getNumResults() == 1) {
      ArrayRef<Operation *> own = pointers->getVariables(call.getOperand(0));
      if (own.size() != 1)
        return emitErrorAbout(op,
                              "cannot tell which buffer this asks the size of");
      sizeQueries.push_back({op, getSource(own.front(), op),
                             pointers->getAddress(call.getOperand(0))});
    }
  }
  return success();
}

LogicalResult Resolver::resolveVariable(Operation *variable,
                                        SmallVector<Access> &own) {
  ObjectAttr object = getObjectOf(variable);
  Type declared = object.getType();
  unsigned space = getSpaceOf(variable);
  if (llvm::is_contained({UniformConstant, Input, Output}, space) &&
      own.empty())
    return success();
  if (holdsHandle(declared) || space == Input || space == Output)
    return emitError(variable->getLoc(),
                     "a shader can keep neither a handle nor an address of its "
                     "interface in memory");
  uint64_t size = getStoredBytes(declared);
  if (!llvm::isUInt<wordBits - 1>(size) ||
      (size == 0 && space != StorageBuffer && !own.empty()))
    return emitError(
        variable->getLoc(),
        "a shader's variable must have at least a byte, and less than 2 GiB");
  if (auto host = cast_if_present<TypeAttr>(
          variable->removeAttr(GMIRDialect::hostTypeAttrName))) {
    if (!haveSameMembers(declared, host.getValue()))
      return emitError(variable->getLoc(),
                       "gmir.host_type must have the members of the object");
    HostOffsets offsets(expander, declared, host.getValue());
    for (const Access &access : std::exchange(own, {}))
      own.append(offsets.move(access));
    declared = host.getValue();
  }

  if (Type element = flattened.lookup(variable))
    declared = ArrayType::get(
        module.getContext(),
        llvm::divideCeil(getStoredBytes(declared), getStoredBytes(element)),
        element);
  Type type = chooseVariableType(declared, space, own, features);
  if (fixed.contains(variable) && (type != object.getType() || !own.empty()))
    return emitError(variable->getLoc(),
                     "a variable that element_ptr is used on must have a type "
                     "that Vulkan allows, and no other accesses");
  variable->setAttr(
      "object", ObjectAttr::get(module.getContext(), type, object.getAlign()));
  for (Access &access : own)
    if (failed(rewrite(access, dyn_cast<GlobalOp>(variable), type)))
      return failure();
  return success();
}

/// A choice between a few buffers is a branch, which needs no feature of the
/// device. The conversion marks any other index that may not be uniform.
LogicalResult Resolver::rewrite(Access &access, GlobalOp global, Type type) {
  constexpr int32_t mostBranches = 8;
  expander.moveTo(access.op);
  Value index = getBufferIndex(access, global);
  int32_t count = index && !isUniform(index) ? global.getBindingAttr()[2] : 0;
  if (count < 1 || count > mostBranches)
    return rewriteAccess(expander, access, type, index);
  for (int32_t number : llvm::seq(count)) {
    Access own = access;
    expander.moveTo(access.op);
    if (number != count - 1)
      own.op = branchOff(access.op, eq(Term(expander, index), number));
    expander.moveTo(own.op);
    if (failed(rewriteAccess(expander, own, type,
                             expander.constant(index.getType(), number))))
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
      !Value(base).getDefiningOp<AddressOfOp>())
    index.steps.push_back(
        {zext(field(base, wordBits, bufferBits), wordBits), 1});
  return index.build(expander);
}

LogicalResult Resolver::resolveSize(Access &query) {
  auto global = dyn_cast<GlobalOp>(pointers->getVariable(query.source));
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
                                   getNumber(pointers->getVariable(op))
                                       << (wordBits + bufferBits));
      }
      pointer.replaceUsesWithIf(number, isNumeric);
    }
    if (pointer.use_empty())
      op->erase();
  }
}

LogicalResult Resolver::run() {
  for (FuncOp func : module.getOps<FuncOp>()) {
    if (failed(splitAggregates(func)))
      return failure();
    addProbes(func);
    shieldLoadedIndices(func);
  }
  pointers.emplace(module);
  if (relocateVariables(module, *pointers, expander))
    pointers.emplace(module);
  if (shareVagueAccesses(module, *pointers))
    pointers.emplace(module);

  for (FuncOp func : module.getOps<FuncOp>())
    if (failed(collectPointers(func)))
      return failure();
  if (!llvm::isUInt<wordBits - bufferBits>(accesses.size()))
    return module.emitError("a shader can have at most 65,535 variables");
  for (IntrinsicOp op : probed) {
    Operation *probe = op.getUses().front().getDefiningOp();
    if (isa<CopyOp>(probe))
      probe = probe->getOperand(0).getDefiningOp();
    if (auto load = dyn_cast<LoadOp>(probe))
      for (Operation *variable : pointers->getVariables(load.getAddress()))
        flattened[variable] = load.getType();
  }
  SmallVector<GenericOp> unresolved;
  for (FuncOp func : module.getOps<FuncOp>())
    llvm::copy_if(func.getOps<GenericOp>(), std::back_inserter(unresolved),
                  getUnresolvedPointer);
  for (GenericOp op : llvm::reverse(unresolved))
    if (failed(addAccess(op, getUnresolvedPointer(op))))
      return failure();
  for (auto &[variable, own] : accesses)
    if (failed(resolveVariable(variable, own)))
      return failure();
  for (Access &query : sizeQueries)
    if (failed(resolveSize(query)))
      return failure();
  replacePointers();
  return removeProbes();
}

LogicalResult spv::resolveAccesses(ModuleOp module, const SPIRVTarget &target) {
  return Resolver(module, target).run();
}
