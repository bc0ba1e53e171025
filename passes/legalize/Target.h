//===- Target.h - What the legalizer asks of a target -----------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_TARGET_H
#define GISEL_PASSES_LEGALIZE_TARGET_H

#include "mlir/IR/BuiltinOps.h"
#include "passes/legalize/AttributeCache.h"
#include "passes/legalize/Table.h"

namespace mlir::gmir {

class BitMap;
class Expander;
class BitKnowledge;
class CombineIndex;
class RuleFile;
struct CombineSet;

/// The word of AMDGPU, of SPIR-V, and of each target that names no other.
constexpr unsigned wordBits = 32;

/// The price of one plain instruction.
constexpr unsigned unitPrice = 8;

/// When the combiner runs. After legalization it creates only legal ops.
enum class Phase : uint8_t { BeforeLegalization, AfterLegalization };

/// A value of `type` that holds `length` bits of a larger one, from `offset`
/// on. If the type is wider than that, its other bits are undefined.
struct Part {
  Type type;
  unsigned offset;
  unsigned length;
  /// Whether each lane holds an equal share of the bits, in its low bits.
  bool isSpread = false;

  unsigned getNumShares() const { return isSpread ? getNumLanes(type) : 1; }
};

using Layout = SmallVector<Part, 4>;

/// The words that hold the bits of `type`; the last one may have more.
Layout getWordLayout(Type type, unsigned bits = wordBits);

/// A table of what is legal, the target's own rules, and how it holds values.
/// An instance caches its answers, so it serves one thread at a time.
class Target {
public:
  /// A `word` has 8, 16, 32 or 64 bits.
  Target(MLIRContext *context, FloatModes modes, unsigned word = wordBits);
  virtual ~Target();

  MLIRContext *getContext() const { return context; }
  AttributeCache &getAttributes() const { return attributes; }
  FloatModes getModes() const { return modes; }
  bool hasMode(FloatModes mode) const {
    return bitEnumContainsAny(modes, mode);
  }

  /// The width that odd integers are rounded up to, and wide ones are cut into.
  unsigned getWordBits() const { return bitsPerWord; }
  /// The fewest whole words that hold each number up to `limit`.
  unsigned getCountBits(uint64_t limit) const {
    return llvm::alignTo(llvm::bit_width(limit | 1), bitsPerWord);
  }
  /// The whole words that the exponent of a float is computed in.
  unsigned getExponentBits() const { return std::max(bitsPerWord, 16U); }

  /// Lets `file` overrule all clauses. Nothing may have been asked before.
  void setRuleFile(std::shared_ptr<const RuleFile> file);
  /// Null if there is none.
  const RuleFile *getRuleFile() const { return ruleFile.get(); }

  /// The target's own clauses, which come before the standard ones.
  Table &getTable() { return table; }
  /// States why these ops are left without a rule on purpose, if they are. It
  /// changes no action. `reason` must outlive the target.
  void excuse(StringRef reason, ArrayRef<Opcode> opcodes,
              Predicate predicate = {});
  /// Empty if a missing rule for `key` is a fault of the table.
  StringRef getExcuse(const Key &key) const;

  Action getAction(const Key &key) const;
  /// Asks only the target's own clauses, so the standard ones may call it.
  bool isLegal(const Key &key) const;

  /// Whether write-out can build and take apart a value of this type, and a
  /// phi can carry it.
  virtual bool isHoldable(Type type) const = 0;
  /// Whether an opaque instruction may read or define a value of this type.
  virtual bool canPin(Type type) const { return isHoldable(type); }

  /// Whether one call of the intrinsic for each word of its result does the
  /// same as one call. Its operands of the result's type are split alike.
  virtual bool canSplitIntrinsic(StringRef name) const { return false; }

  /// The holdable parts that carry a value across blocks and calls.
  Layout getLayout(Type type) const;
  /// The pieces that `select` and logic work on. An aggregate has those of its
  /// members.
  Layout getPieces(Type type) const;

  /// How many lanes of an illegal vector op one op should handle.
  virtual unsigned getLanesPerOp(const Key &key) const = 0;

  /// The widest integer that the target compares and divides by itself.
  virtual unsigned getWidestInteger() const = 0;

  /// The type in memory of a legal access to the start of `bytes` bytes, at an
  /// address with this alignment, for the load or store `key`.
  virtual Type getAccessType(const Key &key, uint64_t bytes,
                             uint64_t align) const = 0;

  /// The type of the value that a legal access to `stored` loads or stores.
  virtual Type getAccessRegister(Type stored) const;

  /// Rewrites what cannot be decided op by op, before any function of `module`
  /// is legalized. A failure is the input's, and comes with a diagnostic.
  virtual LogicalResult prepare(ModuleOp module) const { return success(); }

  /// How many high bits of an opaque op's first result are known to be zero.
  virtual unsigned countLeadingZeros(GenericOp op,
                                     const BitKnowledge &operands) const {
    return 0;
  }
  /// A cheaper value for the first result of an opaque op, if the others are
  /// unused; or null. It may create only artifacts and legal ops.
  virtual Value simplify(Expander &expander, InstrOp op,
                         const BitKnowledge &operands) const {
    return {};
  }
  /// Whether no later pass merges equal ops, so that the legalizer should.
  virtual bool isFinal() const { return false; }

  /// Builds a value of a holdable type from `bits`, with legal ops only. For
  /// its parts it calls `Expander::assemble`, which checks that this ends.
  virtual Value assemble(Expander &expander, Type type,
                         const BitMap &bits) const = 0;

  /// What the combiner counts for an op, once it is legal and selected.
  virtual unsigned getPrice(GenericOp op, bool isUniform) const;
  /// Whether the lanes of a wave agree on the results of `op`; none if they do
  /// where they agree on its operands.
  virtual std::optional<bool> isUniform(Operation *op) const {
    return std::nullopt;
  }
  /// Whether lanes that came different ways may enter `block` together.
  virtual bool joinsLanes(Block &block) const { return true; }
  /// Whether `op` quiets each NaN, and flushes as `fcanonicalize` would.
  virtual bool givesCanonicalFloats(GenericOp op) const { return false; }
  /// Adds the target's own combines to the standard ones.
  virtual void addCombines(SmallVectorImpl<const CombineSet *> &sets) const {}
  const CombineIndex &getCombines() const;

protected:
  /// Appends the pieces of a scalar or vector that starts at bit `offset`.
  virtual void addPieces(Type type, unsigned offset, Layout &pieces) const = 0;

  Table table;

private:
  struct Excuse {
    StringRef reason;
    SmallVector<Opcode, 0> opcodes;
    Predicate predicate;
  };

  /// Empty if it is left to the standard clauses, which have not been asked.
  std::optional<Action> findAction(const Key &key) const;
  std::optional<Action> lookUp(const Table &clauses, const Key &key) const;
  void addMemberPieces(Type type, unsigned offset, Layout &pieces) const;

  MLIRContext *context;
  FloatModes modes;
  unsigned bitsPerWord;
  std::shared_ptr<const RuleFile> ruleFile;
  Table standardTable;
  std::vector<Excuse> excuses;
  mutable DenseMap<Key, std::optional<Action>> actions;
  mutable AttributeCache attributes;
  mutable std::shared_ptr<CombineIndex> combines;
};

/// Fills `table` with the clauses for every op that `target` leaves open.
void addStandardRules(Table &table, const Target &target);
/// Excuses the ops that no rule can serve without the target's help.
void addStandardExcuses(Target &target);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_TARGET_H
