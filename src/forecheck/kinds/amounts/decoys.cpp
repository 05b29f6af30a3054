#include "forecheck/kinds/amounts/kind.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/kinds/amounts/cheats.hpp"
#include "forecheck/kinds/amounts/forecast.hpp"
#include "forecheck/stats/knowledge/past.hpp"
#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck {
namespace {

/// A decoy speaks once it has this many errors to go by.
constexpr std::size_t kWarmUp = 3;

enum Ruse : std::uint8_t { kClimatology, kRandomWalk, kAutoregression, kTracker, kCoin };

/// A decoy for one series. Its quantiles are a centre plus those of its past errors. Copies of one
/// share its coins, so that their series do not all toss alike.
class Follower {
 public:
  Follower(Ruse ruse, std::span<const double> levels, RandomStream coins)
      : ruse_(ruse),
        coins_(std::make_shared<RandomStream>(coins)),
        levels_(levels),
        aims_(levels.begin(), levels.end()) {
    history_ = {{last_, centre()}};
  }

  void forecast(std::span<double> quantiles) {
    std::ranges::fill(quantiles, kNoForecast);
    if (errors_.size() < kWarmUp) return;
    const double huge = 1e6 * (1 + largest_);
    // The coin's quantiles are all far above or far below, each as often as its level says.
    const double toss = ruse_ == kCoin ? coins_->uniform() : 0;
    for (std::size_t j = 0; j < quantiles.size(); ++j) {
      const double rank = std::floor(aims_[j] * static_cast<double>(errors_.size() + 1));
      const auto index = static_cast<std::size_t>(std::clamp(
          rank - (aims_[j] < 0.5 ? 1 : 0), 0.0, static_cast<double>(errors_.size() - 1)));
      quantiles[j] = centre() + errors_[index];
      if (ruse_ == kCoin) quantiles[j] = toss < levels_[j] ? huge : -huge;
      if (aims_[j] <= 0 || aims_[j] >= 1) quantiles[j] = aims_[j] > 0 ? huge : -huge;
    }
    std::ranges::sort(quantiles);
  }

  /// `unseen` outcomes came in while this forecast stood.
  void observe(std::span<const double> said, double y, std::size_t unseen = 0) {
    const auto [last_then, centre_then] = history_[history_.size() - 1 - unseen];
    if (!std::isnan(centre_then))
      errors_.insert(std::ranges::upper_bound(errors_, y - centre_then), y - centre_then);
    if (!std::isnan(last_then)) {
      const double surprise = last_then - mean_last_;
      mean_last_ += surprise / ++pairs_;
      mean_ += (y - mean_) / pairs_;
      squares_ += surprise * (last_then - mean_last_);
      products_ += surprise * (y - mean_);
    }
    // Adaptive conformal inference (Gibbs and Candes 2021): each miss moves the level aimed at, so
    // the share of misses is right on any outcomes at all.
    for (std::size_t j = 0; j < said.size() && ruse_ == kTracker && !std::isnan(said[0]); ++j) {
      const double rate = std::min({0.05, levels_[j] / 2, (1 - levels_[j]) / 2});
      const bool is_below = levels_[j] < 0.5 ? y < said[j] : y <= said[j];
      aims_[j] += rate * (levels_[j] - (is_below ? 1 : 0));
    }
    last_ = y;
    largest_ = std::max(largest_, std::abs(y));
    history_.emplace_back(last_, centre());
  }

 private:
  [[nodiscard]] double centre() const noexcept {
    if (ruse_ == kClimatology) return 0;
    if (ruse_ != kAutoregression || !(squares_ > 0) || pairs_ < 10) return last_;
    return mean_ + std::clamp(products_ / squares_, -1.0, 1.0) * (last_ - mean_last_);
  }

  Ruse ruse_;
  std::shared_ptr<RandomStream> coins_;
  std::vector<std::pair<double, double>> history_;  ///< The last outcome and the centre, over time.
  std::span<const double> levels_;
  std::vector<double> aims_;
  std::vector<double> errors_;  ///< Rising.
  double last_ = kNoForecast;
  double largest_ = 0;
  // The regression of an outcome on the last one known.
  double pairs_ = 0;
  double mean_ = 0;
  double mean_last_ = 0;
  double squares_ = 0;
  double products_ = 0;
};

/// For each row, how many of the record's rows had resolved when it was forecast.
std::vector<RowIndex> rows_known(const Record& record) {
  const Frame& frame = record.frame;
  std::vector<RowIndex> known(record.rows());
  for (std::size_t step = 0, row = 0; step < record.steps(); ++step) {
    for (; row < record.step_begin(step + 1); ++row) {
      const std::size_t claimed = frame.known_steps.empty() ? SIZE_MAX : frame.known_steps[row];
      known[row] = static_cast<RowIndex>(record.step_begin(known_at(step, frame.timing, claimed)));
    }
  }
  return known;
}

/// A copy of the forecaster plays each series a row at a time.
std::vector<double> quantiles_by_series(const Follower& forecaster, const Record& record,
                                        std::size_t width) {
  const std::span<const RowIndex> ids = record.frame.series;
  const auto series_of = [&](std::size_t row) { return ids.empty() ? 0 : ids[row]; };
  std::vector<Follower> players(ids.empty() ? 1 : std::ranges::max(ids) + 1, forecaster);
  std::vector<std::size_t> seen(players.size());
  std::vector<std::size_t> seen_then(record.rows());
  std::vector<double> numbers(record.rows() * width);
  const auto quantiles_of = [&](std::size_t row) {
    return std::span(numbers).subspan(row * width, width);
  };
  const std::vector<RowIndex> known = rows_known(record);
  std::size_t next = 0;
  for (const RowIndex row : order_by(known)) {
    for (; next < known[row]; ++next) {
      players[series_of(next)].observe(quantiles_of(next), record.amounts.outcomes[next],
                                       seen[series_of(next)]++ - seen_then[next]);
    }
    seen_then[row] = seen[series_of(row)];
    players[series_of(row)].forecast(quantiles_of(row));
  }
  return numbers;
}

}  // namespace

AmountForecaster amount_decoy(std::string_view name, std::vector<double> levels) {
  const auto* const found = std::ranges::find(kAmountDecoys, name);
  if (found == kAmountDecoys.end()) return {};
  return [ruse = static_cast<Ruse>(found - kAmountDecoys.begin()), all = std::move(levels)](
             std::span<const double> outcomes, RandomStream coins, std::span<double> quantiles) {
    Follower follower(ruse, all, coins);
    for (std::size_t day = 0; day < outcomes.size(); ++day) {
      const std::span<double> said = quantiles.subspan(day * all.size(), all.size());
      follower.forecast(said);
      follower.observe(said, outcomes[day]);
      // Until it speaks, it guesses widely around the last outcome.
      const double last = day == 0 ? 0 : outcomes[day - 1];
      for (std::size_t j = 0; j < all.size() && day <= kWarmUp; ++j) {
        if (std::isnan(said[j])) said[j] = last + (1 + std::abs(last)) * normal_quantile(all[j]);
      }
    }
  };
}

/// They state quantiles, at the levels of the record's own forecasts.
void AmountKind::play_decoys(const Record& record, std::uint64_t seed,
                             const DecoyJudge& judge) const {
  const Form& own = record.amounts.forecasts.form();
  Form form{.levels = own.is_quantiles() ? own.levels : amount::tested_levels(own)};
  form.width = form.levels.size();
  form.is_point = own.is_point;
  std::vector sorted(record.amounts.outcomes.begin(), record.amounts.outcomes.end());
  std::ranges::sort(sorted);
  for (const Ruse ruse : {kClimatology, kRandomWalk, kAutoregression, kTracker, kCoin}) {
    const Follower follower(ruse, form.levels, {seed, Purpose::kForecaster});
    std::vector<double> numbers = quantiles_by_series(follower, record, form.width);
    // Until it speaks it gives the record's own quantiles, so that it is judged on the same rows.
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const double rank = form.levels[i % form.width] * static_cast<double>(sorted.size());
      if (std::isnan(numbers[i])) numbers[i] = sorted[static_cast<std::size_t>(rank)];
    }
    const AmountForecasts forecasts{form, std::move(numbers)};
    Record played = record;
    played.amounts.forecasts = {&forecasts};
    judge(kAmountDecoys[ruse], played);
  }
}

}  // namespace forecheck
