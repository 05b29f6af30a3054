#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "forecheck/attack/certificate.hpp"
#include "forecheck/attack/training.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/hardness/challenge.hpp"
#include "forecheck/hardness/impostor/impostor.hpp"
#include "forecheck/hardness/permutation/permutation.hpp"
#include "forecheck/kinds/probabilities/biased.hpp"
#include "forecheck/kinds/probabilities/segment.hpp"
#include "forecheck/reproduce/lab.hpp"
#include "forecheck/stats/numerics/distributions.hpp"

namespace forecheck::reproducing {
namespace {

using namespace hardness;

struct Cheating {
  std::string check;
  double error;  ///< The check's, on the truth.
  std::string pool;
  std::size_t days;
  std::uint64_t trials;
  double slack = 0.1;

  [[nodiscard]] double bound() const { return 1 - error - slack; }
};

/// Theorem 10 and its extensions differ only in the pool. The control is round one, which is the
/// cheater without its training.
void cheat(Lab lab, const char* figure, const Cheating& setup, bool with_control = true) {
  using namespace attacking;
  const Arena arena(make_check(setup.check, kDefaultLevel), make_pool(setup.pool, setup.days),
                    setup.days, lab.seed);
  const auto rounds = static_cast<std::size_t>(rounds_for(setup.slack, arena.pool.size()));
  const Finalists finalists{{.rounds = train(arena, rounds, 1, 0, lab.progress).rounds}};
  const CertificateTally tally =
      Certificate{arena, finalists, arena.pool, lab.progress}.run({0, setup.trials});
  const auto at_worst = [&](std::uint64_t Passes::* count) {
    return Tally{setup.trials, std::ranges::min(tally.natures, {}, count).*count};
  };
  lab.level /= static_cast<double>(arena.pool.size());  // Any nature's interval may miss.
  lab.rate(figure, kAtLeast, setup.bound(), at_worst(&Passes::cheater));
  if (!with_control) return;
  lab.control().rate("the same, without training", kAtLeast, setup.bound(),
                     at_worst(&Passes::first_round));
}

constexpr const char* kOnWorst = "cheater passes, on its worst nature";
constexpr const char* kSpiegelhalter = "spiegelhalter(level=0.05)";

std::string theorem_10(const Lab& lab) {
  cheat(lab, kOnWorst, {kSpiegelhalter, 0.05, "random_markov(order=2, count=128)", 100, 16'000});
  return "Spiegelhalter's test at 5%, over 100 days, on 128 random Markov chains, with a slack of "
         "0.1.";
}

std::string public_state(const Lab& lab) {
  cheat(lab, kOnWorst,
        {"likelihood_ratio(rival=iid(p=1), level=0.2)", 0.2, "public_states(bits=2, count=16)", 3,
         4000, 0.05});
  return "A likelihood-ratio test at 20%, over 3 days, on 16 random natures with 2 bits of state, "
         "with a slack of 0.05.";
}

std::string log_advice(const Lab& lab) {
  cheat(lab, "cheater passes, on its worst machine",
        {"likelihood_ratio(rival=machine(index=135, steps=50), level=0.1)", 0.1,
         "machines(count=16, steps=50, advice=2)", 16, 500});
  std::vector<std::string> natures(128);
  for (std::size_t z = 0; z < natures.size(); ++z) {
    natures[z] = fmt::format("preimage(bits=7, advice={})", z);
  }
  const Cheating secrets{"permutation(bits=7)", kDefaultEpsilon, "[" + join(natures, ", ") + "]",
                         14, 300};
  cheat(lab, "passes Theorem 33's check, at its worst", secrets, /*with_control=*/false);
  lab.control().rate(
      "base_rate passes that check", kAtLeast, secrets.bound(),
      lab.passes({"permutation(bits=7)", "random_preimage(bits=7)", "base_rate", 14}, 1000));
  return "A likelihood-ratio test at 10%, on 16 programs that each hold any 2 bits. Then Theorem "
         "33's own check, with secrets of only 7 bits, so that all fit in the pool. The slack is "
         "0.1.";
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
  lab.control().rate("truth fails, on a fair coin", kAtMost, error,
                     lab.failures({biased, "iid(p=0.5)", "truth", kDays}, kTrials / 100));
  return "1,000 days on which nature is 0.2 from 1/2, and 1,000 that are fixed at random.";
}

/// Its job is to tell which seed passes a check with coins most often. One set of coins cannot.
void try_second_generator(const Lab& lab, std::size_t days) {
  constexpr std::uint64_t kSeeds = 64;
  const Leaning leaning(1, 0.25);
  const Generator generator = required_generator(leaning, days);
  ImpostorSearch search(make_check("independence(spot=true)", kDefaultLevel)(),
                        leaning.forecaster()(), days, lab.seed, lab.progress);
  const auto fresh_passes = [&](std::uint64_t trials) {
    Tally tally{trials, 0};
    for (std::uint64_t trial = 0; trial < trials; ++trial) {
      tally.passed += search.passes({lab.seed, Purpose::kCheck, trial}) ? 1 : 0;
    }
    return tally;
  };
  const double bound = 1 - 1 / static_cast<double>(days);
  search.expand(generator, search.by_seed(generator).value().seed.value());
  lab.rate("passes a check with coins, seeded", kAtLeast, bound, fresh_passes(40'000));

  Tally worst{1, std::numeric_limits<std::uint64_t>::max()};
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    search.expand(generator, seed);
    if (!search.passes(second_generator().front())) continue;
    worst = std::ranges::min(worst, fresh_passes(1000), {}, &Tally::passed);
  }
  lab.control().rate("the worst seed that one set of coins takes", kAtLeast, bound, worst);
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

  try_second_generator(lab, kDays);
  return "A forecast of 1/4 on 256 days, against three tests of independence at 1% each, and then "
         "a fourth that tosses coins. A seed has 16 bits, so days that hold more are dependent.";
}

std::string theorem_29(const Lab& lab) {
  constexpr std::size_t kSegments = 64;
  constexpr std::int64_t kLength = 8000;
  constexpr std::size_t kTrials = 40'000;
  // From the theorem, and not from the code under test: 4 k^(-1/3) + 2 n^(-1/3) is 0.2 + 0.5.
  constexpr double kJustTooFar = 0.71;
  const double error = std::exp(-2 * std::cbrt(kSegments));
  const auto passes = [&](const auto& draw_segment) {
    return reduce_chunks(kTrials, 1000, [&](std::size_t trial, std::size_t end) {
      lab.progress.update("playing", trial, kTrials);
      Tally tally;
      std::vector<Segment> segments(kSegments);
      for (; trial < end; ++trial) {
        RandomStream coins(lab.seed, Purpose::kSource, trial);
        for (Segment& segment : segments) segment = draw_segment(coins);
        tally.merge({1, judge_segments(segments).passed ? 1U : 0U});
      }
      return tally;
    });
  };
  const auto off_by = [&](double offset) {
    return passes([offset](RandomStream& coins) {
      const double truth = 0.02 + 0.25 * coins.uniform();
      return Segment{truth + offset, kLength,
                     static_cast<double>(draw_binomial(coins, kLength, truth))};
    });
  };
  const Tally copied = passes([](RandomStream& coins) {
    return Segment{0.5, kLength, static_cast<double>(kLength * coins.below(2))};
  });
  lab.rate("truth fails", kAtMost, error, {kTrials, kTrials - off_by(0).passed});
  lab.rate("a forecaster 0.71 off passes", kAtMost, error, off_by(kJustTooFar));
  lab.control().rate("truth fails, if trials are copies", kAtMost, error,
                     {kTrials, kTrials - copied.passed});
  lab.control().rate("one only 0.3 off passes", kAtMost, error, off_by(0.3));
  return "64 segments of 8,000 independent trials. Even so, a pass certifies only a distance of "
         "0.7.";
}

std::string theorem_33(const Lab& lab) {
  constexpr std::size_t kBits = 16;
  constexpr std::uint64_t kTrials = 40'000;
  const auto f = std::make_shared<const Permutation>(kBits);
  const std::string hard_on_truth =
      tripping("preimage(advice=12345)",
               "sequence(bits=" + to_text(BitSpan(f->script(12'345)).first(kBits)) + ")");
  lab.rate(kTruthTripped, kAtMost, kDefaultEpsilon,
           lab.failures({"permutation", hard_on_truth, "truth", 2 * kBits}, kTrials));
  lab.rate("a blind guesser passes", kAtMost, std::ldexp(1, -int{kBits}) / kDefaultEpsilon,
           lab.passes({"permutation", "random_preimage", "constant(p=0.1)", 2 * kBits}, kTrials));
  lab.extractions(
      "inverted", [&] { return std::make_unique<PermutationReferee>(f); }, "inverter(mass=0.03)",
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
