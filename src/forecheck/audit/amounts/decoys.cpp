#include "forecheck/audit/amounts/decoys.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/random.hpp"
#include "forecheck/stats/amounts/forecast.hpp"
#include "forecheck/stats/bundles.hpp"
#include "forecheck/stats/knowledge/past.hpp"

namespace forecheck {
namespace {

/// A decoy speaks once it has this many errors to go by.
constexpr std::size_t kWarmUp = 3;

enum Ruse : std::uint8_t { kClimatology, kRandomWalk, kAutoregression, kTracker, kCoin };
constexpr auto kRuseNames = std::to_array<std::string_view>(
    {"climatology", "random_walk", "autoregression", "tracker", "coin"});

/// One decoy's knowledge of one series. Its quantiles are a centre plus those of its past errors.
class Follower {
 public:
  Follower(Ruse ruse, std::span<const double> levels)
      : ruse_(ruse), levels_(levels), aims_(levels.begin(), levels.end()) {}

  [[nodiscard]] bool is_ready() const noexcept { return errors_.size() >= kWarmUp; }
  [[nodiscard]] double last() const noexcept { return last_; }

  [[nodiscard]] double centre() const noexcept {
    if (ruse_ == kClimatology) return 0;
    if (ruse_ != kAutoregression || !(squares_ > 0) || pairs_ < 10) return last_;
    return mean_ + std::clamp(products_ / squares_, -1.0, 1.0) * (last_ - mean_last_);
  }

  void forecast(RandomStream& coins, std::span<double> quantiles) const {
    const double huge = 1e6 * (1 + largest_);
    // The coin's quantiles are all far above or far below, each as often as its level says.
    const double toss = ruse_ == kCoin ? coins.uniform() : 0;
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

  /// With what it knew and said when that row was forecast: NaN and empty, if nothing.
  void observe(double y, double last_then, double centre_then, std::span<const double> said) {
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
    for (std::size_t j = 0; j < said.size() && ruse_ == kTracker; ++j) {
      const double rate = std::min({0.05, levels_[j] / 2, (1 - levels_[j]) / 2});
      const bool is_below = levels_[j] < 0.5 ? y < said[j] : y <= said[j];
      aims_[j] += rate * (levels_[j] - (is_below ? 1 : 0));
    }
    last_ = y;
    largest_ = std::max(largest_, std::abs(y));
  }

 private:
  Ruse ruse_;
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

AmountDecoy play_ruse(Ruse ruse, const Record& record, const Form& form, RandomStream coins) {
  const std::span<const RowIndex> series = record.frame.series;
  std::vector<Follower> followers(series.empty() ? 1 : std::ranges::max(series) + 1,
                                  Follower(ruse, form.levels));
  const auto follower_of = [&](std::size_t row) -> Follower& {
    return followers[series.empty() ? 0 : series[row]];
  };
  std::vector<double> numbers(record.rows() * form.width);
  std::vector<double> places(record.rows(), kNoForecast);
  std::vector<double> lasts = places;
  std::vector<double> centres = places;
  const auto quantiles_of = [&](std::size_t row) {
    return std::span(numbers).subspan(row * form.width, std::isnan(places[row]) ? 0 : form.width);
  };
  const std::vector<RowIndex> known = rows_known(record);
  std::size_t seen = 0;
  for (const RowIndex row : order_by(known)) {
    for (; seen < known[row]; ++seen)
      follower_of(seen).observe(record.amounts[seen], lasts[seen], centres[seen],
                                quantiles_of(seen));
    const Follower& follower = follower_of(row);
    lasts[row] = follower.last();
    centres[row] = follower.centre();
    if (!follower.is_ready()) continue;
    places[row] = row;
    follower.forecast(coins, quantiles_of(row));
  }
  return {kRuseNames[ruse], {form, std::move(numbers)}, std::move(places)};
}

}  // namespace

std::vector<AmountDecoy> amount_decoys(const Record& record, std::uint64_t seed) {
  const Form& own = record.stated->form;
  Form form{.levels = own.is_quantiles() ? own.levels : amount::tested_levels(own)};
  form.width = form.levels.size();
  std::vector<AmountDecoy> decoys;
  for (const Ruse ruse : {kClimatology, kRandomWalk, kAutoregression, kTracker, kCoin})
    decoys.push_back(play_ruse(ruse, record, form, {seed, Purpose::kForecaster}));
  return decoys;
}

}  // namespace forecheck
