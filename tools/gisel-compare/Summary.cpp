//===- Summary.cpp - The tables over all folders and targets --------------===//

#include "tools/gisel-compare/Tables.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gisel;
using namespace gisel::compare;
using llvm::utostr;

static Table tabulateOutcomes(const Report &report) {
  llvm::MapVector<StringRef, Tally> sides;
  for (const Group &group : report.groups)
    for (auto [index, side] : llvm::enumerate(group.sides))
      sides[side.name].add(group, index);
  Table table{"What each side compiles, and the files that were run",
              1,
              {"side", "files", "functions", "right", "wrong"},
              "outcomes"};
  for (const auto &[name, tally] : sides)
    table.rows.push_back(
        formatOutcomes(name, tally, {Verdict::Right, Verdict::Wrong}));
  return table;
}

/// Adds a row for each match, and a column for each measure that any has.
static void addRatios(ArrayRef<Match> matches, std::vector<Pair> Match::*pairs,
                      ArrayRef<Measure> measures, Table &table) {
  for (const Match &match : matches)
    table.rows.push_back({match.title, utostr((match.*pairs).size())});
  size_t numColumns = table.header.size();
  for (Measure measure : measures) {
    auto ratios = llvm::map_to_vector(matches, [&](const Match &match) {
      return getRatio(getInfo(measure), match.*pairs);
    });
    if (llvm::none_of(ratios, [](const Ratio &ratio) {
          return ratio.ours || ratio.theirs;
        }))
      continue;
    table.header.push_back(
        StringRef(getInfo(measure).title).rsplit(" ms").first.str());
    for (auto [row, ratio] : llvm::zip_equal(table.rows, ratios))
      row.push_back(
          formatRatio(measure == Measure::Spills ? ratio.getPooled()
                                                 : ratio.geometricMean) +
          (ratio.interval ? " " + formatInterval(ratio.interval) : ""));
  }
  if (table.header.size() == numColumns)
    table.rows.clear();
}

static Table tabulateCode(ArrayRef<Match> matches) {
  Table table{"Code: geometric means over the functions that both compile; for "
              "spills, the ratio of the sums",
              1,
              {"ratio", "functions"},
              "code"};
  addRatios(matches, &Match::functions,
            {Measure::FinalInstructions, Measure::VGPRs, Measure::SGPRs,
             Measure::Spills},
            table);
  return table;
}

static Table tabulateTimes(ArrayRef<Match> matches) {
  Table table{"CPU time: geometric means over the files that both compile, "
              "with 95% confidence intervals",
              1,
              {"ratio", "files"},
              "times"};
  addRatios(matches, &Match::files,
            {Measure::LegalizerTime, Measure::TotalTime}, table);
  return table;
}

static std::optional<double> getLength(const Result *result) {
  return result->figures.getMedian(Measure::FinalInstructions);
}

static Table tabulateGroups(const Report &report, ArrayRef<Match> matches) {
  Table table{
      "Final instructions by folder and target: geometric means over functions",
      3,
      {"folder", "target", "ratio", "functions", "mean"},
      "folders"};
  if (report.groups.size() < 2)
    return table;
  for (const Group &group : report.groups) {
    for (const Match &match : matches) {
      auto pairs =
          llvm::filter_to_vector(match.functions, [&](const Pair &pair) {
            return pair.group == &group;
          });
      Ratio ratio = getRatio(getInfo(Measure::FinalInstructions), pairs);
      auto [triple, processor] = StringRef(group.target).split(' ');
      if (ratio.geometricMean)
        table.rows.push_back({group.folder,
                              (processor.empty() ? triple : processor).str(),
                              match.title, utostr(ratio.positivePairs),
                              formatRatio(ratio.geometricMean)});
    }
  }
  return table;
}

static Table tabulateDistribution(ArrayRef<Match> matches) {
  static constexpr double limits[] = {0.5, 0.8, 0.9, 0.98, 1.02, 1.1, 1.25, 2};
  Table table{"Functions by their ratio of final instructions",
              1,
              {"ratio"},
              "distribution"};
  for (double limit : limits)
    table.header.push_back("<" + formatNumber(limit, 2));
  table.header.emplace_back("more");
  for (const Match &match : matches) {
    size_t counts[std::size(limits) + 1] = {};
    for (const Pair &pair : match.functions)
      if (auto ratio = divide(getLength(pair.ours), getLength(pair.theirs)))
        ++counts[llvm::upper_bound(limits, *ratio) - limits];
    Strings &row = table.rows.emplace_back(Strings{match.title});
    for (size_t count : counts) {
      row.push_back(utostr(count));
      table.longestBar = std::max(table.longestBar, count);
    }
  }
  if (!table.longestBar)
    table.rows.clear();
  return table;
}

static Table tabulateWorst(const Report &report, ArrayRef<Match> matches) {
  constexpr size_t numEach = 5;
  Table table{"The functions with the worst ratios of final instructions",
              3,
              {"ratio", "file", "function", "first", "second", "value"},
              "worst"};
  auto getValue = [](const Pair &pair) {
    return divide(getLength(pair.ours), getLength(pair.theirs));
  };
  for (const Match &match : matches) {
    auto pairs = llvm::filter_to_vector(
        match.functions, [&](const Pair &pair) { return getValue(pair) > 1; });
    llvm::sort(pairs, [&](const Pair &left, const Pair &right) {
      return std::tuple(getValue(right), left.file->name, left.subject->name) <
             std::tuple(getValue(left), right.file->name, right.subject->name);
    });
    for (const Pair &pair : ArrayRef(pairs).take_front(numEach))
      table.rows.push_back(
          {match.title,
           (report.groups.size() > 1 ? pair.group->folder + "/" : "") +
               pair.file->name,
           pair.subject->name, formatNumber(getLength(pair.ours), 0),
           formatNumber(getLength(pair.theirs), 0),
           formatRatio(getValue(pair))});
  }
  return table;
}

/// Names all that our sides fail, and the first few for each of LLVM's.
static Table tabulateFailingFiles(const Report &report) {
  constexpr size_t mostForPeer = 20, longestMessage = 100;
  llvm::MapVector<StringRef, std::pair<std::vector<Strings>, size_t>> sides;
  for (const Group &group : report.groups) {
    for (auto [index, side] : llvm::enumerate(group.sides)) {
      auto &[rows, numOmitted] = sides[side.name];
      for (const FileRecord &file : group.files) {
        const Result &result = file.results[index];
        if (!result.fails())
          continue;
        if (side.isOurs || rows.size() < mostForPeer)
          rows.push_back({side.name, group.folder + "/" + file.name,
                          result.getStatus().str(),
                          makePrintable(StringRef(result.ending.message)
                                            .take_front(longestMessage))});
        else
          ++numOmitted;
      }
    }
  }
  Table table{"Files that fail", 4, {"side", "file", "how", "message"}};
  for (const auto &[name, listed] : sides) {
    llvm::append_range(table.rows, listed.first);
    if (listed.second)
      table.rows.push_back(
          {name.str(), "and " + utostr(listed.second) + " more", "", ""});
  }
  return table;
}

std::vector<Table> compare::summarize(const Report &report) {
  std::vector<Match> matches = getMatches(report);
  std::vector<Table> tables = {
      tabulateOutcomes(report),      tabulateCode(matches),
      tabulateTimes(matches),        tabulateGroups(report, matches),
      tabulateDistribution(matches), tabulateWorst(report, matches),
      tabulateFailingFiles(report)};
  llvm::erase_if(tables, [](const Table &table) { return table.rows.empty(); });
  return tables;
}
