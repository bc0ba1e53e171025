//===- Syntax.h - Pieces of gmir's custom syntax ----------------*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_SYNTAX_H
#define GISEL_DIALECTS_GMIR_SYNTAX_H

#include "dialects/gmir/Dialect.h"

namespace mlir::gmir {

using OperandList = SmallVectorImpl<OpAsmParser::UnresolvedOperand>;

/// Each printer of flags puts a space before every keyword.
void printFlags(AsmPrinter &printer, Operation *, Flags flags);
ParseResult parseFlags(AsmParser &parser, Flags &flags);

/// The one type that all `operands` have.
void printSharedType(OpAsmPrinter &printer, Operation *, OperandRange,
                     TypeRange types);
ParseResult parseSharedType(OpAsmParser &parser, const OperandList &operands,
                            SmallVectorImpl<Type> &types);

void printRuns(OpAsmPrinter &printer, Operation *, DenseI32ArrayAttr runs);
ParseResult parseRuns(OpAsmParser &parser, DenseI32ArrayAttr &runs);

void printMachineOp(OpAsmPrinter &printer, Operation *op, InstrAttr instr);
ParseResult parseMachineOp(OpAsmParser &parser, OperationState &result,
                           InstrAttr &instr);

void printInstrs(OpAsmPrinter &printer, Operation *, ArrayAttr instrs,
                 OperandRange uses);
ParseResult parseInstrs(OpAsmParser &parser, ArrayAttr &instrs,
                        OperandList &uses);

void printEdges(OpAsmPrinter &printer, Operation *, SuccessorRange dests,
                OperandRangeRange arguments, const TypeRangeRange &);
ParseResult parseEdges(
    OpAsmParser &parser, SmallVectorImpl<Block *> &dests,
    SmallVectorImpl<SmallVector<OpAsmParser::UnresolvedOperand>> &arguments,
    SmallVectorImpl<SmallVector<Type>> &types);

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_SYNTAX_H
