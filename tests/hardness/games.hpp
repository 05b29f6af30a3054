#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "forecheck/forecasters/constant.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/hardness/challenge.hpp"
#include "forecheck/hardness/players.hpp"

namespace forecheck::hardness {

inline constexpr double kEpsilon = 0.01;

/// Spaces are for the reader.
inline Bits bits_of(std::string_view text) {
  Bits bits;
  for (const char c : text) {
    if (c != ' ') bits.push_back(c == '1' ? 1 : 0);
  }
  return bits;
}

inline Bits joined(Bits first, const Bits& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Factory<Forecaster> always(double p) {
  return [p] { return std::make_unique<Constant>(std::vector{p}); };
}

inline Verdict judge(Check& check, const OwnedRecord& record, std::uint64_t trial = 0) {
  Figures figures(record.view());
  RandomStream coins(0, Purpose::kCheck, trial);
  return check.judge(figures, coins);
}

/// What a referee makes of some days, and how many it read.
inline std::pair<Part, std::size_t> read_days(Referee& referee, const Bits& days) {
  referee.start(days.size());
  std::size_t read = 0;
  while (read < days.size() && !is_over(referee.next())) referee.observe(days[read++]);
  return {referee.next(), read};
}

}  // namespace forecheck::hardness
