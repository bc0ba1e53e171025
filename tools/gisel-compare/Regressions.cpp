//===- Regressions.cpp - What got worse between two reports ---------------===//

#include "tools/gisel-compare/Compare.h"
#include "tools/gisel-compare/Formats.h"
#include "tools/gisel-compare/Tables.h"
#include "llvm/ADT/StringMap.h"
#include <cmath>

using namespace gisel;
using namespace gisel::compare;

namespace {
class Judge {
public:
  explicit Judge(const Options &options) : options(options) {}

  void compareGroups(const Group &before, const Group *now);

  Table worse{"What got worse",
              4,
              {"side", "file", "function", "what", "before", "now"}};
  size_t numFiles = 0, numBetter = 0;
  /// Those that both reports have for anything.
  std::set<Measure> judged;

private:
  /// `row` names the subject. Gives whether both compile.
  bool compareOutcomes(const Result &before, const Result *now,
                       const Strings &row);
  void compareFigures(const Figures &before, const Figures &now, bool areCosts,
                      const Strings &row);
  void add(Strings row, StringRef what, StringRef before, StringRef now) {
    row.insert(row.end(), {what.str(), before.str(), now.str()});
    worse.rows.push_back(std::move(row));
  }

  const Options &options;
};
} // namespace

template <typename Record>
static llvm::StringMap<const Record *> indexByName(ArrayRef<Record> records) {
  llvm::StringMap<const Record *> index;
  for (const Record &record : records)
    index[record.name] = &record;
  return index;
}

bool Judge::compareOutcomes(const Result &before, const Result *now,
                            const Strings &row) {
  bool compiled = before.ending.compiled(),
       compiles = now && now->ending.compiled();
  if (compiled && (!compiles || (now->fails() && !before.fails())))
    add(row, "outcome", before.getStatus(), now ? now->getStatus() : "missing");
  numBetter += compiles && before.fails() && !now->fails();
  return compiled && compiles;
}

/// A time counts only beyond the noise of both runs.
static bool isWorse(const MeasureInfo &info, const Figures &figures,
                    const Figures &other, double tolerance) {
  std::optional<double> value = figures.getMedian(info.measure),
                        base = other.getMedian(info.measure);
  if (info.isTime()) {
    auto own = figures.getInterval(info.measure),
         theirs = other.getInterval(info.measure);
    return own && theirs && own->low > theirs->high * (1 + tolerance);
  }
  return value && base && info.isWorse(*value, *base) &&
         std::abs(*value - *base) > *base * tolerance;
}

void Judge::compareFigures(const Figures &before, const Figures &now,
                           bool areCosts, const Strings &row) {
  double tolerance = options.tolerancePercent / 100;
  for (Measure measure : options.judgedMeasures) {
    const MeasureInfo &info = getInfo(measure);
    if (info.isCost() != areCosts)
      continue;
    if (std::min(before[measure].size(), now[measure].size()) > info.isTime())
      judged.insert(measure);
    if (isWorse(info, now, before, tolerance))
      add(row, info.title, formatNumber(before.getMedian(measure), 2),
          formatNumber(now.getMedian(measure), 2));
    numBetter += isWorse(info, before, now, tolerance);
  }
}

void Judge::compareGroups(const Group &before, const Group *now) {
  auto sides = indexByName(now ? ArrayRef(now->sides) : ArrayRef<SideRecord>());
  auto files = indexByName(now ? ArrayRef(now->files) : ArrayRef<FileRecord>());
  for (auto [index, side] : llvm::enumerate(before.sides)) {
    const SideRecord *same = sides.lookup(side.name);
    if (!side.isOurs)
      continue;
    if (now && !same) {
      add({side.name, before.folder, ""}, "side", "present", "missing");
      continue;
    }
    auto getResult = [&](const Subject *subject) {
      return subject ? &subject->results[same - now->sides.data()] : nullptr;
    };
    for (const FileRecord &file : before.files) {
      const FileRecord *newFile = files.lookup(file.name);
      Strings row = {side.name, before.folder + "/" + file.name, ""};
      if (compareOutcomes(file.results[index], getResult(newFile), row))
        compareFigures(file.results[index].figures, getResult(newFile)->figures,
                       /*areCosts=*/true, row);
      if (!newFile)
        continue;
      numFiles += index == 0;
      auto functions = indexByName(ArrayRef(newFile->functions));
      for (const FunctionRecord &function : file.functions) {
        row.back() = function.name;
        // One that has gone was inlined, or is no longer in the input.
        const Result &old = function.results[index],
                     *result = getResult(functions.lookup(function.name));
        if (result &&
            (file.functions.size() > 1
                 ? compareOutcomes(old, result, row)
                 : old.ending.compiled() && result->ending.compiled()))
          compareFigures(old.figures, result->figures, /*areCosts=*/false, row);
      }
    }
  }
}

/// How alike the ends of the folders' names are, since a checkout may lie
/// anywhere. None unless the groups have one target, and a file in common.
static std::optional<ptrdiff_t> measureLikeness(const Group &left,
                                                const Group &right) {
  auto files = indexByName(ArrayRef(left.files));
  if (left.target != right.target ||
      llvm::none_of(right.files, [&](const FileRecord &file) {
        return files.contains(file.name);
      }))
    return std::nullopt;
  return llvm::mismatch(llvm::reverse(left.folder), llvm::reverse(right.folder))
             .first -
         left.folder.rbegin() + (left.folder == right.folder);
}

/// For each group of `before`, the one of `now`, or null. The most alike go
/// first, and none is taken twice.
static std::vector<const Group *> pairGroups(const Report &before,
                                             const Report &now) {
  std::vector<std::tuple<ptrdiff_t, size_t, const Group *>> candidates;
  for (auto [index, old] : llvm::enumerate(before.groups))
    for (const Group &group : now.groups)
      if (std::optional<ptrdiff_t> likeness = measureLikeness(old, group))
        candidates.emplace_back(-*likeness, index, &group);
  llvm::sort(candidates);
  std::vector<const Group *> partners(before.groups.size());
  for (auto [order, index, group] : candidates)
    if (!partners[index] && !llvm::is_contained(partners, group))
      partners[index] = group;
  return partners;
}

Expected<bool> compare::printRegressions(const Report &before,
                                         const Report &now,
                                         const Options &options,
                                         raw_ostream &os) {
  Judge judge(options);
  for (auto [group, partner] :
       llvm::zip_equal(before.groups, pairGroups(before, now)))
    judge.compareGroups(group, partner);
  if (!judge.numFiles)
    return llvm::createStringError(
        "the two reports share no file for one target");
  for (Measure measure : options.judgedMeasures)
    if (!options.measureKeys.empty() && !judge.judged.count(measure))
      return llvm::createStringError(
          "the reports do not both have " + getInfo(measure).key +
          (getInfo(measure).isTime() ? ", with two repeats or more" : ""));
  if (!judge.worse.rows.empty())
    writeTableAsText(judge.worse, os);
  os << judge.numFiles << " files compared: " << judge.worse.rows.size()
     << " worse, " << judge.numBetter << " better\n";
  return !judge.worse.rows.empty();
}
