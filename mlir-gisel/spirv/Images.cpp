//===- Images.cpp - A shader's images and typed buffers -------------------===//

#include "passes/spirv/Images.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using mlir::gmir::SourceMap;
namespace spv = mlir::gmir::spv;
using Creations = MapVector<IntrinsicInst *, GlobalVariable *>;

static Type *getLane(Value *handle) {
  return cast<TargetExtType>(handle->getType())->getTypeParameter(0);
}

namespace {
/// What a handle or a pointer leads to, as numbers that phis can carry.
enum Part : uint8_t {
  /// Which global; zero for a pointer to plain memory.
  Resource,
  /// Which descriptor of its array.
  Element,
  Texel,
  /// How many bytes into the texel.
  Offset,
  /// The pointer, if it leads to plain memory.
  Plain,
  NumParts
};
/// An index may be the result of an access, and follows its replacement.
using Place = std::array<WeakTrackingVH, NumParts>;

class ImageLowering {
public:
  ImageLowering(const Creations &creations, const SourceMap &sources)
      : creations(creations), sources(sources),
        builder(creations.front().first->getContext()) {
    for (auto [creation, global] : creations) {
      numbers.try_emplace(global, numbers.size() + 1);
      if (cast<TargetExtType>(creation->getType())->getNumTypeParameters())
        declaredLanes[global] = getLane(creation);
    }
  }

  LogicalResult run();

private:
  /// The handle is null for plain memory.
  using Action = function_ref<Value *(Value *handle)>;

  Place trace(Value *value);
  SetVector<GlobalVariable *> findGlobals(Value *value) const;
  /// Replaces `user` with what `action` builds for each descriptor that `value`
  /// may lead to.
  void dispatch(Instruction &user, Value *value, bool branchesOnElement,
                Action action);
  Value *read(Value *handle, Value *texel, Type *lane);
  void write(Value *handle, Value *texel, Value *lanes);
  void lowerAccess(Instruction &access, unsigned operand);
  void lowerCall(CallInst &call);

  const Creations &creations;
  const SourceMap &sources;
  IRBuilder<> builder;
  DenseMap<GlobalVariable *, unsigned> numbers;
  /// The global of an image with narrow lanes has words in their place.
  DenseMap<Value *, Type *> declaredLanes;
  /// The handles, and the pointers that may lead to texels.
  SetVector<Value *> derived;
  DenseMap<Value *, Place> places;
};
} // namespace

static bool isTexelPointer(Value *value) {
  auto *call = dyn_cast<IntrinsicInst>(value);
  return call && call->getIntrinsicID() == Intrinsic::spv_resource_getpointer;
}

static spv::ImageShape getShape(Value *handle) {
  return spv::ImageShape(cast<TargetExtType>(handle->getType())->int_params());
}

Place ImageLowering::trace(Value *value) {
  if (auto known = places.find(value); known != places.end())
    return known->second;
  Value *zero = builder.getInt32(0),
        *nowhere = PoisonValue::get(builder.getPtrTy(spv::StorageBuffer));
  Place place = {zero, zero, zero, zero, nowhere};
  auto *own = dyn_cast<Instruction>(value);
  if (!derived.contains(value)) {
    if (value->getType() == nowhere->getType())
      place[Plain] = value;
  } else if (auto *phi = dyn_cast<PHINode>(own)) {
    for (WeakTrackingVH &part : place)
      part = IRBuilder<>(phi).CreatePHI(part->getType(),
                                        phi->getNumIncomingValues());
    places[value] = place;
    for (auto [input, block] : zip_equal(phi->incoming_values(), phi->blocks()))
      for (auto [part, passed] : zip_equal(place, trace(input)))
        cast<PHINode>(part)->addIncoming(passed, block);
  } else if (isa<SelectInst>(own)) {
    place = trace(own->getOperand(1));
    for (auto [part, other] : zip_equal(place, trace(own->getOperand(2))))
      if (part != other)
        part = IRBuilder<>(own).CreateSelect(own->getOperand(0), part, other);
  } else if (GlobalVariable *global =
                 creations.lookup(dyn_cast<IntrinsicInst>(own))) {
    place[Resource] = builder.getInt32(numbers.at(global));
    place[Element] = own->getOperand(3);
  } else {
    place = trace(own->getOperand(0));
    IRBuilder<> here(own);
    if (isTexelPointer(own))
      place[Texel] = own->getOperand(1);
    if (isa<GetElementPtrInst>(own)) {
      Value *bytes = emitGEPOffset(&here, own->getDataLayout(), own);
      place[Offset] = here.CreateAdd(place[Offset],
                                     here.CreateTrunc(bytes, zero->getType()));
      place[Plain] = here.CreatePtrAdd(place[Plain], bytes);
    }
  }
  return places[value] = place;
}

SetVector<GlobalVariable *> ImageLowering::findGlobals(Value *value) const {
  SetVector<GlobalVariable *> globals;
  SetVector<Value *> pending;
  pending.insert(value);
  for (size_t i = 0; i < pending.size(); ++i) {
    auto *own = dyn_cast<Instruction>(pending[i]);
    if (!derived.contains(own)) {
      if (pending[i]->getType()->isPointerTy() && !isa<UndefValue>(pending[i]))
        globals.insert(nullptr);
    } else if (GlobalVariable *global =
                   creations.lookup(dyn_cast<IntrinsicInst>(own))) {
      globals.insert(global);
    } else if (isa<PHINode, SelectInst>(own)) {
      pending.insert_range(
          drop_begin(own->operand_values(), isa<SelectInst>(own)));
    } else {
      pending.insert(own->getOperand(0));
    }
  }
  return globals;
}

/// How many descriptors `global` has; zero if that is open.
static uint64_t countElements(GlobalVariable *global) {
  return global ? mdconst::extract<ConstantInt>(
                      global->getMetadata(mlir::gmir::bindingMetadata)
                          ->getOperand(2))
                      ->getZExtValue()
                : 1;
}

/// A choice between a few descriptors is a branch, which needs no feature of
/// the device.
void ImageLowering::dispatch(Instruction &user, Value *value,
                             bool branchesOnElement, Action action) {
  constexpr uint64_t mostBranches = 8;
  Place place = trace(value);
  SetVector<GlobalVariable *> globals = findGlobals(value);
  SmallVector<std::pair<GlobalVariable *, Value *>> cases;
  for (GlobalVariable *global : globals) {
    uint64_t count = countElements(global);
    if (!branchesOnElement || count < 2 || count > mostBranches ||
        isa<Constant>(place[Element]))
      cases.emplace_back(global, place[Element]);
    else
      for (uint64_t element : seq(count))
        cases.emplace_back(global, builder.getInt32(element));
  }

  auto build = [&](GlobalVariable *global, Value *element) {
    builder.SetCurrentDebugLocation(user.getDebugLoc());
    SmallVector<Value *, 2> arguments = {global, element};
    arguments.truncate(countElements(global) == 1 ? 1 : 2);
    return action(global ? spv::callNew(builder, "llvm.spv.variable.load",
                                        global->getValueType(), arguments)
                         : nullptr);
  };
  for (auto [global, element] : drop_end(cases)) {
    builder.SetInsertPoint(&user);
    Value *isChosen = builder.CreateICmpEQ(
        place[Resource], builder.getInt32(numbers.lookup(global)));
    if (element != place[Element])
      isChosen = builder.CreateAnd(
          builder.CreateICmpEQ(place[Element], element), isChosen);
    Instruction *taken = nullptr, *otherwise = nullptr;
    SplitBlockAndInsertIfThenElse(isChosen, user.getIterator(), &taken,
                                  &otherwise);
    builder.SetInsertPoint(taken);
    Value *result = build(global, element);
    if (!user.getType()->isVoidTy()) {
      PHINode *phi = IRBuilder<>(&user).CreatePHI(user.getType(), 2);
      user.replaceAllUsesWith(phi);
      phi->addIncoming(result, taken->getParent());
      phi->addIncoming(&user, otherwise->getParent());
    }
    user.moveBefore(otherwise->getIterator());
  }
  builder.SetInsertPoint(&user);
  Value *result = build(cases.back().first, cases.back().second);
  if (!user.getType()->isVoidTy())
    user.replaceAllUsesWith(result);
  user.eraseFromParent();
}

/// `lanes` as another vector of the same kind. Only a texel's own bits count.
static Value *resize(IRBuilder<> &builder, Value *lanes, Type *lane,
                     bool isSigned) {
  Type *type = lanes->getType()->getWithNewType(lane);
  return lane->isIntegerTy() ? builder.CreateIntCast(lanes, type, isSigned)
                             : builder.CreateFPCast(lanes, type);
}

Value *ImageLowering::read(Value *handle, Value *texel, Type *lane) {
  Value *lanes = spv::callNew(
      builder,
      getShape(handle).isStorage() ? "__spirv_ImageRead" : "__spirv_ImageFetch",
      FixedVectorType::get(getLane(handle), 4), {handle, texel});
  return resize(builder, lanes, lane, /*isSigned=*/false);
}

void ImageLowering::write(Value *handle, Value *texel, Value *lanes) {
  bool isSigned = handle->getType()->getTargetExtName() == "spirv.SignedImage";
  spv::callNew(
      builder, "__spirv_ImageWrite", builder.getVoidTy(),
      {handle, texel, resize(builder, lanes, getLane(handle), isSigned)});
}

/// How many bytes of lanes a texel has at most.
static uint64_t getTexelSize(Value *handle, Value *pointer, Type *lane) {
  StringRef format =
      mlir::spirv::stringifyImageFormat(getShape(handle).getFormat());
  // clang states the size of the reference, unless it has merged two resources.
  if (auto *call = dyn_cast<CallInst>(pointer);
      format == "Unknown" && call &&
      isa<IntrinsicInst>(call->getArgOperand(0)) &&
      call->getRetDereferenceableBytes())
    return call->getRetDereferenceableBytes();
  unsigned channels = format == "Unknown" || format.starts_with("Rgb") ? 4
                      : format.starts_with("R11f")                     ? 3
                      : format.starts_with("Rg")                       ? 2
                                                                       : 1;
  return channels * lane->getPrimitiveSizeInBits() / 8;
}

/// The access goes to a copy of the texel, so it can have any type and offset.
void ImageLowering::lowerAccess(Instruction &access, unsigned operand) {
  Value *pointer = access.getOperand(operand);
  Place place = trace(pointer);
  auto build = [&](Value *handle) -> Value * {
    Instruction *own = access.clone();
    own->dropUnknownNonDebugMetadata();
    if (!handle) {
      own->setOperand(operand, place[Plain]);
      return builder.Insert(own);
    }
    Type *lane = declaredLanes.at(cast<CallInst>(handle)->getArgOperand(0)),
         *lanes = FixedVectorType::get(lane, 4);
    Value *copy =
        IRBuilder<>(&access.getFunction()->front().front()).CreateAlloca(lanes);
    bool stores = isa<StoreInst>(access);
    bool overwrites =
        stores && place[Offset] == builder.getInt32(0) &&
        access.getDataLayout().getTypeStoreSize(access.getAccessType()) >=
            getTexelSize(handle, pointer, lane);
    builder.CreateStore(overwrites ? Constant::getNullValue(lanes)
                                   : read(handle, place[Texel], lane),
                        copy);
    own->setOperand(operand, builder.CreatePtrAdd(copy, place[Offset]));
    builder.Insert(own);
    if (stores)
      write(handle, place[Texel], builder.CreateLoad(lanes, copy));
    return own;
  };
  dispatch(access, pointer, /*branchesOnElement=*/true, build);
}

/// `value` with `count` lanes, of which the new ones are zeros.
static Value *withLanes(IRBuilder<> &builder, Value *value, unsigned count) {
  return builder.CreateShuffleVector(
      value, Constant::getNullValue(value->getType()),
      map_to_vector(seq(count), [&](unsigned i) -> int {
        return std::min(
            i, cast<FixedVectorType>(value->getType())->getNumElements());
      }));
}

void ImageLowering::lowerCall(CallInst &call) {
  auto isDerived = [&](Value *argument) { return derived.contains(argument); };
  Use *use = find_if(call.args(), isDerived);
  Intrinsic::ID id = call.getIntrinsicID();
  SmallVector<CallInst *> copies;
  auto build = [&](Value *handle) -> Value * {
    Type *type = call.getType();
    if (id == Intrinsic::spv_resource_getdimensions_x)
      return getShape(handle).hasLevels()
                 ? spv::callNew(builder, "__spirv_ImageQuerySizeLod", type,
                                {handle, builder.getInt32(0)})
                 : spv::callNew(builder, "__spirv_ImageQuerySize", type,
                                handle);
    if (id == Intrinsic::spv_resource_load_typedbuffer) {
      Value *lanes = read(handle, call.getArgOperand(1), type->getScalarType());
      return type->isVectorTy()
                 ? withLanes(builder, lanes,
                             cast<FixedVectorType>(type)->getNumElements())
                 : builder.CreateExtractElement(lanes, uint64_t{0});
    }
    if (id == Intrinsic::spv_resource_store_typedbuffer) {
      write(handle, call.getArgOperand(1),
            withLanes(builder, call.getArgOperand(2), 4));
      return nullptr;
    }
    auto *own = cast<CallInst>(builder.Insert(call.clone()));
    own->setArgOperand(use->getOperandNo(), handle);
    return copies.emplace_back(own);
  };
  dispatch(call, *use, /*branchesOnElement=*/id != Intrinsic::not_intrinsic,
           build);
  for (CallInst *own : copies)
    if (any_of(own->args(), isDerived))
      lowerCall(*own);
}

/// Whether one index names a texel of the image that `call` takes first, and
/// its data is of that image's kind.
static bool isLinear(CallInst &call) {
  auto *image = cast<TargetExtType>(call.getArgOperand(0)->getType());
  if (image->getNumTypeParameters() != 1 ||
      image->getNumIntParameters() < spv::ImageShape::numNumbers)
    return false;
  spv::ImageShape shape(image->int_params());
  Type *lane = image->getTypeParameter(0), *data = lane;
  if (call.getIntrinsicID() == Intrinsic::spv_resource_load_typedbuffer)
    data = call.getType();
  if (call.getIntrinsicID() == Intrinsic::spv_resource_store_typedbuffer)
    data = call.getArgOperand(2)->getType();
  return shape.getNumDimensions() == 1 && !shape.isArrayed() &&
         (lane->isIntegerTy()
              ? data->isIntOrIntVectorTy()
              : lane->isFloatingPointTy() && data->isFPOrFPVectorTy());
}

LogicalResult ImageLowering::run() {
  derived.insert_range(make_first_range(creations));
  SetVector<Instruction *> users;
  for (size_t i = 0; i < derived.size(); ++i) {
    for (Use &use : derived[i]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      auto *call = dyn_cast<CallInst>(user);
      bool isHandle = !use->getType()->isPointerTy();
      bool isKnown = isa<PHINode, SelectInst, FreezeInst, GetElementPtrInst,
                         AddrSpaceCastInst>(user) ||
                     (!isHandle && getLoadStorePointerOperand(user) == use &&
                      !user->isAtomic());
      if (call && isHandle && call->getCalledFunction())
        isKnown =
            is_contained({Intrinsic::spv_resource_getpointer,
                          Intrinsic::spv_resource_getdimensions_x,
                          Intrinsic::spv_resource_load_typedbuffer,
                          Intrinsic::spv_resource_store_typedbuffer},
                         call->getIntrinsicID())
                ? isLinear(*call)
                : call->getCalledFunction()->getName().contains("__spirv_");
      if (!isKnown)
        return sources.emitError(*user)
               << "this use of "
               << (isHandle ? "an image or a sampler" : "a texel")
               << " is not supported for SPIR-V";
      if (isa<LoadInst, StoreInst>(user) || (call && !isTexelPointer(call)))
        users.insert(user);
      else
        derived.insert(user);
    }
  }
  for (Value *value : derived)
    if (isa<PHINode, SelectInst>(value))
      for (Value *input : drop_begin(cast<User>(value)->operand_values(),
                                     isa<SelectInst>(value)))
        if (!derived.contains(input) && !isa<UndefValue>(input) &&
            input->getType() != builder.getPtrTy(spv::StorageBuffer))
          return sources.emitError(*cast<Instruction>(value))
                 << "cannot tell which resource this names";

  for (Instruction *user : users) {
    if (auto *call = dyn_cast<CallInst>(user))
      lowerCall(*call);
    else
      lowerAccess(*user, isa<StoreInst>(user));
  }
  for (Value *value : derived)
    value->replaceAllUsesWith(PoisonValue::get(value->getType()));
  for (Value *value : derived)
    cast<Instruction>(value)->eraseFromParent();
  return success();
}

LogicalResult spv::lowerImages(const Creations &creations,
                               const SourceMap &sources) {
  return creations.empty() ? success()
                           : ImageLowering(creations, sources).run();
}
