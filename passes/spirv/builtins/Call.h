//===- Call.h - What the expansion of a built-in is given -------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_BUILTINS_CALL_H
#define GISEL_PASSES_SPIRV_BUILTINS_CALL_H

#include "passes/legalize/Formula.h"
#include "passes/spirv/Features.h"

namespace mlir::gmir::spv {

/// What a mangled name says of a parameter, and its type does not.
struct Parameter {
  /// The scalar or the vector that it is or points to; `none` for an opaque
  /// one.
  Type type;
  bool isSigned = true;
};
using Parameters = SmallVector<Parameter, 4>;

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
  /// Empty if the name is not mangled.
  Parameters parameters = {};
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

  /// `instruction` of SPIR-V's grammar, with a literal as a word. `result` is
  /// null if it has none. `pointees` are what its pointers must point to.
  Term emit(const Twine &instruction, Type result, ArrayRef<Arg> operands,
            Traits traits = Traits::convergent,
            ArrayRef<Type> pointees = {}) const;
  /// The same on all arguments, behind `leading`.
  Term forward(const Twine &instruction, ArrayRef<Arg> leading = {},
               ArrayRef<Type> pointees = {}) const;
  Term word(int64_t number) const {
    return expander.constant(expander.getIntType(wordBits), number);
  }
  Type getBool() const { return expander.getIntType(1); }
  /// A handle without parameters, such as `spirv.Event`.
  Type getHandle(StringRef kind) const {
    return HandleType::get(expander.getContext(), kind, features.pointerBits,
                           {}, {});
  }
  /// The argument `index`, if that is a constant.
  std::optional<uint64_t> getNumber(unsigned index) const;
  /// 1 or 0 for each of `bools`, in the type of the result.
  Term toResult(Term bools) const { return zext(bools, getLaneBits(type)); }
  /// The same for the bool that `instruction` gives.
  Term ask(const Twine &instruction, ArrayRef<Arg> operands) const {
    return toResult(emit(instruction, getBool(), operands));
  }
};

struct Builtin {
  /// Separated by spaces. One with a parenthesis is a regular expression.
  StringLiteral names;
  /// A letter for the result, `=`, and one for each argument. Those behind `|`
  /// may be left out. Signatures.cpp lists the letters.
  StringLiteral signature;
  /// Null for a call without a result, and for one that it does not know.
  Term (*expand)(const Call &call);
  /// Unless it is empty, `expand` sees this as the name of the call.
  StringLiteral alias = "";
};

inline Term readVariable(const Call &call) { return call.read(call.name); }
inline Term forwardCall(const Call &call) { return call.forward(call.name); }

ArrayRef<Builtin> getOpenCLBuiltins();
ArrayRef<Builtin> getShaderBuiltins();
/// OpenCL's further functions, by topic.
ArrayRef<Builtin> getGroupBuiltins();
ArrayRef<Builtin> getImageBuiltins();
ArrayRef<Builtin> getObjectBuiltins();

// Signatures.cpp

/// The name of a function, without its mangling or a suffix behind a dot.
/// Empty if it takes other types than OpenCL C's own, unless it is SPIR-V's.
StringRef demangle(StringRef symbol, MLIRContext *context,
                   Parameters &parameters);

/// The one of `builtins` with `name` and the signature of `call`, or null.
const Builtin *findBuiltin(ArrayRef<Builtin> builtins, StringRef name,
                           const Call &call);

// Instructions.cpp

/// For a call whose name, behind `__spirv_`, spells an instruction or a
/// built-in variable. May change `call` to suit what it finds.
const Builtin *findInstructionBuiltin(Call &call);

// Objects.cpp

/// A generic pointer as one of the result's address space, or else null.
Term castExplicitly(const Call &call);

// Groups.cpp

/// Each of these takes the arguments of the instruction that `call` names.
Term reduceAsInstruction(const Call &call);
Term moveAsInstruction(const Call &call);
Term testAllEqual(const Call &call, Term scope, Term value);
Term reduceWave(const Call &call);

// Conversions.cpp
Term convert(const Call &call);
/// `llvm.spv.convert`, which takes a value, whether that is signed, whether the
/// result is, whether it saturates, and SPIR-V's rounding mode or -1.
Term convertAsDecorated(const Call &call);
/// One of SPIR-V's conversions, with its decorations in its name.
Term convertAsInstruction(const Call &call);
/// Between 8-bit floats, which are held in bytes, and wider ones.
Term convertSmallFloat(const Call &call);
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
/// Takes the arguments of the instruction that `call` names.
Term accessAtomically(const Call &call);

// Builtins.cpp
Term dotProduct(const Call &call);
/// Of two vectors, or of the bytes of two words. If there is a third argument,
/// it is added with saturation.
Term dotOfIntegers(const Call &call, bool isFirstSigned, bool isSecondSigned);
/// Whether a number or a bool is not zero.
Term getTruth(Term x);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_BUILTINS_CALL_H
