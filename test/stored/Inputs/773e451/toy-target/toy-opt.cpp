//===- toy-opt.cpp - A target with only 32-bit words and bools ------------===//

#include "mlir-gisel/check/CheckRules.h"
#include "mlir/Parser/Parser.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/rules/Rules.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

// The machine cannot count ones, so it adds pairs, nibbles and then bytes.
GMIR_RULE(countOnesBySums) {
  Term pairs = op[0] - (lshr(op[0], 1) & 0x55555555);
  Term nibbles = (pairs & 0x33333333) + (lshr(pairs, 2) & 0x33333333);
  Term bytes = (nibbles + lshr(nibbles, 4)) & 0x0f0f0f0f;
  return lshr(bytes * 0x01010101, 24);
}

namespace {
class ToyTarget : public Target {
public:
  explicit ToyTarget(MLIRContext *context)
      : Target(context, FloatModes::none), word(IntegerType::get(context, 32)) {
    auto words = [this](const Key &key) {
      return key.types[0] == word && (!key.types[1] || key.types[1] == word);
    };
    table.on({Add, Sub, Mul, UDiv, URem, Shl, LShr, AShr, Ctlz, Cttz})
        .legalIf(words);
    table.on({Constant, Freeze, And, Or, Xor, Select})
        .legalIf([this](const Key &key) { return isHoldable(key.types[0]); });
    table.on(ICmp).legalIf([this](auto &key) { return key.types[1] == word; });
    table.on(UDivRem).applyIf(words, rules::splitDivRem);
    table.on(Ctpop).applyIf(words, countOnesBySums);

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
  unsigned getWidestInteger() const override { return 32; }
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
        part = expander.constant(word, known->zext(32));
      else if (part.bits() == 1)
        part = select(part, expander.constant(word, 1), 0);
      else if (span.length < 32)
        part = lshr(part, span.offset) & APInt::getLowBitsSet(32, span.length);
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
  MLIRContext context;
  context.loadDialect<GMIRDialect>();
  ToyTarget target(&context);
  if (argc != 2) {
    llvm::errs() << "usage: toy-opt --check-rules | FILE.mlir\n";
    return 1;
  }
  if (StringRef(argv[1]) == "--check-rules")
    return llvm::to_underlying(checkRules(target, llvm::outs()));

  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  auto module = parseSourceFile<ModuleOp>(argv[1], sources, &context);
  if (!module)
    return 1;
  for (FuncOp func : module->getOps<FuncOp>())
    if (Status status = legalize(func, target); status != Status::Success)
      return llvm::to_underlying(status);
  module->print(llvm::outs());
  return 0;
}
