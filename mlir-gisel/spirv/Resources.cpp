//===- Resources.cpp - Turns a shader's buffers into globals --------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/translate/Translate.h"
#include "passes/spirv/Images.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/HLSL/CBuffer.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using mlir::gmir::SourceMap;
namespace spv = mlir::gmir::spv;

namespace {
struct Binding {
  uint32_t set = 0;
  uint32_t number = 0;
  /// Zero for an open array.
  uint32_t count = 1;
};

class ResourceLowering {
public:
  ResourceLowering(Module &module, const SourceMap &sources)
      : module(module), sources(sources) {}

  LogicalResult run();

private:
  /// Reports the first refusal, and gives null.
  std::nullptr_t refuse(Instruction &culprit, const Twine &reason);
  void assignImplicitBindings();
  GlobalVariable *getBuffer(IntrinsicInst &creation);
  /// The start of the buffer, for `user`.
  Value *getPointer(Value *handle, Instruction &user);
  void lowerConstantBuffers();
  void lowerUse(IntrinsicInst &call);

  Module &module;
  const SourceMap &sources;
  SetVector<IntrinsicInst *> creations;
  SmallVector<IntrinsicInst *> uses;
  /// From a set and a place in the order of declaration to a binding.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> implicitBindings;
  DenseMap<std::tuple<uint32_t, uint32_t, Type *>, GlobalVariable *> buffers;
  DenseSet<std::pair<uint32_t, uint32_t>> taken;
  DenseMap<Value *, Value *> pointers;
  bool hasFailed = false;
};
} // namespace

static bool isBuffer(Type *type) {
  auto *handle = dyn_cast<TargetExtType>(type);
  return handle && handle->getName() == "spirv.VulkanBuffer" &&
         handle->getNumTypeParameters() == 1 &&
         handle->getNumIntParameters() == 2;
}

static bool isImageOrSampler(Type *type) {
  return type->isTargetExtTy() &&
         (type->getTargetExtName().ends_with("Image") ||
          type->getTargetExtName() == "spirv.Sampler");
}

/// The type of the global for an image or a sampler. Vulkan has no texels of
/// narrow lanes, and converts words to whatever the format is.
static Type *getDescriptorType(TargetExtType *type) {
  Type *lane =
      type->getNumTypeParameters() ? type->getTypeParameter(0) : nullptr;
  if (!lane || lane->getPrimitiveSizeInBits() >= 32)
    return type;
  LLVMContext &context = type->getContext();
  return TargetExtType::get(context, type->getName(),
                            lane->isIntegerTy() ? Type::getInt32Ty(context)
                                                : Type::getFloatTy(context),
                            type->int_params());
}

static unsigned getAddressSpace(Type *handle) {
  if (!isBuffer(handle))
    return spv::UniformConstant;
  constexpr unsigned uniformClass = 2;
  return cast<TargetExtType>(handle)->getIntParameter(0) == uniformClass
             ? spv::Uniform
             : spv::StorageBuffer;
}

static bool isCounter(IntrinsicInst &creation) {
  return is_contained(
      {Intrinsic::spv_resource_counterhandlefrombinding,
       Intrinsic::spv_resource_counterhandlefromimplicitbinding},
      creation.getIntrinsicID());
}

static bool isImplicit(IntrinsicInst &creation) {
  return is_contained(
      {Intrinsic::spv_resource_handlefromimplicitbinding,
       Intrinsic::spv_resource_counterhandlefromimplicitbinding},
      creation.getIntrinsicID());
}

/// The binding as the call spells it, with the order in place of the number if
/// that is implicit.
static std::optional<Binding> readBinding(IntrinsicInst &creation) {
  SmallVector<uint32_t, 3> numbers;
  for (unsigned i = isCounter(creation); i < 3; ++i) {
    auto *number = dyn_cast<ConstantInt>(creation.getArgOperand(i));
    if (!number)
      return std::nullopt;
    numbers.push_back(std::max<int64_t>(number->getSExtValue(), 0));
  }
  if (isImplicit(creation))
    std::swap(numbers[0], numbers[1]);
  return Binding{numbers[0], numbers[1], isCounter(creation) ? 1 : numbers[2]};
}

/// The counters of an array of buffers are an array with the same index.
static IntrinsicInst &getOwner(IntrinsicInst &creation) {
  auto *owner = dyn_cast<IntrinsicInst>(creation.getArgOperand(0));
  return isCounter(creation) && owner &&
                 is_contained(
                     {Intrinsic::spv_resource_handlefrombinding,
                      Intrinsic::spv_resource_handlefromimplicitbinding},
                     owner->getIntrinsicID())
             ? *owner
             : creation;
}

std::nullptr_t ResourceLowering::refuse(Instruction &culprit,
                                        const Twine &reason) {
  if (!std::exchange(hasFailed, true))
    sources.emitError(culprit) << reason.str();
  return nullptr;
}

/// In the order of declaration, each takes the lowest free number of its set.
void ResourceLowering::assignImplicitBindings() {
  for (IntrinsicInst *creation : creations)
    if (std::optional<Binding> binding = readBinding(*creation);
        binding && isImplicit(*creation))
      implicitBindings[{binding->set, binding->number}] = 0;
  for (auto &[place, number] : implicitBindings)
    while (!taken.insert({place.first, number}).second)
      ++number;
}

GlobalVariable *ResourceLowering::getBuffer(IntrinsicInst &creation) {
  std::optional<Binding> binding = readBinding(creation);
  if (!binding)
    return refuse(creation,
                  "the set, binding and count of a resource must be constants");
  if (isImplicit(creation))
    binding->number = implicitBindings[{binding->set, binding->number}];
  binding->count = readBinding(getOwner(creation)).value_or(Binding()).count;

  auto *type = cast<TargetExtType>(creation.getType());
  GlobalVariable *&buffer = buffers[{binding->set, binding->number, type}];
  if (buffer)
    return buffer;
  StringRef name = "counter";
  if (!isCounter(creation) &&
      !getConstantStringInfo(creation.getArgOperand(4), name))
    name = "buffer";
  bool isWritable =
      isBuffer(type)
          ? type->getIntParameter(1)
          : type->getNumIntParameters() >= spv::ImageShape::numNumbers &&
                spv::ImageShape(type->int_params()).isStorage();
  buffer = new GlobalVariable(
      module,
      isBuffer(type) ? type->getTypeParameter(0) : getDescriptorType(type),
      !isWritable, GlobalValue::ExternalLinkage,
      /*Initializer=*/nullptr, name, /*InsertBefore=*/nullptr,
      GlobalValue::NotThreadLocal, getAddressSpace(type));
  SmallVector<Metadata *, 3> numbers;
  for (uint32_t number : {binding->set, binding->number, binding->count})
    numbers.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(module.getContext()), number)));
  buffer->setMetadata(mlir::gmir::bindingMetadata,
                      MDNode::get(module.getContext(), numbers));
  return buffer;
}

Value *ResourceLowering::getPointer(Value *handle, Instruction &user) {
  if (Value *known = pointers.lookup(handle))
    return known;
  Type *type =
      PointerType::get(module.getContext(), getAddressSpace(handle->getType()));
  Value *pointer = nullptr;
  if (auto *creation = dyn_cast<IntrinsicInst>(handle);
      creation && creations.contains(creation)) {
    IRBuilder<> builder(creation);
    pointer = getBuffer(*creation);
    IntrinsicInst &owner = getOwner(*creation);
    if (pointer && readBinding(owner).value_or(Binding()).count != 1)
      pointer = builder.CreatePtrAdd(
          pointer, builder.CreateShl(builder.CreateZExt(owner.getArgOperand(3),
                                                        builder.getInt64Ty()),
                                     32));
  } else if (auto *phi = dyn_cast<PHINode>(handle)) {
    PHINode *own =
        IRBuilder<>(phi).CreatePHI(type, phi->getNumIncomingValues());
    pointer = pointers[handle] = own;
    for (auto [input, block] : zip_equal(phi->incoming_values(), phi->blocks()))
      own->addIncoming(getPointer(input, user), block);
  } else if (auto *select = dyn_cast<SelectInst>(handle)) {
    Value *ifTrue = getPointer(select->getTrueValue(), user);
    pointer = IRBuilder<>(select).CreateSelect(
        select->getCondition(), ifTrue,
        getPointer(select->getFalseValue(), user));
  } else if (!isa<UndefValue>(handle)) {
    refuse(user, "cannot tell which resource this handle names");
  }
  return pointers[handle] = pointer ? pointer : PoisonValue::get(type);
}

/// Whether `entry` of !hlsl.cbs lists a handle and then at most its members.
static bool isWellFormed(MDNode *entry) {
  auto getGlobal = [](const MDOperand &operand) {
    return mdconst::dyn_extract_or_null<GlobalVariable>(operand);
  };
  if (entry->getNumOperands() == 0 ||
      !all_of(entry->operands(), [&](const MDOperand &operand) {
        return !operand || getGlobal(operand);
      }))
    return false;
  GlobalVariable *handle = getGlobal(entry->getOperand(0));
  if (!handle || !isBuffer(handle->getValueType()))
    return !handle;
  auto *layout = dyn_cast<StructType>(
      cast<TargetExtType>(handle->getValueType())->getTypeParameter(0));
  return layout && layout->isSized() &&
         entry->getNumOperands() - 1 +
                 count_if(layout->elements(), spv::isPadding) <=
             layout->getNumElements();
}

/// clang gives each member a global of its own.
void ResourceLowering::lowerConstantBuffers() {
  std::optional<hlsl::CBufferMetadata> all =
      hlsl::CBufferMetadata::get(module, spv::isPadding);
  if (!all)
    return;
  for (hlsl::CBufferMapping &mapping : *all) {
    for (hlsl::CBufferMember &member : mapping.Members)
      hasFailed =
          hasFailed || failed(spv::mendMemberLoads(*member.GV, sources));
    for (User *user : to_vector(mapping.Handle->users())) {
      auto *store = dyn_cast<StoreInst>(user);
      auto *creation =
          store ? dyn_cast<IntrinsicInst>(store->getValueOperand()) : nullptr;
      GlobalVariable *buffer =
          creations.contains(creation) ? getBuffer(*creation) : nullptr;
      if (!buffer)
        continue;
      IRBuilder<> builder(store);
      for (auto [member, offset] : mapping.Members)
        member->replaceAllUsesWith(builder.CreateAddrSpaceCast(
            builder.CreateInBoundsPtrAdd(buffer, builder.getInt32(offset)),
            member->getType()));
      mapping.Members.clear();
      store->eraseFromParent();
    }
  }
  all->eraseFromModule();
}

void ResourceLowering::lowerUse(IntrinsicInst &call) {
  IRBuilder<> builder(&call);
  Value *start = getPointer(call.getArgOperand(0), call), *result = nullptr;
  Type *contents = cast<TargetExtType>(call.getArgOperand(0)->getType())
                       ->getTypeParameter(0);
  Value *number = call.getArgOperand(call.arg_size() - 1);
  if (auto *buffer = dyn_cast<GlobalVariable>(start);
      buffer && call.getOperandBundle(mlir::gmir::GMIRDialect::aliasedAttrName))
    buffer->setMetadata(mlir::gmir::GMIRDialect::aliasedAttrName,
                        MDNode::get(module.getContext(), {}));
  if (call.getIntrinsicID() == Intrinsic::spv_resource_getdimensions_x) {
    uint64_t stride = contents->isArrayTy() &&
                              contents->getArrayNumElements() == 0 &&
                              contents->isSized()
                          ? spv::getHostStride(contents->getArrayElementType(),
                                               module.getDataLayout(), sources)
                          : 0;
    if (stride == 0) {
      refuse(call, "only a structured buffer has a number of elements");
      return;
    }
    // On a pointer, it stands for `bufferSizeIntrinsic`.
    result = builder.CreateUDiv(
        builder.CreateIntrinsic(call.getIntrinsicID(), start->getType(), start),
        builder.getInt32(stride));
  } else if (call.getIntrinsicID() == Intrinsic::spv_resource_updatecounter) {
    // A decrement gives the new value.
    Value *step = builder.CreateSExt(number, call.getType());
    result = builder.CreateAtomicRMW(AtomicRMWInst::Add, start, step, Align(4),
                                     AtomicOrdering::Monotonic);
    result = builder.CreateAdd(result,
                               builder.CreateSelect(builder.CreateIsNeg(step),
                                                    step, builder.getInt32(0)));
  } else if (contents->isArrayTy()) {
    result =
        builder.CreateGEP(contents->getArrayElementType(), start,
                          builder.CreateZExt(number, builder.getInt64Ty()));
  } else if (auto *member = dyn_cast<ConstantInt>(number);
             member && contents->isStructTy() &&
             member->getValue().ult(contents->getStructNumElements())) {
    result = builder.CreateStructGEP(contents, start, member->getZExtValue());
  } else {
    refuse(call, "this index names no member of the buffer");
    return;
  }
  call.replaceAllUsesWith(
      result->getType() == call.getType()
          ? result
          : builder.CreateAddrSpaceCast(result, call.getType()));
  call.eraseFromParent();
}

/// Erases what makes or passes on handles that nothing reads.
static void eraseUnusedHandles(Function &function) {
  SmallVector<WeakTrackingVH> handles;
  for (Instruction &instruction : instructions(function))
    if (instruction.getType()->isTargetExtTy() ||
        isa<InsertValueInst>(instruction))
      handles.emplace_back(&instruction);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(handles);
}

LogicalResult ResourceLowering::run() {
  if (NamedMDNode *entries = module.getNamedMetadata("hlsl.cbs");
      entries && !all_of(entries->operands(), isWellFormed))
    return mlir::emitError(
        sources.locateFile(),
        "each entry of !hlsl.cbs must list a constant buffer and its members");
  for (Function &function : module) {
    // A stated binding is taken even if nothing uses it; an implicit one is
    // not.
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
          call &&
          is_contained({Intrinsic::spv_resource_handlefrombinding,
                        Intrinsic::spv_resource_counterhandlefrombinding},
                       call->getIntrinsicID()))
        if (std::optional<Binding> binding = readBinding(*call))
          taken.insert({binding->set, binding->number});
    eraseUnusedHandles(function);
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<IntrinsicInst>(&instruction);
      switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
      case Intrinsic::spv_resource_handlefrombinding:
      case Intrinsic::spv_resource_handlefromimplicitbinding:
      case Intrinsic::spv_resource_counterhandlefrombinding:
      case Intrinsic::spv_resource_counterhandlefromimplicitbinding:
        if (isBuffer(call->getType()) ||
            (isImageOrSampler(call->getType()) && !isCounter(*call)))
          creations.insert(call);
        break;
      case Intrinsic::spv_resource_getdimensions_x:
      case Intrinsic::spv_resource_getpointer:
      case Intrinsic::spv_resource_updatecounter:
        if (isBuffer(call->getArgOperand(0)->getType()))
          uses.push_back(call);
        break;
      default:
        if (call && call->arg_size() &&
            isBuffer(call->getArgOperand(0)->getType()))
          refuse(*call, Intrinsic::getBaseName(call->getIntrinsicID()) +
                            " is not supported for SPIR-V");
      }
    }
  }
  assignImplicitBindings();
  lowerConstantBuffers();
  for (IntrinsicInst *use : uses)
    lowerUse(*use);
  MapVector<IntrinsicInst *, GlobalVariable *> images;
  for (IntrinsicInst *creation : creations)
    if (!isBuffer(creation->getType()))
      images[creation] = getBuffer(*creation);
  if (hasFailed || failed(spv::lowerImages(images, sources)))
    return failure();
  // Phis of handles may keep each other alive.
  for (Value *handle : make_first_range(pointers))
    if (isa<PHINode>(handle))
      handle->replaceAllUsesWith(PoisonValue::get(handle->getType()));
  for_each(module, eraseUnusedHandles);
  return success();
}

LogicalResult spv::lowerResources(Module &module, const SourceMap &sources) {
  return ResourceLowering(module, sources).run();
}
