#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "forecheck/core/factory.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/game/trials.hpp"
#include "forecheck/hardness/referee.hpp"
#include "forecheck/hardness/reproduction.hpp"

namespace forecheck::reproducing {

inline constexpr Finding::Side kAtLeast = Finding::Side::kAtLeast;
inline constexpr Finding::Side kAtMost = Finding::Side::kAtMost;

inline constexpr const char* kTruthTripped = "truth fails, on a nature made to trip it";

/// It emits `rare` with chance 0.005, so its own forecaster gives that too little, and fails.
[[nodiscard]] inline std::string tripping(const std::string& rare,
                                          const std::string& usual = "iid(p=0.5)") {
  return "mixture(of=[" + rare + ", " + usual + "], weights=[0.005, 0.995])";
}

/// A game, in catalog strings.
struct Setup {
  std::string check;
  std::string nature;
  std::string forecaster;
  std::size_t days;
};

/// A question, and how to tell whether an extracted answer is the one that was hidden.
struct Riddle {
  hardness::Bits question;
  std::size_t days;
  std::function<bool(const hardness::Bits& answer)> is_right;
};

/// What an experiment measures with, and where its findings go.
struct Lab {
  std::uint64_t seed;
  double level;
  Progress progress;
  ReproducedResult& result;
  std::vector<Finding>& findings = result.findings;

  /// The same lab, but what it records is a control.
  [[nodiscard]] Lab control() const { return {seed, level, progress, result, result.controls}; }

  void exact(std::string figure, Finding::Side side, double bound, double value) const;
  /// `tally` counts as passed whatever the figure is the rate of.
  void rate(std::string figure, Finding::Side side, double bound, const Tally& tally) const;

  [[nodiscard]] Tally passes(const Setup& setup, std::uint64_t trials) const;
  [[nodiscard]] Tally failures(const Setup& setup, std::uint64_t trials) const;

  /// Records how often the extractor solves random riddles with a forecaster that barely passes,
  /// and, as a control, with one that does not pass. `solved` is a past participle.
  void extractions(std::string_view solved, const Factory<hardness::Referee>& referee,
                   std::string_view forecaster,
                   const std::function<Riddle(RandomStream&)>& draw) const;
};

struct Experiment {
  std::string_view name;
  std::string_view source;
  std::string_view claim;
  /// Returns a description of what it did.
  std::string (*run)(const Lab& lab);
};

[[nodiscard]] std::span<const Experiment> chung_lui_pass();
[[nodiscard]] std::span<const Experiment> fortnow_vohra();

}  // namespace forecheck::reproducing
