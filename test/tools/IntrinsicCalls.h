//===- IntrinsicCalls.h - Calls to AMDGPU's intrinsics ----------*- C++ -*-===//

#ifndef GISEL_TEST_TOOLS_INTRINSICCALLS_H
#define GISEL_TEST_TOOLS_INTRINSICCALLS_H

#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace gisel::test {

using Types = llvm::SmallVector<llvm::Type *>;

/// A spread of the overloads of `id`. Many of them no processor has.
std::vector<Types> getOverloads(llvm::Intrinsic::ID id,
                                llvm::LLVMContext &context);

/// The odd variants of a call are uniform, and some differ in their constants.
unsigned getNumVariants(llvm::Intrinsic::ID id);

/// False for a call whose types or processor contradict the instruction, which
/// SelectionDAG does not check, or for which it accesses the wrong bytes.
bool makesSense(llvm::StringRef call, const llvm::MCSubtargetInfo &subtarget);

/// Adds a function that calls the intrinsic on loaded values, and stores the
/// result. Returns false if that is not valid IR.
bool addCall(llvm::Module &module, llvm::Intrinsic::ID id,
             llvm::ArrayRef<llvm::Type *> overload, unsigned variant);

} // namespace gisel::test

#endif // GISEL_TEST_TOOLS_INTRINSICCALLS_H
