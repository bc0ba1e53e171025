//===- MachineTranslator.cpp - LLVM IR into a MachineFunction -------------===//

#include "mlir-gisel/amdgpu/typed/MachineTranslator.h"
#include "dialects/gmir/Storage.h"
#include "mlir-gisel/amdgpu/guards/Guards.h"
#include "mlir-gisel/amdgpu/mir/MIR.h"
#include "mlir-gisel/amdgpu/typed/Raise.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::LLT;
using llvm::MachineMemOperand;
using llvm::Register;

bool gmir::holdsBFloat(llvm::Type *type) {
  return type->isBFloatTy() || llvm::any_of(type->subtypes(), holdsBFloat);
}

/// MIR's types count their lanes in 16 bits.
constexpr unsigned maxMachineLanes = UINT16_MAX;

bool gmir::holdsLongVector(llvm::Type *type) {
  auto *vector = dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() > maxMachineLanes
                : llvm::any_of(type->subtypes(), holdsLongVector);
}

/// Whether LLVM's translator lacks this intrinsic, or gives an instruction for
/// it that the back end cannot select.
static bool isOursAlone(const llvm::IntrinsicInst &call) {
  using namespace llvm::Intrinsic;
  ID id = call.getIntrinsicID();
  if (isa<llvm::ConstrainedFPIntrinsic>(call))
    return !llvm::is_contained(
        {experimental_constrained_fadd, experimental_constrained_fsub,
         experimental_constrained_fmul, experimental_constrained_fma,
         experimental_constrained_ldexp},
        id);
  // It would take an unknown one for a call through the first argument.
  return id == not_intrinsic || isRaisedOp(call) ||
         isa<llvm::ConvergenceControlInst>(call) ||
         llvm::is_contained({arithmetic_fence, clmul, experimental_cttz_elts,
                             get_active_lane_mask, matrix_column_major_load,
                             matrix_column_major_store, matrix_multiply,
                             matrix_transpose, memset_inline, stepvector,
                             vector_partial_reduce_add, vector_reverse,
                             vector_splice_left, vector_splice_right},
                            id);
}

bool gmir::needsOurTranslator(const llvm::Function &function) {
  auto needsOurs = [](llvm::Type *type) {
    return holdsBFloat(type) || holdsLongVector(type);
  };
  auto hasSuchType = [&](const llvm::Value *value) {
    return needsOurs(value->getType());
  };
  return needsOurs(function.getFunctionType()) ||
         llvm::any_of(
             llvm::instructions(function),
             [&](const llvm::Instruction &instruction) {
               const auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction);
               return hasSuchType(&instruction) ||
                      llvm::any_of(instruction.operand_values(), hasSuchType) ||
                      (call && isOursAlone(*call));
             });
}

MachineTranslator::MachineTranslator(TypeTranslator &types,
                                     Vocabulary &vocabulary, TypedOps &typed,
                                     llvm::MachineFunction &machine)
    : InstructionTranslator(types, machine.getFunction(),
                            types.sources.locate(machine.getFunction())),
      vocabulary(vocabulary), typed(typed), machine(machine),
      lowering(*machine.getSubtarget().getTargetLowering()), mir(machine) {
  builder.setInsertionPointToEnd(&typed.getScratchBlock());
}

//===----------------------------------------------------------------------===//
// Values and ops
//===----------------------------------------------------------------------===//

/// What MIR has no type for passes LLVM's combiner as an integer.
static LLT getCarrierType(Type type) {
  return isAggregate(type) || getNumLanes(type) > maxMachineLanes
             ? LLT::scalar(getSizeInBits(type))
             : Vocabulary::exportType(type);
}

static bool hasBits(Value value) { return getSizeInBits(value.getType()) != 0; }

Register MachineTranslator::getRegister(Value value) {
  Register &reg = registers[value];
  if (!reg)
    reg = mir.getMRI()->createGenericVirtualRegister(
        getCarrierType(value.getType()));
  return reg;
}

Value MachineTranslator::createValue(Type type) {
  return typed.getScratchBlock().addArgument(type, builder.getLoc());
}

auto MachineTranslator::createLeaves(Type type) -> Registers {
  if (!type || getSizeInBits(type) == 0)
    return {};
  if (!isAggregate(type))
    return {mir.getMRI()->createGenericVirtualRegister(getCarrierType(type))};
  Registers leaves;
  for (unsigned i = 0; i < getNumMembers(type); ++i)
    leaves.append(createLeaves(getMemberType(type, i)));
  return leaves;
}

auto MachineTranslator::getLeaves(Value value) -> Registers {
  Type type = value.getType();
  if (!hasBits(value))
    return {};
  if (!isAggregate(type))
    return {getRegister(value)};
  Registers leaves;
  for (unsigned i = 0; i < getNumMembers(type); ++i)
    leaves.append(getLeaves(create(Opcode::ExtractValue, getMemberType(type, i),
                                   value, builder.getDenseI64ArrayAttr(i))));
  return leaves;
}

Value MachineTranslator::joinLeaves(Type type, ArrayRef<Register> &leaves) {
  if (getSizeInBits(type) == 0)
    return createValue(type);
  if (!isAggregate(type)) {
    Value value = createValue(type);
    registers[value] = leaves.consume_front();
    return value;
  }
  SmallVector<Value> members;
  for (unsigned i = 0; i < getNumMembers(type); ++i)
    members.push_back(joinLeaves(getMemberType(type, i), leaves));
  return create(Opcode::BuildAggregate, type, members);
}

MachineMemOperand *MachineTranslator::createAccess(GenericOp op,
                                                   MemoryAttr memory) {
  bool isStore = isa<StoreOp>(op);
  Value address = op->getOperand(isStore);
  LLT type = isAggregate(memory.getType())
                 ? LLT::scalar(8 * getStoredBytes(memory.getType()))
                 : getCarrierType(memory.getType());
  llvm::Align align(memory.getAlign());
  std::optional<llvm::SyncScope::ID> scope =
      llvm::getAtomicSyncScopeID(current);
  // One of several accesses that an intrinsic stands for.
  if (isa<llvm::CallInst>(current))
    return machine.getMachineMemOperand(
        llvm::MachinePointerInfo(
            cast<PointerType>(address.getType()).getAddressSpace()),
        exportMemoryFlags(memory.getFlags(), MachineMemOperand::MONone), type,
        align);

  MachineMemOperand::Flags flags =
      isStore ? lowering.getStoreMemOperandFlags(
                    *cast<llvm::StoreInst>(current), types.layout)
      : isa<LoadOp>(op)
          ? lowering.getLoadMemOperandFlags(*cast<llvm::LoadInst>(current),
                                            types.layout)
          : lowering.getAtomicMemOperandFlags(*current, types.layout);
  return machine.getMachineMemOperand(
      llvm::MachinePointerInfo(current->getOperand(isStore)), flags, type,
      align, current->getAAMetadata(),
      current->getMetadata(llvm::LLVMContext::MD_range),
      scope.value_or(llvm::SyncScope::System),
      exportOrdering(memory.getOrdering()),
      exportOrdering(memory.getFailureOrdering()));
}

void MachineTranslator::emit(GenericOp op, bool keepsTypes) {
  auto getRegisters = [this](ValueRange list) {
    Registers found;
    for (Value value : llvm::make_filter_range(list, hasBits))
      found.push_back(getRegister(value));
    return found;
  };
  Registers results = getRegisters(op->getResults()),
            operands = getRegisters(op->getOperands());
  if (op->getNumResults() ? results.empty() : !hasBits(op->getOperand(0)))
    return;

  llvm::MachineInstrBuilder instr;
  if (keepsTypes) {
    instr = typed.buildPlaceholder(mir, op, results, operands);
  } else {
    instr = mir.buildInstr(vocabulary.exportOpcode(op.getOpcode()).value_or(0));
    instr->setFlags(exportFlags(op.getFlags()));
    addGenericOperands(instr, op,
                       [this](Value value) { return getRegister(value); });
  }
  if (auto memory = dyn_cast_if_present<MemoryAttr>(op.getPayload()))
    instr.addMemOperand(createAccess(op, memory));
}

GenericOp MachineTranslator::createOp(Opcode opcode, TypeRange results,
                                      ValueRange operands, Attribute payload,
                                      Flags flags) {
  GenericOp op = InstructionTranslator::createOp(opcode, results, operands,
                                                 payload, flags);
  auto isPlain = llvm::IsaPred<IntegerType, PointerType>;
  bool isMIR = opcode != Opcode::Bitcast && llvm::all_of(results, isPlain) &&
               llvm::all_of(operands.getTypes(), isPlain);
  // Only the back end knows how address spaces relate.
  emit(op, /*keepsTypes=*/!isMIR && opcode != Opcode::AddrSpaceCast);
  return op;
}

Value MachineTranslator::getConstant(llvm::Constant *value) {
  Value own = translateConstant(value);
  constantsOfBlock.push_back(value);
  return values[value] = own;
}

Value MachineTranslator::getAddress(llvm::GlobalValue &global, Type type) {
  Value address = createValue(type);
  mir.buildGlobalValue(getRegister(address), &global);
  return address;
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

Value MachineTranslator::translateAlloca(llvm::AllocaInst &alloca, Type type) {
  if (alloca.getAllocatedType()->isScalableTy())
    return refuse("a scalable vector", type);
  llvm::MachineFrameInfo &frame = machine.getFrameInfo();
  Value address = createValue(type);
  if (alloca.isStaticAlloca()) {
    uint64_t size = alloca.getAllocationSize(types.layout)
                        .value_or(llvm::TypeSize::getZero());
    // Objects without bytes still have different addresses.
    int index =
        frame.CreateStackObject(std::max<uint64_t>(size, 1), alloca.getAlign(),
                                /*isSpillSlot=*/false, &alloca);
    mir.buildFrameIndex(getRegister(address), frameIndices[&alloca] = index);
    return address;
  }

  llvm::Align stackAlign =
      machine.getSubtarget().getFrameLowering()->getStackAlign();
  LLT word = LLT::scalar(getSizeInBits(type));
  auto constant = [&](uint64_t number) {
    return mir.buildConstant(word,
                             APInt(64, number).trunc(word.getSizeInBits()));
  };
  auto count = mir.buildZExtOrTrunc(word, getRegister(alloca.getArraySize()));
  auto bytes = mir.buildMul(
      word, count,
      constant(types.layout.getTypeAllocSize(alloca.getAllocatedType())));
  auto padded = mir.buildAdd(word, bytes, constant(stackAlign.value() - 1));
  llvm::Align align =
      alloca.getAlign() > stackAlign ? alloca.getAlign() : llvm::Align(1);
  mir.buildDynStackAlloc(
      getRegister(address),
      mir.buildAnd(word, padded, constant(-stackAlign.value())), align);
  frame.CreateVariableSizedObject(align, &alloca);
  return address;
}

Value MachineTranslator::translate(llvm::Instruction &instruction) {
  Type type = getResultType(instruction);
  if (auto *alloca = dyn_cast<llvm::AllocaInst>(&instruction))
    return translateAlloca(*alloca, type);
  if (auto *fence = dyn_cast<llvm::FenceInst>(&instruction)) {
    mir.buildFence(llvm::to_underlying(fence->getOrdering()),
                   fence->getSyncScopeID());
    return {};
  }
  if (auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction))
    if (std::optional<Value> result = translateHint(*call, type))
      return *result;
  // The control-flow hooks need a branch to read their own result.
  if (auto *extract = dyn_cast<llvm::ExtractValueInst>(&instruction);
      extract && extract->getNumIndices() == 1)
    if (auto whole = get(extract->getAggregateOperand())
                         .getDefiningOp<BuildAggregateOp>())
      return whole.getMembers()[extract->getIndices().front()];
  return InstructionTranslator::translate(instruction);
}

void MachineTranslator::translateDebugRecords(llvm::Instruction &instruction) {
  for (llvm::DbgRecord &record : instruction.getDbgRecordRange()) {
    mir.setDebugLoc(record.getDebugLoc());
    if (auto *label = dyn_cast<llvm::DbgLabelRecord>(&record)) {
      mir.buildDbgLabel(label->getLabel());
      continue;
    }
    auto &own = cast<llvm::DbgVariableRecord>(record);
    llvm::DILocalVariable *variable = own.getVariable();
    llvm::DIExpression *expression = own.getExpression();
    llvm::Value *place =
        own.hasArgList() ? nullptr : own.getVariableLocationOp(0);
    if (auto *constant = dyn_cast_if_present<llvm::Constant>(place)) {
      mir.buildConstDbgValue(*constant, variable, expression);
      continue;
    }
    Register reg = registers.lookup(values.lookup(place));
    if (!own.isDbgDeclare())
      mir.buildDirectDbgValue(reg, variable, expression);
    else if (auto object = frameIndices.find(place);
             object != frameIndices.end())
      machine.setVariableDbgInfo(variable, expression, object->second,
                                 record.getDebugLoc());
    else
      mir.buildIndirectDbgValue(reg, variable, expression);
  }
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

void MachineTranslator::translateBranch(llvm::BranchInst &branch) {
  llvm::BasicBlock *source = branch.getParent();
  llvm::MachineBasicBlock &from = mir.getMBB();
  for (llvm::BasicBlock *dest : llvm::successors(source)) {
    if (from.isSuccessor(blocks[dest]))
      continue;
    if (probabilities)
      from.addSuccessor(blocks[dest],
                        probabilities->getEdgeProbability(source, dest));
    else
      from.addSuccessorWithoutProb(blocks[dest]);
    for (llvm::PHINode &phi : dest->phis()) {
      if (!hasBits(get(&phi)))
        continue;
      Register passed = getRegister(phi.getIncomingValueForBlock(source));
      llvm::MachineInstrBuilder(machine,
                                mir.getMRI()->getVRegDef(getRegister(&phi)))
          .addUse(passed)
          .addMBB(&from);
    }
  }
  llvm::MachineBasicBlock *last =
      blocks[branch.getSuccessor(branch.getNumSuccessors() - 1)];
  if (branch.isConditional())
    mir.buildBrCond(getRegister(branch.getCondition()),
                    *blocks[branch.getSuccessor(0)]);
  if (branch.isConditional() || !from.isLayoutSuccessor(last))
    mir.buildBr(*last);
}

/// The back end's IR passes have turned each switch into branches.
void MachineTranslator::translateTerminator(llvm::Instruction &instruction) {
  const llvm::TargetOptions &options = machine.getTarget().Options;
  if (auto *branch = dyn_cast<llvm::BranchInst>(&instruction))
    translateBranch(*branch);
  else if (auto *exit = dyn_cast<llvm::ReturnInst>(&instruction))
    translateReturn(*exit);
  else if (!isa<llvm::UnreachableInst>(instruction))
    refuse(Twine("'") + instruction.getOpcodeName() + "'");
  else if (cast<llvm::UnreachableInst>(instruction)
               .shouldLowerToTrap(options.TrapUnreachable,
                                  options.NoTrapAfterNoreturn))
    mir.buildTrap();
}

LogicalResult MachineTranslator::createPhis(llvm::BasicBlock &block) {
  mir.setMBB(*blocks[&block]);
  for (llvm::PHINode &phi : block.phis()) {
    if (failed(begin(phi)))
      return failure();
    Value value = values[&phi] = createValue(getType(phi.getType()));
    if (!hasBits(value))
      continue;
    mir.setDebugLoc(phi.getDebugLoc());
    mir.buildInstr(llvm::TargetOpcode::G_PHI).addDef(getRegister(value));
    typed.phiTypes[getRegister(value)] = value.getType();
  }
  return success();
}

LogicalResult MachineTranslator::translateBlock(llvm::BasicBlock &block) {
  llvm::MachineBasicBlock &own = *blocks[&block];
  mir.setMBB(own);
  for (llvm::Constant *constant : std::exchange(constantsOfBlock, {}))
    values.erase(constant);
  for (llvm::Instruction &instruction :
       llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
    // A tail call ends its block.
    if (!own.empty() && own.back().isTerminator())
      break;
    if (failed(begin(instruction)))
      return failure();
    current = &instruction;
    translateDebugRecords(instruction);
    mir.setDebugLoc(instruction.getDebugLoc());
    mir.setPCSections(
        instruction.getMetadata(llvm::LLVMContext::MD_pcsections));
    mir.setMMRAMetadata(instruction.getMetadata(llvm::LLVMContext::MD_mmra));
    if (instruction.isTerminator())
      translateTerminator(instruction);
    else if (Value result = translate(instruction))
      values[&instruction] = result;
    if (hasFailed)
      return failure();
  }
  return success();
}

LogicalResult MachineTranslator::run() {
  llvm::ReversePostOrderTraversal<llvm::Function *> order(&function);
  for (llvm::BasicBlock *block : order)
    blocks[block] = nullptr;
  for (llvm::BasicBlock &block : function)
    if (auto found = blocks.find(&block); found != blocks.end())
      machine.push_back(found->second =
                            machine.CreateMachineBasicBlock(&block));

  llvm::BranchProbabilityInfo estimates;
  if (isOptimized(machine)) {
    llvm::DominatorTree dominators(function);
    estimates.calculate(function, llvm::LoopInfo(dominators), /*TLI=*/nullptr,
                        &dominators, /*PDT=*/nullptr);
    probabilities = &estimates;
  }

  mir.setMBB(machine.front());
  return success(succeeded(translateArguments()) &&
                 llvm::all_of(order,
                              [this](llvm::BasicBlock *block) {
                                return succeeded(createPhis(*block));
                              }) &&
                 llvm::all_of(order, [this](llvm::BasicBlock *block) {
                   return succeeded(translateBlock(*block));
                 }));
}
