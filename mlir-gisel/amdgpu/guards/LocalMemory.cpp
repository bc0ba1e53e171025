//===- LocalMemory.cpp - Tells the runtime of dynamic local memory --------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;

/// The back end knows that a kernel has dynamic local memory by a variable of
/// this name, which must lie right behind the static part.
static GlobalVariable *getMarker(Function &kernel, Align align) {
  Module &module = *kernel.getParent();
  std::string name = ("llvm.amdgcn." + kernel.getName() + ".dynlds").str();
  if (GlobalVariable *known = module.getNamedGlobal(name))
    return known;
  uint32_t staticSize = 0;
  kernel.getFnAttribute("amdgpu-lds-size")
      .getValueAsString()
      .consumeInteger(0, staticSize);
  LLVMContext &context = module.getContext();
  auto *marker = new GlobalVariable(
      module, ArrayType::get(Type::getInt8Ty(context), 0), /*isConstant=*/false,
      GlobalValue::ExternalLinkage, nullptr, name, nullptr,
      GlobalValue::NotThreadLocal, AMDGPUAS::LOCAL_ADDRESS);
  marker->setAlignment(align);
  APInt address(32, alignTo(staticSize, align));
  marker->setMetadata(LLVMContext::MD_absolute_symbol,
                      MDBuilder(context).createRange(address, address + 1));
  return marker;
}

static bool isDynamic(const GlobalVariable &variable) {
  return variable.hasExternalLinkage() &&
         variable.getDataLayout()
             .getTypeAllocSize(variable.getValueType())
             .isZero();
}

bool mlir::gmir::guards::markDynamicLocalMemory(Module &module) {
  SmallVector<Constant *> unplaced;
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS &&
        !variable.isAbsoluteSymbolRef())
      unplaced.push_back(&variable);
  convertUsersOfConstantsToInstructions(unplaced);

  MapVector<Function *, SmallVector<Use *>> usesByKernel;
  for (Constant *variable : unplaced)
    for (Use &use : variable->uses())
      if (auto *user = dyn_cast<Instruction>(use.getUser());
          user && user->getFunction()->hasKernelCallingConv())
        usesByKernel[user->getFunction()].push_back(&use);
  for (auto &[kernel, uses] : usesByKernel) {
    auto variables = map_range(
        uses, [](Use *use) { return cast<GlobalVariable>(use->get()); });
    // Otherwise the static part has yet to grow, and the address is not known.
    if (!all_of(make_pointee_range(variables), isDynamic))
      continue;
    Align align;
    for (GlobalVariable *array : variables)
      align = std::max(align, module.getDataLayout().getValueOrABITypeAlignment(
                                  array->getAlign(), array->getValueType()));
    // All such arrays of a kernel are one.
    GlobalVariable *marker = getMarker(*kernel, align);
    for (Use *use : uses)
      use->set(marker);
  }
  return !unplaced.empty();
}
