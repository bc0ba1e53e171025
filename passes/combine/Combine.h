//===- Combine.h - One identity, with its condition -------------*- C++ -*-===//
//
// The laws for a combine:
//  - Its replacement refines the root, poison and undefined bits included. It
//    may round differently only where the flags of its ops allow that.
//  - Its condition says when it is right, and not when it pays. The driver
//    takes it only if it lowers the measure and, after legalization, is legal.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_PASSES_COMBINE_COMBINE_H
#define GISEL_PASSES_COMBINE_COMBINE_H

#include "passes/combine/Facts.h"
#include "passes/combine/Pattern.h"
#include "passes/legalize/Formula.h"
#include "llvm/IR/ConstantRange.h"

namespace mlir::gmir {

/// What a combine sees: the leaves of its pattern, and what is known of them.
class Match {
public:
  Match(Expander &expander, Facts &facts, Phase phase, Value root,
        const Bindings &bindings);

  /// A term or a literal, of the root's size; nothing if the combine declines.
  struct Replacement : std::optional<Arg> {
    Replacement() = default;
    template <typename T>
    Replacement(const T &value) : std::optional<Arg>(Arg(value)) {}
  };

protected:
  static constexpr bool always = true;
  bool isLegalized() const { return phase != Phase::BeforeLegalization; }

  /// These count the ops of the pattern from its root on.
  Opcode getOpcode(unsigned op = 0) const { return getOp(op).getOpcode(); }
  Flags getFlags(unsigned op = 0) const { return getOp(op).getFlags(); }
  Term getValue(unsigned op = 0) const {
    return op ? Term(expander, getOp(op)->getResult(0)) : root;
  }
  /// The flags that all of them have.
  Flags getSharedFlags() const;
  bool allHave(Flags flags) const { return has(getSharedFlags(), flags); }
  /// Of the first of them that has such an attribute.
  template <typename Attr>
  Attr getPayload() const {
    for (GenericOp op : bindings.ops)
      if (auto payload = dyn_cast_if_present<Attr>(op.getPayload()))
        return payload;
    return {};
  }
  unsigned getImmediate() const { return getPayload<IntegerAttr>().getInt(); }
  IntPredicate getPredicate() const {
    return getPayload<IntPredicateAttr>().getValue();
  }
  bool havePayloadInCommon(unsigned first, unsigned second) const {
    return getOp(first).getPayload() == getOp(second).getPayload();
  }
  /// Whether nothing reads the root's other result.
  bool isOnlyResult() const;
  /// Whether all that is computed from the root drops all but its low word.
  bool isOnlyLowWordRead() const;
  /// Whether each reader of the root is an access there, or a `gmir.return`,
  /// which only samples have.
  bool isOnlyAccessed() const;
  bool hasReader(Opcode opcode) const;
  /// The op that alone reads that op of the pattern; or null.
  GenericOp getOnlyReader(unsigned op = 0) const;

  /// Nothing is known of the lanes of a vector.
  llvm::KnownBits getKnownBits(Term value) const;
  llvm::ConstantRange getRange(Term value, bool isSigned) const;
  bool fits(Term value, unsigned width, bool isSigned) const;
  bool isNonNegative(Term value) const {
    return getKnownBits(value).isNonNegative();
  }
  bool isUniform(Term value) const { return facts[value].isUniform; }
  bool isCanonical(Term value) const { return facts[value].isCanonical; }
  bool isNeverNaN(Term value) const { return facts[value].isNeverNaN; }
  /// The earliest value that agrees with `value` in the bits of `demanded`.
  Term peel(Term value, const APInt &demanded) const;
  bool canPeel(Term value, const APInt &demanded) const {
    return peel(value, demanded) != value;
  }

  /// Whether nothing with an effect lies between that op and the root.
  bool isJustBehind(unsigned op) const;
  /// Builds the replacement where that op of the pattern is, as a load needs.
  /// It must come before any op is built.
  void buildAt(unsigned op) const { expander.moveTo(getOp(op)); }
  /// The op on other operands, with the root's type.
  Term rebuild(Opcode opcode, ArrayRef<Arg> operands,
               Flags flags = Flags::none) const;
  Term constant(const Arg &literal) const { return literal.as(root); }
  APInt lowBits(uint64_t count) const {
    return APInt::getLowBitsSet(bits, std::min<uint64_t>(count, bits));
  }

  Expander &expander;
  const Target &target;
  const Term root, x, y, z, w, p, q;
  const APInt a, b, c;
  /// The width of a lane of the root.
  const unsigned bits;

private:
  GenericOp getOp(unsigned index) const { return bindings.ops[index]; }

  Facts &facts;
  Phase phase;
  const Bindings &bindings;
};

struct Combine {
  StringRef name;
  patterns::Tree (*getPattern)();
  Match::Replacement (*apply)(const Match &match);
};

/// The combines of one file, which are tried in its order.
struct CombineSet : SmallVector<Combine, 0> {
  /// Returns true, so that it can initialize a variable.
  bool add(const Combine &combine);
};

/// Defines a combine, and adds it to the `CombineSet` called `ownCombines`. The
/// body that follows returns the replacement. It and the condition, which is
/// the last argument, see the members of `Match`.
#define GMIR_COMBINE(name, pattern, ...)                                       \
  namespace {                                                                  \
  struct name##Match : Match {                                                 \
    Replacement apply() const {                                                \
      return (__VA_ARGS__) ? build() : Replacement();                          \
    }                                                                          \
    Replacement build() const;                                                 \
  };                                                                           \
  const bool name##IsAdded = ownCombines.add(                                  \
      Combine{#name,                                                           \
              [] {                                                             \
                using namespace patterns;                                      \
                return (pattern);                                              \
              },                                                               \
              [](const Match &match) { return name##Match{match}.apply(); }}); \
  }                                                                            \
  Match::Replacement name##Match::build() const

} // namespace mlir::gmir

#endif // GISEL_PASSES_COMBINE_COMBINE_H
