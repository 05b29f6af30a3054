#include "forecheck/stats/knowledge/copy_test.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/knowledge/copy.hpp"
#include "forecheck/stats/knowledge/residual_test.hpp"
#include "forecheck/stats/knowledge/signals.hpp"
#include "forecheck/stats/log_sums.hpp"

namespace forecheck::copy {
namespace {

constexpr double kFewestRows = 6;

/// Gathers the evidence of each pair of a signal and an outcome.
class Pairs {
 public:
  Pairs(const Trial& trial, bool describes) : trial_(&trial), describes_(describes) {}

  void add(const Copy& copy, const PublicView& view, const Signal& signal, Association found,
           double sign, bool is_spread) {
    if (copy.leaves_nothing()) found.z = found.explains = 0;
    const double z = sign * found.z;
    const auto strength =
        strength_of(z > 0 ? z - copy.allowance(found) : 0, found.products, trial_->tested());
    const auto [log_e, p_value] = strength.value_or(Strength());
    if (log_e_.empty() || log_e > std::max(0.0, std::ranges::max(log_e_))) {
      best_ = {.p_value = p_value,
               .rows = static_cast<std::size_t>(copy.fit().rows()),
               .has_rounds = strength.has_value(),
               .copied = copy.copied(),
               .explains = z > 0 ? found.explains : 0,
               .is_spread = is_spread};
      for (const PublicColumn& column : view.columns()) best_.seen.push_back(column.source);
      best_.seen.push_back(Covariate::kBaseRate);
      if (describes_) describe(copy, signal);
    }
    log_e_.push_back(log_e);
  }

  [[nodiscard]] CopyEvidence evidence() && {
    best_.log_e = log_mean_exp(log_e_);
    best_.p_value = std::min(1.0, best_.p_value * static_cast<double>(log_e_.size()));
    best_.is_sample = trial_->is_sample();
    return std::move(best_);
  }

 private:
  void describe(const Copy& copy, const Signal& signal) {
    constexpr std::size_t kMostPoints = 120;
    best_.leans_on = copy.leans_on();
    std::ranges::sort(best_.seen);
    best_.seen.erase(std::ranges::unique(best_.seen).begin(), best_.seen.end());
    const auto shown = [&](double value) {
      if (!signal.least_spread.empty()) return std::exp(value);
      return trial_->record().kind.is_amount() ? signal.sign * value : 1 / (1 + std::exp(-value));
    };
    const std::span<const double> days = trial_->past().events().frame.days;
    best_.is_dated = !days.empty();
    const Values fitted = copy.fit().fitted();
    const std::vector<TestedRow>& rows = trial_->rows();
    for (std::size_t i = rows.size();
         i-- > 0 && best_.latest.size() < kMostPoints && trial_->is_ordered();) {
      const double time = best_.is_dated ? days[rows[i].step] : rows[i].step + 1.0;
      if (copy.fit().weights()[i] > 0 && rows[i].series == rows.back().series &&
          (best_.latest.empty() || time < best_.latest.back().time))
        best_.latest.push_back({time, shown(signal.said[i]), shown(fitted[i])});
    }
    std::ranges::reverse(best_.latest);
  }

  const Trial* trial_;
  bool describes_;
  Values log_e_;
  CopyEvidence best_;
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
    // The odds of one event to another are what a model of several classes is simple in.
    const auto chance_in = [&](std::span<const double> column, std::size_t row) {
      const double own = events.chance(column, row, event);
      const double either = usual < events.size() ? own + events.chance(column, row, usual) : 1;
      return either > 0 ? own / either : 0.5;
    };
    const auto odds_in = [&](std::span<const double> column) {
      return log_odds_of(
          trial.map([&](const TestedRow& one) { return chance_in(column, one.row); }));
    };
    Signal signal{odds_in(record.forecasts),
                  record.baseline.empty() ? Values() : odds_in(record.baseline),
                  {},
                  outcomes[event]};
    if (trial.is_ordered())
      signal.said_by_cell =
          trial.said_by_cell([&](std::size_t row) { return chance_in(record.forecasts, row); });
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

/// 1 or -1, whichever makes the amounts' skew positive. So their sign changes no verdict.
double sign_of_skew(Values amounts) {
  const double mean =
      std::reduce(amounts.begin(), amounts.end()) / static_cast<double>(amounts.size());
  for (double& amount : amounts) amount -= mean;
  return dot(times(amounts, amounts), amounts) < 0 ? -1 : 1;
}

void test_amounts(const Trial& trial, CopyOptions options, Pairs& pairs) {
  const Record& record = trial.record();
  const Record& all = trial.past().events();
  const double sign =
      sign_of_skew(trial.map([&](const TestedRow& one) { return record.amounts[one.row]; }));
  const Values outcomes =
      trial.is_ordered()
          ? trial.past().cells().means(all.rows(), {},
                                       [&](std::size_t row) { return sign * all.amounts[row]; })
          : Values();
  AmountSignals own(*record.stated, sign);
  const auto signal_of = [&](double (AmountSignals::*part)(double)) {
    Signal signal{
        trial.map([&](const TestedRow& one) { return (own.*part)(record.forecasts[one.row]); }),
        {},
        {},
        outcomes};
    signal.sign = sign;
    if (trial.is_ordered())
      signal.said_by_cell =
          trial.said_by_cell([&](std::size_t row) { return (own.*part)(record.forecasts[row]); });
    if (record.baseline.empty()) return signal;
    AmountSignals other(*record.baseline_stated, sign);
    signal.baseline =
        trial.map([&](const TestedRow& one) { return (other.*part)(record.baseline[one.row]); });
    return signal;
  };
  const Values amounts =
      trial.map([&](const TestedRow& one) { return sign * record.amounts[one.row]; });
  const Signal centre = signal_of(&AmountSignals::centre);
  PublicView view(trial, centre);
  const bool hastily = options.hastily && own.side() == 0;
  const Copy copy(view, centre,
                  hastily ? std::span<const double>(amounts) : std::span<const double>());
  const Association found = with_amount(copy.fit(), view, centre, amounts);
  pairs.add(copy, view, centre, found, 1, false);

  Values sizes = found.errors;
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::abs(sizes[i]) / view.weights()[i];
  if (own.side() != 0) {
    pairs.add(copy, view, centre, with_amount(copy.fit(), view, centre, sizes), own.side(), true);
    return;
  }
  Signal spread = signal_of(&AmountSignals::spread);
  if (std::ranges::all_of(spread.said,
                          [&](double one) { return std::abs(one - spread.said[0]) <= 1e-9 * one; }))
    return;
  // A spread is copied in logarithms. It may be 0, and so may an error.
  const double usual = dot(spread.said, view.weights()) / static_cast<double>(trial.size());
  const double usual_size = dot(sizes, view.weights()) / copy.fit().rows();
  const bool has_zeros = std::ranges::min(spread.said) <= 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double least =
        spread.least_spread.emplace_back((has_zeros ? 0.1 : 0.01) * usual / view.weights()[i]);
    spread.said[i] = std::log(spread.said[i] + least);
    if (!spread.baseline.empty()) spread.baseline[i] = std::log(spread.baseline[i] + least);
    sizes[i] = usual_size > 0 ? std::log(sizes[i] + usual_size / 2 / view.weights()[i]) : 0;
  }
  PublicView of_spread(trial, spread);
  of_spread.leave_out(copy.fit().weights());
  of_spread.add({.source = Covariate::kPersistence}, copy.fit().fitted());
  if (!centre.baseline.empty())
    of_spread.add({.source = Covariate::kBaseline, .is_probe = true}, centre.baseline);
  const Copy second(of_spread, spread,
                    hastily ? std::span<const double>(sizes) : std::span<const double>());
  pairs.add(second, of_spread, spread, with_amount(second.fit(), of_spread, spread, sizes), 1,
            true);
}

}  // namespace
}  // namespace forecheck::copy

namespace forecheck {

CopyEvidence copy_evidence(const Record& record, const Placement& placement, CopyOptions options) {
  const auto on_at_most = [&](std::size_t rows) -> CopyEvidence {
    const copy::Trial trial(record, placement, rows);
    if (static_cast<double>(trial.size()) < copy::kFewestRows) return {.rows = trial.size()};
    copy::Pairs pairs(trial, !options.hastily);
    (record.kind.is_amount() ? copy::test_amounts : copy::test_events)(trial, options, pairs);
    return std::move(pairs).evidence();
  };
  // A small sample settles most long records, one way or the other.
  constexpr std::size_t kFewRows = 4096;
  constexpr std::size_t kMostRows = 32'768;
  constexpr double kAmple = 25;
  constexpr double kNearlyAll = 0.995;
  if (record.rows() > 3 * kFewRows) {
    CopyEvidence first = on_at_most(kFewRows);
    if (first.log_e >= kAmple ||
        (first.log_e < 0 && (options.hastily || first.copied >= kNearlyAll)))
      return first;
  }
  return on_at_most(kMostRows);
}

}  // namespace forecheck
