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

/// Deals the definitions of a module into parts of about equal size. Those that
/// refer to each other stay together, since a caller's code depends on its
/// callees'.
class Partition {
public:
  Partition(const llvm::Module &module, unsigned maxParts);

  unsigned size() const { return numParts; }
  /// Erases all other definitions from a copy of the module.
  void keepOnly(unsigned part, llvm::Module &copy) const;

private:
  unsigned numParts = 0;
  /// For each global value, in the module's order; none if each part has it.
  std::vector<std::optional<unsigned>> owners;
};

/// Writes one relocatable object with the sections and symbols of all `parts`,
/// and one note that lists all their kernels. No two may define one symbol.
llvm::Error mergeObjects(llvm::ArrayRef<llvm::StringRef> parts,
                         llvm::raw_ostream &output);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_PARTS_PARALLEL_H
