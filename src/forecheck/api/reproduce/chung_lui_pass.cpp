#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/api/attack.hpp"
#include "forecheck/api/reproduce/lab.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/checks/biased.hpp"
#include "forecheck/checks/segment.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/hardness/challenge.hpp"
#include "forecheck/hardness/permutation/permutation.hpp"
#include "forecheck/stats/clopper_pearson.hpp"
#include "forecheck/stats/distributions.hpp"

namespace forecheck::reproducing {
namespace {

using namespace hardness;

/// Theorem 10 and its extensions differ only in the pool. `error` is the check's on the truth.
PoolResult cheat(const Lab& lab, const char* figure, double error, AttackOptions options) {
  options.level = lab.level / 2;
  options.seed = lab.seed;
  PoolResult pool = attack(options, {.progress = lab.progress}).pool;
  const auto passed = std::llround(pool.worst.cheater * static_cast<double>(options.trials));
  const double upper =
      clopper_pearson_upper(passed, options.trials, options.level / static_cast<double>(pool.size));
  lab.result.findings.push_back({figure,
                                 kAtLeast,
                                 1 - error - options.slack,
                                 pool.worst.cheater,
                                 {pool.worst.cheater_lower, upper},
                                 options.trials});
  return pool;
}

constexpr const char* kOnWorst = "cheater passes, on its worst nature";
constexpr const char* kSpiegelhalter = "spiegelhalter(level=0.05)";

std::string theorem_10(const Lab& lab) {
  const PoolResult pool = cheat(lab, kOnWorst, 0.05,
                                {.check = kSpiegelhalter,
                                 .pool = "random_markov(order=2, count=128)",
                                 .days = 100,
                                 .trials = 16'000});
  return fmt::format(
      "Spiegelhalter's test at 5%, over 100 days, on 128 random Markov chains, with a slack of "
      "0.1. On their worst natures the truth passes {:.3f}, and an untrained mixture {:.3f}.",
      pool.worst.honest, pool.worst.first_round);
}

std::string public_state(const Lab& lab) {
  const PoolResult pool = cheat(lab, kOnWorst, 0.05,
                                {.check = kSpiegelhalter,
                                 .pool = "public_states(bits=2, count=8)",
                                 .days = 12,
                                 .trials = 2000});
  return fmt::format(
      "Spiegelhalter's test at 5%, over 12 days, on 8 random natures with 2 bits of state, with "
      "a slack of 0.1. An untrained mixture passes {:.3f}: this tries the reduction, not the "
      "training.",
      pool.worst.first_round);
}

std::string log_advice(const Lab& lab) {
  const PoolResult machines = cheat(lab, "cheater passes, on its worst machine", 0.05,
                                    {.check = "likelihood_ratio(rival=iid(p=0.05), level=0.05)",
                                     .pool = "machines(count=12, steps=50, advice=2)",
                                     .days = 16});
  std::vector<std::string> natures(128);
  for (std::size_t z = 0; z < natures.size(); ++z) {
    natures[z] = fmt::format("preimage(bits=7, advice={})", z);
  }
  const PoolResult secrets = cheat(lab, "passes Theorem 33's check, at its worst", kDefaultEpsilon,
                                   {.check = "permutation(bits=7)",
                                    .pool = "[" + join(natures, ", ") + "]",
                                    .days = 14,
                                    .trials = 300});
  lab.rate("control: base_rate passes that check", kAtMost, 0.5,
           lab.passes({"permutation(bits=7)", "random_preimage(bits=7)", "base_rate", 14}, 1000));
  return fmt::format(
      "A likelihood-ratio test at 5%, on 12 programs that each hold any 2 bits. Then Theorem "
      "33's own check, with secrets of only 7 bits. The slack is 0.1. Untrained mixtures pass "
      "{:.3f} and {:.3f}: "
      "what counts is that every secret fits in the pool.",
      machines.worst.first_round, secrets.worst.first_round);
}

std::string theorem_19(const Lab& lab) {
  constexpr std::size_t kDays = 1000;
  constexpr std::uint64_t kTrials = 20'000;
  const std::string biased = "biased(alpha=1, beta=0.2)";
  const double error = Bias{1, 0.2}.soundness_error(kDays);
  lab.rate("truth fails, on a biased nature", kAtMost, error,
           lab.failures({biased, biased, "truth", kDays}, kTrials));
  lab.rate("a bold guesser passes, on random days", kAtMost, error,
           lab.passes({biased, "iid(p=0.5)", "majority", kDays}, kTrials));
  return "1,000 days on which nature is 0.2 from 1/2, and 1,000 that are fixed at random.";
}

std::string theorem_26(const Lab& lab) {
  constexpr std::size_t kDays = 256;
  const auto against = [&](const char* check) {
    return challenge_impostor({make_check(check, kDefaultLevel), 1, 0.25, kDays, 4000},
                              {.seed = lab.seed, .progress = lab.progress});
  };
  const auto facts = std::get<ImpostorFacts>(against("independence").facts);
  for (const auto& [how, found] : {std::pair("sampled", facts.by_advice.value_or(Impostor())),
                                   std::pair("seeded", facts.by_seed.value_or(Impostor()))}) {
    lab.exact(fmt::format("passes, on a {} impostor", how), kAtLeast, 1 - 1.0 / kDays,
              found.pass_lower);
    lab.exact("  its distance from the truth", kAtLeast, *facts.least_distance, found.distance);
  }
  lab.exact("bits in the sampled seeds' days, one by one", kAtLeast,
            static_cast<double>(facts.seed_bits + 1),
            facts.dependence.value_or(Dependence()).entropy_of_days);

  Tally certified = {1, 0};
  for (const Played& game : against("independence(spot=true)").games) {
    if (game.nature == Opponent::kSeed && game.role != Role::kTruth) {
      certified = {game.trials, game.passed};
    }
  }
  lab.rate("passes a check with coins, seeded", kAtLeast, 1 - 4 * 0.01, certified);
  return "A forecast of 1/4 on 256 days, against three tests of independence at 1% each, and then "
         "a fourth that tosses coins. A seed has 16 bits, so days that hold more are dependent.";
}

std::string theorem_29(const Lab& lab) {
  constexpr std::size_t kSegments = 64;
  constexpr std::int64_t kLength = 8000;
  constexpr std::size_t kTrials = 40'000;
  const double error = std::exp(-2 * std::cbrt(kSegments));
  const double delta = 2 * segment_tolerance(std::vector(kSegments, Segment{.trials = kLength}));
  const auto passes = [&](double offset) {
    return reduce_chunks(kTrials, 1000, [&](std::size_t trial, std::size_t end) {
      lab.progress.update("playing", trial, kTrials);
      Tally tally;
      std::vector<Segment> segments(kSegments);
      for (; trial < end; ++trial) {
        RandomStream coins(lab.seed, Purpose::kSource, trial);
        for (Segment& segment : segments) {
          const double truth = 0.02 + 0.25 * coins.uniform();
          segment = {truth + offset, kLength,
                     static_cast<double>(draw_binomial(coins, kLength, truth))};
        }
        tally.merge({1, judge_segments(segments).passed ? 1U : 0U});
      }
      return tally;
    });
  };
  lab.rate("truth fails", kAtMost, error, {kTrials, kTrials - passes(0).passed});
  lab.rate(fmt::format("a forecaster {:.2f} off passes", delta + 0.01), kAtMost, error,
           passes(delta + 0.01));
  return fmt::format(
      "64 segments of 8,000 independent trials. Even so, a pass certifies only a distance of "
      "{:.2f}.",
      delta);
}

std::string theorem_33(const Lab& lab) {
  constexpr std::size_t kBits = 16;
  constexpr std::uint64_t kTrials = 40'000;
  const auto f = std::make_shared<const Permutation>(kBits);
  const std::string hard_on_truth = "mixture(of=[preimage(advice=12345), sequence(bits=" +
                                    to_text(BitSpan(f->script(12'345)).first(kBits)) +
                                    ")], weights=[0.005, 0.995])";
  lab.rate("truth fails, on a nature made to trip it", kAtMost, kDefaultEpsilon,
           lab.failures({"permutation", hard_on_truth, "truth", 2 * kBits}, kTrials));
  lab.rate("a blind guesser passes", kAtMost, std::ldexp(1, -int{kBits}) / kDefaultEpsilon,
           lab.passes({"permutation", "random_preimage", "constant(p=0.1)", 2 * kBits}, kTrials));
  lab.extractions(
      "inverted, from a passing forecaster",
      [&] { return std::make_unique<PermutationReferee>(f); }, "inverter(mass=0.03)",
      [&](RandomStream& coins) {
        const Integer advice = random_integer(kBits, coins);
        Bits image = f->script(advice);
        image.resize(kBits);
        return Riddle{image, 2 * kBits,
                      [advice](const Bits& z) { return to_integer(z) == advice; }};
      });
  return "Random secrets of 16 bits. The passing forecaster gives each a chance of only 0.03.";
}

constexpr std::array<Experiment, 7> kChungLuiPass = {{
    {"clp-10", "Chung, Lui and Pass, Theorem 10",
     "If a check passes the truth, one efficient forecaster with no knowledge passes it nearly as "
     "often, on every efficient nature.",
     theorem_10},
    {"clp-19", "Chung, Lui and Pass, Theorem 19",
     "If nature is known to be biased, a check can pass the truth and yet fail every forecaster on "
     "most fixed sequences.",
     theorem_19},
    {"clp-26", "Chung, Lui and Pass, Theorem 26",
     "Even then, a check passes some forecaster that is far from the truth, and cannot tell "
     "whether days are independent.",
     theorem_26},
    {"clp-29", "Chung, Lui and Pass, Theorem 29",
     "With repeated independent trials, a check can pass the truth and fail all who are far from "
     "it.",
     theorem_29},
    {"clp-33", "Chung, Lui and Pass, Theorem 33",
     "If nature may hold a long enough secret, a check that passes the truth can be passed without "
     "that secret only by inverting a one-way permutation.",
     theorem_33},
    {"clp-f1", "Chung, Lui and Pass, appendix F.1",
     "Theorem 10 still holds if nature publishes a state with each outcome.", public_state},
    {"clp-advice", "Chung, Lui and Pass, appendix G",
     "Theorem 10 still holds if nature holds a secret of logarithmic length.", log_advice},
}};

}  // namespace

std::span<const Experiment> chung_lui_pass() { return kChungLuiPass; }

}  // namespace forecheck::reproducing
