//===- Claim.cpp - Whether some ops refine one op -------------------------===//

#include "mlir-gisel/check/Claim.h"
#include "dialects/gmir/Runs.h"
#include "mlir-gisel/check/Accuracy.h"
#include "mlir-gisel/run/AMDGPUOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "passes/legalize/Rule.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace mlir;
using namespace mlir::gmir;

Specimen::Specimen(const Target &target, const Sample &sample)
    : sample(sample), claim{target, sample.build(target.getContext(), block)} {}

void Specimen::applyRule(const Action &action) {
  Expander expander(claim.target);
  expander.moveTo(claim.op);
  Key key = Key::of(claim.op);
  llvm::append_range(claim.outputs, action.rule->expand(
                                        Root(expander, claim.op, key, action)));
  llvm::append_range(claim.ops, expander.getCreated());
  llvm::append_range(claim.inputs, claim.op->getOperands());
}

Block &Specimen::buildFunction() {
  MLIRContext *context = claim.target.getContext();
  OpBuilder builder(context);
  Location loc = builder.getUnknownLoc();
  func =
      FuncOp::create(builder, loc, "sample",
                     builder.getFunctionType(sample.operands, sample.results),
                     /*sym_visibility=*/{}, /*arg_attrs=*/{}, /*res_attrs=*/{},
                     /*target=*/{}, /*modes=*/{});
  Block &body = func->getBody().emplaceBlock();
  builder.setInsertionPointToEnd(&body);
  ReturnOp::create(builder, loc, sample.build(context, body)->getResults());
  return body;
}

void Specimen::fold() {
  Block &body = buildFunction();
  Expander expander(claim.target);
  // Two rotations that cancel stand on each side of the op.
  auto detour = [&](OpOperand &use) {
    Type type = use.get().getType();
    unsigned size = getSizeInBits(type), part = size / 3;
    expander.moveTo(use.getOwner());
    for (unsigned low : {part, size - part})
      use.set(expander.repack(type, use.get(),
                              {{0, low, size - low}, {0, 0, low}}));
  };
  Operation *op = body.back().getPrevNode();
  for (OpOperand &use : op->getOpOperands())
    if (isa<BlockArgument>(use.get()))
      detour(use);
  // With a move behind it too, the op cannot stay as it is.
  llvm::for_each(body.back().getOpOperands(), detour);
  RewritePatternSet patterns(op->getContext());
  op->getDialect()->getCanonicalizationPatterns(patterns);
  (void)applyPatternsGreedily(*func, std::move(patterns));
  llvm::append_range(claim.inputs, body.getArguments());
  llvm::append_range(claim.outputs, body.back().getOperands());
  llvm::append_range(claim.ops, body.getOps<GenericOp>());
}

Status Specimen::legalize() {
  const Target &target = claim.target;
  Block &body = buildFunction();
  Location loc = func->getLoc();
  if (Status status = gmir::legalize(*func, target); status != Status::Success)
    return status;

  // The function now takes and gives parts, so these lead to and from them.
  Expander expander(target);
  expander.moveTo(&body.front());
  unsigned next = 0;
  for (Type type : sample.operands) {
    Value whole = claim.inputs.emplace_back(body.addArgument(type, loc));
    for (const Part &part : target.getLayout(type))
      body.getArgument(next++).replaceAllUsesWith(
          expander.getPart(whole, part));
  }
  expander.moveTo(&body.back());
  ValueRange parts = body.back().getOperands();
  for (Type type : sample.results) {
    Layout layout = target.getLayout(type);
    claim.outputs.push_back(
        expander.joinParts(type, layout, parts.take_front(layout.size())));
    parts = parts.drop_front(layout.size());
  }
  llvm::append_range(claim.ops, body.getOps<GenericOp>());
  return Status::Success;
}

/// One side of a trial, with its own changes to memory.
class Trial::Side : public Evaluator {
public:
  enum Garbage : uint8_t { Zeros, Ones, Drawn };

  Side(Trial &trial, Garbage garbage)
      : Evaluator(0), trial(trial), garbage(garbage) {
    modes = trial.claim.target.getModes();
  }

  FailureOr<BitsList> run(ArrayRef<GenericOp> ops, ValueRange inputs,
                          ValueRange outputs);
  const Bits &getByte(uint64_t address) {
    auto found = written.find(address);
    return found == written.end() ? trial.getInitialByte(address)
                                  : found->second;
  }

  Number getGarbage(unsigned bits) override {
    hasDrawn = true;
    return garbage == Drawn
               ? trial.draw(bits)
               : Number::getZero(bits).like(garbage == Ones ? -1 : 0);
  }

  /// Whether it has done something undefined.
  Number isFault = Number::getBool(false);
  bool hasDrawn = false;
  /// Whether an op had operands on which its result is not pinned down.
  bool isOpen = false;
  std::map<uint64_t, Bits> written;
  std::set<uint64_t> touched;

protected:
  FailureOr<Bits> load(Operation *op, unsigned, const Bits &pointer,
                       uint64_t size, uint64_t align) override {
    if (failed(touch(op, pointer, size, align)))
      return failure();
    Bits bits(APInt::getZero(8 * size));
    for (uint64_t i = 0; i < size; ++i)
      bits.insert(8 * i, getByte(pointer.value->getLimitedValue() + i));
    return bits;
  }
  LogicalResult store(Operation *op, unsigned, const Bits &pointer,
                      const Bits &bits, uint64_t align) override {
    for (unsigned i = 0; i < bits.size() / 8; ++i)
      written[pointer.value->getLimitedValue() + i] = bits.extract(8 * i, 8);
    return touch(op, pointer, bits.size() / 8, align);
  }
  LogicalResult checkDivision(Operation *, const Number &faults) override {
    isFault = isFault | faults;
    return success();
  }

private:
  LogicalResult touch(Operation *op, const Bits &pointer, uint64_t size,
                      uint64_t align);
  FailureOr<BitsList> runOp(GenericOp op, ArrayRef<Bits> operands);

  Trial &trial;
  Garbage garbage;
};

LogicalResult Trial::Side::touch(Operation *op, const Bits &pointer,
                                 uint64_t size, uint64_t align) {
  constexpr uint64_t maxBytes = 1 << 20;
  if (!pointer.value.isKnown() || size > maxBytes)
    return op->emitError("an access is too large, or its address is not known");
  uint64_t address = pointer.value->getLimitedValue();
  bool wraps = (*pointer.value + size).ult(*pointer.value);
  isFault = isFault | pointer.poison.any() |
            Number::getBool(address % align || wraps);
  for (uint64_t i = 0; i < size; ++i)
    touched.insert(address + i);
  return success();
}

FailureOr<BitsList> Trial::Side::runOp(GenericOp op, ArrayRef<Bits> operands) {
  auto instr = dyn_cast_if_present<InstrAttr>(op.getPayload());
  if ((!instr || isBlockMove(op)) &&
      !isa<LanewiseOp, DynStackAllocOp, AddrSpaceCastOp, GroupMoveOp,
           GroupReduceOp>(op))
    return evaluate(op, operands);
  if (!instr || !instr.getName())
    return op->emitError("no meaning for ") << getInfo(op.getOpcode()).mnemonic;
  BitsList inputs =
      getInputs(instr, operands, [](StringRef) { return Bits(); });
  std::optional<FailureOr<Effect>> effect =
      runAMDGPUInstr(*this, op, instr, inputs);
  if (!effect)
    return op->emitError("no meaning for ") << instr.getName().getValue();
  return failed(*effect) ? FailureOr<BitsList>() : (*effect)->results;
}

FailureOr<BitsList> Trial::Side::run(ArrayRef<GenericOp> ops, ValueRange inputs,
                                     ValueRange outputs) {
  DenseMap<Value, Bits> values;
  for (auto [input, bits] : llvm::zip_equal(inputs, trial.operands))
    values[input] = bits;
  // Undefined bits stay so through ops that move them, and differ at each read.
  DenseMap<Value, APInt> undefined;
  auto read = [&](Value value) {
    Bits bits = values.lookup(value);
    if (auto mask = undefined.find(value);
        mask != undefined.end() && garbage == Drawn)
      bits.value = blend(mask->second, getGarbage(bits.size()), bits.value);
    return bits;
  };
  auto trackUndefined = [&](GenericOp op, OpResult result) {
    APInt mask(getSizeInBits(result.getType()), 0);
    unsigned start = 0;
    for (const Run &run : getRuns(op, result.getResultNumber())) {
      if (run.source == Run::undef)
        mask.setBits(start, start + run.length);
      else if (auto own = undefined.find(
                   run.readsOperand() ? op->getOperand(run.source) : Value());
               own != undefined.end())
        mask.insertBits(own->second.extractBits(run.length, run.offset), start);
      start += run.length;
    }
    if (!mask.isZero())
      undefined[result] = mask;
  };

  for (GenericOp op : ops) {
    SmallVector<Bits> operands = llvm::map_to_vector(op->getOperands(), read);
    if (garbage == Drawn && trial.claim.observe)
      trial.claim.observe(op, operands);
    if (garbage == Zeros && llvm::all_of(operands, [](const Bits &bits) {
          return bits.value.isKnown();
        }))
      isOpen |= gmir::isOpen(op, operands, modes);
    FailureOr<BitsList> results = runOp(op, operands);
    if (failed(results))
      return failure();
    for (auto [result, bits] : llvm::zip_equal(op->getResults(), *results)) {
      values[result] = bits;
      if (onlyMovesBits(op.getOpcode()))
        trackUndefined(op, result);
    }
  }
  return llvm::map_to_vector<2>(outputs, read);
}

const Bits &Trial::getInitialByte(uint64_t address) {
  auto [entry, isNew] = initialMemory.try_emplace(address);
  if (isNew)
    entry->second = draw(8);
  if (isNew && poisonsMemory)
    entry->second.poison = draw(8);
  return entry->second;
}

void Trial::placeAccesses(GenericOp op, MutableArrayRef<Bits> operands,
                          unsigned number) {
  constexpr uint64_t base = 0x1000;
  auto place = [&](unsigned index, uint64_t address) {
    operands[index] = APInt(operands[index].size(), address);
  };
  if (auto memory = dyn_cast_if_present<MemoryAttr>(op.getPayload()))
    place(isa<StoreOp>(op), base + number * memory.getAlign());
  if (!isBlockMove(op))
    return;
  ArrayRef<MemoryAttr> memory = cast<InstrAttr>(op.getPayload()).getMemory();
  place(0, base + number * memory.front().getAlign());
  // The two ranges of a memmove overlap, in either direction.
  if (!isa<MemSetOp>(op))
    place(1, (isa<MemMoveOp>(op) ? base : base << 12) +
                 2 * memory.back().getAlign());
}

Number Trial::compare(const Bits &low, const Bits &high, const Bits &got,
                      Type floats) {
  Number isWrong = Number::getBool(false);
  bool freezes = isa<FreezeOp>(claim.op) ||
                 llvm::any_of(claim.original, llvm::IsaPred<FreezeOp>);
  unsigned step = floats ? getSizeInBits(floats) : low.size();
  for (unsigned at = 0; at < low.size(); at += step) {
    Bits wanted = low.extract(at, step), own = got.extract(at, step);
    Number matters = ~wanted.poison;
    if (&low != &high)
      matters = matters & ~(wanted.value ^ high.value.extract(at, step));
    Number differs = (matters & (wanted.value ^ own.value)).any();
    if (floats) {
      auto isNaN = [&](const Bits &bits) {
        return isInClass(bits.value, getFloatSemantics(floats), llvm::fcNan);
      };
      differs = differs & ~(isNaN(wanted) & isNaN(own));
      if (differs.isKnown() && !differs.isKnownZero() &&
          isCloseEnough(claim.op, floats, *wanted.value, *own.value,
                        claim.target.getModes()))
        differs = Number::getBool(false);
    }
    // What is frozen may be any value, but not poison.
    isWrong = isWrong | differs |
              ((freezes ? ~wanted.poison : matters) & own.poison).any();
  }
  return isWrong;
}

/// Makes `bits` agree with all that a rule may know about `value`.
static void fillConstants(Value value, Bits &bits, unsigned offset = 0) {
  if (std::optional<APInt> constant = getConstantBits(value))
    bits.insert(offset, *constant);
  else if (auto vector = value.getDefiningOp<BuildVectorOp>())
    for (auto [index, lane] : llvm::enumerate(vector.getParts()))
      fillConstants(lane, bits, index * getSizeInBits(lane.getType()));
}

/// A sign op passes on the freedom that a NaN has.
static bool holdsFloats(Value value) {
  auto op = value.getDefiningOp<GenericOp>();
  if (isa_and_present<FNegOp>(op))
    return holdsFloats(op->getOperand(0));
  return op && givesFloats(op, cast<OpResult>(value).getResultNumber());
}

std::optional<Number> Trial::findViolation(ArrayRef<Bits> given) {
  GenericOp op = claim.op;
  operands.assign(given);
  ArrayRef<GenericOp> original = op;
  ValueRange inputs = op->getOperands(), results = op->getResults();
  if (claim.root) {
    original = claim.original;
    inputs = claim.inputs;
    results = claim.root;
  }
  for (auto [value, bits] : llvm::zip_equal(inputs, operands))
    fillConstants(value, bits);
  for (size_t i = 1; i < std::min<size_t>(inputs.size(), 3); ++i)
    operands[i] = operands[llvm::find(inputs, inputs[i]) - inputs.begin()];

  ScopedDiagnosticHandler handler(
      op.getContext(), [this](Diagnostic &error) { obstacle = error.str(); });
  Side low(*this, Side::Zeros), high(*this, Side::Ones),
      replacement(*this, Side::Drawn);
  FailureOr<BitsList> wanted = low.run(original, inputs, results);
  if (failed(wanted))
    return std::nullopt;
  bool isKnown = llvm::all_of(
      operands, [](const Bits &bits) { return bits.value.isKnown(); });
  if (isKnown && (!low.isFault->isZero() || low.isOpen))
    return Number::getBool(false);
  FailureOr<BitsList> got =
      replacement.run(claim.ops, claim.inputs, claim.outputs);
  FailureOr<BitsList> other =
      low.hasDrawn ? high.run(original, inputs, results) : BitsList();
  if (failed(got) || failed(other))
    return std::nullopt;
  hasCompared = true;

  for (auto [index, type] : llvm::enumerate(results.getTypes())) {
    const Bits &own = (*wanted)[index];
    differences.push_back(
        {"result " + std::to_string(index),
         compare(own, low.hasDrawn ? (*other)[index] : own, (*got)[index],
                 holdsFloats(results[index]) ? getLaneType(type) : Type()),
         own, (*got)[index]});
  }
  // A target without bytes has to reach them through their words.
  uint64_t slack =
      claim.target.canPin(IntegerType::get(op.getContext(), 8)) ? 0 : 3;
  std::set<uint64_t> touched = low.touched;
  touched.insert(replacement.touched.begin(), replacement.touched.end());
  for (uint64_t address : touched) {
    std::string place = "the byte at 0x" + llvm::utohexstr(address);
    const Bits &own = low.getByte(address),
               &changed = replacement.getByte(address);
    differences.push_back(
        {place,
         compare(own, low.hasDrawn ? high.getByte(address) : own, changed, {}),
         own, changed});
    auto nearest = low.touched.lower_bound(address & ~slack);
    if (nearest == low.touched.end() || *nearest > (address | slack))
      differences.push_back({place + " is accessed, but the op leaves it alone",
                             Number::getBool(true)});
  }
  differences.push_back(
      {"a division or an access is undefined", replacement.isFault});

  Number isWrong = Number::getBool(false);
  for (const Difference &difference : differences)
    isWrong = isWrong | difference.isWrong;
  return isWrong & ~low.isFault;
}

void Trial::print(raw_ostream &os,
                  function_ref<APInt(const Number &)> resolve) const {
  auto spell = [&](const Bits &bits) {
    std::string text =
        "0x" + llvm::toString(resolve(bits.value), 16, /*Signed=*/false);
    if (APInt poison = resolve(bits.poison); !poison.isZero())
      text += poison.isAllOnes()
                  ? " (poison)"
                  : " (poison in 0x" +
                        llvm::toString(poison, 16, /*Signed=*/false) + ")";
    return text;
  };
  os << "on (" << llvm::join(llvm::map_to_vector(operands, spell), ", ")
     << "), ";
  for (const Difference &difference : differences) {
    if (resolve(difference.isWrong).isZero())
      continue;
    os << difference.place;
    if (difference.wanted.size())
      os << " is " << spell(difference.got) << ", not "
         << spell(difference.wanted);
    return;
  }
}

TestResult gmir::test(const Claim &claim, ArrayRef<BitsList> inputs,
                      uint64_t seed) {
  std::mt19937_64 random(seed);
  auto draw = [&](unsigned bits) -> Number {
    return bits ? pickLane(IntegerType::get(claim.op->getContext(), bits),
                           /*isFloat=*/false, random)
                : APInt::getZeroWidth();
  };
  TestResult result;
  for (auto [number, input] : llvm::enumerate(inputs)) {
    BitsList operands = input;
    if (!claim.root)
      Trial::placeAccesses(claim.op, operands, 1 + number % 3);
    Trial trial(claim, draw);
    std::optional<Number> isWrong = trial.findViolation(operands);
    result.numCompared += trial.hasCompared;
    result.obstacle = trial.obstacle;
    if (isWrong && isWrong->isKnownZero())
      continue;
    llvm::raw_string_ostream os(result.counterexample);
    if (isWrong)
      trial.print(os, [](const Number &known) { return *known; });
    break;
  }
  return result;
}

TestResult gmir::test(const Claim &claim, unsigned numInputs, uint64_t seed) {
  std::mt19937_64 random(seed);
  SmallVector<BitsList> inputs;
  while (inputs.size() < numInputs) {
    BitsList &operands = inputs.emplace_back(pickOperands(claim.op, random));
    // Equal operands are an edge case that chance would miss.
    if (inputs.size() % 16 == 0 && operands.size() > 1 &&
        claim.op->getOperand(0).getType() == claim.op->getOperand(1).getType())
      operands[1] = operands[0];
  }
  return test(claim, inputs, seed);
}
