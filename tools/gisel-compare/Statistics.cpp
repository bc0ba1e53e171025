//===- Statistics.cpp - Counts and ratios over many cases -----------------===//

#include "tools/gisel-compare/Statistics.h"

#include <cmath>

using namespace gisel;
using namespace gisel::compare;

std::array<Population, 2> compare::getPopulations(const Group &group) {
  Population files{"files", {}}, functions{"functions", {}};
  for (const FileRecord &file : group.files) {
    files.subjects.push_back(&file);
    for (const FunctionRecord &function : file.functions)
      functions.subjects.push_back(&function);
  }
  return {files, functions};
}

std::map<std::string, Subjects> compare::getFamilies(const Group &group) {
  std::map<std::string, Subjects> families;
  for (const FileRecord &file : group.files)
    families[file.family].push_back(&file);
  return families;
}

void Tally::add(const Group &group, size_t side) {
  auto getCount = [&](const Subject &subject) -> Count & {
    const Ending &ending = subject.results[side].ending;
    return ending.compiled() ? compiled
                             : failures[{ending.stage, ending.outcome}];
  };
  for (const FileRecord &file : group.files) {
    ++all.files;
    ++getCount(file).files;
    all.functions += file.functions.size();
    for (const FunctionRecord &function : file.functions)
      ++getCount(function).functions;
    if (const Result &result = file.results[side]; result.ending.compiled())
      ++verdicts[result.check.verdict];
  }
}

bool compare::bothCompile(const Subject &subject, size_t peer) {
  return subject.results.front().ending.compiled() &&
         subject.results[peer].ending.compiled();
}

std::vector<Pair> compare::getPairs(const Subjects &subjects, size_t peer) {
  std::vector<Pair> pairs;
  for (const Subject *subject : subjects)
    if (bothCompile(*subject, peer))
      pairs.push_back(
          {subject, &subject->results.front(), &subject->results[peer]});
  return pairs;
}

std::optional<double> compare::divide(std::optional<double> ours,
                                      std::optional<double> theirs) {
  if (!ours || !theirs || *theirs == 0)
    return std::nullopt;
  return *ours / *theirs;
}

std::optional<double> Ratio::getPooled() const { return divide(ours, theirs); }

static void addPairs(const Group &group, size_t side, size_t peer,
                     Match &match) {
  for (const FileRecord &file : group.files) {
    auto add = [&](const Subject &subject, std::vector<Pair> &pairs) {
      const Result &ours = subject.results[side],
                   &theirs = subject.results[peer];
      if (ours.ending.compiled() && theirs.ending.compiled())
        pairs.push_back({&subject, &ours, &theirs, &group, &file});
    };
    add(file, match.files);
    for (const FunctionRecord &function : file.functions)
      add(function, match.functions);
  }
}

std::vector<Match> compare::getMatches(const Report &report) {
  std::vector<Match> matches;
  for (const Group &group : report.groups) {
    for (auto [side, ours] : llvm::enumerate(group.sides)) {
      for (auto [peer, theirs] : llvm::enumerate(group.sides)) {
        if (!ours.isOurs || side == peer || (theirs.isOurs && peer))
          continue;
        std::string title = ours.name + " over " + theirs.name;
        auto match = llvm::find_if(
            matches, [&](const Match &known) { return known.title == title; });
        addPairs(group, side, peer,
                 match == matches.end() ? matches.emplace_back(Match{title})
                                        : *match);
      }
    }
  }
  return matches;
}

/// A pair with a sample of zero has no logarithm, and takes no part.
static std::optional<Interval> getIntervalOfRatio(Measure measure,
                                                  ArrayRef<Pair> pairs) {
  std::vector<double> logs;
  double count = 0;
  for (const Pair &pair : pairs) {
    ArrayRef<double> ours = pair.ours->figures[measure],
                     theirs = pair.theirs->figures[measure];
    if (ours.empty() || ours.size() != theirs.size() ||
        (count && ours.size() != logs.size()) || llvm::is_contained(ours, 0) ||
        llvm::is_contained(theirs, 0))
      continue;
    logs.resize(ours.size());
    for (auto [sum, own, other] : llvm::zip_equal(logs, ours, theirs))
      sum += std::log(own / other);
    ++count;
  }
  std::optional<Interval> interval = getInterval(logs);
  if (!interval)
    return std::nullopt;
  return Interval{std::exp(interval->low / count),
                  std::exp(interval->high / count)};
}

Ratio compare::getRatio(const MeasureInfo &info, ArrayRef<Pair> pairs) {
  Ratio ratio;
  ratio.info = &info;
  double sumOfLogs = 0;
  for (const Pair &pair : pairs) {
    auto ours = pair.ours->figures.getMedian(info.measure);
    auto theirs = pair.theirs->figures.getMedian(info.measure);
    if (!ours || !theirs)
      continue;
    bool isFirst = ratio.pairs++ == 0;
    ratio.ours = isFirst ? *ours : pool(info.pooling, ratio.ours, *ours);
    ratio.theirs =
        isFirst ? *theirs : pool(info.pooling, ratio.theirs, *theirs);
    ratio.oursIsWorse += info.isWorse(*ours, *theirs);
    if (*ours > 0 && *theirs > 0) {
      ++ratio.positivePairs;
      sumOfLogs += std::log(*ours / *theirs);
    }
  }
  if (ratio.positivePairs)
    ratio.geometricMean = std::exp(sumOfLogs / ratio.positivePairs);
  ratio.interval = getIntervalOfRatio(info.measure, pairs);
  return ratio;
}

std::vector<Ratio> compare::getRatios(const Group &group, ArrayRef<Pair> pairs,
                                      size_t peer) {
  std::vector<Ratio> ratios;
  for (const MeasureInfo &info : getMeasures()) {
    // These are gmir ops on one side, and MIR instructions on the other.
    if (group.isSPIRV() && !group.sides[peer].isOurs &&
        info.measure == Measure::LegalInstructions)
      continue;
    if (Ratio ratio = getRatio(info, pairs); ratio.pairs)
      ratios.push_back(ratio);
  }
  return ratios;
}
