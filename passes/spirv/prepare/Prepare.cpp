//===- Prepare.cpp - What SPIR-V cannot decide op by op -------------------===//

#include "mlir/Transforms/RegionUtils.h"
#include "passes/legalize/Expander.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Preparation.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::SPIRVTarget;

/// The host passes a kernel each argument whole, so it cannot be split.
static LogicalResult checkKernel(FuncOp func, const Target &target) {
  for (auto [index, type] : llvm::enumerate(func.getArgumentTypes())) {
    auto pointer = dyn_cast<PointerType>(type);
    if (pointer && !func.getArgAttr(index, GMIRDialect::byValAttrName) &&
        llvm::is_contained({spv::Function, spv::Generic},
                           pointer.getAddressSpace()))
      return emitError(func.getLoc())
             << "the kernel '" << func.getName() << "' takes " << type
             << ", but a host passes only global, constant and local memory";
    Layout layout = target.getLayout(type);
    if (layout.size() != 1 || isBoolLike(type) ||
        getSizeInBits(layout.front().type) != getSizeInBits(type))
      return emitError(func.getLoc())
             << "the kernel '" << func.getName() << "' takes " << type
             << ", which the host cannot pass; pass it in memory";
  }
  return success();
}

/// Null need not be zero in a kernel, so no rule may see its bits.
static void hideNullPointers(FuncOp func, Expander &expander) {
  for (ConstantOp op : llvm::make_early_inc_range(func.getOps<ConstantOp>())) {
    Type type = op.getType();
    if (!isa<PointerType>(type) || !op.getValue().getValue().isZero() ||
        !expander.getTarget().isHoldable(type))
      continue;
    expander.moveTo(op);
    op.replaceAllUsesWith(
        expander.call({Opcode::Intrinsic, "ConstantNull"}, type, {}).front());
    op.erase();
  }
}

/// The key of a block copy has no types, so no rule would mend its length.
static void resizeLengths(FuncOp func, Expander &expander, unsigned bits) {
  for (MemCpyOp op : func.getOps<MemCpyOp>()) {
    OpOperand &length = op->getOpOperand(2);
    if (expander.getTarget().isHoldable(length.get().getType()))
      continue;
    expander.moveTo(op);
    Type type = expander.getIntType(bits);
    if (std::optional<APInt> known = getConstantBits(length.get()))
      length.set(expander.constant(type, known->zextOrTrunc(bits)));
    else
      length.set(expander.create(getSizeInBits(length.get().getType()) < bits
                                     ? Opcode::ZExt
                                     : Opcode::Trunc,
                                 type, length.get()));
  }
}

LogicalResult SPIRVTarget::prepare(ModuleOp module) const {
  IRRewriter rewriter(getContext());
  Expander expander(*this);
  for (FuncOp func : module.getOps<FuncOp>()) {
    hideNullPointers(func, expander);
    resizeLengths(func, expander, features.pointerBits);
    (void)eraseUnreachableBlocks(rewriter, func.getBody());
    // Without carries, each product of two words takes this many instructions.
    constexpr unsigned productCost = 8;
    if (failed(checkSizes(func, productCost)) ||
        (func->hasAttr(GMIRDialect::kernelAttrName) &&
         failed(checkKernel(func, *this))))
      return failure();
  }
  if (failed(expandBuiltins(module, *this)))
    return failure();
  expandAtomics(module, *this);
  if (!features.isShader)
    return success();
  if (failed(resolveAccesses(module, *this)))
    return failure();
  // An atomic on floats may have met a variable of integers.
  expandAtomics(module, *this);
  return success();
}
