//===- Pipeline.cpp - From LLVM IR or gmir to SPIR-V ----------------------===//

#include "mlir-gisel/spirv/Pipeline.h"
#include "mlir-gisel/spirv/Binary.h"
#include "mlir-gisel/spirv/HostLayout.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/translate/Translate.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "passes/Legalizer.h"
#include "passes/spirv/Features.h"
#include "passes/spirv/convert/Convert.h"
#include "llvm/Pass.h"
#include "llvm/Support/Timer.h"

using namespace mlir;
using namespace mlir::gmir;

DialectRegistry spv::getRegistry() {
  DialectRegistry registry;
  registerConversionDialects(registry);
  return registry;
}

bool spv::isForSPIRV(ModuleOp module) {
  return llvm::Triple(getTargetFlags(module).triple).isSPIRV() ||
         !module.getOps<spirv::ModuleOp>().empty();
}

Status spv::compileIR(Job &job, const CompileOptions &options,
                      llvm::Module &input, const SourceMap &sources,
                      raw_ostream &output) {
  if (options.useStockLegalizer)
    return job.refuse("--legalizer=llvm is not available for SPIR-V");
  if (options.translator == TranslatorChoice::LLVM)
    return job.refuse("--translator=llvm is not available for SPIR-V");
  auto target = TargetAttr::get(&job.context, input.getTargetTriple().str(),
                                options.target.cpu, options.target.features);
  if (llvm::Error error = Features::of(target).takeError())
    return job.refuse(llvm::toString(std::move(error)));

  job.blame(Status::LLVMFailure);
  if (failed(prepareModule(input, sources)))
    return Status::BadInput;
  job.blame(Status::FaultyRule);
  OwningOpRef<ModuleOp> module = translateModule(input, &job.context, sources);
  if (!module || failed(setHostTypes(input, *module, sources)))
    return Status::BadInput;
  (*module)->setAttr(GMIRDialect::targetAttrName, target);
  return compileModule(job, options, *module, output);
}

Status spv::compileModule(Job &job, const CompileOptions &options,
                          ModuleOp module, raw_ostream &output) {
  if (options.stage == Stage::MIR)
    return job.refuse(
        "SPIR-V does not go through MIR; use --emit=gmir|legal|asm|obj");
  if (!options.machineFlag.empty())
    return job.refuse("--" + options.machineFlag + " has no effect on SPIR-V");
  job.blame(Status::FaultyRule);
  if (options.stage >= Stage::Legal) {
    llvm::NamedRegionTimer timer("legalizer", "gmir Legalizer", "gmir",
                                 "SPIR-V compilation",
                                 llvm::TimePassesIsEnabled);
    if (Status status = Legalizer(options.legalize).run(module);
        status != Status::Success)
      return status;
  }
  if (options.stage <= Stage::Legal) {
    if (options.emitsBytecode)
      return failed(writeBytecodeToFile(module, output)) ? Status::LLVMFailure
                                                         : Status::Success;
    module.print(output);
    output << '\n';
    return Status::Success;
  }

  if (module.getOps<spirv::ModuleOp>().empty()) {
    job.context.appendDialectRegistry(getRegistry());
    job.context.loadAllAvailableDialects();
    if (failed(convertToSPIRV(module)))
      return Status::BadInput;
  }
  if (!llvm::hasSingleElement(*module.getBody()))
    return job.refuse("a spirv.module must be all that the file holds; for "
                      "several, run the pipeline with format=bin");
  job.blame(Status::LLVMFailure);
  SmallVector<uint32_t, 0> binary;
  if (failed(
          serialize(cast<spirv::ModuleOp>(module.getBody()->front()), binary)))
    return Status::BadInput;
  // A destructor would visit each op once for each construct around it.
  module->dropAllReferences();
  module.getBody()->walk([](Operation *op) { op->erase(); });
  if (options.stage == Stage::Assembly)
    return failed(disassemble(binary, module.getLoc(), output))
               ? Status::LLVMFailure
               : Status::Success;
  output.write(reinterpret_cast<const char *>(binary.data()),
               binary.size_in_bytes());
  return Status::Success;
}
