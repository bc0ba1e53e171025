//===- gisel-run.cpp - Runs a kernel, as gmir or as machine code ----------===//

#include "mlir-gisel/execute/Execute.h"
#include "mlir-gisel/run/Run.h"
#include "mlir-gisel/support/CommandLine.h"
#include "mlir-gisel/support/Output.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::gmir;
using gisel::execute::Argument;
using gisel::execute::Launch;
using gisel::execute::maxLocalSize;
namespace cl = llvm::cl;

namespace {
enum ExitStatus : uint8_t { ExitSuccess, ExitFailure, ExitUsage };

struct RunFlags {
  cl::OptionCategory category{"gisel-run options"};
  cl::opt<std::string> module{cl::Positional, cl::Required, cl::desc("MODULE")};
  cl::opt<std::string> entry{cl::Positional, cl::Required, cl::desc("ENTRY")};
  cl::opt<std::string> invocations{cl::Positional, cl::Required,
                                   cl::desc("INVOCATIONS")};
  cl::opt<std::string> groupSize{cl::Positional, cl::Required,
                                 cl::desc("LOCAL_SIZE")};
  cl::list<std::string> arguments{
      cl::Positional, cl::desc("[in:FILE | out:BYTES:FILE | inout:FROM:TO | "
                               "value:FILE | local:BYTES]...")};
  cl::list<std::string> later{
      "then", cl::cat(category), cl::value_desc("ENTRY"),
      cl::desc("Then run this kernel on the same arguments")};
  cl::opt<uint64_t> seed{"seed", cl::cat(category),
                         cl::desc("Seeds the garbage in undefined bits")};
  cl::opt<uint64_t> maxSteps{
      "max-steps", cl::cat(category),
      cl::desc("Fail after this many ops (default: 10^9), or this many "
               "instructions of one kernel (default: 10^8)")};
  cl::opt<bool> count{
      "count", cl::cat(category),
      cl::desc("Print how many scalar and vector instructions ran")};
  cl::opt<uint32_t> dynamicLocal{
      "dynamic-local", cl::cat(category), cl::value_desc("BYTES"),
      cl::desc("The size of the kernel's external array in local memory")};
  llvm::codegen::RegisterCodeGenFlags codeGen;

  std::vector<std::string> getEntries() const {
    std::vector<std::string> entries = {entry};
    llvm::append_range(entries, later);
    return entries;
  }
  uint64_t getMaxSteps(uint64_t byDefault) const {
    return maxSteps.getNumOccurrences() ? maxSteps : byDefault;
  }
};
} // namespace

static ExitStatus fail(ExitStatus status, const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "gisel-run") << message << '\n';
  return status;
}

/// Returns how many dimensions `text` has, or 0 if it is no extent.
static unsigned parseExtent(StringRef text, gisel::execute::Extent &extent) {
  SmallVector<StringRef> sizes;
  text.split(sizes, ',');
  for (auto [size, value] : llvm::zip(sizes, extent))
    if (size.getAsInteger(10, value) || value == 0)
      return 0;
  return sizes.size() <= extent.size() ? sizes.size() : 0;
}

static ExitStatus parseLaunch(const RunFlags &flags, Launch &launch) {
  constexpr uint64_t maxGroupSize = 1024;
  launch.dimensions = parseExtent(flags.invocations, launch.invocations);
  bool isValid =
      launch.dimensions && parseExtent(flags.groupSize, launch.groupSize);
  uint64_t groupSize = 1;
  for (auto [all, own] : llvm::zip(launch.invocations, launch.groupSize))
    isValid = isValid && all % own == 0 && (groupSize *= own) <= maxGroupSize;
  if (!isValid)
    return fail(ExitUsage,
                "INVOCATIONS and LOCAL_SIZE must be X, X,Y or X,Y,Z; a group "
                "must have from 1 to 1024 invocations, and fit evenly");
  launch.dynamicLocalSize = flags.dynamicLocal;
  launch.seed = flags.seed;
  return ExitSuccess;
}

static ExitStatus parseArgument(StringRef text, Argument &argument,
                                StringRef &outputPath) {
  auto [kind, source] = text.split(':');
  bool isWritten = kind == "out" || kind == "inout";
  if (isWritten)
    std::tie(source, outputPath) = source.split(':');
  if (source.empty() ||
      (isWritten ? outputPath.empty()
                 : !llvm::is_contained({"in", "value", "local"}, kind)))
    return fail(ExitUsage, "'" + text +
                               "' is not in:FILE, out:BYTES:FILE, "
                               "inout:FROM:TO, value:FILE or local:BYTES");
  argument.kind = kind == "value"   ? Argument::Value
                  : kind == "local" ? Argument::Local
                                    : Argument::Buffer;
  if (kind == "out" || kind == "local") {
    uint32_t size = 0;
    if (source.getAsInteger(10, size) || size == 0)
      return fail(ExitUsage,
                  "'" + source + "' is not a positive 32-bit number");
    if (kind == "local" && size > maxLocalSize)
      return fail(ExitUsage, "no processor has " + source +
                                 " bytes of local memory for a group");
    // A missing store must not pass for a zero.
    argument.bytes.assign(size, 0xCD);
    return ExitSuccess;
  }
  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(source, &error);
  if (!file)
    return fail(ExitFailure, error);
  argument.bytes.assign(file->getBufferStart(), file->getBufferEnd());
  return ExitSuccess;
}

static ExitStatus execute(StringRef object, const RunFlags &flags,
                          Launch launch, MutableArrayRef<Argument> arguments) {
  launch.maxSteps = flags.getMaxSteps(100'000'000);
  llvm::Expected<gisel::execute::Counts> counts =
      executeKernels(object, flags.getEntries(), launch, arguments);
  if (!counts)
    return fail(ExitFailure,
                flags.module + ": " + llvm::toString(counts.takeError()));
  if (flags.count)
    llvm::outs() << counts->scalar << " scalar instructions, " << counts->vector
                 << " vector instructions\n";
  return ExitSuccess;
}

static ExitStatus interpret(llvm::SourceMgr &sources, InputKind kind,
                            const RunFlags &flags, const Launch &launch,
                            MutableArrayRef<Argument> arguments) {
  if (launch.dimensions > 1 || flags.count || flags.dynamicLocal ||
      llvm::any_of(arguments, [](const Argument &argument) {
        return argument.kind != Argument::Buffer;
      }))
    return fail(ExitUsage,
                "more dimensions, value:, local:, --count and --dynamic-local "
                "need a code object; compile with gisel-opt --emit=obj");
  SmallVector<std::vector<uint8_t>> buffers;
  for (Argument &argument : arguments)
    buffers.push_back(std::move(argument.bytes));
  TargetFlags target = {"", llvm::codegen::getCPUStr(),
                        llvm::codegen::getFeaturesStr()};
  if (failed(runKernel(sources,
                       {kind, target, flags.getEntries(), launch.invocations[0],
                        launch.groupSize[0], flags.seed,
                        flags.getMaxSteps(1'000'000'000)},
                       buffers)))
    return ExitFailure;
  for (auto [argument, bytes] : llvm::zip_equal(arguments, buffers))
    argument.bytes = std::move(bytes);
  return ExitSuccess;
}

static ExitStatus run(const RunFlags &flags, const Launch &launch,
                      MutableArrayRef<Argument> arguments) {
  llvm::SourceMgr sources;
  if (llvm::Error error = openSource(flags.module, sources))
    return fail(ExitFailure, llvm::toString(std::move(error)));
  StringRef text =
      sources.getMemoryBuffer(sources.getMainFileID())->getBuffer();
  if (text.starts_with(llvm::ELF::ElfMagic))
    return execute(text, flags, launch, arguments);
  // Test harnesses pass files without an extension. MIR is a YAML document.
  InputKind kind =
      getKindByExtension(flags.module)
          .value_or(text.starts_with("---") ? InputKind::MIR : InputKind::MLIR);
  return interpret(sources, kind, flags, launch, arguments);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  RunFlags flags;
  cl::HideUnrelatedOptions(flags.category);
  setVersionPrinter();
  if (!cl::ParseCommandLineOptions(
          argc, argv, "Runs an AMDGPU kernel, as gmir or as a code object\n",
          &llvm::errs()))
    return ExitUsage;
  Launch launch;
  if (ExitStatus status = parseLaunch(flags, launch))
    return status;

  SmallVector<Argument> arguments;
  SmallVector<StringRef> outputPaths;
  for (const std::string &text : flags.arguments)
    if (ExitStatus status = parseArgument(text, arguments.emplace_back(),
                                          outputPaths.emplace_back()))
      return status;
  if (ExitStatus status = run(flags, launch, arguments))
    return status;

  for (auto [path, argument] : llvm::zip_equal(outputPaths, arguments)) {
    if (path.empty())
      continue;
    StringRef contents = llvm::toStringRef(argument.bytes);
    if (llvm::Error failure =
            writeOutput(path, [&](raw_ostream &os) { os << contents; }))
      return fail(ExitFailure,
                  "cannot write " + llvm::toString(std::move(failure)));
  }
  return ExitSuccess;
}
