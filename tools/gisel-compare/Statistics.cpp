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

Tally compare::tally(const Subjects &subjects, size_t side) {
  Tally counts;
  for (const Subject *subject : subjects) {
    const Result &result = subject->results[side];
    if (!result.ending.compiled()) {
      ++counts.failures[{result.ending.stage, result.ending.outcome}];
      continue;
    }
    ++counts.compiled;
    ++counts.verdicts[result.check.verdict];
  }
  return counts;
}

bool compare::bothCompile(const Subject &subject, size_t peer) {
  return subject.results.front().ending.compiled() &&
         subject.results[peer].ending.compiled();
}

size_t compare::countBothCompiled(const Subjects &subjects, size_t peer) {
  return llvm::count_if(subjects, [&](const Subject *subject) {
    return bothCompile(*subject, peer);
  });
}

std::optional<double> compare::divide(std::optional<double> ours,
                                      std::optional<double> theirs) {
  if (!ours || !theirs || *theirs == 0)
    return std::nullopt;
  return *ours / *theirs;
}

std::optional<double> Ratio::getPooled() const { return divide(ours, theirs); }

static Ratio getRatio(const MeasureInfo &info, const Subjects &subjects,
                      size_t peer) {
  Ratio ratio;
  ratio.info = &info;
  double sumOfLogs = 0;
  for (const Subject *subject : subjects) {
    auto ours = subject->results.front().figures.getMedian(info.measure);
    auto theirs = subject->results[peer].figures.getMedian(info.measure);
    if (!bothCompile(*subject, peer) || !ours || !theirs)
      continue;
    bool isFirst = ratio.pairs++ == 0;
    ratio.ours = isFirst ? *ours : pool(info.pooling, ratio.ours, *ours);
    ratio.theirs =
        isFirst ? *theirs : pool(info.pooling, ratio.theirs, *theirs);
    ratio.oursIsWorse +=
        info.measure == Measure::Occupancy ? *ours < *theirs : *ours > *theirs;
    if (*ours > 0 && *theirs > 0) {
      ++ratio.positivePairs;
      sumOfLogs += std::log(*ours / *theirs);
    }
  }
  if (ratio.positivePairs)
    ratio.geometricMean = std::exp(sumOfLogs / ratio.positivePairs);
  return ratio;
}

std::vector<Ratio> compare::getRatios(const Group &group,
                                      const Subjects &subjects, size_t peer) {
  std::vector<Ratio> ratios;
  for (const MeasureInfo &info : getMeasures()) {
    // These are gmir ops on one side, and MIR instructions on the other.
    if (group.isSPIRV && info.measure == Measure::LegalInstructions)
      continue;
    if (Ratio ratio = getRatio(info, subjects, peer); ratio.pairs)
      ratios.push_back(ratio);
  }
  return ratios;
}
