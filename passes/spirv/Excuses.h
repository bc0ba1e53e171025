#include "mlir-gisel/check/Samples.h"
#include "passes/spirv/SPIRVTarget.h"
namespace mlir::gmir::spv {
inline void addExcuses(Target &t) {
  using namespace opcodes;
  const Features &features = static_cast<SPIRVTarget &>(t).getFeatures();
  t.excuse("SPIR-V has no constrained floats",
           {StrictFAdd, StrictFSub, StrictFMul, StrictFDiv, StrictFRem,
            StrictFMA, StrictFSqrt, StrictFLdexp, FPTruncRound});
  t.excuse("SPIR-V has no signalling NaNs", {FMinNumIEEE, FMaxNumIEEE});
  SmallVector<Opcode> floats = {UIToFP, SIToFP};
  for (const OpcodeInfo &info : getOpcodeInfos())
    if (readsFloats(info.opcode))
      floats.push_back(info.opcode);
  t.excuse("SPIR-V computes only in typed floats", floats, [](const Key &key) {
    bool converts = key.opcode == UIToFP || key.opcode == SIToFP;
    bool both = key.opcode == FPExt || key.opcode == FPTrunc;
    return ((converts || both) && isIntLike(key.types[0])) ||
           (!converts &&
            isIntLike(key.types[getInfo(key.opcode).getOperandTypeIndex(0)]));
  });
  if (!features.isShader)
    return;
  t.excuse("a shader has no such function on f64",
           {FExp, FExp2, FExp10, FLog, FLog2, FLog10, FPow, FPowI, FSin, FCos,
            FSinCos, FTan, FASin, FACos, FATan, FATan2, FSinh, FCosh, FTanh},
           [](const Key &key) { return key.getBits(0) == 64; });
  t.excuse("a shader's accesses are resolved before the rules run",
           {Load, ZExtLoad, SExtLoad, Store});
}
} // namespace mlir::gmir::spv
