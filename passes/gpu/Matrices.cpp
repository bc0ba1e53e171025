//===- Matrices.cpp - The gpu dialect's cooperative matrices --------------===//

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "mlir/IR/Matchers.h"
#include "passes/gpu/Lowering.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
/// An instruction, and its operands.
struct Call {
  StringRef name;
  SmallVector<Value, 4> operands;
};

class MatrixLowering : public ConvertToLLVMPattern {
public:
  MatrixLowering(StringRef name, const LLVMTypeConverter &converter)
      : ConvertToLLVMPattern(name, &converter.getContext(), converter) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override;
};
} // namespace

static bool isSigned(Value matrix) {
  Type element = cast<gpu::MMAMatrixType>(matrix.getType()).getElementType();
  return element.isInteger() && !element.isUnsignedInteger();
}

static StringRef getInstruction(gpu::MMAElementwiseOp kind) {
  using Kind = gpu::MMAElementwiseOp;
  static const llvm::SmallDenseMap<Kind, StringRef> names = {
      {Kind::ADDF, "FAdd"},       {Kind::SUBF, "FSub"},
      {Kind::MULF, "FMul"},       {Kind::DIVF, "FDiv"},
      {Kind::NEGATEF, "FNegate"}, {Kind::ADDI, "IAdd"},
      {Kind::SUBI, "ISub"},       {Kind::MULI, "IMul"},
      {Kind::DIVS, "SDiv"},       {Kind::DIVU, "UDiv"},
      {Kind::NEGATES, "SNegate"}, {Kind::EXTF, "FConvert"}};
  return names.lookup(kind);
}

LogicalResult
MatrixLowering::matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                ConversionPatternRewriter &rewriter) const {
  Location loc = op->getLoc();
  auto word = [&](int64_t number) -> Value {
    return LLVM::ConstantOp::create(rewriter, loc, rewriter.getI32Type(),
                                    number);
  };
  // The address, the stored matrix if there is one, the layout and the stride.
  auto access = [&](auto own, StringRef name, unsigned memory) -> Call {
    auto type = cast<MemRefType>(op->getOperand(memory).getType());
    if (isa<VectorType>(type.getElementType()))
      return {};
    Call call = {name,
                 {getStridedElementPtr(rewriter, loc, type, operands[memory],
                                       operands.drop_front(memory + 1))}};
    llvm::append_range(call.operands, operands.take_front(memory));
    call.operands.append({word(own.getTranspose().value_or(false)),
                          word(own.getLeadDimension().getSExtValue())});
    return call;
  };
  // SPIR-V names an element only by a literal.
  auto pick = [&](StringRef name, unsigned numValues) -> Call {
    APInt index;
    if (op->getNumOperands() != numValues + 1 ||
        !matchPattern(op->getOperand(numValues), m_ConstantInt(&index)))
      return {};
    Call call = {name, SmallVector<Value, 4>(operands.take_front(numValues))};
    call.operands.push_back(word(index.getSExtValue()));
    return call;
  };

  Call call = {"", SmallVector<Value, 4>(operands)};
  if (auto load = dyn_cast<gpu::SubgroupMmaLoadMatrixOp>(op)) {
    call = access(load, "CooperativeMatrixLoadKHR", 0);
  } else if (auto store = dyn_cast<gpu::SubgroupMmaStoreMatrixOp>(op)) {
    call = access(store, "CooperativeMatrixStoreKHR", 1);
  } else if (isa<gpu::SubgroupMmaComputeOp>(op)) {
    call.name = "CooperativeMatrixMulAddKHR";
    // A bit for each of the three operands and the result that is signed.
    int64_t signs = isSigned(op->getResult(0)) << 3;
    for (auto [index, operand] : llvm::enumerate(op->getOperands()))
      signs |= int64_t{isSigned(operand)} << index;
    if (signs)
      call.operands.push_back(word(signs));
  } else if (auto elementwise = dyn_cast<gpu::SubgroupMmaElementwiseOp>(op)) {
    call.name = getInstruction(elementwise.getOpType());
  } else if (isa<gpu::SubgroupMmaConstantMatrixOp>(op)) {
    call.name = "CompositeConstruct";
  } else {
    call = isa<gpu::SubgroupMmaExtractThreadLocalOp>(op)
               ? pick("CompositeExtract", 1)
               : pick("CompositeInsert", 2);
  }
  if (call.name.empty())
    return failure();
  Type type = op->getNumResults()
                  ? getTypeConverter()->convertType(op->getResult(0).getType())
                  : Type();
  Value result = callInstruction(rewriter, loc, call.name, type, call.operands);
  rewriter.replaceOp(op, ValueRange(result).take_front(op->getNumResults()));
  return success();
}

void gmir::populateMatrixPatterns(LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns) {
  converter.addConversion([&converter](gpu::MMAMatrixType type) -> Type {
    auto use = static_cast<unsigned>(type.getOperand().front() - 'A');
    return LLVM::LLVMTargetExtType::get(
        type.getContext(), "spirv.CooperativeMatrixKHR",
        converter.convertType(type.getElementType()),
        {llvm::to_underlying(spirv::Scope::Subgroup),
         static_cast<unsigned>(type.getShape()[0]),
         static_cast<unsigned>(type.getShape()[1]), use});
  });
  for (OperationName name :
       converter.getContext().getRegisteredOperationsByDialect("gpu"))
    if (name.stripDialect().starts_with("subgroup_mma_"))
      patterns.add<MatrixLowering>(name.getStringRef(), converter);
}
