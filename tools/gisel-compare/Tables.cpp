//===- Tables.cpp - The summary, apart from any format --------------------===//

#include "tools/gisel-compare/Tables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cmath>

using namespace gisel;
using namespace gisel::compare;
using llvm::utostr;

static std::string formatFixed(double value, unsigned decimals) {
  return llvm::to_string(llvm::format("%.*f", decimals, value));
}

std::string compare::formatNumber(std::optional<double> value,
                                  unsigned decimals) {
  if (!value)
    return "";
  return formatFixed(*value, *value == std::floor(*value) ? 0 : decimals);
}

std::string compare::formatRatio(std::optional<double> ratio) {
  return ratio ? formatFixed(*ratio, 3) : "-";
}

std::string compare::formatInterval(std::optional<Interval> interval) {
  return interval ? "[" + formatFixed(interval->low, 3) + ", " +
                        formatFixed(interval->high, 3) + "]"
                  : "";
}

Strings compare::formatOutcomes(StringRef side, Tally tally,
                                ArrayRef<Verdict> verdicts) {
  Strings row = {
      side.str(),
      utostr(tally.compiled.files) + " of " + utostr(tally.all.files),
      utostr(tally.compiled.functions) + " of " + utostr(tally.all.functions)};
  for (Verdict verdict : verdicts)
    row.push_back(utostr(tally.verdicts[verdict]));
  return row;
}

std::optional<double> Table::getBar(size_t column, StringRef cell) const {
  size_t count = 0;
  if (!longestBar || column < numTextColumns || !llvm::to_integer(cell, count))
    return std::nullopt;
  return static_cast<double>(count) / static_cast<double>(longestBar);
}

std::string compare::getTitle(const Group &group) {
  return group.folder + " (" + group.target + ")";
}

static Table tabulateOutcomes(const Group &group) {
  Table table{"Outcomes",
              1,
              {"side", "files compiled", "functions compiled", "right", "wrong",
               "did not run", "unchecked"}};
  for (auto [index, side] : llvm::enumerate(group.sides)) {
    Tally tally;
    tally.add(group, index);
    table.rows.push_back(
        formatOutcomes(side.name, tally,
                       {Verdict::Right, Verdict::Wrong, Verdict::DidNotRun,
                        Verdict::Unchecked}));
  }
  table.title += group.isSPIRV()
                     ? " (right: the file's binary, run on a driver)"
                     : " (right: the file's object, run by gisel-run)";
  return table;
}

static Table tabulateFailures(const Group &group) {
  Table table{
      "Failures", 3, {"side", "stage", "outcome", "files", "functions"}};
  for (auto [index, side] : llvm::enumerate(group.sides)) {
    Tally tally;
    tally.add(group, index);
    for (auto [kind, count] : tally.failures)
      table.rows.push_back({side.name, getName(kind.first).str(),
                            getName(kind.second).str(), utostr(count.files),
                            utostr(count.functions)});
  }
  return table;
}

static Table tabulateRatios(const Group &group, const Population &population,
                            size_t peer) {
  const auto &[unit, subjects] = population;
  std::vector<Pair> pairs = getPairs(subjects, peer);
  const std::string &peerName = group.sides[peer].name;
  Table table{"Ours over " + peerName + ", on the " + utostr(pairs.size()) +
                  " of " + utostr(subjects.size()) + " " + unit.str() +
                  " that both compile",
              2,
              {"measure", "pooling", "pairs", "geomean", "pooled", "ours",
               peerName, "ours worse", "95% interval"}};
  static constexpr const char *poolings[] = {"sum", "max", "min"};
  for (const Ratio &ratio : getRatios(group, pairs, peer)) {
    std::string mean = formatRatio(ratio.geometricMean);
    if (ratio.geometricMean && ratio.positivePairs != ratio.pairs)
      mean += " of " + utostr(ratio.positivePairs);
    table.rows.push_back(
        {ratio.info->title.str(),
         poolings[llvm::to_underlying(ratio.info->pooling)],
         utostr(ratio.pairs), mean, formatRatio(ratio.getPooled()),
         formatNumber(ratio.ours, 2), formatNumber(ratio.theirs, 2),
         utostr(ratio.oursIsWorse), formatInterval(ratio.interval)});
  }
  return table;
}

static Table tabulateFamilies(const Group &group) {
  Table table{"Final instructions by family: the geometric mean of ours over "
              "the peer's (files that both compile)",
              1,
              {"family", "files"}};
  for (const SideRecord &peer : llvm::drop_begin(group.sides))
    table.header.push_back(peer.name);
  for (const auto &[family, files] : getFamilies(group)) {
    Strings &row =
        table.rows.emplace_back(Strings{family, utostr(files.size())});
    for (size_t peer = 1; peer < group.sides.size(); ++peer) {
      Ratio ratio =
          getRatio(getInfo(Measure::FinalInstructions), getPairs(files, peer));
      row.push_back(ratio.pairs ? formatRatio(ratio.geometricMean) + " (" +
                                      utostr(ratio.positivePairs) + ")"
                                : "-");
    }
  }
  return table;
}

static std::string formatCost(const Result &result, const MeasureInfo &info) {
  if (!result.ending.compiled())
    return getName(result.ending.outcome).str();
  const Figures &figures = result.figures;
  if (figures[info.measure].empty())
    return "-";
  std::string text = formatNumber(figures.getMedian(info.measure), 2);
  if (figures[info.measure].size() > 1)
    text += " (" + formatNumber(figures.getSpread(info.measure), 2) + ")";
  return text;
}

static Table tabulateBatches(const Group &group) {
  Table table{
      "The functions that both compile, in one process: median (spread)",
      2,
      {"peer", "measure", "files", "ratio", "ours", "peer's", "95% interval"}};
  for (const Batch &batch : group.batches)
    for (const MeasureInfo &info : getMeasures())
      if (info.isCost())
        table.rows.push_back(
            {group.sides[batch.peer].name, info.title.str(),
             utostr(batch.numFiles),
             formatRatio(divide(batch.ours.figures.getMedian(info.measure),
                                batch.theirs.figures.getMedian(info.measure))),
             formatCost(batch.ours, info), formatCost(batch.theirs, info),
             formatInterval(
                 getRatio(info, Pair{nullptr, &batch.ours, &batch.theirs})
                     .interval)});
  return table;
}

std::vector<Table> compare::tabulate(const Group &group) {
  std::vector<Table> tables = {tabulateOutcomes(group),
                               tabulateFailures(group)};
  auto [files, functions] = getPopulations(group);
  bool functionsDiffer = llvm::any_of(group.files, [](const FileRecord &file) {
    return file.functions.size() != 1;
  });
  for (size_t peer = 1; peer < group.sides.size(); ++peer) {
    tables.push_back(tabulateRatios(group, files, peer));
    if (functionsDiffer)
      tables.push_back(tabulateRatios(group, functions, peer));
  }
  tables.push_back(tabulateBatches(group));
  tables.push_back(tabulateFamilies(group));
  llvm::erase_if(tables, [](const Table &table) { return table.rows.empty(); });
  return tables;
}

Table compare::tabulateSetup(const Report &report) {
  Table table{"Setup", 2, {"item", "value"}};
  for (const auto &[name, value] : report.settings)
    table.rows.push_back({name, value});
  for (const ToolRecord &tool : report.tools)
    table.rows.push_back({tool.name, tool.path + " (" + tool.version + ")"});
  for (const Group &group : report.groups)
    for (const SideRecord &side : group.sides)
      if (Strings row = {side.name, side.command};
          !llvm::is_contained(table.rows, row))
        table.rows.push_back(row);
  return table;
}
