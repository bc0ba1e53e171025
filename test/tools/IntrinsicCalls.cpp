//===- IntrinsicCalls.cpp - Calls to AMDGPU's intrinsics ------------------===//

#include "test/tools/IntrinsicCalls.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using gisel::test::Types;
using Descriptor = Intrinsic::IITDescriptor;
using Kinds = ArrayRef<Descriptor::ArgKind>;

static llvm::Type *getVector(llvm::Type *lane, unsigned length) {
  return length == 1 ? lane : FixedVectorType::get(lane, length);
}

namespace {
class Overloads : IRBuilder<> {
public:
  using IRBuilder::IRBuilder;

  std::vector<Types> ofAny(StringRef name, Kinds kinds);
  std::vector<Types> ofImage(StringRef name, Kinds kinds);
  std::vector<Types> ofMatrixProduct(StringRef name, Kinds kinds);

private:
  /// The most usual type comes first.
  Types getCandidates(Descriptor::ArgKind kind);
  /// What an access with a format gives, with and without its status.
  Types getTexels();
  llvm::Type *getLane(StringRef name, Descriptor::ArgKind kind);
};
} // namespace

/// The first type of each slot, and then each other one in turn.
static std::vector<Types> varyEach(ArrayRef<Types> slots) {
  Types usual = map_to_vector(slots, [](auto &slot) { return slot.front(); });
  std::vector<Types> overloads = {usual};
  for (auto [index, slot] : enumerate(slots))
    for (llvm::Type *type : drop_begin(slot))
      overloads.emplace_back(usual)[index] = type;
  return overloads;
}

Types Overloads::getCandidates(Descriptor::ArgKind kind) {
  if (kind == Descriptor::AK_AnyPointer)
    return {getPtrTy(1), getPtrTy(0), getPtrTy(3),
            getPtrTy(4), getPtrTy(5), getPtrTy(8)};
  Types lanes, all;
  if (kind != Descriptor::AK_AnyFloat)
    lanes.append({getInt32Ty(), getInt64Ty(), getInt16Ty(), getInt8Ty()});
  if (kind != Descriptor::AK_AnyInteger)
    lanes.append({getFloatTy(), getHalfTy(), getBFloatTy(), getDoubleTy()});
  for (unsigned length : {1, 2, 3, 4, 8})
    for (llvm::Type *lane : lanes)
      if (length * lane->getScalarSizeInBits() <= 128)
        all.push_back(getVector(lane, length));
  if (kind != Descriptor::AK_AnyFloat)
    all.append({getInt1Ty(), getInt128Ty()});
  if (kind == Descriptor::AK_Any)
    all.append({getPtrTy(1), getPtrTy(3), getVector(getPtrTy(1), 2),
                getVector(getInt32Ty(), 8)});
  return all;
}

Types Overloads::getTexels() {
  Types all = {getVector(getFloatTy(), 4), getVector(getHalfTy(), 3),
               getHalfTy()};
  for (unsigned index : seq(all.size()))
    all.push_back(llvm::StructType::get(all[index], getInt32Ty()));
  return all;
}

std::vector<Types> Overloads::ofAny(StringRef name, Kinds kinds) {
  SmallVector<Types> slots =
      map_to_vector(kinds, [this](auto kind) { return getCandidates(kind); });
  if (name.contains("buffer.load") && !slots.empty())
    append_range(slots[0], ArrayRef(getTexels()).drop_front(3));
  return varyEach(slots);
}

std::vector<Types> Overloads::ofImage(StringRef name, Kinds kinds) {
  SmallVector<Types> slots;
  for (Descriptor::ArgKind kind : kinds)
    slots.push_back(kind == Descriptor::AK_AnyInteger
                        ? Types{getInt32Ty(), getInt16Ty()}
                        : Types{getFloatTy(), getHalfTy()});
  bool isAtomic = name.contains("atomic");
  if (isAtomic)
    slots[0] = {getInt32Ty(), getInt64Ty(), getFloatTy(),
                getVector(getHalfTy(), 2), getVector(getBFloatTy(), 2)};
  else if (!name.ends_with("nortn"))
    slots[0] = getTexels();
  // A sampler follows the image.
  bool samples = kinds.take_back(2).front() == Descriptor::AK_Any;
  slots.end()[-1 - samples] = {getVector(getInt32Ty(), 8)};
  if (samples)
    slots.back() = {getVector(getInt32Ty(), 4)};
  return varyEach(slots);
}

llvm::Type *Overloads::getLane(StringRef name, Descriptor::ArgKind kind) {
  if (kind != Descriptor::AK_AnyFloat)
    return name == "bf16" ? getInt16Ty() : getInt32Ty();
  return name.starts_with("bf16") ? getBFloatTy()
         : name == "f16"          ? getHalfTy()
                                  : getFloatTy();
}

/// A name such as `wmma.f32.16x16x16.f16` gives the lanes, and not the lengths.
std::vector<Types> Overloads::ofMatrixProduct(StringRef name, Kinds kinds) {
  auto [front, back] = name.split('x');
  llvm::Type *sum =
      getLane(front.rsplit('.').first.rsplit('.').second, kinds[0]);
  llvm::Type *factor =
      getLane(back.split('.').second.split('.').first, kinds[1]);
  std::vector<Types> overloads;
  for (unsigned sumLength : {4, 8, 16}) {
    for (unsigned length : {1, 2, 4, 8, 16}) {
      Types types = {getVector(sum, sumLength), getVector(factor, length)};
      if (kinds.size() == 3)
        types.push_back(
            name.contains("bf16f32")
                ? getVector(getFloatTy(), sumLength)
                : getVector(factor, name.ends_with(".f4") ? 8 : length));
      if (kinds.size() < 4) {
        overloads.push_back(types);
        continue;
      }
      // A sparse factor is half as long as the other, and has an index.
      types.append({getVector(factor, 2 * length), nullptr});
      for (unsigned bits : {8, 16, 32, 64})
        overloads.emplace_back(types).back() = getIntNTy(bits);
    }
  }
  return overloads;
}

std::vector<Types> gisel::test::getOverloads(Intrinsic::ID id,
                                             LLVMContext &context) {
  SmallVector<Descriptor> table;
  Intrinsic::getIntrinsicInfoTableEntries(id, table);
  SmallVector<Descriptor::ArgKind> kinds;
  for (Descriptor entry : table)
    if (entry.Kind == Descriptor::Argument &&
        entry.getArgumentKind() != Descriptor::AK_MatchType)
      kinds.push_back(entry.getArgumentKind());

  StringRef name = Intrinsic::getBaseName(id);
  Overloads overloads(context);
  if (name.contains("mfma.scale"))
    return {Types(2, getVector(llvm::Type::getInt32Ty(context), 8))};
  if (name.ends_with("bvh.intersect.ray")) {
    std::vector<Types> rays;
    for (unsigned bits : {32, 64})
      for (llvm::Type *lane :
           {llvm::Type::getFloatTy(context), llvm::Type::getHalfTy(context)})
        rays.push_back(
            {llvm::Type::getIntNTy(context, bits), getVector(lane, 3)});
    return rays;
  }
  if (name.contains("mma"))
    return overloads.ofMatrixProduct(name, kinds);
  if (name.contains(".image.") && !name.contains("bvh"))
    return overloads.ofImage(name, kinds);
  return overloads.ofAny(name, kinds);
}

unsigned gisel::test::getNumVariants(Intrinsic::ID id) {
  // We select these ourselves, and each bit of a constant has its own place.
  StringRef name = Intrinsic::getBaseName(id);
  return name.contains("bf16") && !name.contains(".image.") ? 8 : 2;
}

bool gisel::test::makesSense(StringRef call, const MCSubtargetInfo &subtarget) {
  static const Regex contradictions(
      "div\\.scale\\.(v|b?f16)|rsq\\.clamp\\.b?f16|exp\\.compr\\.v3|"
      "cmp\\.v|s\\.buffer\\.load\\.v8bf16|(if\\.break|end\\.cf|load|store|"
      "format)\\.i1 "
      "|format\\.i8 |\\.exp(\\.row)?\\.p|"
      "atomic\\.(add\\.flt|max\\.flt|min\\.flt|fm..)\\..*\\.v2b?f16\\.i|"
      "swmmac.*x(32|64)\\..*i64|"
      "atomic\\.fm..\\.num\\..*(p[3-8]|f16|v[0-9]|f32.*f64|f64.*f32)");
  if (call.contains(".cluster.") || call.contains(".cooperative."))
    return subtarget.checkFeatures("+clusters");
  // SelectionDAG reads the halves at a wrong offset. A word more does no harm.
  static const Regex otherwise("s\\.buffer\\.load\\.v(8.16|3.32) divergent");
  return !contradictions.match(call) && !otherwise.match(call);
}

/// Zero suits all but a few of the operands that must be constants.
static uint64_t getImmediate(StringRef name, FunctionType *type,
                             unsigned index) {
  bool isStore = name.contains("store");
  if (name.contains(".image.") && !name.contains("atomic")) {
    llvm::Type *data = isStore ? type->getParamType(0) : type->getReturnType();
    if (index == type->getNumParams() - 2)
      return data->isStructTy(); // Whether there is a status.
    if (index != isStore)
      return 0;
    auto *lanes = dyn_cast<FixedVectorType>(
        data->isStructTy() ? data->getStructElementType(0) : data);
    return lanes && !name.contains("gather")
               ? maskTrailingOnes<uint64_t>(lanes->getNumElements())
               : 1;
  }
  if (name.ends_with("load.lds") || name.ends_with("load.to.lds"))
    return index == 2 ? 4 : 0; // The size.
  return StringSwitch<uint64_t>(name)
      .Case("llvm.amdgcn.icmp", CmpInst::ICMP_ULT)
      .Case("llvm.amdgcn.fcmp", CmpInst::FCMP_OLT)
      .Case("llvm.amdgcn.s.getreg", 1)
      .Case("llvm.amdgcn.bitop3", 0x96)
      .Default(0);
}

bool gisel::test::addCall(Module &module, Intrinsic::ID id,
                          ArrayRef<llvm::Type *> overload, unsigned variant) {
  Function *callee = Intrinsic::getOrInsertDeclaration(&module, id, overload);
  FunctionType *type = callee->getFunctionType();
  IRBuilder<> builder(module.getContext());
  // Operands come from memory, because the ABI cannot pass all of them.
  Function *caller = Function::Create(
      FunctionType::get(builder.getVoidTy(),
                        {builder.getPtrTy(4), builder.getPtrTy(1)}, false),
      GlobalValue::ExternalLinkage, "call", module);
  if (variant % 2)
    caller->addParamAttr(0, llvm::Attribute::InReg);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", caller));

  SmallVector<llvm::Value *> operands;
  for (auto [index, operand] : enumerate(type->params())) {
    if (operand->isMetadataTy())
      operands.push_back(MetadataAsValue::get(
          module.getContext(),
          MDNode::get(module.getContext(),
                      MDString::get(module.getContext(), "agent"))));
    else if (!callee->hasParamAttribute(index, llvm::Attribute::ImmArg))
      operands.push_back(builder.CreateAlignedLoad(
          operand,
          builder.CreateConstGEP1_64(builder.getInt8Ty(), caller->getArg(0),
                                     256 * index),
          Align(16)));
    else if (operand->isIntegerTy() && variant >= 2)
      operands.push_back(
          builder.getInt(APInt(2, (variant / 2 + index * (variant % 2)) % 4)
                             .zextOrTrunc(operand->getIntegerBitWidth())));
    else if (operand->isIntegerTy())
      operands.push_back(ConstantInt::get(
          operand, getImmediate(Intrinsic::getBaseName(id), type, index)));
    else
      operands.push_back(Constant::getNullValue(operand));
  }
  llvm::Value *result = builder.CreateCall(callee, operands);
  if (!result->getType()->isVoidTy())
    builder.CreateAlignedStore(result, caller->getArg(1), Align(16));
  builder.CreateRetVoid();
  return !verifyModule(module);
}
