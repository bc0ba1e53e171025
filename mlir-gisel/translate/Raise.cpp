//===- Raise.cpp - From gmir to LLVM IR -----------------------------------===//

#include "mlir-gisel/translate/Raise.h"
#include "dialects/gmir/Runs.h"
#include "dialects/gmir/Storage.h"
#include "mlir-gisel/mir/Vocabulary.h"
#include "mlir-gisel/translate/InstructionTranslator.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "passes/legalize/Steps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/IR/Verifier.h"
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

namespace {
class Raiser {
public:
  Raiser(llvm::Module &module, SourceMap &sources)
      : module(module), context(module.getContext()), sources(sources),
        builder(context, llvm::NoFolder(),
                llvm::IRBuilderCallbackInserter(
                    [this](llvm::Instruction *instruction) {
                      this->sources.remember(*instruction, current->getLoc());
                    })) {}

  LogicalResult run(ModuleOp source);

private:
  using Values = SmallVector<llvm::Value *, 2>;

  void refuse(const Twine &message);
  llvm::Type *raise(Type type);
  SmallVector<llvm::Type *> raise(TypeRange types) {
    return llvm::map_to_vector(types,
                               [this](Type type) { return raise(type); });
  }
  /// Void, the one type, or a struct of several.
  llvm::Type *pack(TypeRange types);
  Values unpack(llvm::Value *value, size_t count);

  Values raiseAsCall(const RaisedOp &op, TypeRange results,
                     ArrayRef<llvm::Value *> operands);
  llvm::Value *repack(Type type, ArrayRef<llvm::Value *> operands,
                      ArrayRef<Run> runs);
  llvm::Value *offsetBy(llvm::Value *address, uint64_t bytes) {
    return bytes ? builder.CreatePtrAdd(address, builder.getInt64(bytes))
                 : address;
  }
  llvm::Value *raiseLoad(GenericOp op, MemoryAttr memory, llvm::Value *address);
  void raiseStore(StoreOp op, llvm::Value *value, llvm::Value *address);
  Values raiseAtomic(GenericOp op, MemoryAttr memory,
                     ArrayRef<llvm::Value *> operands);
  Values raiseIntrinsic(IntrinsicOp op, ArrayRef<llvm::Value *> operands);
  void raiseMachineOp(GenericOp op, InstrAttr instr,
                      ArrayRef<llvm::Value *> operands);
  Values raiseOp(Operation *op, ArrayRef<llvm::Value *> operands);
  void raiseTerminator(Operation *op, ArrayRef<llvm::Value *> operands);
  void raiseBody(FuncOp func);
  void declare(FuncOp func);
  void declare(GlobalOp global);

  llvm::Module &module;
  llvm::LLVMContext &context;
  SourceMap &sources;
  llvm::IRBuilder<llvm::NoFolder, llvm::IRBuilderCallbackInserter> builder;
  Operation *current = nullptr;
  bool hasFailed = false;
  unsigned numRaisedOps = 0;
  DenseMap<Value, llvm::Value *> values;
  DenseMap<Block *, llvm::BasicBlock *> blocks;
};
} // namespace

void Raiser::refuse(const Twine &message) {
  if (std::exchange(hasFailed, true))
    return;
  if (current->getParentOfType<FuncOp>())
    emitErrorAbout(current, message);
  else
    emitError(current->getLoc(), message);
}

//===----------------------------------------------------------------------===//
// Types and values
//===----------------------------------------------------------------------===//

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
  if (!isa<PaddingType>(type))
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

static llvm::Type *getBytesType(llvm::LLVMContext &context, ObjectAttr object) {
  return llvm::ArrayType::get(llvm::Type::getInt8Ty(context),
                              getStoredBytes(object.getType()));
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
  callee->setMemoryEffects(getInfo(op.opcode).mnemonic.starts_with("strict_")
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

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

static bool isVolatile(MemoryAttr memory) {
  return bitEnumContainsAny(memory.getFlags(), MemoryFlags::is_volatile);
}

/// The accesses to scalars and vectors that `memory` consists of. One that
/// neither extends nor truncates has the type of its value.
static SmallVector<StoredMember> getPieces(MemoryAttr memory, Type value) {
  Type stored = memory.getType();
  if (isAggregate(stored))
    return getStoredLeaves(stored);
  if (getSizeInBits(stored) == getSizeInBits(value))
    return {{value, 0}};
  return {{isVector(value)
               ? withLaneBits(stored, getLaneBits(stored))
               : IntegerType::get(value.getContext(), getSizeInBits(stored)),
           0}};
}

llvm::Value *Raiser::raiseLoad(GenericOp op, MemoryAttr memory,
                               llvm::Value *address) {
  Type type = op->getResult(0).getType();
  SmallVector<StoredMember> pieces = getPieces(memory, type);
  Values loaded;
  Runs runs;
  for (auto [piece, offset] : pieces) {
    llvm::LoadInst *load = builder.CreateAlignedLoad(
        raise(piece), offsetBy(address, offset),
        llvm::Align(memory.getPiece(piece, offset).getAlign()),
        isVolatile(memory));
    load->setAtomic(exportOrdering(memory.getOrdering()));
    runs.push_back({static_cast<int32_t>(loaded.size()), 0,
                    static_cast<uint32_t>(getSizeInBits(piece))});
    loaded.push_back(load);
  }
  if (isAggregate(type))
    return repack(type, loaded, runs);
  if (pieces.front().type == type)
    return loaded.front();
  Type wide = withLaneBits(type, getLaneBits(type));
  llvm::Value *extended =
      builder.CreateIntCast(loaded.front(), raise(wide), isa<SExtLoadOp>(op));
  return builder.CreateBitOrPointerCast(extended, raise(type));
}

void Raiser::raiseStore(StoreOp op, llvm::Value *value, llvm::Value *address) {
  MemoryAttr memory = op.getMemory();
  Type type = op.getValue().getType();
  uint32_t done = 0;
  for (auto [piece, offset] : getPieces(memory, type)) {
    auto size = static_cast<uint32_t>(getSizeInBits(piece));
    llvm::Value *own = value;
    if (isAggregate(type))
      own = repack(piece, value, Run{0, done, size});
    else if (piece != type)
      own = builder.CreateTrunc(
          builder.CreateBitOrPointerCast(
              value, raise(withLaneBits(type, getLaneBits(type)))),
          raise(piece));
    builder
        .CreateAlignedStore(
            own, offsetBy(address, offset),
            llvm::Align(memory.getPiece(piece, offset).getAlign()),
            isVolatile(memory))
        ->setAtomic(exportOrdering(memory.getOrdering()));
    done += size;
  }
}

auto Raiser::raiseAtomic(GenericOp op, MemoryAttr memory,
                         ArrayRef<llvm::Value *> operands) -> Values {
  using RMW = llvm::AtomicRMWInst;
  Type type = op->getResult(0).getType();
  llvm::Align align(memory.getAlign());
  llvm::AtomicOrdering ordering = exportOrdering(memory.getOrdering());
  Values results;
  if (operands.size() == 3) {
    auto asBits = [&](llvm::Value *value) {
      return isa<FloatType>(type)
                 ? builder.CreateBitCast(value,
                                         builder.getIntNTy(getSizeInBits(type)))
                 : value;
    };
    llvm::Value *expected = asBits(operands[1]);
    llvm::AtomicCmpXchgInst *exchange = builder.CreateAtomicCmpXchg(
        operands[0], expected, asBits(operands[2]), align, ordering,
        memory.getFailureOrdering() == Ordering::not_atomic
            ? llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering)
            : exportOrdering(memory.getFailureOrdering()));
    exchange->setVolatile(isVolatile(memory));
    results = unpack(exchange, 2);
    results.truncate(op->getNumResults());
  } else {
    auto operation = RMW::FIRST_BINOP;
    while (getAtomicOpcode(operation) != op.getOpcode())
      operation = RMW::BinOp(operation + 1);
    Type held = RMW::isFPOperation(operation) && isIntLike(type)
                    ? withLaneType(
                          type, getIEEEType(op.getContext(), getLaneBits(type)))
                    : type;
    RMW *update = builder.CreateAtomicRMW(
        operation, operands[0], builder.CreateBitCast(operands[1], raise(held)),
        align, ordering);
    update->setVolatile(isVolatile(memory));
    results = {update};
  }
  results.front() = builder.CreateBitCast(results.front(), raise(type));
  return results;
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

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
                         isVolatile(memory[0]));
  else if (isa<MemCpyOp, MemCpyInlineOp, MemMoveOp>(op))
    builder.CreateMemTransferInst(
        isa<MemMoveOp>(op) ? llvm::Intrinsic::memmove : llvm::Intrinsic::memcpy,
        operands[0], getAlign(0), operands[1], getAlign(1), operands[2],
        llvm::any_of(memory, isVolatile));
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
  if (!generic || isa<ElementPtrOp, LanewiseOp, ConstrainOp>(op)) {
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

//===----------------------------------------------------------------------===//
// Functions and globals
//===----------------------------------------------------------------------===//

void Raiser::raiseTerminator(Operation *op, ArrayRef<llvm::Value *> operands) {
  if (isa<ReturnOp>(op)) {
    if (operands.size() > 1)
      builder.CreateAggregateRet(operands.data(), operands.size());
    else
      builder.CreateRet(operands.empty() ? nullptr : operands.front());
    return;
  }
  if (auto last = dyn_cast<TerminatorOp>(op)) {
    if (!last.getInstrs().empty() || last->getNumSuccessors())
      refuse("this op needs the gmir.machine_state of an imported function");
    builder.CreateUnreachable();
    return;
  }

  SmallVector<llvm::BasicBlock *, 2> dests;
  for (auto [index, successor] : llvm::enumerate(op->getSuccessors())) {
    llvm::BasicBlock *from = builder.GetInsertBlock(), *to = blocks[successor];
    // A phi has one value for each predecessor, so a second edge needs a block.
    if (llvm::is_contained(dests, to)) {
      from = llvm::BasicBlock::Create(context, "", to->getParent(), to);
      to = llvm::BranchInst::Create(to, from)->getParent();
    }
    dests.push_back(to);
    for (auto [argument, passed] : llvm::zip_equal(
             successor->getArguments(), cast<BranchOpInterface>(op)
                                            .getSuccessorOperands(index)
                                            .getForwardedOperands()))
      cast<llvm::PHINode>(values[argument])->addIncoming(values[passed], from);
  }
  if (dests.size() == 1)
    builder.CreateBr(dests[0]);
  else
    builder.CreateCondBr(operands[0], dests[0], dests[1]);
}

void Raiser::raiseBody(FuncOp func) {
  llvm::Function *function = module.getFunction(func.getName());
  llvm::ReversePostOrderTraversal<Block *> order(&func.front());
  current = func;
  for (Block *block : order) {
    builder.SetInsertPoint(blocks[block] =
                               llvm::BasicBlock::Create(context, "", function));
    for (BlockArgument argument : block->getArguments())
      values[argument] =
          block->isEntryBlock()
              ? cast<llvm::Value>(function->getArg(argument.getArgNumber()))
              : builder.CreatePHI(raise(argument.getType()), 0);
  }
  for (Block *block : order) {
    builder.SetInsertPoint(blocks[block]);
    for (Operation &op : *block) {
      current = &op;
      auto operands = llvm::map_to_vector(
          op.getOperands(), [this](Value value) { return values[value]; });
      if (isa<ReturnOp, BrOp, BrCondOp, TerminatorOp>(op))
        raiseTerminator(&op, operands);
      else
        for (auto [result, own] :
             llvm::zip(op.getResults(), raiseOp(&op, operands)))
          values[result] = own;
      if (hasFailed)
        return;
    }
  }
}

static llvm::AttrBuilder raiseAttributes(llvm::LLVMContext &context,
                                         DictionaryAttr attributes) {
  llvm::AttrBuilder raised(context);
  if (!attributes)
    return raised;
  if (auto object = attributes.getAs<ObjectAttr>(GMIRDialect::byValAttrName))
    raised.addByValAttr(getBytesType(context, object))
        .addAlignmentAttr(llvm::Align(object.getAlign()));
  if (attributes.contains(GMIRDialect::signExtAttrName))
    raised.addAttribute(llvm::Attribute::SExt);
  if (attributes.contains(GMIRDialect::zeroExtAttrName))
    raised.addAttribute(llvm::Attribute::ZExt);
  return raised;
}

void Raiser::declare(FuncOp func) {
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(pack(func.getResultTypes()),
                              raise(func.getArgumentTypes()),
                              /*isVarArg=*/false),
      func.isPrivate() && !func.isExternal() ? llvm::Function::InternalLinkage
                                             : llvm::Function::ExternalLinkage,
      func.getName(), module);
  sources.remember(*function, func.getLoc());
  for (unsigned i = 0; i < func.getNumArguments(); ++i)
    function->addParamAttrs(i,
                            raiseAttributes(context, func.getArgAttrDict(i)));
  if (func.getNumResults() == 1)
    function->addRetAttrs(raiseAttributes(context, func.getResultAttrDict(0)));
  if (func->hasAttr(GMIRDialect::kernelAttrName))
    function->setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  if (func->hasAttr(GMIRDialect::noInlineAttrName))
    function->addFnAttr(llvm::Attribute::NoInline);
  function->setConvergent();
  if (auto sizes = func->getAttrOfType<DenseI32ArrayAttr>(
          GMIRDialect::workgroupSizeAttrName)) {
    std::string total = std::to_string(llvm::product_of(sizes.asArrayRef()));
    function->addFnAttr("amdgpu-flat-work-group-size", total + "," + total);
  }
  if (TargetAttr target = func.lookupTarget()) {
    function->addFnAttr("target-cpu", target.getCpu());
    function->addFnAttr("target-features", target.getFeatures());
  }

  FloatModes modes = func.getFloatModes();
  auto describe = [&](FloatModes flush) {
    return bitEnumContainsAny(modes, flush) ? "preserve-sign"
           : bitEnumContainsAny(modes, FloatModes::dynamic_denormals)
               ? "dynamic"
               : "ieee";
  };
  function->addFnAttr("denormal-fp-math", describe(FloatModes::flush_f16_f64));
  function->addFnAttr("denormal-fp-math-f32", describe(FloatModes::flush_f32));
  if (bitEnumContainsAny(modes, FloatModes::no_ieee))
    function->addFnAttr("amdgpu-ieee", "false");
}

void Raiser::declare(GlobalOp global) {
  llvm::Type *type = getBytesType(context, global.getObject());
  llvm::Constant *initial =
      global.getExternal() ? nullptr : llvm::UndefValue::get(type);
  if (std::optional<ArrayRef<int8_t>> given = global.getBytes()) {
    // The zeros at the end may be many.
    initial = llvm::ConstantStruct::getAnon(
        {llvm::ConstantDataArray::get(context, *given),
         llvm::Constant::getNullValue(llvm::ArrayType::get(
             builder.getInt8Ty(),
             type->getArrayNumElements() - given->size()))},
        /*Packed=*/true);
    type = initial->getType();
  }
  auto *variable = new llvm::GlobalVariable(
      module, type, global.getConstant(),
      initial && global.isPrivate() ? llvm::GlobalValue::InternalLinkage
                                    : llvm::GlobalValue::ExternalLinkage,
      initial, global.getName(), /*InsertBefore=*/nullptr,
      llvm::GlobalValue::NotThreadLocal, global.getAddressSpace());
  variable->setAlignment(llvm::Align(global.getObject().getAlign()));
}

LogicalResult Raiser::run(ModuleOp source) {
  for (Operation &op : source) {
    current = &op;
    auto func = dyn_cast<FuncOp>(op);
    if (func && failed(checkSizes(func)))
      return failure();
    if (func)
      declare(func);
    else if (auto global = dyn_cast<GlobalOp>(op))
      declare(global);
    else
      refuse("only gmir functions and globals can be compiled");
  }
  for (FuncOp func : source.getOps<FuncOp>()) {
    if (hasFailed || func.isExternal())
      continue;
    raiseBody(func);
    std::string problems;
    llvm::raw_string_ostream os(problems);
    if (!hasFailed &&
        llvm::verifyFunction(*module.getFunction(func.getName()), &os))
      return emitError(func.getLoc())
             << "in function '" << func.getName()
             << "': LLVM rejects it: " << StringRef(problems).rtrim();
  }
  return failure(hasFailed);
}

LogicalResult gmir::raiseModule(ModuleOp module, llvm::Module &result,
                                SourceMap &sources) {
  return Raiser(result, sources).run(module);
}
