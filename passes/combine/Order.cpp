//===- Order.cpp - Keeps few values live ----------------------------------===//
//
// Splitting a vector gives each op for all lanes before the next op starts, and
// LLVM's scheduler keeps much of the order that it gets. Here an op waits until
// its result is needed, unless it frees as many registers as it takes. Accesses
// keep their order, and nothing crosses any other op with an effect.
//
//===----------------------------------------------------------------------===//

#include "dialects/gmir/BitTracer.h"
#include "passes/combine/Replacer.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;

/// Below these numbers of ops and of live words, the order hardly matters.
constexpr size_t minOps = 32;
constexpr int minPeak = 12;

namespace {
/// Ops of one block that have no effect but to load and to store.
class Stretch {
public:
  explicit Stretch(ArrayRef<Operation *> ops);
  void reorder();

private:
  struct Node {
    Operation *op;
    /// Indices of values, and of the nodes that read any result.
    SmallVector<unsigned, 3> reads = {}, readers = {};
    int words = 0;
    unsigned depth = 0, numMissing = 0;
    bool isAccess = false, isPlaced = false;
  };
  struct Live {
    /// Negative if it is defined before the stretch.
    int node;
    int words;
    /// One more if it is read after the stretch.
    unsigned numReads = 0;
  };

  int getPeak(ArrayRef<unsigned> sequence) const;
  int getGrowth(const Node &node) const;
  void place(unsigned index);
  void placeWithOperands(unsigned index);
  void move();

  ArrayRef<Operation *> ops;
  SmallVector<Node, 0> nodes;
  SmallVector<Live, 0> values;
  SmallVector<unsigned, 0> order;
};
} // namespace

static int countWords(Value value) {
  return isConstant(value) || isBoolLike(value.getType())
             ? 0
             : static_cast<int>(
                   llvm::divideCeil(getSizeInBits(value.getType()), wordBits));
}

Stretch::Stretch(ArrayRef<Operation *> ops) : ops(ops) {
  DenseMap<Value, unsigned> indices;
  for (Operation *op : ops) {
    if (isDebugInstr(op))
      continue;
    unsigned own = nodes.size();
    Node &node = nodes.emplace_back(Node{op});
    node.isAccess = !isFunctionOfOperands(cast<GenericOp>(op));
    for (Value operand : op->getOperands()) {
      auto [entry, isNew] = indices.try_emplace(operand, values.size());
      if (isNew)
        values.push_back({-1, countWords(operand)});
      if (llvm::is_contained(node.reads, entry->second))
        continue;
      node.reads.push_back(entry->second);
      Live &value = values[entry->second];
      ++value.numReads;
      if (value.node < 0)
        continue;
      nodes[value.node].readers.push_back(own);
      node.depth = std::max(node.depth, nodes[value.node].depth + 1);
      ++node.numMissing;
    }
    for (Value result : op->getResults()) {
      if (isUnused(result))
        continue;
      indices[result] = values.size();
      node.words +=
          values.emplace_back(Live{static_cast<int>(own), countWords(result)})
              .words;
    }
  }
  auto isOutside = [&](Operation *user) {
    return !isDebugInstr(user) && (user->getBlock() != ops.back()->getBlock() ||
                                   ops.back()->isBeforeInBlock(user));
  };
  for (auto [value, index] : indices)
    values[index].numReads +=
        values[index].words && llvm::any_of(value.getUsers(), isOutside);
}

int Stretch::getPeak(ArrayRef<unsigned> sequence) const {
  SmallVector<Live, 0> left = values;
  int live = 0;
  for (const Live &value : values)
    live += value.node < 0 ? value.words : 0;
  int peak = live;
  for (unsigned index : sequence) {
    for (unsigned read : nodes[index].reads)
      live -= --left[read].numReads ? 0 : left[read].words;
    live += nodes[index].words;
    peak = std::max(peak, live);
  }
  return peak;
}

int Stretch::getGrowth(const Node &node) const {
  int growth = node.words;
  for (unsigned read : node.reads)
    growth -= values[read].numReads == 1 ? values[read].words : 0;
  return growth;
}

/// Then also places each op that is ready and takes no more registers.
void Stretch::place(unsigned index) {
  SmallVector<unsigned> stack = {index};
  while (!stack.empty()) {
    Node &node = nodes[stack.back()];
    bool isWanted = stack.back() == index;
    unsigned own = stack.pop_back_val();
    if (node.isPlaced || (!isWanted && (node.isAccess || node.numMissing ||
                                        getGrowth(node) > 0)))
      continue;
    node.isPlaced = true;
    order.push_back(own);
    for (unsigned read : node.reads) {
      Live &value = values[read];
      // Its last reader would now free it.
      if (--value.numReads == 1 && value.words && value.node >= 0)
        llvm::append_range(stack, nodes[value.node].readers);
    }
    for (unsigned reader : llvm::reverse(node.readers))
      if (--nodes[reader].numMissing == 0 && node.words)
        stack.push_back(reader);
  }
}

/// The longest chain comes first, because only its result then waits.
void Stretch::placeWithOperands(unsigned index) {
  SmallVector<unsigned> stack = {index};
  while (!stack.empty()) {
    const Node &node = nodes[stack.back()];
    if (node.isPlaced || !node.numMissing) {
      place(stack.pop_back_val());
      continue;
    }
    size_t first = stack.size();
    for (unsigned read : llvm::reverse(node.reads))
      if (int source = values[read].node;
          source >= 0 && !nodes[source].isPlaced)
        stack.push_back(source);
    // The lanes of a vector keep their order.
    if (node.reads.size() <= 3)
      std::sort(
          stack.begin() + first, stack.end(), [&](unsigned x, unsigned y) {
            return std::pair(nodes[x].depth, y) < std::pair(nodes[y].depth, x);
          });
  }
}

/// Debug instructions keep their order, behind the ops that they followed.
void Stretch::move() {
  Operation *end = ops.back()->getNextNode();
  SmallPtrSet<Operation *, 32> waiting(ops.begin(), ops.end());
  const auto *next = ops.begin();
  for (unsigned index : order) {
    nodes[index].op->moveBefore(end);
    waiting.erase(nodes[index].op);
    for (;
         next != ops.end() && (isDebugInstr(*next) || !waiting.contains(*next));
         ++next)
      if (isDebugInstr(*next))
        (*next)->moveBefore(end);
  }
}

void Stretch::reorder() {
  auto all = llvm::to_vector(llvm::seq<unsigned>(nodes.size()));
  int before = getPeak(all);
  if (before < minPeak)
    return;
  SmallVector<Live, 0> initial = values;
  for (unsigned index : all)
    if (nodes[index].isAccess)
      placeWithOperands(index);
  for (unsigned index : all)
    if (nodes[index].readers.empty())
      placeWithOperands(index);
  values = std::move(initial);
  if (getPeak(order) < before - before / 8)
    move();
}

static bool canReorder(Operation *op) {
  auto generic = dyn_cast<GenericOp>(op);
  return generic && (isFunctionOfOperands(generic) || isDebugInstr(op) ||
                     getInfo(generic.getOpcode()).family == Family::Access);
}

void gmir::orderOps(FuncOp func) {
  SmallVector<Operation *, 0> ops;
  for (Block &block : func.getBody()) {
    for (Operation &op : block) {
      if (canReorder(&op)) {
        ops.push_back(&op);
        continue;
      }
      if (ops.size() >= minOps &&
          ops.size() - llvm::count_if(ops, isDebugInstr) >= minOps)
        Stretch(ops).reorder();
      ops.clear();
    }
  }
}
