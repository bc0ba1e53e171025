//===- Pointers.cpp - Where the pointers of a function lead ---------------===//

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
    origins[pointer].sources = {op};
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

bool PointerAnalysis::merge(Origin &origin, const Address &input) const {
  auto known = origins.find(input.base);
  if (known == origins.end() || known->second.isUnknown)
    return !std::exchange(origin.isUnknown, true);
  Origin other = known->second;
  if (other.sources.empty())
    return false;

  int64_t residue = other.residue + input.bytes.constant;
  if (origin.sources.empty())
    origin.residue = residue;
  int64_t modulus = std::gcd(std::gcd(origin.modulus, residue - origin.residue),
                             std::gcd(other.modulus, input.bytes.getStride()));
  bool changed = std::exchange(origin.modulus, modulus) != modulus;
  for (Operation *source : other.sources) {
    if (llvm::is_contained(origin.sources, source))
      continue;
    origin.sources.push_back(source);
    changed = true;
  }
  return changed;
}

PointerAnalysis::PointerAnalysis(FuncOp func) {
  for (Block *block : llvm::ReversePostOrderTraversal<Block *>(&func.front())) {
    for (Operation &op : *block)
      visit(&op);
    auto branch = dyn_cast<BranchOpInterface>(block->getTerminator());
    for (auto [index, successor] : llvm::enumerate(block->getSuccessors()))
      for (auto [argument, input] : llvm::zip_equal(
               successor->getArguments(),
               branch.getSuccessorOperands(index).getForwardedOperands()))
        if (isa<PointerType>(argument.getType()))
          choices.emplace_back(argument, lookup(input));
  }

  for (Value base : llvm::make_first_range(choices))
    origins[base];
  // Sources only grow, and a modulus only loses factors, so the rounds end.
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto &[base, input] : choices)
      changed |= merge(origins[base], input);
  }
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

ArrayRef<Operation *> PointerAnalysis::getSources(Value pointer) const {
  auto known = origins.find(lookup(pointer).base);
  if (known == origins.end() || known->second.isUnknown)
    return {};
  return known->second.sources;
}
