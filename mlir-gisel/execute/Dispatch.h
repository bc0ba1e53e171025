//===- Dispatch.h - What the runtime and the hardware set up ----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_DISPATCH_H
#define GISEL_MLIR_GISEL_EXECUTE_DISPATCH_H

#include "mlir-gisel/execute/CodeObject.h"
#include "mlir-gisel/execute/Execute.h"
#include "mlir-gisel/execute/Wave.h"

namespace gisel::execute {

/// Follows "Initial Kernel Execution State" in LLVM's AMDGPUUsage.
class Dispatch {
public:
  Dispatch(const Processor &processor, const Kernel &kernel,
           const Launch &launch, Memory &memory, Garbage &garbage);

  /// Maps the kernel's arguments and the runtime's packets. `addresses` holds
  /// those of the arguments that are buffers.
  llvm::Error prepare(llvm::ArrayRef<Argument> arguments,
                      llvm::ArrayRef<u64> addresses);

  /// Gives the group fresh local and scratch memory.
  std::vector<Wave> startGroup(Extent id);

  u32 getGroupCount(unsigned dimension) const {
    return launch.invocations[dimension] / launch.groupSize[dimension];
  }

  const unsigned waveSize;

private:
  u32 getGroupSize() const;
  u64 getHiddenArgument(llvm::StringRef kind) const;
  llvm::Error mapArguments(llvm::ArrayRef<Argument> arguments,
                           llvm::ArrayRef<u64> addresses);
  void mapPackets();
  Wave createWave();
  void setUserRegisters(Wave &wave);
  void setSystemRegisters(Wave &wave, Extent group, unsigned index,
                          u32 scratchOffset) const;
  void setInvocationIDs(Wave &wave, unsigned index) const;

  const Processor &processor;
  const Kernel &kernel;
  const llvm::amdhsa::kernel_descriptor_t &descriptor;
  const Launch &launch;
  Memory &memory;
  Garbage &garbage;
  u64 localSize, privateSize;
};

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_DISPATCH_H
