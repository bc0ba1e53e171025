//===- CommandLine.cpp - What the tools' command lines share --------------===//

#include "mlir-gisel/support/CommandLine.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using mlir::gmir::OptionList;

void mlir::gmir::setVersionPrinter() {
  cl::SetVersionPrinter([](raw_ostream &os) {
    os << "mlir-gisel " GISEL_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
}

OptionList mlir::gmir::collectOptions(function_ref<void()> create) {
  auto getAll = [] { return make_second_range(cl::getRegisteredOptions()); };
  DenseSet<cl::Option *> old(from_range, getAll());
  create();
  OptionList created;
  for (cl::Option *option : getAll())
    if (!old.contains(option))
      created.push_back(option);
  sort(created,
       [](cl::Option *a, cl::Option *b) { return a->ArgStr < b->ArgStr; });
  return created;
}

void mlir::gmir::showOnly(ArrayRef<const cl::OptionCategory *> categories,
                          ArrayRef<StringRef> names) {
  for (auto [name, option] : cl::getRegisteredOptions()) {
    bool isShown = is_contained(names, name) ||
                   is_contained({"help", "help-hidden", "version"}, name) ||
                   is_contained(categories, option->Categories.front());
    if (isShown)
      option->setHiddenFlag(cl::NotHidden);
    else if (option->getOptionHiddenFlag() == cl::NotHidden)
      option->setHiddenFlag(cl::Hidden);
  }
}
