//===- WriteCSV.cpp - A row for each result -------------------------------===//

#include "tools/gisel-compare/Formats.h"
#include "tools/gisel-compare/Tables.h"

using namespace gisel;
using namespace gisel::compare;

static void writeField(StringRef text, raw_ostream &os) {
  os << '"';
  // A spreadsheet evaluates such a field, quoted or not.
  if (text.ltrim().find_first_of("=+-@") == 0)
    os << '\'';
  for (char c : text)
    os << (c == '"' ? "\"\"" : StringRef(&c, 1));
  os << "\",";
}

static void writeRows(const Group &group, const FileRecord &file,
                      const Subject &subject, StringRef scope,
                      raw_ostream &os) {
  StringRef function = &subject == &file ? StringRef() : subject.name;
  for (auto [side, result] : llvm::zip_equal(group.sides, subject.results)) {
    const Ending &ending = result.ending;
    for (StringRef text : std::initializer_list<StringRef>{
             group.folder, group.target, file.name, file.family, scope,
             function, side.name, getName(ending.outcome),
             ending.compiled() ? "" : getName(ending.stage), ending.message,
             getName(result.check.verdict), result.check.detail})
      writeField(text, os);
    os << subject.size;
    for (const MeasureInfo &info : getMeasures()) {
      os << ',' << formatNumber(result.figures.getMedian(info.measure), 3);
      if (info.isTime())
        os << ',' << formatNumber(result.figures.getSpread(info.measure), 3);
    }
    for (const MeasureInfo &info : getMeasures()) {
      if (!info.isTime())
        continue;
      if (auto interval = result.figures.getInterval(info.measure))
        os << ',' << formatNumber(interval->low, 3) << ','
           << formatNumber(interval->high, 3);
      else
        os << ",,";
    }
    os << '\n';
  }
}

void compare::writeCSV(const Report &report, raw_ostream &os) {
  os << "folder,target,file,family,scope,function,side,outcome,stage,message,"
        "verdict,check,size";
  for (const MeasureInfo &info : getMeasures()) {
    os << ',' << info.key;
    if (info.isTime())
      os << ',' << info.key << "_spread";
  }
  for (const MeasureInfo &info : getMeasures())
    if (info.isTime())
      os << ',' << info.key << "_low," << info.key << "_high";
  os << '\n';
  for (const Group &group : report.groups) {
    for (const FileRecord &file : group.files) {
      writeRows(group, file, file, "file", os);
      for (const FunctionRecord &function : file.functions)
        writeRows(group, file, function,
                  function.isIsolated ? "isolated" : "function", os);
    }
  }
}
