//===- Resume.cpp - Makes MIR text compile as its function would have -----===//

#include "mlir-gisel/amdgpu/guards/Guards.h"
#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

/// The number after the last "sgpr" in `line`.
static std::optional<unsigned> getLastScalarRegister(StringRef line) {
  StringRef digits = line.rsplit("sgpr").second;
  unsigned number = 0;
  return digits.consumeInteger(10, number) ? std::nullopt
                                           : std::optional(number);
}

/// The first unused user SGPR, and how many lie between it and the first ID.
static std::pair<unsigned, unsigned> findPadding(StringRef arguments) {
  unsigned used = 0;
  for (StringRef line : split(arguments, '\n')) {
    std::optional<unsigned> last = getLastScalarRegister(line);
    if (last && line.ltrim().starts_with("workGroup"))
      return {used, *last - std::min(used, *last)};
    if (last)
      used = std::max(used, *last + 1);
  }
  return {};
}

/// On some processors LLVM pads a kernel's user SGPRs, and the hardware puts
/// the group's IDs after the padding. MIR text records where the IDs are but
/// not the padding, so a resumed compile would read them from the wrong
/// registers. The count of preloaded arguments is the one field that can carry
/// it.
std::string mlir::gmir::recordUserRegisterPadding(StringRef text) {
  if (!guards::isEnabled("recordUserRegisterPadding"))
    return text.str();
  constexpr StringLiteral entry = "  isEntryFunction: true";
  constexpr StringLiteral list = "  argumentInfo:";
  constexpr StringLiteral count = "  numKernargPreloadSGPRs: ";
  std::string result;
  raw_string_ostream os(result);
  while (true) {
    // The rest of one kernel's function info.
    size_t start = text.find(entry), end = text.find("\nbody:", start);
    if (end == StringRef::npos)
      return result.append(text);
    StringRef info = text.slice(start, end);
    os << text.take_front(start);
    text = text.drop_front(end);

    auto [head, arguments] = info.split(list);
    auto [middle, tail] = arguments.split(count);
    auto [first, padding] = findPadding(middle);
    if (padding == 0 || !tail.consume_front("0"))
      os << info;
    else
      os << head << list << "\n    firstKernArgPreloadReg: { reg: '$sgpr"
         << first << "' }" << middle << count << padding << tail;
  }
}

/// Later passes depend on two things that MIR's parser makes up in its own way.
bool mlir::gmir::guards::forgetOrigin(MachineFunction &function) {
  // It counts all that a call may clobber as used, before the callee is known.
  const_cast<BitVector &>(function.getRegInfo().getUsedPhysRegsMask()).reset();

  // It lists the predecessors of a block in the order of the text.
  for (MachineBasicBlock &block : function) {
    SmallVector<std::pair<MachineBasicBlock *, BranchProbability>> edges;
    bool hasProbabilities = block.hasSuccessorProbabilities();
    for (auto *edge = block.succ_begin(); edge != block.succ_end(); ++edge)
      edges.emplace_back(*edge, block.getSuccProbability(edge));
    while (!block.succ_empty())
      block.removeSuccessor(block.succ_begin());
    for (auto [successor, probability] : edges) {
      if (hasProbabilities)
        block.addSuccessor(successor, probability);
      else
        block.addSuccessorWithoutProb(successor);
    }
  }
  return false;
}
