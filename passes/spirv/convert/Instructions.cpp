//===- Instructions.cpp - Ops that name an instruction --------------------===//

#include "mlir/IR/Matchers.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Images.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::Capability;

bool spv::isRepeated(Operation *op) {
  auto call = dyn_cast<IntrinsicOp>(op);
  return call && op->getNumResults() == 1 &&
         isa<HandleType>(op->getResult(0).getType()) &&
         llvm::is_contained({"SampledImage", "Variable.Load"},
                            call.getInstr().getName().strref());
}

/// A word that is a constant can also stand for a literal.
auto FunctionConverter::getOperand(Value value) -> Operand {
  std::optional<APInt> bits =
      value.getType().isInteger() ? getConstantBits(value) : std::nullopt;
  if (!bits || !bits->isIntN(wordBits))
    return {get(value)};
  return {bits->getBitWidth() == wordBits ? Value() : get(value),
          static_cast<uint32_t>(bits->getZExtValue())};
}

FailureOr<Value>
FunctionConverter::emitInstruction(Operation *op, StringRef name, Type type,
                                   ArrayRef<Operand> operands) {
  auto refuse = [&](const Twine &reason) {
    return emitErrorAbout(op,
                          "SPIR-V has no instruction '" + name + "' " + reason);
  };
  const InstructionInfo *info = findInstruction(name);
  if (!info || (!info->isCallable && name != "ConstantSampler") ||
      info->hasResult != (type != nullptr))
    return refuse("of this form");
  emitter.require(info->needs, name);

  std::string layout = name.str();
  SmallVector<Value> values;
  SmallVector<StringRef> kinds;
  info->operands.split(kinds, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (auto [value, number] : operands) {
    if (kinds.empty())
      return refuse("with so many operands");
    StringRef kind = kinds.front().rtrim("?*");
    if (!kinds.front().ends_with("*"))
      kinds.erase(kinds.begin());
    if (kind == "IdMemorySemantics") {
      spirv::MemorySemantics ordered =
          order(spirv::MemorySemantics{number.value_or(UINT32_MAX)});
      number = llvm::to_underlying(ordered);
    }
    if (kind.starts_with("Id")) {
      values.push_back(value ? value : emitter.word(*number));
      layout += " %";
      continue;
    }
    if (!number)
      return refuse("whose " + kind + " is no constant");
    layout += " " + std::to_string(*number);
    if (!getEnumerants(kind).empty()) {
      SmallVector<StringRef> further = emitter.requireEnumerant(kind, *number);
      kinds.insert(kinds.begin(), further.begin(), further.end());
    }
  }
  if (!kinds.empty() && !kinds.front().ends_with("?") &&
      !kinds.front().ends_with("*"))
    return refuse("with so few operands");
  return emitter.escapeAs(layout, type, values);
}

FailureOr<Value>
FunctionConverter::convertImageOp(IntrinsicOp op,
                                  SmallVector<Operand> operands) {
  StringRef name = op.getInstr().getName();
  ImageShape image(
      cast<HandleType>(op.getUses().front().getType()).getNumbers());
  Value handle = operands.front().value;
  Type type = getResultType(op);
  if (name == "SampledImage")
    type = emitter.getSampledImage(handle.getType());
  bool writes = name == "ImageWrite";
  if (features.isShader && image.getFormat() == spirv::ImageFormat::Unknown &&
      (writes || name == "ImageRead"))
    emitter.require(writes ? Capability::StorageImageWriteWithoutFormat
                           : Capability::StorageImageReadWithoutFormat);
  if (name.contains("ImplicitLod") || name == "ImageQueryLod")
    facts.fragmentOp = op;
  // A kernel's level is always zero, unless it says otherwise.
  unsigned level = 3 + writes;
  bool hasLevel = level < operands.size() && !image.isMultisampled() &&
                  !(operands[level].value &&
                    matchPattern(operands[level].value, m_AnyZeroFloat()));
  if (!features.isShader && (hasLevel || name == "ImageQueryLevels"))
    emitter.require(Capability::ImageMipmap);

  auto withSign = [&](Type own) {
    return Emitter::hasSignedTexels(handle.getType()) && own && isIntLike(own)
               ? withLaneType(own, emitter.getIntegerType(getLaneBits(own),
                                                          /*isSigned=*/true))
               : own;
  };
  auto cast = [&](Value value, Type to) {
    return value.getType() == to ? value : emitter.emit("Bitcast", to, value);
  };
  if (writes && operands.size() > 2 && operands[2].value)
    operands[2].value =
        cast(operands[2].value, withSign(operands[2].value.getType()));
  FailureOr<Value> result = emitInstruction(
      op, name, name.starts_with("ImageQuery") ? type : withSign(type),
      operands);
  if (failed(result) || !type)
    return result;
  if (isa<HandleType>(op.getResult(0).getType()) &&
      llvm::any_of(operands, [&](const Operand &operand) {
        return nonUniform.contains(operand.value);
      }))
    emitter.decorate(*result, spirv::Decoration::NonUniform);
  return cast(*result, type);
}

/// What the capability of an instruction leaves open.
static void requireForOperands(IntrinsicOp op, Emitter &emitter) {
  StringRef name = op.getInstr().getName();
  if (!op.getNumOperands())
    return;
  Type first = op.getOperand(0).getType();
  if (name.contains("Dot") && isIntLike(first))
    emitter.require(isVector(first) ? Capability::DotProductInputAll
                                    : Capability::DotProductInput4x8BitPacked);
  if (auto format = dyn_cast<PointerType>(first);
      name == "CL.printf" && format &&
      format.getAddressSpace() != UniformConstant)
    emitter.requireExtension("SPV_EXT_relaxed_printf_string_address_space",
                             "a format that is no constant");
}

FailureOr<Value>
FunctionConverter::convertInstruction(IntrinsicOp op,
                                      SmallVector<Operand> operands) {
  StringRef name = op.getInstr().getName();
  Type type = getResultType(op);
  auto first = op.getUses().empty()
                   ? HandleType()
                   : dyn_cast<HandleType>(op.getUses().front().getType());
  if (first && first.getKind().ends_with("Image") &&
      first.getNumbers().size() >= ImageShape::numNumbers &&
      (name.starts_with("Image") || name == "SampledImage"))
    return convertImageOp(op, std::move(operands));

  if (name == "AccessChain" && type && operands.size() == 2)
    if (Value base = operands.front().value;
        base && isa<spirv::PointerType>(base.getType()) &&
        isa<spirv::CooperativeMatrixType>(getPointeeType(base)))
      return castPointer(
          spirv::AccessChainOp::create(emitter, base, get(op.getUses().back())),
          type);
  if (name == "CooperativeMatrixLengthKHR" && first)
    return spirv::KHRCooperativeMatrixLengthOp::create(
               emitter, type, TypeAttr::get(emitter.convertType(first)))
        .getResult();
  if (name.starts_with("CooperativeMatrix") &&
      op.getUses().size() == (type ? 3 : 4) &&
      isa<PointerType>(op.getUses().front().getType()))
    operands.push_back(
        {{}, llvm::to_underlying(getSharing(operands.front().value))});

  SmallVector<Value> given;
  SmallVector<uint32_t> numbers;
  for (auto [value, number] : operands) {
    if (value)
      given.push_back(value);
    if (number)
      numbers.push_back(*number);
  }
  // The dialect has these, if their operands are constants.
  bool areNumbers = numbers.size() == operands.size();
  auto getScope = [&](unsigned index) {
    return spirv::symbolizeScope(numbers[index]);
  };
  if (name.ends_with("Barrier") && areNumbers &&
      operands.size() == (name == "ControlBarrier" ? 3 : 2) && getScope(0) &&
      getScope(operands.size() - 2) && !name.contains("Named")) {
    spirv::MemorySemantics semantics =
        order(spirv::MemorySemantics{numbers.back()});
    if (operands.size() == 3)
      spirv::ControlBarrierOp::create(emitter, *getScope(0), *getScope(1),
                                      semantics);
    else
      spirv::MemoryBarrierOp::create(emitter, *getScope(0), semantics);
    return Value();
  }
  if (name == "SpecConstant" && type && areNumbers && operands.size() > 1) {
    StringRef ofBool = numbers[1] ? "SpecConstantTrue" : "SpecConstantFalse";
    Value constant =
        type.isInteger(1)
            ? emitter.escape(ofBool, type, {})
            : emitter.escape(name, type, {}, ArrayRef(numbers).drop_front());
    emitter.decorate(constant, spirv::Decoration::SpecId, numbers.front());
    return constant;
  }

  if (type && isa<FloatType>(getLaneType(type)))
    noteFloatNeeds(op, /*rounds=*/true);
  requireForOperands(op, emitter);
  // The dialect has some of the plain ones.
  if (type && (name == "Dot" || name.contains('.')) && findInstruction(name) &&
      given.size() == operands.size())
    return emitter.emit(name, type, given);
  return emitInstruction(op, name, type, operands);
}

/// The start of the names of the capabilities that index an array of `handle`.
static StringRef getDescriptorKind(HandleType handle) {
  if (handle.getNumbers().size() < ImageShape::numNumbers)
    return "SampledImage";
  ImageShape image(handle.getNumbers());
  if (image.getDim() == spirv::Dim::Buffer)
    return image.isStorage() ? "StorageTexelBuffer" : "UniformTexelBuffer";
  return image.isStorage() ? "StorageImage" : "SampledImage";
}

FailureOr<Value> FunctionConverter::accessVariable(IntrinsicOp op) {
  bool loads = op.getNumResults();
  if (op.getUses().size() < 1U + !loads ||
      !op.getUses().front().getDefiningOp<AddressOfOp>())
    return emitErrorAbout(op, "this needs the address of a global");
  Value address = get(op.getUses().front());
  Type type = loads ? getResultType(op)
                    : emitter.convertType(op.getUses().back().getType());
  auto handle =
      loads ? dyn_cast<HandleType>(op.getResult(0).getType()) : nullptr;
  bool differs = false;
  if (handle && op.getUses().size() > 1 &&
      isa<spirv::ArrayType, spirv::RuntimeArrayType>(getPointeeType(address))) {
    address =
        spirv::AccessChainOp::create(emitter, address, get(op.getUses()[1]));
    differs = noteDescriptorIndex(address, op.getUses()[1],
                                  getDescriptorKind(handle));
  }
  if (getPointeeType(address) != type)
    return emitErrorAbout(op, "the global has another type");
  if (!loads)
    return emitter.emit("Store", {}, {address, get(op.getUses().back())});
  Value value = emitter.emit("Load", type, address);
  if (differs && nonUniform.insert(value).second)
    emitter.decorate(value, spirv::Decoration::NonUniform);
  return value;
}

FailureOr<Value> FunctionConverter::readBuiltIn(IntrinsicOp op,
                                                uint32_t builtIn) {
  Type type = getResultType(op);
  spirv::GlobalVariableOp variable = state.globals.getBuiltIn(builtIn, type);
  if (getPointeeType(variable) != type)
    return emitErrorAbout(
        op, "the module reads this built-in variable with two types");
  facts.variables.insert(variable);
  return emitter.emit(
      "Load", type, spirv::AddressOfOp::create(emitter, variable).getResult());
}

/// Goes on as a helper if it can. `OpKill` ends a block, so it has a function
/// of its own.
void FunctionConverter::discard(IntrinsicOp op) {
  facts.fragmentOp = op;
  if (features.minorVersion >= 6 ||
      features.allows("SPV_EXT_demote_to_helper_invocation")) {
    (void)emitInstruction(op, "DemoteToHelperInvocation", {}, {});
    return;
  }
  if (!state.kill) {
    auto builder = OpBuilder::atBlockEnd(emitter.module.getBody());
    state.kill = spirv::FuncOp::create(builder, op.getLoc(), "gmir.discard",
                                       builder.getFunctionType({}, {}));
    builder.setInsertionPointToEnd(state.kill.addEntryBlock());
    spirv::KillOp::create(builder, op.getLoc());
  }
  emitter.emit("FunctionCall", {}, {},
               emitter.getNamedAttr("callee", SymbolRefAttr::get(state.kill)));
}

FailureOr<Value> FunctionConverter::convertIntrinsic(IntrinsicOp op) {
  StringRef name = op.getInstr().getName();
  if (op.getNumResults() > 1)
    return emitErrorAbout(op, "no instruction of SPIR-V has several results");
  Type type = getResultType(op);
  if (const EnumerantInfo *builtIn =
          findEnumerant("BuiltIn", name.split("BuiltIn.").second);
      builtIn && type)
    return readBuiltIn(op, builtIn->value);
  if (name == "Variable.Load" || name == "Variable.Store")
    return accessVariable(op);
  if (name == "Discard") {
    discard(op);
    return Value();
  }
  if (name == "ConstantNull" && type)
    return emitter.escape(name, type, {});
  if (name == "ArrayLength" && type && !op.getUses().empty() &&
      op.getUses().front().getDefiningOp<AddressOfOp>()) {
    Value block = get(op.getUses().front());
    if (op.getUses().size() > 1) {
      block =
          spirv::AccessChainOp::create(emitter, block, get(op.getUses()[1]));
      noteBufferIndex(block, op.getUses()[1]);
    }
    return emitter.escape(name, type, block, /*literals=*/0U);
  }

  SmallVector<Operand> operands;
  ValueRange uses = op.getUses();
  ArrayRef<MemoryAttr> pointees = op.getInstr().getMemory();
  for (OperandAttr operand : op.getInstr().getOperands()) {
    if (operand.getKind() == OperandKind::imm)
      operands.push_back({{}, static_cast<uint32_t>(operand.getNumber())});
    if (!operand.isUse())
      continue;
    Value own = uses.front();
    uses = uses.drop_front();
    auto pointer = dyn_cast<PointerType>(own.getType());
    if (!pointer) {
      operands.push_back(getOperand(own));
    } else if (features.isShader) {
      auto element = own.getDefiningOp<ElementPtrOp>();
      if (!element || pointees.empty())
        return emitErrorAbout(
            op, "a shader can give no pointer to this instruction");
      FailureOr<Value> address = convertElementPtr(element);
      if (failed(address))
        return failure();
      operands.push_back({*address});
    } else {
      // The others of OpenCL.std that take a pointer store integers through it.
      Type pointee = !pointees.empty() ? pointees.consume_front().getType()
                     : name.starts_with("CL.") && name != "CL.printf" && type
                         ? withLaneBits(type, wordBits)
                         : Type();
      operands.push_back(
          {pointee ? castPointer(get(own), emitter.getPointerType(
                                               emitter.convertType(pointee),
                                               pointer.getAddressSpace()))
                   : get(own)});
    }
  }
  return convertInstruction(op, std::move(operands));
}
