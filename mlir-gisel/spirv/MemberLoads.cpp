//===- MemberLoads.cpp - Mends clang's loads from a cbuffer ---------------===//
//
// clang 22 puts padding between the members of a struct in a constant buffer.
// Where the source names a member, its number then leaves the padding out,
// while a copy of the whole struct counts it. The type of a load mostly tells
// which member it means.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

bool spv::isPadding(llvm::Type *type) {
  return type->isTargetExtTy() && type->getTargetExtName() == "spirv.Padding";
}

/// Whether `type` is one of the source's structs, and not a padded element.
static bool isPaddedStruct(Type *type) {
  auto *structure = dyn_cast<StructType>(type);
  return structure && structure->hasName() &&
         any_of(structure->elements(), spv::isPadding);
}

static bool holdsPaddedStruct(Type *type) {
  return isPaddedStruct(type) || any_of(type->subtypes(), holdsPaddedStruct);
}

namespace {
/// Finds what a load at an offset may stand for.
struct Readings {
  void find(Type *type, int64_t offset, int64_t shift);

  const DataLayout &layout;
  Type *loaded;
  /// What to add to the address, for each member and each lane that it may
  /// mean.
  SmallSetVector<int64_t, 2> ofMembers = {}, ofLanes = {};
};
} // namespace

void Readings::find(Type *type, int64_t offset, int64_t shift) {
  auto getSize = [&](Type *own) {
    return static_cast<int64_t>(layout.getTypeAllocSize(own).getFixedValue());
  };
  if (offset < 0 || offset >= getSize(type))
    return;
  if (type == loaded && offset == 0) {
    ofMembers.insert(shift);
  } else if (type->isArrayTy()) {
    find(type->getArrayElementType(),
         offset % getSize(type->getArrayElementType()), shift);
  } else if (auto *structure = dyn_cast<StructType>(type)) {
    ArrayRef<TypeSize> offsets =
        layout.getStructLayout(structure)->getMemberOffsets();
    unsigned field = 0;
    for (auto [member, own] : zip_equal(structure->elements(), offsets)) {
      if (spv::isPadding(member))
        continue;
      auto right = static_cast<int64_t>(own.getFixedValue()),
           wrong = static_cast<int64_t>(offsets[field++].getFixedValue());
      find(member, offset - right, shift);
      if (wrong != right && isPaddedStruct(type))
        find(member, offset - wrong, shift + right - wrong);
    }
  } else if (type->getScalarType() == loaded->getScalarType()) {
    ofLanes.insert(shift);
  }
}

LogicalResult spv::mendMemberLoads(GlobalVariable &member,
                                   const SourceMap &sources) {
  if (!holdsPaddedStruct(member.getValueType()))
    return success();
  const llvm::DataLayout &layout = member.getDataLayout();
  convertUsersOfConstantsToInstructions(&member);
  SmallVector<std::pair<llvm::Value *, int64_t>> pending = {{&member, 0}};
  while (!pending.empty()) {
    auto [pointer, offset] = pending.pop_back_val();
    for (User *user : to_vector(pointer->users())) {
      auto *instruction = dyn_cast<Instruction>(user);
      if (!instruction)
        continue;
      // An index steps from one element of an array to the same place in
      // another.
      SmallMapVector<llvm::Value *, APInt, 4> indices;
      APInt step(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
      auto *sum = dyn_cast<GEPOperator>(user);
      if (isa<AddrSpaceCastInst>(user) ||
          (sum &&
           sum->collectOffset(layout, step.getBitWidth(), indices, step))) {
        pending.emplace_back(user, offset + step.getSExtValue());
        continue;
      }
      auto *load = dyn_cast<LoadInst>(user);
      Readings readings = {layout, instruction->getType()};
      if (load)
        readings.find(member.getValueType(), offset, 0);
      auto &shifts =
          readings.ofMembers.empty() ? readings.ofLanes : readings.ofMembers;
      if (shifts.size() != 1)
        return sources.emitError(*instruction)
               << "cannot tell which member of '" << member.getName()
               << "' this reads, since clang 22 misnumbers the members behind "
                  "a gap in a constant buffer's struct; fill the gap with a "
                  "member";
      IRBuilder<> builder(load);
      load->setOperand(
          0, builder.CreatePtrAdd(pointer, builder.getInt64(shifts.front())));
      load->setAlignment(commonAlignment(load->getAlign(), shifts.front()));
    }
  }
  return success();
}
