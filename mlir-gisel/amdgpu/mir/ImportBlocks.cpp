//===- ImportBlocks.cpp - Imports blocks and whole functions --------------===//

#include "mlir-gisel/amdgpu/mir/Importer.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Function.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::MachineBasicBlock;
using llvm::MachineInstr;
using llvm::Register;
namespace TargetOpcode = llvm::TargetOpcode;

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
