//===- Binary.cpp - From a spirv.module to words and text -----------------===//

#include "mlir-gisel/spirv/Binary.h"
#include "passes/spirv/Grammar.h"
#include "passes/spirv/convert/Convert.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <spirv-tools/libspirv.hpp>

using namespace mlir;
using namespace mlir::gmir;
using Code = spirv::Opcode;

using spv::Instruction, spv::Instructions;

namespace {
class Patcher {
public:
  Patcher(spv::Sections &sections, Location loc)
      : sections(sections), loc(loc) {}

  LogicalResult run();

private:
  uint32_t importSet(StringRef name);
  LogicalResult replaceTypes();
  /// Appends `arguments` and what `layout` spells to `own`.
  LogicalResult layOut(StringRef layout, ArrayRef<uint32_t> arguments,
                       Instruction &own);
  /// Adds what the call of a placeholder with `text` stands for.
  LogicalResult expand(const Instruction &call, StringRef text,
                       Instructions &body);
  void addFunctionPointer(Instruction constant);

  spv::Sections &sections;
  Location loc;
  /// What follows the prefix in the linkage name of each placeholder.
  DenseMap<uint32_t, std::string> placeholders;
  DenseMap<uint32_t, size_t> variableIndices;
  DenseMap<uint32_t, uint32_t> functionTypes;
  /// The variables that have an initial value, each behind its parts.
  Instructions initialized;
  uint32_t voidType = 0;
};
} // namespace

uint32_t Patcher::importSet(StringRef name) {
  for (const Instruction &import : sections.imports)
    if (import.getString(1) == name)
      return import.operands[0];
  return sections.addNamed(sections.imports, Code::OpExtInstImport, name);
}

LogicalResult Patcher::replaceTypes() {
  DenseMap<uint32_t, StringRef> spellings;
  for (const Instruction &own : sections.names)
    if (StringRef name = own.getString(1); own.opcode == Code::OpName &&
                                           name.consume_front(spv::rawPrefix) &&
                                           name.starts_with(".Type"))
      spellings[own.operands[0]] = name.drop_front();
  bool needsVoid = false;
  for (Instruction &own : sections.types) {
    StringRef text = own.opcode == Code::OpTypeStruct
                         ? spellings.lookup(own.operands[0])
                         : "";
    if (text.empty())
      continue;
    const spv::InstructionInfo *info =
        spv::findInstruction(text.split('.').first);
    if (!info)
      return emitError(loc, "SPIR-V has no type '" + text + "'");
    own.opcode = static_cast<Code>(info->number);
    if (own.opcode == Code::OpTypeImage && own.operands.size() == 1) {
      if (!voidType)
        voidType = sections.getBound()++;
      own.operands.push_back(voidType);
      needsVoid = true;
    }
    for (StringRef word : llvm::split(text, '.'))
      if (uint32_t literal = 0; llvm::to_integer(word, literal, 10))
        own.operands.push_back(literal);
  }
  if (needsVoid) {
    llvm::erase_if(sections.types, [](const Instruction &own) {
      return own.opcode == Code::OpTypeVoid;
    });
    sections.types.insert(sections.types.begin(),
                          {Code::OpTypeVoid, {voidType}});
  }
  llvm::erase_if(sections.names, [&](const Instruction &own) {
    return spellings.contains(own.operands[0]);
  });
  return success();
}

LogicalResult Patcher::layOut(StringRef layout, ArrayRef<uint32_t> arguments,
                              Instruction &own) {
  auto [words, symbol] = layout.split(" @");
  if (!words.contains('%'))
    llvm::append_range(own.operands, std::exchange(arguments, {}));
  for (StringRef word : llvm::drop_begin(llvm::split(words, ' '))) {
    uint32_t &operand = own.operands.emplace_back();
    auto named =
        word != "&" ? sections.names.end()
                    : llvm::find_if(sections.names,
                                    [symbol = symbol](const Instruction &name) {
                                      return name.getString(1) == symbol;
                                    });
    if (word == "%" && !arguments.empty())
      operand = arguments.consume_front();
    else if (named != sections.names.end())
      operand = named->operands[0];
    else if (!llvm::to_integer(word, operand))
      return emitError(loc, "the literal '" + word + "' of '" +
                                words.split(' ').first + "' is no number");
  }
  return success();
}

/// The constant must point to the function's own type, so it is then cast.
void Patcher::addFunctionPointer(Instruction constant) {
  uint32_t type = sections.getBound()++, typed = sections.getBound()++,
           wantedType = std::exchange(constant.operands[0], type),
           result = std::exchange(constant.operands[1], typed);
  uint32_t storage = llvm::find_if(sections.types, [&](const Instruction &own) {
                       return own.operands[0] == wantedType;
                     })->operands[1];
  sections.types.push_back(
      {Code::OpTypePointer,
       {type, storage, functionTypes.lookup(constant.operands[2])}});
  sections.types.push_back(std::move(constant));
  sections.types.push_back(
      {Code::OpSpecConstantOp,
       {wantedType, result, llvm::to_underlying(Code::OpBitcast), typed}});
}

LogicalResult Patcher::expand(const Instruction &call, StringRef text,
                              Instructions &body) {
  StringRef name = text.split(' ').first;
  const spv::InstructionInfo *info = spv::findInstruction(name);
  if (!info)
    return emitError(loc, "SPIR-V has no instruction '" + name + "'");
  ArrayRef<uint32_t> result = ArrayRef(call.operands).take_front(2),
                     arguments = ArrayRef(call.operands).drop_front(3);
  Instruction own = {static_cast<Code>(info->number), {}};
  if (name.contains('.'))
    own = {Code::OpExtInst,
           {result[0], result[1],
            importSet(name.starts_with("GL.") ? "GLSL.std.450" : "OpenCL.std"),
            info->number}};
  else if (result.front() != voidType || name == "FunctionPointerCallINTEL")
    llvm::append_range(own.operands, result);
  if (failed(layOut(text, arguments, own)))
    return failure();

  if (name == "ConstantFunctionPointerINTEL") {
    addFunctionPointer(std::move(own));
    return success();
  }
  if (name == "Variable") {
    auto variable = arguments.size() == 2 ? variableIndices.find(arguments[0])
                                          : variableIndices.end();
    if (variable == variableIndices.end())
      return emitError(loc, "'Variable' takes a global and its initializer");
    initialized.push_back(
        std::exchange(sections.variables[variable->second], {}));
    initialized.back().operands.push_back(arguments[1]);
    variableIndices.erase(variable);
    return success();
  }
  llvm::StringSwitch<Instructions *>(name)
      .Case("Capability", &sections.capabilities)
      .Case("Extension", &sections.extensions)
      .Case("ExecutionMode", &sections.modes)
      .Case("Decorate", &sections.decorations)
      .Cases({"SpecConstantOp", "SpecConstantComposite"}, &initialized)
      .StartsWith("Constant", &sections.types)
      .StartsWith("SpecConstant", &sections.types)
      .Default(&body)
      ->push_back(std::move(own));
  return success();
}

LogicalResult Patcher::run() {
  for (const Instruction &own : sections.types)
    if (own.opcode == Code::OpTypeVoid)
      voidType = own.operands[0];
  for (auto [index, variable] : llvm::enumerate(sections.variables))
    variableIndices[variable.operands[1]] = index;
  for (const Instruction &own : sections.functions)
    if (own.opcode == Code::OpFunction)
      functionTypes[own.operands[1]] = own.operands[3];
  for (const Instruction &own : sections.decorations)
    if (own.opcode == Code::OpDecorate &&
        own.operands[1] ==
            llvm::to_underlying(spirv::Decoration::LinkageAttributes))
      if (StringRef name = own.getString(2); name.consume_front(spv::rawPrefix))
        placeholders[own.operands[0]] = name.ltrim();
  for (Instructions *section : {&sections.names, &sections.decorations})
    llvm::erase_if(*section, [&](const Instruction &own) {
      return placeholders.contains(own.operands[0]);
    });
  if (failed(replaceTypes()))
    return failure();

  Instructions kept, dropped, *body = &kept;
  DenseSet<uint32_t> signatures;
  for (Instruction &own : sections.functions) {
    if (own.opcode == Code::OpFunction) {
      body = placeholders.contains(own.operands[1]) ? &dropped : &kept;
      if (body == &kept)
        signatures.insert(own.operands[3]);
    }
    // What the line was for has gone to another section.
    if (own.opcode == Code::OpLine && body->back().opcode == Code::OpLine)
      body->pop_back();
    auto placeholder = own.opcode == Code::OpFunctionCall
                           ? placeholders.find(own.operands[2])
                           : placeholders.end();
    if (placeholder == placeholders.end())
      body->push_back(std::move(own));
    else if (failed(expand(own, placeholder->second, *body)))
      return failure();
  }
  sections.functions = std::move(kept);
  llvm::erase_if(sections.types, [&](const Instruction &own) {
    return own.opcode == Code::OpTypeFunction &&
           !signatures.contains(own.operands[0]);
  });
  llvm::erase_if(sections.variables,
                 [](const Instruction &own) { return own.operands.empty(); });
  llvm::append_range(sections.variables, initialized);
  return success();
}

LogicalResult spv::serialize(spirv::ModuleOp module,
                             SmallVectorImpl<uint32_t> &binary) {
  // The serializer does this too, but too late for a phi of a loop's header.
  module.walk([](spirv::MergeOp merge) {
    merge->getParentOp()->replaceAllUsesWith(merge.getOperands());
  });
  FailureOr<Sections> sections = Sections::of(module);
  if (failed(sections) || failed(addLines(module, *sections)) ||
      failed(Patcher(*sections, module.getLoc()).run()))
    return failure();
  constexpr uint32_t maxBound = 4194303;
  if (sections->getBound() > maxBound)
    return emitError(module.getLoc(), "the module needs more than ")
           << maxBound << " IDs, which SPIR-V does not allow";
  sections->write(binary);
  return success();
}

LogicalResult spv::disassemble(ArrayRef<uint32_t> binary, Location loc,
                               raw_ostream &os) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                               const spv_position_t &, const char *message) {
    emitError(loc, "cannot disassemble the module: ") << std::string(message);
  });
  std::string text;
  if (!tools.Disassemble(binary.data(), binary.size(), &text,
                         SPV_BINARY_TO_TEXT_OPTION_INDENT |
                             SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES))
    return failure();
  os << text;
  return success();
}
