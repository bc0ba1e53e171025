//===- Dialect.h - The gmir dialect, its types and attributes ---*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_DIALECT_H
#define GISEL_DIALECTS_GMIR_DIALECT_H

#include "dialects/gmir/Opcodes.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"

#include "dialects/gmir/Dialect.h.inc"
#include "dialects/gmir/Enums.h.inc"

namespace mlir::gmir::detail {
struct StructTypeStorage;
} // namespace mlir::gmir::detail

#define GET_TYPEDEF_CLASSES
#include "dialects/gmir/Types.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/gmir/Attributes.h.inc"

namespace mlir::gmir {

bool isScalar(Type type);
bool isVector(Type type);
bool isAggregate(Type type);
bool isData(Type type);

/// These hold for a scalar of that kind, and for a vector of them.
bool isIntLike(Type type);
bool isBoolLike(Type type);
bool isPointerLike(Type type);
/// Also holds for the integers that stand for floats in imported MIR.
bool isFloatLike(Type type);

/// Zero for a type that is not a vector.
inline unsigned getVectorLength(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getShape().front() : 0;
}

/// One for a type that is not a vector.
inline unsigned getNumLanes(Type type) {
  return std::max(1U, getVectorLength(type));
}

inline Type getLaneType(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getElementType() : type;
}

/// The number of bits, without padding. Saturates, and is zero for a register
/// that has no type.
uint64_t getSizeInBits(Type type);

inline unsigned getLaneBits(Type type) {
  return getSizeInBits(getLaneType(type));
}

/// `lanes` lanes of type `lane`; a scalar if that is one.
Type getLanesOf(Type lane, unsigned lanes);
/// The shape of `type` with other lanes.
Type withLaneType(Type type, Type lane);
/// The shape of `type` with integer lanes of `bits` bits.
Type withLaneBits(Type type, unsigned bits);
inline Type getBoolsLike(Type type) { return withLaneBits(type, 1); }

/// The format in which a float op reads the lanes of `type`.
const llvm::fltSemantics &getFloatSemantics(Type type);
/// The IEEE type of that width, or null.
FloatType getIEEEType(MLIRContext *context, unsigned bits);

unsigned getNumMembers(Type aggregate);
Type getMemberType(Type aggregate, unsigned index);

/// The type and first bit of the member that `path` leads to. The type is null
/// if there is no such member.
std::pair<Type, uint64_t> findMember(Type aggregate, ArrayRef<int64_t> path);

inline bool has(Flags flags, Flags wanted) {
  return bitEnumContainsAll(flags, wanted);
}

/// The flags that promise something about an integer op at its own width.
constexpr Flags widthDependentFlags = Flags::nuw | Flags::nsw | Flags::exact |
                                      Flags::nneg | Flags::disjoint |
                                      Flags::samesign;

InstrAttr withFlags(InstrAttr instr, Flags flags);

/// An instruction whose operands are results, values and immediates, in that
/// order. `name` is empty for an op that has none.
InstrAttr getPlainInstr(MLIRContext *context, Traits traits, StringRef name,
                        unsigned numResults, unsigned numUses,
                        ArrayRef<int64_t> immediates = {});

inline bool isSigned(IntPredicate predicate) {
  return predicate >= IntPredicate::sgt;
}

inline bool isEquality(IntPredicate predicate) {
  return predicate <= IntPredicate::ne;
}

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_DIALECT_H
