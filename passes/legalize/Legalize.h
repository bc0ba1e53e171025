//===- Legalize.h - Legalizes one function ----------------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_LEGALIZE_H
#define GISEL_PASSES_LEGALIZE_LEGALIZE_H

#include "dialects/gmir/Limits.h"
#include "passes/legalize/Target.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::gmir {

/// How a step ended. The numbers are the exit statuses of the tools.
enum class Status : uint8_t {
  Success = 0,
  /// The input is invalid, or uses something that is not supported.
  BadInput = 1,
  /// An illegal op has no rule.
  MissingRule = 2,
  /// A rule or write-out broke one of its laws.
  FaultyRule = 3,
  /// One of LLVM's own passes failed or crashed.
  LLVMFailure = 4,
};

class Observer;

/// Which illegal op is replaced next. The result is the same in each order.
enum class Order : uint8_t { BottomUp, TopDown, Random };

struct LegalizeOptions {
  Order order = Order::TopDown;
  /// For the random order.
  uint64_t seed = 0;
  SmallVector<Observer *, 2> observers = {};
  /// The text of a file of rules, which a `Legalizer` gives to each of its
  /// targets; or null.
  std::shared_ptr<llvm::MemoryBuffer> rules = {};
};

/// Rewrites `func` until all its ops are legal for `target`. A failure comes
/// with a diagnostic, and leaves the function valid but partly rewritten.
/// `numRewrites` is increased by the number of rules that were applied.
Status legalize(FuncOp func, const Target &target,
                uint64_t *numRewrites = nullptr,
                const LegalizeOptions &options = {});

/// Rewrites `func` into cheaper ops. It fails only if an observer does.
Status combine(FuncOp func, const Target &target, Phase phase,
               ArrayRef<Observer *> observers = {});

/// Orders the ops of each block so that few values are live at once.
void orderOps(FuncOp func);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_LEGALIZE_H
