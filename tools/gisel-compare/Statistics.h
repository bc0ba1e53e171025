//===- Statistics.h - Counts and ratios over many cases ---------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_STATISTICS_H
#define GISEL_TOOLS_GISEL_COMPARE_STATISTICS_H

#include "tools/gisel-compare/Results.h"

#include <map>

namespace gisel::compare {

using Subjects = std::vector<const Subject *>;

/// What is counted: a group's files, or their functions.
struct Population {
  StringRef unit;
  Subjects subjects;
};
std::array<Population, 2> getPopulations(const Group &group);
std::map<std::string, Subjects> getFamilies(const Group &group);

/// How one side fared.
struct Tally {
  struct Count {
    size_t files = 0, functions = 0;
  };
  Count all, compiled;
  std::map<std::pair<Stage, Outcome>, Count> failures;
  /// Those of the files that compile.
  std::map<Verdict, size_t> verdicts;

  void add(const Group &group, size_t side);
};

bool bothCompile(const Subject &subject, size_t peer);

/// What two sides made of one file or function that both compile.
struct Pair {
  const Subject *subject;
  const Result *ours, *theirs;
  /// Null unless the pair is of a `Match`.
  const Group *group = nullptr;
  const FileRecord *file = nullptr;
};
/// The first side and `peer`, on those of `subjects` that both compile.
std::vector<Pair> getPairs(const Subjects &subjects, size_t peer);

/// One of our sides against another side, over all groups that have both.
struct Match {
  std::string title;
  std::vector<Pair> files = {}, functions = {};
};
/// Ours against each of LLVM's sides. Then each variant against ours and those.
std::vector<Match> getMatches(const Report &report);

/// Ours against a peer in one measure, where both compile and have a figure.
struct Ratio {
  const MeasureInfo *info = nullptr;
  size_t pairs = 0;
  /// The pairs without a zero, which the geometric mean is over.
  size_t positivePairs = 0;
  size_t oursIsWorse = 0;
  double ours = 0, theirs = 0;
  std::optional<double> geometricMean;
  /// Only a time has one.
  std::optional<Interval> interval;

  std::optional<double> getPooled() const;
};

Ratio getRatio(const MeasureInfo &info, ArrayRef<Pair> pairs);

/// One ratio for each measure that has any pairs.
std::vector<Ratio> getRatios(const Group &group, ArrayRef<Pair> pairs,
                             size_t peer);

std::optional<double> divide(std::optional<double> ours,
                             std::optional<double> theirs);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_STATISTICS_H
