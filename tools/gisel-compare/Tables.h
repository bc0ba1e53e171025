//===- Tables.h - The summary, apart from any format ------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_TABLES_H
#define GISEL_TOOLS_GISEL_COMPARE_TABLES_H

#include "tools/gisel-compare/Statistics.h"

namespace gisel::compare {

struct Table {
  std::string title;
  /// The first columns hold words, and the rest numbers.
  size_t numTextColumns;
  Strings header;
  /// The name by which a paper refers to it. Only those have one that it needs.
  StringRef label = {};
  std::vector<Strings> rows = {};
  /// If not zero, the numbers are counts, and are drawn as bars. This is the
  /// largest.
  size_t longestBar = 0;

  /// The length of the bar in a cell, from 0 to 1.
  std::optional<double> getBar(size_t column, StringRef cell) const;
};

std::string getTitle(const Group &group);

/// The tables over all groups, which come first. None is empty.
std::vector<Table> summarize(const Report &report);

/// The tables that sum up a group. None is empty.
std::vector<Table> tabulate(const Group &group);

/// The versions, flags and limits.
Table tabulateSetup(const Report &report);

/// A whole number as it is, and any other with `decimals`. Empty for none.
std::string formatNumber(std::optional<double> value, unsigned decimals);
std::string formatRatio(std::optional<double> ratio);
/// As `[low, high]`. Empty for none.
std::string formatInterval(std::optional<Interval> interval);
/// A row: how many files and functions compile, and the files of each verdict.
Strings formatOutcomes(StringRef side, Tally tally, ArrayRef<Verdict> verdicts);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_TABLES_H
