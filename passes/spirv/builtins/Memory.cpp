//===- Memory.cpp - Built-ins that load, store and synchronize ------------===//

#include "dialects/gmir/Storage.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using spv::Call, spv::getAccess;

static Term load(Type type, Term address, uint64_t align) {
  return address.getExpander().create(
      Load, type, address, getAccess(MemoryFlags::load, type, align));
}

static GenericOp store(Term value, Term address, uint64_t align) {
  return value.getExpander().createOp(
      Store, {}, {value, address},
      getAccess(MemoryFlags::store, value.getType(), align));
}

/// The type in memory of a `vload` or `vstore` of `type`.
static Type getStoredType(const Call &call, Type type) {
  return call.name.contains("_half")
             ? withLaneType(type, Float16Type::get(type.getContext()))
             : type;
}

/// The address and the alignment of the vector that a `vload` or `vstore`
/// names by its last two arguments.
static std::pair<Term, uint64_t> locateVector(const Call &call, Type stored) {
  bool isAligned = call.name.contains("a_half");
  uint64_t size = getSizeInBits(stored) / 8,
           stride = isAligned ? llvm::bit_ceil(size) : size;
  Term base = call.arguments.back(), index = call[call.arguments.size() - 2];
  return {call.expander.create(PtrAdd, base.getType(), {base, index * stride}),
          isAligned ? stride : getLaneBits(stored) / 8};
}

Term spv::loadVector(const Call &call) {
  Type stored = getStoredType(call, call.type);
  auto [address, align] = locateVector(call, stored);
  return fpcast(load(stored, address, align), call.type);
}

Term spv::storeVector(const Call &call) {
  Term value = call[0];
  Type stored = getStoredType(call, value.getType());
  if (stored != value.getType())
    value = bitcast(roundToFloat(value, /*isSigned=*/true, stored, call.name),
                    stored);
  auto [address, align] = locateVector(call, stored);
  store(value, address, align);
  return {};
}

Term spv::storeSecondResult(const Call &call) {
  Term x = call[0];
  Terms results;
  if (call.name == "fract") {
    Term whole = floatOp(FFloor, {x}), rest = fsub(x, whole);
    APFloat belowOne(getFloatSemantics(call.type), 1);
    belowOne.next(/*nextDown=*/true);
    rest = select(oge(rest, 1.0), belowOne.bitcastToAPInt(), rest);
    results = {select(oeq(x, 0.0) | oeq(fabs(x), HUGE_VAL),
                      copysign(Arg(0.0).as(x), x), rest),
               whole};
  } else if (call.name == "frexp") {
    results = call.expander.createAll(
        FFrexp, {call.type, withLaneBits(call.type, wordBits)}, x);
  } else {
    results = call.expander.createAll(call.name == "modf" ? FModf : FSinCos,
                                      {call.type, call.type}, x);
  }
  store(results[1], call[1], getSizeInBits(results[1].getType()) / 8);
  return results[0];
}

/// The ordering that the argument `index` asks for. One that is no constant
/// gets the strongest.
static Ordering getOrdering(const Call &call, unsigned index) {
  constexpr Ordering byNumber[] = {Ordering::monotonic, Ordering::acquire,
                                   Ordering::acquire,   Ordering::release,
                                   Ordering::acq_rel,   Ordering::seq_cst};
  uint64_t number = call.getNumber(index).value_or(UINT64_MAX);
  return number < std::size(byNumber) ? byNumber[number] : Ordering::seq_cst;
}

using Scope = std::pair<spirv::Scope, MemoryFlags>;

/// The same for a scope, with the widest. Without the argument, the device.
static Scope getScope(const Call &call, unsigned index) {
  constexpr unsigned device = 2, system = 3;
  constexpr Scope byNumber[] = {
      {spirv::Scope::Invocation, MemoryFlags::scope_invocation},
      {spirv::Scope::Workgroup, MemoryFlags::scope_workgroup},
      {spirv::Scope::Device, MemoryFlags::none},
      {spirv::Scope::CrossDevice, MemoryFlags::scope_system},
      {spirv::Scope::Subgroup, MemoryFlags::scope_subgroup}};
  if (index >= call.arguments.size())
    return byNumber[device];
  uint64_t number = call.getNumber(index).value_or(system);
  return byNumber[number < std::size(byNumber) ? number : system];
}

/// An atomic access to a `type`, whose ordering is the argument `index`.
static MemoryAttr getAtomic(const Call &call, MemoryFlags kind, Type type,
                            unsigned index) {
  return getAccess(kind | getScope(call, index + 1).second, type,
                   getSizeInBits(type) / 8, getOrdering(call, index));
}

constexpr MemoryFlags update = MemoryFlags::load | MemoryFlags::store;

/// OpenCL 1's atomics promise no ordering.
static MemoryAttr getLegacyAtomic(Type type) {
  return getAccess(update, type, getSizeInBits(type) / 8, Ordering::monotonic);
}

Term spv::loadAtomically(const Call &call) {
  return call.expander.create(Load, call.type, call[0],
                              getAtomic(call, MemoryFlags::load, call.type, 1));
}

Term spv::storeAtomically(const Call &call) {
  bool isFlag = call.name.contains("flag");
  Term value = isFlag ? call.word(0) : call[1];
  if (call.name == "atomic_init")
    store(value, call[0], value.bits() / 8);
  else
    call.expander.createOp(
        Store, {}, {value, call[0]},
        getAtomic(call, MemoryFlags::store, value.getType(), isFlag ? 1 : 2));
  return {};
}

Term spv::exchangeIfEqual(const Call &call) {
  Term value = asInt(call[2]);
  Type type = value.getType();
  if (call.name.ends_with("cmpxchg"))
    return call.expander.create(AtomicCmpXchg, type, {call[0], call[1], value},
                                getLegacyAtomic(type));
  Term expected = load(type, call[1], value.bits() / 8);
  Term old = call.expander.create(
      AtomicCmpXchg, type, {call[0], expected, value},
      getAccess(update | getScope(call, 5).second, type, value.bits() / 8,
                getOrdering(call, 3), getOrdering(call, 4)));
  // After a success, other invocations may already own that memory.
  Term hasFailed = ne(old, expected);
  call.conditionalOps->emplace_back(store(old, call[1], value.bits() / 8),
                                    hasFailed);
  return call.toResult(~hasFailed);
}

Term spv::updateAtomically(const Call &call) {
  StringRef name = call.name.split('_').second;
  name.consume_back("_explicit");
  bool isFlag = name == "flag_test_and_set";
  bool isLegacy =
      !name.consume_front("fetch_") && name != "exchange" && !isFlag;
  bool takesOne = isFlag || name == "inc" || name == "dec";
  bool isFloat = isa<FloatType>(call.type);
  Opcode opcode = llvm::StringSwitch<Opcode>(name)
                      .Cases({"add", "inc"}, isFloat ? AtomicFAdd : AtomicAdd)
                      .Cases({"sub", "dec"}, isFloat ? AtomicFSub : AtomicSub)
                      .Case("and", AtomicAnd)
                      .Case("or", AtomicOr)
                      .Case("xor", AtomicXor)
                      .Case("min", isFloat         ? AtomicFMin
                                   : call.isSigned ? AtomicMin
                                                   : AtomicUMin)
                      .Case("max", isFloat         ? AtomicFMax
                                   : call.isSigned ? AtomicMax
                                                   : AtomicUMax)
                      .Default(AtomicXchg);
  Term value = isFlag     ? call.word(1)
               : takesOne ? call.expander.constant(call.type, 1)
                          : call[1];
  Term old = call.expander.create(
      opcode, value.getType(), {call[0], value},
      isLegacy ? getLegacyAtomic(value.getType())
               : getAtomic(call, update, value.getType(), takesOne ? 1 : 2));
  return isFlag ? call.toResult(ne(old, 0)) : old;
}

/// The ordering in the memory semantics that the argument `index` gives.
static Ordering readSemantics(const Call &call, unsigned index) {
  using spirv::MemorySemantics;
  auto semantics =
      static_cast<MemorySemantics>(call.getNumber(index).value_or(UINT32_MAX));
  for (auto [bit, ordering] :
       {std::pair(MemorySemantics::SequentiallyConsistent, Ordering::seq_cst),
        {MemorySemantics::AcquireRelease, Ordering::acq_rel},
        {MemorySemantics::Release, Ordering::release},
        {MemorySemantics::Acquire, Ordering::acquire}})
    if (bitEnumContainsAny(semantics, bit))
      return ordering;
  return Ordering::monotonic;
}

Term spv::accessAtomically(const Call &call) {
  // By SPIR-V's numbers.
  constexpr MemoryFlags scopes[] = {
      MemoryFlags::scope_system, MemoryFlags::none,
      MemoryFlags::scope_workgroup, MemoryFlags::scope_subgroup,
      MemoryFlags::scope_invocation};
  uint64_t scope = call.getNumber(1).value_or(0);
  auto access = [&](MemoryFlags kind, Type type,
                    Ordering onFailure = Ordering::not_atomic) {
    return getAccess(kind | scopes[scope < std::size(scopes) ? scope : 0], type,
                     getStoredBytes(type), readSemantics(call, 2), onFailure);
  };
  StringRef name =
      call.name.split('_').first.drop_front(StringRef("Atomic").size());
  if (name == "Load")
    return call.expander.create(Load, call.type, call[0],
                                access(MemoryFlags::load, call.type));
  if (name.starts_with("CompareExchange"))
    return call.expander.create(
        AtomicCmpXchg, call.type, {call[0], call[5], call[4]},
        access(update, call.type, readSemantics(call, 3)));
  Term value = call.arguments.size() > 3 ? call[3]
               : name.starts_with("Flag")
                   ? call.word(name != "FlagClear")
                   : call.expander.constant(call.type, 1);
  if (!call.type) {
    call.expander.createOp(Store, {}, {value, call[0]},
                           access(MemoryFlags::store, value.getType()));
    return {};
  }
  Opcode opcode = llvm::StringSwitch<Opcode>(name)
                      .Cases({"IAdd", "IIncrement"}, AtomicAdd)
                      .Cases({"ISub", "IDecrement"}, AtomicSub)
                      .Case("SMin", AtomicMin)
                      .Case("UMin", AtomicUMin)
                      .Case("SMax", AtomicMax)
                      .Case("UMax", AtomicUMax)
                      .Case("And", AtomicAnd)
                      .Case("Or", AtomicOr)
                      .Case("Xor", AtomicXor)
                      .Case("FAddEXT", AtomicFAdd)
                      .Case("FMinEXT", AtomicFMin)
                      .Case("FMaxEXT", AtomicFMax)
                      .Default(AtomicXchg);
  Term old = call.expander.create(opcode, value.getType(), {call[0], value},
                                  access(update, value.getType()));
  return name == "FlagTestAndSet" ? call.toResult(ne(old, 0)) : old;
}

Term spv::synchronize(const Call &call) {
  using spirv::MemorySemantics;
  constexpr unsigned localFence = 1, globalFence = 2, imageFence = 4;
  uint64_t fences = call.getNumber(0).value_or(
      call.name.starts_with("group") ? localFence : localFence | globalFence);
  MemorySemantics semantics = call.features.isShader
                                  ? MemorySemantics::AcquireRelease
                                  : MemorySemantics::SequentiallyConsistent;
  if (call.arguments.size() == 3) {
    Ordering ordering = getOrdering(call, 1);
    if (ordering == Ordering::monotonic)
      return {};
    if (ordering != Ordering::seq_cst)
      semantics = ordering == Ordering::acquire ? MemorySemantics::Acquire
                  : ordering == Ordering::release
                      ? MemorySemantics::Release
                      : MemorySemantics::AcquireRelease;
  }
  if (fences & localFence)
    semantics |= MemorySemantics::WorkgroupMemory;
  if (fences & globalFence)
    semantics |= call.features.isShader ? MemorySemantics::UniformMemory
                                        : MemorySemantics::CrossWorkgroupMemory;
  if (fences & imageFence)
    semantics |= MemorySemantics::ImageMemory;

  spirv::Scope members = call.name.starts_with("sub_group")
                             ? spirv::Scope::Subgroup
                             : spirv::Scope::Workgroup;
  int64_t immediates[] = {
      llvm::to_underlying(members),
      llvm::to_underlying(call.arguments.size() > 1
                              ? getScope(call, call.arguments.size() - 1).first
                              : members),
      llvm::to_underlying(semantics)};
  bool waits = call.name.contains("barrier");
  call.expander.call({Intrinsic, waits ? "ControlBarrier" : "MemoryBarrier",
                      waits ? Traits::convergent : Traits::none,
                      ArrayRef(immediates).drop_front(!waits)},
                     {}, {});
  return {};
}
