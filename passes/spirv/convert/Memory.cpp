//===- Memory.cpp - Converts addresses, accesses and intrinsics -----------===//

#include "dialects/gmir/Storage.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Selection.h"
#include "passes/spirv/addressing/Accesses.h"
#include "passes/spirv/addressing/Uniformity.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::MemorySemantics;
using spirv::Scope;

FailureOr<Value> FunctionConverter::convertAddress(GenericOp op) {
  if (auto sum = dyn_cast<PtrAddOp>(op.getOperation()))
    return convertPtrAdd(sum);

  Value address;
  if (auto object = dyn_cast<ObjectAttr>(op.getPayload())) {
    if (cast<AllocaOp>(op).getType().getAddressSpace() != Function)
      return emitErrorAbout(op, "SPIR-V's stack is in address space 0");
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
    // In a shader, no address may have to leave a construct.
    OpBuilder::InsertionGuard guard(emitter);
    if (features.isShader)
      emitter.setInsertionPointToStart(
          &emitter.getBlock()->getParent()->front());
    address = spirv::AddressOfOp::create(emitter, variable);
  }
  return features.isShader ? address : castPointer(address, getResultType(op));
}

FailureOr<Value> FunctionConverter::convertElementPtr(ElementPtrOp op) {
  if (!features.isShader ||
      !isa_and_present<AddressOfOp, AllocaOp>(op.getBase().getDefiningOp()))
    return emitErrorAbout(
        op, "element_ptr needs the address of a shader's variable");
  Value base = get(op.getBase());
  auto pointer = cast<spirv::PointerType>(base.getType());
  SmallVector<Value> indices;
  Type type = pointer.getPointeeType();
  bool picksBuffer = isa<spirv::ArrayType, spirv::RuntimeArrayType>(type) &&
                     isBlock(op.getType().getAddressSpace());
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
      return emitErrorAbout(op, "the indices lead to no member");
    type = cast<spirv::CompositeType>(type).getElementType(
        known ? known->getZExtValue() : 0);
    indices.push_back(get(rest.front()));
  }
  if (indices.empty())
    return base;
  Value address = spirv::AccessChainOp::create(
      emitter, spirv::PointerType::get(type, pointer.getStorageClass()), base,
      indices);
  if (picksBuffer)
    noteBufferIndex(address, op.getIndices().front());
  return address;
}

void FunctionConverter::noteBufferIndex(Value address, Value index) {
  using spirv::Capability;
  if (getConstantBits(index))
    return;
  bool isConstant =
      cast<spirv::PointerType>(address.getType()).getStorageClass() ==
      spirv::StorageClass::Uniform;
  emitter.require(isConstant ? Capability::UniformBufferArrayDynamicIndexing
                             : Capability::StorageBufferArrayDynamicIndexing);
  if (isUniform(index))
    return;
  emitter.require(Capability::ShaderNonUniform);
  emitter.require(isConstant
                      ? Capability::UniformBufferArrayNonUniformIndexing
                      : Capability::StorageBufferArrayNonUniformIndexing);
  emitter.decorate(address, spirv::Decoration::NonUniform);
}

FailureOr<Value> FunctionConverter::getTypedAddress(GenericOp op,
                                                    Type pointee) {
  Value own = getAddressOperand(op).get();
  Type type = emitter.getPointerType(pointee, getAccessedSpace(op));
  if (!features.isShader)
    return castPointer(get(own), type);
  // Each block has chains of its own, because there is no phi of pointers.
  Value &chain = chains[own];
  if (auto element = own.getDefiningOp<ElementPtrOp>(); element && !chain) {
    FailureOr<Value> made = convertElementPtr(element);
    if (failed(made))
      return failure();
    chain = *made;
  }
  if (!chain || chain.getType() != type)
    return emitErrorAbout(op,
                          "a shader's access needs an element_ptr to its type");
  return chain;
}

/// A load if `stored` is null.
void FunctionConverter::copyMemory(GenericOp op) {
  // A size that is a constant must not be zero.
  if (getConstantBits(op->getOperand(2)) == 0)
    return;
  auto access = spirv::MemoryAccess::Aligned;
  uint64_t align = 1U << 16;
  for (MemoryAttr memory : cast<InstrAttr>(op.getPayload()).getMemory()) {
    align = std::min(align, memory.getAlign());
    if (bitEnumContainsAny(memory.getFlags(), MemoryFlags::is_volatile))
      access |= spirv::MemoryAccess::Volatile;
  }
  emitter.escape("CopyMemorySized", {}, get(op->getOperands()),
                 {llvm::to_underlying(access), static_cast<uint32_t>(align)});
}

Value FunctionConverter::accessPlainly(MemoryAttr memory, Value address,
                                       Value stored) {
  bool isVolatile =
      bitEnumContainsAny(memory.getFlags(), MemoryFlags::is_volatile);
  auto access =
      isVolatile ? spirv::MemoryAccess::Volatile : spirv::MemoryAccess::None;
  SmallVector<NamedAttribute, 2> attributes;
  if (!features.isShader) {
    access |= spirv::MemoryAccess::Aligned;
    uint64_t align = std::min(memory.getAlign(),
                              llvm::bit_ceil(getStoredBytes(memory.getType())));
    attributes.emplace_back(
        "alignment", emitter.getI32IntegerAttr(static_cast<int32_t>(align)));
  }
  if (access != spirv::MemoryAccess::None)
    attributes.emplace_back("memory_access",
                            emitter.getAttr<spirv::MemoryAccessAttr>(access));
  if (stored)
    return emitter.emit("Store", {}, {address, stored}, attributes);
  return emitter.emit(
      "Load", cast<spirv::PointerType>(address.getType()).getPointeeType(),
      address, attributes);
}

/// For a kernel's vector at `address`, which points to its first lane.
Value FunctionConverter::accessLanes(GenericOp op, Value address) {
  auto memory = cast<MemoryAttr>(op.getPayload());
  Type type = emitter.convertType(memory.getType()), lane = getLaneType(type);
  Type offsets = emitter.getIntegerType(features.pointerBits);
  Value stored = isa<StoreOp>(op) ? get(op->getOperand(0)) : Value();
  // OpenCL.std has no volatile access, and PoCL cannot link one to halves.
  if (!lane.isF16() &&
      !bitEnumContainsAny(memory.getFlags(), MemoryFlags::is_volatile)) {
    Value zero = emitter.constant(offsets, 0);
    return stored ? emitter.escape("CL.vstoren", {}, {stored, zero, address})
                  : emitter.escape("CL.vloadn", type, {zero, address},
                                   getNumLanes(type));
  }
  SmallVector<Value> lanes;
  for (int32_t i : llvm::seq<int32_t>(0, getNumLanes(type))) {
    Value own = i ? emitter.emit("PtrAccessChain", address.getType(),
                                 {address, emitter.constant(offsets, i)})
                  : address;
    lanes.push_back(accessPlainly(
        memory.getPiece(lane, i * getStoredBytes(lane)), own,
        stored ? spirv::CompositeExtractOp::create(emitter, stored, i)
               : Value()));
  }
  return stored ? Value() : emitter.emit("CompositeConstruct", type, lanes);
}

FailureOr<Value> FunctionConverter::convertAccess(GenericOp op) {
  auto memory = cast<MemoryAttr>(op.getPayload());
  Type type = emitter.convertType(Key::of(op).types[0]);
  if (bitEnumContainsAny(memory.getFlags(), MemoryFlags::store) &&
      llvm::is_contained({UniformConstant, Uniform, PushConstant},
                         getAccessedSpace(op)))
    return emitErrorAbout(op, "this address space cannot be written");

  Type pointee = emitter.convertType(getPointee(op, features));
  FailureOr<Value> typed = getTypedAddress(op, pointee);
  if (failed(typed))
    return failure();
  Value address = *typed;
  if (memory.isAtomic())
    return convertAtomic(op, address);
  if (pointee != type)
    return accessLanes(op, address);
  return accessPlainly(memory, address,
                       isa<StoreOp>(op) ? get(op->getOperand(0)) : Value());
}

FailureOr<Value> FunctionConverter::convertIntrinsic(IntrinsicOp op) {
  StringRef name = op.getInstr().getName();
  Type type = op.getNumResults() ? getResultType(op) : Type();
  if (llvm::any_of(op.getUses(), [](Value operand) {
        return operand.getDefiningOp<ElementPtrOp>();
      }))
    return emitErrorAbout(op, "only an access can take an element_ptr");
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
    if (operands.size() > 1) {
      block = spirv::AccessChainOp::create(emitter, block, operands[1]);
      noteBufferIndex(block, op.getUses()[1]);
    }
    return emitter.escape(name, type, block, /*literals=*/0U);
  }
  if (name == "ConstantNull" && type)
    return emitter.escape(name, type, {});
  if (name == "SpecConstant" && type && numbers.size() > 1) {
    Value constant =
        type.isInteger(1)
            ? emitter.escape(numbers[1] ? "SpecConstantTrue"
                                        : "SpecConstantFalse",
                             type, {})
            : emitter.escape(name, type, {}, ArrayRef(numbers).drop_front());
    emitter.decorate(constant, spirv::Decoration::SpecId, numbers.front());
    return constant;
  }
  if (name.ends_with("Barrier") && !numbers.empty())
    noteOrdering(MemorySemantics{numbers.back()});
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
    return emitErrorAbout(op, "SPIR-V has no instruction '" + name +
                                  "' of this form");
  if (isa<FloatType>(getLaneType(type)))
    noteFloatNeeds(op, /*rounds=*/true);
  // The instructions that are left with a pointer store integers through it.
  for (auto [own, operand] : llvm::zip_equal(op.getUses(), operands))
    if (auto pointer = dyn_cast<PointerType>(own.getType()))
      operand = castPointer(operand,
                            emitter.getPointerType(withLaneBits(type, wordBits),
                                                   pointer.getAddressSpace()));
  return emitter.emit(name, type, operands);
}
