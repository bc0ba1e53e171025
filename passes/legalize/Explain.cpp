//===- Explain.cpp - The rules that were applied --------------------------===//

#include "passes/legalize/Explain.h"
#include "dialects/gmir/BitTracer.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::gmir;

StringRef gmir::describe(const Action &action) {
  switch (action.kind) {
  case Action::Missing:
    return "no rule";
  case Action::Legal:
    return "legal";
  case Action::WriteOut:
    return "write-out";
  case Action::Rewrite:
    return action.rule->name;
  }
  llvm_unreachable("unknown action");
}

static std::string locate(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "<unknown>";
  return (place.getFilename().getValue() + ":" + Twine(place.getLine()) + ":" +
          Twine(place.getColumn()))
      .str();
}

/// Names and paths may hold any bytes.
static std::string toUTF8(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

llvm::Expected<ExplanationFilter>
ExplanationFilter::parse(ArrayRef<std::string> functions,
                         ArrayRef<std::string> lines,
                         ArrayRef<std::string> opcodes) {
  ExplanationFilter filter = {functions.vec(), {}, {}};
  for (StringRef text : lines) {
    size_t start = text.rfind(':') + 1;
    auto [first, last] = text.drop_front(start).split('-');
    Lines &own = filter.lines.emplace_back();
    own.file = text.take_front(start).rtrim(':');
    if (!llvm::to_integer(first, own.first, 10) ||
        !llvm::to_integer(last.empty() ? first : last, own.last, 10) ||
        own.first > own.last)
      return llvm::createStringError(
          "'" + text + "' is no line; write 12, 12-20 or kernel.cl:12");
  }
  for (StringRef text : opcodes) {
    std::optional<Opcode> opcode = findOpcode(text);
    if (!opcode)
      return llvm::createStringError("there is no opcode '" + text + "'");
    filter.opcodes.push_back(*opcode);
  }
  return filter;
}

bool ExplanationFilter::showsFunction(StringRef name) const {
  if (functions.empty() || llvm::is_contained(functions, name))
    return true;
  std::string symbol = name.str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction())
    return false;
  auto isWanted = [&](char *text) {
    std::unique_ptr<char, llvm::FreeDeleter> owner(text);
    return text && llvm::is_contained(functions, text);
  };
  return isWanted(demangler.getFunctionName(nullptr, nullptr)) ||
         isWanted(demangler.getFunctionBaseName(nullptr, nullptr));
}

bool ExplanationFilter::showsOp(Opcode opcode, Location loc) const {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  auto holdsPlace = [&](const Lines &own) {
    return place && place.getFilename().getValue().ends_with(own.file) &&
           own.first <= place.getLine() && place.getLine() <= own.last;
  };
  return (opcodes.empty() || llvm::is_contained(opcodes, opcode)) &&
         (lines.empty() || llvm::any_of(lines, holdsPlace));
}

StringRef Explanation::findMissingFunction() const {
  for (const std::string &name : filter.functions)
    if (llvm::none_of(functions, [&](const Function &function) {
          return ExplanationFilter{{name}, {}, {}}.showsFunction(function.name);
        }))
      return name;
  return "";
}

StringRef Explanation::spell(GenericOp op) {
  Key key = Key::of(op);
  StringRef &known = spellings[key];
  if (known.empty())
    known = strings.save(llvm::to_string(key));
  auto instr = dyn_cast_if_present<InstrAttr>(op.getPayload());
  return instr && instr.getName() ? strings.save(instr.getName().getValue())
                                  : known;
}

Explanation::Node *Explanation::addNode(GenericOp op) {
  Key key = Key::of(op);
  Action action = target->getAction(key);
  Node &node = nodes.emplace_back(Node{spell(op), action.kind,
                                       strings.save(describe(action)),
                                       Rank::of(key, target->getWordBits())});
  if (action.kind != Action::Legal || movesBits(op))
    pending[op] = &node;
  return &node;
}

LogicalResult Explanation::notifyStep(Step step, FuncOp func,
                                      const Target &own) {
  if (step != Boundaries && step != Uncombined)
    return success();
  target = &own;
  spellings.clear();
  pending.clear();
  current = nullptr;
  if (!filter.showsFunction(func.getName()))
    return success();
  // Nested modules may each have a function of this name.
  Function *&last = byName[func.getName()];
  if (!last || (step == Boundaries && last->isLegalized))
    last = &functions.emplace_back(Function{func.getName().str()});
  current = last;
  if (step == Uncombined)
    return success();
  current->isLegalized = true;
  for (GenericOp op : func.getOps<GenericOp>())
    if (!isa<RepackOp>(op) && (movesBits(op) || !own.isLegal(Key::of(op))) &&
        filter.showsOp(op.getOpcode(), op.getLoc()))
      current->ops.push_back({locate(op.getLoc()), addNode(op)});
  return success();
}

LogicalResult Explanation::notifyRewrite(const Rewrite &rewrite) {
  Node *node = pending.lookup(rewrite.op);
  if (!node)
    return success();
  pending.erase(rewrite.op);
  node->isApplied = true;
  for (GenericOp created : rewrite.created)
    if (!isa<RepackOp, ConstantOp, FConstantOp>(created))
      node->children.push_back(addNode(created));
  return success();
}

LogicalResult Explanation::notifyCombine(const Combination &combination,
                                         const Target &) {
  GenericOp root = combination.matched.front();
  if (!current || !filter.showsOp(root.getOpcode(), root.getLoc()))
    return success();
  Combined &entry =
      current->combined[current->isLegalized].emplace_back(Combined{
          locate(root.getLoc()), strings.save(combination.name), spell(root)});
  for (GenericOp created : combination.created)
    if (!isa<ConstantOp, FConstantOp>(created))
      entry.created.push_back(spell(created));
  return success();
}

/// Drops the legal artifacts that have stayed.
void Explanation::notifyEnd() {
  if (current)
    llvm::erase_if(current->ops, [](const Origin &op) {
      return op.node->kind == Action::Legal && !op.node->fate;
    });
}

void Explanation::notifyWrittenOut(GenericOp artifact, Fate fate,
                                   ArrayRef<GenericOp> created) {
  Node *node = pending.lookup(artifact);
  // Simplification may have erased an op, and put another at its address.
  if (!node || node->key != spellings.lookup(Key::of(artifact)) ||
      fate == Fate::Kept)
    return;
  node->fate = fate;
  for (GenericOp op : created)
    if (!isa<ConstantOp, FConstantOp>(op))
      node->children.push_back(addNode(op));
}

static StringRef getWord(Fate fate) {
  constexpr StringLiteral words[] = {"kept", "read through", "forwarded",
                                     "assembled"};
  return words[llvm::to_underlying(fate)];
}

bool Explanation::isSameTree(const Node &a, const Node &b) {
  return a.key == b.key && a.action == b.action && a.isApplied == b.isApplied &&
         a.fate == b.fate &&
         llvm::all_of_zip(
             a.children, b.children,
             [](const Node *x, const Node *y) { return isSameTree(*x, *y); });
}

auto Explanation::groupChildren(const Node &node) -> Groups {
  Groups groups;
  for (const Node *child : node.children) {
    auto *same = llvm::find_if(
        groups, [&](auto group) { return isSameTree(*group.first, *child); });
    if (same == groups.end())
      groups.emplace_back(child, 1);
    else
      ++same->second;
  }
  return groups;
}

void Explanation::print(raw_ostream &os, const Node &node, unsigned count,
                        unsigned depth) {
  os.indent(2 * depth);
  if (count > 1)
    os << count << " x ";
  os << node.key << ": " << node.action;
  if (node.kind == Action::Rewrite && !node.isApplied)
    os << " (not applied)";
  if (node.needsRule())
    os << ", rank " << node.rank;
  if (node.fate)
    os << ", " << getWord(*node.fate);
  os << '\n';
  for (auto [child, repeats] : groupChildren(node))
    print(os, *child, repeats, depth + 1);
}

void Explanation::printText(raw_ostream &os) const {
  for (const Function &function : functions) {
    auto printPlace = [&](StringRef location) {
      os << location << ": in function '" << function.name << "':\n";
    };
    auto printCombined = [&](bool isLate) {
      for (const Combined &entry : function.combined[isLate]) {
        printPlace(entry.location);
        os << "  " << entry.root << ": combine " << entry.combine << '\n';
        for (StringRef created : entry.created)
          os << "    " << created << '\n';
      }
    };
    printCombined(/*isLate=*/false);
    if (function.isLegalized && function.ops.empty() && filter.lines.empty() &&
        filter.opcodes.empty())
      os << "function '" << function.name << "' has no illegal op\n";
    for (const Origin &op : function.ops) {
      printPlace(op.location);
      print(os, *op.node, 1, 1);
    }
    printCombined(/*isLate=*/true);
  }
}

void Explanation::printSummary(raw_ostream &os) const {
  std::map<std::pair<StringRef, StringRef>, uint64_t> counts;
  for (const Node &node : nodes)
    if (node.isApplied)
      ++counts[{"rule", node.action}];
  for (const Function &function : functions)
    for (const std::vector<Combined> &entries : function.combined)
      for (const Combined &entry : entries)
        ++counts[{"combine", entry.combine}];
  std::vector<std::pair<std::pair<StringRef, StringRef>, uint64_t>> rows(
      counts.begin(), counts.end());
  llvm::sort(rows, [](auto &a, auto &b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  for (const auto &[what, count] : rows)
    os << llvm::formatv("{0,8} {1,-8} {2}\n", count, what.first, what.second);
  if (rows.empty())
    os << "no rule and no combine was applied\n";
}

void Explanation::print(llvm::json::OStream &json, const Node &node) {
  json.attribute("op", node.key);
  json.attribute("action", node.action);
  if (node.fate) {
    json.attribute("fate", getWord(*node.fate));
  } else if (node.needsRule()) {
    json.attribute("applied", node.isApplied);
    json.attributeArray("rank", [&] {
      std::apply([&](auto... numbers) { (json.value(numbers), ...); },
                 node.rank.asTuple());
    });
  } else {
    return;
  }
  json.attributeArray("creates", [&] {
    for (auto group : groupChildren(node))
      json.object([&] {
        json.attribute("count", group.second);
        print(json, *group.first);
      });
  });
}

void Explanation::printJSON(raw_ostream &os) const {
  llvm::json::OStream json(os, /*IndentSize=*/1);
  auto printOps = [&](const Function &function) {
    for (const Origin &op : function.ops)
      json.object([&] {
        json.attribute("location", toUTF8(op.location));
        print(json, *op.node);
      });
  };
  auto printCombined = [&](const Function &function) {
    for (auto [isLate, entries] : llvm::enumerate(function.combined))
      for (const Combined &entry : entries)
        json.value(
            llvm::json::Object{{"location", toUTF8(entry.location)},
                               {"op", entry.root},
                               {"combine", entry.combine},
                               {"legalized", isLate != 0},
                               {"creates", llvm::json::Array(entry.created)}});
  };
  json.array([&] {
    for (const Function &function : functions)
      json.object([&] {
        json.attribute("function", toUTF8(function.name));
        json.attributeArray("ops", [&] { printOps(function); });
        json.attributeArray("combines", [&] { printCombined(function); });
      });
  });
  os << '\n';
}

LogicalResult RewriteCounter::notifyStep(Step step, FuncOp func,
                                         const Target &) {
  if (step == Input)
    counts.push_back({func.getName().str()});
  return success();
}

LogicalResult RewriteCounter::notifyRewrite(const Rewrite &) {
  ++counts.back().rewrites;
  return success();
}

void RewriteCounter::notifyWrittenOut(GenericOp artifact, Fate fate,
                                      ArrayRef<GenericOp>) {
  counts.back().fates[llvm::to_underlying(fate)] +=
      artifact->getNumOperands() != 0;
}

void RewriteCounter::printJSON(raw_ostream &os, bool withArtifacts) const {
  llvm::json::Object object;
  for (const auto &[name, rewrites, fates] : counts) {
    llvm::json::Object all{{"rewrites", rewrites}};
    for (auto [fate, count] : llvm::enumerate(fates))
      all[getWord(static_cast<Fate>(fate))] = count;
    object[toUTF8(name)] =
        withArtifacts ? llvm::json::Value(std::move(all)) : rewrites;
  }
  os << llvm::json::Value(std::move(object)) << '\n';
}
