//===- PointerHandles.cpp - Images that are spelled as pointers -----------===//
//
// Some front ends give images and samplers no type of their own. The mangled
// name of the instruction that takes one still has it.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

static bool callsInstruction(const User *user, StringRef name = "__spirv_") {
  const auto *call = dyn_cast<CallInst>(user);
  return call && call->getCalledOperand()->getName().contains(name);
}

llvm::Type *spv::findHandleType(const Argument &argument) {
  if (!argument.getType()->isPointerTy() || argument.use_empty() ||
      !all_of(argument.users(),
              [](const User *user) { return callsInstruction(user); }))
    return nullptr;
  const Use &use = *argument.use_begin();
  auto *call = cast<CallInst>(use.getUser());
  std::string signature = llvm::demangle(call->getCalledOperand()->getName());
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
  return TargetExtType::get(
      context, "spirv.Image", llvm::Type::getVoidTy(context),
      {dim, name.contains("depth"), name.contains("array"),
       name.contains("msaa"), 0, 0, access});
}

/// Whether `call` joins an image and a sampler, and gives a pointer for both.
static bool givesSampledImage(CallInst &call, ArrayRef<Value *> arguments) {
  return callsInstruction(&call, "__spirv_SampledImage") &&
         call.getType()->isPointerTy() && !arguments.empty() &&
         arguments.front()->getType()->isTargetExtTy() &&
         all_of(call.users(),
                [](const User *user) { return callsInstruction(user); });
}

static void callAgain(CallInst &call, ArrayRef<Value *> arguments) {
  Type *result = call.getType();
  if (givesSampledImage(call, arguments)) {
    auto *image = cast<TargetExtType>(arguments.front()->getType());
    result = TargetExtType::get(call.getContext(), "spirv.SampledImage",
                                image->type_params(), image->int_params());
  }
  IRBuilder<> builder(&call);
  CallInst *own = spv::callNew(builder, call.getCalledOperand()->getName(),
                               result, arguments);
  if (result == call.getType())
    call.replaceAllUsesWith(own);
  else
    spv::passHandle(call, *own);
  call.eraseFromParent();
}

void spv::passHandle(llvm::Value &pointer, llvm::Value &handle) {
  while (!pointer.use_empty()) {
    auto *call = cast<CallInst>(pointer.user_back());
    SmallVector<llvm::Value *> arguments(call->args());
    replace(arguments, &pointer, &handle);
    callAgain(*call, arguments);
  }
}

void spv::typeSampledImages(llvm::Function &function) {
  SmallVector<WeakVH> calls;
  for (Instruction &instruction : instructions(function))
    if (callsInstruction(&instruction, "__spirv_SampledImage"))
      calls.emplace_back(&instruction);
  for (llvm::Value *value : calls)
    if (auto *call = cast_if_present<CallInst>(value))
      if (SmallVector<llvm::Value *> arguments(call->args());
          givesSampledImage(*call, arguments))
        callAgain(*call, arguments);
}
