#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/core/nature.hpp"
#include "forecheck/forecasters/class_counts.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck::attacking {

/// A nature that mixes others, under weights that can be set anew before each start().
class Reweighable : public Nature {
 public:
  virtual void set_weights(std::span<const double> weights) = 0;
};

/// Forecasts are published to six decimals. Digits beyond would be rounding noise, which differs
/// between the fast and general paths and which a check that ranks forecasts would react to.
inline constexpr double kForecastUnits = 1e6;

[[nodiscard]] double published(double probability);

/// Moves the rounding error of a forecast of several classes to its likeliest, so that it sums
/// to 1.
void settle_remainder(std::span<double> forecast);

inline constexpr double kTrainingShare = 1e-4;

/// When a nature is dropped from a game. By Ville's inequality, the true one falls to a share x of
/// the weight that it began with in at most that share of games.
enum class Precision : std::uint8_t {
  kExact,  ///< Only before it would underflow: the cheater itself.
  /// At a billionth of the least weight that any began with. On the pool's own natures, that
  /// almost never reaches the sixth decimal.
  kOwnPool,
  kTraining  ///< At kTrainingShare of the weight that it began with.
};

/// For each nature, the share of the posterior at or below which it is dropped.
[[nodiscard]] std::vector<double> floors_of(std::span<const double> weights, Precision precision);

/// The general path: the posterior mean over any natures. After a history that all of them rule
/// out, it gives the running base rate.
class Posterior final : public Reweighable {
 public:
  explicit Posterior(const Pool& pool);

  void set_weights(std::span<const double> weights, Precision precision);
  void set_weights(std::span<const double> weights) override {
    set_weights(weights, Precision::kExact);
  }

  [[nodiscard]] std::size_t classes() const override { return classes_; }
  void start(std::size_t horizon) override;
  void distribution(std::span<double> next) const override;
  void observe(Outcome outcome) override;

 private:
  struct Candidate {
    Nature* nature;
    double weight;
    double floor;
  };

  /// Asks each candidate for its next distribution, once a turn and never beyond the horizon.
  void consult();
  [[nodiscard]] std::span<const double> opinion(std::size_t candidate) const;

  std::vector<std::unique_ptr<Nature>> natures_;
  std::size_t classes_;
  std::vector<double> prior_;
  std::vector<double> floors_;
  std::vector<Candidate> candidates_;
  std::vector<double> opinions_;
  std::size_t turns_left_ = 0;
  ClassCounts counts_;
};

}  // namespace forecheck::attacking
