//===- Modules.h - Reading, splitting and linking LLVM IR -------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_MODULES_H
#define GISEL_TOOLS_GISEL_COMPARE_MODULES_H

#include "tools/gisel-compare/Results.h"

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace gisel::compare {

/// Parses and verifies a file, with the data layout of `triple` or, if that is
/// empty, of its own triple.
Expected<std::unique_ptr<llvm::Module>>
loadModule(StringRef path, StringRef triple, llvm::LLVMContext &context);

/// Whether every compiler prints `name` as it is, so that it can be looked up
/// in their output.
bool isPlainName(StringRef name);

struct IsolatedFunction {
  /// The text of the module.
  std::string module;
  /// The function's name there, which is plain.
  std::string name;
};

/// A module with `function` and the variables that it uses. Its callees only
/// return: their faults are then not its own, and unlike declarations they
/// leave its register counts known.
IsolatedFunction isolate(const llvm::Function &function);

struct BatchMember {
  std::string path;
  /// The functions to leave out, by their place among the file's definitions.
  std::vector<size_t> omitted;
};

/// The text of one module with the contents of all the files, renamed apart.
Expected<std::string> linkFiles(ArrayRef<BatchMember> members,
                                StringRef triple);

/// Each opcode of `function`, with each type that it is used on.
std::set<Operation> collectOperations(const llvm::Function &function);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_MODULES_H
