//===- Initializers.cpp - The initial values of globals -------------------===//

#include "dialects/gmir/Storage.h"
#include "passes/spirv/convert/Globals.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

/// The types of the bytes between the addresses in `global`, and of those
/// addresses. Null stands for no bytes.
static SmallVector<std::pair<ArrayType, AddressAttr>>
splitAtAddresses(GlobalOp global, const Features &features) {
  SmallVector<std::pair<ArrayType, AddressAttr>> parts;
  uint64_t end = 0, unit = features.int8 ? 1 : 4;
  auto addUpTo = [&](uint64_t place, AddressAttr address) {
    Type element = IntegerType::get(global.getContext(), 8 * unit);
    parts.emplace_back(place > end
                           ? ArrayType::get(global.getContext(),
                                            llvm::divideCeil(place - end, unit),
                                            element)
                           : nullptr,
                       address);
  };
  for (AddressAttr address : global.getAddresses()) {
    addUpTo(address.getPlace(), address);
    end = address.getPlace() + getStoredBytes(address.getType());
  }
  addUpTo(getStoredBytes(global.getObject().getType()), nullptr);
  return parts;
}

Type Globals::getStoredType(GlobalOp global) {
  if (global.getAddresses().empty())
    return emitter.convertObjectType(getDeclaredType(global),
                                     global.getAddressSpace());
  SmallVector<Type> members;
  for (auto [bytes, address] : splitAtAddresses(global, emitter.features)) {
    if (bytes)
      members.push_back(emitter.convertType(bytes));
    if (!address)
      continue;
    auto pointer = dyn_cast<PointerType>(address.getType());
    if (!emitter.features.hasLanes(address.getType()) ||
        address.getPlace() % getStoredBytes(address.getType()) ||
        (pointer && !emitter.getStorageClass(pointer.getAddressSpace()))) {
      emitError(global.getLoc(), "the global '" + global.getName() +
                                     "' holds an address that is not aligned, "
                                     "or has no type in SPIR-V");
      return {};
    }
    members.push_back(emitter.convertType(address.getType()));
  }
  return spirv::StructType::get(members);
}

static Value foldAtLoad(Emitter &emitter, StringRef instruction, Type type,
                        ValueRange operands) {
  std::string layout =
      "SpecConstantOp " + std::to_string(findInstruction(instruction)->number);
  for (size_t i = 0; i < operands.size(); ++i)
    layout += " %";
  return emitter.escapeAs(layout, type, operands);
}

Value Globals::getFunctionAddress(StringRef name, Type type) {
  emitter.require(spirv::Capability::FunctionPointersINTEL);
  return emitter.escapeAs("ConstantFunctionPointerINTEL & @" + name, type, {});
}

Value Globals::buildAddress(AddressAttr address) {
  unsigned bits = emitter.features.pointerBits;
  auto global = symbols.lookup<GlobalOp>(address.getSymbol().getAttr());
  auto wanted = dyn_cast<PointerType>(address.getType());
  unsigned space = global   ? global.getAddressSpace()
                   : wanted ? wanted.getAddressSpace()
                            : unsigned{Function};
  Type bytes =
      emitter.convertType(PointerType::get(emitter.getContext(), space, bits));
  Value pointer =
      global
          ? Value(spirv::AddressOfOp::create(emitter, variables.lookup(global)))
          : getFunctionAddress(address.getSymbol().getValue(), bytes);
  if (pointer.getType() != bytes)
    pointer = foldAtLoad(emitter, "Bitcast", bytes, pointer);
  Type type = emitter.convertType(address.getType()),
       integer = emitter.convertType(emitter.getIntegerType(bits));
  bool staysPointer =
      wanted && emitter.features.int8 &&
      (wanted.getAddressSpace() == space ||
       (wanted.getAddressSpace() == Generic && space != UniformConstant));
  if (staysPointer) {
    if (address.getOffset())
      pointer =
          foldAtLoad(emitter, "PtrAccessChain", bytes,
                     {pointer, emitter.constant(integer, address.getOffset())});
    return type == bytes
               ? pointer
               : foldAtLoad(emitter, "PtrCastToGeneric", type, pointer);
  }
  Value number =
      foldAtLoad(emitter, "ConvertPtrToU", wanted ? integer : type, pointer);
  if (address.getOffset())
    number = foldAtLoad(
        emitter, "IAdd", number.getType(),
        {number, emitter.constant(number.getType(), address.getOffset())});
  return wanted ? foldAtLoad(emitter, "ConvertUToPtr", type, number) : number;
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

LogicalResult Globals::initialize(GlobalOp global, SetVector<GlobalOp> &path) {
  constexpr size_t longestChain = 1024;
  if (!global.getBytes() || initialized.contains(global))
    return success();
  // An instruction cannot refer to one that follows it.
  if (!path.insert(global) || path.size() > longestChain)
    return emitError(global.getLoc(),
                     "the initial value of '" + global.getName() +
                         "' leads back to itself or through more than " +
                         Twine(longestChain) +
                         " others, which SPIR-V cannot express");
  for (AddressAttr address : global.getAddresses()) {
    Operation *other = symbols.lookup(address.getSymbol().getAttr());
    if (!other)
      return emitError(global.getLoc(), "there is no symbol ")
             << address.getSymbol();
    if (isa<GlobalOp>(other) && failed(initialize(cast<GlobalOp>(other), path)))
      return failure();
  }
  path.pop_back();
  initialized.insert(global);

  emitter.setLoc(global.getLoc());
  ArrayRef<int8_t> bytes = *global.getBytes();
  Value value;
  if (global.getAddresses().empty()) {
    Type type = getDeclaredType(global);
    value = isZero(bytes)
                ? emitter.escape("ConstantNull", emitter.convertType(type), {})
                : buildInitializer(type, bytes);
  } else {
    SmallVector<Value> members;
    uint64_t start = 0;
    for (auto [plain, address] : splitAtAddresses(global, emitter.features)) {
      if (plain)
        members.push_back(buildInitializer(
            plain, bytes.drop_front(std::min(start, bytes.size()))));
      if (!address)
        continue;
      members.push_back(buildAddress(address));
      start = address.getPlace() + getStoredBytes(address.getType());
    }
    value =
        emitter.escape("SpecConstantComposite", getStoredType(global), members);
  }
  emitter.escape(
      "Variable", {},
      {spirv::AddressOfOp::create(emitter, variables.lookup(global)), value});
  return success();
}
