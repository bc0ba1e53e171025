//===- Raise.cpp - Raises types and ops -----------------------------------===//

#include "mlir-gisel/amdgpu/typed/Raiser.h"
#include "mlir/AsmParser/AsmParser.h"
#include "passes/legalize/Steps.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::gmir;

/// The declaration's name goes on with the mnemonic.
constexpr StringLiteral raisedPrefix = "llvm.gmir.";
constexpr StringLiteral payloadKey = "gmir-payload", flagsKey = "gmir-flags";

bool gmir::isRaisedOp(const llvm::IntrinsicInst &call) {
  return !call.getIntrinsicID() &&
         call.getCalledFunction()->getName().starts_with(raisedPrefix);
}

std::optional<RaisedOp> gmir::describeRaisedOp(const llvm::IntrinsicInst &call,
                                               MLIRContext *context) {
  const llvm::Function &callee = *call.getCalledFunction();
  StringRef mnemonic =
      callee.getName().drop_front(raisedPrefix.size()).split('.').first;
  const OpcodeInfo *info =
      llvm::find_if(getOpcodeInfos(), [&](const OpcodeInfo &each) {
        return each.mnemonic == mnemonic;
      });
  std::optional<Flags> flags =
      symbolizeFlags(callee.getFnAttribute(flagsKey).getValueAsString());
  if (info == getOpcodeInfos().end() || !flags)
    return std::nullopt;
  StringRef payload = callee.getFnAttribute(payloadKey).getValueAsString();
  return RaisedOp{
      info->opcode,
      payload.empty() ? Attribute() : parseAttribute(payload, context), *flags};
}

void Raiser::refuse(const Twine &message) {
  if (std::exchange(hasFailed, true))
    return;
  if (current->getParentOfType<FuncOp>())
    emitErrorAbout(current, message);
  else
    emitError(current->getLoc(), message);
}

llvm::Type *Raiser::raise(Type type) {
  if (auto pointer = dyn_cast<PointerType>(type)) {
    if (pointer.getWidth() !=
        module.getDataLayout().getPointerSizeInBits(pointer.getAddressSpace()))
      refuse("a pointer has the wrong width for its address space");
    return builder.getPtrTy(pointer.getAddressSpace());
  }
  if (isa<FloatType>(type))
    return llvm::Type::getFloatingPointTy(context, getFloatSemantics(type));
  if (isVector(type))
    return llvm::FixedVectorType::get(raise(getLaneType(type)),
                                      getNumLanes(type));
  if (auto array = dyn_cast<ArrayType>(type))
    return llvm::ArrayType::get(raise(array.getElementType()),
                                array.getLength());
  if (auto structure = dyn_cast<StructType>(type))
    return llvm::StructType::get(context, raise(structure.getMembers()));
  if (isa<IntegerType>(type))
    return builder.getIntNTy(getSizeInBits(type));
  if (isa<HandleType>(type))
    refuse("AMDGPU has no handles");
  else if (!isa<PaddingType>(type))
    refuse("a register class needs the gmir.machine_state of an imported "
           "function");
  return llvm::StructType::get(context);
}

llvm::Type *Raiser::pack(TypeRange types) {
  return types.empty()       ? builder.getVoidTy()
         : types.size() == 1 ? raise(types.front())
                             : llvm::StructType::get(context, raise(types));
}

auto Raiser::unpack(llvm::Value *value, size_t count) -> Values {
  Values members;
  for (unsigned i = 0; i < count; ++i)
    members.push_back(count == 1 ? value
                                 : builder.CreateExtractValue(value, i));
  return members;
}

static SmallVector<llvm::Type *> getTypes(ArrayRef<llvm::Value *> values) {
  return llvm::map_to_vector(values, std::mem_fn(&llvm::Value::getType));
}

auto Raiser::raiseAsCall(const RaisedOp &op, TypeRange results,
                         ArrayRef<llvm::Value *> operands) -> Values {
  auto *callee = llvm::Function::Create(
      llvm::FunctionType::get(llvm::StructType::get(context, raise(results)),
                              getTypes(operands),
                              /*isVarArg=*/false),
      llvm::Function::ExternalLinkage,
      raisedPrefix + getInfo(op.opcode).mnemonic + "." + Twine(numRaisedOps++),
      module);
  callee->addFnAttr(flagsKey, stringifyFlags(op.flags));
  if (op.payload)
    callee->addFnAttr(payloadKey, llvm::to_string(op.payload));
  for (llvm::Attribute::AttrKind kind :
       {llvm::Attribute::NoCallback, llvm::Attribute::NoUnwind,
        llvm::Attribute::WillReturn})
    callee->addFnAttr(kind);
  callee->setMemoryEffects(getInfo(op.opcode).family == Family::StrictMath
                               ? llvm::MemoryEffects::inaccessibleMemOnly()
                               : llvm::MemoryEffects::none());
  llvm::Value *call = builder.CreateCall(callee, operands);
  Values members;
  for (unsigned i = 0; i < results.size(); ++i)
    members.push_back(builder.CreateExtractValue(call, i));
  return members;
}

llvm::Value *Raiser::repack(Type type, ArrayRef<llvm::Value *> operands,
                            ArrayRef<Run> runs) {
  return raiseAsCall(
             {Opcode::Repack, encodeRuns(type.getContext(), runs), Flags::none},
             type, operands)
      .front();
}

auto Raiser::raiseIntrinsic(IntrinsicOp op, ArrayRef<llvm::Value *> operands)
    -> Values {
  StringRef name = op.getInstr().getName();
  Values arguments;
  for (OperandAttr operand : op.getInstr().getOperands())
    if (operand.isUse())
      arguments.push_back(operands.consume_front());
    else if (!operand.isResult())
      arguments.push_back(builder.getInt32(operand.getNumber()));
  llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(name);
  SmallVector<llvm::Type *> overloads;
  if (!llvm::Intrinsic::getIntrinsicSignature(
          id,
          llvm::FunctionType::get(pack(op.getResultTypes()),
                                  getTypes(arguments), /*isVarArg=*/false),
          overloads)) {
    refuse("LLVM has no intrinsic '" + name + "' with these types");
    return {};
  }
  return unpack(builder.CreateIntrinsic(id, overloads, arguments),
                op.getNumResults());
}

void Raiser::raiseMachineOp(GenericOp op, InstrAttr instr,
                            ArrayRef<llvm::Value *> operands) {
  ArrayRef<MemoryAttr> memory = instr.getMemory();
  auto getAlign = [&](unsigned index) {
    return llvm::Align(memory[index].getAlign());
  };
  if (isa<MemSetOp>(op))
    builder.CreateMemSet(operands[0], operands[1], operands[2], getAlign(0),
                         memory[0].isVolatile());
  else if (isa<MemCpyOp, MemCpyInlineOp, MemMoveOp>(op))
    builder.CreateMemTransferInst(
        isa<MemMoveOp>(op) ? llvm::Intrinsic::memmove : llvm::Intrinsic::memcpy,
        operands[0], getAlign(0), operands[1], getAlign(1), operands[2],
        llvm::any_of(memory, std::mem_fn(&MemoryAttr::isVolatile)));
  else if (isa<FenceOp>(op) &&
           llvm::isValidAtomicOrdering(instr.getOperands()[0].getNumber()))
    builder.CreateFence(
        llvm::AtomicOrdering(instr.getOperands()[0].getNumber()),
        instr.getOperands()[1].getNumber() == llvm::SyncScope::SingleThread
            ? llvm::SyncScope::SingleThread
            : llvm::SyncScope::System);
  else
    refuse("this op needs the gmir.machine_state of an imported function");
}

auto Raiser::raiseOp(Operation *op, ArrayRef<llvm::Value *> operands)
    -> Values {
  if (auto call = dyn_cast<CallOp>(op)) {
    llvm::Function *callee = module.getFunction(call.getCallee());
    llvm::CallInst *own = builder.CreateCall(callee, operands);
    own->setAttributes(callee->getAttributes().removeFnAttributes(context));
    own->setCallingConv(callee->getCallingConv());
    return unpack(own, op->getNumResults());
  }
  auto generic = dyn_cast<GenericOp>(op);
  if (!generic ||
      isa<ElementPtrOp, LanewiseOp, ConstrainOp, GroupMoveOp, GroupReduceOp>(
          op)) {
    refuse("this op cannot be compiled for AMDGPU");
    return {};
  }
  Attribute payload = generic.getPayload();
  if (auto intrinsic = dyn_cast<IntrinsicOp>(op))
    return raiseIntrinsic(intrinsic, operands);
  if (auto instr = dyn_cast_if_present<InstrAttr>(payload)) {
    raiseMachineOp(generic, instr, operands);
    return {};
  }
  if (auto store = dyn_cast<StoreOp>(op)) {
    raiseStore(store, operands[0], operands[1]);
    return {};
  }
  if (auto memory = dyn_cast_if_present<MemoryAttr>(payload))
    return operands.size() == 1
               ? Values{raiseLoad(generic, memory, operands[0])}
               : raiseAtomic(generic, memory, operands);

  llvm::Type *type = raise(op->getResult(0).getType());
  if (std::optional<APInt> bits = getConstantBits(op->getResult(0)))
    return {llvm::ConstantExpr::getCast(type->isPointerTy()
                                            ? llvm::Instruction::IntToPtr
                                            : llvm::Instruction::BitCast,
                                        builder.getInt(*bits), type)};
  switch (generic.getOpcode()) {
  case Opcode::ImplicitDef:
    return {llvm::UndefValue::get(type)};
  case Opcode::AddressOf:
    return {module.getNamedGlobal(cast<AddressOfOp>(op).getGlobal())};
  case Opcode::AddrSpaceCast:
    return {builder.CreateAddrSpaceCast(operands[0], type)};
  case Opcode::PtrAdd:
    return {builder.CreatePtrAdd(operands[0], operands[1])};
  case Opcode::Alloca: {
    llvm::IRBuilderBase::InsertPointGuard guard(builder);
    builder.SetInsertPointPastAllocas(builder.GetInsertBlock()->getParent());
    auto object = cast<ObjectAttr>(payload);
    llvm::AllocaInst *alloca =
        builder.CreateAlloca(getBytesType(context, object));
    alloca->setAlignment(llvm::Align(object.getAlign()));
    return {builder.CreateAddrSpaceCast(alloca, type)};
  }
  case Opcode::DynStackAlloc: {
    llvm::AllocaInst *alloca =
        builder.CreateAlloca(builder.getInt8Ty(), operands[0]);
    alloca->setAlignment(
        llvm::Align(llvm::bit_ceil(cast<DynStackAllocOp>(op).getAlign())));
    return {builder.CreateAddrSpaceCast(alloca, type)};
  }
  default:
    return raiseAsCall({generic.getOpcode(), payload, generic.getFlags()},
                       op->getResultTypes(), operands);
  }
}
