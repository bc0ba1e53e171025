//===- Call.h - What the expansion of a built-in is given -------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_BUILTINS_CALL_H
#define GISEL_PASSES_SPIRV_BUILTINS_CALL_H

#include "passes/legalize/Formula.h"
#include "passes/spirv/Features.h"

namespace mlir::gmir::spv {

struct Call {
  Expander &expander;
  const Features &features;
  /// Without its mangling, or without `llvm.spv.`.
  StringRef name = {};
  Terms arguments = {};
  /// Null if there is no result.
  Type type = {};
  /// Whether the first argument is, or points to, signed integers.
  bool isSigned = true;
  /// The fast-math flags of an intrinsic.
  Flags flags = Flags::none;
  /// Takes the ops that may run only where their condition holds.
  SmallVectorImpl<std::pair<GenericOp, Value>> *conditionalOps = nullptr;

  Term operator[](unsigned index) const { return arguments[index]; }
  /// An argument with as many lanes as the result.
  Term spread(unsigned index) const { return splat(arguments[index], type); }

  /// `function` on all arguments, lane by lane.
  Term lanewise(const Twine &function) const;
  /// `instruction` on all arguments as they are, except that halves are
  /// promoted for OpenCL.
  Term whole(const Twine &instruction) const;
  /// The built-in variable `variable`, or its lane that the argument names.
  Term read(StringRef variable) const;
};

struct Builtin {
  /// Separated by spaces. One with a parenthesis is a regular expression.
  StringLiteral names;
  /// A letter for the result, `=`, and one for each argument. Those behind `|`
  /// may be left out. Signatures.cpp lists the letters.
  StringLiteral signature;
  /// Null for a call without a result, and for one that it does not know.
  Term (*expand)(const Call &call);
};

ArrayRef<Builtin> getOpenCLBuiltins();
ArrayRef<Builtin> getShaderBuiltins();

// Signatures.cpp

/// What a mangled name says of a parameter, and its type does not.
struct Parameter {
  /// The scalar or the vector that it is or points to.
  Type type;
  bool isSigned = true;
};
using Parameters = SmallVector<Parameter, 4>;

/// The name of a function whose parameters are all of OpenCL C's own types.
/// Empty for any other symbol.
StringRef demangle(StringRef symbol, MLIRContext *context,
                   Parameters &parameters);
/// The one of `builtins` with the name and the signature of `call`, or null.
/// `parameters` is empty for an intrinsic.
const Builtin *findBuiltin(ArrayRef<Builtin> builtins, const Call &call,
                           ArrayRef<Parameter> parameters);

// Conversions.cpp
Term convert(const Call &call);
/// `llvm.spv.convert`, which takes a value, whether that is signed, whether the
/// result is, whether it saturates, and SPIR-V's rounding mode or -1.
Term convertAsDecorated(const Call &call);
/// Rounds a float or an integer to floats, in the mode that `name` ends with.
Term roundToFloat(Term x, bool isSigned, Type type, StringRef name);

// Memory.cpp
Term loadVector(const Call &call);
Term storeVector(const Call &call);
Term storeSecondResult(const Call &call);
Term updateAtomically(const Call &call);
Term loadAtomically(const Call &call);
Term storeAtomically(const Call &call);
Term exchangeIfEqual(const Call &call);
Term synchronize(const Call &call);

// Builtins.cpp
Term dotProduct(const Call &call);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_BUILTINS_CALL_H
