//===- IntrinsicCalls.h - Calls to AMDGPU's intrinsics ----------*- C++ -*-===//

#ifndef GISEL_TEST_TOOLS_INTRINSICCALLS_H
#define GISEL_TEST_TOOLS_INTRINSICCALLS_H

#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace gisel::test {

using Types = llvm::SmallVector<llvm::Type *>;

/// A spread of the overloads of `id`. Many of them no processor has.
std::vector<Types> getOverloads(llvm::Intrinsic::ID id,
                                llvm::LLVMContext &context);

/// Adds a function that calls the intrinsic on its arguments, and stores the
/// result. Returns false if that is not valid IR.
bool addCall(llvm::Module &module, llvm::Intrinsic::ID id,
             llvm::ArrayRef<llvm::Type *> overload, bool isUniform);

} // namespace gisel::test

#endif // GISEL_TEST_TOOLS_INTRINSICCALLS_H
