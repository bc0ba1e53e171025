//===- Lines.cpp - Source lines and names ---------------------------------===//
//
// MLIR's serializer gives only some ops a line, and all of them one file. So
// the module is serialized again, with a call at each change of line, and the
// places of those calls are carried over. The code keeps even its IDs.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/spirv/Binary.h"
#include "passes/spirv/convert/Convert.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using Code = spirv::Opcode;

constexpr StringLiteral markerName = "gmir.mark";

namespace {
class Marker {
public:
  Marker(spirv::ModuleOp module, ArrayAttr files);

  /// Copies `sections.functions`, with what the marks in `marked` stand for.
  void transfer(const Sections &marked, Sections &sections) const;

private:
  /// Calls the marker with the number of `loc`, and with `named` unless that is
  /// null.
  void mark(Location loc, Value named = {});
  void markBlock(Block *block);

  OpBuilder builder;
  ArrayAttr files;
  spirv::FuncOp function;
  std::vector<Location> marks;
};
} // namespace

Marker::Marker(spirv::ModuleOp module, ArrayAttr files)
    : builder(OpBuilder::atBlockBegin(module.getBody())), files(files) {
  function = spirv::FuncOp::create(builder, module.getLoc(), markerName,
                                   builder.getFunctionType({}, {}));
  function.setLinkageAttributesAttr(
      builder.getAttr<spirv::LinkageAttributesAttr>(
          function.getSymNameAttr(),
          builder.getAttr<spirv::LinkageTypeAttr>(spirv::LinkageType::Import)));
  for (spirv::FuncOp func : module.getOps<spirv::FuncOp>())
    if (func.getName() != rawPrefix)
      func.walk([this](Block *block) { markBlock(block); });
}

void Marker::mark(Location loc, Value named) {
  SmallVector<Value, 2> operands = {spirv::ConstantOp::create(
      builder, loc, builder.getI32Type(),
      builder.getI32IntegerAttr(static_cast<int32_t>(marks.size())))};
  if (named)
    operands.push_back(named);
  spirv::FunctionCallOp::create(builder, loc, Type(),
                                SymbolRefAttr::get(function), operands);
  marks.push_back(loc);
}

void Marker::markBlock(Block *block) {
  SmallVector<Value> named;
  if (isa<spirv::FuncOp>(block->getParentOp()) && block->isEntryBlock())
    llvm::append_range(named, block->getArguments());
  FileLineColLoc last;
  for (Operation &op : llvm::make_early_inc_range(*block)) {
    if (isa<spirv::VariableOp>(op))
      named.push_back(op.getResult(0));
    // These have no instruction of their own where they stand.
    if (isa<spirv::VariableOp, spirv::ConstantOp, spirv::UndefOp,
            spirv::AddressOfOp, spirv::MergeOp, spirv::BranchOp>(op) ||
        (block->isEntryBlock() &&
         isa<spirv::SelectionOp>(block->getParentOp())))
      continue;
    auto place = op.getLoc()->findInstanceOf<FileLineColLoc>();
    builder.setInsertionPoint(&op);
    if (place && place != last && place.getLine() &&
        llvm::is_contained(files, place.getFilename()))
      mark(last = place);
    // A construct ends the block of the binary, and with it the line.
    if (op.getNumRegions())
      last = {};
  }
  for (Value value : named) {
    builder.setInsertionPoint(block->getTerminator());
    if (isa<NameLoc>(value.getLoc()))
      mark(value.getLoc(), value);
  }
}

/// The serializer puts the declarations first, in an order of its own.
static size_t skipDeclarations(const Instructions &functions) {
  size_t start = 0;
  for (auto [index, own] : llvm::enumerate(functions)) {
    if (own.opcode == Code::OpLabel)
      break;
    if (own.opcode == Code::OpFunctionEnd)
      start = index + 1;
  }
  return start;
}

void Marker::transfer(const Sections &marked, Sections &sections) const {
  DenseMap<uint32_t, uint32_t> numbers, ids;
  for (const Instruction &own : marked.types)
    if (own.opcode == Code::OpConstant)
      numbers[own.operands[1]] = own.operands[2];
  DenseMap<Attribute, uint32_t> strings;
  uint32_t marker =
      llvm::find_if(marked.names, [](const Instruction &own) {
        return own.opcode == Code::OpName && own.getString(1) == markerName;
      })->operands[0];

  Instructions plain = sections.functions;
  sections.functions.resize(skipDeclarations(plain));
  Instruction *next = plain.data() + sections.functions.size();
  for (const Instruction &own :
       llvm::drop_begin(marked.functions, skipDeclarations(marked.functions))) {
    if (own.opcode != Code::OpFunctionCall || own.operands[2] != marker) {
      if (own.opcode == Code::OpVariable ||
          own.opcode == Code::OpFunctionParameter)
        ids[own.operands[1]] = next->operands[1];
      sections.functions.push_back(std::move(*next++));
      continue;
    }
    Location loc = marks[numbers.at(own.operands[3])];
    if (auto name = dyn_cast<NameLoc>(loc)) {
      sections.names.push_back({Code::OpName, {ids.at(own.operands[4])}});
      spirv::encodeStringLiteralInto(sections.names.back().operands,
                                     name.getName());
      continue;
    }
    auto place = cast<FileLineColLoc>(loc);
    uint32_t &file = strings[place.getFilename()];
    if (!file)
      file = sections.addNamed(sections.strings, Code::OpString,
                               place.getFilename());
    sections.functions.push_back(
        {Code::OpLine, {file, place.getLine(), place.getColumn()}});
  }
}

LogicalResult spv::addLines(spirv::ModuleOp module, Sections &sections) {
  auto files =
      module->getAttrOfType<ArrayAttr>(GMIRDialect::sourceFilesAttrName);
  if (!files)
    return success();
  Marker marker(module, files);
  FailureOr<Sections> marked = Sections::of(module);
  if (succeeded(marked))
    marker.transfer(*marked, sections);
  return marked;
}
