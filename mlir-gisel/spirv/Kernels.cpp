//===- Kernels.cpp - Fits kernels to OpenCL's hosts -----------------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

static bool isPointerTo(const Argument &argument, unsigned space) {
  return argument.getType()->isPointerTy() && !argument.hasByValAttr() &&
         argument.getType()->getPointerAddressSpace() == space;
}

/// What a host passes for `argument`: a global pointer for a generic one, and
/// for integers that fill no bytes, the integer that memory has for them.
static Type *getPassedType(const Argument &argument) {
  Type *type = argument.getType();
  if (Type *handle = spv::findHandleType(argument))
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
      spv::passHandle(old, passed);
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
    typeSampledImages(kernel);
    if (!kernel.hasKernelCallingConv() || kernel.isDeclaration())
      continue;
    if (any_of(kernel.args(), [](Argument &argument) {
          return isPointerTo(argument, Function) ||
                 isPointerTo(argument, Input);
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
