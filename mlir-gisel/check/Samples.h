//===- Samples.h - Each op on a universe of types ---------------*- C++ -*-===//

#ifndef GISEL_CHECK_SAMPLES_H
#define GISEL_CHECK_SAMPLES_H

#include "dialects/gmir/Ops.h"

namespace llvm {
class DataLayout;
} // namespace llvm

namespace mlir::gmir {

class Target;

/// An op that has yet to be built.
struct Sample {
  Opcode opcode;
  SmallVector<Type, 2> results;
  SmallVector<Type, 3> operands;
  Attribute payload = {};
  Flags flags = Flags::none;
  /// One operand may be a constant. Its place is counted from the last one.
  std::optional<APInt> constant = {};
  unsigned constantPlace = 0;

  /// Gives the empty `block` the op, and an argument for each of its operands.
  GenericOp build(MLIRContext *context, Block &block) const;
};

/// The types that the checks range over. docs/convergence.md lists them.
struct Universe {
  /// For `--check-rules`.
  static Universe getFull(MLIRContext *context, const llvm::DataLayout &layout);
  /// Its landmarks and a few lengths, for checks that run each op.
  static Universe getSmall(MLIRContext *context,
                           const llvm::DataLayout &layout);

  /// Adds the ops that the file of rules of `target` names, if it has one.
  void addExamples(const Target &target);

  /// Visits the valid ops with this opcode, always in the same order.
  void forEachSample(Opcode opcode,
                     function_ref<void(const Sample &)> visit) const;
  /// The scalar `lane`, and its vectors.
  SmallVector<Type> getShapes(Type lane) const;
  /// All scalars and vectors.
  SmallVector<Type, 0> getTypes() const;

  MLIRContext *context;
  SmallVector<Type, 0> lanes = {};
  /// The lanes that are paired with each other one, in ops of two types.
  SmallVector<Type, 0> landmarks = {};
  SmallVector<Type, 0> pointers = {};
  SmallVector<Type, 0> aggregates = {};
  SmallVector<unsigned, 0> lengths = {};
  /// Only for landmarks.
  SmallVector<unsigned, 0> longLengths = {};
  SmallVector<unsigned, 0> byteCounts = {};
  SmallVector<unsigned, 0> alignments = {};
  /// Further ops, such as those that a file of rules names.
  SmallVector<GenericOp, 0> examples = {};
};

} // namespace mlir::gmir

#endif // GISEL_CHECK_SAMPLES_H
