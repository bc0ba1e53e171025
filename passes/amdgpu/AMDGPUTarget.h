//===- AMDGPUTarget.h - The legalizer's view of AMDGPU ----------*- C++ -*-===//

#ifndef GISEL_PASSES_AMDGPU_AMDGPUTARGET_H
#define GISEL_PASSES_AMDGPU_AMDGPUTARGET_H

#include "passes/amdgpu/Features.h"
#include "passes/legalize/Target.h"

namespace mlir::gmir::amdgpu {

/// Whether some register class has this size.
bool isRegisterSize(uint64_t bits);

/// An op is legal if LLVM's register bank and instruction selection, which run
/// after the legalizer, give correct code for it.
class AMDGPUTarget : public Target {
public:
  AMDGPUTarget(MLIRContext *context, const Features &features,
               FloatModes modes);

  const Features &getFeatures() const { return features; }

  bool isHoldable(Type type) const override;
  bool canPin(Type type) const override;
  bool canSplitIntrinsic(StringRef name) const override;
  unsigned getLanesPerOp(const Key &key) const override;
  unsigned getWidestInteger() const override { return 64; }
  Type getAccessType(const Key &key, uint64_t bytes,
                     uint64_t align) const override;
  unsigned countLeadingZeros(GenericOp op,
                             const BitKnowledge &operands) const override;
  Value assemble(Expander &expander, Type type,
                 const BitMap &bits) const override;

  unsigned getPrice(GenericOp op, bool isUniform) const override;
  std::optional<bool> isUniform(Operation *op) const override;
  bool joinsLanes(Block &block) const override;
  bool givesCanonicalFloats(GenericOp op) const override;
  void addCombines(SmallVectorImpl<const CombineSet *> &sets) const override;

protected:
  void addPieces(Type type, unsigned offset, Layout &pieces) const override;

private:
  /// Whether one load or store like `key` can move that many bytes.
  bool canAccess(const Key &key, uint64_t bytes, uint64_t align) const;
  bool isLegalAccess(const Key &key) const;

  void addMoveClauses();
  void addIntegerClauses();
  void addFloatClauses();
  void addBFloatClauses();
  void addMemoryClauses();

  Features features;
  /// Two halves. Write-out asks for it too often to look it up.
  Type pair;
};

/// Empty unless `op` is a `gmir.instr` or a `gmir.intrinsic`.
inline StringRef getInstrName(Operation *op) {
  if (auto instr = dyn_cast<InstrOp>(op))
    return instr.getInstr().getName();
  auto call = dyn_cast<IntrinsicOp>(op);
  return call ? call.getInstr().getName() : StringRef();
}

} // namespace mlir::gmir::amdgpu

#endif // GISEL_PASSES_AMDGPU_AMDGPUTARGET_H
