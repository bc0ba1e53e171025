//===- Divisions.cpp - Divisions that may be 2.5 units off ----------------===//
//
// OpenCL's division has that leave, as `!fpmath`, which MIR does not keep. LLVM
// takes eight instructions for it, and five for each further quotient by the
// same divisor. This takes six and two, and one for a constant divisor.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/select/Selection.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

/// Null unless that is a normal number. Then the product is 1.5 units off.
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

static bool relaxEach(Function &function) {
  bool keepsDenormals = function.getDenormalMode(APFloat::IEEEsingle()) ==
                        DenormalMode::getIEEE();
  bool changed = false;
  for (Instruction &instr : make_early_inc_range(instructions(function))) {
    Value *x = nullptr, *y = nullptr;
    if (!match(&instr, m_FDiv(m_Value(x), m_Value(y))) ||
        !instr.getType()->getScalarType()->isFloatTy() ||
        isa<ScalableVectorType>(instr.getType()) ||
        cast<FPMathOperator>(instr).getFPAccuracy() < 2.5F)
      continue;
    // LLVM's own expansion is as short for a reciprocal, or with these flags.
    if (!getInverse(y) &&
        (!keepsDenormals || instr.hasApproxFunc() ||
         instr.hasAllowReciprocal() ||
         match(x, m_CombineOr(m_FPOne(), m_SpecificFP(-1.0)))))
      continue;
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
      quotient =
          vector ? builder.CreateInsertElement(quotient, own, lane) : own;
    }
    instr.replaceAllUsesWith(quotient);
    instr.eraseFromParent();
    changed = true;
  }
  return changed;
}

bool mlir::gmir::selection::relaxDivisions(Function &function) {
  return relaxEach(function);
}
