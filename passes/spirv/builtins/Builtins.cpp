//===- Builtins.cpp - The built-in functions of OpenCL and HLSL -----------===//

#include "passes/spirv/builtins/Builtins.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

Term Call::lanewise(const Twine &function) const {
  SmallVector<Value> operands;
  for (unsigned i = 0; i < arguments.size(); ++i)
    operands.push_back(spread(i));
  return expander.create(Opcode::Lanewise, type, operands,
                         StringAttr::get(expander.getContext(), function));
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
  return fpcast(
      expander
          .call({Opcode::Intrinsic, own, stores ? Traits::none : Traits::pure},
                promote(type), operands)
          .front(),
      type);
}

Term Call::read(StringRef variable, int64_t outOfRange) const {
  constexpr int dimensions = 3;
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

/// Reads the name and the first parameter of an Itanium-mangled function.
static bool demangle(StringRef symbol, Call &call) {
  size_t length = 0;
  if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, length))
    return false;
  call.name = symbol.take_front(length);
  symbol = symbol.substr(length);
  while (true) {
    symbol = symbol.ltrim("PKVr");
    if (symbol.consume_front("U") && !symbol.consumeInteger(10, length))
      symbol = symbol.substr(length);
    else if (symbol.consume_front("Dv"))
      symbol = symbol.split('_').second;
    else
      break;
  }
  call.isSigned = symbol.find_first_of("htjmy") != 0;
  return true;
}

static bool isOfKind(char kind, Type type) {
  if (!type || kind == 'v')
    return !type && kind == 'v';
  switch (kind) {
  case 'f':
    return isa<FloatType>(getLaneType(type));
  case 'i':
    return isIntLike(type);
  case 'n':
    return isOfKind('f', type) || isOfKind('i', type);
  case 'p':
    return isa<PointerType>(type);
  default:
    return true;
  }
}

static bool fits(const Builtin &builtin, const Call &call) {
  StringRef kinds = builtin.signature.drop_front(2);
  return isOfKind(builtin.signature[0], call.type) &&
         kinds.size() <= call.arguments.size() &&
         llvm::all_of(llvm::zip(kinds, call.arguments),
                      [](auto pair) {
                        return isOfKind(std::get<0>(pair),
                                        std::get<1>(pair).getType());
                      }) &&
         llvm::any_of(llvm::split(builtin.names, ' '), [&](StringRef name) {
           return name.consume_back("*") ? call.name.starts_with(name)
                                         : call.name == name;
         });
}

/// Replaces `op` if one of `builtins` knows it.
static bool expand(Operation *op, const Call &call,
                   ArrayRef<Builtin> builtins) {
  const Builtin *builtin = llvm::find_if(
      builtins, [&](const Builtin &own) { return fits(own, call); });
  if (builtin == builtins.end())
    return false;
  Term result = builtin->expand(call);

  // A declaration may disagree with the built-in that it names.
  ScopedDiagnosticHandler silence(op->getContext(), [](Diagnostic &) {});
  ArrayRef<GenericOp> created = call.expander.getCreated();
  if ((call.type && (!result || getSizeInBits(result.getType()) !=
                                    getSizeInBits(call.type))) ||
      !llvm::all_of(created, [](GenericOp own) {
        return succeeded(own->getName().verifyInvariants(own));
      })) {
    for (GenericOp own : llvm::reverse(created))
      own.erase();
    return false;
  }
  if (call.type)
    op->getResult(0).replaceAllUsesWith(bitcast(result, call.type));
  op->erase();
  return true;
}

LogicalResult spv::expandBuiltins(ModuleOp module, const SPIRVTarget &target) {
  SymbolTable symbols(module);
  Expander expander(target);
  const Features &features = target.getFeatures();
  for (FuncOp func : module.getOps<FuncOp>()) {
    for (Operation &op : llvm::make_early_inc_range(func.getOps())) {
      if (!isa<CallOp, IntrinsicOp>(op))
        continue;
      expander.moveTo(&op);
      Call call = {expander,
                   features,
                   {},
                   {},
                   op.getNumResults() == 1 ? op.getResult(0).getType()
                                           : Type()};
      for (Value operand : op.getOperands())
        call.arguments.emplace_back(expander, operand);

      if (auto called = dyn_cast<CallOp>(op)) {
        // Any other declaration is left for the linker.
        if (!features.isShader && op.getNumResults() <= 1 &&
            symbols.lookup<FuncOp>(called.getCallee()).isExternal() &&
            demangle(called.getCallee(), call))
          expand(&op, call, getOpenCLBuiltins());
        continue;
      }
      StringRef name = call.name = cast<IntrinsicOp>(op).getInstr().getName();
      bool isExpanded = op.getNumResults() <= 1 &&
                        call.name.consume_front("llvm.spv.") &&
                        expand(&op, call, getShaderBuiltins());
      if (!isExpanded && name.starts_with("llvm."))
        return emitErrorAbout(&op, name + " is not supported for SPIR-V");
    }
  }
  return success();
}
