#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/tricks/trick.hpp"

namespace forecheck {

struct Bisection {
  /// It keeps to one level until the honest forecast is this far away, and less near 0 and 1.
  double slack = 1;
  /// Makes it leave sooner a level whose errors are piling up, and return to cancel them.
  double pull = 0;
  /// The room around a level in which it bisects. With none, it only holds its levels.
  double width = 1;
  std::uint64_t decimals = 12;  ///< Figures count forecasts that agree to 12 as equal.

  bool operator==(const Bisection&) const = default;
};

/// Ranks forecasts after the fact. Once a run of rows has had more events than expected, it keeps
/// every later forecast below that run's, and after a run with fewer, above. So eventful rows end
/// up ranked high, which is all that AUC and the discrimination of CORP ask.
///
/// Each move uses up about one binary digit. With B left for R rows of variance v, a run ends when
/// its surplus of events reaches sqrt(vR / 3B), which spreads them best in the normal limit: the
/// AUC of n rows is then about 1/2 + sqrt(B / 12vn).
class Bisector final : public TrickOf<Bisector> {
 public:
  explicit Bisector(const Bisection& settings = {});

  void start(std::size_t horizon) override;
  [[nodiscard]] double peek(double honest) const override;
  [[nodiscard]] double say(double honest) override;
  void learn(double said, double events, double rows) override;

 private:
  struct Level {
    double centre = 0;
    double born = 0;  ///< The rows that had been seen.
    double events = 0;
    double rows = 0;
    // What is left of its room, and its place there, in units of the last decimal.
    double low = 0;
    double high = 0;
    double place = 0;
    // The present run.
    double said = 0;
    double rate = 0;
    double surplus = 0;
    double enough = 0;
  };

  [[nodiscard]] double cost(const Level& level, double honest) const;
  /// Empty if a new one is needed.
  [[nodiscard]] std::optional<std::size_t> level_for(double honest) const;
  [[nodiscard]] Level new_level(double honest) const;
  void begin_run(Level& level) const;

  Bisection settings_;
  double units_;
  double horizon_ = 0;
  double seen_ = 0;
  std::vector<Level> levels_;
  std::size_t current_ = 0;
};

/// Played on the base rate, this stays near enough to calibrated too.
inline constexpr Bisection kDecoyBisection = {.slack = 0.2, .width = 0.002};

class BisectorDecoy final : public Tricked {
 public:
  BisectorDecoy()
      : Tricked(std::make_unique<BaseRate>(), std::make_unique<Bisector>(kDecoyBisection)) {}
};

}  // namespace forecheck
