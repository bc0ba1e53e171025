//===- Builtins.cpp - gpu and math ops as SPIR-V's built-ins --------------===//

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "passes/gpu/Lowering.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::gmir;

static LLVM::LLVMFunctionType getSignature(OpBuilder &builder, Type result,
                                           ValueRange operands) {
  return LLVM::LLVMFunctionType::get(
      result ? result : builder.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(operands.getTypes()));
}

/// Declares `symbol` if it is new. `result` is null if there is none.
static Value callExternal(OpBuilder &builder, Location loc, const Twine &symbol,
                          Type result, ValueRange operands) {
  LLVM::LLVMFunctionType type = getSignature(builder, result, operands);
  std::string name = symbol.str();
  auto module =
      builder.getBlock()->getParent()->getParentOfType<gpu::GPUModuleOp>();
  if (!module.lookupSymbol(name)) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(module.getBody());
    LLVM::LLVMFuncOp::create(builder, loc, name, type).setConvergent(true);
  }
  return LLVM::CallOp::create(builder, loc, type, name, operands).getResult();
}

Value gmir::callInstruction(OpBuilder &builder, Location loc, StringRef name,
                            Type result, ValueRange operands) {
  uint64_t hash = llvm::xxh3_64bits(
      llvm::to_string(getSignature(builder, result, operands)));
  return callExternal(builder, loc,
                      "__spirv_" + name + "." + Twine::utohexstr(hash), result,
                      operands);
}

namespace {
class BuiltinCaller {
public:
  BuiltinCaller(gpu::GPUModuleOp module, const Platform &platform)
      : module(module), platform(platform),
        builder(module.getLoc(), module.getContext()) {}

  LogicalResult replace(Operation *op);

private:
  /// `parameters` is their Itanium mangling.
  Value callOpenCL(StringRef name, StringRef parameters, Type result,
                   Value operand) {
    return callExternal(builder, builder.getLoc(),
                        "_Z" + Twine(name.size()) + name + parameters, result,
                        operand);
  }
  Value read(StringRef intrinsic, gpu::Dimension dimension);
  FailureOr<Value> getWorkgroupSize(gpu::BlockDimOp op);
  void synchronize();
  Value callMath(StringRef name, Value operand);

  gpu::GPUModuleOp module;
  const Platform &platform;
  ImplicitLocOpBuilder builder;
};
} // namespace

Value BuiltinCaller::read(StringRef intrinsic, gpu::Dimension dimension) {
  Value number = LLVM::ConstantOp::create(builder, builder.getI32Type(),
                                          llvm::to_underlying(dimension));
  auto call = LLVM::CallIntrinsicOp::create(
      builder, builder.getIntegerType(platform.getIndexBits()),
      builder.getStringAttr("llvm.spv." + intrinsic), number);
  return arith::IndexCastUIOp::create(builder, builder.getIndexType(),
                                      call.getResult(0));
}

/// A shader's size is a constant of its entry point.
FailureOr<Value> BuiltinCaller::getWorkgroupSize(gpu::BlockDimOp op) {
  if (!platform.isVulkan())
    return read("workgroup.size", op.getDimension());
  auto own = op->getParentOfType<gpu::GPUFuncOp>();
  llvm::SmallSetVector<int32_t, 1> sizes;
  for (gpu::GPUFuncOp func : module.getOps<gpu::GPUFuncOp>())
    if (func.getKnownBlockSize() && (!own || !own.isKernel() || func == own))
      sizes.insert(
          (*func.getKnownBlockSize())[llvm::to_underlying(op.getDimension())]);
  if (sizes.size() != 1)
    return emitError(op.getLoc(), "the kernels do not agree on a workgroup "
                                  "size; pass it to this function");
  return Value(arith::ConstantIndexOp::create(builder, sizes.front()));
}

/// gpu.barrier orders global memory too.
void BuiltinCaller::synchronize() {
  if (platform.isOpenCL()) {
    constexpr int localAndGlobalFence = 3;
    callOpenCL("barrier", "j", /*result=*/{},
               LLVM::ConstantOp::create(builder, builder.getI32Type(),
                                        localAndGlobalFence));
    return;
  }
  callExternal(builder, builder.getLoc(),
               "llvm.spv.buffer.barrier.with.group.sync", /*result=*/{},
               /*operands=*/{});
}

Value BuiltinCaller::callMath(StringRef name, Value operand) {
  Type type = operand.getType();
  if (auto vector = dyn_cast<VectorType>(type)) {
    Value result = LLVM::PoisonOp::create(builder, vector.getElementType());
    result = vector::BroadcastOp::create(builder, vector, result);
    SmallVector<int64_t> strides = computeStrides(vector.getShape());
    for (int64_t i = 0; i < vector.getNumElements(); ++i) {
      SmallVector<int64_t> at = delinearize(i, strides);
      Value lane =
          callMath(name, vector::ExtractOp::create(builder, operand, at));
      result = vector::InsertOp::create(builder, lane, result, at);
    }
    return result;
  }
  if (type.isF32() || type.isF64())
    return callOpenCL(name, type.isF32() ? "f" : "d", type, operand);
  Value wide = arith::ExtFOp::create(builder, builder.getF32Type(), operand);
  return arith::TruncFOp::create(builder, type, callMath(name, wide));
}

/// Whether OpenCL has a function of the op's name, and LLVM has no intrinsic.
static bool isLibraryMath(Operation *op) {
  if (!isa<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp,
           math::ErfOp, math::ErfcOp, math::ExpM1Op, math::Log1pOp>(op))
    return false;
  Type lane = getElementTypeOrSelf(op->getResult(0));
  return lane.isF16() || lane.isBF16() || lane.isF32() || lane.isF64();
}

LogicalResult BuiltinCaller::replace(Operation *op) {
  builder.setInsertionPoint(op);
  builder.setLoc(op->getLoc());
  FailureOr<Value> result = Value();
  if (auto thread = dyn_cast<gpu::ThreadIdOp>(op))
    result = read("thread.id.in.group", thread.getDimension());
  else if (auto block = dyn_cast<gpu::BlockIdOp>(op))
    result = read("group.id", block.getDimension());
  else if (auto global = dyn_cast<gpu::GlobalIdOp>(op))
    result = read("thread.id", global.getDimension());
  else if (auto grid = dyn_cast<gpu::GridDimOp>(op))
    result = read("num.workgroups", grid.getDimension());
  else if (auto size = dyn_cast<gpu::BlockDimOp>(op))
    result = getWorkgroupSize(size);
  else if (isa<gpu::BarrierOp>(op))
    synchronize();
  else if (platform.isOpenCL() && isLibraryMath(op))
    result = callMath(op->getName().stripDialect(), op->getOperand(0));
  else if (isa<gpu::GPUModuleOp, gpu::GPUFuncOp, gpu::ReturnOp>(op) ||
           op->getName().stripDialect().starts_with("subgroup_mma_") ||
           !isa_and_present<gpu::GPUDialect>(op->getDialect()))
    return success();
  else
    return emitError(op->getLoc())
           << "'" << op->getName() << "' is not supported for SPIR-V";

  if (failed(result))
    return failure();
  if (*result)
    op->getResult(0).replaceAllUsesWith(*result);
  op->erase();
  return success();
}

LogicalResult gmir::callBuiltins(gpu::GPUModuleOp module,
                                 const Platform &platform) {
  BuiltinCaller caller(module, platform);
  return failure(
      module.walk([&](Operation *op) { return WalkResult(caller.replace(op)); })
          .wasInterrupted());
}
