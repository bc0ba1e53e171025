//===- Dialect.cpp - The gmir dialect -------------------------------------===//

#include "dialects/gmir/OpSupport.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::gmir;

#include "dialects/gmir/Dialect.cpp.inc"
#include "dialects/gmir/Interfaces.cpp.inc"

GenericOp::Entry GenericOp::entries[numEntries];

void GMIRDialect::initialize() {
  registerTypes();
  registerAttributes();
  registerGMIRDialectOperations(this);
  for (const OpcodeInfo &info : getOpcodeInfos())
    namesByOpcode.emplace_back(("gmir." + info.mnemonic).str(), getContext());
  noAttributes = DictionaryAttr::get(getContext());

  static llvm::once_flag isFilled;
  llvm::call_once(isFilled, [this] {
    for (auto [info, name] : llvm::zip_equal(getOpcodeInfos(), namesByOpcode))
      GenericOp::findEntry(name.getTypeID()) = {
          *name.getInterface<GenericOp>(),
          name.getTypeID().getAsOpaquePointer(), info.opcode};
  });
}

template <typename Element>
static bool isListOf(Attribute value) {
  auto list = dyn_cast<ArrayAttr>(value);
  return list && llvm::all_of(list, llvm::IsaPred<Element>);
}

LogicalResult GMIRDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  if (name == targetAttrName) {
    if (!isa<TargetAttr>(value))
      return op->emitError("gmir.target must be a #gmir.target");
  } else if (name == machineStateAttrName) {
    if (!isa<DenseUI8ResourceElementsAttr>(value))
      return op->emitError("gmir.machine_state must be a resource of ui8");
  } else if (name == workgroupSizeAttrName) {
    auto sizes = dyn_cast<DenseI32ArrayAttr>(value);
    if (!sizes || sizes.size() != 3 ||
        *llvm::min_element(sizes.asArrayRef()) < 1)
      return op->emitError("gmir.workgroup_size must be three positive i32");
  } else if (name == executionModesAttrName || name == decorationsAttrName) {
    if (!isListOf<DenseI32ArrayAttr>(value) ||
        llvm::any_of(cast<ArrayAttr>(value).getAsRange<DenseI32ArrayAttr>(),
                     [](DenseI32ArrayAttr numbers) { return numbers.empty(); }))
      return op->emitError(name + " must list arrays of i32");
  } else if (name == addressesAttrName) {
    if (!isListOf<AddressAttr>(value))
      return op->emitError(name + " must list #gmir.address");
  } else if (name == sourceFilesAttrName || name == disabledAttrName) {
    if (!isListOf<StringAttr>(value))
      return op->emitError(name + " must list strings");
  } else if (name == replacesAttrName || name == combinesAttrName) {
    if (!isa<FlatSymbolRefAttr>(value))
      return op->emitError(name + " must name a function, as in @pattern");
  } else if (name == stageAttrName) {
    if (auto stage = dyn_cast<StringAttr>(value);
        !stage || (stage != "vertex" && stage != "fragment"))
      return op->emitError("gmir.stage must be \"vertex\" or \"fragment\"");
  } else if (name == hostTypeAttrName) {
    if (!isa<TypeAttr>(value))
      return op->emitError("gmir.host_type must be a type");
  } else if (!llvm::is_contained({kernelAttrName, noInlineAttrName,
                                  aliasedAttrName, descriptorsAttrName,
                                  indirectAttrName, linkOnceAttrName,
                                  legalAttrName, illegalAttrName},
                                 name)) {
    return op->emitError("unknown attribute ") << attribute.getName();
  }
  return success();
}

GenericOp gmir::createOp(GMIRDialect &dialect, Location loc, Opcode opcode,
                         TypeRange results, ValueRange operands,
                         Attribute payload, Flags flags) {
  auto op = cast<GenericOp>(Operation::create(
      loc, dialect.getOperationName(opcode), results, operands,
      dialect.getNoAttributes(), /*properties=*/nullptr, /*successors=*/{},
      /*numRegions=*/0));
  if (payload)
    op.setPayload(payload);
  if (flags != Flags::none)
    op.setFlags(flags);
  return op;
}

bool gmir::isDebugInstr(Operation *op) {
  auto instr = dyn_cast<InstrOp>(op);
  return instr && instr.getInstr().is(Traits::debug);
}

std::optional<APInt> gmir::getConstantBits(Value value) {
  Operation *op = value.getDefiningOp();
  if (auto constant = dyn_cast_if_present<ConstantOp>(op))
    return constant.getValue().getValue();
  if (auto constant = dyn_cast_if_present<FConstantOp>(op))
    return constant.getValue().getValue().bitcastToAPInt();
  return std::nullopt;
}

void gmir::addEffects(MemoryAttr memory, Effects &effects) {
  effects.emplace_back(MemoryEffects::Read::get());
  if (memory.getOrdering() > Ordering::unordered ||
      bitEnumContainsAny(memory.getFlags(),
                         MemoryFlags::store | MemoryFlags::is_volatile))
    effects.emplace_back(MemoryEffects::Write::get());
}

void gmir::addEffects(InstrAttr instr, Effects &effects) {
  // A convergent op reads the set of active invocations.
  if (!instr.is(Traits::pure) || instr.is(Traits::convergent))
    effects.emplace_back(MemoryEffects::Read::get());
  if (!instr.is(Traits::pure | Traits::removable))
    effects.emplace_back(MemoryEffects::Write::get());
}
