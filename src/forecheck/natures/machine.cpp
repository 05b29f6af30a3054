#include "forecheck/natures/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/natures/parameter_stream.hpp"

namespace forecheck {
namespace {

constexpr std::uint64_t kBase = Machine::kInstructions.size();

struct Probe {
  std::uint64_t horizon = 0;
  std::vector<Outcome> history;
  std::vector<Outcome> advice;
};

/// Every history of up to four days, then longer ones.
std::vector<Probe> make_probes(std::size_t advice_bits) {
  constexpr std::size_t kShortHistories = 31;
  std::vector<Probe> probes(kProbeHistories);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    RandomStream bits = parameter_stream(0, i);
    const auto flip = [&] { return static_cast<Outcome>(bits.below(2)); };
    Probe& probe = probes[i];
    if (i < kShortHistories) {
      for (std::size_t rest = i + 1; rest > 1; rest /= 2) probe.history.push_back(rest % 2);
    } else {
      probe.history.resize(5 + 2 * (i - kShortHistories));
      std::ranges::generate(probe.history, flip);
    }
    probe.horizon = probe.history.size() + 1 + bits.below(100);
    probe.advice.resize(advice_bits);
    std::ranges::generate(probe.advice, flip);
  }
  return probes;
}

}  // namespace

Machine::Machine(std::uint64_t index) {
  for (; index > 0; index = (index - 1) / kBase) program_ += kInstructions[(index - 1) % kBase];
  std::ranges::reverse(program_);
  jumps_.resize(program_.size());
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < program_.size(); ++at) {
    if (program_[at] == '[') {
      open.push_back(at);
      jumps_[at] = program_.size();
    } else if (program_[at] == ']' && !open.empty()) {
      jumps_[at] = open.back() + 1;
      jumps_[open.back()] = at + 1;
      open.pop_back();
    }
  }
}

std::uint64_t Machine::index_of(std::string_view program) {
  std::uint64_t index = 0;
  for (const char instruction : program)
    index = index * kBase + kInstructions.find(instruction) + 1;
  return index;
}

std::optional<double> Machine::run(const MachineInput& input, std::uint64_t steps) {
  tape_.assign(2, 0);
  std::size_t head = 0;
  std::size_t unread_days = input.history.size();
  std::size_t read_advice = 0;
  for (std::size_t next = 0; next < program_.size(); --steps) {
    if (steps == 0) return std::nullopt;
    const std::size_t at = next++;
    std::uint64_t& cell = tape_[head];
    switch (program_[at]) {
      case '+':
        ++cell;
        break;
      case '-':
        cell -= std::min<std::uint64_t>(cell, 1);
        break;
      case '>':
        if (++head == tape_.size()) tape_.push_back(0);
        break;
      case '<':
        head -= std::min<std::size_t>(head, 1);
        break;
      case 'h':
        if (unread_days > 0) cell += input.history[--unread_days];
        break;
      case 't':
        cell += input.history.size();
        break;
      case 'n':
        cell += input.horizon;
        break;
      case 'a':
        if (read_advice < input.advice.size()) cell += input.advice[read_advice++];
        break;
      default:
        if ((program_[at] == '[') == (cell == 0)) next = jumps_[at];
    }
  }
  const std::uint64_t sum = tape_[0] + tape_[1];
  return sum == 0 ? 0.5 : static_cast<double>(tape_[0]) / static_cast<double>(sum);
}

MachineNature::MachineNature(std::uint64_t index, std::uint64_t steps, std::vector<Outcome> advice)
    : machine_(index), steps_(steps), advice_(std::move(advice)) {}

void MachineNature::start(std::size_t horizon) {
  horizon_ = horizon;
  history_.clear();
  run();
}

void MachineNature::observe(Outcome outcome) {
  history_.push_back(outcome);
  run();
}

void MachineNature::run() {
  next_ = machine_.run({horizon_, history_, advice_}, steps_).value_or(0.5);
}

std::vector<std::uint64_t> distinct_machines(std::size_t count, std::uint64_t steps,
                                             std::size_t advice_bits) {
  const std::vector<Probe> probes = make_probes(advice_bits);
  const std::uint64_t last = Machine::index_of("]]]]]]");
  std::set<std::array<double, kProbeHistories>> seen;
  std::vector<std::uint64_t> kept;
  for (std::uint64_t index = 0; kept.size() < count; ++index) {
    if (index > last) {
      throw InputError(fmt::format("only {} of up to six instructions behave differently within {}",
                                   count_of(kept.size(), "program"), count_of(steps, "step")),
                       "Ask for fewer, or allow more steps.");
    }
    Machine machine(index);
    std::array<double, kProbeHistories> outputs{};
    std::ranges::transform(probes, outputs.begin(), [&](const Probe& probe) {
      return machine.run({probe.horizon, probe.history, probe.advice}, steps).value_or(0.5);
    });
    if (seen.insert(outputs).second) kept.push_back(index);
  }
  return kept;
}

}  // namespace forecheck
