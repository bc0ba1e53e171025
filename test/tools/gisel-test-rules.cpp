//===- gisel-test-rules.cpp - Each op, before and after -------------------===//
//
// Takes each op of the small universe through all the steps of the legalizer,
// and interprets both forms. The prover looks at one rule at a time.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/check/Claim.h"
#include "passes/Legalizer.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace mlir::gmir;
namespace cl = llvm::cl;

static cl::opt<std::string> triple("triple", cl::init("amdgcn-amd-amdhsa"));
static cl::opt<std::string> cpu("cpu");
static cl::opt<std::string> features("features");
static cl::opt<std::string> modeList("modes", cl::init("none"));
static cl::opt<std::string> only("only", cl::desc("One mnemonic"));
static cl::opt<unsigned> every("every", cl::init(1),
                               cl::desc("Keep every Nth op"));
static cl::opt<unsigned> numInputs("inputs", cl::init(12));

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(argc, argv);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GMIRDialect>();
  context.printOpOnDiagnostic(false);
  std::unique_ptr<Target> target = llvm::ExitOnError()(
      createTarget(TargetAttr::get(&context, triple, cpu, features),
                   symbolizeFloatModes(modeList).value_or(FloatModes::none)));
  Universe universe = Universe::getSmall(
      &context, llvm::DataLayout(llvm::Triple(triple).computeDataLayout()));

  std::string lastError;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &error) { lastError = error.str(); });
  unsigned numSeen = 0, numChecked = 0, numCompared = 0, numFailed = 0;
  auto check = [&](const Sample &sample) {
    // A shader's accesses go through variables, and not through arguments.
    bool isResolved = llvm::Triple(triple).isSPIRVLogical() &&
                      (isa_and_present<MemoryAttr, InstrAttr>(sample.payload) ||
                       llvm::is_contained({Opcode::AddressOf, Opcode::Alloca,
                                           Opcode::ElementPtr},
                                          sample.opcode));
    if (isResolved || numSeen++ % every)
      return;
    Specimen specimen(*target, sample);
    Status status = specimen.legalize();
    // Whether it may lack a rule is for --check-rules to say.
    if (status == Status::MissingRule)
      return;
    TestResult result = status == Status::Success
                            ? test(specimen.getClaim(), numInputs, ++numChecked)
                            : TestResult{0, "", lastError};
    numCompared += result.numCompared;
    if (result.counterexample.empty())
      return;
    ++numFailed;
    llvm::outs() << "FAILED " << Key::of(specimen.getClaim().op) << ' '
                 << stringifyFlags(sample.flags) << ": "
                 << result.counterexample << '\n';
  };
  for (const OpcodeInfo &info : getOpcodeInfos())
    if ((only.empty() || info.mnemonic == only) &&
        !llvm::is_contained({Opcode::Constrain, Opcode::TerminatorResult},
                            info.opcode))
      universe.forEachSample(info.opcode, check);
  llvm::outs() << numChecked << " ops, " << numCompared << " results compared, "
               << numFailed << " failed\n";
  return numFailed || !numCompared;
}
