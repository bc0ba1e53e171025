//===- Selection.cpp - The ops that are one instruction -------------------===//
//
// Both the table of legal ops and the conversion read this list.
//
//===----------------------------------------------------------------------===//

#include "passes/spirv/Selection.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

namespace {
/// The lane types that a row covers.
enum Domain : uint8_t {
  Bools,
  Integers,
  Floats,
  /// As `Integers`, but only i32 in a shader.
  Counted,
  /// As `Floats`, but not f64 in a shader.
  Approximate,
};

struct Row {
  Opcode opcode;
  Domain domain;
  StringLiteral vulkan;
  StringLiteral opencl = vulkan;
};
} // namespace

constexpr Row rows[] = {
    {And, Bools, "LogicalAnd"},
    {Or, Bools, "LogicalOr"},
    {Xor, Bools, "LogicalNotEqual"},
    {And, Integers, "BitwiseAnd"},
    {Or, Integers, "BitwiseOr"},
    {Xor, Integers, "BitwiseXor"},
    {Add, Integers, "IAdd"},
    {Sub, Integers, "ISub"},
    {Mul, Integers, "IMul"},
    {UDiv, Integers, "UDiv"},
    {SDiv, Integers, "SDiv"},
    {URem, Integers, "UMod"},
    // Vulkan leaves the remainder of a negative number undefined.
    {SRem, Integers, "", "SRem"},
    {Shl, Integers, "ShiftLeftLogical"},
    {LShr, Integers, "ShiftRightLogical"},
    {AShr, Integers, "ShiftRightArithmetic"},
    {UMin, Integers, "GL.UMin", "CL.u_min"},
    {UMax, Integers, "GL.UMax", "CL.u_max"},
    {SMin, Integers, "GL.SMin", "CL.s_min"},
    {SMax, Integers, "GL.SMax", "CL.s_max"},
    {Abs, Integers, "GL.SAbs", "CL.s_abs"},
    {UMulH, Integers, "", "CL.u_mul_hi"},
    {SMulH, Integers, "", "CL.s_mul_hi"},
    {UAddSat, Integers, "", "CL.u_add_sat"},
    {SAddSat, Integers, "", "CL.s_add_sat"},
    {USubSat, Integers, "", "CL.u_sub_sat"},
    {SSubSat, Integers, "", "CL.s_sub_sat"},
    {UAvgFloor, Integers, "", "CL.u_hadd"},
    {SAvgFloor, Integers, "", "CL.s_hadd"},
    {UAvgCeil, Integers, "", "CL.u_rhadd"},
    {SAvgCeil, Integers, "", "CL.s_rhadd"},
    {AbdU, Integers, "", "CL.u_abs_diff"},
    {Rotl, Integers, "", "CL.rotate"},
    {Ctlz, Integers, "", "CL.clz"},
    {CtlzZeroUndef, Integers, "", "CL.clz"},
    {Cttz, Integers, "", "CL.ctz"},
    {CttzZeroUndef, Counted, "GL.FindILsb", "CL.ctz"},
    {Ctpop, Counted, "BitCount", "CL.popcount"},
    {BitReverse, Counted, "BitReverse", ""},

    {FAdd, Floats, "FAdd"},
    {FSub, Floats, "FSub"},
    {FMul, Floats, "FMul"},
    {FDiv, Floats, "FDiv"},
    {FNeg, Floats, "FNegate"},
    {FAbs, Floats, "GL.FAbs", "CL.fabs"},
    {FCopySign, Floats, "", "CL.copysign"},
    {FMA, Floats, "GL.Fma", "CL.fma"},
    {FRem, Floats, "", "CL.fmod"},
    {FSqrt, Floats, "GL.Sqrt", "CL.sqrt"},
    {FMinNum, Floats, "GL.NMin", "CL.fmin"},
    {FMaxNum, Floats, "GL.NMax", "CL.fmax"},
    {FFloor, Floats, "GL.Floor", "CL.floor"},
    {FCeil, Floats, "GL.Ceil", "CL.ceil"},
    {FTrunc, Floats, "GL.Trunc", "CL.trunc"},
    {FRoundEven, Floats, "GL.RoundEven", "CL.rint"},
    {FRound, Floats, "", "CL.round"},
    {FLdexp, Floats, "", "CL.ldexp"},
    {FPow, Floats, "", "CL.pow"},
    {FExp10, Floats, "", "CL.exp10"},
    {FLog10, Floats, "", "CL.log10"},
    {FExp, Approximate, "GL.Exp", "CL.exp"},
    {FExp2, Approximate, "GL.Exp2", "CL.exp2"},
    {FLog, Approximate, "GL.Log", "CL.log"},
    {FLog2, Approximate, "GL.Log2", "CL.log2"},
    {FSin, Approximate, "GL.Sin", "CL.sin"},
    {FCos, Approximate, "GL.Cos", "CL.cos"},
    {FTan, Approximate, "GL.Tan", "CL.tan"},
    {FASin, Approximate, "GL.Asin", "CL.asin"},
    {FACos, Approximate, "GL.Acos", "CL.acos"},
    {FATan, Approximate, "GL.Atan", "CL.atan"},
    {FATan2, Approximate, "", "CL.atan2"},
    {FSinh, Approximate, "GL.Sinh", "CL.sinh"},
    {FCosh, Approximate, "GL.Cosh", "CL.cosh"},
    {FTanh, Approximate, "GL.Tanh", "CL.tanh"},
};

static bool covers(const Row &row, bool isShader, Type lane) {
  switch (row.domain) {
  case Bools:
    return lane.isInteger(1);
  case Counted:
    if (isShader)
      return lane.isInteger(32);
    [[fallthrough]];
  case Integers:
    return lane.isInteger() && !lane.isInteger(1);
  case Approximate:
    if (isShader && lane.isF64())
      return false;
    [[fallthrough]];
  case Floats:
    // PoCL cannot link OpenCL.std on halves.
    return isa<FloatType>(lane) && !lane.isBF16() &&
           (isShader || !lane.isF16() || !row.opencl.starts_with("CL."));
  }
  llvm_unreachable("unknown domain");
}

StringRef spv::selectInstruction(const Features &features, Opcode opcode,
                                 Type lane) {
  if (opcode == BitReverse && !features.isShader && isa<IntegerType>(lane) &&
      !lane.isInteger(1) && features.allows("SPV_KHR_bit_instructions"))
    return "BitReverse";
  for (const Row &row : rows)
    if (row.opcode == opcode && covers(row, features.isShader, lane))
      return features.isShader ? row.vulkan : row.opencl;
  return {};
}
