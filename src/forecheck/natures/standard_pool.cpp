#include "forecheck/natures/standard_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

using Specs = std::vector<std::string>;

// No nature says exactly 1/2 every day: some classical tests are undefined on such a record, so
// they would fail the truth for a reason that no real forecaster meets.
void add_steady_rates(Specs& specs) {
  for (const double rate :
       {0.01, 0.02, 0.035, 0.055, 0.08, 0.12, 0.16, 0.2, 0.24, 0.28, 0.32, 0.36, 0.4, 0.44, 0.48}) {
    for (const double p : {rate, 1 - rate}) specs.push_back(fmt::format("iid(p={:.4g})", p));
  }
}

/// A chain with a long-run rate, that moves towards yesterday's outcome and the one before.
std::string spells(double rate, double yesterday, double day_before = 0) {
  const double base = rate * (1 - yesterday - day_before);
  if (day_before == 0) return fmt::format("markov(p=[{:.4g}, {:.4g}])", base, base + yesterday);
  return fmt::format("markov(p=[{:.4g}, {:.4g}, {:.4g}, {:.4g}])", base, base + yesterday,
                     base + day_before, base + yesterday + day_before);
}

void add_spells(Specs& specs) {
  for (const double rate : {0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95}) {
    for (const double memory : {0.15, 0.3, 0.45, 0.6, 0.8}) specs.push_back(spells(rate, memory));
  }
  for (const double rate : {0.3, 0.4, 0.5, 0.6, 0.7}) {
    for (const double memory : {-0.2, -0.4}) specs.push_back(spells(rate, memory));
  }
  for (const double rate : {0.15, 0.3, 0.5, 0.7, 0.85}) {
    for (const auto& [yesterday, day_before] : {std::pair{0.2, 0.2}, {0.4, 0.2}, {0.3, 0.4}}) {
      specs.push_back(spells(rate, yesterday, day_before));
    }
  }
}

void add_seasons(Specs& specs) {
  const auto add = [&](double mean, double swing, double period, double persistence) {
    for (const double phase : {0.0, 0.25, 0.5, 0.75}) {
      specs.push_back(
          fmt::format("seasonal(mean={}, amplitude={:.4g}, period={}, phase={}, persistence={})",
                      mean, swing * std::min(mean, 1 - mean), period, phase, persistence));
    }
  };
  for (const double mean : {0.15, 0.3, 0.5, 0.7, 0.85}) {
    for (const double swing : {0.4, 0.8}) {
      for (const double persistence : {0.0, 0.3}) add(mean, swing, 365, persistence);
    }
  }
  for (const double mean : {0.3, 0.5, 0.7}) add(mean, 0.6, 182.5, 0.15);
}

void add_changes_of_regime(Specs& specs) {
  constexpr std::array kRates = {0.1, 0.3, 0.5, 0.7, 0.9};
  for (const double before : kRates) {
    for (const double after : kRates) {
      if (before == after) continue;
      for (const auto& [at, persistence] :
           {std::pair{0.25, 0.0}, {0.33, 0.3}, {0.5, 0.0}, {0.67, 0.3}, {0.75, 0.0}}) {
        specs.push_back(fmt::format("changepoint(before={}, after={}, at={}, persistence={})",
                                    before, after, at, persistence));
      }
    }
  }
}

void add_weeks(Specs& specs) {
  constexpr std::size_t kWeek = 7;
  for (const auto& [weekday, weekend] : {std::pair{"0.3", "0.6"}, {"0.7", "0.4"}}) {
    for (std::size_t start = 0; start < kWeek; ++start) {
      std::vector<std::string> week(kWeek, weekday);
      week[start] = week[(start + 1) % kWeek] = weekend;
      specs.push_back("periodic(p=[" + join(week, ", ") + "])");
    }
  }
}

}  // namespace

std::vector<std::string> standard_pool_specs() {
  Specs specs;
  add_steady_rates(specs);
  add_spells(specs);
  add_seasons(specs);
  add_changes_of_regime(specs);
  add_weeks(specs);
  return specs;
}

}  // namespace forecheck
