//===- LoopForest.h - The loops of any control flow -------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_CONVERT_LOOPFOREST_H
#define GISEL_PASSES_SPIRV_CONVERT_LOOPFOREST_H

#include "mlir/IR/Region.h"

#include <deque>

namespace mlir::gmir::spv {

/// A loop is a strongly connected component, and may have several entries. The
/// loops in it are those that remain without the edges to its entries.
class LoopForest {
public:
  /// A block that is no entry, or all the entries of one loop.
  struct Stop {
    /// Its blocks have the numbers from `first` up to `last`.
    unsigned first = 0, last = 0;
    /// The edges that lead here, other than those from within the loop.
    unsigned numEdges = 0;
    bool isLoop = false;
    /// The loop around it, or null.
    const Stop *parent = nullptr;
  };

  /// Fails if loops nest more than `maxDepth` deep. All blocks are reachable.
  LogicalResult build(Region &region, unsigned maxDepth);

  /// Blocks are numbered so that only an edge to an entry can lead backwards.
  unsigned size() const { return numbered.size(); }
  unsigned getNumber(Block *block) const { return nodes.at(block).number; }
  Block *getBlock(unsigned number) const { return numbered[number]->block; }
  const Stop &getStop(unsigned number) const { return *numbered[number]->stop; }

  struct Node {
    Block *block = nullptr;
    /// Those that can still lead to a loop.
    SmallVector<Node *, 2> successors;
    unsigned order = 0, number = 0;
    const Stop *stop = nullptr;
    /// The innermost loop that is known to hold it.
    const Stop *loop = nullptr;
  };

private:
  LogicalResult addLevel(ArrayRef<Node *> entries, const Stop *parent,
                         unsigned depthLeft);

  DenseMap<Block *, Node> nodes;
  SmallVector<Node *> numbered;
  std::deque<Stop> stops;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_CONVERT_LOOPFOREST_H
