//===- Memory.cpp - Converts addresses, accesses and intrinsics -----------===//

#include "dialects/gmir/Storage.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Selection.h"
#include "passes/spirv/addressing/Accesses.h"
#include "passes/spirv/convert/Functions.h"
#include "llvm/Support/AtomicOrdering.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::MemorySemantics;
using spirv::Scope;

FailureOr<Value> FunctionConverter::convertAddress(GenericOp op) {
  if (auto element = dyn_cast<ElementPtrOp>(op.getOperation()))
    return convertElementPtr(element);
  if (auto sum = dyn_cast<PtrAddOp>(op.getOperation()))
    return convertPtrAdd(sum);

  Value address;
  if (auto object = dyn_cast<ObjectAttr>(op.getPayload())) {
    if (cast<AllocaOp>(op).getType().getAddressSpace() != Function)
      return LogicalResult(
          emitErrorAbout(op, "SPIR-V's stack is in address space 0"));
    Type type = emitter.convertType(emitter.getObjectType(object.getType()));
    auto atEntry =
        OpBuilder::atBlockBegin(&emitter.getBlock()->getParent()->front());
    address = spirv::VariableOp::create(
        atEntry, op.getLoc(), emitter.getPointerType(type, Function),
        spirv::StorageClass::Function, /*initializer=*/nullptr);
    if (!features.isShader)
      emitter.decorate(address, spirv::Decoration::Alignment,
                       object.getAlign());
  } else {
    spirv::GlobalVariableOp variable = state.globals.get(
        state.symbols.lookup<GlobalOp>(cast<AddressOfOp>(op).getGlobal()));
    if (!variable)
      return failure();
    facts.variables.insert(variable);
    address = spirv::AddressOfOp::create(emitter, variable);
  }
  return features.isShader ? address : castPointer(address, getResultType(op));
}

FailureOr<Value> FunctionConverter::convertElementPtr(ElementPtrOp op) {
  if (!features.isShader ||
      !isa_and_present<AddressOfOp, AllocaOp>(op.getBase().getDefiningOp()))
    return LogicalResult(emitErrorAbout(
        op, "element_ptr needs the address of a shader's variable"));
  Value base = get(op.getBase());
  auto pointer = cast<spirv::PointerType>(base.getType());
  SmallVector<Value> indices;
  Type type = pointer.getPointeeType();
  if (isa<spirv::ArrayType, spirv::RuntimeArrayType>(type) &&
      isBlock(op.getType().getAddressSpace()) && !op.getIndices().empty() &&
      !getConstantBits(op.getIndices().front()))
    emitter.require(op.getType().getAddressSpace() == Uniform
                        ? spirv::Capability::UniformBufferArrayDynamicIndexing
                        : spirv::Capability::StorageBufferArrayDynamicIndexing);
  for (ValueRange rest = op.getIndices();; rest = rest.drop_front()) {
    auto structure = dyn_cast<spirv::StructType>(type);
    if (structure && structure.hasDecoration(spirv::Decoration::Block)) {
      indices.push_back(emitter.word(0));
      type = structure.getElementType(0);
      structure = dyn_cast<spirv::StructType>(type);
    }
    if (rest.empty())
      break;
    std::optional<APInt> known = getConstantBits(rest.front());
    if (!isa<spirv::CompositeType>(type) ||
        (structure && !(known && known->ult(structure.getNumElements()))))
      return LogicalResult(emitErrorAbout(op, "the indices lead to no member"));
    type = cast<spirv::CompositeType>(type).getElementType(
        known ? known->getZExtValue() : 0);
    indices.push_back(get(rest.front()));
  }
  if (indices.empty())
    return base;
  return spirv::AccessChainOp::create(
             emitter, spirv::PointerType::get(type, pointer.getStorageClass()),
             base, indices)
      .getResult();
}

static unsigned getAddressSpace(Operation *access) {
  return cast<PointerType>(getAddressOperand(access).get().getType())
      .getAddressSpace();
}

FailureOr<Value> FunctionConverter::getTypedAddress(GenericOp op,
                                                    Type pointee) {
  Value own = getAddressOperand(op).get();
  Type type = emitter.getPointerType(pointee, getAddressSpace(op));
  if (!features.isShader)
    return castPointer(get(own), type);
  if (!own.getDefiningOp<ElementPtrOp>() || get(own).getType() != type)
    return LogicalResult(emitErrorAbout(
        op, "a shader's access needs an element_ptr to its type"));
  return get(own);
}

FailureOr<Value> FunctionConverter::convertAccess(GenericOp op) {
  auto memory = cast<MemoryAttr>(op.getPayload());
  bool isStore = isa<StoreOp>(op);
  Type type = emitter.convertType(isStore ? op->getOperand(0).getType()
                                          : op->getResult(0).getType());
  if (bitEnumContainsAny(memory.getFlags(), MemoryFlags::store) &&
      llvm::is_contained({UniformConstant, Uniform, PushConstant},
                         getAddressSpace(op)))
    return LogicalResult(
        emitErrorAbout(op, "this address space cannot be written"));

  Type pointee = emitter.convertType(getPointee(op));
  FailureOr<Value> typed = getTypedAddress(op, pointee);
  if (failed(typed))
    return failure();
  Value address = *typed;
  if (memory.isAtomic())
    return convertAtomic(op, address);
  if (pointee != type) {
    Value offset =
        emitter.constant(emitter.getIntegerType(features.pointerBits), 0);
    return isStore ? emitter.escape("CL.vstoren", {},
                                    {get(op->getOperand(0)), offset, address})
                   : emitter.escape("CL.vloadn", type, {offset, address},
                                    getNumLanes(type));
  }

  bool isVolatile =
      bitEnumContainsAny(memory.getFlags(), MemoryFlags::is_volatile);
  auto access =
      isVolatile ? spirv::MemoryAccess::Volatile : spirv::MemoryAccess::None;
  SmallVector<NamedAttribute, 2> attributes;
  if (!features.isShader) {
    access |= spirv::MemoryAccess::Aligned;
    attributes.push_back(emitter.getNamedAttr(
        "alignment",
        emitter.getI32IntegerAttr(static_cast<int32_t>(std::min<uint64_t>(
            memory.getAlign(),
            llvm::bit_ceil(getStoredBytes(memory.getType())))))));
  }
  if (access != spirv::MemoryAccess::None)
    attributes.push_back(emitter.getNamedAttr(
        "memory_access", emitter.getAttr<spirv::MemoryAccessAttr>(access)));
  return isStore ? emitter.emit("Store", {}, {address, get(op->getOperand(0))},
                                attributes)
                 : emitter.emit("Load", type, address, attributes);
}

/// An ordering covers all memory that invocations share.
static MemorySemantics getSemantics(Ordering ordering, bool loads, bool stores,
                                    const Features &features) {
  bool acquires =
      loads && ordering >= Ordering::acquire && ordering != Ordering::release;
  bool releases = stores && ordering >= Ordering::release;
  if (!acquires && !releases)
    return MemorySemantics::None;
  MemorySemantics memory =
      MemorySemantics::WorkgroupMemory |
      (features.isShader ? MemorySemantics::UniformMemory
                         : MemorySemantics::CrossWorkgroupMemory);
  // Vulkan has no sequential consistency.
  if (ordering == Ordering::seq_cst && !features.isShader)
    return memory | MemorySemantics::SequentiallyConsistent;
  if (acquires && releases)
    return memory | MemorySemantics::AcquireRelease;
  return memory |
         (acquires ? MemorySemantics::Acquire : MemorySemantics::Release);
}

FailureOr<Value> FunctionConverter::convertAtomic(GenericOp op, Value address) {
  using namespace opcodes;
  static constexpr std::pair<Opcode, StringLiteral> updates[] = {
      {AtomicXchg, "AtomicExchange"}, {AtomicAdd, "AtomicIAdd"},
      {AtomicSub, "AtomicISub"},      {AtomicAnd, "AtomicAnd"},
      {AtomicOr, "AtomicOr"},         {AtomicXor, "AtomicXor"},
      {AtomicMax, "AtomicSMax"},      {AtomicMin, "AtomicSMin"},
      {AtomicUMax, "AtomicUMax"},     {AtomicUMin, "AtomicUMin"}};
  auto memory = cast<MemoryAttr>(op.getPayload());
  Type type = cast<spirv::PointerType>(address.getType()).getPointeeType();
  if (features.isShader &&
      llvm::is_contained({Function, Private}, getAddressSpace(op)))
    return LogicalResult(emitErrorAbout(
        op, "Vulkan has no atomics on an invocation's own memory"));
  if (type.isInteger(64))
    emitter.require(spirv::Capability::Int64Atomics);
  Scope scope =
      getAddressSpace(op) == Workgroup ? Scope::Workgroup : Scope::Device;
  Ordering ordering = memory.getOrdering();
  if (Ordering onFailure = memory.getFailureOrdering();
      onFailure >= Ordering::acquire)
    ordering = std::max(
        {ordering, onFailure,
         ordering == Ordering::release ? Ordering::acq_rel : ordering});
  MemorySemantics semantics =
      getSemantics(ordering, !isa<StoreOp>(op), !isa<LoadOp>(op), features);

  SmallVector<Value> operands = {address};
  if (isa<LoadOp, StoreOp>(op))
    operands.append({emitter.word(llvm::to_underlying(scope)),
                     emitter.word(llvm::to_underlying(semantics))});
  if (isa<LoadOp>(op))
    return emitter.escape("AtomicLoad", type, operands);
  operands.push_back(
      get(op->getOperand(isa<StoreOp>(op) ? 0 : op->getNumOperands() - 1)));
  if (isa<StoreOp>(op))
    return emitter.escape("AtomicStore", {}, operands);
  if (isa<AtomicCmpXchgOp>(op))
    return emitter.emit(
        "AtomicCompareExchange", type,
        {address, operands.back(), get(op->getOperand(1))},
        {emitter.getNamedAttr("memory_scope",
                              emitter.getAttr<spirv::ScopeAttr>(scope)),
         emitter.getNamedAttr(
             "equal_semantics",
             emitter.getAttr<spirv::MemorySemanticsAttr>(semantics)),
         emitter.getNamedAttr(
             "unequal_semantics",
             emitter.getAttr<spirv::MemorySemanticsAttr>(getSemantics(
                 ordering, /*loads=*/true, /*stores=*/false, features)))});
  const auto *update = llvm::find_if(updates, [&](const auto &entry) {
    return entry.first == op.getOpcode();
  });
  return emitter.emit(
      update->second, type, operands,
      {emitter.getNamedAttr("memory_scope",
                            emitter.getAttr<spirv::ScopeAttr>(scope)),
       emitter.getNamedAttr(
           "semantics",
           emitter.getAttr<spirv::MemorySemanticsAttr>(semantics))});
}

void FunctionConverter::convertFence(FenceOp op) {
  Ordering ordering = Ordering::seq_cst;
  int64_t number = op.getInstr().getOperands().front().getNumber();
  if (llvm::isValidAtomicOrdering(number) &&
      number >= llvm::to_underlying(llvm::AtomicOrdering::Acquire))
    ordering = symbolizeOrdering(
                   llvm::toIRString(static_cast<llvm::AtomicOrdering>(number)))
                   .value_or(ordering);
  spirv::MemoryBarrierOp::create(
      emitter, Scope::Device,
      getSemantics(ordering, /*loads=*/true, /*stores=*/true, features));
}

FailureOr<Value> FunctionConverter::convertIntrinsic(IntrinsicOp op) {
  StringRef name = op.getInstr().getName();
  Type type = op.getNumResults() ? getResultType(op) : Type();
  SmallVector<Value> operands = get(op.getUses());
  SmallVector<uint32_t> numbers;
  for (OperandAttr operand : op.getInstr().getOperands())
    if (operand.getKind() == OperandKind::imm)
      numbers.push_back(operand.getNumber());

  if (std::optional<spirv::BuiltIn> builtIn =
          spirv::symbolizeBuiltIn(name.split("BuiltIn.").second);
      builtIn && type) {
    spirv::GlobalVariableOp variable = state.globals.getBuiltIn(*builtIn, type);
    facts.variables.insert(variable);
    return emitter.emit(
        "Load", type,
        spirv::AddressOfOp::create(emitter, variable).getResult());
  }
  if (name == "ArrayLength" && type && !operands.empty() &&
      op.getUses().front().getDefiningOp<AddressOfOp>()) {
    Value block = operands.front();
    if (operands.size() > 1)
      block = spirv::AccessChainOp::create(emitter, block, operands[1]);
    return emitter.escape(name, type, block, /*literals=*/0U);
  }
  if (name == "ControlBarrier" && numbers.size() == 3) {
    spirv::ControlBarrierOp::create(emitter, Scope{numbers[0]},
                                    Scope{numbers[1]},
                                    MemorySemantics{numbers[2]});
    return Value();
  }
  if (name == "MemoryBarrier" && numbers.size() == 2) {
    spirv::MemoryBarrierOp::create(emitter, Scope{numbers[0]},
                                   MemorySemantics{numbers[1]});
    return Value();
  }
  if (!type || !numbers.empty() ||
      !(name == "Dot" || (name.contains('.') && getInstructionNumber(name))))
    return LogicalResult(emitErrorAbout(op, "SPIR-V has no instruction '" +
                                                name + "' of this form"));
  // The instructions that are left with a pointer store integers through it.
  for (auto [own, operand] : llvm::zip_equal(op.getUses(), operands))
    if (auto pointer = dyn_cast<PointerType>(own.getType()))
      operand = castPointer(operand,
                            emitter.getPointerType(withLaneBits(type, wordBits),
                                                   pointer.getAddressSpace()));
  return emitter.emit(name, type, operands);
}
