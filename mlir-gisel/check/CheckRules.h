//===- CheckRules.h - Progress, descent and closure -------------*- C++ -*-===//

#ifndef GISEL_CHECK_CHECKRULES_H
#define GISEL_CHECK_CHECKRULES_H

#include "mlir-gisel/check/Samples.h"
#include "passes/legalize/Legalize.h"

namespace mlir::gmir {

/// Applies the rules of `target` to each op of a universe of types, and to what
/// they create. Prints each fault and the counts, and succeeds only if:
///  - progress: each illegal op has a rule, or the target has an excuse for it
///    (`Target::excuse`);
///  - descent: each op that a rule creates ranks below the one it replaces;
///  - closure: write-out can build and take apart each type of a legal op, and
///    each part of a layout is holdable.
/// Pointers have 64 bits.
Status checkRules(const Target &target, raw_ostream &os);

/// The same in `universe`. The `variants` of the target, for other float modes,
/// are checked on the float ops.
Status checkRules(const Target &target, ArrayRef<const Target *> variants,
                  const Universe &universe, raw_ostream &os);

/// Prints the action for each key with this opcode.
void printTable(const Target &target, Opcode opcode, const Universe &universe,
                raw_ostream &os);

} // namespace mlir::gmir

#endif // GISEL_CHECK_CHECKRULES_H
