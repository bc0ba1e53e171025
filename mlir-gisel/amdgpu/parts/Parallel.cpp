//===- Parallel.cpp - Generates code on several threads -------------------===//

#include "mlir-gisel/amdgpu/parts/Parallel.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ThreadPool.h"
#include <condition_variable>

using namespace mlir;
using namespace mlir::gmir;

/// A kernel that calls an unknown function gets as many registers as any
/// function of the whole module has.
constexpr StringLiteral maximumNames[] = {
    "amdgpu.max_num_vgpr", "amdgpu.max_num_agpr", "amdgpu.max_num_sgpr",
    "amdgpu.max_num_named_barrier"};

namespace {
class Crew {
public:
  Crew(const LLVMInput &input, const Partition &partition,
       PartCompiler compile);

  /// Compiles parts until none is left to start.
  void work();
  /// Waits until each part has its code, and gives them all the same maxima.
  void meet(size_t part, llvm::MCContext &symbols);

  std::vector<SmallString<0>> objects;
  std::atomic<bool> hasFailed = false;

private:
  Status compilePart(size_t part, Job &job);
  void arrive(size_t part);

  const llvm::TargetMachine &machine;
  const Partition &partition;
  PartCompiler compile;
  SmallString<0> bitcode;
  std::atomic<size_t> next = 0;

  std::mutex mutex;
  std::condition_variable arrival;
  llvm::BitVector arrived;
  std::array<int64_t, std::size(maximumNames)> maxima = {};
};

/// Its printer calls it when all functions are written, and the metadata is
/// not.
struct Meeting : llvm::AsmPrinterHandler {
  explicit Meeting(std::function<void()> meet) : meet(std::move(meet)) {}
  void beginFunction(const llvm::MachineFunction *) override {}
  void endFunction(const llvm::MachineFunction *) override {}
  void endModule() override { meet(); }

  std::function<void()> meet;
};

struct PartContext {
  MLIRContext own{MLIRContext::Threading::DISABLED};
};

// NOLINTNEXTLINE(misc-multiple-inheritance): a job needs its context first.
struct PartJob : PartContext, Job {
  PartJob() : Job(own) {
    own.loadDialect<GMIRDialect>();
    own.getDiagEngine().registerHandler(
        [this](Diagnostic &) { hasSpoken = true; });
    llvmContext.setDiagnosticHandler(
        std::make_unique<llvm::DiagnosticHandler>(this));
    llvmContext.setDiagnosticHandlerCallBack(
        [](const llvm::DiagnosticInfo *, void *job) {
          static_cast<PartJob *>(job)->hasSpoken = true;
        },
        this, /*RespectFilters=*/true);
  }
  Status refuse(const Twine &) override { return Status::BadInput; }
  void report(const llvm::DiagnosticInfo &) override {}

  bool hasSpoken = false;
};
} // namespace

Crew::Crew(const LLVMInput &input, const Partition &partition,
           PartCompiler compile)
    : objects(partition.size()), machine(*input.machine), partition(partition),
      compile(compile), arrived(partition.size()) {
  llvm::raw_svector_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*input.module, stream,
                           /*ShouldPreserveUseListOrder=*/true);
}

void Crew::arrive(size_t part) {
  std::scoped_lock lock(mutex);
  arrived.set(part);
  arrival.notify_all();
}

void Crew::meet(size_t part, llvm::MCContext &symbols) {
  for (auto [name, maximum] : llvm::zip_equal(maximumNames, maxima)) {
    std::scoped_lock lock(mutex);
    int64_t own = 0;
    if (llvm::MCSymbol *symbol = symbols.lookupSymbol(name);
        symbol && symbol->isVariable() &&
        symbol->getVariableValue()->evaluateAsAbsolute(own))
      maximum = std::max(maximum, own);
  }
  arrive(part);
  // So it waits only for parts that have a thread.
  work();
  std::unique_lock lock(mutex);
  arrival.wait(lock, [this] { return arrived.all(); });
  for (auto [name, maximum] : llvm::zip_equal(maximumNames, maxima))
    if (llvm::MCSymbol *symbol = symbols.lookupSymbol(name))
      symbol->setVariableValue(llvm::MCConstantExpr::create(maximum, symbols));
}

Status Crew::compilePart(size_t part, Job &job) {
  LLVMInput input;
  input.machine.reset(machine.getTarget().createTargetMachine(
      machine.getTargetTriple(), machine.getTargetCPU(),
      machine.getTargetFeatureString(), machine.Options,
      machine.getRelocationModel(), machine.getCodeModel(),
      machine.getOptLevel()));
  input.module = llvm::cantFail(
      llvm::getLazyBitcodeModule({bitcode, ""}, job.llvmContext));
  partition.keepOnly(part, *input.module);
  llvm::raw_svector_ostream stream(objects[part]);
  return compile(
      job, input,
      [&](llvm::AsmPrinter &printer) {
        printer.addAsmPrinterHandler(std::make_unique<Meeting>(
            [this, part, &printer] { meet(part, printer.OutContext); }));
      },
      stream);
}

void Crew::work() {
  for (size_t part = next++; part < objects.size(); part = next++) {
    auto job = std::make_unique<PartJob>();
    if (job->run([&] { return compilePart(part, *job); }) != Status::Success ||
        job->hasSpoken)
      hasFailed = true;
    if (job->wasCutShort)
      llvm::BuryPointer(std::move(job));
    arrive(part);
  }
}

unsigned gmir::countParts(const llvm::Module &module, unsigned numThreads) {
  // Each part has a pipeline to set up, which costs as much as a few hundred
  // instructions do.
  constexpr unsigned instrsPerPart = 5000, maxParts = 16;
  if (module.getTargetTriple().getOS() != llvm::Triple::AMDHSA ||
      !module.getModuleInlineAsm().empty())
    return 1;
  return numThreads ? numThreads
                    : std::clamp(module.getInstructionCount() / instrsPerPart,
                                 1U, maxParts);
}

LogicalResult gmir::compileInParts(const LLVMInput &input, unsigned numThreads,
                                   MLIRContext &context, PartCompiler compile,
                                   raw_ostream &output) {
  Partition partition(*input.module, countParts(*input.module, numThreads));
  if (partition.size() == 1)
    return failure();
  Crew crew(input, partition, compile);
  if (numThreads || context.isMultithreadingEnabled()) {
    std::optional<llvm::DefaultThreadPool> own;
    llvm::ThreadPoolTaskGroup group(
        numThreads
            ? own.emplace(llvm::hardware_concurrency(partition.size() - 1))
            : context.getThreadPool());
    for (unsigned i = 1; i < partition.size(); ++i)
      group.async([&] { crew.work(); });
    crew.work();
    group.wait();
  } else {
    crew.work();
  }
  return failure(
      crew.hasFailed ||
      llvm::errorToBool(mergeObjects(
          SmallVector<StringRef>(crew.objects.begin(), crew.objects.end()),
          output)));
}
