//===- Signatures.cpp - Tells a built-in from its namesakes ---------------===//

#include "passes/spirv/Images.h"
#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

/// Reads text such as `unsigned int vector[4] const AS1*`. The type is null for
/// a type of the user's.
static Parameter parseParameter(StringRef text, MLIRContext *context) {
  Builder builder(context);
  Parameter parameter;
  parameter.isSigned = !text.consume_front("unsigned ");
  text.consume_front("signed ");
  text.consume_back("*");
  auto [name, qualifiers] = text.split(' ');
  if (qualifiers.find_first_of("*&(") != StringRef::npos)
    return {};
  parameter.isSigned &= !name.starts_with("memory_");
  if (name.starts_with("ocl_") || name == "void")
    return {builder.getNoneType()};
  parameter.type =
      llvm::StringSwitch<Type>(name)
          .Case("bool", builder.getI1Type())
          .Case("char", builder.getI8Type())
          .Case("short", builder.getI16Type())
          .Cases({"int", "memory_order", "memory_scope"}, builder.getI32Type())
          .Case("long", builder.getI64Type())
          .Cases({"half", "_Float16"}, builder.getF16Type())
          .Case("float", builder.getF32Type())
          .Case("double", builder.getF64Type())
          .Default({});
  unsigned length = 0;
  if (parameter.type && qualifiers.consume_front("vector[") &&
      !qualifiers.consumeInteger(10, length) && length)
    parameter.type = VectorType::get(length, parameter.type);
  return parameter;
}

StringRef spv::demangle(StringRef symbol, MLIRContext *context,
                        Parameters &parameters) {
  StringRef rest = symbol;
  size_t length = 0;
  if (!rest.consume_front("_Z"))
    return symbol.split('.').first;
  if (rest.consumeInteger(10, length))
    return {};
  StringRef name = rest.take_front(length);
  std::string whole = llvm::demangle(symbol);
  // Only SPIR-V's own functions may be templates, or take a bool.
  bool isInstruction = name.starts_with("__spirv_");
  StringRef list = whole;
  if (!list.consume_back(")") ||
      !(isInstruction || list.starts_with((name + "(").str())))
    return isInstruction ? name : "";
  for (StringRef text : llvm::split(list.split('(').second, ", ")) {
    if (text.empty())
      continue;
    Type type = parameters.emplace_back(parseParameter(text, context)).type;
    if (!isInstruction && (!type || isBoolLike(type)))
      return {};
  }
  return name;
}

static bool isOfKind(char kind, Type type) {
  if (!type || kind == 'v')
    return !type && kind == 'v';
  if (kind == 'x' || kind == 'h')
    return kind == 'x' || isa<HandleType>(type);
  if (kind == 'p')
    return isa<PointerType>(type);
  bool isFloat = isa<FloatType>(getLaneType(type));
  return kind == 'f'   ? isFloat
         : kind == 'i' ? isIntLike(type)
                       : isFloat || isIntLike(type);
}

/// Whether the argument `index` of `call` is as the letter `kind` says.
static bool fits(char kind, const Call &call, unsigned index) {
  ArrayRef<Parameter> parameters = call.parameters;
  Type type = call[index].getType(), first = call[0].getType();
  // What a built-in stores or returns.
  Type data = call.type ? call.type : first;
  bool hasFirstSign = parameters.empty() ||
                      parameters[index].isSigned == parameters.front().isSigned;
  bool isUnsigned = parameters.empty() || !parameters[index].isSigned;
  auto pointsTo = [&](Type pointee) {
    return isa<PointerType>(type) &&
           (parameters.empty() || parameters[index].type == pointee);
  };
  switch (kind) {
  case 'r': // The type of the result.
    return type == call.type && hasFirstSign;
  case 's': // That, or its lane.
    return call.type && getLaneType(type) == getLaneType(call.type) &&
           (type == call.type || isScalar(type)) && hasFirstSign;
  case '0': // The type of the first argument.
    return type == first && hasFirstSign;
  case 'e': // The type that the first argument points to.
    return (parameters.empty() || type == parameters.front().type) &&
           hasFirstSign;
  case 'w': // A uint or an enum.
    return type.isInteger(wordBits) && isUnsigned;
  case 'q': // As the result, which has ints or uints.
    return fits('r', call, index) && getLaneBits(type) == wordBits;
  case 'g': // A point of up to four dimensions.
    return isOfKind('f', type) && getNumLanes(type) <= 4 &&
           (type == call.type || getLaneType(type) == call.type);
  case 'c': // As the result, which is a point of three or four.
    return type == call.type && llvm::is_contained({3U, 4U}, getNumLanes(type));
  case 'j': // Signed integers.
    return isIntLike(type) && !isUnsigned;
  case 'u': // Unsigned integers, as wide as the lanes of the first argument.
    return isIntLike(type) && isUnsigned &&
           getLaneBits(type) == getLaneBits(first) &&
           getNumLanes(type) == getNumLanes(call.type);
  case 'z': // A size_t.
    return type.isInteger(call.features.pointerBits) && isUnsigned;
  case 'k': // Ints, one for all lanes or one for each.
    return type.isInteger(wordBits) || type == withLaneBits(data, wordBits);
  case 'm': // Integers of either sign, in the shape of the first argument.
    return type == withLaneBits(first, getLaneBits(first));
  case 'b': // One integer of any width.
    return type.isInteger();
  case 'I': // An image.
    return isa<HandleType>(type) &&
           cast<HandleType>(type).getKind() == "spirv.Image" &&
           cast<HandleType>(type).getNumbers().size() >= ImageShape::numNumbers;
  case 'D': // A pointer to the lanes of the data.
    return pointsTo(getLaneType(data));
  case 'R': // A pointer to the type of the result.
    return pointsTo(call.type);
  case 'K': // A pointer to an int for each lane of the result.
    return pointsTo(withLaneBits(data, wordBits));
  case 'E': // A pointer like the first argument.
    return pointsTo(parameters.empty() ? Type() : parameters.front().type);
  case 'H': // A pointer to halves.
    return pointsTo(Float16Type::get(type.getContext()));
  case 'W': // A pointer to ints.
    return pointsTo(IntegerType::get(type.getContext(), wordBits));
  default: // Floats, integers, numbers, a pointer, a handle, or anything.
    return isOfKind(kind, type);
  }
}

static bool hasName(const Builtin &builtin, StringRef name) {
  return llvm::any_of(llvm::split(builtin.names, ' '), [&](StringRef own) {
    if (!own.contains('('))
      return own == name;
    return name.starts_with(own.split('(').first) &&
           llvm::Regex(("^" + own + "$").str()).match(name);
  });
}

const Builtin *spv::findBuiltin(ArrayRef<Builtin> builtins, StringRef name,
                                const Call &call) {
  size_t count = call.arguments.size();
  for (const Builtin &builtin : builtins) {
    auto [needed, optional] = builtin.signature.drop_front(2).split('|');
    if (count < needed.size() || count > needed.size() + optional.size() ||
        !isOfKind(builtin.signature[0], call.type) || !hasName(builtin, name))
      continue;
    std::string kinds = (needed + optional).str();
    if (llvm::all_of(llvm::seq(count), [&](size_t index) {
          return fits(kinds[index], call, index);
        }))
      return &builtin;
  }
  return nullptr;
}
