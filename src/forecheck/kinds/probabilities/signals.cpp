#include "forecheck/kinds/probabilities/figures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/stats/knowledge/pairs.hpp"

// The few numbers that stand for probabilities in the test of knowledge.
namespace forecheck {
namespace copy {
namespace {

/// A record's classes as a few events: each alone or, where they are many, four pools.
class EventSignals {
 public:
  explicit EventSignals(Kind kind) : classes_(kind.classes) {}

  [[nodiscard]] std::size_t size() const noexcept {
    return classes_ == 2 ? 1 : std::min(classes_, kPools);
  }
  [[nodiscard]] double happened(Outcome outcome, std::size_t event) const noexcept {
    return (classes_ == 2 ? outcome == 1 : outcome % kPools == event) ? 1 : 0;
  }
  [[nodiscard]] double chance(std::span<const double> column, std::size_t row,
                              std::size_t event) const noexcept {
    if (classes_ == 2) return column[row];
    double sum = 0;
    for (std::size_t k = event; k < classes_; k += kPools) sum += column[row * classes_ + k];
    return sum;
  }
  /// The event with the highest mean forecast, which the others are set against. Of a lone event,
  /// it is size().
  [[nodiscard]] std::size_t likeliest(const Record& scored) const {
    if (classes_ == 2) return 1;
    std::array<double, kPools> sums{};
    for (std::size_t i = 0; i < scored.forecasts.size(); ++i)
      sums[i % classes_ % kPools] += scored.forecasts[i];
    return std::ranges::max_element(sums) - sums.begin();
  }

 private:
  static constexpr std::size_t kPools = 4;
  std::size_t classes_;
};

/// A chance of 0 is taken as half the least that is not, but no more than 1%.
Values log_odds_of(Values chances) {
  double least = 0.02;
  for (const double chance : chances) {
    if (const double edge = std::min(chance, 1 - chance); edge > 0) least = std::min(least, edge);
  }
  constexpr double kLeast = 1e-6;
  for (double& chance : chances) chance = log_odds(chance, std::max(kLeast, least / 2));
  return chances;
}

/// The baseline's log odds of each class against the usual one.
void add_baseline_classes(PublicView& view, const Trial& trial, const EventSignals& events,
                          std::size_t usual) {
  const std::span<const double> baseline = trial.record().baseline;
  for (std::size_t other = 0; other < events.size(); ++other) {
    view.add({.source = Covariate::kBaseline}, trial.map([&](const TestedRow& one) {
      return std::log(events.chance(baseline, one.row, other) /
                      events.chance(baseline, one.row, usual));
    }));
  }
}

/// NaN where neither the event nor the usual one happened.
Values happenings(const Trial& trial, const EventSignals& events, std::size_t event,
                  std::size_t usual) {
  return trial.map([&](const TestedRow& one) {
    const Outcome outcome = trial.record().outcomes[one.row];
    const double own = events.happened(outcome, event);
    return own > 0 || usual == events.size() || events.happened(outcome, usual) > 0 ? own
                                                                                    : kNoForecast;
  });
}

Signal signal_of(const Trial& trial, const EventSignals& events, std::size_t event,
                 std::size_t usual, const Values& outcomes) {
  const Record& record = trial.record();
  // The odds of one event to another are what a model of several classes is simple in.
  const auto chance_in = [&](std::span<const double> column, std::size_t row) {
    const double own = events.chance(column, row, event);
    const double either = usual < events.size() ? own + events.chance(column, row, usual) : 1;
    return either > 0 ? own / either : 0.5;
  };
  const auto odds_in = [&](std::span<const double> column) {
    return log_odds_of(trial.map([&](const TestedRow& one) { return chance_in(column, one.row); }));
  };
  Signal signal{odds_in(record.forecasts),
                record.baseline.empty() ? Values() : odds_in(record.baseline),
                {},
                outcomes};
  if (trial.is_ordered())
    signal.said_by_cell =
        trial.said_by_cell([&](std::size_t row) { return chance_in(record.forecasts, row); });
  return signal;
}

void test_events(const Trial& trial, CopyOptions options, Pairs& pairs) {
  const Record& record = trial.record();
  const Record& all = trial.past().events();
  const EventSignals events(record.kind);
  const auto by_cell = [&](const auto& value) {
    return trial.is_ordered() ? trial.past().cells().means(all.rows(), {}, value) : Values();
  };
  std::vector<Values> outcomes(events.size());
  for (std::size_t event = 0; event < events.size(); ++event)
    outcomes[event] =
        by_cell([&](std::size_t row) { return events.happened(all.outcomes[row], event); });
  const Values classes = events.size() > 1
                             ? by_cell([&](std::size_t row) -> double { return all.outcomes[row]; })
                             : Values();
  const std::size_t usual = events.likeliest(trial.tested());
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (event == usual) continue;
    const Signal signal = signal_of(trial, events, event, usual, outcomes[event]);
    const Values happened = happenings(trial, events, event, usual);
    if (options.hastily) {
      PublicView brief(trial, signal, true);
      if (const Copy quick(brief, signal, happened); quick.leaves_nothing()) {
        pairs.add(quick, brief, signal, {}, 1, false);
        continue;
      }
    }
    PublicView view(trial, signal);
    if (!classes.empty()) view.add_classes(classes, outcomes);
    if (events.size() > 1 && !record.baseline.empty())
      add_baseline_classes(view, trial, events, usual);
    const Copy copy(
        view, signal,
        options.hastily ? std::span<const double>(happened) : std::span<const double>());
    pairs.add(
        copy, view, signal,
        copy.leaves_nothing() ? Association() : with_event(copy.fit(), view, signal, happened),
        options.backwards ? -1 : 1, false);
  }
}

std::vector<SkillSignal> skill_of_events(const Record& scored) {
  const EventSignals events(scored.kind);
  std::vector<SkillSignal> signals(events.size());
  for (std::size_t event = 0; event < events.size(); ++event) {
    for (std::size_t row = 0; row < scored.rows(); ++row) {
      signals[event].said.push_back(events.chance(scored.forecasts, row, event));
      signals[event].happened.push_back(events.happened(scored.outcomes[row], event));
    }
  }
  return signals;
}

}  // namespace
}  // namespace copy

BaseRateEvidence ProbabilityFigures::against_base_rate() {
  BaseRateEvidence evidence = base_rate_evidence(all_->scored(), all_->step_weights());
  // The weights assume the worst of rows that share a time, and the rounds show how it is.
  if (all_->takes_firm_test() && evidence.log_e < evidence.log_e_in_full) {
    evidence.log_e = std::clamp(skill_evidence(all_->scored(), copy::skill_of_events).log_e,
                                evidence.log_e, evidence.log_e_in_full);
  }
  return evidence;
}

CopyEvidence ProbabilityFigures::against_copy(CopyOptions options) {
  return copy_evidence(all_->record(), all_->placement(), options, {1, copy::test_events});
}

}  // namespace forecheck
