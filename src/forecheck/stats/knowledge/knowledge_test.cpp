#include "forecheck/stats/knowledge/knowledge_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "forecheck/stats/cautious.hpp"
#include "forecheck/stats/knowledge/markov_fit.hpp"
#include "forecheck/stats/knowledge/rival_fit.hpp"

namespace forecheck {
namespace {

constexpr double kGap = 0.01;
constexpr std::size_t kLongRecord = 100'000;

}  // namespace

double KnowledgeTest::log_e(const ShrunkLikelihood& likelihood, Rung rung) {
  if (likelihood.rows == 0) return 0;
  const Record& record = base_rates_.record();
  if (!record.frame.timing.ordered && record.baseline.empty()) rung = Rung::kBaseRate;
  std::optional<double>& fit = rung == Rung::kHeadline ? headline_fit_ : base_rate_fit_;
  if (!fit) fit = fit_rivals(likelihood, rung);
  return likelihood.log_value - *fit - log_lead_penalty(record.frame.timing);
}

double KnowledgeTest::fit_rivals(const ShrunkLikelihood& likelihood, Rung rung) const {
  const Record& record = base_rates_.record();
  const bool with_baseline = rung == Rung::kHeadline && !record.baseline.empty();
  const bool with_memory = rung == Rung::kHeadline && record.frame.timing.ordered;
  const double markov = (with_memory ? penalised_markov_fit(record) : std::nullopt)
                            .value_or(-std::numeric_limits<double>::infinity());
  const auto close_enough = [&](Interval fit) {
    const double upper = std::max(fit.upper, markov);
    const double scale = likelihood.rows > kLongRecord ? std::abs(likelihood.log_value - upper) : 1;
    return upper - std::max(fit.lower, markov) <= kGap * std::max(scale, 1.0);
  };
  return std::max(
      markov, with_memory ? rival_fit(History<HistoryExperts>(record), with_baseline, close_enough)
                          : rival_fit(base_rates_, with_baseline, close_enough));
}

}  // namespace forecheck
