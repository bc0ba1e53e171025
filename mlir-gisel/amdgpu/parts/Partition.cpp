//===- Partition.cpp - Shares a module out --------------------------------===//

#include "mlir-gisel/amdgpu/parts/Parallel.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/Error.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using mlir::gmir::Partition;

/// These two lists may name everything, and are no part of the object.
static bool isShared(const GlobalValue &global) {
  return global.isDeclaration() || global.getName() == "llvm.used" ||
         global.getName() == "llvm.compiler.used";
}

static void forEachReferrer(const GlobalValue &global,
                            function_ref<void(const GlobalValue &)> visit) {
  SmallSetVector<const User *, 16> users(from_range, global.users());
  for (size_t i = 0; i < users.size(); ++i) {
    if (const auto *instr = dyn_cast<Instruction>(users[i]))
      visit(*instr->getFunction());
    else if (const auto *owner = dyn_cast<GlobalValue>(users[i]))
      visit(*owner);
    else
      users.insert_range(users[i]->users());
  }
}

Partition::Partition(const Module &module, unsigned maxParts) {
  auto globals = to_vector(make_pointer_range(module.global_values()));
  DenseMap<const void *, unsigned> numbers;
  for (auto [number, global] : enumerate(globals))
    numbers[global] = number;
  IntEqClasses groups(globals.size());
  for (unsigned number : seq(globals.size())) {
    const GlobalValue &global = *globals[number];
    if (isShared(global))
      continue;
    if (const Comdat *comdat = global.getComdat())
      groups.join(number, numbers.try_emplace(comdat, number).first->second);
    forEachReferrer(global, [&](const GlobalValue &referrer) {
      if (!isShared(referrer))
        groups.join(number, numbers[&referrer]);
    });
  }
  groups.compress();

  SmallVector<uint64_t> sizes(groups.getNumClasses());
  for (auto [number, global] : enumerate(globals))
    if (const auto *function = dyn_cast<Function>(global))
      sizes[groups[number]] += function->getInstructionCount();
  auto order = to_vector(seq<unsigned>(sizes.size()));
  sort(order, [&](unsigned x, unsigned y) {
    return std::pair(sizes[y], x) < std::pair(sizes[x], y);
  });
  numParts = std::clamp<size_t>(sizes.size() - count(sizes, 0), 1, maxParts);
  SmallVector<uint64_t> loads(numParts);
  SmallVector<unsigned> parts(sizes.size());
  for (unsigned group : order) {
    parts[group] = min_element(loads) - loads.begin();
    loads[parts[group]] += sizes[group];
  }
  for (auto [number, global] : enumerate(globals))
    owners.push_back(isShared(*global) ? std::nullopt
                                       : std::optional(parts[groups[number]]));
}

void Partition::keepOnly(unsigned part, Module &copy) const {
  SmallSetVector<GlobalValue *, 16> others;
  for (auto [owner, global] : zip_equal(owners, copy.global_values()))
    if (owner.value_or(part) != part)
      others.insert(&global);
  removeFromUsedLists(copy, [&](Constant *entry) {
    return others.contains(dyn_cast<GlobalValue>(entry));
  });
  for (GlobalValue *global : others) {
    if (auto *function = dyn_cast<Function>(global))
      function->deleteBody();
    else
      global->dropAllReferences();
  }
  // The reader of the bitcode still knows each of them, so the rest is read
  // before any is erased.
  cantFail(copy.materializeAll());
  for (GlobalValue *global : others) {
    global->removeDeadConstantUsers();
    global->eraseFromParent();
  }
}
