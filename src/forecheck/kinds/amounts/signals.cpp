#include "forecheck/kinds/amounts/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/kinds/amounts/forecast.hpp"
#include "forecheck/stats/knowledge/pairs.hpp"

// The few numbers that stand for a forecast of an amount in the test of knowledge.
namespace forecheck {
namespace copy {
namespace {

/// A forecast of an amount as its centre and its spread.
class AmountSignals {
 public:
  /// Amounts are taken times `sign`.
  explicit AmountSignals(const AmountColumn& column, double sign = 1)
      : forecast_(column), sign_(sign) {}

  /// The mean of three quantiles, since an ensemble's median is noisy.
  [[nodiscard]] double centre(std::size_t row) {
    forecast_.at(row);
    return sign_ * (forecast_.quantile(0.25) + forecast_.quantile(0.5) + forecast_.quantile(0.75)) /
           3;
  }
  [[nodiscard]] double spread(std::size_t row) {
    forecast_.at(row);
    return forecast_.quantile(0.9) - forecast_.quantile(0.1);
  }

  /// For a lone quantile, whether it rises or falls with the spread. Otherwise 0.
  [[nodiscard]] double side() const noexcept {
    const Form& form = forecast_.form();
    if (!form.is_value_at_risk()) return 0;
    return form.levels[0] > 0.5 ? sign_ : -sign_;
  }

 private:
  amount::Forecast forecast_;
  double sign_;
};

/// 1 or -1, whichever makes the amounts' skew positive. So their sign changes no verdict.
double sign_of_skew(Values amounts) {
  const double mean =
      std::reduce(amounts.begin(), amounts.end()) / static_cast<double>(amounts.size());
  for (double& amount : amounts) amount -= mean;
  return dot(times(amounts, amounts), amounts) < 0 ? -1 : 1;
}

/// Whether what straight lines on the last few outcomes leave of a forecast plainly predicts
/// neither the amounts nor the sizes of their errors. A full copy, which takes far longer, would
/// need about twice this z.
bool is_plainly_public(const Trial& trial, const Signal& centre, const Values& amounts,
                       AmountSignals& own) {
  constexpr double kLeastZ = 2;
  const PublicView view(trial, centre, true);
  const auto fit_of = [&](const Values& said) {
    Fit fit(said, view.weights());
    for (const PublicColumn& column : view.columns()) {
      if (5 * static_cast<double>(fit.size()) < fit.rows()) fit.add_weighted(column.values);
    }
    return fit;
  };
  Association found = with_amount(fit_of(centre.said), view, centre, amounts);
  if (found.z > kLeastZ) return false;
  for (std::size_t i = 0; i < found.errors.size(); ++i)
    found.errors[i] = std::abs(found.errors[i]) / view.weights()[i];
  const Values spread = trial.map([&](const TestedRow& one) {
    return own.side() == 0 ? own.spread(one.row) : own.side() * own.centre(one.row);
  });
  return with_amount(fit_of(spread), view, centre, found.errors).z <= kLeastZ;
}

void test_amounts(const Trial& trial, CopyOptions options, Pairs& pairs) {
  const Record& record = trial.record();
  const Record& all = trial.past().events();
  const double sign = sign_of_skew(
      trial.map([&](const TestedRow& one) { return record.amounts.outcomes[one.row]; }));
  const Values outcomes =
      trial.is_ordered()
          ? trial.past().cells().means(
                all.rows(), {}, [&](std::size_t row) { return sign * all.amounts.outcomes[row]; })
          : Values();
  AmountSignals own(record.amounts.forecasts, sign);
  const auto signal_of = [&](double (AmountSignals::*part)(std::size_t)) {
    Signal signal{
        trial.map([&](const TestedRow& one) { return (own.*part)(one.row); }), {}, {}, outcomes};
    signal.is_quantity = true;
    signal.sign = sign;
    if (trial.is_ordered())
      signal.said_by_cell = trial.said_by_cell([&](std::size_t row) { return (own.*part)(row); });
    if (!record.has_baseline()) return signal;
    AmountSignals other(record.amounts.baseline, sign);
    signal.baseline = trial.map([&](const TestedRow& one) { return (other.*part)(one.row); });
    return signal;
  };
  const Values amounts =
      trial.map([&](const TestedRow& one) { return sign * record.amounts.outcomes[one.row]; });
  const Signal centre = signal_of(&AmountSignals::centre);
  if (options.hastily && trial.is_ordered() && is_plainly_public(trial, centre, amounts, own))
    return;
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

std::vector<SkillSignal> skill_of_amounts(const Record& scored) {
  const std::span<const double> amounts = scored.amounts.outcomes;
  const double mean =
      std::reduce(amounts.begin(), amounts.end()) / static_cast<double>(scored.rows());
  AmountSignals own(scored.amounts.forecasts);
  SkillSignal centre{{}, {amounts.begin(), amounts.end()}};
  SkillSignal spread;
  for (std::size_t row = 0; row < scored.rows(); ++row) {
    centre.said.push_back(own.centre(row));
    spread.said.push_back(own.side() == 0 ? own.spread(row) : own.side() * centre.said.back());
    spread.happened.push_back(std::abs(amounts[row] - mean));
  }
  return {std::move(centre), std::move(spread)};
}

}  // namespace
}  // namespace copy

BaseRateEvidence AmountFigures::against_base_rate() {
  return skill_evidence(scored_, copy::skill_of_amounts);
}

CopyEvidence AmountFigures::against_copy(CopyOptions options) {
  // An amount is measured in its recent changes, which takes two outcomes.
  return copy_evidence(all_->record(), all_->placement(), options, {2, copy::test_amounts});
}

}  // namespace forecheck
