//===- MachineIntrinsics.cpp - Intrinsics that the back end sees ----------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "mlir-gisel/amdgpu/typed/MachineTranslator.h"
#include "mlir-gisel/amdgpu/typed/Raise.h"
#include "passes/amdgpu/Intrinsics.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::LLT;
using llvm::MachineMemOperand;
using llvm::MachineOperand;
namespace ID = llvm::Intrinsic;
namespace TargetOpcode = llvm::TargetOpcode;

std::optional<Value> MachineTranslator::translateHint(llvm::IntrinsicInst &call,
                                                      Type type) {
  switch (call.getIntrinsicID()) {
  case ID::lifetime_start:
  case ID::lifetime_end:
    if (auto object = frameIndices.find(call.getArgOperand(0));
        probabilities && object != frameIndices.end())
      mir.buildInstr(call.getIntrinsicID() == ID::lifetime_start
                         ? TargetOpcode::LIFETIME_START
                         : TargetOpcode::LIFETIME_END)
          .addFrameIndex(object->second);
    return Value();
  case ID::prefetch: {
    llvm::Value *address = call.getArgOperand(0);
    MachineMemOperand *access = machine.getMachineMemOperand(
        llvm::MachinePointerInfo(address),
        getImmediate(call, 1) ? MachineMemOperand::MOStore
                              : MachineMemOperand::MOLoad,
        LLT(), llvm::Align());
    mir.buildPrefetch(getRegister(address), getImmediate(call, 1),
                      getImmediate(call, 2), getImmediate(call, 3), *access);
    return Value();
  }
  case ID::arithmetic_fence:
    // It must outlast the combiners.
    return translateTargetIntrinsic(call, type);
  case ID::fmuladd: {
    // A bfloat is computed as a float.
    llvm::Type *lane = call.getType()->getScalarType();
    llvm::EVT computed =
        lane->isBFloatTy() ? llvm::MVT::f32 : llvm::EVT::getEVT(lane);
    if (machine.getTarget().Options.AllowFPOpFusion !=
            llvm::FPOpFusion::Strict &&
        lowering.isFMAFasterThanFMulAndFAdd(machine, computed))
      return std::nullopt;
    SmallVector<Value> operands = get(call.args());
    Value product = create(Opcode::FMul, type, {operands[0], operands[1]}, {},
                           getFlags(call));
    return create(Opcode::FAdd, type, {product, operands[2]}, {},
                  getFlags(call));
  }
  default:
    return std::nullopt;
  }
}

void MachineTranslator::translateBlockMove(llvm::MemIntrinsic &call) {
  auto *copy = dyn_cast<llvm::MemTransferInst>(&call);
  llvm::Register dest = getRegister(call.getRawDest()),
                 source = getRegister(call.getArgOperand(1)),
                 length = getRegister(call.getLength());
  auto instr =
      mir.buildInstr(!copy                          ? TargetOpcode::G_MEMSET
                     : isa<llvm::MemMoveInst>(call) ? TargetOpcode::G_MEMMOVE
                                                    : TargetOpcode::G_MEMCPY,
                     {}, {dest, source, length, /*isTail=*/int64_t{0}});
  auto addAccess = [&](llvm::Value *address, MachineMemOperand::Flags flags,
                       llvm::MaybeAlign align) {
    if (call.isVolatile())
      flags |= MachineMemOperand::MOVolatile;
    instr.addMemOperand(machine.getMachineMemOperand(
        llvm::MachinePointerInfo(address), flags, LLT::scalar(8),
        align.valueOrOne(), call.getAAMetadata()));
  };
  addAccess(call.getRawDest(), MachineMemOperand::MOStore, call.getDestAlign());
  if (copy)
    addAccess(copy->getRawSource(), MachineMemOperand::MOLoad,
              copy->getSourceAlign());
}

/// The selector sees no float kinds, so it would compute these in half.
static bool mistakesBFloat(llvm::IntrinsicInst &call) {
  SmallVector<llvm::Type *> overloads;
  ID::getIntrinsicSignature(call.getCalledFunction(), overloads);
  StringRef name = ID::getBaseName(call.getIntrinsicID());
  // The name of an access to memory says what it does with the bits.
  bool onlyMoves = amdgpu::treatsWordsAlike(name) ||
                   name == "llvm.amdgcn.dead" || name.contains(".load") ||
                   name.contains(".store") || name.contains(".read.tr") ||
                   name.contains(".image.") || name.ends_with(".swap");
  return llvm::any_of(overloads, holdsBFloat) && !onlyMoves &&
         !name.contains("bf16");
}

MachineOperand MachineTranslator::getOperand(llvm::IntrinsicInst &call,
                                             llvm::Use &argument) {
  if (auto *wrapped = dyn_cast<llvm::MetadataAsValue>(argument)) {
    llvm::Metadata *metadata = wrapped->getMetadata();
    return MachineOperand::CreateMetadata(
        isa<llvm::MDNode>(metadata)
            ? cast<llvm::MDNode>(metadata)
            : llvm::MDNode::get(call.getContext(), metadata));
  }
  if (!call.paramHasAttr(argument.getOperandNo(), llvm::Attribute::ImmArg))
    return MachineOperand::CreateReg(getRegister(argument.get()),
                                     /*isDef=*/false);
  if (auto *number = dyn_cast<llvm::ConstantFP>(argument))
    return MachineOperand::CreateFPImm(number);
  return MachineOperand::CreateImm(getImmediate(call, argument.getOperandNo()));
}

Value MachineTranslator::translateTargetIntrinsic(llvm::IntrinsicInst &call,
                                                  Type type) {
  ID::ID intrinsic = call.getIntrinsicID();
  if (std::optional<Value> selected = selectOnBFloat(call, type))
    return *selected;
  bool addsBFloats =
      holdsBFloat(call.getType()) &&
      ID::getBaseName(intrinsic).ends_with("buffer.atomic.fadd") &&
      machine.getSubtarget().checkFeatures("+atomic-buffer-pk-add-bf16-inst");
  if (mistakesBFloat(call) && !addsBFloats)
    return refuse(ID::getBaseName(intrinsic) + " on bfloat", type);

  SmallVector<MachineOperand> operands;
  for (llvm::Use &argument : call.args()) {
    if (argument->getType()->isTokenTy() ||
        argument->getType()->isAggregateType())
      return refuse(call.getCalledFunction()->getName(), type);
    operands.push_back(getOperand(call, argument));
  }
  Registers results = createLeaves(type);
  llvm::MachineInstrBuilder instr =
      mir.buildIntrinsic(intrinsic, results).add(operands);
  instr->setFlags(llvm::MachineInstr::copyFlagsFromInstruction(call));

  llvm::TargetLowering::IntrinsicInfo access;
  if (lowering.getTgtMemIntrinsic(access, call, machine, intrinsic)) {
    llvm::Type *stored = access.memVT.getTypeForEVT(call.getContext());
    instr.addMemOperand(machine.getMachineMemOperand(
        access.ptrVal
            ? llvm::MachinePointerInfo(access.ptrVal, access.offset)
            : llvm::MachinePointerInfo(access.fallbackAddressSpace.value_or(0)),
        access.flags,
        addsBFloats ? guards::bfloatPairInMemory
        : access.memVT.isSimple()
            ? llvm::getLLTForMVT(access.memVT.getSimpleVT())
            : LLT::scalar(access.memVT.getStoreSizeInBits()),
        access.align ? *access.align : types.layout.getABITypeAlign(stored),
        call.getAAMetadata(), /*Ranges=*/nullptr, access.ssid, access.order,
        access.failureOrder));
  }
  return join(type, results);
}

/// The op that `raiseModule` has turned into `call`.
Value MachineTranslator::restoreOp(llvm::IntrinsicInst &call, Type type) {
  SmallVector<Value> operands = get(call.args());
  std::optional<RaisedOp> raised = describeRaisedOp(call, builder.getContext());
  auto results = dyn_cast_if_present<StructType>(type);
  if (!raised || !results)
    return refuse(call.getCalledFunction()->getName(), type);
  GenericOp op =
      InstructionTranslator::createOp(raised->opcode, results.getMembers(),
                                      operands, raised->payload, raised->flags);
  hasFailed |= failed(op->getName().verifyInvariants(op));
  emit(op, /*keepsTypes=*/true);
  return create(Opcode::BuildAggregate, type, op->getResults());
}

/// The generic opcode with the operands and the result of an intrinsic that
/// touches the machine's state.
static std::optional<unsigned> getStateOpcode(ID::ID intrinsic) {
  static const DenseMap<ID::ID, std::optional<unsigned>> opcodes = {
      {ID::debugtrap, TargetOpcode::G_DEBUGTRAP},
      {ID::get_fpenv, TargetOpcode::G_GET_FPENV},
      {ID::get_fpmode, TargetOpcode::G_GET_FPMODE},
      {ID::get_rounding, TargetOpcode::G_GET_ROUNDING},
      {ID::read_register, TargetOpcode::G_READ_REGISTER},
      {ID::read_volatile_register, TargetOpcode::G_READ_REGISTER},
      {ID::readcyclecounter, TargetOpcode::G_READCYCLECOUNTER},
      {ID::readsteadycounter, TargetOpcode::G_READSTEADYCOUNTER},
      {ID::set_fpenv, TargetOpcode::G_SET_FPENV},
      {ID::set_fpmode, TargetOpcode::G_SET_FPMODE},
      {ID::set_rounding, TargetOpcode::G_SET_ROUNDING},
      {ID::stackrestore, TargetOpcode::G_STACKRESTORE},
      {ID::stacksave, TargetOpcode::G_STACKSAVE},
      {ID::write_register, TargetOpcode::G_WRITE_REGISTER}};
  return opcodes.lookup(intrinsic);
}

Value MachineTranslator::translateOpaque(llvm::IntrinsicInst &call, Type type) {
  if (isRaisedOp(call))
    return restoreOp(call, type);
  if (isa<llvm::MemSetInst, llvm::MemTransferInst>(call)) {
    translateBlockMove(cast<llvm::MemIntrinsic>(call));
    return {};
  }
  ID::ID intrinsic = call.getIntrinsicID();
  switch (intrinsic) {
  case ID::amdgcn_call_whole_wave:
  case ID::amdgcn_cs_chain:
    return translateCall(call, type);
  case ID::trap:
  case ID::ubsantrap:
    mir.buildTrap();
    return {};
  case ID::returnaddress:
    return translateTargetIntrinsic(call, type);
  default:
    break;
  }
  if (std::optional<unsigned> opcode = getStateOpcode(intrinsic)) {
    Registers results = createLeaves(type);
    SmallVector<MachineOperand> operands;
    for (llvm::Use &argument : call.args())
      operands.push_back(getOperand(call, argument));
    mir.buildInstr(*opcode, llvm::to_vector_of<llvm::DstOp>(results), {})
        .add(operands);
    return join(type, results);
  }
  if (!ID::isTargetIntrinsic(intrinsic))
    return refuse(call.getCalledFunction()->getName(), type);
  return translateTargetIntrinsic(call, type);
}
