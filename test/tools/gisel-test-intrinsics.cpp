//===- gisel-test-intrinsics.cpp - Compiles every AMDGPU intrinsic --------===//
//
// Compiles each call for a processor on which SelectionDAG does. Prints those
// that we cannot compile, and then fails.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/Compile.h"
#include "test/tools/IntrinsicCalls.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace gisel::test;
namespace gmir = mlir::gmir;

static cl::opt<std::string> only("only", cl::init("."),
                                 cl::desc("Take the calls with such a name"));
static cl::opt<unsigned> every("every", cl::init(1),
                               cl::desc("Take every Nth of those"));
static cl::opt<unsigned> first("first", cl::desc("Start at this one"));
static cl::opt<bool> showsIR("show-ir", cl::desc("Print each failing call"));
static cl::list<std::string>
    processors("cpus", cl::CommaSeparated, cl::OneOrMore,
               cl::desc("Each call starts at the next of these"));

/// Runs `work` in a process of its own, which may crash.
static bool succeeds(function_ref<bool()> work) {
  outs().flush();
  pid_t child = fork();
  if (child == 0)
    _exit(!work());
  int status = 1;
  waitpid(child, &status, 0);
  return status == 0;
}

static bool compileWithSelectionDAG(Module &module, TargetMachine &machine) {
  close(STDERR_FILENO);
  legacy::PassManager passes;
  raw_null_ostream object;
  machine.addPassesToEmitFile(passes, object, nullptr,
                              CodeGenFileType::ObjectFile);
  passes.run(module);
  return !module.getContext().getDiagHandlerPtr()->HasErrors;
}

static bool compileWithOurs(Module &module, StringRef processor) {
  std::string text;
  raw_string_ostream(text) << module;
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  gmir::CompileOptions options;
  options.target.cpu = processor;
  raw_null_ostream object;
  return gmir::compile(sources, options, object) == gmir::Status::Success;
}

namespace {
class Survey {
public:
  Survey();
  void visit(Intrinsic::ID id);
  /// Prints the counts, and returns whether all is well.
  bool finish();

private:
  void compare(Module &module, const Twine &name);

  Triple triple{"amdgcn-amd-amdhsa"};
  LLVMContext context;
  std::vector<std::unique_ptr<TargetMachine>> machines;
  Regex wanted{only};
  unsigned numSeen = 0, numTried = 0, numTaken = 0, numMissed = 0;
};
} // namespace

Survey::Survey() {
  std::string problem;
  const llvm::Target *target = TargetRegistry::lookupTarget(triple, problem);
  for (StringRef processor : processors)
    machines.emplace_back(
        target->createTargetMachine(triple, processor, "", {}, std::nullopt));
}

void Survey::compare(Module &module, const Twine &name) {
  ++numTried;
  for (unsigned step : seq(machines.size())) {
    TargetMachine &machine = *machines[(numSeen / 2 + step) % machines.size()];
    // The subtarget is slow to make, and the children inherit it.
    machine.getSubtargetImpl(*module.getFunction("call"));
    if (!succeeds([&] { return compileWithSelectionDAG(module, machine); }))
      continue;
    ++numTaken;
    StringRef processor = machine.getTargetCPU();
    if (succeeds([&] { return compileWithOurs(module, processor); }))
      return;
    ++numMissed;
    outs() << "missed on " << processor << ": " << name << '\n';
    if (showsIR)
      outs() << module;
    return;
  }
}

void Survey::visit(Intrinsic::ID id) {
  for (const Types &overload : getOverloads(id, context)) {
    for (bool isUniform : {false, true}) {
      Module module("", context);
      module.setTargetTriple(triple);
      module.setDataLayout(triple.computeDataLayout());
      if (!addCall(module, id, overload, isUniform))
        continue;
      std::string name = module.begin()->getName().str() +
                         (isUniform ? " uniform" : " divergent");
      if (wanted.match(name) && numSeen++ % every == first)
        compare(module, name);
    }
  }
}

bool Survey::finish() {
  outs() << numTried << " calls, of which SelectionDAG compiles " << numTaken
         << ", and we miss " << numMissed << '\n';
  return numTaken && !numMissed;
}

int main(int argc, char **argv) {
  static codegen::RegisterCodeGenFlags flags;
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  cl::ParseCommandLineOptions(argc, argv);

  Survey survey;
  for (Intrinsic::ID id : seq<unsigned>(1, Intrinsic::num_intrinsics))
    if (Intrinsic::getBaseName(id).starts_with("llvm.amdgcn."))
      survey.visit(id);
  return !survey.finish();
}
