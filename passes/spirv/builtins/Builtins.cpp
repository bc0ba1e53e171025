//===- Builtins.cpp - The built-in functions of OpenCL and HLSL -----------===//

#include "passes/spirv/builtins/Builtins.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Branches.h"
#include "passes/spirv/builtins/Call.h"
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
  SmallVector<Value> operands;
  for (Term argument : arguments)
    operands.push_back(fpcast(argument, promote(argument.getType())));
  std::string own = instruction.str();
  bool stores = isa<PointerType>(operands.back().getType());
  Term result =
      expander
          .call({Opcode::Intrinsic, own, stores ? Traits::none : Traits::pure},
                promote(type), operands)
          .front();
  Value(result).getDefiningOp<GenericOp>().setFlags(flags);
  return fpcast(result, type);
}

Term Call::read(StringRef variable) const {
  constexpr int dimensions = 3;
  int64_t outOfRange =
      variable.ends_with("Size") || variable == "NumWorkgroups";
  bool isSize = !features.isShader && !variable.contains("Subgroup") &&
                variable != "WorkDim";
  Type lane = expander.getIntType(isSize ? features.pointerBits : wordBits);
  std::string own = ("BuiltIn." + variable).str();
  Term value =
      expander
          .call({Opcode::Intrinsic, own},
                getLanesOf(lane, arguments.empty() ? 1 : dimensions), {})
          .front();
  if (!arguments.empty()) {
    Term index = zext(arguments[0], wordBits);
    if (std::optional<APInt> known = getConstantBits(index))
      value = known->ult(dimensions) ? getLanes(value, known->getZExtValue())
                                     : expander.constant(lane, outOfRange);
    else
      value = select(ult(index, dimensions),
                     expander.create(Opcode::ExtractVectorElt, lane,
                                     {value, umin(index, dimensions - 1)}),
                     outOfRange);
  }
  return zext(value, getLaneBits(type));
}

Term spv::dotProduct(const Call &call) {
  Type operands = call[0].getType();
  if (isVector(operands) && call.features.hasLanes(operands))
    return call.whole("Dot");
  return call.expander.create(Opcode::VecReduceFAdd, call.type,
                              fmul(call[0], call[1]));
}

/// Replaces `op`, unless `builtin` is null or does not know it.
static bool expand(Operation *op, const Call &call, const Builtin *builtin) {
  if (!builtin)
    return false;
  size_t numConditional = call.conditionalOps->size();
  Term result = builtin->expand(call);

  // A declaration may disagree with the built-in that it names.
  // Other threads share the context, and keep their errors.
  ScopedDiagnosticHandler silence(
      op->getContext(), [thread = llvm::get_threadid()](Diagnostic &) {
        return success(thread == llvm::get_threadid());
      });
  ArrayRef<GenericOp> created = call.expander.getCreated();
  if ((call.type && (!result || getSizeInBits(result.getType()) !=
                                    getSizeInBits(call.type))) ||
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
    bool isSigned = true;
  };

  LogicalResult expandCall(CallOp op, Call &call);
  LogicalResult expandIntrinsic(IntrinsicOp op, Call &call);

  SymbolTable symbols;
  Expander expander;
  const Features &features;
  DenseMap<Operation *, Meaning> meanings;
};
} // namespace

LogicalResult BuiltinExpander::expandCall(CallOp op, Call &call) {
  auto callee = symbols.lookup<FuncOp>(op.getCallee());
  if (!callee.isExternal())
    return success();
  auto [entry, isNew] = meanings.try_emplace(callee);
  Meaning &meaning = entry->second;
  if (isNew && (!features.isShader || callee.getName().contains("__spirv_")) &&
      op.getNumResults() <= 1) {
    Parameters parameters;
    call.name = demangle(callee.getName(), op.getContext(), parameters);
    if (!call.name.empty() && parameters.size() == call.arguments.size())
      meaning = {findBuiltin(getOpenCLBuiltins(), call, parameters), call.name,
                 parameters.empty() || parameters.front().isSigned};
  }
  call.name = meaning.name;
  call.isSigned = meaning.isSigned;
  // Any other declaration is left for the linker, which cannot know these.
  if (expand(op, call, meaning.builtin) ||
      !callee.getName().contains("__spirv_"))
    return success();
  return emitErrorAbout(op, "the built-in '" +
                                llvm::demangle(callee.getName()) +
                                "' is not supported");
}

LogicalResult BuiltinExpander::expandIntrinsic(IntrinsicOp op, Call &call) {
  StringRef name = call.name = op.getInstr().getName();
  if (!name.starts_with("llvm.") ||
      (op.getNumResults() <= 1 && call.name.consume_front("llvm.spv.") &&
       expand(op, call, findBuiltin(getShaderBuiltins(), call, {}))))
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
