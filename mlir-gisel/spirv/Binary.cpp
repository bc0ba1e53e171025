//===- Binary.cpp - From a spirv.module to words and text -----------------===//

#include "mlir-gisel/spirv/Binary.h"
#include "mlir/Target/SPIRV/SPIRVBinaryUtils.h"
#include "mlir/Target/SPIRV/Serialization.h"
#include "passes/spirv/Selection.h"
#include "passes/spirv/convert/Convert.h"
#include "llvm/ADT/StringExtras.h"

#include <spirv-tools/libspirv.hpp>

using namespace mlir;
using namespace mlir::gmir;
using Code = spirv::Opcode;

/// The word of the header that all IDs are below.
constexpr unsigned boundIndex = 3;

namespace {
struct Instruction {
  Code opcode;
  SmallVector<uint32_t, 6> operands;

  StringRef getString(unsigned index) const {
    return spirv::decodeStringLiteral(operands, index);
  }
};

using Instructions = std::vector<Instruction>;

class Patcher {
public:
  Patcher(ArrayRef<uint32_t> binary, Location loc);

  LogicalResult run();
  void write(SmallVectorImpl<uint32_t> &binary) const;

private:
  uint32_t importSet(StringRef name);
  /// Adds what the call of a placeholder with `text` stands for.
  LogicalResult expand(const Instruction &call, StringRef text,
                       Instructions &body);

  Location loc;
  SmallVector<uint32_t, spirv::kHeaderWordCount> header;
  /// The sections of the module, in order.
  Instructions capabilities, imports, preamble, types, variables, functions;
  /// What follows the prefix in the linkage name of each placeholder.
  DenseMap<uint32_t, std::string> placeholders;
  DenseMap<uint32_t, size_t> variableIndices;
  uint32_t voidType = 0;
};
} // namespace

Patcher::Patcher(ArrayRef<uint32_t> binary, Location loc)
    : loc(loc), header(binary.take_front(spirv::kHeaderWordCount)) {
  Instructions *section = &capabilities;
  for (ArrayRef<uint32_t> rest = binary.drop_front(header.size());
       !rest.empty();) {
    size_t length = rest.front() >> 16;
    Instruction own = {static_cast<Code>(rest.front() & 0xffff),
                       SmallVector<uint32_t, 6>(rest.slice(1, length - 1))};
    rest = rest.drop_front(length);
    if (own.opcode == Code::OpExtInstImport)
      section = &imports;
    else if (own.opcode == Code::OpMemoryModel)
      section = &preamble;
    else if (section == &preamble && own.opcode >= Code::OpTypeVoid &&
             own.opcode <= Code::OpTypeForwardPointer)
      section = &types;
    else if (own.opcode == Code::OpFunction)
      section = &functions;

    if (own.opcode == Code::OpTypeVoid)
      voidType = own.operands[0];
    if (own.opcode == Code::OpDecorate &&
        own.operands[1] ==
            llvm::to_underlying(spirv::Decoration::LinkageAttributes))
      if (StringRef name = own.getString(2); name.consume_front(spv::rawPrefix))
        placeholders[own.operands[0]] = name.trim();
    // The variables move behind the constants that may come to initialize them.
    (section == &types && own.opcode == Code::OpVariable ? variables : *section)
        .push_back(std::move(own));
  }
}

uint32_t Patcher::importSet(StringRef name) {
  for (const Instruction &import : imports)
    if (import.getString(1) == name)
      return import.operands[0];
  imports.push_back({Code::OpExtInstImport, {header[boundIndex]}});
  spirv::encodeStringLiteralInto(imports.back().operands, name);
  return header[boundIndex]++;
}

LogicalResult Patcher::expand(const Instruction &call, StringRef text,
                              Instructions &body) {
  auto [name, literals] = text.split(' ');
  std::optional<unsigned> number = spv::getInstructionNumber(name);
  if (!number)
    return emitError(loc, "SPIR-V has no instruction '" + name + "'");
  ArrayRef<uint32_t> result = ArrayRef(call.operands).take_front(2),
                     arguments = ArrayRef(call.operands).drop_front(3);

  Instruction own = {static_cast<Code>(*number), {}};
  if (name.contains('.')) {
    own = {Code::OpExtInst,
           {result[0], result[1],
            importSet(name.starts_with("GL.") ? "GLSL.std.450" : "OpenCL.std"),
            *number}};
  } else if (result.front() != voidType) {
    llvm::append_range(own.operands, result);
  }
  llvm::append_range(own.operands, arguments);
  for (StringRef literal : llvm::split(literals, ' '))
    if (!literals.empty() &&
        !llvm::to_integer(literal, own.operands.emplace_back()))
      return emitError(loc, "the literal '" + literal + "' of '" + name +
                                "' is no number");

  if (own.opcode == Code::OpVariable) {
    auto variable = arguments.size() == 2 ? variableIndices.find(arguments[0])
                                          : variableIndices.end();
    if (variable == variableIndices.end())
      return emitError(loc, "'Variable' takes a global and its initializer");
    variables[variable->second].operands.push_back(arguments[1]);
  } else if (own.opcode == Code::OpDecorate) {
    preamble.push_back(std::move(own));
  } else {
    (name.starts_with("Constant") || name.starts_with("SpecConstant") ? types
                                                                      : body)
        .push_back(std::move(own));
  }
  return success();
}

LogicalResult Patcher::run() {
  for (auto [index, variable] : llvm::enumerate(variables))
    variableIndices[variable.operands[1]] = index;
  llvm::erase_if(preamble, [&](const Instruction &own) {
    return (own.opcode == Code::OpName || own.opcode == Code::OpDecorate) &&
           placeholders.contains(own.operands[0]);
  });

  Instructions kept, dropped, *body = &kept;
  DenseSet<uint32_t> signatures;
  for (Instruction &own : functions) {
    if (own.opcode == Code::OpFunction) {
      body = placeholders.contains(own.operands[1]) ? &dropped : &kept;
      if (body == &kept)
        signatures.insert(own.operands[3]);
    }
    auto placeholder = own.opcode == Code::OpFunctionCall
                           ? placeholders.find(own.operands[2])
                           : placeholders.end();
    if (placeholder == placeholders.end())
      body->push_back(std::move(own));
    else if (failed(expand(own, placeholder->second, *body)))
      return failure();
  }
  functions = std::move(kept);
  llvm::erase_if(types, [&](const Instruction &own) {
    return own.opcode == Code::OpTypeFunction &&
           !signatures.contains(own.operands[0]);
  });
  return success();
}

void Patcher::write(SmallVectorImpl<uint32_t> &binary) const {
  binary.assign(header);
  for (const Instructions *section :
       {&capabilities, &imports, &preamble, &types, &variables, &functions}) {
    for (const Instruction &own : *section) {
      binary.push_back(
          spirv::getPrefixedOpcode(own.operands.size() + 1, own.opcode));
      binary.append(own.operands);
    }
  }
}

LogicalResult spv::serialize(spirv::ModuleOp module,
                             SmallVectorImpl<uint32_t> &binary) {
  // The serializer does this too, but too late for a phi of a loop's header.
  module.walk([](spirv::MergeOp merge) {
    merge->getParentOp()->replaceAllUsesWith(merge.getOperands());
  });
  if (failed(spirv::serialize(module, binary)))
    return failure();
  Patcher patcher(binary, module.getLoc());
  if (failed(patcher.run()))
    return failure();
  patcher.write(binary);
  constexpr uint32_t maxBound = 4194303;
  if (binary[boundIndex] > maxBound)
    return emitError(module.getLoc(), "the module needs more than ")
           << maxBound << " IDs, which SPIR-V does not allow";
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
