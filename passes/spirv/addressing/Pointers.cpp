//===- Pointers.cpp - Where the pointers of a module lead -----------------===//

#include "passes/spirv/addressing/Pointers.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

#include <numeric>

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

void Address::advance(Value offset) {
  Offset sum = Offset::of(offset);
  // A negative number of bytes borrows from the buffer's number.
  int64_t own = static_cast<int32_t>(sum.constant);
  sum.constant -= own;
  buffers += sum.takeMultiples(int64_t{1} << wordBits);
  bytes += sum + own;
}

void PointerAnalysis::visit(Operation *op) {
  // Longer sums start afresh, so that a chain does not cost quadratic time.
  constexpr size_t maxSteps = 8;
  if (op->getNumResults() != 1 || !isa<PointerType>(op->getResult(0).getType()))
    return;
  Value pointer = op->getResult(0);
  if (isa<AddressOfOp, AllocaOp>(op)) {
    origins[pointer].variables = {getVariable(op)};
    variables.insert(getVariable(op));
  } else if (isa<ConstantOp, ImplicitDefOp>(op)) {
    // Nothing may be accessed through it.
    origins[pointer];
  } else if (isa<SelectOp>(op)) {
    for (Value input : op->getOperands().drop_front())
      choices.emplace_back(pointer, lookup(input));
  } else if (isa<PtrAddOp, CopyOp, FreezeOp, AddrSpaceCastOp, AssertAlignOp>(
                 op)) {
    Address address = lookup(op->getOperand(0));
    if (isa<PtrAddOp>(op))
      address.advance(op->getOperand(1));
    if (address.bytes.steps.size() > maxSteps)
      choices.emplace_back(pointer, std::move(address));
    else
      addresses[pointer] = std::move(address);
  }
}

void PointerAnalysis::choose(ValueRange receivers, ValueRange inputs) {
  for (auto [receiver, input] : llvm::zip_equal(receivers, inputs))
    if (isa<PointerType>(receiver.getType()))
      choices.emplace_back(receiver, lookup(input));
}

void PointerAnalysis::connectCalls(ModuleOp module) {
  // The first call of a function stands for its results.
  DenseMap<Operation *, CallOp> firstCalls;
  module.walk([&](CallOp call) {
    auto callee = symbols.lookup<FuncOp>(call.getCallee());
    if (!callee || callee.isExternal())
      return;
    if (callee.isPrivate())
      choose(callee.getArguments(), call.getArguments());
    auto [first, isNew] = firstCalls.try_emplace(callee, call);
    if (!isNew)
      return choose(call.getResults(), first->second.getResults());
    for (ReturnOp exit : callee.getOps<ReturnOp>())
      choose(call.getResults(), exit.getOperands());
  });
}

bool PointerAnalysis::merge(Origin &origin, const Address &input) const {
  constexpr size_t mostVariables = 8;
  auto known = origins.find(input.base);
  if (known == origins.end() || known->second.isUnknown)
    return !std::exchange(origin.isUnknown, true);
  Origin other = known->second;
  if (other.variables.empty())
    return false;

  int64_t residue = other.residue + input.bytes.constant;
  if (origin.variables.empty())
    origin.residue = residue;
  int64_t modulus = std::gcd(std::gcd(origin.modulus, residue - origin.residue),
                             std::gcd(other.modulus, input.bytes.getStride()));
  bool changed = std::exchange(origin.modulus, modulus) != modulus;
  if (origin.isVague)
    return changed;
  for (Operation *variable : other.variables) {
    if (origin.variables.size() > mostVariables ||
        llvm::is_contained(origin.variables, variable))
      continue;
    origin.variables.push_back(variable);
    changed = true;
  }
  origin.isVague = origin.variables.size() > mostVariables;
  return changed;
}

/// A list only grows to its limit, and a modulus only loses factors.
void PointerAnalysis::propagate() {
  DenseMap<Value, SmallVector<unsigned, 2>> readers;
  for (auto [index, choice] : llvm::enumerate(choices)) {
    origins[choice.first];
    readers[choice.second.base].push_back(index);
  }
  auto pending = llvm::to_vector(llvm::seq<unsigned>(choices.size()));
  for (size_t i = 0; i < pending.size(); ++i) {
    const auto &[base, input] = choices[pending[i]];
    if (merge(origins.at(base), input))
      pending.append(readers[base]);
  }
}

void PointerAnalysis::formGroups() {
  if (llvm::none_of(origins, [](auto &entry) { return entry.second.isVague; }))
    return;
  for (const auto &[base, input] : choices) {
    auto known = origins.find(input.base);
    if (known == origins.end())
      continue;
    if (known->second.isVague)
      classes.unionSets(base.getAsOpaquePointer(),
                        input.base.getAsOpaquePointer());
    for (Operation *variable : known->second.variables)
      if (origins.at(base).isVague)
        classes.unionSets(base.getAsOpaquePointer(), variable);
  }
  for (Operation *variable : variables)
    groups[classes.getOrInsertLeaderValue(variable)].push_back(variable);
}

PointerAnalysis::PointerAnalysis(ModuleOp module) : symbols(module) {
  for (FuncOp func : module.getOps<FuncOp>()) {
    if (func.isExternal())
      continue;
    for (Block *block :
         llvm::ReversePostOrderTraversal<Block *>(&func.front())) {
      for (Operation &op : *block)
        visit(&op);
      auto branch = dyn_cast<BranchOpInterface>(block->getTerminator());
      for (auto [index, successor] : llvm::enumerate(block->getSuccessors()))
        choose(successor->getArguments(),
               branch.getSuccessorOperands(index).getForwardedOperands());
    }
  }
  connectCalls(module);
  propagate();
  formGroups();
}

Operation *PointerAnalysis::getVariable(Operation *source) const {
  auto address = dyn_cast<AddressOfOp>(source);
  return address ? symbols.lookup(address.getGlobal()) : source;
}

Address PointerAnalysis::getAddress(Value pointer) const {
  Address address = lookup(pointer);
  Origin origin = origins.lookup(address.base);
  address.bytes.constant += origin.residue;
  if (origin.modulus)
    address.bytes.steps.push_back(
        {address.base, origin.modulus, origin.residue, origin.modulus});
  return address;
}

ArrayRef<Operation *> PointerAnalysis::getVariables(Value pointer) const {
  Value base = lookup(pointer).base;
  auto known = origins.find(base);
  if (known == origins.end() || known->second.isUnknown)
    return {};
  if (known->second.isVague)
    return groups.at(classes.getLeaderValue(base.getAsOpaquePointer()));
  return known->second.variables;
}

bool PointerAnalysis::isVague(Value pointer) const {
  auto known = origins.find(lookup(pointer).base);
  return known != origins.end() && known->second.isVague &&
         !known->second.isUnknown;
}
