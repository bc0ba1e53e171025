//===- Raise.h - From gmir to LLVM IR ---------------------------*- C++ -*-===//
//
// A function with arguments and plain branches needs the back end's IR passes,
// which structure divergent control flow and lay out local memory. They get
// real IR for what they act on: blocks, calls, addresses, accesses and
// intrinsics. Any other op passes them as a call, which our translator turns
// back.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_TYPED_RAISE_H
#define GISEL_MLIR_GISEL_AMDGPU_TYPED_RAISE_H

#include "dialects/gmir/Ops.h"
#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/IR/IntrinsicInst.h"

namespace mlir::gmir {

/// Fills the empty `result`, which has its target, from `module`. A failure
/// comes with a diagnostic.
LogicalResult raiseModule(ModuleOp module, llvm::Module &result,
                          SourceMap &sources);

/// Whether `call` stands for an op. It gives that op's results as a struct.
bool isRaisedOp(const llvm::IntrinsicInst &call);

struct RaisedOp {
  Opcode opcode;
  Attribute payload;
  Flags flags;
};
std::optional<RaisedOp> describeRaisedOp(const llvm::IntrinsicInst &call,
                                         MLIRContext *context);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_TYPED_RAISE_H
