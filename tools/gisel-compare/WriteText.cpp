//===- WriteText.cpp - The tables for a terminal --------------------------===//

#include "tools/gisel-compare/Tables.h"
#include "tools/gisel-compare/Writers.h"
#include "llvm/Support/Format.h"

using namespace gisel;
using namespace gisel::compare;

static void writeTable(const Table &table, raw_ostream &os) {
  std::vector<Strings> rows = {table.header};
  llvm::append_range(rows, table.rows);
  std::vector<size_t> widths(table.header.size());
  for (const Strings &row : rows)
    for (auto [width, cell] : llvm::zip_equal(widths, row))
      width = std::max(width, cell.size());

  os << table.title << '\n';
  for (const Strings &row : rows) {
    for (auto [column, cell] : llvm::enumerate(row)) {
      os << "  ";
      if (column >= table.numTextColumns)
        os << llvm::right_justify(cell, widths[column]);
      else
        os << llvm::left_justify(cell,
                                 column + 1 < row.size() ? widths[column] : 0);
    }
    os << '\n';
  }
  os << '\n';
}

void compare::writeText(const Report &report, raw_ostream &os) {
  writeTable(tabulateSetup(report), os);
  for (const Group &group : report.groups) {
    os << "== " << getTitle(group) << "\n\n";
    for (const Table &table : tabulate(group))
      writeTable(table, os);
  }
}
