//===- WaveFlow.cpp - Where the lanes of a wave part and meet -------------===//

#include "mlir-gisel/amdgpu/names/WaveFlow.h"
#include "mlir-gisel/amdgpu/names/Names.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace mlir::gmir::names;

/// Adds all blocks that lie `next` to those in the region, up to `bound`.
template <typename Next>
static void grow(DivergentRegion &region, const MachineBasicBlock *bound,
                 Next next) {
  for (size_t done = 0; done < region.blocks.size(); ++done)
    for (MachineBasicBlock *block : next(region.blocks[done]))
      if (block != bound)
        region.blocks.insert(block);
}

static DivergentRegion describe(MachineInstr &branch) {
  MachineBasicBlock *fork = branch.getParent();
  MachineBasicBlock *named =
      find_if(branch.operands(), std::mem_fn(&MachineOperand::isMBB))->getMBB();
  MachineBasicBlock *other = named;
  for (MachineBasicBlock *successor : fork->successors())
    if (successor != named)
      other = successor;

  if (getName(branch) != "SI_LOOP") {
    DivergentRegion region = {fork, named, nullptr, {}};
    if (other != named)
      region.blocks.insert(other);
    grow(region, named,
         [](MachineBasicBlock *block) { return block->successors(); });
    return region;
  }
  DivergentRegion loop = {fork, other, named, {}};
  if (fork != named)
    loop.blocks.insert(fork);
  grow(loop, named,
       [](MachineBasicBlock *block) { return block->predecessors(); });
  loop.blocks.insert(named);
  return loop;
}

static bool isClosed(const DivergentRegion &region) {
  if (!region.header)
    return !region.contains(region.fork);
  return all_of(region.blocks, [&](MachineBasicBlock *block) {
    return block == region.fork ||
           all_of(block->successors(), [&](MachineBasicBlock *successor) {
             // What never comes back, such as a trap, loses no lane.
             return region.contains(successor) ||
                    !is_contained(depth_first(successor), region.join);
           });
  });
}

SmallVector<DivergentRegion, 0>
mlir::gmir::names::findDivergentRegions(MachineFunction &function) {
  SmallVector<DivergentRegion, 0> regions;
  SmallPtrSet<const MachineBasicBlock *, 8> joins;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &branch : block.terminators()) {
      if (!is_contained({"SI_IF", "SI_ELSE", "SI_LOOP"}, getName(branch)))
        continue;
      const DivergentRegion &region = regions.emplace_back(describe(branch));
      if (!isClosed(region) || !joins.insert(region.join).second)
        reportFault(function.getFunction(),
                    "a divergent branch is not structured");
    }
  }
  llvm::sort(regions, [](const DivergentRegion &a, const DivergentRegion &b) {
    return a.blocks.size() < b.blocks.size();
  });
  return regions;
}

void mlir::gmir::names::reportFault(const Function &function,
                                    const Twine &problem) {
  report_fatal_error("in function '" + function.getName() +
                         "': after LLVM's passes, " + problem,
                     /*gen_crash_diag=*/false);
}
