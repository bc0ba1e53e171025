//===- Globals.cpp - The variables of a SPIR-V module ---------------------===//

#include "passes/spirv/convert/Globals.h"
#include "dialects/gmir/Storage.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::Decoration;

/// Whether one instruction can list the members of each part of `type`.
static bool fitsInstructions(Type type) {
  constexpr unsigned maxConstituents = 65532;
  if (auto array = dyn_cast<ArrayType>(type))
    return array.getLength() <= maxConstituents &&
           fitsInstructions(array.getElementType());
  auto structure = dyn_cast<StructType>(type);
  return !structure || llvm::all_of(structure.getMembers(), fitsInstructions);
}

Type Globals::getDeclaredType(GlobalOp global) const {
  Type type = emitter.getObjectType(global.getObject().getType());
  if (emitter.features.isShader || !global.getBytesAttr() ||
      isZero(global.getBytesAttr()) || !global.getAddresses().empty() ||
      fitsInstructions(type))
    return type;
  // A kernel casts the address anyway, so rows of words will do.
  constexpr unsigned rowWords = 1024;
  MLIRContext *context = type.getContext();
  return ArrayType::get(
      context, llvm::divideCeil(getStoredBytes(type), 4 * rowWords),
      ArrayType::get(context, rowWords, IntegerType::get(context, 32)));
}

LogicalResult Globals::check(GlobalOp global) const {
  auto refuse = [&](const Twine &reason) {
    return emitError(global.getLoc(),
                     "the global '" + global.getName() + "' " + reason);
  };
  bool isShader = emitter.features.isShader;
  unsigned space = global.getAddressSpace();
  if (!emitter.getStorageClass(space) || space == Function ||
      space == Generic || (space == Input && !isShader))
    return refuse("is in address space " + Twine(space) +
                  ", where the target has no globals");
  bool isResource = isShader && space == UniformConstant;
  if (isResource && !isa<HandleType>(global.getObject().getType()))
    return refuse(
        "is in address space 2, where a shader has only images and samplers");
  if ((space == StorageBuffer || space == Uniform || isResource) !=
      global.getBinding().has_value())
    return refuse("must have a binding if it is a resource, and only then");
  if (isShader && !global.getAddresses().empty())
    return refuse("holds an address, which a shader's initial value cannot");
  if (isShader && global.getExternal() && space == Private)
    return refuse("is defined nowhere");
  if (global.getExternal() && space == Workgroup &&
      (!isShader || !getStoredBytes(global.getObject().getType())))
    return refuse("is local memory that the module does not define; a kernel "
                  "takes such memory as an argument");
  if (global.getExternal() && global.getName().contains("__spirv_"))
    return refuse("is a built-in that is not supported");
  if (!global.getBytesAttr())
    return success();
  if (isBlock(space) || isResource || space == Input || space == Output ||
      (space == Workgroup && isShader && !isZero(global.getBytesAttr())))
    return refuse("cannot have this initial value in address space " +
                  Twine(space));
  if (!isZero(global.getBytesAttr()) &&
      !fitsInstructions(getDeclaredType(global)))
    return refuse(
        "has more initial elements in one array than SPIR-V can list");
  return success();
}

spirv::GlobalVariableOp Globals::create(StringRef name, Type type) {
  auto builder = OpBuilder::atBlockBegin(emitter.module.getBody());
  return spirv::GlobalVariableOp::create(builder, emitter.getLoc(),
                                         TypeAttr::get(type),
                                         emitter.getStringAttr(name));
}

Type Globals::getBlockType(GlobalOp global, Type contents) {
  SmallVector<spirv::StructType::MemberDecorationInfo, 1> ofMember;
  if (global.getConstant() && global.getAddressSpace() == StorageBuffer)
    ofMember.emplace_back(0, Decoration::NonWritable, emitter.getUnitAttr());
  return spirv::StructType::get(contents, 0U, ofMember,
                                {{Decoration::Block, emitter.getUnitAttr()}});
}

static ArrayRef<Attribute> getDecorations(GlobalOp global) {
  auto all = global->getAttrOfType<ArrayAttr>(GMIRDialect::decorationsAttrName);
  return all ? all.getValue() : ArrayRef<Attribute>();
}

/// The literals of a decoration that `global` has.
static std::optional<ArrayRef<int32_t>> findDecoration(GlobalOp global,
                                                       Decoration wanted) {
  for (Attribute entry : getDecorations(global))
    if (ArrayRef<int32_t> numbers = cast<DenseI32ArrayAttr>(entry);
        numbers.front() == static_cast<int32_t>(wanted))
      return numbers.drop_front();
  return std::nullopt;
}

/// The type of a value that fills `type`.
static Type dropPadding(Type type) {
  if (auto array = dyn_cast<ArrayType>(type))
    return ArrayType::get(type.getContext(), array.getLength(),
                          dropPadding(array.getElementType()));
  auto structure = dyn_cast<StructType>(type);
  if (!structure)
    return type;
  SmallVector<Type> members;
  for (StoredMember member : getStoredMembers(structure))
    members.push_back(dropPadding(member.type));
  return members.size() == 1 && isVector(members.front()) &&
                 structure.getMembers().size() > 1
             ? members.front()
             : StructType::get(type.getContext(), members);
}

Type Globals::getInterfaceType(GlobalOp global) {
  Type type = dropPadding(global.getObject().getType());
  bool isBuiltIn = findDecoration(global, Decoration::BuiltIn).has_value();
  if (!isBuiltIn && !findDecoration(global, Decoration::Location))
    emitter.refuse("'" + global.getName() +
                   "' needs a location, or must be a built-in");
  for (StoredMember leaf : getStoredLeaves(type)) {
    if (!emitter.features.hasLanes(leaf.type) ||
        getLaneType(leaf.type).isBF16() ||
        (getLaneBits(leaf.type) < 16 && !isBuiltIn))
      emitter.refuse("'" + global.getName() +
                     "' has a type that cannot pass between stages");
    else if (getLaneBits(leaf.type) == 16)
      emitter.require(spirv::Capability::StorageInputOutput16);
  }
  return emitter.convertType(type);
}

spirv::GlobalVariableOp Globals::get(GlobalOp global) {
  if (spirv::GlobalVariableOp known = variables.lookup(global))
    return known;
  if (failed(check(global)))
    return {};
  unsigned space = global.getAddressSpace();
  Location user = emitter.getLoc();
  emitter.setLoc(global.getLoc());
  llvm::scope_exit restore([&] { emitter.setLoc(user); });
  Type type = space == Input || space == Output ? getInterfaceType(global)
                                                : getStoredType(global);
  if (!type)
    return {};
  if (isBlock(space))
    type = getBlockType(global, type);
  if (int32_t count = global.getBindingAttr() ? global.getBindingAttr()[2] : 1;
      count > 1) {
    type = spirv::ArrayType::get(type, count);
  } else if (count == 0) {
    emitter.require(spirv::Capability::RuntimeDescriptorArray);
    type = spirv::RuntimeArrayType::get(type);
  }
  spirv::GlobalVariableOp variable =
      create(global.getName(), emitter.getPointerType(type, space));
  if (DenseI32ArrayAttr binding = global.getBindingAttr()) {
    variable.setDescriptorSet(binding[0]);
    variable.setBinding(binding[1]);
    Slot &slot = slots[{binding[0], binding[1]}];
    ++slot.count;
    slot.isWritable |= !global.getConstant();
  }
  if (!emitter.features.isShader && space != Workgroup &&
      (global.isPublic() || global.getExternal())) {
    variable.setLinkageAttributesAttr(
        emitter.getLinkage(global, global.getExternal()));
  }
  variables[global] = variable;
  for (AddressAttr address : global.getAddresses())
    if (auto other = symbols.lookup<GlobalOp>(address.getSymbol().getAttr());
        other && !get(other))
      return {};
  return variable;
}

spirv::GlobalVariableOp Globals::getBuiltIn(uint32_t builtIn, Type type) {
  spirv::GlobalVariableOp &variable = builtIns[builtIn];
  if (!variable) {
    emitter.requireEnumerant("BuiltIn", builtIn);
    variable =
        create(("gmir." + findEnumerant("BuiltIn", builtIn)->name).str(),
               spirv::PointerType::get(type, spirv::StorageClass::Input));
    if (std::optional<spirv::BuiltIn> known = spirv::symbolizeBuiltIn(builtIn))
      variable.setBuiltIn(spirv::stringifyBuiltIn(*known));
  }
  return variable;
}

bool Globals::isBuiltIn(spirv::GlobalVariableOp variable,
                        spirv::BuiltIn builtIn) const {
  auto global = symbols.lookup<GlobalOp>(variable.getName());
  return global && findDecoration(global, Decoration::BuiltIn) ==
                       ArrayRef(static_cast<int32_t>(builtIn));
}

void Globals::addReferenced(SetVector<spirv::GlobalVariableOp> &reached) const {
  for (size_t i = 0; i < reached.size(); ++i)
    if (auto global = symbols.lookup<GlobalOp>(
            spirv::GlobalVariableOp(reached[i]).getName()))
      for (AddressAttr address : global.getAddresses())
        if (auto other =
                symbols.lookup<GlobalOp>(address.getSymbol().getAttr()))
          reached.insert(variables.lookup(other));
}

/// Whether a value of the spirv dialect's `type` can be interpolated.
static bool isInterpolated(Type type) {
  if (isa<spirv::ArrayType, spirv::StructType>(type)) {
    auto composite = cast<spirv::CompositeType>(type);
    return llvm::all_of(llvm::seq(composite.getNumElements()), [&](unsigned i) {
      return isInterpolated(composite.getElementType(i));
    });
  }
  return getLaneType(type).isF16() || getLaneType(type).isF32() ||
         isBoolLike(type);
}

void Globals::describe(GlobalOp global, spirv::GlobalVariableOp variable) {
  emitter.setLoc(global.getLoc());
  auto getAddress = [&]() -> Value {
    return spirv::AddressOfOp::create(emitter, variable);
  };
  ObjectAttr object = global.getObject();
  for (Attribute entry : getDecorations(global)) {
    SmallVector<uint32_t> numbers(cast<DenseI32ArrayAttr>(entry).asArrayRef());
    SmallVector<StringRef> kinds =
        emitter.requireEnumerant("Decoration", numbers.front());
    if (kinds.size() != numbers.size() - 1)
      emitter.refuse("a decoration of '" + global.getName() +
                     "' has other literals than it takes");
    else if (!kinds.empty() && kinds.front() == "BuiltIn")
      emitter.requireEnumerant("BuiltIn", numbers.back());
    emitter.escape("Decorate", {}, getAddress(), numbers);
  }
  if (fragmentInputs.contains(variable) &&
      !isInterpolated(getPointeeType(variable)) &&
      !findDecoration(global, Decoration::Flat))
    emitter.decorate(getAddress(), Decoration::Flat);
  if (!emitter.features.isShader) {
    emitter.decorate(getAddress(), Decoration::Alignment, object.getAlign());
    if (global.getConstant())
      emitter.decorate(getAddress(), Decoration::Constant);
  }
  DenseI32ArrayAttr binding = global.getBindingAttr();
  if (!binding)
    return;
  Slot slot = slots.lookup({binding[0], binding[1]});
  if (slot.count > 1 || global->hasAttr(GMIRDialect::aliasedAttrName))
    emitter.decorate(getAddress(), Decoration::Aliased);
  if (areBuffersCoherent && slot.isWritable &&
      global.getAddressSpace() != Uniform)
    emitter.decorate(getAddress(), Decoration::Coherent);
}

LogicalResult Globals::finish() {
  for (auto [global, variable] : variables) {
    if (SetVector<GlobalOp> path; failed(initialize(global, path)))
      return failure();
    describe(global, variable);
  }
  for (auto [builtIn, variable] : builtIns) {
    auto getAddress = [this, variable = variable]() -> Value {
      return spirv::AddressOfOp::create(emitter, variable);
    };
    if (!variable.getBuiltIn())
      emitter.decorate(getAddress(), Decoration::BuiltIn, builtIn);
    if (fragmentInputs.contains(variable) &&
        !isInterpolated(getPointeeType(variable)))
      emitter.decorate(getAddress(), Decoration::Flat);
    if (builtIn == llvm::to_underlying(spirv::BuiltIn::HelperInvocation) &&
        !emitter.usesVulkanMemoryModel)
      emitter.decorate(getAddress(), Decoration::Volatile);
  }
  return success();
}
