//===- Import.cpp - From a MachineFunction to gmir ------------------------===//

#include "dialects/gmir/Runs.h"
#include "mlir-gisel/mir/MIR.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::MachineBasicBlock;
using llvm::MachineInstr;
using llvm::MachineOperand;
using llvm::Register;
namespace TargetOpcode = llvm::TargetOpcode;

static Location getSourceLocation(const MachineInstr &instr,
                                  Location fallback) {
  const llvm::DILocation *place = instr.getDebugLoc();
  if (!place || !place->getLine())
    return fallback;
  return FileLineColLoc::get(fallback.getContext(), place->getFilename(),
                             place->getLine(), place->getColumn());
}

void gmir::emitErrorAbout(const MachineInstr &instr, Location loc,
                          const Twine &message) {
  std::string text;
  llvm::raw_string_ostream os(text);
  instr.print(os, /*IsStandalone=*/true, /*SkipOpers=*/false,
              /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
  InFlightDiagnostic error = emitError(getSourceLocation(instr, loc));
  error << "in function '" << instr.getMF()->getName().str()
        << "': " << message.str();
  error.attachNote() << "the instruction is: " << text;
}

static FloatModes getFloatModes(const llvm::Function &function) {
  using llvm::DenormalMode;
  FloatModes modes = FloatModes::none;
  auto add = [&](const llvm::fltSemantics &format, FloatModes flush) {
    DenormalMode mode = function.getDenormalMode(format);
    // The hardware cannot flush to a positive zero, so then it keeps denormals.
    if (mode == DenormalMode::getPreserveSign())
      modes |= flush;
    else if (mode != DenormalMode::getIEEE())
      modes |= FloatModes::dynamic_denormals;
  };
  add(APFloat::IEEEsingle(), FloatModes::flush_f32);
  add(APFloat::IEEEdouble(), FloatModes::flush_f16_f64);

  using namespace llvm::CallingConv;
  bool isIEEE = !llvm::is_contained<ID>(
      {AMDGPU_VS, AMDGPU_LS, AMDGPU_HS, AMDGPU_ES, AMDGPU_GS, AMDGPU_PS,
       AMDGPU_CS, AMDGPU_CS_Chain, AMDGPU_CS_ChainPreserve},
      function.getCallingConv());
  if (function.hasFnAttribute("amdgpu-ieee"))
    isIEEE = function.getFnAttribute("amdgpu-ieee").getValueAsBool();
  return isIEEE ? modes : modes | FloatModes::no_ieee;
}

namespace {
/// The virtual registers of one or more instructions.
struct Signature {
  SmallVector<Value, 16> uses;
  SmallVector<Register, 2> defs;
  SmallVector<Type, 2> defTypes;
};

class Importer {
public:
  Importer(llvm::MachineFunction &function, Location loc,
           Vocabulary &vocabulary, MachineRefs &refs, const TypedOps *typed)
      : function(function), registers(function.getRegInfo()),
        vocabulary(vocabulary), attributes(vocabulary.getAttributes()),
        refs(refs), typed(typed), context(vocabulary.getContext()),
        dialect(*context->getOrLoadDialect<GMIRDialect>()), builder(context),
        functionLoc(loc), values(registers.getNumVirtRegs()) {}

  Status run(FuncOp func);

private:
  void fail(const MachineInstr &instr, const Twine &message,
            Status cause = Status::BadInput);

  Location getLocation(const MachineInstr &instr);
  Type getType(const MachineInstr &instr, Register reg);
  Value &getValue(Register reg) { return values[reg.virtRegIndex()]; }
  Type getPhiType(const MachineInstr &phi);
  /// As `type`, or else as the type that MIR gives it.
  Value read(const MachineInstr &instr, Register reg, Type type = {});
  void addRegister(const MachineInstr &instr, const MachineOperand &operand,
                   Signature &signature);
  /// Binds `reg`, under its register class if it also has a type.
  void defineGeneric(Register reg, Value value);

  MemoryAttr importAccess(llvm::MachineMemOperand *access);
  OperandAttr importRegister(const MachineInstr &instr,
                             const MachineOperand &operand,
                             Signature &signature);
  OperandAttr importOperand(const MachineInstr &instr,
                            const MachineOperand &operand,
                            Signature &signature);
  InstrAttr describe(const MachineInstr &instr, Opcode opcode,
                     Signature &signature);
  Attribute importPayload(const MachineOperand &operand);

  void importMachineOp(const MachineInstr &instr, Opcode opcode);
  void importGenericOp(const MachineInstr &instr, Opcode opcode);
  void importTypedOp(const MachineInstr &instr, GenericOp model);
  void importInstr(const MachineInstr &instr);

  SmallVector<Value> getArguments(MachineBasicBlock &from,
                                  MachineBasicBlock &to);
  bool importBranch(MachineBasicBlock &block, ArrayRef<MachineInstr *> instrs,
                    Location loc);
  void importTerminators(MachineBasicBlock &block,
                         ArrayRef<MachineInstr *> instrs, Location loc);
  void importBlock(MachineBasicBlock &block);

  llvm::MachineFunction &function;
  llvm::MachineRegisterInfo &registers;
  Vocabulary &vocabulary;
  AttributeCache &attributes;
  MachineRefs &refs;
  const TypedOps *typed;
  MLIRContext *context;
  GMIRDialect &dialect;
  OpBuilder builder;
  Location functionLoc;
  Status status = Status::Success;

  std::vector<Value> values;
  /// Each reachable block, and its position in the function.
  DenseMap<const MachineBasicBlock *, std::pair<Block *, int32_t>> blocks;
  DenseMap<std::tuple<llvm::MDNode *, llvm::MDNode *, llvm::MDNode *>,
           LocationAttr>
      locations;
};
} // namespace

void Importer::fail(const MachineInstr &instr, const Twine &message,
                    Status cause) {
  if (status != Status::Success)
    return;
  status = cause;
  emitErrorAbout(instr, functionLoc, message);
}

Location Importer::getLocation(const MachineInstr &instr) {
  llvm::MDNode *place = instr.getDebugLoc().getAsMDNode();
  llvm::MDNode *mmra = instr.getMMRAMetadata(),
               *sections = instr.getPCSections();
  if (!place && !mmra && !sections)
    return functionLoc;
  LocationAttr &known = locations[{place, mmra, sections}];
  if (!known) {
    known = FusedLoc::get(
        context, getSourceLocation(instr, functionLoc),
        builder.getI64IntegerAttr(static_cast<int64_t>(refs.sites.size())));
    refs.sites.push_back({instr.getDebugLoc(), mmra, sections});
  }
  return known;
}

Type Importer::getType(const MachineInstr &instr, Register reg) {
  llvm::LLT type = registers.getType(reg);
  if (Type imported = vocabulary.importType(type))
    return imported;
  if (const llvm::TargetRegisterClass *registerClass =
          registers.getRegClassOrNull(reg))
    return RegisterType::get(context, vocabulary.nameClass(registerClass));
  fail(instr, type.isValid() ? "the type of a register is not supported"
                             : "a register has neither a type nor a class");
  return builder.getI1Type();
}

Type Importer::getPhiType(const MachineInstr &phi) {
  Register reg = phi.getOperand(0).getReg();
  Type known = typed ? typed->phiTypes.lookup(reg) : Type();
  return known ? known : getType(phi, reg);
}

Value Importer::read(const MachineInstr &instr, Register reg, Type type) {
  Value value = getValue(reg);
  if (value && (!typed || instr.isDebugInstr()))
    return value;
  if (!type)
    type = getType(instr, reg);
  if (!value) {
    if (!registers.def_empty(reg))
      fail(instr, "a register is read where its definition does not reach");
    return ImplicitDefOp::create(builder, getLocation(instr), type);
  }
  if (value.getType() == type)
    return value;
  if (!isAggregate(type) && !isAggregate(value.getType()))
    return BitcastOp::create(builder, getLocation(instr), type, value);
  Run all = {0, 0, static_cast<uint32_t>(getSizeInBits(type))};
  return RepackOp::create(builder, getLocation(instr), type, value,
                          encodeRuns(context, all));
}

void Importer::addRegister(const MachineInstr &instr,
                           const MachineOperand &operand,
                           Signature &signature) {
  Register reg = operand.getReg();
  if (operand.isUse())
    return signature.uses.push_back(read(instr, reg));
  if (!registers.hasOneDef(reg))
    fail(instr, "a register is defined more than once");
  signature.defs.push_back(reg);
  signature.defTypes.push_back(getType(instr, reg));
}

void Importer::defineGeneric(Register reg, Value value) {
  const llvm::TargetRegisterClass *registerClass =
      registers.getRegClassOrNull(reg);
  if (registerClass && !isa<RegisterType>(value.getType()))
    value = builder
                .insert(createOp(dialect, value.getLoc(), Opcode::Constrain,
                                 value.getType(), value,
                                 vocabulary.nameClass(registerClass)))
                ->getResult(0);
  getValue(reg) = value;
}

MemoryAttr Importer::importAccess(llvm::MachineMemOperand *access) {
  // Call lowering gives half of a pointer the pointer's address space, which
  // MIR text would read back as a whole one.
  llvm::LLT type = access->getMemoryType();
  if (type.isPointer() &&
      type.getSizeInBits() !=
          function.getDataLayout().getPointerSizeInBits(type.getAddressSpace()))
    type = llvm::LLT::scalar(type.getSizeInBits());
  refs.accesses.push_back(access);
  return attributes.get<MemoryAttr>(
      importMemoryFlags(access->getFlags()), vocabulary.importType(type),
      access->getAlign().value(), importOrdering(access->getSuccessOrdering()),
      importOrdering(access->getFailureOrdering()),
      static_cast<int32_t>(refs.accesses.size() - 1), 0);
}

OperandAttr Importer::importRegister(const MachineInstr &instr,
                                     const MachineOperand &operand,
                                     Signature &signature) {
  Register reg = operand.getReg();
  if (!reg || (instr.isDebugInstr() && reg.isVirtual() && !getValue(reg)))
    return OperandAttr::get(context, OperandKind::reg);

  OperandFlags flags = OperandFlags::none;
  auto set = [&](OperandFlags flag, bool isSet) {
    flags = bitEnumSet(flags, flag, isSet);
  };
  set(OperandFlags::def, operand.isDef());
  set(OperandFlags::implicit, operand.isImplicit());
  set(OperandFlags::undef, operand.isUndef());
  set(OperandFlags::early_clobber, operand.isEarlyClobber());
  set(OperandFlags::internal, operand.isInternalRead());

  StringAttr name;
  if (reg.isPhysical()) {
    name = vocabulary.nameRegister(reg);
    set(OperandFlags::dead, operand.isDead());
    set(OperandFlags::killed, operand.isKill());
    set(OperandFlags::renamable, operand.isRenamable());
    set(OperandFlags::live_in,
        instr.isCopy() && operand.isUse() &&
            registers.getLiveInVirtReg(reg) == instr.getOperand(0).getReg());
  } else {
    addRegister(instr, operand, signature);
    const llvm::TargetRegisterClass *registerClass =
        registers.getRegClassOrNull(reg);
    if (operand.isDef() && registerClass &&
        !isa<RegisterType>(signature.defTypes.back()))
      name = vocabulary.nameClass(registerClass);
  }
  int32_t tiedTo = operand.isTied() && operand.isUse()
                       ? static_cast<int32_t>(
                             instr.findTiedOperandIdx(operand.getOperandNo()))
                       : -1;
  auto create = [&] {
    return attributes.get<OperandAttr>(
        reg.isPhysical() ? OperandKind::reg : OperandKind::value, flags, name,
        0, operand.getSubReg(), tiedTo, 0);
  };
  if (tiedTo >= 0 || operand.getSubReg() || (reg.isVirtual() && name))
    return create();
  uint64_t number = reg.isPhysical() ? reg.id() : 0;
  OperandAttr &known =
      vocabulary.findOperand(number << 32 | llvm::to_underlying(flags));
  return known ? known : known = create();
}

OperandAttr Importer::importOperand(const MachineInstr &instr,
                                    const MachineOperand &operand,
                                    Signature &signature) {
  if (operand.isReg())
    return importRegister(instr, operand, signature);
  auto get = [&](OperandKind kind, int64_t number,
                 std::optional<StringRef> name = std::nullopt) {
    return attributes.get<OperandAttr>(kind, OperandFlags::none,
                                       name ? builder.getStringAttr(*name)
                                            : StringAttr(),
                                       number, 0, -1, operand.getTargetFlags());
  };
  const MachineBasicBlock &block = *instr.getParent();
  if (operand.isImm())
    return get(OperandKind::imm, operand.getImm());
  if (operand.isMBB() && instr.isTerminator() &&
      block.isSuccessor(operand.getMBB()))
    return get(OperandKind::block,
               llvm::find(block.successors(), operand.getMBB()) -
                   block.succ_begin());
  // MIR text renumbers the fixed objects, whose indices are negative.
  if (operand.isFI() && operand.getIndex() >= 0)
    return get(OperandKind::frame, operand.getIndex());
  if (operand.isGlobal() && operand.getGlobal()->hasName())
    return get(OperandKind::global, operand.getOffset(),
               operand.getGlobal()->getName());
  if (operand.isSymbol())
    return get(OperandKind::symbol, operand.getOffset(),
               operand.getSymbolName());
  if (operand.isIntrinsicID())
    return OperandAttr::get(context, OperandKind::intrinsic, OperandFlags::none,
                            vocabulary.nameIntrinsic(operand.getIntrinsicID()));
  refs.operands.push_back(operand);
  refs.operands.back().clearParent();
  return get(OperandKind::ref, static_cast<int64_t>(refs.operands.size() - 1));
}

static Traits getTraits(const MachineInstr &instr) {
  if (instr.isDebugInstr())
    return Traits::debug;
  // These two traits choose among the four intrinsic opcodes.
  if (const auto *call = dyn_cast<llvm::GIntrinsic>(&instr))
    return (call->hasSideEffects() ? Traits::none : Traits::pure) |
           (call->isConvergent() ? Traits::convergent : Traits::none);
  Traits traits = instr.isConvergent() ? Traits::convergent : Traits::none;
  bool readsState = instr.mayLoad();
  for (const MachineOperand &operand : instr.operands()) {
    if (!operand.isReg() || !operand.getReg().isPhysical())
      continue;
    if (operand.isDef())
      return traits;
    readsState = true;
  }
  if (instr.isLifetimeMarker() || !instr.wouldBeTriviallyDead())
    return traits;
  return traits | (readsState ? Traits::removable : Traits::pure);
}

InstrAttr Importer::describe(const MachineInstr &instr, Opcode opcode,
                             Signature &signature) {
  StringAttr name;
  if (opcode == Opcode::Instr)
    name = vocabulary.nameInstr(instr.getOpcode());
  SmallVector<OperandAttr, 8> operands;
  for (const MachineOperand &operand : instr.operands()) {
    if (opcode == Opcode::Intrinsic && !name && operand.isIntrinsicID())
      name = vocabulary.nameIntrinsic(operand.getIntrinsicID());
    else
      operands.push_back(importOperand(instr, operand, signature));
  }
  SmallVector<MemoryAttr, 2> memory;
  for (llvm::MachineMemOperand *access : instr.memoperands())
    memory.push_back(importAccess(access));

  return attributes.get<InstrAttr>(getTraits(instr),
                                   importFlags(instr.getFlags()), name,
                                   ArrayRef(operands), ArrayRef(memory));
}

void Importer::importMachineOp(const MachineInstr &instr, Opcode opcode) {
  Signature signature;
  InstrAttr description = describe(instr, opcode, signature);
  Operation *op =
      builder.insert(createOp(dialect, getLocation(instr), opcode,
                              signature.defTypes, signature.uses, description));
  for (auto [reg, result] : llvm::zip_equal(signature.defs, op->getResults()))
    getValue(reg) = result;
}

Attribute Importer::importPayload(const MachineOperand &operand) {
  if (operand.isImm())
    return attributes.getInteger(APInt(64, operand.getImm()));
  if (operand.isPredicate())
    return importPredicate(attributes, operand.getPredicate());
  if (operand.isShuffleMask())
    return builder.getDenseI32ArrayAttr(operand.getShuffleMask());
  if (operand.isCImm())
    return attributes.getInteger(operand.getCImm()->getValue());
  if (!operand.isFPImm())
    return {};
  const APFloat &number = operand.getFPImm()->getValueAPF();
  Type type =
      &number.getSemantics() == &APFloat::BFloat()
          ? builder.getBF16Type()
          : getIEEEType(context, APFloat::getSizeInBits(number.getSemantics()));
  return type ? attributes.getFloat(type, number.bitcastToAPInt())
              : Attribute();
}

void Importer::importGenericOp(const MachineInstr &instr, Opcode opcode) {
  Signature signature;
  Attribute payload;
  for (const MachineOperand &operand : instr.operands()) {
    if (operand.isReg() && operand.getReg().isVirtual())
      addRegister(instr, operand, signature);
    else if (payload = importPayload(operand); !payload)
      return fail(instr, "the kind or type of an operand is not supported");
  }
  if (instr.hasOneMemOperand())
    payload = importAccess(instr.memoperands().front());

  Operation *op = builder.insert(
      createOp(dialect, getLocation(instr), opcode, signature.defTypes,
               signature.uses, payload, importFlags(instr.getFlags())));
  // MIR allows more than gmir does, such as 128-bit floats. One op stands for
  // all that have its key.
  if (status == Status::Success &&
      vocabulary.isFirstOfItsKind(Key::of(cast<GenericOp>(op))) &&
      failed(op->getName().verifyInvariants(op)))
    status = Status::BadInput;
  for (auto [reg, result] : llvm::zip_equal(signature.defs, op->getResults()))
    defineGeneric(reg, result);
}

void Importer::importTypedOp(const MachineInstr &instr, GenericOp model) {
  Location loc = getLocation(instr);
  if (loc == functionLoc)
    loc = model->getLoc();
  SmallVector<Value> operands;
  const MachineOperand *next =
      instr.operands_begin() + instr.getNumExplicitDefs();
  for (Type type : model->getOperandTypes())
    operands.push_back(getSizeInBits(type)
                           ? read(instr, (++next)->getReg(), type)
                           : ImplicitDefOp::create(builder, loc, type));
  Attribute payload = model.getPayload();
  if (instr.hasOneMemOperand())
    payload = importAccess(instr.memoperands().front())
                  .getPiece(cast<MemoryAttr>(payload).getType(), 0);
  Operation *op = builder.insert(createOp(dialect, loc, model.getOpcode(),
                                          model->getResultTypes(), operands,
                                          payload, model.getFlags()));
  for (auto [def, result] : llvm::zip(instr.defs(), op->getResults()))
    defineGeneric(def.getReg(), result);
}

/// Whether a COPY moves a whole generic register into one of the same type.
static bool isGenericCopy(const MachineInstr &copy,
                          const llvm::MachineRegisterInfo &registers) {
  if (copy.getNumOperands() != 2 || !copy.isFullCopy())
    return false;
  auto [to, from] = copy.getFirst2Regs();
  return registers.getType(to).isValid() && !registers.getRegClassOrNull(to) &&
         registers.getType(to) == registers.getType(from);
}

void Importer::importInstr(const MachineInstr &instr) {
  if (instr.isBundled() || instr.getPreInstrSymbol() ||
      instr.getPostInstrSymbol())
    return fail(instr, "bundles and instruction symbols are not supported");
  if (GenericOp model = typed ? typed->findOp(instr) : nullptr)
    return importTypedOp(instr, model);
  if (isa<llvm::GIntrinsic>(instr))
    return importMachineOp(instr, Opcode::Intrinsic);

  std::optional<Opcode> opcode = vocabulary.importOpcode(instr.getOpcode());
  if (!opcode && llvm::isPreISelGenericOpcode(instr.getOpcode()))
    return fail(instr,
                "no rule legalizes " +
                    vocabulary.nameInstr(instr.getOpcode()).getValue(),
                Status::MissingRule);
  if (!opcode || (instr.isCopy() && !isGenericCopy(instr, registers)))
    return importMachineOp(instr, Opcode::Instr);
  if (getInfo(*opcode).isMachineOp())
    return importMachineOp(instr, *opcode);
  importGenericOp(instr, *opcode);
}

SmallVector<Value> Importer::getArguments(MachineBasicBlock &from,
                                          MachineBasicBlock &to) {
  SmallVector<Value> arguments;
  for (const MachineInstr &phi : to.phis()) {
    unsigned i = 1;
    while (i < phi.getNumOperands() && phi.getOperand(i + 1).getMBB() != &from)
      i += 2;
    if (i >= phi.getNumOperands() || phi.getOperand(i).getSubReg()) {
      fail(phi, "a phi needs one whole register for each predecessor");
      break;
    }
    arguments.push_back(read(phi, phi.getOperand(i).getReg(),
                             typed ? getPhiType(phi) : Type()));
  }
  return arguments;
}

/// Returns whether the terminators are a plain or a conditional branch.
bool Importer::importBranch(MachineBasicBlock &block,
                            ArrayRef<MachineInstr *> instrs, Location loc) {
  MachineBasicBlock *next = block.getNextNode();
  bool fallsThrough =
      instrs.empty() || instrs.back()->getOpcode() != TargetOpcode::G_BR;
  if (!fallsThrough)
    next = instrs.consume_back()->getOperand(0).getMBB();
  if (!next || !block.isSuccessor(next))
    return false;

  int32_t origin = blocks[&block].second;
  if (instrs.empty() && block.succ_size() == 1) {
    BrOp::create(builder, loc, getArguments(block, *next), fallsThrough, origin,
                 blocks[next].first);
    return true;
  }
  if (instrs.size() != 1 || instrs[0]->getOpcode() != TargetOpcode::G_BRCOND)
    return false;
  const MachineInstr &branch = *instrs[0];
  MachineBasicBlock *taken = branch.getOperand(1).getMBB();
  Value condition = read(branch, branch.getOperand(0).getReg());
  if (!condition.getType().isInteger(1) || !block.isSuccessor(taken) ||
      block.succ_size() > 2)
    return false;
  BrCondOp::create(builder, loc, condition, getArguments(block, *taken),
                   getArguments(block, *next), fallsThrough,
                   importFlags(branch.getFlags()), origin, blocks[taken].first,
                   blocks[next].first);
  return true;
}

void Importer::importTerminators(MachineBasicBlock &block,
                                 ArrayRef<MachineInstr *> instrs,
                                 Location loc) {
  Signature signature;
  SmallVector<Attribute> descriptions;
  for (const MachineInstr *instr : instrs) {
    if (llvm::isPreISelGenericOpcode(instr->getOpcode()) &&
        !llvm::is_contained({TargetOpcode::G_BR, TargetOpcode::G_BRCOND},
                            instr->getOpcode()))
      return importInstr(*instr);
    descriptions.push_back(describe(*instr, Opcode::Instr, signature));
  }

  SmallVector<Operation *> placeholders;
  for (auto [number, reg] : llvm::enumerate(signature.defs)) {
    if (llvm::none_of(registers.use_instructions(reg),
                      std::mem_fn(&MachineInstr::isPHI)))
      continue;
    placeholders.push_back(builder.insert(createOp(
        dialect, loc, Opcode::TerminatorResult, signature.defTypes[number], {},
        attributes.getInteger(APInt(64, number)))));
    getValue(reg) = placeholders.back()->getResult(0);
  }
  SmallVector<Block *> dests;
  SmallVector<SmallVector<Value>> arguments;
  for (MachineBasicBlock *successor : block.successors()) {
    dests.push_back(blocks[successor].first);
    arguments.push_back(getArguments(block, *successor));
  }
  auto op = TerminatorOp::create(
      builder, loc, signature.defTypes, signature.uses,
      SmallVector<ValueRange>(arguments.begin(), arguments.end()),
      attributes.get<ArrayAttr>(ArrayRef(descriptions)), blocks[&block].second,
      dests);
  for (auto [reg, result] : llvm::zip_equal(signature.defs, op.getResults()))
    getValue(reg) = result;
  for (Operation *placeholder : placeholders)
    if (placeholder->use_empty())
      placeholder->erase();
}

void Importer::importBlock(MachineBasicBlock &block) {
  Block *target = blocks[&block].first;
  builder.setInsertionPointToEnd(target);
  SmallVector<MachineInstr *, 2> terminators;
  for (MachineInstr &instr : block) {
    if (instr.isPHI()) {
      Register reg = instr.getOperand(0).getReg();
      defineGeneric(reg,
                    target->addArgument(getPhiType(instr), getLocation(instr)));
    } else if (instr.isTerminator()) {
      terminators.push_back(&instr);
    } else if (terminators.empty() || instr.isDebugInstr()) {
      importInstr(instr);
    } else {
      fail(instr, "an instruction follows a terminator");
    }
    if (status != Status::Success)
      return;
  }
  Location loc =
      terminators.empty() ? functionLoc : getLocation(*terminators[0]);
  if (!importBranch(block, terminators, loc))
    importTerminators(block, terminators, loc);
}

Status Importer::run(FuncOp func) {
  llvm::ReversePostOrderTraversal<llvm::MachineFunction *> order(&function);
  for (MachineBasicBlock *block : order)
    blocks[block] = {};
  for (auto [position, block] : llvm::enumerate(function))
    if (auto found = blocks.find(&block); found != blocks.end())
      found->second = {&func.getBody().emplaceBlock(), position};
  for (MachineBasicBlock *block : order)
    if (status == Status::Success)
      importBlock(*block);

  DenseMap<const void *, unsigned> numbers(values.size());
  for (auto [number, value] : llvm::enumerate(values))
    if (value)
      numbers[value.getImpl()] = number;
  refs.registerNumbers.reserve(values.size());
  forEachDefinedValue(func, [&](Value value) {
    refs.registerNumbers.push_back(
        numbers.lookup_or(value.getImpl(), values.size()));
  });
  return status;
}

Status gmir::importFunction(llvm::MachineFunction &function, Location loc,
                            Vocabulary &vocabulary, MachineRefs &refs,
                            OwningOpRef<FuncOp> &func, const TypedOps *typed) {
  OpBuilder builder(vocabulary.getContext());
  FloatModes modes = getFloatModes(function.getFunction());
  func = FuncOp::create(
      builder, loc, function.getName(), builder.getFunctionType({}, {}),
      /*sym_visibility=*/{}, /*arg_attrs=*/{}, /*res_attrs=*/{},
      vocabulary.importTarget(function),
      modes == FloatModes::none
          ? StringAttr()
          : builder.getStringAttr(stringifyFloatModes(modes)));
  return Importer(function, loc, vocabulary, refs, typed).run(*func);
}
