//===- Accuracy.cpp - Leave to be inexact that only LLVM IR shows ---------===//

#include "mlir-gisel/amdgpu/select/Selection.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

/// Null unless the inverse is a normal constant. A product with that is 1.5
/// units off.
static Constant *getInverse(Value *divisor) {
  const APFloat *known = nullptr;
  if (!match(divisor, m_APFloat(known)) || !known->isNormal())
    return nullptr;
  APFloat inverse = APFloat::getOne(known->getSemantics()) / *known;
  return inverse.isNormal() ? ConstantFP::get(divisor->getType(), inverse)
                            : nullptr;
}

/// The divisor's exponent goes to the dividend, which leaves a reciprocal in
/// (1, 2]. So the scaled dividend overflows only if the quotient does, and if
/// it is denormal, it loses no more than the reciprocal then does not.
static Value *divideScaled(IRBuilderBase &builder, Value *x, Value *y) {
  Type *word = builder.getInt32Ty(), *type = x->getType();
  Value *fraction =
      builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_frexp_mant, y);
  Value *exponent =
      builder.CreateIntrinsic(Intrinsic::amdgcn_frexp_exp, {word, type}, y);
  Value *inverse =
      builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_rcp, fraction);
  return builder.CreateFMul(builder.CreateLdexp(x, builder.CreateNeg(exponent)),
                            inverse);
}

static Value *getLane(IRBuilderBase &builder, Value *value, unsigned lane) {
  return value->getType()->isVectorTy()
             ? builder.CreateExtractElement(value, lane)
             : value;
}

/// Under `arcp`, the exact quotients of a block share one reciprocal.
static bool shareReciprocals(BasicBlock &block) {
  SmallMapVector<Value *, SmallVector<Instruction *>, 4> quotients;
  for (Instruction &instr : block)
    if (instr.getOpcode() == Instruction::FDiv && instr.hasAllowReciprocal() &&
        !instr.hasApproxFunc() && !instr.hasMetadata(LLVMContext::MD_fpmath) &&
        instr.getType()->getScalarSizeInBits() >= 32 &&
        !isa<Constant>(instr.getOperand(1)))
      quotients[instr.getOperand(1)].push_back(&instr);
  quotients.remove_if([](auto &group) { return group.second.size() < 2; });
  for (ArrayRef<Instruction *> group : make_second_range(quotients)) {
    Value *divisor = group.front()->getOperand(1);
    Value *inverse =
        IRBuilder<>(group.front())
            .CreateFDiv(ConstantFP::get(divisor->getType(), 1.0), divisor);
    for (Instruction *quotient : group) {
      quotient->replaceAllUsesWith(IRBuilder<>(quotient).CreateFMulFMF(
          quotient->getOperand(0), inverse, quotient));
      quotient->eraseFromParent();
    }
  }
  return !quotients.empty();
}

/// OpenCL's division may be 2.5 units off, by `!fpmath`. LLVM takes eight
/// instructions for it, and five for each further quotient by the same divisor.
/// This takes six and two, and one for a constant divisor.
static Value *relaxDivision(Instruction &instr, DenormalMode mode) {
  Value *x = nullptr, *y = nullptr;
  if (!match(&instr, m_FDiv(m_Value(x), m_Value(y))) ||
      !instr.getType()->getScalarType()->isFloatTy() ||
      isa<ScalableVectorType>(instr.getType()) ||
      cast<FPMathOperator>(instr).getFPAccuracy() < 2.5F)
    return nullptr;
  // LLVM's own expansion is as short for a reciprocal, or with these flags.
  if (!getInverse(y) && (mode != DenormalMode::getIEEE() ||
                         instr.hasApproxFunc() || instr.hasAllowReciprocal() ||
                         match(x, m_CombineOr(m_FPOne(), m_SpecificFP(-1.0)))))
    return nullptr;
  IRBuilder<> builder(&instr);
  Value *quotient = PoisonValue::get(instr.getType());
  auto *vector = dyn_cast<FixedVectorType>(instr.getType());
  for (unsigned lane : seq(vector ? vector->getNumElements() : 1)) {
    Value *dividend = getLane(builder, x, lane),
          *divisor = getLane(builder, y, lane);
    Constant *inverse = getInverse(divisor);
    Value *own = inverse ? builder.CreateFMul(dividend, inverse)
                         : divideScaled(builder, dividend, divisor);
    if (auto *product = dyn_cast<Instruction>(own))
      product->copyFastMathFlags(&instr);
    quotient = vector ? builder.CreateInsertElement(quotient, own, lane) : own;
  }
  return quotient;
}

/// What `call` may give in fewer instructions; or null.
static Value *relaxFunction(IntrinsicInst &call, DenormalMode mode) {
  Intrinsic::ID id = call.getIntrinsicID();
  bool isLogarithm =
      id == Intrinsic::log || id == Intrinsic::log2 || id == Intrinsic::log10;
  if (!isLogarithm &&
      !is_contained({Intrinsic::exp, Intrinsic::exp2, Intrinsic::exp10}, id))
    return nullptr;
  Value *x = call.getArgOperand(0);
  // Each of them gives 1 for some operand.
  if (isa<UndefValue>(x))
    return ConstantFP::get(x->getType(), 1.0);

  // A mode that flushes only operands has no name in gmir. In it, a logarithm
  // need not scale a denormal first.
  if (!isLogarithm || !x->getType()->isFloatTy() ||
      mode != DenormalMode(DenormalMode::IEEE, DenormalMode::PreserveSign) ||
      (id != Intrinsic::log2 && !call.hasApproxFunc()))
    return nullptr;
  IRBuilder<> builder(&call);
  Value *binary = builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_log, x, &call);
  double factor = numbers::ln2 / (id == Intrinsic::log ? 1 : numbers::ln10);
  return id == Intrinsic::log2
             ? binary
             : builder.CreateFMul(binary,
                                  ConstantFP::get(x->getType(), factor));
}

bool mlir::gmir::selection::relaxAccuracy(Function &function) {
  if (function.hasOptNone())
    return false;
  DenormalMode mode = function.getDenormalMode(APFloat::IEEEsingle());
  bool changed = false;
  for (BasicBlock &block : function) {
    changed |= shareReciprocals(block);
    for (Instruction &instr : make_early_inc_range(block)) {
      auto *call = dyn_cast<IntrinsicInst>(&instr);
      if (llvm::Value *shorter =
              call ? relaxFunction(*call, mode) : relaxDivision(instr, mode)) {
        instr.replaceAllUsesWith(shorter);
        instr.eraseFromParent();
        changed = true;
      }
    }
  }
  return changed;
}
