//===- CheckRules.cpp - Progress, descent and closure ---------------------===//

#include "mlir-gisel/check/CheckRules.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/Explain.h"
#include "passes/legalize/RuleFile.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::formatv;

namespace {
struct Counts {
  uint64_t samples = 0, keys = 0, legal = 0, writtenOut = 0, rewritten = 0;
  uint64_t applications = 0, descents = 0, types = 0, layouts = 0, faults = 0;
  size_t longestChain = 0;
  DenseSet<const Rule *> rules;
  llvm::MapVector<StringRef, uint64_t> excused;
};

class RuleChecker {
public:
  RuleChecker(const Target &target, Counts &counts, raw_ostream &os)
      : target(target), counts(counts), os(os) {}

  void checkOpcode(const Universe &universe, Opcode opcode);
  void checkLayout(Type type);

  Status status = Status::Success;

private:
  /// What becomes of the ops with one key.
  struct Fate {
    /// Why they cannot be legalized, if they cannot.
    StringRef excuse;
    /// How many rules follow each other at most.
    size_t depth = 0;
  };

  void fail(Status cause, const Twine &message);
  /// A sample is expanded even if its key has been seen.
  Fate check(GenericOp op, const Key &key, bool isSample);
  Fate expand(GenericOp op, const Key &key, const Action &action);
  bool checkCreated(GenericOp op);
  /// What stops write-out from handling `type`; empty if nothing does.
  std::string findObstacle(Type type);
  void checkClosure(Type type, StringRef role);

  const Target &target;
  Counts &counts;
  raw_ostream &os;
  DenseMap<Key, Fate> fates;

  DenseSet<Type> closed;
  SmallVector<std::pair<Key, const Rule *>> chain;
};
} // namespace

void RuleChecker::fail(Status cause, const Twine &message) {
  constexpr uint64_t maxPrinted = 20;
  status = std::max(status, cause);
  if (++counts.faults > maxPrinted)
    return;
  os << "error: " << message << '\n';
  for (const auto &[key, rule] : llvm::reverse(chain)) {
    os << "  from " << key << ", by " << rule->name;
    if (const FileRule *own = FileRule::find(*rule))
      if (auto place = dyn_cast<FileLineColLoc>(own->replacement->getLoc()))
        os << " at " << place.getFilename().getValue() << ':'
           << place.getLine();
    os << '\n';
  }
}

std::string RuleChecker::findObstacle(Type type) {
  if (!target.canPin(type))
    return "no register holds it";
  // A logical pointer moves only whole.
  if (isa<PointerType>(type) && !target.isHoldable(type))
    return "";
  MLIRContext *context = target.getContext();
  Block block;
  Value whole =
      Sample{Opcode::Copy, {type}, {type}}.build(context, block)->getOperand(0);
  Expander expander(target);
  auto assemble = [&](Type result, const BitMap &bits) -> std::string {
    expander.moveTo(&block.back());
    if (Value value = expander.assemble(result, bits);
        !value || value.getType() != result)
      return "write-out gives no such value";
    for (GenericOp op : expander.getCreated())
      if (!target.isLegal(Key::of(op)))
        return formatv("write-out needs {0}, which is illegal", Key::of(op));
    return "";
  };

  BitMap joined;
  for (const Part &part : getWordLayout(type, target.getWordBits())) {
    joined.append(block.addArgument(part.type, UnknownLoc::get(context)), 0,
                  part.length);
    BitMap word;
    word.append(whole, part.offset, part.length);
    word.appendFiller(/*isUndefined=*/false,
                      target.getWordBits() - part.length);
    if (std::string obstacle = assemble(part.type, word); !obstacle.empty())
      return obstacle;
  }
  return assemble(type, joined);
}

void RuleChecker::checkClosure(Type type, StringRef role) {
  if (!closed.insert(type).second)
    return;
  ++counts.types;
  if (std::string obstacle = findObstacle(type); !obstacle.empty())
    fail(Status::FaultyRule,
         formatv("closure: {0}, {1}, cannot be built and taken apart: {2}",
                 type, role, obstacle));
}

void RuleChecker::checkLayout(Type type) {
  ++counts.layouts;
  for (const Layout &layout :
       {target.getLayout(type), target.getPieces(type)}) {
    uint64_t covered = 0;
    for (const Part &part : layout) {
      if (!target.isHoldable(part.type))
        return fail(
            Status::FaultyRule,
            formatv("closure: {0}, a part of {1}, cannot pass through a phi",
                    part.type, type));
      checkClosure(part.type, "a part of a layout");
      if (part.offset == covered && part.length <= getSizeInBits(part.type))
        covered += part.length;
    }
    if (covered != getSizeInBits(type))
      return fail(Status::FaultyRule,
                  formatv("closure: the parts of {0} do not cover it", type));
  }
}

/// Whether `op`, which the last rule of the chain has made, is valid.
bool RuleChecker::checkCreated(GenericOp op) {
  if (succeeded(op->getName().verifyInvariants(op)))
    return true;
  fail(Status::FaultyRule,
       formatv("a rule creates an invalid {0}", Key::of(op)));
  return false;
}

auto RuleChecker::expand(GenericOp op, const Key &key, const Action &action)
    -> Fate {
  ++counts.applications;
  counts.rules.insert(action.rule);
  Expander expander(target);
  expander.moveTo(op);
  Results results = action.rule->expand(Root(expander, op, key, action));

  chain.emplace_back(key, action.rule);
  if (!fitResults(op, results))
    fail(Status::FaultyRule, "a rule's values do not fit the op's results");
  Fate fate = {{}, 1};
  Rank limit = Rank::of(key, target.getWordBits());
  std::optional<Key> previous;
  constexpr unsigned longestVerified = 8;
  for (GenericOp created : expander.getCreated()) {
    // Repacks are most of the ops, and need no rule.
    if (isa<RepackOp>(created)) {
      if (key.getLength() <= longestVerified)
        checkCreated(created);
      continue;
    }
    Key own = Key::of(created);
    if ((previous && previous->asTuple() == own.asTuple()) ||
        (!fates.contains(own) && !checkCreated(created)))
      continue;
    previous = own;
    if (target.getAction(own).needsRule()) {
      ++counts.descents;
      if (Rank rank = Rank::of(own, target.getWordBits()); !(rank < limit)) {
        fail(Status::FaultyRule,
             formatv("descent: {0} has the rank {1}, which is not below {2}",
                     own, rank, limit));
        continue;
      }
    }
    Fate next = check(created, own, /*isSample=*/false);
    fate.depth = std::max(fate.depth, next.depth + 1);
    if (next.excuse.empty() || !fate.excuse.empty())
      continue;
    // An excuse for one opcode must not hide a gap in the rules of another.
    bool inherits = own.opcode == key.opcode ||
                    (op->getNumResults() == 0 && !key.memoryType);
    fate.excuse = inherits ? next.excuse : target.getExcuse(key);
    if (fate.excuse.empty())
      fail(Status::MissingRule,
           formatv("progress: a rule needs {0}, which is refused: {1}", own,
                   next.excuse));
  }
  chain.pop_back();
  return fate;
}

auto RuleChecker::check(GenericOp op, const Key &key, bool isSample) -> Fate {
  auto known = fates.find(key);
  bool isNew = known == fates.end();
  if (!isNew && !isSample)
    return known->second;

  Action action = target.getAction(key);
  Fate fate;
  if (action.kind == Action::Rewrite) {
    fate = expand(op, key, action);
  } else if (action.kind == Action::Missing) {
    fate.excuse = target.getExcuse(key);
    if (fate.excuse.empty() && isNew)
      fail(Status::MissingRule,
           formatv("progress: no rule legalizes {0}", key));
  } else if (action.kind == Action::Legal && isNew) {
    std::string role = formatv("a type of the legal {0}", key);
    for (TypeRange types :
         {TypeRange(op->getResults()), TypeRange(op->getOperands())})
      for (Type type : types)
        checkClosure(type, role);
  }
  counts.longestChain = std::max(counts.longestChain, fate.depth);
  if (!isNew)
    return fate;
  ++counts.keys;
  if (!fate.excuse.empty())
    ++counts.excused[fate.excuse];
  else if (action.kind != Action::Missing)
    ++(action.kind == Action::Legal      ? counts.legal
       : action.kind == Action::WriteOut ? counts.writtenOut
                                         : counts.rewritten);
  return fates[key] = fate;
}

void RuleChecker::checkOpcode(const Universe &universe, Opcode opcode) {
  uint64_t before = counts.samples;
  universe.forEachSample(opcode, [&](const Sample &sample) {
    ++counts.samples;
    Block block;
    GenericOp op = sample.build(universe.context, block);
    check(op, Key::of(op), /*isSample=*/true);
  });
  if (counts.samples == before)
    fail(Status::MissingRule,
         "the universe has no " + getInfo(opcode).mnemonic);
}

static void print(const Counts &counts, raw_ostream &os) {
  os << "universe: " << counts.samples
     << " ops; with all that their rules create, " << counts.keys << " keys\n"
     << "progress: " << counts.legal << " keys are legal, " << counts.writtenOut
     << " written out, " << counts.rewritten << " rewritten\n";
  for (auto [excuse, count] : counts.excused)
    os << "  " << count << " refused: " << excuse << '\n';
  os << "descent: " << counts.applications << " applications of "
     << counts.rules.size() << " rules, " << counts.descents
     << " ranks compared, at most " << counts.longestChain
     << " rules in a chain\n"
     << "closure: " << counts.types << " types built and taken apart, "
     << counts.layouts << " layouts\n"
     << counts.faults << " faults\n";
}

Status gmir::checkRules(const Target &target, ArrayRef<const Target *> variants,
                        const Universe &universe, raw_ostream &os) {
  Counts counts;
  RuleChecker checker(target, counts, os);
  for (const OpcodeInfo &info : getOpcodeInfos())
    checker.checkOpcode(universe, info.opcode);
  SmallVector<Type, 0> types = universe.getTypes();
  types.append(universe.aggregates);
  for (Type type : types)
    checker.checkLayout(type);

  Status status = checker.status;
  for (const Target *variant : variants) {
    RuleChecker own(*variant, counts, os);
    for (const OpcodeInfo &info : getOpcodeInfos())
      if (readsFloats(info.opcode))
        own.checkOpcode(universe, info.opcode);
    status = std::max(status, own.status);
  }
  print(counts, os);
  return status;
}

Status gmir::checkRules(const Target &target, raw_ostream &os) {
  Universe universe =
      Universe::getFull(target.getContext(), llvm::DataLayout());
  universe.addExamples(target);
  return checkRules(target, {}, universe, os);
}

void gmir::printTable(const Target &target, Opcode opcode,
                      const Universe &universe, raw_ostream &os) {
  DenseSet<Key> seen;
  universe.forEachSample(opcode, [&](const Sample &sample) {
    Block block;
    Key key = Key::of(sample.build(universe.context, block));
    if (!seen.insert(key).second)
      return;
    Action action = target.getAction(key);
    os << key << (key.hasConstant ? " with a constant: " : ": ")
       << describe(action);
    if (action.kind == Action::Missing)
      os << " (" << target.getExcuse(key) << ')';
    os << '\n';
  });
}
