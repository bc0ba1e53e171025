//===- Builtins.cpp - The built-in functions of OpenCL and HLSL -----------===//

#include "passes/legalize/Steps.h"
#include "passes/spirv/Preparation.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

Term Call::lanewise(const Twine &function) const {
  SmallVector<Value> operands;
  for (unsigned i = 0; i < arguments.size(); ++i)
    operands.push_back(spread(i));
  return expander.create(Opcode::Lanewise, type, operands,
                         StringAttr::get(expander.getContext(), function),
                         flags);
}

Term Call::whole(const Twine &instruction) const {
  auto promote = [this](Type own) {
    bool isNarrow =
        isa<BFloat16Type>(getLaneType(own)) ||
        (getLaneType(own).isF16() && !(features.isShader && features.half));
    return isNarrow ? withLaneType(own, Float32Type::get(own.getContext()))
                    : own;
  };
  SmallVector<Arg> operands;
  for (Term argument : arguments)
    operands.push_back(fpcast(argument, promote(argument.getType())));
  bool stores = isa<PointerType>(arguments.back().getType());
  Term result = emit(instruction, promote(type), operands,
                     stores ? Traits::none : Traits::pure);
  Value(result).getDefiningOp<GenericOp>().setFlags(flags);
  return fpcast(result, type);
}

Term Call::read(StringRef variable) const {
  constexpr int dimensions = 3;
  bool hasDimensions = llvm::is_contained(
      {"GlobalInvocationId", "LocalInvocationId", "WorkgroupId", "GlobalOffset",
       "GlobalSize", "WorkgroupSize", "EnqueuedWorkgroupSize", "NumWorkgroups"},
      variable);
  bool isSize = hasDimensions || variable == "GlobalLinearId" ||
                variable == "LocalInvocationIndex";
  // A shader has its sizes only as constants.
  if (!type || (features.isShader && variable == "WorkgroupSize"))
    return {};
  Type lane = expander.getIntType(
      isSize && !features.isShader ? features.pointerBits : wordBits);
  Type own = hasDimensions ? getLanesOf(lane, dimensions)
             : variable.ends_with("Mask") && variable.starts_with("Subgroup")
                 ? getLanesOf(lane, 4)
             : variable == "FrontFacing" || variable == "HelperInvocation"
                 ? getBool()
             : type.isInteger() && !isBoolLike(type) ? lane
                                                     : type;
  Term value =
      emit("BuiltIn." + variable, own, {},
           variable == "HelperInvocation" ? Traits::removable : Traits::pure);
  if (!arguments.empty() && isVector(own) && type.isInteger()) {
    unsigned length = getNumLanes(own);
    int64_t outOfRange =
        variable.ends_with("Size") || variable == "NumWorkgroups";
    Term index = zext(arguments[0], wordBits);
    if (std::optional<APInt> known = getConstantBits(index))
      value = known->ult(length) ? getLanes(value, known->getZExtValue())
                                 : expander.constant(lane, outOfRange);
    else
      value = select(ult(index, length),
                     expander.create(Opcode::ExtractVectorElt, lane,
                                     {value, umin(index, length - 1)}),
                     outOfRange);
  }
  return isIntLike(type) && getNumLanes(type) == getNumLanes(value.getType())
             ? zext(value, getLaneBits(type))
             : value;
}

Term Call::emit(const Twine &instruction, Type result, ArrayRef<Arg> operands,
                Traits traits, ArrayRef<Type> pointees) const {
  SmallVector<Value> values;
  for (const Arg &operand : operands)
    values.push_back(operand.getTerm()
                         ? operand.getTerm()
                         : operand.as(expander, expander.getIntType(wordBits)));
  auto memory = llvm::map_to_vector(pointees, [](Type pointee) {
    return getAccess(MemoryFlags::load | MemoryFlags::store, pointee,
                     /*align=*/1);
  });
  std::string name = instruction.str();
  Terms results = expander.call(
      {Opcode::Intrinsic, name, traits, {}, /*immediatesFirst=*/false, memory},
      result ? ArrayRef(result) : ArrayRef<Type>(), values);
  return result ? results.front() : Term();
}

Term Call::forward(const Twine &instruction, ArrayRef<Arg> leading,
                   ArrayRef<Type> pointees) const {
  SmallVector<Arg> operands(leading);
  llvm::append_range(operands, arguments);
  return emit(instruction, type, operands, Traits::convergent, pointees);
}

std::optional<uint64_t> Call::getNumber(unsigned index) const {
  std::optional<APInt> bits = index < arguments.size()
                                  ? getConstantBits(arguments[index])
                                  : std::nullopt;
  return bits ? bits->tryZExtValue() : std::nullopt;
}

Term spv::getTruth(Term x) {
  if (x.bits() == 1)
    return x;
  return isIntLike(x.getType()) ? ne(x, 0) : fcmp(FloatPredicate::une, x, 0.0);
}

Term spv::dotProduct(const Call &call) {
  Type operands = call[0].getType();
  if (isVector(operands) && call.features.hasLanes(operands))
    return call.whole("Dot");
  return call.expander.create(Opcode::VecReduceFAdd, call.type,
                              fmul(call[0], call[1]));
}

Term spv::dotOfIntegers(const Call &call, bool isFirstSigned,
                        bool isSecondSigned) {
  Expander &expander = call.expander;
  Type bytes = VectorType::get(4, expander.getIntType(8)),
       word = expander.getIntType(wordBits);
  Terms factors = {call[0], call[1]};
  for (Term &factor : factors)
    factor = factor.getType() == word ? bitcast(factor, bytes) : factor;
  Type type = factors[0].getType();
  if (!isVector(type) || factors[1].getType() != type || !call.type.isInteger())
    return {};
  if (!isFirstSigned && isSecondSigned) {
    std::swap(factors[0], factors[1]);
    std::swap(isFirstSigned, isSecondSigned);
  }
  bool accumulates =
      call.arguments.size() > 2 && call[2].getType() == call.type;
  unsigned bits = getSizeInBits(call.type);

  if (call.features.allows("SPV_KHR_integer_dot_product") &&
      call.features.hasLanes(call.type) &&
      (type == bytes || call.features.hasLanes(type)) &&
      factors[0].bits() > 1 && factors[0].bits() <= bits) {
    SmallVector<Arg> operands;
    for (Term factor : factors)
      operands.push_back(type == bytes ? bitcast(factor, word) : factor);
    if (accumulates)
      operands.push_back(call[2]);
    if (type == bytes)
      operands.push_back(/*PackedVectorFormat4x8Bit=*/0);
    return call.emit(Twine(isSecondSigned  ? "S"
                           : isFirstSigned ? "SU"
                                           : "U") +
                         (accumulates ? "DotAccSat" : "Dot"),
                     call.type, operands, Traits::pure);
  }
  // Only the last sum may overflow, if that saturates.
  Term sum = expander.create(Opcode::VecReduceAdd, call.type,
                             extend(factors[0], bits, isFirstSigned) *
                                 extend(factors[1], bits, isSecondSigned));
  return accumulates ? intOp(isFirstSigned ? Opcode::SAddSat : Opcode::UAddSat,
                             sum, call[2])
                     : sum;
}

static bool fitsResult(Type own, Type wanted) {
  return own == wanted || (getSizeInBits(own) == getSizeInBits(wanted) &&
                           !holdsHandle(own) && !holdsHandle(wanted));
}

/// Replaces `op`, unless `builtin` is null or does not know it.
static bool expand(Operation *op, Call &call, const Builtin *builtin) {
  if (!builtin)
    return false;
  if (!builtin->alias.empty())
    call.name = builtin->alias;
  size_t numConditional = call.conditionalOps->size();
  Term result = builtin->expand(call);

  // A declaration may disagree with the built-in that it names.
  // Other threads share the context, and keep their errors.
  ScopedDiagnosticHandler silence(
      op->getContext(), [thread = llvm::get_threadid()](Diagnostic &) {
        return success(thread == llvm::get_threadid());
      });
  ArrayRef<GenericOp> created = call.expander.getCreated();
  if ((call.type && (!result || !fitsResult(result.getType(), call.type))) ||
      !llvm::all_of(created, [](GenericOp own) {
        return succeeded(own->getName().verifyInvariants(own));
      })) {
    for (GenericOp own : llvm::reverse(created))
      own.erase();
    call.conditionalOps->truncate(numConditional);
    return false;
  }
  if (call.type)
    op->getResult(0).replaceAllUsesWith(bitcast(result, call.type));
  op->erase();
  return true;
}

namespace {
class BuiltinExpander {
public:
  BuiltinExpander(ModuleOp module, const SPIRVTarget &target)
      : symbols(module), expander(target), features(target.getFeatures()) {}

  LogicalResult run(FuncOp func);

private:
  /// What a declaration stands for.
  struct Meaning {
    const Builtin *builtin = nullptr;
    StringRef name;
    Parameters parameters;
  };

  LogicalResult expandCall(CallOp op, Call &call);
  LogicalResult expandIntrinsic(IntrinsicOp op, Call &call);

  SymbolTable symbols;
  Expander expander;
  const Features &features;
  DenseMap<Operation *, Meaning> meanings;
};
} // namespace

/// These come from a front end, which does not mangle them.
static bool isReserved(StringRef name) { return name.starts_with("__"); }

static const Builtin *findFunction(const Call &call) {
  for (ArrayRef<Builtin> builtins : {getOpenCLBuiltins(), getGroupBuiltins(),
                                     getImageBuiltins(), getObjectBuiltins()})
    if (const Builtin *builtin = findBuiltin(builtins, call.name, call))
      return builtin;
  return nullptr;
}

LogicalResult BuiltinExpander::expandCall(CallOp op, Call &call) {
  auto callee = symbols.lookup<FuncOp>(op.getCallee());
  if (!callee.isExternal() || op.getNumResults() > 1)
    return success();
  auto [entry, isNew] = meanings.try_emplace(callee);
  Meaning &meaning = entry->second;
  if (isNew)
    meaning.name =
        demangle(callee.getName(), op.getContext(), meaning.parameters);
  call.name = meaning.name;
  bool isDescribed = meaning.parameters.size() == call.arguments.size() &&
                     callee.getName().starts_with("_Z");
  if (isDescribed)
    call.parameters = meaning.parameters;
  call.isSigned = call.parameters.empty() || call.parameters.front().isSigned;

  // The linker cannot know an instruction.
  if (call.name.consume_front("__spirv_") && !call.name.empty() &&
      (llvm::isUpper(call.name.front()) || call.name.starts_with("ocl_")))
    return expand(op, call, findInstructionBuiltin(call))
               ? success()
               : emitErrorAbout(op, "the built-in '" +
                                        llvm::demangle(callee.getName()) +
                                        "' is not supported");
  call.name = meaning.name;
  if (isNew && (isReserved(call.name) || (isDescribed && !features.isShader)))
    meaning.builtin = findFunction(call);
  expand(op, call, meaning.builtin);
  return success();
}

LogicalResult BuiltinExpander::expandIntrinsic(IntrinsicOp op, Call &call) {
  StringRef name = call.name = op.getInstr().getName();
  if (!call.name.consume_front("llvm.") ||
      (features.isShader && name == bufferSizeIntrinsic))
    return success();
  call.name.consume_front("spv.");
  if (op.getNumResults() <= 1 &&
      expand(op, call, findBuiltin(getShaderBuiltins(), call.name, call)))
    return success();
  return emitErrorAbout(op, name + " is not supported for SPIR-V");
}

LogicalResult BuiltinExpander::run(FuncOp func) {
  SmallVector<std::pair<GenericOp, Value>> conditionalOps;
  for (Operation &op : llvm::make_early_inc_range(func.getOps())) {
    if (!isa<CallOp, IntrinsicOp>(op))
      continue;
    expander.moveTo(&op);
    Call call = {expander, features};
    if (op.getNumResults() == 1)
      call.type = op.getResult(0).getType();
    call.conditionalOps = &conditionalOps;
    if (auto generic = dyn_cast<GenericOp>(op))
      call.flags = generic.getFlags();
    for (Value operand : op.getOperands())
      call.arguments.emplace_back(expander, operand);
    auto called = dyn_cast<CallOp>(op);
    if (failed(called ? expandCall(called, call)
                      : expandIntrinsic(cast<IntrinsicOp>(op), call)))
      return failure();
  }
  for (auto [op, condition] : llvm::reverse(conditionalOps))
    runOnlyIf(op, condition);
  return success();
}

LogicalResult spv::expandBuiltins(ModuleOp module, const SPIRVTarget &target) {
  BuiltinExpander expander(module, target);
  for (FuncOp func : module.getOps<FuncOp>())
    if (failed(expander.run(func)))
      return failure();
  return success();
}
