//===- Memory.cpp - Converts addresses, accesses and intrinsics -----------===//

#include "dialects/gmir/Storage.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Preparation.h"
#include "passes/spirv/addressing/Accesses.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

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
    auto global =
        state.symbols.lookup<GlobalOp>(cast<AddressOfOp>(op).getGlobal());
    spirv::GlobalVariableOp variable = state.globals.get(global);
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

bool FunctionConverter::noteDescriptorIndex(Value address, Value index,
                                            StringRef kind) {
  if (getConstantBits(index))
    return false;
  emitter.require(kind + "ArrayDynamicIndexing");
  if (isUniform(index))
    return false;
  emitter.require(spirv::Capability::ShaderNonUniform);
  emitter.require(kind + "ArrayNonUniformIndexing");
  emitter.decorate(address, spirv::Decoration::NonUniform);
  return true;
}

void FunctionConverter::noteBufferIndex(Value address, Value index) {
  bool isConstant =
      cast<spirv::PointerType>(address.getType()).getStorageClass() ==
      spirv::StorageClass::Uniform;
  noteDescriptorIndex(address, index,
                      isConstant ? "UniformBuffer" : "StorageBuffer");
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

void FunctionConverter::copyMemory(GenericOp op) {
  // A size that is a constant must not be zero.
  if (getConstantBits(op->getOperand(2)) == 0)
    return;
  auto access = spirv::MemoryAccess::Aligned;
  uint64_t align = 1U << 16;
  for (MemoryAttr memory : cast<InstrAttr>(op.getPayload()).getMemory()) {
    align = std::min(align, memory.getAlign());
    if (memory.isVolatile())
      access |= spirv::MemoryAccess::Volatile;
  }
  emitter.escape("CopyMemorySized", {}, get(op->getOperands()),
                 {llvm::to_underlying(access), static_cast<uint32_t>(align)});
}

spirv::MemoryAccess FunctionConverter::getSharing(Value address) const {
  using spirv::StorageClass;
  return emitter.usesVulkanMemoryModel &&
                 llvm::is_contained(
                     {StorageClass::StorageBuffer, StorageClass::Workgroup},
                     cast<spirv::PointerType>(address.getType())
                         .getStorageClass())
             ? spirv::MemoryAccess::NonPrivatePointer
             : spirv::MemoryAccess::None;
}

/// A load if `stored` is null.
Value FunctionConverter::accessPlainly(MemoryAttr memory, Value address,
                                       Value stored) {
  spirv::MemoryAccess access = bitEnumSet(
      getSharing(address), spirv::MemoryAccess::Volatile, memory.isVolatile());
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
  return emitter.emit("Load", getPointeeType(address), address, attributes);
}

/// For a kernel's vector at `address`, which points to its first lane.
Value FunctionConverter::accessLanes(GenericOp op, Value address) {
  auto memory = cast<MemoryAttr>(op.getPayload());
  Type type = emitter.convertType(memory.getType()), lane = getLaneType(type);
  Type offsets = emitter.getIntegerType(features.pointerBits);
  Value stored = isa<StoreOp>(op) ? get(op->getOperand(0)) : Value();
  if (isWholeVector(op)) {
    Value index = findVectorIndex(op, features);
    if (index)
      address = castPointer(
          get(getAddressOperand(op).get().getDefiningOp()->getOperand(0)),
          address.getType());
    index = index ? get(index) : emitter.constant(offsets, 0);
    return stored ? emitter.escape("CL.vstoren", {}, {stored, index, address})
                  : emitter.escape("CL.vloadn", type, {index, address},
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
