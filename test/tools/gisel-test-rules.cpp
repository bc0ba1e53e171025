//===- gisel-test-rules.cpp - Runs each op before and after legalization --===//
//
// Tries every opcode without side effects on every combination of some awkward
// types. Each op that verifies is legalized alone, and then interpreted in both
// forms. This reaches the opcodes and float types that LLVM IR does not.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/run/AMDGPUMachine.h"
#include "mlir/IR/Verifier.h"
#include "passes/Legalizer.h"
#include "passes/legalize/Expander.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

#include <cmath>
#include <set>

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
namespace cl = llvm::cl;

static cl::opt<std::string> triple("triple", cl::init("amdgcn-amd-amdhsa"));
static cl::opt<std::string> cpu("cpu");
static cl::opt<std::string> features("features");
static cl::opt<std::string> modeList("modes", cl::init("none"));
static cl::opt<std::string> only("only", cl::desc("One mnemonic"));
static cl::opt<unsigned> every("every", cl::init(1),
                               cl::desc("Keep every Nth op"));
static cl::opt<unsigned> numInputs("inputs", cl::init(12));

namespace {
class Sweep {
public:
  explicit Sweep(MLIRContext &context);

  void checkOpcode(Opcode opcode);
  int report() const;

private:
  SmallVector<Attribute> getPayloads(Opcode opcode, Type type);
  void checkTypes(Opcode opcode, ArrayRef<Type> types);
  void checkOp(GenericOp op);
  FuncOp wrap(GenericOp op, ModuleOp module);
  APInt pickLane(Opcode opcode, Type type, bool isFloat);
  bool agrees(GenericOp op, Type type, const Bits &wanted, const APInt &got);

  MLIRContext &context;
  OpBuilder builder;
  Legalizer legalizer;
  Evaluator garbage{1};
  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed)
  std::string lastError;
  ScopedDiagnosticHandler handler;
  unsigned numSeen = 0, numChecked = 0, numCompared = 0, numFailed = 0;
  std::set<StringRef> withoutRule;
};
} // namespace

Sweep::Sweep(MLIRContext &context)
    : context(context), builder(&context),
      handler(&context,
              [this](Diagnostic &error) { lastError = error.str(); }) {}

static bool readsFloats(Opcode opcode) {
  StringRef name = getInfo(opcode).mnemonic;
  return (name.starts_with("f") &&
          !llvm::is_contained({FShl, FShr, Freeze}, opcode)) ||
         (name.contains("_f") && opcode != ConstantFoldBarrier) ||
         name.starts_with("intrinsic_") || name.ends_with("round");
}

/// Whether integers stand for floats in `op`, as only imported MIR needs.
static bool hasUntypedFloats(GenericOp op) {
  Opcode opcode = op.getOpcode();
  return (readsFloats(opcode) && isIntLike(op->getOperand(0).getType())) ||
         (llvm::is_contained({FPExt, FPTrunc, UIToFP, SIToFP}, opcode) &&
          isIntLike(op->getResult(0).getType()));
}

APInt Sweep::pickLane(Opcode opcode, Type type, bool isFloat) {
  // These may round in any order, so they get numbers that need no rounding.
  if (opcode == VecReduceFAdd || opcode == VecReduceFMul)
    return encodeFloat(APFloat(static_cast<double>(random() % 7)), type,
                       FloatModes::none);
  unsigned bits = getSizeInBits(type), roll = random() % 8;
  APInt any = garbage.getGarbage(bits);
  if (isFloat && roll < 6) {
    const double special[] = {0.0, 1.0, 0.5, 2.5, 3.0, HUGE_VAL, NAN, 1e-40};
    double number = roll < 2
                        ? special[random() % std::size(special)]
                        : std::ldexp(random() % (roll < 4 ? 512 : 1U << 31),
                                     static_cast<int>(random() % 40) - 34);
    return encodeFloat(APFloat(random() % 3 ? number : -number), type,
                       FloatModes::none);
  }
  const APInt edges[] = {APInt::getZero(bits), APInt::getAllOnes(bits),
                         APInt::getSignedMinValue(bits),
                         APInt::getSignedMaxValue(bits)};
  if (roll == 0)
    return edges[random() % std::size(edges)];
  if (roll < 3)
    return {bits, random() % 70, /*isSigned=*/false, /*implicitTrunc=*/true};
  return roll < 6 ? any.ashr(random() % bits) : any;
}

/// How far an approximate op may be off: relatively, then absolutely.
static std::pair<double, double> getTolerance(GenericOp op, Type lane) {
  int precision = APFloat::semanticsPrecision(getFloatSemantics(lane));
  double unit = std::ldexp(1.0, 1 - precision);
  double tiny = toDouble(APFloat::getSmallest(getFloatSemantics(lane)));
  Opcode opcode = op.getOpcode();
  // As Vulkan's own exp, this loses accuracy as its operand grows.
  if (opcode == FExp10 && llvm::Triple(triple).isSPIRVLogical())
    return {std::max(unit, 0x1p-16), tiny};
  if (llvm::is_contained({FExp, FExp2, FExp10, FLog, FLog2, FLog10}, opcode))
    return {2 * unit, tiny};
  if (llvm::is_contained({FPow, FPowI}, opcode))
    return {std::max(unit, 0x1p-15), tiny};
  if (llvm::is_contained({FSin, FCos, FSinCos}, opcode))
    return {unit, 0x1p-12};
  return {0, 0};
}

bool Sweep::agrees(GenericOp op, Type type, const Bits &wanted,
                   const APInt &got) {
  Opcode opcode = op.getOpcode();
  Type lane = getLaneType(type);
  unsigned bits = getSizeInBits(lane);
  bool isFloat = isFloatLike(lane) && readsFloats(opcode) &&
                 lane == getLaneType(op->getOperand(0).getType()) &&
                 !getInfo(opcode).mnemonic.starts_with("fpto");
  isFloat |= opcode == FPExt || opcode == FPTrunc;
  for (unsigned at = 0; at < wanted.size(); at += bits) {
    Bits own = wanted.extract(at, bits);
    APInt other = got.extractBits(bits, at);
    if (own.hasPoison() || own.value == other)
      continue;
    if (!isFloat)
      return false;
    // Where denormals may be flushed, they need not be.
    FloatModes modes = symbolizeFloatModes(modeList).value_or(FloatModes::none);
    APFloat x = decodeFloat(own.value, lane, modes),
            y = decodeFloat(other, lane, modes);
    if ((x.isNaN() && y.isNaN()) || x.bitwiseIsEqual(y))
      continue;
    auto [relative, absolute] = getTolerance(op, lane);
    if (relative == 0 || !(std::abs(toDouble(x) - toDouble(y)) <=
                           relative * std::abs(toDouble(x)) + absolute))
      return false;
  }
  return true;
}

/// A function of `op` alone.
FuncOp Sweep::wrap(GenericOp op, ModuleOp module) {
  builder.setInsertionPointToEnd(module.getBody());
  auto func = FuncOp::create(
      builder, op.getLoc(), "f",
      builder.getFunctionType(op->getOperandTypes(), op->getResultTypes()),
      /*sym_visibility=*/{}, /*arg_attrs=*/{}, /*res_attrs=*/{},
      TargetAttr::get(&context, triple, cpu, features),
      builder.getStringAttr(modeList));
  builder.setInsertionPointToEnd(func.addEntryBlock());
  Operation *copy = builder.clone(*op);
  copy->setOperands(func.getArguments());
  ReturnOp::create(builder, op.getLoc(), copy->getResults());
  return func;
}

/// Whether the op's result on these operands is left open, or is far outside
/// the range in which the hardware's approximation is meant to hold.
static bool isOpen(GenericOp op, ArrayRef<Bits> operands) {
  Opcode opcode = op.getOpcode();
  for (auto [type, operand] :
       llvm::zip_equal(op->getOperandTypes(), operands)) {
    if (!readsFloats(opcode) || type != op->getOperand(0).getType())
      continue;
    for (unsigned at = 0, bits = getLaneBits(type); at < operand.size();
         at += bits) {
      APFloat x(getFloatSemantics(type), operand.value.extractBits(bits, at));
      if (x.isSignaling() ||
          (llvm::is_contained({FSin, FCos, FSinCos}, opcode) &&
           std::abs(toDouble(x)) > 256))
        return true;
    }
  }
  return opcode == FPowI && operands[1].value.getSignificantBits() > 8;
}

/// Visits each run of `part`: its start in the value, in the part, and length.
static void
forEachShare(const Part &part,
             function_ref<void(unsigned, unsigned, unsigned)> visit) {
  unsigned length = part.length / part.getNumShares();
  for (unsigned i = 0; i < part.getNumShares(); ++i)
    visit(part.offset + i * length, i * getLaneBits(part.type), length);
}

void Sweep::checkOp(GenericOp op) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(op.getLoc());
  FuncOp func = wrap(op, *module);
  auto fail = [&](const Twine &problem) {
    ++numFailed;
    llvm::outs() << "FAILED " << Key::of(op) << ": " << problem << '\n';
  };
  Status status = legalizer.run(func);
  if (status == Status::MissingRule) {
    if (!llvm::Triple(triple).isSPIRV() || !hasUntypedFloats(op))
      withoutRule.insert(getInfo(op.getOpcode()).mnemonic);
    return;
  }
  ++numChecked;
  if (status != Status::Success || failed(verify(func)))
    return fail(lastError);

  // Only a driver knows what these compute.
  if (!func.getOps<LanewiseOp>().empty())
    return;

  const Target &target = *legalizer.getTarget(func);
  AMDGPUMachine machine(*module, nullptr, numChecked, UINT64_MAX);
  for (unsigned input = 0; input < numInputs; ++input) {
    BitsList operands, parts;
    for (Type type : op->getOperandTypes()) {
      Bits &bits = operands.emplace_back(APInt::getZero(getSizeInBits(type)));
      bool isFloat =
          readsFloats(op.getOpcode()) &&
          getLaneType(type) == getLaneType(op->getOperand(0).getType());
      for (unsigned at = 0; at < bits.size(); at += getLaneBits(type))
        bits.insert(at, pickLane(op.getOpcode(), getLaneType(type), isFloat));
      for (const Part &part : target.getLayout(type)) {
        Bits &held =
            parts.emplace_back(garbage.getGarbage(getSizeInBits(part.type)));
        forEachShare(part,
                     [&](unsigned inWhole, unsigned inPart, unsigned length) {
                       held.insert(inPart, bits.extract(inWhole, length));
                     });
      }
    }

    // An evaluator that has drawn garbage has met an unspecified result.
    Evaluator reference(0), untouched(0);
    reference.modes = func.getFloatModes();
    FailureOr<BitsList> wanted = reference.evaluate(op, operands);
    if (failed(wanted) || isOpen(op, operands) ||
        reference.getGarbage(64) != untouched.getGarbage(64))
      continue;
    FailureOr<BitsList> got = machine.call(func, parts);
    if (failed(got))
      return fail(lastError);

    ++numCompared;
    ArrayRef<Bits> rest = *got;
    for (auto [type, expected] :
         llvm::zip_equal(op->getResultTypes(), *wanted)) {
      Bits whole(APInt::getZero(expected.size()));
      for (const Part &part : target.getLayout(type)) {
        const Bits &held = rest.consume_front();
        forEachShare(part,
                     [&](unsigned inWhole, unsigned inPart, unsigned length) {
                       whole.insert(inWhole, held.extract(inPart, length));
                     });
      }
      if (!whole.hasPoison() && agrees(op, type, expected, whole.value))
        continue;
      auto hex = [](const Bits &bits) {
        return llvm::toString(bits.value, 16, false);
      };
      return fail(llvm::join(llvm::map_to_vector(operands, hex), ", ") +
                  " gives " + (whole.hasPoison() ? "poison" : hex(whole)) +
                  ", not " + hex(expected));
    }
  }
}

SmallVector<Attribute> Sweep::getPayloads(Opcode opcode, Type type) {
  SmallVector<Attribute> payloads;
  if (opcode == ICmp) {
    for (unsigned i = 0; i <= getMaxEnumValForIntPredicate(); ++i)
      payloads.push_back(
          IntPredicateAttr::get(&context, static_cast<IntPredicate>(i)));
  } else if (opcode == FCmp) {
    for (FloatPredicate predicate : {FloatPredicate::olt, FloatPredicate::une})
      payloads.push_back(FloatPredicateAttr::get(&context, predicate));
  } else if (opcode == IsFPClass) {
    for (int64_t mask : {0x155, 0x2aa, 0x0f3})
      payloads.push_back(builder.getI64IntegerAttr(mask));
  } else {
    // No payload, or else an immediate.
    int64_t bits = getLaneBits(type);
    payloads = {Attribute(), builder.getI64IntegerAttr(1 + bits / 3),
                builder.getI64IntegerAttr(bits)};
  }
  return payloads;
}

void Sweep::checkTypes(Opcode opcode, ArrayRef<Type> types) {
  const OpcodeInfo &info = getInfo(opcode);
  auto &dialect = *context.getLoadedDialect<GMIRDialect>();
  for (unsigned shape = 0; shape < 6; ++shape) {
    Block arguments;
    SmallVector<Type> results;
    for (unsigned i = 0; i <= shape % 3; ++i)
      arguments.addArgument(types[info.getOperandTypeIndex(i)],
                            builder.getUnknownLoc());
    for (unsigned i = 0; i <= shape / 3; ++i)
      results.push_back(types[info.getResultTypeIndex(i)]);
    for (Attribute payload : getPayloads(opcode, types[0])) {
      OwningOpRef<GenericOp> op =
          createOp(dialect, builder.getUnknownLoc(), opcode, results,
                   arguments.getArguments(), payload);
      if (op->getPayload() == payload &&
          succeeded(op.get()->getName().verifyInvariants(*op)) &&
          numSeen++ % every == 0)
        checkOp(*op);
    }
  }
}

void Sweep::checkOpcode(Opcode opcode) {
  const OpcodeInfo &info = getInfo(opcode);
  // These need memory or another kind of payload; the generated kernels have
  // them. A hint holds only for some operands.
  if (info.isMachineOp() || info.typeIndices.ends_with("=") ||
      info.mnemonic.starts_with("atomic") ||
      info.mnemonic.starts_with("assert") ||
      llvm::is_contained({Load, ZExtLoad, SExtLoad, Store, DynStackAlloc,
                          Constrain, Repack, ShuffleVector, ExtractValue,
                          InsertValue, Lanewise, ElementPtr, FPTruncRound,
                          AddrSpaceCast},
                         opcode))
    return;

  SmallVector<Type> lanes = {builder.getF16Type(),
                             builder.getBF16Type(),
                             builder.getF32Type(),
                             builder.getF64Type(),
                             PointerType::get(&context, 1, 64),
                             PointerType::get(&context, 3, 32)};
  for (unsigned bits : {1, 7, 8, 16, 24, 32, 48, 64, 96, 130})
    lanes.push_back(builder.getIntegerType(bits));
  SmallVector<Type> all = lanes;
  for (int64_t length : {1, 3})
    for (Type lane : lanes)
      all.push_back(VectorType::get(length, lane));

  for (Type first : all)
    for (Type second : info.typeIndices.contains('1') ? all : ArrayRef(first))
      checkTypes(opcode,
                 {first, second, builder.getIntegerType(numSeen % 2 ? 32 : 7)});
}

int Sweep::report() const {
  llvm::outs() << "no rule for some type: " << llvm::join(withoutRule, " ")
               << '\n'
               << numChecked << " ops, " << numCompared << " results compared, "
               << numFailed << " failed\n";
  return numFailed || !numCompared;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(argc, argv);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GMIRDialect>();
  context.printOpOnDiagnostic(false);
  Sweep sweep(context);
  for (const OpcodeInfo &info : getOpcodeInfos())
    if (only.empty() || info.mnemonic == only)
      sweep.checkOpcode(info.opcode);
  return sweep.report();
}
