//===- Processor.h - What differs between AMDGPU processors -----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_PROCESSOR_H
#define GISEL_MLIR_GISEL_EXECUTE_PROCESSOR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Target;
} // namespace llvm

namespace gisel::execute {

struct Processor {
  /// `target` is a code object's, as in "amdgcn-amd-amdhsa--gfx90a:xnack-".
  static llvm::Expected<Processor> parse(llvm::StringRef target);

  std::unique_ptr<llvm::MCSubtargetInfo>
  createSubtarget(llvm::StringRef features = "") const;

  const llvm::Target *backEnd = nullptr;
  std::string name;
  unsigned generation = 0;
  /// The three IDs of an invocation share the first vector register.
  bool packsInvocationIDs = false;
  /// The IDs of a group arrive in the trap handler's registers.
  bool hasArchitectedIDs = false;
  /// The hardware sets the base of each wave's scratch memory.
  bool hasArchitectedScratch = false;
  bool hasAccumulators = false;
  /// Accumulators and vector registers are cut from one allocation.
  bool sharesRegisterFile = false;
  /// With error correction, a load of a half overwrites the other half.
  bool loadsWholeRegisters = false;
};

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_PROCESSOR_H
