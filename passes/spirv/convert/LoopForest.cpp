//===- LoopForest.cpp - The loops of any control flow ---------------------===//

#include "passes/spirv/convert/LoopForest.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace mlir;
using gmir::spv::LoopForest;
using Node = LoopForest::Node;

template <>
struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;
  // NOLINTBEGIN(readability-identifier-naming)
  static Node *getEntryNode(Node *node) { return node; }
  static Node **child_begin(Node *node) { return node->successors.begin(); }
  static Node **child_end(Node *node) { return node->successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

LogicalResult LoopForest::addLevel(ArrayRef<Node *> entries, const Stop *parent,
                                   unsigned depthLeft) {
  Node root;
  root.successors.assign(entries);
  SmallVector<std::pair<SmallVector<Node *, 1>, bool>> components;
  for (auto each = llvm::scc_begin(&root); !each.isAtEnd(); ++each)
    if (each->front() != &root && !each->front()->stop)
      components.emplace_back(llvm::to_vector<1>(*each), each.hasCycle());

  for (auto &[members, isLoop] : llvm::reverse(components)) {
    Stop &stop = stops.emplace_back();
    stop.first = numbered.size();
    stop.isLoop = isLoop;
    stop.parent = parent;
    for (Node *node : members)
      node->loop = &stop;
    SmallVector<Node *> own;
    for (Node *node : members) {
      unsigned edges =
          llvm::count_if(node->block->getPredecessors(), [&](Block *from) {
            return nodes.at(from).loop != &stop;
          });
      stop.numEdges += edges;
      if (edges || !isLoop)
        own.push_back(node);
    }
    llvm::sort(own, [](Node *a, Node *b) { return a->order < b->order; });
    for (Node *node : own) {
      node->number = numbered.size();
      node->stop = &stop;
      numbered.push_back(node);
    }
    stop.last = numbered.size();
    if (!isLoop)
      continue;
    for (Node *node : members)
      llvm::erase_if(node->successors, [&](Node *next) {
        return next->loop != &stop || next->stop;
      });
    if (!depthLeft || failed(addLevel(own, &stop, depthLeft - 1)))
      return failure();
  }
  return success();
}

/// How deep the loops with one entry nest. This takes linear time, while each
/// level of the forest takes that again.
static unsigned getNaturalDepth(Region &region) {
  DominanceInfo dominance;
  llvm::EquivalenceClasses<Block *> loops;
  DenseMap<Block *, unsigned> depths;
  unsigned deepest = 0;
  for (Block *header : llvm::post_order(&region.front())) {
    SmallVector<Block *> pending =
        llvm::filter_to_vector(header->getPredecessors(), [&](Block *from) {
          return dominance.dominates(header, from);
        });
    unsigned depth = !pending.empty();
    while (!pending.empty()) {
      // An inner loop's leader is its header.
      Block *inner = loops.getOrInsertLeaderValue(pending.pop_back_val());
      if (inner == header)
        continue;
      loops.unionSets(header, inner);
      depth = std::max(depth, depths.lookup(inner) + 1);
      llvm::append_range(pending, inner->getPredecessors());
    }
    deepest = std::max(deepest, depths[header] = depth);
  }
  return deepest;
}

LogicalResult LoopForest::build(Region &region, unsigned maxDepth) {
  if (region.getBlocks().size() > maxDepth &&
      getNaturalDepth(region) > maxDepth)
    return failure();
  for (auto [order, block] : llvm::enumerate(region)) {
    nodes[&block].block = &block;
    nodes[&block].order = order;
  }
  for (auto &[block, node] : nodes)
    for (Block *next : block->getSuccessors())
      node.successors.push_back(&nodes.at(next));
  return addLevel(&nodes.at(&region.front()), /*parent=*/nullptr, maxDepth);
}
