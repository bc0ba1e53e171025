//===- Observer.h - Watching the legalizer ----------------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_OBSERVER_H
#define GISEL_PASSES_LEGALIZE_OBSERVER_H

#include "passes/legalize/Rule.h"

namespace mlir::gmir {

/// One application of a rule, while its op is still there.
struct Rewrite {
  GenericOp op;
  const Rule &rule;
  /// In the order in which they stand in front of the op.
  ArrayRef<GenericOp> created;
  ArrayRef<Term> results;
};

/// One application of a combine, while its root is still there.
struct Combination {
  StringRef name;
  OpResult root;
  ArrayRef<GenericOp> matched;
  /// In the order in which they stand in front of the root.
  ArrayRef<GenericOp> created;
  Value replacement;
};

/// What write-out does with an artifact.
enum class Fate : uint8_t {
  /// It is legal, and reads nothing that is replaced.
  Kept,
  /// Only artifacts read it, and they take their bits from its sources.
  ReadThrough,
  /// It is one of its sources.
  Forwarded,
  /// The target builds it anew.
  Assembled,
};

/// Is shown each state of a function, and changes none. A failure comes with a
/// diagnostic, and ends legalization as a faulty rule does.
class Observer {
public:
  enum Step : uint8_t {
    Input,
    Boundaries,
    Rules,
    WriteOut,
    /// Before and after a run of the combiner.
    Uncombined,
    Combined
  };

  virtual ~Observer() = default;
  /// Called at the end of each step, for a function that has a body.
  virtual LogicalResult notifyStep(Step step, FuncOp func,
                                   const Target &target) {
    return success();
  }
  /// Called when the legalizer leaves a function, also after a failure.
  virtual void notifyEnd() {}
  /// `created` is what the target has built in front of `artifact`.
  virtual void notifyWrittenOut(GenericOp artifact, Fate fate,
                                ArrayRef<GenericOp> created) {}
  virtual LogicalResult notifyRewrite(const Rewrite &rewrite) {
    return success();
  }
  virtual LogicalResult notifyCombine(const Combination &combination,
                                      const Target &target) {
    return success();
  }
};

/// Shows the steps of one function to some observers, and then its end.
struct ObservedRun {
  ~ObservedRun() {
    for (Observer *observer : observers)
      observer->notifyEnd();
  }
  bool isRejected(Observer::Step step) const {
    return llvm::any_of(observers, [&](Observer *observer) {
      return failed(observer->notifyStep(step, func, target));
    });
  }

  FuncOp func;
  const Target &target;
  ArrayRef<Observer *> observers;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_OBSERVER_H
