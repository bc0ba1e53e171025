//===- Sections.cpp - A SPIR-V binary, taken apart ------------------------===//

#include "mlir-gisel/spirv/Binary.h"
#include "mlir/Target/SPIRV/Serialization.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using Code = spirv::Opcode;

static Instructions &findSection(Code opcode, Sections &sections) {
  if (!sections.functions.empty())
    return sections.functions;
  switch (opcode) {
  case Code::OpCapability:
    return sections.capabilities;
  case Code::OpExtension:
    return sections.extensions;
  case Code::OpExtInstImport:
    return sections.imports;
  case Code::OpMemoryModel:
  case Code::OpEntryPoint:
  case Code::OpExecutionMode:
    return sections.modes;
  case Code::OpString:
  case Code::OpSource:
    return sections.strings;
  case Code::OpName:
  case Code::OpMemberName:
    return sections.names;
  case Code::OpDecorate:
  case Code::OpMemberDecorate:
    return sections.decorations;
  case Code::OpVariable:
    return sections.variables;
  case Code::OpFunction:
    return sections.functions;
  default:
    return sections.types;
  }
}

FailureOr<Sections> Sections::of(spirv::ModuleOp module) {
  SmallVector<uint32_t, 0> binary;
  if (failed(spirv::serialize(module, binary)))
    return failure();
  Sections sections;
  sections.header.assign(ArrayRef(binary).take_front(spirv::kHeaderWordCount));
  for (ArrayRef<uint32_t> rest =
           ArrayRef(binary).drop_front(spirv::kHeaderWordCount);
       !rest.empty();) {
    size_t length = rest.front() >> 16;
    auto opcode = static_cast<Code>(rest.front() & 0xffff);
    findSection(opcode, sections)
        .push_back(
            {opcode, SmallVector<uint32_t, 6>(rest.slice(1, length - 1))});
    rest = rest.drop_front(length);
  }
  return sections;
}

void Sections::write(SmallVectorImpl<uint32_t> &binary) const {
  binary.assign(header);
  for (const Instructions *section :
       {&capabilities, &extensions, &imports, &modes, &strings, &names,
        &decorations, &types, &variables, &functions}) {
    for (const Instruction &own : *section) {
      binary.push_back(
          spirv::getPrefixedOpcode(own.operands.size() + 1, own.opcode));
      binary.append(own.operands);
    }
  }
}

uint32_t Sections::addNamed(Instructions &section, Code opcode,
                            StringRef text) {
  section.push_back({opcode, {getBound()}});
  spirv::encodeStringLiteralInto(section.back().operands, text);
  return getBound()++;
}
