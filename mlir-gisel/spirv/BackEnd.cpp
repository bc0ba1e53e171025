//===- BackEnd.cpp - From LLVM IR or gmir to SPIR-V -----------------------===//

#include "mlir-gisel/spirv/BackEnd.h"
#include "mlir-gisel/backend/Reader.h"
#include "mlir-gisel/spirv/Binary.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/translate/Translate.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "passes/Legalizer.h"
#include "passes/spirv/convert/Convert.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Pass.h"
#include "llvm/Support/Timer.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

namespace {
class SPIRVBackEnd : public BackEnd {
public:
  using BackEnd::BackEnd;

  llvm::Expected<std::string> configure(const llvm::Triple &triple,
                                        StringRef own,
                                        LLVMInput &input) override;
  Status import(LLVMInput &input, OwningOpRef<ModuleOp> &module) override;
  Status emit(ModuleOp module, llvm::raw_pwrite_stream &output) override;

private:
  Status checkOptions();
  Status combine(ModuleOp module, Phase phase);
};
} // namespace

/// Whether SPIR-V's pointers and bytes are what `text` says of them. The rest
/// of a data layout is the module's to choose.
static bool suitsSPIRV(StringRef text, const llvm::Triple &triple) {
  std::optional<llvm::DataLayout> own =
      llvm::expectedToOptional(llvm::DataLayout::parse(text));
  unsigned bits =
      llvm::DataLayout(triple.computeDataLayout()).getPointerSizeInBits();
  constexpr unsigned numAddressSpaces = 14;
  return own && own->isLittleEndian() && own->getAllocaAddrSpace() == 0 &&
         llvm::all_of(llvm::seq(numAddressSpaces), [&](unsigned space) {
           return own->getPointerSizeInBits(space) == bits &&
                  own->getIndexSizeInBits(space) == bits;
         });
}

llvm::Expected<std::string> SPIRVBackEnd::configure(const llvm::Triple &triple,
                                                    StringRef own,
                                                    LLVMInput &input) {
  if (own.empty())
    return triple.computeDataLayout();
  if (suitsSPIRV(own, triple))
    return own.str();
  return llvm::createStringError(
      "the byte order or the pointers of its data layout are not those of " +
      triple.str());
}

Status SPIRVBackEnd::checkOptions() {
  if (options.useStockLegalizer)
    return job.refuse("--legalizer=llvm is not available for SPIR-V");
  if (options.translator == TranslatorChoice::LLVM)
    return job.refuse("--translator=llvm is not available for SPIR-V");
  if (options.stage == Stage::MIR)
    return job.refuse(
        "SPIR-V does not go through MIR; use --emit=gmir|legal|asm|obj");
  if (!options.machineFlag.empty())
    return job.refuse("--" + options.machineFlag + " has no effect on SPIR-V");
  return Status::Success;
}

Status SPIRVBackEnd::combine(ModuleOp module, Phase phase) {
  if (options.target.optLevel == llvm::CodeGenOptLevel::None)
    return Status::Success;
  llvm::NamedRegionTimer timer("combiner", "gmir Combiner", "gmir",
                               "Steps on gmir", llvm::TimePassesIsEnabled);
  return Legalizer(options.legalize).combine(module, phase);
}

static SetVector<StringRef> findSourceFiles(const llvm::Module &module) {
  SetVector<StringRef> files;
  if (module.debug_compile_units().empty())
    return files;
  for (const llvm::Function &function : module)
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (const llvm::DILocation *place = instruction.getDebugLoc())
        files.insert(place->getFilename());
  return files;
}

/// Asks for the lines of each file that an op of `module` names.
static void recordAllLines(ModuleOp module) {
  SetVector<Attribute> files;
  module.walk([&](Operation *op) {
    if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
      files.insert(place.getFilename());
  });
  module->setAttr(GMIRDialect::sourceFilesAttrName,
                  ArrayAttr::get(module.getContext(), files.getArrayRef()));
}

Status SPIRVBackEnd::import(LLVMInput &input, OwningOpRef<ModuleOp> &module) {
  llvm::Module &program = *input.module;
  if (checkOptions() != Status::Success || failed(checkLimits(input, sources)))
    return Status::BadInput;
  auto target = TargetAttr::get(&job.context, program.getTargetTriple().str(),
                                options.target.cpu, options.target.features);
  llvm::Expected<Features> features = Features::of(target);
  if (!features)
    return job.refuse(llvm::toString(features.takeError()));
  for (llvm::Function &function : program)
    sources.remember(function, *input.positions);

  SetVector<StringRef> files = findSourceFiles(program);
  job.blame(Status::LLVMFailure);
  if (failed(prepareModule(program, *features, sources)))
    return Status::BadInput;
  job.blame(Status::FaultyRule);
  module = translateModule(program, &job.context, sources);
  if (!module || failed(setHostTypes(program, *module, sources)))
    return Status::BadInput;
  (*module)->setAttr(GMIRDialect::targetAttrName, target);
  if (!files.empty())
    (*module)->setAttr(
        GMIRDialect::sourceFilesAttrName,
        Builder(&job.context).getStrArrayAttr(files.getArrayRef()));
  return combine(*module, Phase::BeforeLegalization);
}

Status SPIRVBackEnd::emit(ModuleOp module, llvm::raw_pwrite_stream &output) {
  if (checkOptions() != Status::Success)
    return Status::BadInput;
  if (options.recordsLines &&
      !module->hasAttr(GMIRDialect::sourceFilesAttrName))
    recordAllLines(module);
  if (Status status = legalize(module); status != Status::Success)
    return status;
  if (Status status = combine(module, Phase::AfterLegalization);
      status != Status::Success)
    return status;
  job.context.loadDialect<spirv::SPIRVDialect>();
  if (module.getOps<spirv::ModuleOp>().empty() &&
      failed(convertToSPIRV(module)))
    return Status::BadInput;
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

std::unique_ptr<BackEnd> spv::createBackEnd(Job &job,
                                            const CompileOptions &options,
                                            SourceMap &sources) {
  return std::make_unique<SPIRVBackEnd>(job, options, sources);
}
