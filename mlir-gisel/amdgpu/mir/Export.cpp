//===- Export.cpp - From gmir to a MachineFunction ------------------------===//

#include "mlir-gisel/amdgpu/mir/MIR.h"
#include "passes/legalize/Steps.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::MachineBasicBlock;
using llvm::MachineInstrBuilder;
using llvm::MachineMemOperand;
using llvm::MachineOperand;
using llvm::Register;
namespace TargetOpcode = llvm::TargetOpcode;

namespace {
/// The values of an op that its instructions have yet to take.
struct Unplaced {
  ValueRange results;
  ValueRange uses;
};

class Exporter {
public:
  Exporter(Vocabulary &vocabulary, const MachineRefs &refs,
           llvm::MachineFunction &function)
      : vocabulary(vocabulary), refs(refs), function(function),
        registers(function.getRegInfo()),
        instrInfo(*function.getSubtarget().getInstrInfo()) {}

  Status run(FuncOp func);

private:
  void fail(const Twine &message);
  /// Whether `index` lies below `size`; a failure if not.
  bool isKnown(int64_t index, size_t size);

  Register getRegister(Value value) {
    Register known = registersByValue.lookup(value.getImpl());
    return known ? known : assignRegister(value);
  }
  Register assignRegister(Value value);
  Register takeRegister();
  void setClass(Register reg, StringAttr name);
  const MachineRefs::Site *findSite(Location loc) const;
  MachineInstrBuilder append(unsigned opcode, Location loc,
                             Flags flags = Flags::none);

  MachineMemOperand *exportAccess(MemoryAttr memory);
  std::optional<MachineOperand> exportRegister(OperandAttr operand,
                                               Unplaced &values);
  std::optional<MachineOperand> exportOperand(OperandAttr operand,
                                              Unplaced &values);
  std::optional<unsigned> findOpcode(Opcode opcode, InstrAttr instr);
  void exportInstr(Opcode opcode, InstrAttr instr, Unplaced &values);

  void exportGenericOp(GenericOp op);

  void exportPhis(Block &block);
  void exportJump(Block *dest, bool mayFallThrough);
  void exportOp(Operation *op);
  void placeBlocks(FuncOp func);
  void connect(Block &block);
  void orderRegisters(FuncOp func);

  Vocabulary &vocabulary;
  const MachineRefs &refs;
  llvm::MachineFunction &function;
  llvm::MachineRegisterInfo &registers;
  const llvm::TargetInstrInfo &instrInfo;

  Operation *current = nullptr;
  MachineBasicBlock *currentBlock = nullptr;
  bool hasFailed = false;
  DenseMap<const void *, Register> registersByValue;
  /// The index of the next register that is free to be used again.
  unsigned nextRegister = 0;
  DenseMap<Block *, MachineBasicBlock *> blocks;
};
} // namespace

void Exporter::fail(const Twine &message) {
  if (!std::exchange(hasFailed, true))
    emitErrorAbout(current, message);
}

bool Exporter::isKnown(int64_t index, size_t size) {
  bool known = static_cast<uint64_t>(index) < size;
  if (!known)
    fail("the machine state has no entry " + Twine(index) + " for this op");
  return known;
}

/// The value whose register also serves `op`'s result, which then needs no
/// instruction.
static Value getAlias(Operation *op) {
  if (isa<BitcastOp>(op) &&
      Vocabulary::exportType(op->getOperand(0).getType()) ==
          Vocabulary::exportType(op->getResult(0).getType()))
    return op->getOperand(0);
  if (isa<ConstrainOp>(op) && llvm::count_if(op->getOperand(0).getUsers(),
                                             std::not_fn(isDebugInstr)) == 1)
    return op->getOperand(0);
  if (auto placeholder = dyn_cast<TerminatorResultOp>(op))
    return op->getBlock()->back().getResult(placeholder.getNumber());
  return {};
}

/// Later passes pay for each number, whether it is used or not.
Register Exporter::takeRegister() {
  while (nextRegister < registers.getNumVirtRegs()) {
    Register reg = Register::index2VirtReg(nextRegister++);
    // A name, a hint or a flag would pass to an unrelated value.
    if (registers.getVRegName(reg).empty() &&
        !registers.getRegAllocationHint(reg).second &&
        registers.getTargetRegisterInfo()
            ->getVRegFlagsOfReg(reg, function)
            .empty()) {
      registers.setRegClassOrRegBank(reg, nullptr);
      return reg;
    }
  }
  ++nextRegister;
  return registers.createIncompleteVirtualRegister();
}

Register Exporter::assignRegister(Value value) {
  Operation *source = value.getDefiningOp();
  while (Value alias = source ? getAlias(source) : Value())
    source = (value = alias).getDefiningOp();
  Register &reg = registersByValue[value.getImpl()];
  if (reg)
    return reg;

  // The function's list of live-ins names the registers that receive them.
  if (auto copy = dyn_cast_if_present<InstrOp>(source)) {
    OperandAttr last = copy.getInstr().getOperands().back();
    if (bitEnumContainsAny(last.getFlags(), OperandFlags::live_in) &&
        last.getName())
      reg = registers.getLiveInVirtReg(
          vocabulary.registers.find(last.getName()).value_or(0));
  }
  if (!reg)
    reg = takeRegister();
  if (auto type = dyn_cast<RegisterType>(value.getType())) {
    registers.setType(reg, llvm::LLT());
    setClass(reg, type.getRegisterClass());
    return reg;
  }
  llvm::LLT type = vocabulary.exportKnownType(value.getType());
  if (type.isPointerOrPointerVector() &&
      type.getScalarSizeInBits() !=
          function.getDataLayout().getPointerSizeInBits(
              type.getScalarType().getAddressSpace()))
    fail("a pointer has the wrong width for its address space");
  registers.setType(reg, type);
  return reg;
}

void Exporter::setClass(Register reg, StringAttr name) {
  if (const llvm::TargetRegisterClass *found = vocabulary.findClass(name))
    registers.setRegClass(reg, found);
  else
    fail("the target has no register class '" + name.getValue() + "'");
}

const MachineRefs::Site *Exporter::findSite(Location loc) const {
  auto fused = dyn_cast<FusedLocWith<IntegerAttr>>(loc);
  uint64_t index =
      fused ? fused.getMetadata().getValue().getLimitedValue() : -1;
  return index < refs.sites.size() ? &refs.sites[index] : nullptr;
}

MachineInstrBuilder Exporter::append(unsigned opcode, Location loc,
                                     Flags flags) {
  const MachineRefs::Site *site = findSite(loc);
  llvm::MachineInstr *instr = function.CreateMachineInstr(
      instrInfo.get(opcode), site ? site->debugLoc : llvm::DebugLoc(),
      /*NoImplicit=*/true);
  currentBlock->push_back(instr);
  instr->setFlags(exportFlags(flags));
  if (site && (site->mmra || site->pcSections)) {
    instr->setMMRAMetadata(function, site->mmra);
    instr->setPCSections(function, site->pcSections);
  }
  return {function, instr};
}

MachineMemOperand *Exporter::exportAccess(MemoryAttr memory) {
  llvm::LLT type =
      memory.getType() ? Vocabulary::exportType(memory.getType()) : llvm::LLT();
  llvm::Align align(memory.getAlign());
  llvm::AtomicOrdering ordering = exportOrdering(memory.getOrdering());
  llvm::AtomicOrdering onFailure = exportOrdering(memory.getFailureOrdering());
  if (memory.getOrigin() < 0 ||
      !isKnown(memory.getOrigin(), refs.accesses.size())) {
    // A store's address is its last pointer; that of any other op is its only
    // one.
    unsigned space = 0;
    for (Type operand : current->getOperandTypes())
      if (auto pointer = dyn_cast<PointerType>(operand))
        space = pointer.getAddressSpace();
    return function.getMachineMemOperand(
        llvm::MachinePointerInfo(space),
        exportMemoryFlags(memory.getFlags(), MachineMemOperand::MONone), type,
        align, llvm::AAMDNodes(), nullptr, llvm::SyncScope::System, ordering,
        onFailure);
  }

  MachineMemOperand *origin = refs.accesses[memory.getOrigin()];
  MachineMemOperand::Flags flags =
      exportMemoryFlags(memory.getFlags(), origin->getFlags());
  bool isWhole = memory.getOffset() == 0 && type == origin->getMemoryType();
  if (isWhole && flags == origin->getFlags() && align == origin->getAlign() &&
      ordering == origin->getSuccessOrdering() &&
      onFailure == origin->getFailureOrdering())
    return origin;

  llvm::MachinePointerInfo place =
      origin->getPointerInfo().getWithOffset(memory.getOffset());
  if (llvm::commonAlignment(origin->getBaseAlign(), place.Offset) == align)
    align = origin->getBaseAlign();
  // A range describes the whole value, and a struct's type tags its members.
  llvm::AAMDNodes aliasing = origin->getAAInfo();
  aliasing.TBAAStruct = nullptr;
  return function.getMachineMemOperand(place, flags, type, align, aliasing,
                                       isWhole ? origin->getRanges() : nullptr,
                                       origin->getSyncScopeID(), ordering,
                                       onFailure);
}

std::optional<MachineOperand> Exporter::exportRegister(OperandAttr operand,
                                                       Unplaced &values) {
  Register reg;
  if (operand.getKind() == OperandKind::value) {
    ValueRange &list = operand.isDef() ? values.results : values.uses;
    reg = getRegister(list.front());
    list = list.drop_front();
    if (operand.getName())
      setClass(reg, operand.getName());
  } else if (StringAttr name = operand.getName()) {
    reg = vocabulary.registers.find(name).value_or(0);
    if (!reg)
      return std::nullopt;
  }
  auto is = [&](OperandFlags flag) {
    return bitEnumContainsAny(operand.getFlags(), flag);
  };
  return MachineOperand::CreateReg(
      reg, is(OperandFlags::def), is(OperandFlags::implicit),
      is(OperandFlags::killed), is(OperandFlags::dead), is(OperandFlags::undef),
      is(OperandFlags::early_clobber), operand.getSubRegister(),
      /*isDebug=*/false, is(OperandFlags::internal),
      is(OperandFlags::renamable));
}

std::optional<MachineOperand> Exporter::exportOperand(OperandAttr operand,
                                                      Unplaced &values) {
  int64_t number = operand.getNumber();
  StringRef name = operand.getName() ? operand.getName().getValue() : "";
  switch (operand.getKind()) {
  case OperandKind::value:
  case OperandKind::reg:
    return exportRegister(operand, values);
  case OperandKind::imm:
    return MachineOperand::CreateImm(number);
  case OperandKind::block:
    return MachineOperand::CreateMBB(blocks[current->getSuccessor(number)]);
  case OperandKind::frame:
    if (isKnown(number, function.getFrameInfo().getObjectIndexEnd()))
      return MachineOperand::CreateFI(static_cast<int>(number));
    break;
  case OperandKind::global:
    if (auto *global = function.getFunction().getParent()->getNamedValue(name))
      return MachineOperand::CreateGA(global, number);
    break;
  case OperandKind::symbol: {
    auto symbol =
        MachineOperand::CreateES(function.createExternalSymbolName(name));
    symbol.setOffset(number);
    return symbol;
  }
  case OperandKind::intrinsic:
    if (llvm::Intrinsic::ID id = vocabulary.findIntrinsic(operand.getName()))
      return MachineOperand::CreateIntrinsicID(id);
    break;
  case OperandKind::ref:
    if (isKnown(number, refs.operands.size()))
      return refs.operands[number];
    break;
  }
  return std::nullopt;
}

std::optional<unsigned> Exporter::findOpcode(Opcode opcode, InstrAttr instr) {
  if (opcode == Opcode::Instr)
    return vocabulary.instrs.find(instr.getName());
  if (opcode != Opcode::Intrinsic)
    return vocabulary.exportOpcode(opcode);
  if (!vocabulary.findIntrinsic(instr.getName()))
    return std::nullopt;
  if (instr.is(Traits::convergent))
    return instr.is(Traits::pure)
               ? TargetOpcode::G_INTRINSIC_CONVERGENT
               : TargetOpcode::G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS;
  return instr.is(Traits::pure) ? TargetOpcode::G_INTRINSIC
                                : TargetOpcode::G_INTRINSIC_W_SIDE_EFFECTS;
}

void Exporter::exportInstr(Opcode opcode, InstrAttr instr, Unplaced &values) {
  std::optional<unsigned> number = findOpcode(opcode, instr);
  if (!number)
    return fail("the target has no instruction or intrinsic '" +
                instr.getName().getValue() + "'");
  const llvm::MCInstrDesc &description = instrInfo.get(*number);
  if (instr.getOperands().size() + (opcode == Opcode::Intrinsic) <
      description.getNumOperands())
    return fail("the instruction needs " + Twine(description.getNumOperands()) +
                " operands");
  if (opcode == Opcode::Instr && llvm::isPreISelGenericOpcode(*number) &&
      !description.isBranch())
    return fail("a generic opcode must be written as its own op");
  // A variable's description is invalid without the location that scopes it.
  if (instr.is(Traits::debug) && !findSite(current->getLoc()))
    return;

  MachineInstrBuilder built =
      append(*number, current->getLoc(), instr.getFlags());
  bool needsID = opcode == Opcode::Intrinsic;
  auto addID = [&] {
    if (std::exchange(needsID, false))
      built.addIntrinsicID(vocabulary.findIntrinsic(instr.getName()));
  };
  for (OperandAttr operand : instr.getOperands()) {
    if (!operand.isResult())
      addID();
    std::optional<MachineOperand> exported = exportOperand(operand, values);
    if (!exported)
      return fail("the target or the machine state does not know '" +
                  (operand.getName() ? operand.getName().getValue() : "") +
                  "'");
    if (!exported->isReg())
      exported->setTargetFlags(operand.getTargetFlags());
    built.add(*exported);

    unsigned position = built->getNumOperands() - 1;
    if (operand.getTiedTo() >= 0 && isKnown(operand.getTiedTo(), position) &&
        !built->getOperand(position).isTied())
      built->tieOperands(operand.getTiedTo(), position);
  }
  addID();
  for (MemoryAttr memory : instr.getMemory())
    built.addMemOperand(exportAccess(memory));
  foldFragment(*built);
}

void gmir::addGenericOperands(MachineInstrBuilder instr, GenericOp op,
                              function_ref<Register(Value)> getRegister) {
  Attribute payload = op.getPayload();
  for (Value result : op->getResults())
    instr.addDef(getRegister(result));
  if (isa_and_present<IntPredicateAttr, FloatPredicateAttr>(payload))
    instr.addPredicate(exportPredicate(payload));
  for (Value operand : op->getOperands())
    instr.addUse(getRegister(operand));
  if (!payload)
    return;

  llvm::MachineFunction &function = *instr->getMF();
  llvm::LLVMContext &context = function.getFunction().getContext();
  if (isa<ConstantOp>(op))
    instr.addCImm(
        llvm::ConstantInt::get(context, cast<IntegerAttr>(payload).getValue()));
  else if (auto number = dyn_cast<FloatAttr>(payload))
    instr.addFPImm(llvm::ConstantFP::get(context, number.getValue()));
  else if (auto integer = dyn_cast<IntegerAttr>(payload))
    instr.addImm(integer.getInt());
  else if (auto mask = dyn_cast<DenseI32ArrayAttr>(payload))
    instr.addShuffleMask(function.allocateShuffleMask(mask));
}

void Exporter::exportGenericOp(GenericOp op) {
  Opcode opcode = op.getOpcode();
  Attribute payload = op.getPayload();
  if (auto instr = dyn_cast_if_present<InstrAttr>(payload)) {
    Unplaced values = {op->getResults(), op->getOperands()};
    return exportInstr(opcode, instr, values);
  }
  std::optional<unsigned> number = vocabulary.exportOpcode(opcode);
  if (auto constrain = dyn_cast<ConstrainOp>(*op)) {
    setClass(getRegister(constrain), constrain.getRegisterClassAttr());
    number = TargetOpcode::COPY;
  } else if (isa<ImplicitDefOp>(op) &&
             isa<RegisterType>(op->getResult(0).getType())) {
    number = TargetOpcode::IMPLICIT_DEF;
  }
  if (getAlias(op))
    return;
  if (!number)
    return fail("this op has no counterpart in MIR");

  MachineInstrBuilder instr = append(*number, op->getLoc(), op.getFlags());
  addGenericOperands(instr, op,
                     [this](Value value) { return getRegister(value); });
  if (auto memory = dyn_cast_if_present<MemoryAttr>(payload))
    instr.addMemOperand(exportAccess(memory));
}

void Exporter::exportPhis(Block &block) {
  if (block.args_empty())
    return;
  // One entry for each predecessor, in the order of MIR's list of them.
  llvm::SmallDenseMap<MachineBasicBlock *, OperandRange> incoming;
  for (BlockOperand &edge : block.getUses()) {
    current = edge.getOwner();
    OperandRange passed = getPassedValues(edge);
    auto [entry, isNew] =
        incoming.try_emplace(blocks[current->getBlock()], passed);
    if (!isNew && !llvm::equal(entry->second, passed))
      fail("two edges into one block must pass the same values");
  }
  for (BlockArgument argument : block.getArguments()) {
    MachineInstrBuilder phi =
        append(isa<RegisterType>(argument.getType()) ? TargetOpcode::PHI
                                                     : TargetOpcode::G_PHI,
               argument.getLoc());
    phi.addDef(getRegister(argument));
    for (MachineBasicBlock *from : currentBlock->predecessors())
      phi.addUse(getRegister(incoming.at(from)[argument.getArgNumber()]))
          .addMBB(from);
  }
}

void Exporter::exportJump(Block *dest, bool mayFallThrough) {
  if (!mayFallThrough || !currentBlock->isLayoutSuccessor(blocks[dest]))
    append(TargetOpcode::G_BR, current->getLoc()).addMBB(blocks[dest]);
}

void Exporter::exportOp(Operation *op) {
  current = op;
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](GenericOp generic) { exportGenericOp(generic); })
      .Case(
          [&](BrOp jump) { exportJump(jump.getDest(), jump.getFallthrough()); })
      .Case([&](BrCondOp branch) {
        append(TargetOpcode::G_BRCOND, op->getLoc(), branch.getFlags())
            .addUse(getRegister(branch.getCondition()))
            .addMBB(blocks[branch.getTrueDest()]);
        exportJump(branch.getFalseDest(), branch.getFallthrough());
      })
      .Case([&](TerminatorOp last) {
        Unplaced values = {last.getResults(), last.getUses()};
        for (auto instr : last.getInstrs().getAsRange<InstrAttr>())
          if (!hasFailed)
            exportInstr(Opcode::Instr, instr, values);
      })
      .Default([&](Operation *) {
        fail("export does not apply a calling convention; spell it out with "
             "gmir.instr");
      });
}

/// Gives each block its origin or a new one, and erases the other origins.
void Exporter::placeBlocks(FuncOp func) {
  SmallVector<MachineBasicBlock *> unused(llvm::make_pointer_range(function));
  for (Block &block : func.getBody()) {
    size_t origin =
        llvm::TypeSwitch<Operation *, int32_t>(block.getTerminator())
            .Case<BrOp, BrCondOp, TerminatorOp>(
                [](auto last) { return last.getOrigin(); })
            .Default(-1);
    MachineBasicBlock *placed = origin < unused.size()
                                    ? std::exchange(unused[origin], nullptr)
                                    : nullptr;
    if (placed) {
      function.splice(function.end(), placed);
    } else {
      placed = function.CreateMachineBasicBlock();
      function.push_back(placed);
    }
    blocks[&block] = placed;
  }
  for (Block &block : func.getBody())
    connect(block);
  llvm::erase(unused, nullptr);
  for (MachineBasicBlock *block : unused)
    while (!block->succ_empty())
      block->removeSuccessor(block->succ_begin());
  for (MachineBasicBlock *block : unused)
    block->eraseFromParent();
}

/// Edges that have not changed keep their order and probabilities.
void Exporter::connect(Block &block) {
  MachineBasicBlock *from = blocks[&block];
  llvm::SmallSetVector<MachineBasicBlock *, 2> wanted;
  for (Block *successor : block.getSuccessors())
    wanted.insert(blocks[successor]);
  if (std::is_permutation(wanted.begin(), wanted.end(), from->succ_begin(),
                          from->succ_end()))
    return;
  while (!from->succ_empty())
    from->removeSuccessor(from->succ_begin());
  for (MachineBasicBlock *to : wanted)
    from->addSuccessorWithoutProb(to);
}

/// A function that still has the values it was imported with gets its registers
/// in their old order. For any other, the order does not matter.
void Exporter::orderRegisters(FuncOp func) {
  // The live-ins keep their registers, and stay in front.
  for (auto [physical, reg] : registers.liveins())
    if (reg)
      nextRegister = std::max(nextRegister, reg.virtRegIndex() + 1);
  size_t count = 0;
  forEachDefinedValue(func, [&](Value) { ++count; });
  registersByValue.reserve(count);
  if (count != refs.registerNumbers.size())
    return;
  SmallVector<Value, 0> values;
  forEachDefinedValue(func, [&](Value value) { values.push_back(value); });
  auto order = llvm::to_vector(llvm::seq(values.size()));
  llvm::sort(order, [&](size_t x, size_t y) {
    return std::pair(refs.registerNumbers[x], x) <
           std::pair(refs.registerNumbers[y], y);
  });
  for (size_t index : order) {
    current = &values[index].getParentBlock()->front();
    getRegister(values[index]);
  }
}

Status Exporter::run(FuncOp func) {
  if (func.isExternal() || func.getNumArguments()) {
    func.emitError("a function for export must have a body and no arguments");
    return Status::BadInput;
  }
  for (MachineBasicBlock &block : function)
    block.clear();
  placeBlocks(func);
  orderRegisters(func);
  for (Block &block : func.getBody()) {
    currentBlock = blocks[&block];
    exportPhis(block);
    for (Operation &op : block)
      if (!hasFailed)
        exportOp(&op);
  }
  return hasFailed ? Status::BadInput : Status::Success;
}

Status gmir::exportFunction(FuncOp func, Vocabulary &vocabulary,
                            const MachineRefs &refs,
                            llvm::MachineFunction &function) {
  return Exporter(vocabulary, refs, function).run(func);
}
