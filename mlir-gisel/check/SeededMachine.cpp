//===- SeededMachine.cpp - Runs any function on its own -------------------===//

#include "mlir-gisel/check/SeededMachine.h"
#include "mlir-gisel/run/AMDGPUOps.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::stable_hash_combine;

Number SeededMachine::getGarbage(unsigned bits) {
  return options.garbage > 1
             ? Evaluator::getGarbage(bits)
             : Number::getZero(bits).like(options.garbage ? -1 : 0);
}

/// No step changes the blocks, so each run is cut at the same point.
bool SeededMachine::mayContinue() {
  constexpr unsigned maxBlocks = 400;
  return ++numBlocks <= maxBlocks;
}

/// Counts and indices should be small, and floats moderate, now and then.
uint32_t SeededMachine::getWord(uint64_t source, uint64_t index) const {
  constexpr uint32_t signAndFraction = 0x81ffffff, half = 0x3f000000;
  uint64_t bits = stable_hash_combine(options.seed, source, index);
  // The even seeds keep to one kind of word.
  uint64_t kind = options.seed % 2 ? bits >> 32 : options.seed / 2;
  return kind % 3 == 0   ? bits % 5
         : kind % 3 == 1 ? (bits & signAndFraction) + half
                         : bits;
}

Bits SeededMachine::invent(Type type, uint64_t source) const {
  unsigned size = isa<RegisterType>(type) ? wordBits : getSizeInBits(type);
  // An address is aligned, and far from the others and from either end.
  if (isa<PointerType>(type))
    return APInt(64, (stable_hash_combine(options.seed, source) % 0x4000 + 1)
                         << 16)
        .zextOrTrunc(size);
  APInt bits(llvm::alignTo(size, wordBits), 0);
  for (unsigned at = 0; at < size; at += wordBits)
    bits.insertBits(getWord(source, at), at, wordBits);
  return bits.zextOrTrunc(size);
}

uint64_t SeededMachine::hash(Attribute attribute, ArrayRef<Bits> inputs) {
  auto [entry, isNew] = hashes.try_emplace(attribute);
  if (isNew && attribute)
    entry->second = llvm::xxh3_64bits(llvm::to_string(attribute));
  SmallVector<uint64_t> words = {entry->second};
  for (const Bits &input : inputs)
    llvm::append_range(
        words, ArrayRef(input.value->getRawData(), input.value->getNumWords()));
  return stable_hash_combine(words);
}

/// Visits each run of `part`: its start in the value, in the part, and length.
static void
forEachShare(const Part &part,
             function_ref<void(unsigned, unsigned, unsigned)> visit) {
  unsigned length = part.length / part.getNumShares();
  for (unsigned i = 0; i < part.getNumShares(); ++i)
    visit(part.offset + i * length, i * getLaneBits(part.type), length);
}

BitsList SeededMachine::receive(TypeRange types, uint64_t source) const {
  BitsList values;
  for (Type type : types) {
    Bits &whole = values.emplace_back(APInt::getZero(getSizeInBits(type)));
    for (const Part &part : target.getLayout(type)) {
      Bits held = invent(part.type, ++source);
      forEachShare(part,
                   [&](unsigned inWhole, unsigned inPart, unsigned length) {
                     whole.insert(inWhole, held.extract(inPart, length));
                   });
    }
  }
  return values;
}

void SeededMachine::send(Location loc, TypeRange types, ArrayRef<Bits> values) {
  for (auto [type, whole] : llvm::zip(types, values)) {
    for (const Part &part : target.getLayout(type)) {
      Bits held(getGarbage(getSizeInBits(part.type)));
      forEachShare(part, [&, &whole = whole](unsigned inWhole, unsigned inPart,
                                             unsigned length) {
        held.insert(inPart, whole.extract(inWhole, length));
      });
      behaviour.outputs.push_back({loc, held});
    }
  }
}

/// Rejects what no object could hold.
static LogicalResult checkAccess(const Bits &pointer, uint64_t size) {
  constexpr uint64_t maxBytes = 1 << 20;
  return success(!pointer.hasPoison() && size <= maxBytes &&
                 (*pointer.value + size).uge(*pointer.value));
}

FailureOr<Bits> SeededMachine::load(Operation *, unsigned, const Bits &pointer,
                                    uint64_t size, uint64_t) {
  if (failed(checkAccess(pointer, size)))
    return failure();
  Bits bits(APInt::getZero(8 * size));
  for (uint64_t i = 0, address = pointer.value.zext(64)->getZExtValue();
       i < size; ++i, ++address) {
    auto stored = behaviour.memory.find(address);
    bits.insert(8 * i,
                stored != behaviour.memory.end()
                    ? stored->second.bits
                    : Bits(APInt(8, getWord(0, address / 4) >> address % 4 * 8 &
                                        0xff)));
  }
  return bits;
}

LogicalResult SeededMachine::store(Operation *op, unsigned, const Bits &pointer,
                                   const Bits &bits, uint64_t) {
  for (unsigned i = 0; i < bits.size() / 8; ++i)
    behaviour.memory.insert_or_assign(
        pointer.value.zext(64)->getZExtValue() + i,
        Behaviour::Output{op->getLoc(), bits.extract(8 * i, 8)});
  return checkAccess(pointer, bits.size() / 8);
}

FailureOr<Effect> SeededMachine::execute(Operation *op, Opcode, InstrAttr instr,
                                         ArrayRef<Bits> operands) {
  size_t moment = behaviour.outputs.size();
  if (instr.getName()) {
    BitsList inputs = getInputs(instr, operands, [&](StringRef name) {
      return invent(IntegerType::get(op->getContext(), wordBits),
                    llvm::xxh3_64bits(name) + moment);
    });
    if (std::optional<FailureOr<Effect>> effect =
            runAMDGPUInstr(*this, op, instr, inputs))
      return *effect;
    // No lane lies below the only one.
    if (instr.getName().getValue().starts_with("llvm.amdgcn.mbcnt."))
      return Effect{{operands.back()}};
    // With one lane, such an intrinsic may as well give its operand.
    if (op->getNumResults() == 1 && target.canSplitIntrinsic(instr.getName()))
      for (auto [type, bits] : llvm::zip(op->getOperandTypes(), operands))
        if (type == op->getResult(0).getType())
          return Effect{{bits}};
  }

  if (!instr.is(Traits::pure | Traits::removable))
    for (const Bits &operand : operands)
      behaviour.outputs.push_back({op->getLoc(), operand});
  Effect effect;
  uint64_t source =
      hash(instr, operands) + (instr.is(Traits::pure) ? 0 : moment);
  for (Value result : op->getResults().take_front(instr.getNumResults()))
    effect.results.push_back(invent(result.getType(), ++source));
  effect.returns = isa<TerminatorOp>(op) && op->getNumSuccessors() == 0;
  return effect;
}

FailureOr<BitsList> SeededMachine::runOp(Operation *op,
                                         ArrayRef<Bits> operands) {
  if (options.observe)
    options.observe(op, operands);
  if (isa<CallOp>(op)) {
    send(op->getLoc(), op->getOperandTypes(), operands);
    return receive(op->getResultTypes(),
                   stable_hash_combine(behaviour.outputs.size(), numBlocks));
  }
  if (isa<AddressOfOp, AddrSpaceCastOp, AllocaOp, DynStackAllocOp, ElementPtrOp,
          LanewiseOp, GroupMoveOp, GroupReduceOp>(op))
    return BitsList{invent(op->getResult(0).getType(),
                           hash(cast<GenericOp>(op).getPayload(), operands))};

  FailureOr<BitsList> results = Interpreter::runOp(op, operands);
  if (succeeded(results) && !options.tracksPoison)
    for (Bits &result : *results)
      result.poison = result.poison.like(0);
  return results;
}

std::optional<Behaviour> SeededMachine::run(FuncOp func, const Target &target,
                                            const Options &options) {
  ScopedDiagnosticHandler silence(func.getContext(), [](Diagnostic &) {});
  SeededMachine machine(target, options);
  machine.modes = target.getModes();
  FailureOr<BitsList> results =
      machine.runBody(func, machine.receive(func.getArgumentTypes(), 0));
  if (failed(results))
    return std::nullopt;
  machine.send(func.getLoc(), func.getResultTypes(), *results);
  return std::move(machine.behaviour);
}
