//===- WriteHTML.cpp - The self-contained page ----------------------------===//

#include "tools/gisel-compare/Formats.h"
#include "tools/gisel-compare/Tables.h"
#include "llvm/ADT/StringExtras.h"

using namespace gisel;
using namespace gisel::compare;

static constexpr StringRef styleSheet =
#include "tools/gisel-compare/report.css.inc"
    ;
static constexpr StringRef script =
#include "tools/gisel-compare/report.js.inc"
    ;

static void writeElement(StringRef tag, StringRef text, raw_ostream &os,
                         StringRef attributes = "") {
  os << '<' << tag << attributes << '>';
  llvm::printHTMLEscaped(text, os);
  os << "</" << tag << '>';
}

static void writeTable(const Table &table, raw_ostream &os) {
  auto writeRow = [&](StringRef tag, const Strings &row) {
    os << "<tr>";
    for (auto [column, cell] : llvm::enumerate(row)) {
      std::optional<double> bar = table.getBar(column, cell);
      writeElement(tag, cell, os,
                   bar ? " class=bar style=--share:" + formatNumber(bar, 3)
                   : column < table.numTextColumns ? ""
                                                   : " class=number");
    }
    os << "</tr>\n";
  };
  os << "<table>";
  writeElement("caption", table.title, os);
  writeRow("th", table.header);
  for (const Strings &row : table.rows)
    writeRow("td", row);
  os << "</table>\n";
}

static void writeData(const Report &report, raw_ostream &os) {
  std::string data;
  llvm::raw_string_ostream stream(data);
  writeJSONForPage(report, stream);
  // Entities mean nothing in a script, but without a '<' nothing can end it.
  os << "<script id=data type=application/json>";
  llvm::interleave(llvm::split(data, '<'), os, "\\u003c");
  os << "</script>\n";
}

void compare::writeHTML(const Report &report, raw_ostream &os) {
  os << "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta name=viewport content=\"width=device-width\">\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src "
        "'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<title>gisel-compare</title>\n<style>\n"
     << styleSheet << "</style>\n<h1>gisel-compare</h1>\n";
  os << "<section id=overview><h2>Summary</h2>\n<div class=summary>\n";
  for (const Table &table : summarize(report))
    writeTable(table, os);
  os << "</div></section>\n";
  // The script adds the charts and the code to each group.
  for (const Group &group : report.groups) {
    os << "<section class=group>";
    writeElement("h2", getTitle(group), os);
    os << "\n<div class=summary>\n";
    for (const Table &table : tabulate(group))
      writeTable(table, os);
    os << "</div></section>\n";
  }
  os << "<section id=method><h2>Method</h2>\n";
  writeTable(tabulateSetup(report), os);
  Table definitions{"Definitions", 2, {"term", "meaning"}};
  for (auto [term, meaning] : getDefinitions())
    definitions.rows.push_back({term.str(), meaning.str()});
  writeTable(definitions, os);
  os << "</section>\n";
  writeData(report, os);
  os << "<script>\n" << script << "</script>\n</html>\n";
}
