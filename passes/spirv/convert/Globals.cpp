//===- Globals.cpp - The variables of a SPIR-V module ---------------------===//

#include "passes/spirv/convert/Globals.h"
#include "dialects/gmir/Storage.h"
#include "passes/spirv/convert/Convert.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::Decoration;

static bool isZero(ArrayRef<int8_t> bytes) {
  return llvm::all_of(bytes, [](int8_t byte) { return byte == 0; });
}

/// Whether one instruction can list the members of each part of `type`.
static bool fitsInstructions(Type type) {
  constexpr unsigned maxConstituents = 65532;
  if (auto array = dyn_cast<ArrayType>(type))
    return array.getLength() <= maxConstituents &&
           fitsInstructions(array.getElementType());
  auto structure = dyn_cast<StructType>(type);
  return !structure || llvm::all_of(structure.getMembers(), fitsInstructions);
}

LogicalResult Globals::check(GlobalOp global) const {
  auto refuse = [&](const Twine &reason) {
    return emitError(global.getLoc(),
                     "the global '" + global.getName() + "' " + reason);
  };
  bool isShader = emitter.features.isShader;
  unsigned space = global.getAddressSpace();
  if (!emitter.getStorageClass(space) || space == Function || space == Generic)
    return refuse("is in address space " + Twine(space) +
                  ", where the target has no globals");
  if ((space == StorageBuffer || space == Uniform) !=
      global.getBinding().has_value())
    return refuse("must have a binding if it is a buffer, and only then");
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
  if (isBlock(space) ||
      (space == Workgroup && !(isShader && isZero(global.getBytesAttr()))))
    return refuse("cannot have this initial value in address space " +
                  Twine(space));
  if (!isZero(global.getBytesAttr()) &&
      !fitsInstructions(emitter.getObjectType(global.getObject().getType())))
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
  Type block = spirv::StructType::get(
      contents, 0U, ofMember, {{Decoration::Block, emitter.getUnitAttr()}});
  int32_t count = global.getBindingAttr() ? global.getBindingAttr()[2] : 1;
  if (count > 0)
    return count == 1 ? block : spirv::ArrayType::get(block, count);
  emitter.require(spirv::Capability::RuntimeDescriptorArray);
  return spirv::RuntimeArrayType::get(block);
}

spirv::GlobalVariableOp Globals::get(GlobalOp global) {
  if (spirv::GlobalVariableOp known = variables.lookup(global))
    return known;
  if (failed(check(global)))
    return {};
  unsigned space = global.getAddressSpace();
  Type type = emitter.convertObjectType(
      emitter.getObjectType(global.getObject().getType()), space);
  if (isBlock(space))
    type = getBlockType(global, type);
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
    emitter.require(spirv::Capability::Linkage);
    variable.setLinkageAttributesAttr(emitter.getLinkage(
        global.getName(), global.getExternal() ? spirv::LinkageType::Import
                                               : spirv::LinkageType::Export));
  }
  return variables[global] = variable;
}

spirv::GlobalVariableOp Globals::getBuiltIn(spirv::BuiltIn builtIn, Type type) {
  spirv::GlobalVariableOp &variable = builtIns[builtIn];
  if (!variable) {
    StringRef name = spirv::stringifyBuiltIn(builtIn);
    variable =
        create(("gmir." + name).str(),
               spirv::PointerType::get(type, spirv::StorageClass::Input));
    variable.setBuiltIn(name);
  }
  return variable;
}

/// `bytes` may end early, and zeros follow.
Value Globals::buildInitializer(Type type, ArrayRef<int8_t> bytes) {
  bytes = bytes.take_front(getStoredBytes(type));
  auto from = [&](uint64_t offset) {
    return bytes.drop_front(std::min(offset, bytes.size()));
  };
  if (!isAggregate(type)) {
    unsigned each = getLaneBits(type) / 8;
    SmallVector<APInt> lanes(getNumLanes(type), APInt(8 * each, 0));
    for (auto [index, byte] : llvm::enumerate(bytes))
      lanes[index / each].insertBits(static_cast<uint8_t>(byte),
                                     8 * (index % each), 8);
    return emitter.constant(type, lanes);
  }
  if (isZero(bytes))
    return emitter.escape("ConstantNull", emitter.convertType(type), {});

  SmallVector<Value> members;
  if (auto array = dyn_cast<ArrayType>(type)) {
    for (uint64_t i = 0, each = getStoredBytes(array.getElementType());
         i < array.getLength(); ++i)
      members.push_back(
          buildInitializer(array.getElementType(), from(i * each)));
  } else {
    for (auto [member, offset] : getStoredMembers(cast<StructType>(type)))
      members.push_back(buildInitializer(member, from(offset)));
  }
  return emitter.escape("ConstantComposite", emitter.convertType(type),
                        members);
}

void Globals::describe(GlobalOp global, spirv::GlobalVariableOp variable) {
  emitter.setLoc(global.getLoc());
  auto getAddress = [&]() -> Value {
    return spirv::AddressOfOp::create(emitter, variable);
  };
  ObjectAttr object = global.getObject();
  if (std::optional<ArrayRef<int8_t>> bytes = global.getBytes()) {
    Type type = emitter.getObjectType(object.getType());
    Value initializer =
        isZero(*bytes)
            ? emitter.escape("ConstantNull", emitter.convertType(type), {})
            : buildInitializer(type, *bytes);
    emitter.escape("Variable", {}, {getAddress(), initializer});
  }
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
      global.getAddressSpace() == StorageBuffer)
    emitter.decorate(getAddress(), Decoration::Coherent);
}

void Globals::finish() {
  emitter.setInsertionPointToEnd(emitter.module.getBody());
  auto holder = spirv::FuncOp::create(emitter, rawPrefix,
                                      emitter.getFunctionType({}, {}));
  holder.setLinkageAttributesAttr(
      emitter.getLinkage(rawPrefix, spirv::LinkageType::Export));
  holder.addEntryBlock();
  emitter.startFunction(holder);
  for (auto [global, variable] : variables)
    describe(global, variable);
  if (holder.front().empty())
    holder.erase();
  else
    spirv::ReturnOp::create(emitter);
}
