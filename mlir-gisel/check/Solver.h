//===- Solver.h - Numbers as terms of Z3 ------------------------*- C++ -*-===//

#ifndef GISEL_CHECK_SOLVER_H
#define GISEL_CHECK_SOLVER_H

#include "dialects/gmir/Semantics.h"
#include <z3.h>

namespace mlir::gmir {

/// Owns the terms of one question, and answers it.
class Solver final : public Algebra {
public:
  Solver();
  Solver(const Solver &) = delete;
  ~Solver() override;

  Number createVariable(unsigned bits);
  /// Whether `condition` can hold; none if that takes more than `effort` of
  /// Z3's own steps. Unlike a time limit, these are the same on each machine.
  std::optional<bool> canHold(const Number &condition, unsigned effort);
  /// The value of `number` where the last condition held.
  APInt resolve(const Number &number);

  Number apply(Primitive primitive, const Number &x, const Number &y) override;
  Number extract(const Number &x, unsigned offset, unsigned length) override;
  Number extendSign(const Number &x, unsigned bits) override;
  Number select(const Number &condition, const Number &ifTrue,
                const Number &ifFalse) override;
  void applyFloat(Lane &lane) override;

private:
  Z3_ast get(const Number &number);
  Z3_ast getTruth(const Number &number);
  Number fromBits(Z3_ast term);
  Number fromTruth(Z3_ast term);
  Z3_sort getFloatSort(Type type);
  Z3_ast getFloat(const Number &number, Type type);
  Number fromFloat(Z3_ast term, Type type);

  Z3_context context;
  Z3_model model = nullptr;
  bool hasFloats = false;
};

} // namespace mlir::gmir

#endif // GISEL_CHECK_SOLVER_H
