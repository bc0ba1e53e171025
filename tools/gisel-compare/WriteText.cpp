//===- WriteText.cpp - The tables for a terminal --------------------------===//

#include "tools/gisel-compare/Formats.h"
#include "tools/gisel-compare/Tables.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"
#include <cmath>

using namespace gisel;
using namespace gisel::compare;

void compare::writeTableAsText(const Table &table, raw_ostream &os) {
  std::vector<Strings> rows = {table.header};
  llvm::append_range(rows, table.rows);
  constexpr size_t barWidth = 5;
  for (Strings &row : llvm::drop_begin(rows))
    for (auto [column, cell] : llvm::enumerate(row))
      if (std::optional<double> bar = table.getBar(column, cell))
        cell +=
            " " + llvm::to_string(llvm::left_justify(
                      std::string(std::ceil(*bar * barWidth), '#'), barWidth));
  std::vector<size_t> widths(table.header.size());
  for (const Strings &row : rows)
    for (auto [width, cell] : llvm::zip_equal(widths, row))
      width = std::max(width, cell.size());

  os << table.title << '\n';
  for (const Strings &row : rows) {
    std::string line;
    for (auto [column, cell] : llvm::enumerate(row))
      line += "  " + llvm::to_string(
                         (column < table.numTextColumns
                              ? llvm::left_justify
                              : llvm::right_justify)(cell, widths[column]));
    os << StringRef(line).rtrim() << '\n';
  }
  os << '\n';
}

void compare::writeText(const Report &report, raw_ostream &os) {
  os << "== Summary\n\n";
  for (const Table &table : summarize(report))
    writeTableAsText(table, os);
  writeTableAsText(tabulateSetup(report), os);
  for (const Group &group : report.groups) {
    os << "== " << getTitle(group) << "\n\n";
    for (const Table &table : tabulate(group))
      writeTableAsText(table, os);
  }
}
