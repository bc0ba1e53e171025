//===- Run.cpp - Runs a kernel in the reference interpreter ---------------===//

#include "mlir-gisel/run/Run.h"
#include "mlir-gisel/Compile.h"
#include "mlir-gisel/Job.h"
#include "mlir-gisel/run/AMDGPUMachine.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::gmir;

static Status runGMIR(Job &job, const RunOptions &options,
                      MutableArrayRef<std::vector<uint8_t>> buffers) {
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(job.sources, &job.context);
  if (!module)
    return Status::BadInput;
  if (llvm::Triple(getTargetFlags(*module).triple).isSPIRV())
    return job.refuse(
        "only AMDGPU kernels can be interpreted; run SPIR-V on a driver");
  SmallVector<FuncOp> kernels;
  for (const std::string &entry : options.entries)
    if (!kernels.emplace_back(module->lookupSymbol<FuncOp>(entry)))
      return job.refuse("there is no function '" + entry + "'");
  std::unique_ptr<MachineState> state;
  if (std::unique_ptr<llvm::MemoryBuffer> text = getMachineState(*module)) {
    state =
        MachineState::parse(*text, getTargetFlags(*module), job.llvmContext);
    if (!state)
      return Status::BadInput;
  }

  AMDGPUMachine machine(*module, state.get(), options.seed, options.maxSteps);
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
  llvm::SourceMgr imported;
  if (options.inputKind != InputKind::MLIR) {
    SmallString<0> text;
    llvm::raw_svector_ostream os(text);
    if (compile(sources, {options.inputKind, Stage::GMIR, options.target},
                os) != Status::Success)
      return failure();
    imported.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBufferCopy(text, "<imported gmir>"), SMLoc());
  }
  Job job(options.inputKind == InputKind::MLIR ? sources : imported);
  return success(job.run([&] { return runGMIR(job, options, buffers); }) ==
                 Status::Success);
}
