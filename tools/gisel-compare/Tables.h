//===- Tables.h - The summary, apart from any format ------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_TABLES_H
#define GISEL_TOOLS_GISEL_COMPARE_TABLES_H

#include "tools/gisel-compare/Results.h"

namespace gisel::compare {

struct Table {
  std::string title;
  /// The first columns hold words, and the rest numbers.
  size_t numTextColumns;
  Strings header;
  std::vector<Strings> rows = {};
};

std::string getTitle(const Group &group);

/// The tables that sum up a group. None is empty.
std::vector<Table> tabulate(const Group &group);

/// The versions, flags and limits.
Table tabulateSetup(const Report &report);

/// A whole number as it is, and any other with `decimals`. Empty for none.
std::string formatNumber(std::optional<double> value, unsigned decimals);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_TABLES_H
