//===- Syntax.cpp - Custom parsers and printers of gmir -------------------===//

#include "dialects/gmir/Syntax.h"
#include "dialects/gmir/Ops.h"
#include "dialects/gmir/Runs.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace mlir::gmir;

using Delimiter = AsmParser::Delimiter;

//===----------------------------------------------------------------------===//
// Keywords
//===----------------------------------------------------------------------===//

template <typename BitEnum>
static void printKeywords(AsmPrinter &printer, BitEnum set, StringRef before,
                          StringRef after) {
  for (auto bits = llvm::to_underlying(set); bits; bits &= bits - 1)
    printer << before << stringifyEnum(static_cast<BitEnum>(bits & -bits))
            << after;
}

/// Reads any number of the keywords of `BitEnum`, which ends with `last`.
template <typename BitEnum>
static BitEnum parseKeywords(AsmParser &parser, BitEnum last) {
  static const auto names = [last] {
    SmallVector<std::string> names;
    for (uint32_t bit = 1; bit <= llvm::to_underlying(last); bit <<= 1)
      names.push_back(stringifyEnum(static_cast<BitEnum>(bit)));
    return names;
  }();
  static const SmallVector<StringRef> allowed(names.begin(), names.end());

  BitEnum set = BitEnum::none;
  StringRef keyword;
  while (succeeded(parser.parseOptionalKeyword(&keyword, allowed)))
    set |= gmir::symbolizeEnum<BitEnum>(keyword).value_or(BitEnum::none);
  return set;
}

/// Reads `keyword<value>` if the keyword comes next.
template <typename Integer>
static ParseResult parseOptionalField(AsmParser &parser, StringRef keyword,
                                      Integer &value) {
  if (failed(parser.parseOptionalKeyword(keyword)))
    return success();
  return failure(parser.parseLess() || parser.parseInteger(value) ||
                 parser.parseGreater());
}

template <typename Enum>
static ParseResult parseEnum(AsmParser &parser, Enum &value) {
  FailureOr<Enum> parsed = FieldParser<Enum>::parse(parser);
  value = parsed.value_or(value);
  return ParseResult(parsed);
}

void gmir::printFlags(AsmPrinter &printer, Operation *, Flags flags) {
  printKeywords(printer, flags, " ", "");
}

ParseResult gmir::parseFlags(AsmParser &parser, Flags &flags) {
  flags = parseKeywords(parser, Flags::frame_destroy);
  return success();
}

//===----------------------------------------------------------------------===//
// Memory accesses
//===----------------------------------------------------------------------===//

void MemoryAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printKeywords(printer, getFlags(), "", " ");
  if (getType())
    printer << getType();
  else
    printer << '?';
  printer << " align " << getAlign();
  if (isAtomic())
    printer << " atomic " << stringifyEnum(getOrdering());
  if (getFailureOrdering() != Ordering::not_atomic)
    printer << ", " << stringifyEnum(getFailureOrdering());
  if (getOrigin() >= 0)
    printer << " origin " << getOrigin();
  if (getOffset())
    printer << " offset " << getOffset();
  printer << '>';
}

Attribute MemoryAttr::parse(AsmParser &parser, Type) {
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseLess())
    return {};
  MemoryFlags flags = parseKeywords(parser, MemoryFlags::scope_system);
  Type type;
  uint64_t align = 0;
  if ((failed(parser.parseOptionalQuestion()) && parser.parseType(type)) ||
      parser.parseKeyword("align") || parser.parseInteger(align))
    return {};

  Ordering ordering = Ordering::not_atomic, onFailure = Ordering::not_atomic;
  int32_t origin = -1;
  int64_t offset = 0;
  auto next = [&](StringRef keyword) {
    return succeeded(parser.parseOptionalKeyword(keyword));
  };
  if ((next("atomic") && parseEnum(parser, ordering)) ||
      (succeeded(parser.parseOptionalComma()) &&
       parseEnum(parser, onFailure)) ||
      (next("origin") && parser.parseInteger(origin)) ||
      (next("offset") && parser.parseInteger(offset)) || parser.parseGreater())
    return {};
  return parser.getChecked<MemoryAttr>(loc, parser.getContext(), flags, type,
                                       align, ordering, onFailure, origin,
                                       offset);
}

//===----------------------------------------------------------------------===//
// Machine operands
//===----------------------------------------------------------------------===//

static bool hasName(OperandKind kind) {
  return llvm::is_contained({OperandKind::reg, OperandKind::global,
                             OperandKind::symbol, OperandKind::intrinsic},
                            kind);
}

/// `printUse` spells a virtual register that is read.
static void printOperand(AsmPrinter &printer, OperandAttr operand,
                         function_ref<void()> printUse) {
  OperandKind kind = operand.getKind();
  printKeywords(printer, bitEnumClear(operand.getFlags(), OperandFlags::def),
                "", " ");
  if (operand.isDef())
    printer << (operand.isResult() ? "def" : "def ");

  if (operand.isUse()) {
    printUse();
  } else if (kind == OperandKind::imm) {
    printer << operand.getNumber();
  } else if (kind != OperandKind::value) {
    printer << stringifyEnum(kind) << '<';
    if (operand.getName())
      printer.printKeywordOrString(operand.getName());
    if (!hasName(kind) || operand.getNumber())
      printer << (hasName(kind) ? ", " : "") << operand.getNumber();
    printer << '>';
  }

  if (operand.isResult() && operand.getName()) {
    printer << " class<";
    printer.printKeywordOrString(operand.getName());
    printer << '>';
  }
  if (operand.getSubRegister())
    printer << " sub<" << operand.getSubRegister() << '>';
  if (operand.getTiedTo() >= 0)
    printer << " tied<" << operand.getTiedTo() << '>';
  if (operand.getTargetFlags())
    printer << " target<" << operand.getTargetFlags() << '>';
}

/// Reads what stands between the angle brackets of an operand.
static ParseResult parseOperandFields(AsmParser &parser, OperandKind kind,
                                      StringAttr &name, int64_t &number) {
  if (!hasName(kind))
    return parser.parseInteger(number);
  std::string text;
  if (kind != OperandKind::reg) {
    if (parser.parseKeywordOrString(&text))
      return failure();
  } else if (failed(parser.parseOptionalKeywordOrString(&text))) {
    return success();
  }
  name = parser.getBuilder().getStringAttr(text);
  return failure(succeeded(parser.parseOptionalComma()) &&
                 parser.parseInteger(number));
}

static OperandAttr parseOperand(AsmParser &parser,
                                function_ref<ParseResult()> parseUse) {
  OperandFlags flags = parseKeywords(parser, OperandFlags::live_in);
  OperandKind kind = OperandKind::value;
  StringAttr name;
  int64_t number = 0;
  StringRef keyword;
  if (OptionalParseResult immediate = parser.parseOptionalInteger(number);
      immediate.has_value()) {
    if (failed(*immediate))
      return {};
    kind = OperandKind::imm;
  } else if (succeeded(parser.parseOptionalKeyword(
                 &keyword, {"reg", "block", "frame", "global", "symbol",
                            "intrinsic", "ref"}))) {
    kind = symbolizeOperandKind(keyword).value_or(kind);
    if (parser.parseLess() || parseOperandFields(parser, kind, name, number) ||
        parser.parseGreater())
      return {};
  } else if (!bitEnumContainsAny(flags, OperandFlags::def) && parseUse()) {
    return {};
  }

  if (kind == OperandKind::value &&
      succeeded(parser.parseOptionalKeyword("class"))) {
    std::string text;
    if (parser.parseLess() || parser.parseKeywordOrString(&text) ||
        parser.parseGreater())
      return {};
    name = parser.getBuilder().getStringAttr(text);
  }
  unsigned subRegister = 0, targetFlags = 0;
  int32_t tiedTo = -1;
  if (parseOptionalField(parser, "sub", subRegister) ||
      parseOptionalField(parser, "tied", tiedTo) ||
      parseOptionalField(parser, "target", targetFlags))
    return {};
  return OperandAttr::get(parser.getContext(), kind, flags, name, number,
                          subRegister, tiedTo, targetFlags);
}

void OperandAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printOperand(printer, *this, [&] { printer << "use"; });
  printer << '>';
}

Attribute OperandAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  OperandAttr operand =
      parseOperand(parser, [&] { return parser.parseKeyword("use"); });
  return operand && succeeded(parser.parseGreater()) ? operand : nullptr;
}

//===----------------------------------------------------------------------===//
// Machine instructions
//===----------------------------------------------------------------------===//

static OperandAttr getPlainResult(MLIRContext *context) {
  return OperandAttr::get(context, OperandKind::value, OperandFlags::def);
}

static void printInstr(AsmPrinter &printer, InstrAttr instr,
                       ArrayRef<OperandAttr> operands,
                       function_ref<void()> printUse) {
  printKeywords(printer, instr.getTraits(), "", " ");
  printKeywords(printer, instr.getFlags(), "", " ");
  if (instr.getName())
    printer.printString(instr.getName());
  printer << '(';
  llvm::interleaveComma(operands, printer, [&](OperandAttr operand) {
    printOperand(printer, operand, printUse);
  });
  printer << ')';
  if (instr.getMemory().empty())
    return;
  printer << " [";
  llvm::interleaveComma(instr.getMemory(), printer,
                        [&](MemoryAttr memory) { memory.print(printer); });
  printer << ']';
}

static InstrAttr parseInstr(AsmParser &parser,
                            function_ref<ParseResult()> parseUse) {
  Traits traits = parseKeywords(parser, Traits::debug);
  Flags flags = parseKeywords(parser, Flags::frame_destroy);
  StringAttr name;
  if (std::string text; succeeded(parser.parseOptionalString(&text)))
    name = parser.getBuilder().getStringAttr(text);

  SmallVector<OperandAttr> operands;
  SmallVector<MemoryAttr> memory;
  auto addOperand = [&] {
    return failure(!operands.emplace_back(parseOperand(parser, parseUse)));
  };
  auto addMemory = [&] {
    return failure(!memory.emplace_back(
        cast_if_present<MemoryAttr>(MemoryAttr::parse(parser, {}))));
  };
  if (parser.parseCommaSeparatedList(Delimiter::Paren, addOperand) ||
      parser.parseCommaSeparatedList(Delimiter::OptionalSquare, addMemory))
    return {};
  return InstrAttr::get(parser.getContext(), traits, flags, name, operands,
                        memory);
}

void InstrAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printInstr(printer, *this, getOperands(), [&] { printer << "use"; });
  printer << '>';
}

Attribute InstrAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  InstrAttr instr =
      parseInstr(parser, [&] { return parser.parseKeyword("use"); });
  return instr && succeeded(parser.parseGreater()) ? instr : nullptr;
}

void gmir::printMachineOp(OpAsmPrinter &printer, Operation *op,
                          InstrAttr instr) {
  ArrayRef<OperandAttr> listed = instr.getOperands().drop_while(
      [plain = getPlainResult(op->getContext())](OperandAttr operand) {
        return operand == plain;
      });
  unsigned next = 0;
  printer << ' ';
  printInstr(printer, instr, listed,
             [&] { printer << op->getOperand(next++); });
  printer.printOptionalAttrDict(op->getAttrs(), {"instr"});
  printer << " : ";
  printer.printFunctionalType(op);
}

ParseResult gmir::parseMachineOp(OpAsmParser &parser, OperationState &result,
                                 InstrAttr &instr) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<OpAsmParser::UnresolvedOperand> uses;
  InstrAttr listed = parseInstr(
      parser, [&] { return parser.parseOperand(uses.emplace_back()); });
  FunctionType type;
  if (!listed || parser.parseOptionalAttrDict(result.attributes) ||
      parser.parseColonType(type) ||
      parser.resolveOperands(uses, type.getInputs(), loc, result.operands))
    return failure();
  result.addTypes(type.getResults());

  SmallVector<OperandAttr> operands;
  for (unsigned i = listed.getNumResults(); i < type.getNumResults(); ++i)
    operands.push_back(getPlainResult(parser.getContext()));
  llvm::append_range(operands, listed.getOperands());
  instr =
      InstrAttr::get(parser.getContext(), listed.getTraits(), listed.getFlags(),
                     listed.getName(), operands, listed.getMemory());
  return success();
}

void gmir::printInstrs(OpAsmPrinter &printer, Operation *, ArrayAttr instrs,
                       OperandRange uses) {
  unsigned next = 0;
  printer << '[';
  llvm::interleaveComma(instrs.getAsRange<InstrAttr>(), printer,
                        [&](InstrAttr instr) {
                          printInstr(printer, instr, instr.getOperands(),
                                     [&] { printer << uses[next++]; });
                        });
  printer << ']';
}

ParseResult gmir::parseInstrs(OpAsmParser &parser, ArrayAttr &instrs,
                              OperandList &uses) {
  SmallVector<Attribute> parsed;
  auto parseUse = [&] { return parser.parseOperand(uses.emplace_back()); };
  if (parser.parseCommaSeparatedList(Delimiter::Square, [&] {
        return failure(!parsed.emplace_back(parseInstr(parser, parseUse)));
      }))
    return failure();
  instrs = parser.getBuilder().getArrayAttr(parsed);
  return success();
}

void gmir::printEdges(OpAsmPrinter &printer, Operation *, SuccessorRange dests,
                      OperandRangeRange arguments, const TypeRangeRange &) {
  if (dests.empty())
    return;
  printer << " to [";
  llvm::interleaveComma(llvm::seq(dests.size()), printer, [&](size_t i) {
    printer.printSuccessorAndUseList(dests[i], arguments[i]);
  });
  printer << ']';
}

ParseResult gmir::parseEdges(
    OpAsmParser &parser, SmallVectorImpl<Block *> &dests,
    SmallVectorImpl<SmallVector<OpAsmParser::UnresolvedOperand>> &arguments,
    SmallVectorImpl<SmallVector<Type>> &types) {
  if (failed(parser.parseOptionalKeyword("to")))
    return success();
  return parser.parseCommaSeparatedList(Delimiter::Square, [&] {
    arguments.emplace_back();
    types.emplace_back();
    if (parser.parseSuccessor(dests.emplace_back()))
      return failure();
    return failure(succeeded(parser.parseOptionalLParen()) &&
                   (parser.parseOperandList(arguments.back()) ||
                    parser.parseColonTypeList(types.back()) ||
                    parser.parseRParen()));
  });
}

//===----------------------------------------------------------------------===//
// Ops that make and move bits
//===----------------------------------------------------------------------===//

void gmir::printSharedType(OpAsmPrinter &printer, Operation *, OperandRange,
                           TypeRange types) {
  printer << types.front();
}

ParseResult gmir::parseSharedType(OpAsmParser &parser,
                                  const OperandList &operands,
                                  SmallVectorImpl<Type> &types) {
  Type type;
  if (parser.parseType(type))
    return failure();
  types.assign(operands.size(), type);
  return success();
}

void gmir::printRuns(OpAsmPrinter &printer, Operation *,
                     DenseI32ArrayAttr runs) {
  printer << '[';
  llvm::interleaveComma(decodeRuns(runs), printer, [&](const Run &run) {
    if (run.readsOperand())
      printer << run.source << '[' << run.offset << ", ";
    else
      printer << (run.source == Run::zero ? "zero[" : "undef[");
    printer << run.length << ']';
  });
  printer << ']';
}

ParseResult gmir::parseRuns(OpAsmParser &parser, DenseI32ArrayAttr &runs) {
  SmallVector<Run> parsed;
  auto parseRun = [&] {
    Run &run = parsed.emplace_back();
    if (succeeded(parser.parseOptionalKeyword("zero")))
      run.source = Run::zero;
    else if (succeeded(parser.parseOptionalKeyword("undef")))
      run.source = Run::undef;
    else if (parser.parseInteger(run.source))
      return failure();
    return failure(parser.parseLSquare() ||
                   (run.readsOperand() &&
                    (parser.parseInteger(run.offset) || parser.parseComma())) ||
                   parser.parseInteger(run.length) || parser.parseRSquare());
  };
  if (parser.parseCommaSeparatedList(Delimiter::Square, parseRun))
    return failure();
  runs = encodeRuns(parser.getContext(), parsed);
  return success();
}

void ConstantOp::print(OpAsmPrinter &printer) {
  printFlags(printer, *this, getFlags());
  const APInt &value = getValue().getValue();
  printer << ' ';
  value.print(printer.getStream(), /*isSigned=*/value.getBitWidth() > 1);
  printer.printOptionalAttrDict((*this)->getAttrs(), {"value"});
  printer << " : " << getType();
}

ParseResult ConstantOp::parse(OpAsmParser &parser, OperationState &result) {
  auto &properties = result.getOrAddProperties<Properties>();
  SMLoc loc = parser.getCurrentLocation();
  APInt value;
  Type type;
  if (parseFlags(parser, properties.flags) || parser.parseInteger(value) ||
      parser.parseOptionalAttrDict(result.attributes) ||
      parser.parseColonType(type))
    return failure();
  if (!isScalar(type) && !isa<HandleType>(type))
    return parser.emitError(loc, "expected a constant of a scalar type");
  unsigned bits = getSizeInBits(type);
  if ((value.isNegative() ? value.getSignificantBits()
                          : value.getActiveBits()) > bits)
    return parser.emitError(loc, "constant does not fit in ") << type;
  properties.value = IntegerAttr::get(parser.getBuilder().getIntegerType(bits),
                                      value.sextOrTrunc(bits));
  result.addTypes(type);
  return success();
}

void UnmergeValuesOp::print(OpAsmPrinter &printer) {
  printFlags(printer, *this, getFlags());
  printer << ' ' << getValue();
  printer.printOptionalAttrDict((*this)->getAttrs());
  printer << " : " << getValue().getType() << " to " << getType(0);
}

ParseResult UnmergeValuesOp::parse(OpAsmParser &parser,
                                   OperationState &result) {
  OpAsmParser::UnresolvedOperand value;
  Type whole, part;
  if (parseFlags(parser, result.getOrAddProperties<Properties>().flags) ||
      parser.parseOperand(value) ||
      parser.parseOptionalAttrDict(result.attributes) ||
      parser.parseColonType(whole) || parser.parseKeywordType("to", part) ||
      parser.resolveOperand(value, whole, result.operands))
    return failure();
  result.types.assign(parser.getNumResults(), part);
  return success();
}
