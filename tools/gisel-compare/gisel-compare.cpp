//===- gisel-compare.cpp - Compares our legalizer with LLVM's -------------===//

#include "tools/gisel-compare/Compare.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace gisel::compare;

static Error run(int argc, char **argv, bool &isWorse) {
  Options options;
  if (Error error = parseOptions(argc, argv, options))
    return error;
  return options.readsReports ? runOnReports(options).moveInto(isWorse)
                              : runComparison(options);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  bool isWorse = false;
  Error error = run(argc, argv, isWorse);
  if (!error)
    return isWorse ? 2 : 0;
  llvm::WithColor::error(llvm::errs(), "gisel-compare")
      << makePrintable(llvm::toString(std::move(error))) << '\n';
  return 1;
}
