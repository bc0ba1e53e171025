//===- WriteLaTeX.cpp - The tables for a paper ----------------------------===//

#include "tools/gisel-compare/Formats.h"
#include "tools/gisel-compare/Tables.h"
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

/// Keeps the end of a long name, which tells it from its neighbours.
static std::string shorten(StringRef cell) {
  constexpr size_t longest = 26;
  return cell.size() <= longest ? cell.str()
                                : "..." + cell.take_back(longest - 3).str();
}

static void writeRow(const Table &table, const Strings &row, raw_ostream &os) {
  constexpr double barHeight = 5;
  for (auto [column, cell] : llvm::enumerate(row)) {
    os << (column ? " & " : "");
    bool isName =
        column < table.numTextColumns && table.header[column] != "ratio";
    if (std::optional<double> bar = table.getBar(column, cell))
      os << "\\shortstack{\\strut " << cell << "\\\\\\rule{1.8em}{"
         << formatNumber(*bar * barHeight, 2) << "ex}}";
    else
      writeEscaped(isName ? shorten(cell) : cell, os);
  }
  os << " \\\\\n";
}

static void writeTable(const Table &table, raw_ostream &os) {
  bool isPlot = table.longestBar;
  StringRef kind = isPlot ? "figure" : "table";
  os << "\n\\begin{" << kind << "}[tbp]\n\\centering\n\\caption{";
  writeEscaped(table.title, os);
  os << ".}\\label{" << kind.take_front(3) << ":gisel-" << table.label
     << "}\\smallskip\n\\giselfit{\\begin{tabular}{"
     << std::string(table.numTextColumns, 'l')
     << std::string(table.header.size() - table.numTextColumns,
                    isPlot ? 'c' : 'r')
     << "}\n\\hline\n";
  writeRow(table, table.header, os);
  os << "\\hline\n";
  for (const Strings &row : table.rows)
    writeRow(table, row, os);
  os << "\\hline\n\\end{tabular}}\n\\end{" << kind << "}\n";
}

void compare::writeLaTeX(const Report &report, raw_ostream &os) {
  for (const Strings &row : tabulateSetup(report).rows) {
    os << "% ";
    writeEscaped(llvm::join(row, ": "), os);
    os << '\n';
  }
  os << R"(
% Scales a table that is too wide, if graphicx is loaded.
\providecommand{\giselfit}[1]{\sbox0{\small#1}%
  \ifdim\wd0>\linewidth
    \ifdefined\resizebox\resizebox{\linewidth}{!}{\usebox0}\else\makebox[0pt]{\scriptsize#1}\fi
  \else\usebox0\fi}
)";
  for (const Table &table : summarize(report))
    if (!table.label.empty())
      writeTable(table, os);
}
