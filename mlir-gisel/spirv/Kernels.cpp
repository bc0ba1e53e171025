//===- Kernels.cpp - Fits kernels to OpenCL's hosts -----------------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "passes/spirv/Features.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

static bool isPointerTo(const Argument &argument, unsigned space) {
  return argument.getType()->isPointerTy() && !argument.hasByValAttr() &&
         argument.getType()->getPointerAddressSpace() == space;
}

/// The image or sampler that the pointer in `use` stands for, going by the name
/// of the instruction that takes it; or null. Older front ends write those so.
static Type *findHandleType(const Use &use) {
  auto *call = dyn_cast<CallInst>(use.getUser());
  StringRef callee = call ? call->getCalledOperand()->getName() : "";
  if (!callee.contains("__spirv_") || !call->isArgOperand(&use))
    return nullptr;
  std::string signature = demangle(callee);
  SmallVector<StringRef> parameters;
  StringRef(signature).split('(').second.rtrim(')').split(parameters, ", ");
  StringRef name = parameters.size() == call->arg_size()
                       ? parameters[use.getOperandNo()]
                       : "";
  LLVMContext &context = call->getContext();
  if (name == "ocl_sampler")
    return TargetExtType::get(context, "spirv.Sampler");
  if (!name.consume_front("ocl_image") || name.empty())
    return nullptr;
  unsigned dim = name.contains("buffer")
                     ? to_underlying(mlir::spirv::Dim::Buffer)
                     : name.front() - '1';
  unsigned access = name.ends_with("_rw") ? 2 : name.ends_with("_wo");
  return TargetExtType::get(context, "spirv.Image", Type::getVoidTy(context),
                            {dim, name.contains("depth"),
                             name.contains("array"), name.contains("msaa"), 0,
                             0, access});
}

/// Gives the calls that take `old` a handle in its place.
static void passHandle(Value &old, Value &handle) {
  while (!old.use_empty()) {
    auto *call = cast<CallInst>(old.user_back());
    SmallVector<Value *> arguments(call->args());
    replace(arguments, &old, &handle);
    StringRef name = call->getCalledOperand()->getName();
    auto *image = dyn_cast<TargetExtType>(arguments.front()->getType());
    bool combines = image && name.contains("__spirv_SampledImage") &&
                    call->getType()->isPointerTy() &&
                    all_of(call->users(), IsaPred<CallInst>);
    IRBuilder<> builder(call);
    CallInst *own = spv::callNew(
        builder, name,
        combines ? TargetExtType::get(call->getContext(), "spirv.SampledImage",
                                      image->type_params(), image->int_params())
                 : call->getType(),
        arguments);
    if (combines)
      passHandle(*call, *own);
    else
      call->replaceAllUsesWith(own);
    call->eraseFromParent();
  }
}

/// What a host passes for `argument`: a global pointer for a generic one, and
/// for integers that fill no bytes, the integer that memory has for them.
static Type *getPassedType(const Argument &argument) {
  Type *type = argument.getType();
  if (Type *handle = type->isPointerTy() && !argument.use_empty()
                         ? findHandleType(*argument.use_begin())
                         : nullptr;
      handle && all_of(argument.users(), [](const User *user) {
        return isa<CallInst>(user) &&
               cast<CallInst>(user)->getCalledOperand()->getName().contains(
                   "__spirv_");
      }))
    return handle;
  if (isPointerTo(argument, spv::Generic))
    return PointerType::get(type->getContext(), spv::CrossWorkgroup);
  if (!type->isIntOrIntVectorTy())
    return type;
  unsigned lane = type->getScalarSizeInBits();
  uint64_t bits =
      PowerOf2Ceil(std::max<uint64_t>(type->getPrimitiveSizeInBits(), 8));
  return (lane >= 8 && isPowerOf2_32(lane)) || bits > 64
             ? type
             : IntegerType::get(type->getContext(), bits);
}

static void changeArguments(Function &kernel) {
  auto types = map_to_vector(kernel.args(), getPassedType);
  if (equal(types, kernel.getFunctionType()->params()))
    return;
  Function *changed =
      Function::Create(FunctionType::get(kernel.getReturnType(), types, false),
                       kernel.getLinkage(), kernel.getAddressSpace());
  kernel.getParent()->getFunctionList().insert(kernel.getIterator(), changed);
  changed->copyAttributesFrom(&kernel);
  changed->copyMetadata(&kernel, 0);
  changed->takeName(&kernel);
  changed->splice(changed->begin(), &kernel);
  IRBuilder<> builder(kernel.getContext());
  builder.SetInsertPointPastAllocas(changed);
  for (auto [old, passed] : zip_equal(kernel.args(), changed->args())) {
    Type *type = old.getType();
    Value *value = &passed;
    passed.takeName(&old);
    if (type->isPointerTy() && passed.getType()->isTargetExtTy()) {
      changed->removeParamAttrs(passed.getArgNo(),
                                AttributeFuncs::typeIncompatible(
                                    passed.getType(), passed.getAttributes()));
      passHandle(old, passed);
      continue;
    }
    if (type->isIntOrIntVectorTy() && type != passed.getType())
      value = builder.CreateTrunc(
          value, builder.getIntNTy(type->getPrimitiveSizeInBits()));
    old.replaceAllUsesWith(type->isPointerTy()
                               ? builder.CreateAddrSpaceCast(value, type)
                               : builder.CreateBitCast(value, type));
  }
  kernel.replaceAllUsesWith(changed);
  kernel.eraseFromParent();
}

/// One work-item stores the values, and all wait for it.
static void initialize(ArrayRef<GlobalVariable *> variables, Function &kernel) {
  using mlir::spirv::MemorySemantics;
  IRBuilder<> builder(kernel.getContext());
  builder.SetInsertPointPastAllocas(&kernel);
  Value *index = spv::callNew(builder, "__spirv_BuiltInLocalInvocationIndex",
                              builder.getInt32Ty(), {});
  Value *isFirst = builder.CreateIsNull(index);
  Value *scope = builder.getInt32(to_underlying(mlir::spirv::Scope::Workgroup));
  Value *semantics = builder.getInt32(to_underlying(
      MemorySemantics::AcquireRelease | MemorySemantics::WorkgroupMemory));
  CallInst *barrier =
      spv::callNew(builder, "__spirv_ControlBarrier", builder.getVoidTy(),
                   {scope, scope, semantics});
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      isFirst, barrier->getIterator(), /*Unreachable=*/false));
  for (GlobalVariable *variable : variables) {
    Constant *value = variable->getInitializer();
    if (value->isNullValue())
      builder.CreateMemSet(
          variable, builder.getInt8(0),
          kernel.getDataLayout().getTypeAllocSize(value->getType()),
          variable->getAlign());
    else
      builder.CreateAlignedStore(value, variable, variable->getAlign());
  }
}

void spv::adaptKernels(Module &module, const SourceMap &sources) {
  auto initialized = filter_to_vector(
      make_pointer_range(module.globals()), [](GlobalVariable *variable) {
        return variable->getAddressSpace() == Workgroup &&
               variable->hasInitializer() &&
               !isa<UndefValue>(variable->getInitializer());
      });
  for (llvm::Function &kernel : make_early_inc_range(module)) {
    if (!kernel.hasKernelCallingConv() || kernel.isDeclaration())
      continue;
    if (any_of(kernel.args(), [](Argument &argument) {
          return isPointerTo(argument, Function);
        })) {
      mlir::emitWarning(sources.locate(kernel),
                        "the kernel '" + kernel.getName() +
                            "' takes a pointer to private memory, which no "
                            "host can pass; it is exported as a function");
      kernel.setCallingConv(CallingConv::SPIR_FUNC);
      continue;
    }
    if (!initialized.empty())
      initialize(initialized, kernel);
    changeArguments(kernel);
  }
  // A library can only declare the value.
  for (GlobalVariable *variable : initialized)
    if (variable->use_empty() ||
        any_of(module, std::mem_fn(&llvm::Function::hasKernelCallingConv)))
      variable->setInitializer(PoisonValue::get(variable->getValueType()));
}
