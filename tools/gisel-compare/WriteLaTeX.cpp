//===- WriteLaTeX.cpp - The tables for a paper ----------------------------===//

#include "tools/gisel-compare/Tables.h"
#include "tools/gisel-compare/Writers.h"
#include "llvm/ADT/StringExtras.h"

using namespace gisel;
using namespace gisel::compare;

static void writeEscaped(StringRef text, raw_ostream &os) {
  for (auto [index, c] : llvm::enumerate(text)) {
    if (StringRef("#$%&_{}").contains(c))
      os << '\\' << c;
    // The default text font lacks these, or makes ligatures of them.
    else if (StringRef("\\^~<>|\"`").contains(c))
      os << "\\texttt{\\char" << static_cast<int>(c) << '}';
    // The `\\` before a row would take the first two as its arguments.
    else if (c == '[' || c == '*' || text.substr(index, 2) == "--")
      os << '{' << c << "{}}";
    // pdfLaTeX stops at most characters beyond ASCII.
    else if (!llvm::isASCII(c))
      os << "\\texttt{\\char92}" << llvm::toHex(StringRef(&c, 1));
    else
      os << c;
  }
}

static void writeRow(const Strings &row, raw_ostream &os) {
  llvm::interleave(
      row, os, [&](StringRef cell) { writeEscaped(cell, os); }, " & ");
  os << " \\\\\n";
}

static void writeTable(const Table &table, raw_ostream &os) {
  os << "\n\\noindent ";
  writeEscaped(table.title, os);
  os << "\\par\\nopagebreak\n\\noindent\\begin{tabular}{"
     << std::string(table.numTextColumns, 'l')
     << std::string(table.header.size() - table.numTextColumns, 'r')
     << "}\n\\hline\n";
  writeRow(table.header, os);
  os << "\\hline\n";
  for (const Strings &row : table.rows)
    writeRow(row, os);
  os << "\\hline\n\\end{tabular}\\par\\medskip\n";
}

void compare::writeLaTeX(const Report &report, raw_ostream &os) {
  for (const Strings &row : tabulateSetup(report).rows) {
    os << "% ";
    writeEscaped(llvm::join(row, ": "), os);
    os << '\n';
  }
  for (const Group &group : report.groups) {
    os << "\n\\noindent\\textbf{";
    writeEscaped(getTitle(group), os);
    os << "}\\par\\nopagebreak\n";
    for (const Table &table : tabulate(group))
      writeTable(table, os);
  }
}
