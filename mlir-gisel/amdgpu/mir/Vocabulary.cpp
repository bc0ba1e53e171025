//===- Vocabulary.cpp - The same things in MIR and in gmir ----------------===//

#include "mlir-gisel/amdgpu/mir/Vocabulary.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::LLT;

StringAttr NameTable::getName(unsigned number) {
  StringAttr &name = names[number];
  if (!name) {
    name = StringAttr::get(context, spell(number));
    numbers[name] = number;
  }
  return name;
}

std::optional<unsigned> NameTable::find(StringAttr name) {
  if (auto known = numbers.find(name); known != numbers.end())
    return known->second;
  for (unsigned number = 0; number < count; ++number)
    if (spell(number) == name.getValue())
      return numbers[name] = number;
  return std::nullopt;
}

Vocabulary::Vocabulary(MLIRContext *context,
                       const llvm::TargetSubtargetInfo &subtarget)
    : instrs(context, subtarget.getInstrInfo()->getNumOpcodes(),
             [info = subtarget.getInstrInfo()](unsigned opcode) {
               return info->getName(opcode);
             }),
      registers(context, subtarget.getRegisterInfo()->getNumRegs(),
                [info = subtarget.getRegisterInfo()](unsigned reg) {
                  return info->getName(reg);
                }),
      intrinsics(context, llvm::Intrinsic::num_intrinsics,
                 llvm::Intrinsic::getBaseName),
      context(context), subtarget(subtarget), attributes(context),
      classes(context, subtarget.getRegisterInfo()->getNumRegClasses(),
              [info = subtarget.getRegisterInfo()](unsigned id) {
                return info->getRegClassName(info->getRegClass(id));
              }),
      opcodesByNumber(llvm::TargetOpcode::PRE_ISEL_GENERIC_OPCODE_END + 1),
      numbersByOpcode(getOpcodeInfos().size()) {
  llvm::StringMap<unsigned> generic = {{"g_copy", llvm::TargetOpcode::COPY}};
  for (unsigned number = 0; number < opcodesByNumber.size(); ++number)
    generic[subtarget.getInstrInfo()->getName(number).lower()] = number;
  for (const OpcodeInfo &info : getOpcodeInfos()) {
    auto found = generic.find(("g_" + info.mnemonic).str());
    if (found == generic.end())
      continue;
    opcodesByNumber[found->second] = info.opcode;
    numbersByOpcode[info.opcode] = found->second;
  }
}

TargetAttr Vocabulary::importTarget(const llvm::MachineFunction &function) {
  // A back end keeps one subtarget for each processor and list of features.
  TargetAttr &known = targets[&function.getSubtarget()];
  if (known)
    return known;
  const llvm::TargetMachine &machine = function.getTarget();
  auto choose = [&](StringRef attribute, StringRef fallback) {
    llvm::Attribute own = function.getFunction().getFnAttribute(attribute);
    return own.isValid() ? own.getValueAsString() : fallback;
  };
  return known = TargetAttr::get(
             context, machine.getTargetTriple().str(),
             choose("target-cpu", machine.getTargetCPU()),
             choose("target-features", machine.getTargetFeatureString()));
}

Type Vocabulary::importType(LLT type) {
  if (!type.isValid() || type.isScalableVector() || type.isToken())
    return {};
  Type &known = types[type];
  if (known)
    return known;
  LLT lane = type.getScalarType();
  if (lane.isPointer())
    known = PointerType::get(context, lane.getAddressSpace(),
                             lane.getScalarSizeInBits());
  else if (lane.getScalarSizeInBits() <= IntegerType::kMaxWidth)
    known = IntegerType::get(context, lane.getScalarSizeInBits());
  if (known && type.isVector())
    known = VectorType::get(type.getNumElements(), known);
  return known;
}

LLT Vocabulary::exportType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return LLT::scalarOrVector(llvm::ElementCount::getFixed(getNumLanes(type)),
                               exportType(vector.getElementType()));
  if (auto pointer = dyn_cast<PointerType>(type))
    return LLT::pointer(pointer.getAddressSpace(), pointer.getWidth());
  return isScalar(type) ? LLT::scalar(getSizeInBits(type)) : LLT();
}

StringAttr
Vocabulary::nameClass(const llvm::TargetRegisterClass *registerClass) {
  return classes.getName(registerClass->getID());
}

llvm::Intrinsic::ID Vocabulary::findIntrinsic(StringAttr name) {
  auto [entry, isNew] = intrinsicIDs.try_emplace(name);
  if (isNew && name.getValue().starts_with("llvm.")) {
    // The look-up also accepts a name with the suffix of an overload.
    llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(name);
    if (id && llvm::Intrinsic::getBaseName(id) == name.getValue())
      entry->second = id;
  }
  return entry->second;
}

const llvm::TargetRegisterClass *Vocabulary::findClass(StringAttr name) {
  std::optional<unsigned> id = classes.find(name);
  return id ? subtarget.getRegisterInfo()->getRegClass(*id) : nullptr;
}

using MI = llvm::MachineInstr;
using MMO = llvm::MachineMemOperand;

/// In the order of the bits of `Flags`, of `MemoryFlags`, and of `Ordering`.
static constexpr uint32_t instrFlags[] = {
    MI::NoUWrap,     MI::NoSWrap,       MI::IsExact,      MI::NonNeg,
    MI::Disjoint,    MI::NoUSWrap,      MI::SameSign,     MI::InBounds,
    MI::FmNoNans,    MI::FmNoInfs,      MI::FmNsz,        MI::FmArcp,
    MI::FmContract,  MI::FmAfn,         MI::FmReassoc,    MI::NoFPExcept,
    MI::NoMerge,     MI::Unpredictable, MI::NoConvergent, MI::FrameSetup,
    MI::FrameDestroy};
static constexpr uint32_t memoryFlags[] = {
    MMO::MOLoad,        MMO::MOStore,           MMO::MOVolatile,
    MMO::MONonTemporal, MMO::MODereferenceable, MMO::MOInvariant};
static constexpr llvm::AtomicOrdering orderings[] = {
    llvm::AtomicOrdering::NotAtomic,
    llvm::AtomicOrdering::Unordered,
    llvm::AtomicOrdering::Monotonic,
    llvm::AtomicOrdering::Acquire,
    llvm::AtomicOrdering::Release,
    llvm::AtomicOrdering::AcquireRelease,
    llvm::AtomicOrdering::SequentiallyConsistent};

static uint32_t importBits(uint32_t theirs, ArrayRef<uint32_t> table) {
  uint32_t ours = 0;
  for (size_t bit = 0; theirs && bit < table.size(); ++bit)
    ours |= static_cast<uint32_t>((theirs & table[bit]) != 0) << bit;
  return ours;
}

static uint32_t exportBits(uint32_t ours, ArrayRef<uint32_t> table) {
  uint32_t theirs = 0;
  for (; ours; ours &= ours - 1)
    theirs |= table[llvm::countr_zero(ours)];
  return theirs;
}

Flags gmir::importFlags(uint32_t flags) {
  return static_cast<Flags>(importBits(flags, instrFlags));
}

uint32_t gmir::exportFlags(Flags flags) {
  return exportBits(llvm::to_underlying(flags), instrFlags);
}

MemoryFlags gmir::importMemoryFlags(MMO::Flags flags) {
  return static_cast<MemoryFlags>(importBits(flags, memoryFlags));
}

MMO::Flags gmir::exportMemoryFlags(MemoryFlags flags, MMO::Flags origin) {
  constexpr MMO::Flags targetFlags = MMO::MOTargetFlag1 | MMO::MOTargetFlag2 |
                                     MMO::MOTargetFlag3 | MMO::MOTargetFlag4;
  return static_cast<MMO::Flags>(
             exportBits(llvm::to_underlying(flags), memoryFlags)) |
         (origin & targetFlags);
}

Ordering gmir::importOrdering(llvm::AtomicOrdering ordering) {
  return static_cast<Ordering>(llvm::find(orderings, ordering) - orderings);
}

llvm::AtomicOrdering gmir::exportOrdering(Ordering ordering) {
  return orderings[llvm::to_underlying(ordering)];
}

// Both kinds of predicate are in LLVM's order.
Attribute gmir::importPredicate(AttributeCache &attributes,
                                unsigned predicate) {
  if (predicate < llvm::CmpInst::FIRST_ICMP_PREDICATE)
    return attributes.get<FloatPredicateAttr>(
        static_cast<FloatPredicate>(predicate));
  return attributes.get<IntPredicateAttr>(static_cast<IntPredicate>(
      predicate - llvm::CmpInst::FIRST_ICMP_PREDICATE));
}

llvm::CmpInst::Predicate gmir::exportPredicate(Attribute predicate) {
  if (auto integer = dyn_cast<IntPredicateAttr>(predicate))
    return static_cast<llvm::CmpInst::Predicate>(
        llvm::CmpInst::FIRST_ICMP_PREDICATE +
        llvm::to_underlying(integer.getValue()));
  return static_cast<llvm::CmpInst::Predicate>(
      cast<FloatPredicateAttr>(predicate).getValue());
}
