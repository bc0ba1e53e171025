//===- toy-opt.cpp - A target with only words and bools -------------------===//

#include "mlir-gisel/check/CheckRules.h"
#include "mlir-gisel/check/ProveRules.h"
#include "mlir-gisel/check/Validator.h"
#include "mlir/Parser/Parser.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/rules/Rules.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
namespace cl = llvm::cl;

// The machine cannot count ones, so it adds pairs, nibbles and then bytes.
GMIR_RULE(countOnesBySums) {
  auto each = [&](uint8_t byte) {
    return APInt::getSplat(op[0].bits(), APInt(8, byte));
  };
  Term pairs = op[0] - (lshr(op[0], 1) & each(0x55));
  Term nibbles = (pairs & each(0x33)) + (lshr(pairs, 2) & each(0x33));
  Term bytes = (nibbles + lshr(nibbles, 4)) & each(0x0f);
  return lshr(bytes * each(1), op[0].bits() - 8);
}

namespace {
class ToyTarget : public Target {
public:
  ToyTarget(MLIRContext *context, unsigned bits, bool isMinimal)
      : Target(context, FloatModes::none, bits),
        word(IntegerType::get(context, bits)) {
    auto words = [this](const Key &key) {
      return key.types[0] == word && (!key.types[1] || key.types[1] == word);
    };
    table.on({Add, Sub, Mul, Shl, LShr, AShr}).legalIf(words);
    table.on({Constant, Freeze, And, Or, Xor, Select})
        .legalIf([this](const Key &key) { return isHoldable(key.types[0]); });
    table.on(ICmp).legalIf([this](auto &key) { return key.types[1] == word; });
    if (!isMinimal) {
      table.on({UDiv, URem, Ctlz, Cttz}).legalIf(words);
      table.on(UDivRem).applyIf(words, rules::splitDivRem);
      table.on(Ctpop).applyIf(words, countOnesBySums);
    }

    // All else is left to the standard rules, or refused on purpose.

    auto isAbsent = [](const Key &key) {
      return readsFloats(key.opcode) || key.memoryType ||
             key.opcode == UIToFP || key.opcode == SIToFP;
    };
    for (const OpcodeInfo &info : getOpcodeInfos()) {
      table.on(info.opcode).refuseIf(isAbsent);
      excuse("the machine has no floats and no memory", info.opcode, isAbsent);
    }
  }

  bool isHoldable(Type type) const override {
    return type == word || type.isInteger(1);
  }
  unsigned getLanesPerOp(const Key &) const override { return 1; }
  unsigned getWidestInteger() const override { return getWordBits(); }
  Type getAccessType(const Key &, uint64_t, uint64_t) const override {
    return word;
  }

  /// Shifts each span of bits into its place.
  Value assemble(Expander &expander, Type type,
                 const BitMap &bits) const override {
    if (std::optional<APInt> known = bits.asConstant())
      return expander.constant(type, *known);
    Term result;
    for (const Span &span : bits.getSpans()) {
      Term part(expander, span.source);
      if (!span.source)
        continue;
      if (auto known = bits.slice(span.start, span.length).asConstant())
        part = expander.constant(word, known->zext(getWordBits()));
      else if (part.bits() == 1)
        part = select(part, expander.constant(word, 1), 0);
      else if (span.length < getWordBits())
        part = lshr(part, span.offset) &
               APInt::getLowBitsSet(getWordBits(), span.length);
      if (span.start)
        part = shl(part, span.start);
      result = result ? result | part : part;
    }
    return type == word ? result : ne(result, 0);
  }

private:
  void addPieces(Type type, unsigned offset, Layout &pieces) const override {
    Type holder = isBoolLike(type) ? getLaneType(type) : word;
    unsigned size = getSizeInBits(type), step = getSizeInBits(holder);
    for (unsigned done = 0; done < size; done += step)
      pieces.push_back({holder, offset + done, std::min(step, size - done)});
  }

  Type word;
};
} // namespace

int main(int argc, char **argv) {
  cl::OptionCategory category("Toy options");
  cl::cat listed(category);
  cl::opt<std::string> path(cl::Positional, cl::desc("<file.mlir>"), listed);
  cl::opt<unsigned> bits("word-bits", cl::desc("8, 16, 32 (default) or 64"),
                         cl::init(32), listed);
  cl::opt<bool> minimal("minimal", cl::desc("Neither divide nor count bits"),
                        listed);
  cl::opt<bool> checks("check-rules", cl::desc("Check that the rules end"),
                       listed);
  cl::opt<bool> proves("prove-rules", cl::desc("Prove the rules"), listed);
  cl::opt<std::string> only("only", cl::desc("Prove only this rule"), listed);
  cl::opt<bool> validates("validate", cl::desc("Interpret before and after"),
                          listed);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv);
  if (!llvm::is_contained({8U, 16U, 32U, 64U}, bits) ||
      checks + proves + !path.empty() != 1) {
    llvm::errs() << "error: give --check-rules, --prove-rules or a file, and a "
                    "word of 8, 16, 32 or 64 bits\n";
    return 1;
  }

  MLIRContext context;
  context.loadDialect<GMIRDialect>();
  ToyTarget target(&context, bits, minimal);
  ProofOptions proof;
  proof.only = only;
  if (path.empty())
    return llvm::to_underlying(checks
                                   ? checkRules(target, llvm::outs())
                                   : proveRules(target, proof, llvm::outs()));

  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  auto module = parseSourceFile<ModuleOp>(path, sources, &context);
  if (!module)
    return 1;
  Validator validator;
  LegalizeOptions options;
  if (validates)
    options.observers.push_back(&validator);
  for (FuncOp func : module->getOps<FuncOp>())
    if (Status status = legalize(func, target, nullptr, options);
        status != Status::Success)
      return llvm::to_underlying(status);
  if (validates)
    validator.printSummary(llvm::outs());
  else
    module->print(llvm::outs());
  return 0;
}
