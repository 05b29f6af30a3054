#include "forecheck/stats/knowledge/knowledge_test.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/knowledge/blends.hpp"
#include "forecheck/stats/knowledge/chains.hpp"
#include "forecheck/stats/knowledge/many_classes.hpp"

namespace forecheck {

bool KnowledgeTest::has_one_rung() const {
  return !rows_.record().frame.timing.ordered && rows_.record().baseline.empty() &&
         !rows_.past().has_series();
}

double KnowledgeTest::log_e(const Likelihood& likelihood, Rung rung, double floor) {
  const Contested::Totals& totals = rows_.totals();
  if (totals.rows == 0) return 0;
  const double own = likelihood.log_value() - rows_.bundles().log_penalty();
  double best_constant = 0;
  for (const double weight : totals.by_class) {
    if (weight > 0) best_constant += weight * std::log(weight / totals.weight);
  }
  if (own - best_constant < floor) return own - best_constant;
  double best = blends(likelihood, rung).log_likelihood;
  if (rung == Rung::kHeadline && rows_.past().has_series())
    best = std::max(best, likelihood.series_mean_fit());
  return own -
         (own - best < floor ? best : std::max(best, strongest(likelihood, rung).log_likelihood));
}

const RivalFit& KnowledgeTest::blends(const Likelihood& likelihood, Rung rung) {
  constexpr double kGap = 0.01;
  constexpr std::size_t kLongRecord = 100'000;
  const bool is_lower = rung == Rung::kBaseRate || has_one_rung();
  std::optional<RivalFit>& fit = is_lower ? base_rates_ : blends_;
  if (fit) return *fit;
  const Record& record = rows_.record();
  const Blended all{record.frame.timing.ordered, rows_.past().has_series(),
                    !record.baseline.empty()};
  return fit.emplace(fit_blends(rows_, is_lower ? Blended() : all, [&](Interval bounds) {
    const bool is_large = rows_.totals().rows > kLongRecord || record.kind.classes > kManyClasses;
    const double scale = is_large ? std::abs(likelihood.log_value() - bounds.upper) : 1;
    return bounds.upper - bounds.lower <= kGap * std::max(scale, 1.0);
  }));
}

const RivalFit& KnowledgeTest::strongest(const Likelihood& likelihood, Rung rung) {
  if (rung == Rung::kBaseRate || has_one_rung()) return blends(likelihood, rung);
  if (headline_) return *headline_;
  RivalFit counted = blends(likelihood, rung);
  if (rows_.record().frame.timing.ordered && forms_chains(rows_)) {
    search_.tried.push_back(Rival::kMarkov);
    counted.keep_better(fit_chains(rows_, counted.log_likelihood));
  }
  return headline_.emplace(fit_patterns(rows_, std::move(counted), search_));
}

Rival KnowledgeTest::hardest(const Likelihood& likelihood, double needed) {
  const Rival rival = strongest(likelihood, Rung::kHeadline).rival;
  for (const RivalFit* simpler : {&search_.plainest, &search_.clearest}) {
    if (likelihood.log_value() - simpler->log_likelihood < needed) return simpler->rival;
  }
  const bool by_series =
      rows_.past().has_series() && likelihood.log_value() - likelihood.series_mean_fit() < needed;
  return by_series ? Rival::kSeries : rival;
}

std::vector<Rival> KnowledgeTest::tried(const Likelihood& likelihood) {
  static_cast<void>(strongest(likelihood, Rung::kHeadline));
  const Record& record = rows_.record();
  std::vector<Rival> all = search_.tried;
  all.push_back(Rival::kBaseRate);
  if (!record.frame.runners.empty()) all.push_back(Rival::kEqualChances);
  if (record.frame.timing.ordered) all.push_back(Rival::kPersistence);
  if (!record.baseline.empty()) all.push_back(Rival::kBaseline);
  if (rows_.past().has_series()) all.push_back(Rival::kSeries);
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

std::vector<double> KnowledgeTest::gains(const Likelihood& likelihood, Rung rung) {
  std::vector<double> by_time(rows_.times());
  strongest(likelihood, rung).add_by_time(by_time);
  for (double& sum : by_time) sum = -sum;
  likelihood.add_by_time(by_time);
  std::size_t first = by_time.size();
  rows_.for_each_run([&](const Run& run) { first = std::min<std::size_t>(first, run.time); });
  by_time.erase(by_time.begin(), by_time.begin() + static_cast<std::ptrdiff_t>(first));
  return by_time;
}

}  // namespace forecheck
