//===- Limits.cpp - How large the input may be ----------------------------===//

#include "dialects/gmir/Limits.h"
#include "dialects/gmir/Dialect.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir::gmir;

static std::string describe(const char *subject, uint64_t limit,
                            const char *unit) {
  return (llvm::Twine(subject) + " has more than " + llvm::Twine(limit) + " " +
          unit)
      .str();
}

Extent mlir::gmir::getExtent(Type type) {
  Extent extent;
  if (auto array = dyn_cast<ArrayType>(type)) {
    extent.addMembers(getExtent(array.getElementType()), array.getLength());
  } else if (auto structure = dyn_cast<StructType>(type)) {
    for (Type member : structure.getMembers())
      if (extent.distinctMembers <= maxAggregateMembers)
        extent.addMembers(getExtent(member), 1);
  } else {
    extent = {getNumLanes(type), getLaneBits(type), getSizeInBits(type)};
  }
  return extent;
}

void Extent::addMembers(const Extent &member, uint64_t count) {
  constexpr uint64_t one = 1;
  lanes = std::max(lanes, member.lanes);
  integerBits = std::max(integerBits, member.integerBits);
  nesting = std::max(nesting, member.nesting + 1);
  bits = llvm::SaturatingMultiplyAdd(member.bits, count, bits);
  members = llvm::SaturatingMultiplyAdd(
      llvm::SaturatingAdd(member.members, one), count, members);
  distinctMembers =
      llvm::SaturatingAdd(distinctMembers, member.distinctMembers, one);
}

std::string Extent::checkObject() const {
  if (nesting > maxNesting)
    return describe("an aggregate", maxNesting, "levels");
  return distinctMembers > maxAggregateMembers
             ? describe("an aggregate", maxAggregateMembers, "members")
             : "";
}

std::string Extent::checkValue() const {
  if (bits > maxValueBits)
    return describe("a value", maxValueBits, "bits");
  if (lanes > maxLanes)
    return describe("a vector", maxLanes, "lanes");
  if (integerBits > maxIntegerBits)
    return describe("an integer", maxIntegerBits, "bits");
  return members > maxAggregateMembers
             ? describe("an aggregate", maxAggregateMembers, "members")
             : checkObject();
}
