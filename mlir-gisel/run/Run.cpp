//===- Run.cpp - Runs a kernel in the reference interpreter ---------------===//

#include "mlir-gisel/run/Run.h"
#include "mlir-gisel/Routing.h"
#include "mlir-gisel/amdgpu/Machine.h"
#include "mlir-gisel/run/AMDGPUMachine.h"

using namespace mlir;
using namespace mlir::gmir;

static Status runGMIR(FileJob &job, const RunOptions &options,
                      MutableArrayRef<std::vector<uint8_t>> buffers) {
  OwningOpRef<ModuleOp> module;
  CompileOptions reading = {options.inputKind, Stage::GMIR};
  if (options.inputKind != InputKind::MLIR)
    reading.target = options.target;
  if (readAsGMIR(job, reading, module) != Status::Success)
    return Status::BadInput;
  if (llvm::Triple(getTargetFlags(*module).triple).isSPIRV())
    return job.refuse(
        "only AMDGPU kernels can be interpreted; run SPIR-V on a driver");
  SmallVector<FuncOp> kernels;
  for (const std::string &entry : options.entries)
    if (!kernels.emplace_back(module->lookupSymbol<FuncOp>(entry)))
      return job.refuse("there is no function '" + entry + "'");
  MachineState state;
  std::unique_ptr<llvm::MemoryBuffer> text = amdgpu::getMachineState(*module);
  if (text &&
      failed(state.parse(*text, getTargetFlags(*module), job.llvmContext)))
    return Status::BadInput;

  AMDGPUMachine machine(*module, state, options.seed, options.maxSteps);
  Memory &memory = machine.getGlobalMemory();
  SmallVector<uint64_t> addresses;
  for (auto [index, bytes] : llvm::enumerate(buffers))
    addresses.push_back(memory.add(
        {"buffer " + std::to_string(index), bytes, /*isVisible=*/true}));
  for (FuncOp kernel : kernels)
    if (failed(machine.dispatch(kernel, addresses, options.invocations,
                                options.groupSize)))
      return Status::BadInput;
  for (auto [bytes, address] : llvm::zip_equal(buffers, addresses))
    bytes = std::move(memory.getObject(address).bytes);
  return Status::Success;
}

LogicalResult gmir::runKernel(llvm::SourceMgr &sources,
                              const RunOptions &options,
                              MutableArrayRef<std::vector<uint8_t>> buffers) {
  return success(FileJob::run(sources, [&](FileJob &job) {
                   return runGMIR(job, options, buffers);
                 }) == Status::Success);
}
