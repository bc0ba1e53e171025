//===- gisel-run.cpp - The reference interpreter --------------------------===//

#include "mlir-gisel/Output.h"
#include "mlir-gisel/run/Run.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::gmir;
namespace cl = llvm::cl;

namespace {
enum ExitStatus : uint8_t { ExitSuccess, ExitFailure, ExitUsage };

struct RunFlags {
  cl::OptionCategory category{"Interpreter options"};
  cl::opt<std::string> module{cl::Positional, cl::Required, cl::desc("MODULE")};
  cl::opt<std::string> entry{cl::Positional, cl::Required, cl::desc("ENTRY")};
  cl::opt<uint32_t> invocations{cl::Positional, cl::Required,
                                cl::desc("INVOCATIONS")};
  cl::opt<uint32_t> groupSize{cl::Positional, cl::Required,
                              cl::desc("LOCAL_SIZE")};
  cl::list<std::string> buffers{
      cl::Positional,
      cl::desc("[in:FILE | out:BYTES:FILE | inout:FROM:TO]...")};
  cl::list<std::string> later{
      "then", cl::cat(category), cl::value_desc("ENTRY"),
      cl::desc("Then run this kernel on the same buffers")};
  cl::opt<uint64_t> seed{"seed", cl::cat(category),
                         cl::desc("Seeds the garbage in undefined bits")};
  cl::opt<uint64_t> maxSteps{"max-steps", cl::cat(category),
                             cl::init(1'000'000'000),
                             cl::desc("Fail after this many ops")};
  llvm::codegen::RegisterCodeGenFlags codeGen;
};
} // namespace

static ExitStatus fail(ExitStatus status, const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "gisel-run") << message << '\n';
  return status;
}

static ExitStatus parseBuffer(StringRef argument, std::vector<uint8_t> &bytes,
                              StringRef &outputPath) {
  auto [kind, source] = argument.split(':');
  if (kind != "in")
    std::tie(source, outputPath) = source.split(':');
  if (!llvm::is_contained({"in", "out", "inout"}, kind) || source.empty() ||
      (kind != "in" && outputPath.empty()))
    return fail(ExitUsage,
                "'" + argument +
                    "' is not in:FILE, out:BYTES:FILE or inout:FROM:TO");
  if (kind == "out") {
    uint32_t size = 0;
    if (source.getAsInteger(10, size) || size == 0)
      return fail(ExitUsage,
                  "'" + source + "' is not a positive 32-bit number");
    // A missing store must not pass for a zero.
    bytes.assign(size, 0xCD);
    return ExitSuccess;
  }
  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(source, &error);
  if (!file)
    return fail(ExitFailure, error);
  bytes.assign(file->getBufferStart(), file->getBufferEnd());
  return ExitSuccess;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  RunFlags flags;
  cl::HideUnrelatedOptions(flags.category);
  if (!cl::ParseCommandLineOptions(argc, argv, "Runs a gmir kernel\n",
                                   &llvm::errs()))
    return ExitUsage;
  constexpr uint32_t maxGroupSize = 1024;
  if (!flags.invocations || !flags.groupSize ||
      flags.groupSize > maxGroupSize || flags.invocations % flags.groupSize)
    return fail(ExitUsage,
                "LOCAL_SIZE must be from 1 to 1024, and INVOCATIONS a "
                "positive multiple of it");

  SmallVector<std::vector<uint8_t>> buffers;
  SmallVector<StringRef> outputPaths;
  for (const std::string &argument : flags.buffers)
    if (ExitStatus status = parseBuffer(argument, buffers.emplace_back(),
                                        outputPaths.emplace_back()))
      return status;

  llvm::SourceMgr sources;
  if (llvm::Error error = openSource(flags.module, sources))
    return fail(ExitFailure, llvm::toString(std::move(error)));
  // Test harnesses pass files without an extension. MIR is a YAML document.
  StringRef text =
      sources.getMemoryBuffer(sources.getMainFileID())->getBuffer();
  InputKind kind =
      getKindByExtension(flags.module)
          .value_or(text.starts_with("---") ? InputKind::MIR : InputKind::MLIR);
  TargetFlags target = {"", llvm::codegen::getCPUStr(),
                        llvm::codegen::getFeaturesStr()};
  std::vector<std::string> entries = {flags.entry};
  llvm::append_range(entries, flags.later);
  if (failed(runKernel(sources,
                       {kind, target, entries, flags.invocations,
                        flags.groupSize, flags.seed, flags.maxSteps},
                       buffers)))
    return ExitFailure;

  for (auto [path, bytes] : llvm::zip_equal(outputPaths, buffers)) {
    if (path.empty())
      continue;
    StringRef contents = llvm::toStringRef(bytes);
    if (llvm::Error failure =
            writeOutput(path, [&](raw_ostream &os) { os << contents; }))
      return fail(ExitFailure,
                  "cannot write " + llvm::toString(std::move(failure)));
  }
  return ExitSuccess;
}
