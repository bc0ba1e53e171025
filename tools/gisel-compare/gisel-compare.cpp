//===- gisel-compare.cpp - Compares our legalizer with LLVM's -------------===//

#include "tools/gisel-compare/Compare.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace gisel::compare;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Expected<Options> options = parseOptions(argc, argv);
  Error error = options ? runComparison(*options) : options.takeError();
  if (!error)
    return 0;
  llvm::WithColor::error(llvm::errs(), "gisel-compare")
      << makePrintable(llvm::toString(std::move(error))) << '\n';
  return 1;
}
