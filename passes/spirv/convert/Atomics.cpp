//===- Atomics.cpp - Converts atomics and fences --------------------------===//

#include "passes/legalize/Steps.h"
#include "passes/spirv/addressing/Accesses.h"
#include "passes/spirv/convert/Functions.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/AtomicOrdering.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::MemorySemantics;
using spirv::Scope;

/// A shader has no scope beyond the device, and a wider one does no harm.
static Scope getScope(MemoryAttr memory, unsigned addressSpace,
                      const Features &features) {
  auto is = [&](MemoryFlags flag) {
    return !features.isShader && bitEnumContainsAny(memory.getFlags(), flag);
  };
  if (is(MemoryFlags::scope_subgroup))
    return Scope::Subgroup;
  // OpenCL has no atomics for one invocation.
  if (addressSpace == Workgroup ||
      is(MemoryFlags::scope_workgroup | MemoryFlags::scope_invocation))
    return Scope::Workgroup;
  return is(MemoryFlags::scope_system) ? Scope::CrossDevice : Scope::Device;
}

MemorySemantics FunctionConverter::order(MemorySemantics semantics) {
  if (!emitter.usesVulkanMemoryModel) {
    if (bitEnumContainsAny(semantics, MemorySemantics::UniformMemory |
                                          MemorySemantics::ImageMemory))
      state.globals.makeBuffersCoherent();
    return semantics;
  }
  if (bitEnumContainsAny(semantics, MemorySemantics::Acquire |
                                        MemorySemantics::AcquireRelease))
    semantics |= MemorySemantics::MakeVisible;
  if (bitEnumContainsAny(semantics, MemorySemantics::Release |
                                        MemorySemantics::AcquireRelease))
    semantics |= MemorySemantics::MakeAvailable;
  return semantics;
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
  static const llvm::SmallDenseMap<unsigned, StringRef> updates = {
      {AtomicXchg, "AtomicExchange"}, {AtomicAdd, "AtomicIAdd"},
      {AtomicSub, "AtomicISub"},      {AtomicAnd, "AtomicAnd"},
      {AtomicOr, "AtomicOr"},         {AtomicXor, "AtomicXor"},
      {AtomicMax, "AtomicSMax"},      {AtomicMin, "AtomicSMin"},
      {AtomicUMax, "AtomicUMax"},     {AtomicUMin, "AtomicUMin"}};
  auto memory = cast<MemoryAttr>(op.getPayload());
  Type type = getPointeeType(address);
  if (features.isShader &&
      llvm::is_contained({Function, Private}, getAccessedSpace(op)))
    return emitErrorAbout(
        op, "Vulkan has no atomics on an invocation's own memory");
  if (type.isInteger(64))
    emitter.require(spirv::Capability::Int64Atomics);
  Scope scope = getScope(memory, getAccessedSpace(op), features);
  Ordering ordering = memory.getOrdering();
  if (Ordering onFailure = memory.getFailureOrdering();
      onFailure >= Ordering::acquire)
    ordering = std::max(
        {ordering, onFailure,
         ordering == Ordering::release ? Ordering::acq_rel : ordering});
  MemorySemantics semantics = order(
      getSemantics(ordering, !isa<StoreOp>(op), !isa<LoadOp>(op), features));

  SmallVector<Value> operands = {address};
  if (isa<LoadOp, StoreOp>(op) || isa<FloatType>(type))
    operands.append({emitter.word(llvm::to_underlying(scope)),
                     emitter.word(llvm::to_underlying(semantics))});
  if (isa<LoadOp>(op))
    return emitter.escape("AtomicLoad", type, operands);
  operands.push_back(
      get(op->getOperand(isa<StoreOp>(op) ? 0 : op->getNumOperands() - 1)));
  if (isa<StoreOp>(op))
    return emitter.escape("AtomicStore", {}, operands);

  if (isa<FloatType>(type)) {
    bool adds = isa<AtomicFAddOp>(op);
    emitter.require("AtomicFloat" + Twine(getSizeInBits(type)) +
                    (adds ? "AddEXT" : "MinMaxEXT"));
    if (adds)
      emitter.requireExtension("SPV_EXT_shader_atomic_float_add",
                               "an atomic sum of floats");
    return emitter.escape(adds                    ? "AtomicFAddEXT"
                          : isa<AtomicFMinOp>(op) ? "AtomicFMinEXT"
                                                  : "AtomicFMaxEXT",
                          type, operands);
  }
  NamedAttribute scoped("memory_scope",
                        emitter.getAttr<spirv::ScopeAttr>(scope));
  auto ordered = [&](StringRef name, MemorySemantics value) {
    return NamedAttribute(name,
                          emitter.getAttr<spirv::MemorySemanticsAttr>(value));
  };
  if (!isa<AtomicCmpXchgOp>(op))
    return emitter.emit(updates.at(op.getOpcode()), type, operands,
                        {scoped, ordered("semantics", semantics)});
  operands.push_back(get(op->getOperand(1)));
  MemorySemantics ifUnequal =
      order(getSemantics(ordering, /*loads=*/true, /*stores=*/false, features));
  return emitter.emit("AtomicCompareExchange", type, operands,
                      {scoped, ordered("equal_semantics", semantics),
                       ordered("unequal_semantics", ifUnequal)});
}

void FunctionConverter::convertFence(FenceOp op) {
  Ordering ordering = Ordering::seq_cst;
  int64_t number = op.getInstr().getOperands().front().getNumber();
  if (llvm::isValidAtomicOrdering(number) &&
      number >= llvm::to_underlying(llvm::AtomicOrdering::Acquire))
    ordering = symbolizeOrdering(
                   llvm::toIRString(static_cast<llvm::AtomicOrdering>(number)))
                   .value_or(ordering);
  MemorySemantics semantics =
      order(getSemantics(ordering, /*loads=*/true, /*stores=*/true, features));
  bool isSystemWide =
      !features.isShader &&
      op.getInstr().getOperands().back().getNumber() == llvm::SyncScope::System;
  spirv::MemoryBarrierOp::create(
      emitter, isSystemWide ? Scope::CrossDevice : Scope::Device, semantics);
}
