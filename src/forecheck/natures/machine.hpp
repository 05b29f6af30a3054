#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/core/nature.hpp"

namespace forecheck {

struct MachineInput {
  std::uint64_t horizon = 0;
  std::span<const Outcome> history = {};
  std::span<const Outcome> advice = {};
};

/// One program of a small Turing-complete machine: Boehm's P'' (1964) with counters in its cells,
/// and four instructions that read. The tape has a left end and no right end, and starts as zeros.
///
///     + -   add 1 to the cell; take 1 from it, unless it is 0
///     > <   move right; move left, unless at the end
///     h     add the next outcome of the history, latest first (0 once they run out)
///     t n   add the length of the history; add the horizon
///     a     add the next bit of advice (0 once they run out)
///     [ ]   skip past the matching ] if the cell is 0; go back past the matching [ unless it is
///
/// An unmatched bracket matches the program's end or start, so every string is a program. With x
/// and y in the first two cells when it halts, its output is Pr[1] = x / (x + y), or 1/2 for 0 / 0.
class Machine {
 public:
  static constexpr std::string_view kInstructions = "+-><htna[]";
  static constexpr std::uint64_t kMaxSteps = 1'000'000;

  /// Programs are numbered from 0, the empty one, by length and then in kInstructions' order.
  explicit Machine(std::uint64_t index);

  [[nodiscard]] static std::uint64_t index_of(std::string_view program);

  [[nodiscard]] const std::string& program() const noexcept { return program_; }

  /// Empty if it has not halted after that many instructions.
  [[nodiscard]] std::optional<double> run(const MachineInput& input, std::uint64_t steps);

 private:
  std::string program_;
  std::vector<std::size_t> jumps_;  ///< For a bracket, where its jump lands.
  std::vector<std::uint64_t> tape_;
};

/// A clocked machine as a nature. On a day when it runs out of steps, the outcome is a fair coin.
class MachineNature final : public Nature {
 public:
  MachineNature(std::uint64_t index, std::uint64_t steps, std::vector<Outcome> advice = {});

  void start(std::size_t horizon) override;
  void distribution(std::span<double> next) const override { next[0] = next_; }
  void observe(Outcome outcome) override;

 private:
  void run();

  Machine machine_;
  std::uint64_t steps_;
  std::vector<Outcome> advice_;
  std::size_t horizon_ = 0;
  std::vector<Outcome> history_;
  double next_ = 0.5;
};

inline constexpr std::size_t kProbeHistories = 64;

/// The indices of the first `count` programs that differ from every earlier one on a fixed set of
/// probes. One that differs only elsewhere is skipped too. Throws InputError if so many cannot be
/// found among the programs of up to six instructions.
[[nodiscard]] std::vector<std::uint64_t> distinct_machines(std::size_t count, std::uint64_t steps,
                                                           std::size_t advice_bits);

}  // namespace forecheck
