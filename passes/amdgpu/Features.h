//===- Features.h - What an AMDGPU subtarget can do -------------*- C++ -*-===//

#ifndef GISEL_PASSES_AMDGPU_FEATURES_H
#define GISEL_PASSES_AMDGPU_FEATURES_H

#include "dialects/gmir/Dialect.h"
#include "llvm/Support/Error.h"

namespace mlir::gmir::amdgpu {

struct Features {
  /// Arithmetic on pairs of 16-bit lanes.
  bool packed16 = false;
  /// Registers of 16 bits, as halves of the 32-bit ones.
  bool true16 = false;
  /// Operands that name a half or a byte of a register (SDWA).
  bool partialOperands = false;
  bool packedF32 = false;
  bool signedClamp = false;
  /// Scalar 64-bit sums and products.
  bool scalar64 = false;
  bool wave32 = false;
  /// A vector instruction for a 64-bit sum.
  bool vectorSum64 = false;
  /// A 64-bit product and sum cannot overwrite its operands.
  bool madKeepsSources = false;
  /// A product and a sum in one instruction that rounds twice and flushes.
  bool madF32 = false, madF16 = false;
  /// A fused one on f32 is as fast as a product.
  bool fastFMA = false;
  /// An instruction with three operands may have a literal.
  bool wideLiterals = false;
  bool ieeeMinimum = false;
  bool reducedTrigRange = false;
  /// A bit of the mode register that clamps f16 overflows.
  bool overflowMode = false;
  bool bfloatConversion = false;
  bool packedBFloat = false;
  /// Where an atomic instruction exists.
  struct Spaces {
    bool flat = false, global = false, local = false;
  };
  Spaces addsF32, addsF64, addsF16Pairs, addsBF16Pairs, ordersF32, ordersF64;
  Spaces subtractsIfAbove, subtractsClamped;
  /// Register tuples start at an even register.
  bool alignedTuples = false;
  /// The signed offset that an access to global memory holds.
  unsigned offsetBits = 0;
  bool flatScratch = false;
  bool wideFlat = false;
  bool wideLocal = false;
  /// Atomic loads and stores of 16 bytes, which lanes do together.
  bool cooperativeAtomics = false;
  bool unalignedGlobal = false;
  bool unalignedLocal = false;
  bool unalignedScratch = false;
  bool misalignedLocalBug = false;

  /// Fails for a processor that is unknown, or older than gfx8.
  static llvm::Expected<Features> of(TargetAttr target);
};

} // namespace mlir::gmir::amdgpu

#endif // GISEL_PASSES_AMDGPU_FEATURES_H
