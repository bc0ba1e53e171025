//===- gisel-test-intrinsics.cpp - Compiles every AMDGPU intrinsic --------===//
//
// Compiles each call for a processor on which SelectionDAG does. Fails if we
// cannot, or if we choose another instruction for an access or for bfloat.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/Compile.h"
#include "test/tools/IntrinsicCalls.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <set>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace gisel::test;
namespace gmir = mlir::gmir;

static cl::opt<std::string> only("only", cl::init("."),
                                 cl::desc("Take the calls with such a name"));
static cl::opt<std::string> skip("skip", cl::init("^$"),
                                 cl::desc("But not those with such a name"));
static cl::opt<unsigned> every("every", cl::init(1),
                               cl::desc("Take every Nth of the rest"));
static cl::opt<unsigned> first("first", cl::desc("Start at this one"));
static cl::opt<bool> showsIR("show-ir", cl::desc("Print each failing call"));
static cl::list<std::string>
    processors("cpus", cl::CommaSeparated, cl::OneOrMore,
               cl::desc("Each call starts at the next of these"));

using Compiler = function_ref<bool(raw_pwrite_stream &)>;

/// Limits of CPU time. SelectionDAG takes a tenth of its own, or never ends, as
/// on a tenth of the image calls.
constexpr timeval ourLimit = {5, 0}, theirLimit = {0, 300'000};

/// Runs `compile` in a process of its own, which may crash or hang.
static std::optional<std::string> isolate(timeval limit, Compiler compile) {
  std::array<int, 2> ends;
  outs().flush();
  pid_t child = pipe(ends.data()) ? -1 : fork();
  if (child < 0)
    reportFatalInternalError("cannot start a process");
  if (child == 0) {
    itimerval timer = {{}, limit};
    setitimer(ITIMER_VIRTUAL, &timer, nullptr);
    SmallString<0> text;
    raw_svector_ostream os(text);
    bool hasCompiled = compile(os);
    raw_fd_ostream(ends[1], /*shouldClose=*/true) << text;
    _exit(!hasCompiled);
  }
  close(ends[1]);
  SmallString<0> text;
  cantFail(sys::fs::readNativeFileToEOF(ends[0], text));
  close(ends[0]);
  int status = 1;
  waitpid(child, &status, 0);
  return status ? std::nullopt : std::optional(text.str().str());
}

static bool compileWithSelectionDAG(Module &module, TargetMachine &machine,
                                    CodeGenFileType type,
                                    raw_pwrite_stream &output) {
  close(STDERR_FILENO);
  legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, output, nullptr, type);
  passes.run(module);
  return !module.getContext().getDiagHandlerPtr()->HasErrors;
}

static bool compileWithOurs(Module &module, StringRef processor,
                            raw_pwrite_stream &output) {
  std::string text;
  raw_string_ostream(text) << module;
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  gmir::CompileOptions options;
  options.target.cpu = processor;
  options.stage = gmir::Stage::Assembly;
  return gmir::compile(sources, options, output) == gmir::Status::Success;
}

static SmallVector<StringRef> getInstructions(StringRef assembly) {
  SmallVector<StringRef> lines;
  for (StringRef line : split(assembly, '\n'))
    if (line.size() > 1 && line[0] == '\t' && isLower(line[1]))
      lines.push_back(line);
  return lines;
}

/// SelectionDAG selects some instructions on processors that lack them.
static bool assembles(StringRef assembly, Module &module,
                      TargetMachine &machine) {
  return isolate(theirLimit,
                 [&](raw_pwrite_stream &output) {
                   module.getFunction("call")->eraseFromParent();
                   for (StringRef line : getInstructions(assembly))
                     if (!line.contains(".LBB"))
                       module.appendModuleInlineAsm(line);
                   return compileWithSelectionDAG(
                       module, machine, CodeGenFileType::ObjectFile, output);
                 })
      .has_value();
}

/// The mnemonics and modifiers in which the two compilers must agree.
static std::set<std::string> getEssence(StringRef assembly) {
  static const Regex essential(
      "^\t(t?buffer_[a-z]+_|image_|[a-z]+_atomic|v_[a-z0-9_]*bf16)");
  static const Regex encoding("_e32|_e64"), accumulating("dot2c"),
      onStack("s\\[0:3\\], s3[23]");
  std::set<std::string> lines;
  for (StringRef line : getInstructions(assembly)) {
    if (!essential.match(line) || onStack.match(line))
      continue;
    SmallVector<StringRef> words;
    SplitString(line.split(';').first, words);
    std::string essence =
        accumulating.sub("dot2", encoding.sub("", words.front()));
    auto last = find_if(reverse(words),
                        [](StringRef word) { return word.ends_with(","); });
    for (StringRef modifier : make_range(last.base() + 1, words.end()))
      essence += " " + modifier.str();
    lines.insert(essence);
  }
  return lines;
}

namespace {
class Survey {
public:
  Survey();
  void visit(Intrinsic::ID id);
  /// Prints the counts, and returns whether all is well.
  bool finish();

private:
  /// Returns whether `machine` has the call.
  bool compare(Module &module, TargetMachine &machine, StringRef name);
  void compareOnAny(Module &module, StringRef name);

  Triple triple{"amdgcn-amd-amdhsa"};
  LLVMContext context;
  std::vector<std::unique_ptr<TargetMachine>> machines;
  /// One that has had a call to the current intrinsic.
  TargetMachine *proven = nullptr;
  Regex wanted{only}, unwanted{skip};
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

bool Survey::compare(Module &module, TargetMachine &machine, StringRef name) {
  // The subtarget is slow to make, so the children inherit it.
  if (!makesSense(name, *machine.getSubtargetImpl(*module.getFunction("call"))))
    return false;
  std::optional<std::string> theirs =
      isolate(theirLimit, [&](raw_pwrite_stream &output) {
        return compileWithSelectionDAG(module, machine,
                                       CodeGenFileType::AssemblyFile, output);
      });
  if (!theirs || !assembles(*theirs, module, machine))
    return false;

  ++numTaken;
  StringRef processor = machine.getTargetCPU();
  std::optional<std::string> ours =
      isolate(ourLimit, [&](raw_pwrite_stream &output) {
        return compileWithOurs(module, processor, output);
      });
  if (ours && getEssence(*ours) == getEssence(*theirs))
    return true;
  ++numMissed;
  outs() << (ours ? "differs" : "missed") << " on " << processor << ": " << name
         << '\n';
  if (ours)
    outs() << "  ours:   " << join(getEssence(*ours), "; ")
           << "\n  theirs: " << join(getEssence(*theirs), "; ") << '\n';
  if (showsIR)
    outs() << module;
  return true;
}

void Survey::compareOnAny(Module &module, StringRef name) {
  unsigned start = numTried++ / 2;
  SetVector<TargetMachine *> candidates;
  for (unsigned step : seq(proven ? 1 : machines.size()))
    candidates.insert(machines[(start + step) % machines.size()].get());
  if (proven)
    candidates.insert_range(ArrayRef({proven, machines.back().get()}));
  for (TargetMachine *machine : candidates) {
    if (compare(module, *machine, name)) {
      proven = machine;
      return;
    }
  }
}

void Survey::visit(Intrinsic::ID id) {
  proven = nullptr;
  for (const Types &overload : getOverloads(id, context)) {
    for (unsigned variant : seq(getNumVariants(id))) {
      Module module("", context);
      module.setTargetTriple(triple);
      module.setDataLayout(triple.computeDataLayout());
      if (!addCall(module, id, overload, variant))
        continue;
      std::string name = module.begin()->getName().str() +
                         (variant % 2 ? " uniform" : " divergent");
      if (wanted.match(name) && !unwanted.match(name) &&
          numSeen++ % every == first)
        compareOnAny(module, name);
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
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeAMDGPUAsmPrinter();
  cl::ParseCommandLineOptions(argc, argv);

  Survey survey;
  for (Intrinsic::ID id : seq<unsigned>(1, Intrinsic::num_intrinsics))
    if (Intrinsic::getBaseName(id).starts_with("llvm.amdgcn."))
      survey.visit(id);
  return !survey.finish();
}
