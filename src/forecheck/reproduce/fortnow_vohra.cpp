#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/attack/attack.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/catalog/value.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/hardness/diagonal/diagonal.hpp"
#include "forecheck/hardness/factoring/factoring.hpp"
#include "forecheck/hardness/pspace/verifier.hpp"
#include "forecheck/reproduce/lab.hpp"

namespace forecheck::reproducing {
namespace {

using namespace hardness;

constexpr std::uint64_t kTrials = 40'000;

/// Sums the errors, with their signs turned on days forecast below 1/2. Contrary outcomes add at
/// least 1/2 a day, so no forecaster without coins passes every sequence.
class SignedErrorCheck final : public Check {
 public:
  static constexpr double kMost = 4;

  Verdict judge(Figures& figures, RandomStream& /*coins*/) override {
    const Record& record = figures.record();
    double sum = 0;
    for (std::size_t day = 0; day < record.rows(); ++day) {
      const double p = record.forecasts[day];
      sum += p < 0.5 ? record.outcomes[day] - p : p - record.outcomes[day];
    }
    return {.passed = sum <= kMost, .statistic = sum, .threshold = kMost};
  }
};

std::string theorem_1(const Lab& lab) {
  constexpr std::size_t kDays = 10;
  const double error = std::exp(-2 * std::pow(SignedErrorCheck::kMost, 2) / kDays);  // Hoeffding.
  const AttackResult found =
      attack_sequences([] { return std::make_unique<SignedErrorCheck>(); },
                       {.pool = "sequences", .days = kDays, .slack = 0.02, .seed = lab.seed},
                       lab.progress)
          .value();
  lab.exact("passes, on its worst sequence", kAtLeast, 1 - error, found.pool.worst.cheater);
  lab.control().exact("round one, which has no coins", kAtLeast, 1 - error,
                      found.pool.worst.first_round);
  return fmt::format(
      "All 1,024 sequences of 10 days, and a check of overconfidence that fails the truth with "
      "probability at most {:.3f}. Every forecaster without coins fails it on some sequence.",
      error);
}

std::vector<Played> diagonal_games(const Lab& lab, Opponent nature) {
  Lineup lineup = usual_lineup(lab.seed, lab.progress);
  std::vector<Played> games = challenge_diagonal({}, 1, lineup).games;
  std::erase_if(games, [&](auto& game) { return game.nature != nature || !game.fails_by; });
  return games;
}

/// The sequence's own forecaster is not among those that it was built against.
void fail_an_outsider(const Lab& lab, const std::string& diagonal, std::size_t days) {
  lab.control().exact(
      "one that it was not built against fails", kAtLeast, 1,
      static_cast<double>(lab.failures({diagonal, diagonal, "truth", days}, 1).passed));
}

std::string in_turn(const Lab& lab, Opponent nature) {
  std::vector<std::string> names;
  const std::vector<Played> games = diagonal_games(lab, nature);
  for (const Played& game : games) {
    names.push_back(game.forecaster);
    lab.exact(fmt::format("the day that {} fails", game.forecaster), kAtMost,
              static_cast<double>(*game.fails_by),
              static_cast<double>(game.fails_from.value_or(game.days + 1)));
  }
  const std::string diagonal = "diagonal(against=[" + join(names, ", ") + "])";
  fail_an_outsider(lab, diagonal, games.front().days);
  lab.rate(kTruthTripped, kAtMost, kDefaultEpsilon,
           lab.failures({diagonal, tripping(diagonal, "iid(p=0.02)"), "truth", games.front().days},
                        kTrials));
  return "The sequence built against " + join(names, ", ") + ".";
}

std::string lemma_1(const Lab& lab) { return in_turn(lab, Opponent::kSingle); }
std::string lemma_2(const Lab& lab) { return in_turn(lab, Opponent::kTurns); }

std::string theorem_2(const Lab& lab) {
  const std::vector<Played> games = diagonal_games(lab, Opponent::kMachines);
  const auto late = std::ranges::count_if(
      games, [](auto& game) { return !game.fails_from || game.fails_from > game.fails_by; });
  lab.exact("machines that outlast their bound", kAtMost, 0, static_cast<double>(late));
  const Bits longest = diagonal_of_machines(games.front().days);
  const auto unlike = std::ranges::count_if(games, [&](auto& game) {
    return !std::ranges::equal(diagonal_of_machines(*game.fails_by),
                               BitSpan(longest).first(*game.fails_by));
  });
  lab.exact("lengths at which the sequence differs", kAtMost, 0, static_cast<double>(unlike));
  fail_an_outsider(lab, "diagonal", 50);
  lab.rate(kTruthTripped, kAtMost, kDefaultEpsilon,
           lab.failures({"diagonal", tripping("diagonal"), "truth", 50}, kTrials));
  return fmt::format("The first {} pairs of a program and a linear time limit, over {}.",
                     games.size(), count_of(longest.size(), "day"));
}

/// Draws one probability, and says it every day. One coin decides all of its days.
class RandomConstant final : public Forecaster {
 public:
  void start(std::size_t /*horizon*/, std::size_t /*classes*/, RandomStream coins) override {
    said_ = coins.uniform();
  }
  void expected_forecast(std::span<double> forecast) const override { forecast[0] = said_; }
  void forecast(std::span<double> rows) override { std::ranges::fill(rows, said_); }
  void observe(const ResolvedStep& /*step*/) override {}

 private:
  double said_ = 0;
};

std::string randomized(const Lab& lab) {
  constexpr std::size_t kTapes = 1024;
  const std::size_t days = halvings_below(kDefaultEpsilon / kTapes);
  const Factory<Forecaster> constant = [] { return std::make_unique<RandomConstant>(); };
  const auto passes = [&](const Factory<Forecaster>& make, std::size_t tapes) {
    const Bits sequence = diagonal_by_mixture(Rivals(tapes, make), days, lab.seed, lab.progress);
    const auto check = [&] {
      return diagonal_check([&](std::size_t) { return Bits(sequence); }, kDefaultEpsilon);
    };
    return Game{scripted(sequence), make, check, days, lab.seed}.run(0, 4000);
  };
  const double bound = fresh_tape_bound(days, kTapes, lab.level);
  lab.rate("a random constant passes, with fresh coins", kAtMost, bound, passes(constant, kTapes));
  lab.rate("foster_vohra passes, with fresh coins", kAtMost, bound,
           passes(make_forecaster("foster_vohra").make, kTapes));
  lab.control().rate("built against one set of coins", kAtMost, bound, passes(constant, 1));
  return fmt::format(
      "{} days built against 1,024 sets of coins at once, since the paper's own rule does not "
      "work.",
      days);
}

std::string theorem_3(const Lab& lab) {
  constexpr std::size_t kBits = 24;
  const std::size_t days = factoring_days(kBits, false);
  lab.rate(kTruthTripped, kAtMost, kDefaultEpsilon,
           lab.failures({"factoring", "factorization(number=8051, mass=0.005)", "truth", days},
                        kTrials));
  lab.rate("base_rate passes", kAtMost, kDefaultEpsilon,
           lab.passes({"factoring", "semiprime(bits=24)", "base_rate", days}, kTrials));
  lab.extractions(
      "factored", [] { return std::make_unique<FactoringReferee>(); }, "factorer(mass=0.03)",
      [&](RandomStream& coins) {
        const Factors primes = random_semiprime(kBits, coins);
        return Riddle{factoring_question(primes[0] * primes[1]), days,
                      [primes](const Bits& answer) { return answer == factoring_answer(primes); }};
      });
  return "Products of two random primes, of 24 bits. The passing forecaster gives the factors a "
         "chance of only 0.03.";
}

/// By trying every assignment, so that it owes nothing to the prover.
bool value_of(const Formula& formula, std::size_t variable = 0, std::uint64_t assignment = 0) {
  if (variable == formula.variables()) {
    return std::ranges::all_of(formula.clauses, [&](const Clause& clause) {
      return std::ranges::any_of(
          clause, [&](Literal l) { return ((assignment >> l.variable) % 2 == 1) != l.negated; });
    });
  }
  const bool low = value_of(formula, variable + 1, assignment);
  const bool high = value_of(formula, variable + 1, assignment | std::uint64_t{1} << variable);
  return formula.universal[variable] == 1 ? low && high : low || high;
}

std::string theorem_4(const Lab& lab) {
  const auto draw = [](RandomStream& coins) { return random_formula(4, 4, 2, 0.4, coins); };
  RandomStream coins(lab.seed, Purpose::kShuffle);
  const Formula formula = draw(coins);
  const std::string source = catalog::write_spec({.text = to_qdimacs(formula)});
  const std::string honest = "proof(source=" + source + ")";
  const std::string liar = "proof(source=" + source + ", liar=true)";
  const std::size_t days = pspace_days(formula);
  const double error =
      kDefaultEpsilon + static_cast<double>(Schedule(formula).total_degree()) * kForeseenChallenge;
  lab.rate(kTruthTripped, kAtMost, error,
           lab.failures({"pspace", tripping(honest, liar), "truth", days}, kTrials / 2));
  lab.rate("base_rate passes", kAtMost, kDefaultEpsilon,
           lab.passes({"pspace", honest, "base_rate", days}, 2000));
  lab.exact("the prover's failures, on 2,000 lucky liars", kAtMost, 0,
            static_cast<double>(lab.failures({"pspace", liar, "prover", days}, 2000).passed));
  lab.extractions(
      "decided", [] { return std::make_unique<Verifier>(); }, "prover(mass=0.03)",
      [&](RandomStream& own) {
        const Formula posed = draw(own);
        return Riddle{
            encode(posed), pspace_days(posed),
            [value = value_of(posed)](const Bits& proof) { return (proof.front() == 1) == value; }};
      });
  return "Random formulas of 4 variables, checked by brute force. The passing forecaster gives "
         "the proof a chance of only 0.03.";
}

constexpr std::array<Experiment, 7> kFortnowVohra = {{
    {"fv-1", "Fortnow and Vohra, Theorem 1 (Sandroni)",
     "If a check passes the truth, some forecaster with coins and no knowledge passes it as often, "
     "on every sequence.",
     theorem_1},
    {"fv-lemma-1", "Fortnow and Vohra, Lemma 1",
     "A check that can run a forecaster can fail it, and still pass the truth.", lemma_1},
    {"fv-lemma-2", "Fortnow and Vohra, Lemma 2",
     "One sequence does that for several forecasters at once.", lemma_2},
    {"fv-2", "Fortnow and Vohra, Theorem 2",
     "One endless sequence does it for every forecaster within a time limit.", theorem_2},
    {"fv-randomized", "Fortnow and Vohra, end of section 3",
     "Tossing coins does not save a forecaster from that.", randomized},
    {"fv-3", "Fortnow and Vohra, Theorem 3",
     "A quick check passes the truth, and whoever passes it without knowledge can factor.",
     theorem_3},
    {"fv-4", "Fortnow and Vohra, Theorem 4",
     "A quick check passes the truth, and whoever passes it without knowledge can solve any "
     "problem in PSPACE.",
     theorem_4},
}};

}  // namespace

std::span<const Experiment> fortnow_vohra() { return kFortnowVohra; }

}  // namespace forecheck::reproducing
