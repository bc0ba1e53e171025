//===- Parallel.h - Generates code on several threads -----------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_PARTS_PARALLEL_H
#define GISEL_MLIR_GISEL_AMDGPU_PARTS_PARALLEL_H

#include "mlir-gisel/backend/Job.h"
#include "mlir-gisel/backend/Reader.h"

namespace llvm {
class AsmPrinter;
} // namespace llvm

namespace mlir::gmir {

using PrinterHook = function_ref<void(llvm::AsmPrinter &)>;
/// Compiles one part to an object, and shows its printer to the hook.
using PartCompiler = function_ref<Status(Job &, LLVMInput &, PrinterHook,
                                         llvm::raw_pwrite_stream &)>;

/// How many parts to ask for. Without a number of threads, that depends on the
/// module alone, so the bytes do too.
unsigned countParts(const llvm::Module &module, unsigned numThreads);

/// Compiles copies of the parts of `input`, which has been through the passes
/// that need the whole module. Without a number of threads, it uses those of
/// `context`. It writes and reports nothing if the module does not split, or if
/// a part has anything to say; a plain compile then says it in the right order.
LogicalResult compileInParts(const LLVMInput &input, unsigned numThreads,
                             MLIRContext &context, PartCompiler compile,
                             raw_ostream &output);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_PARTS_PARALLEL_H
