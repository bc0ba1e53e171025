//===- gisel-compare.cpp - Compares our legalizer with LLVM's -------------===//

#include "tools/gisel-compare/Compare.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace gisel::compare;

static Error run(const Options &options, bool &isWorse) {
  return options.reports.empty() ? runComparison(options)
                                 : runOnReports(options).moveInto(isWorse);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Expected<Options> options = parseOptions(argc, argv);
  bool isWorse = false;
  Error error = options ? run(*options, isWorse) : options.takeError();
  if (!error)
    return isWorse ? 2 : 0;
  llvm::WithColor::error(llvm::errs(), "gisel-compare")
      << makePrintable(llvm::toString(std::move(error))) << '\n';
  return 1;
}
