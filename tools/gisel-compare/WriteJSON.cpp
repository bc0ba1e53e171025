//===- WriteJSON.cpp - The stored form of a report ------------------------===//

#include "tools/gisel-compare/Formats.h"
#include "tools/gisel-compare/Tables.h"
#include "llvm/Support/JSON.h"

using namespace gisel;
using namespace gisel::compare;

namespace {
class JSONWriter {
public:
  JSONWriter(raw_ostream &os, bool isForPage)
      : json(os, isForPage ? 0 : 1), includesCode(isForPage) {}

  void write(const Report &report) {
    json.object([&] {
      json.attribute("format", "gisel-compare");
      json.attribute("version", formatVersion);
      writePairs("settings", report.settings);
      writeObjects("tools", report.tools, [&](const ToolRecord &tool) {
        json.attribute("name", tool.name);
        json.attribute("path", tool.path);
        json.attribute("version", tool.version);
      });
      writePairs("definitions", getDefinitions());
      writeObjects("groups", report.groups,
                   [&](const Group &group) { writeGroup(group); });
    });
  }

private:
  template <typename Range>
  void writePairs(StringRef key, const Range &pairs) {
    json.attributeObject(key, [&] {
      for (const auto &[name, value] : pairs)
        json.attribute(name, value);
    });
  }

  template <typename Range, typename WriteMembers>
  void writeObjects(StringRef key, const Range &items,
                    WriteMembers writeMembers) {
    json.attributeArray(key, [&] {
      for (const auto &item : items)
        json.object([&] { writeMembers(item); });
    });
  }

  /// LLVM would print seventeen digits.
  void writeNumber(std::optional<double> value) {
    json.rawValue(value ? formatNumber(value, 6) : "null");
  }

  void writeNumber(StringRef key, std::optional<double> value) {
    json.attributeBegin(key);
    writeNumber(value);
    json.attributeEnd();
  }

  void writeInterval(std::optional<Interval> interval) {
    if (interval)
      json.attributeArray("interval", [&] {
        writeNumber(interval->low);
        writeNumber(interval->high);
      });
  }

  void writeFigures(const Figures &figures) {
    for (const MeasureInfo &info : getMeasures()) {
      Measure measure = info.measure;
      if (figures[measure].empty())
        continue;
      if (!info.isTime()) {
        writeNumber(info.key, figures.getMedian(measure));
        continue;
      }
      json.attributeObject(info.key, [&] {
        writeNumber("median", figures.getMedian(measure));
        writeNumber("spread", figures.getSpread(measure));
        writeInterval(figures.getInterval(measure));
        json.attributeArray("samples", [&] {
          for (double sample : figures[measure])
            writeNumber(sample);
        });
      });
    }
  }

  void writeResult(StringRef side, const Result &result) {
    json.attributeObject(side, [&] {
      json.attribute("outcome", getName(result.ending.outcome));
      if (!result.ending.compiled()) {
        json.attribute("stage", getName(result.ending.stage));
        json.attribute("message", result.ending.message);
        return;
      }
      json.attribute("verdict", getName(result.check.verdict));
      if (!result.check.detail.empty())
        json.attribute("check", result.check.detail);
      writeFigures(result.figures);
      if (includesCode && !result.code.empty())
        json.attribute("code", result.code);
    });
  }

  void writeSubject(const Group &group, const Subject &subject) {
    json.attribute("name", subject.name);
    json.attribute("size", subject.size);
    json.attributeObject("results", [&] {
      for (auto [side, result] : llvm::zip_equal(group.sides, subject.results))
        writeResult(side.name, result);
    });
  }

  void writeFile(const Group &group, const FileRecord &file) {
    writeSubject(group, file);
    json.attribute("family", file.family);
    writeObjects("functions", file.functions,
                 [&](const FunctionRecord &function) {
                   writeSubject(group, function);
                   json.attribute("isolated", function.isIsolated);
                   writeObjects("operations", function.operations,
                                [&](const Operation &operation) {
                                  json.attribute("opcode", operation.opcode);
                                  json.attribute("element", operation.element);
                                  json.attribute("lanes", operation.lanes);
                                });
                 });
  }

  void writeRatios(const Group &group, StringRef key, const Subjects &subjects,
                   size_t peer) {
    std::vector<Pair> pairs = getPairs(subjects, peer);
    json.attributeObject(key, [&] {
      json.attribute("count", subjects.size());
      json.attribute("both_compile", pairs.size());
      for (const Ratio &ratio : getRatios(group, pairs, peer))
        json.attributeObject(ratio.info->key, [&] {
          json.attribute("pairs", ratio.pairs);
          writeNumber("geomean", ratio.geometricMean);
          writeInterval(ratio.interval);
          json.attribute("geomean_pairs", ratio.positivePairs);
          writeNumber("pooled", ratio.getPooled());
          writeNumber("ours", ratio.ours);
          writeNumber("peer", ratio.theirs);
          json.attribute("ours_worse", ratio.oursIsWorse);
        });
    });
  }

  void writeComparison(const Group &group, size_t peer) {
    for (const Population &population : getPopulations(group))
      writeRatios(group, population.unit, population.subjects, peer);
    json.attributeObject("families", [&] {
      for (const auto &[family, files] : getFamilies(group))
        writeRatios(group, family, files, peer);
    });
    for (const Batch &batch : group.batches)
      if (batch.peer == peer)
        json.attributeObject("batch", [&] {
          json.attribute("count", batch.numFiles);
          writeResult("ours", batch.ours);
          writeResult("peer", batch.theirs);
        });
  }

  void writeGroup(const Group &group) {
    json.attribute("folder", group.folder);
    json.attribute("target", group.target);
    writeObjects("sides", group.sides, [&](const SideRecord &side) {
      json.attribute("name", side.name);
      json.attribute("command", side.command);
      if (side.isOurs && &side != &group.sides.front())
        json.attribute("variant", true);
    });
    json.attributeObject("ratios", [&] {
      for (size_t peer = 1; peer < group.sides.size(); ++peer)
        json.attributeObject(group.sides[peer].name,
                             [&] { writeComparison(group, peer); });
    });
    writeObjects("files", group.files,
                 [&](const FileRecord &file) { writeFile(group, file); });
  }

  llvm::json::OStream json;
  bool includesCode;
};
} // namespace

void compare::writeJSON(const Report &report, raw_ostream &os) {
  JSONWriter(os, /*isForPage=*/false).write(report);
  os << '\n';
}

void compare::writeJSONForPage(const Report &report, raw_ostream &os) {
  JSONWriter(os, /*isForPage=*/true).write(report);
}
