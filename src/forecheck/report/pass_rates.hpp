#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/document/document.hpp"

namespace forecheck::report {

inline constexpr std::string_view kWhatANatureIs =
    "A nature is a rule that makes up each day's outcome, and a pool is a list of them. A game is "
    "one record drawn from a nature, which the check then passes or fails.";

/// How often some forecasters passed a check on each nature of a pool.
struct PoolRates {
  struct Player {
    std::string name;
    Ink ink;
    std::function<double(std::size_t nature)> rate;
  };

  std::size_t natures;
  std::function<std::string(std::size_t nature)> label;
  std::vector<Player> players;  ///< The natures are sorted by the first one's rate.
  std::string (*percent)(double rate);
  std::string bar_label = {};  ///< If not empty, a guide is drawn at `bar`.
  double bar = 0;
};

/// A chart that names each nature; or, of many, a chart of them all and a table of the hardest.
void add_pass_rates(const PoolRates& rates, std::string how_to_read, Section& section);

}  // namespace forecheck::report
