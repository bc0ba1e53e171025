//===- LoopForest.cpp - The loops of any control flow ---------------------===//

#include "passes/spirv/convert/LoopForest.h"
#include "llvm/ADT/SCCIterator.h"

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

LogicalResult LoopForest::build(Region &region, unsigned maxDepth) {
  for (auto [order, block] : llvm::enumerate(region)) {
    nodes[&block].block = &block;
    nodes[&block].order = order;
  }
  for (auto &[block, node] : nodes)
    for (Block *next : block->getSuccessors())
      node.successors.push_back(&nodes.at(next));
  return addLevel(&nodes.at(&region.front()), /*parent=*/nullptr, maxDepth);
}
