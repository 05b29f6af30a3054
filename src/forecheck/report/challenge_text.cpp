#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "forecheck/core/text.hpp"
#include "forecheck/report/challenge.hpp"
#include "forecheck/report/layout.hpp"
#include "forecheck/report/numbers.hpp"

namespace forecheck {
namespace {

using Games = std::vector<Played>;

std::string paragraph(const std::string& text) { return "\n" + wrapped(text); }
std::string detail(const std::string& text) { return wrapped(text, "  "); }

std::string abridged(const std::string& digits, std::string_view unit) {
  constexpr std::size_t kLongest = 64;
  if (digits.size() <= kLongest) return digits;
  return fmt::format("{}... ({})", digits.substr(0, kLongest - 16), count_of(digits.size(), unit));
}

std::string chance_text(std::optional<double> log_mass) {
  if (!log_mass) return "-";
  if (std::isinf(*log_mass) || *log_mass > -20) return fmt::format("{:.3g}", std::exp(*log_mass));
  return fmt::format("10^{:.0f}", *log_mass / std::numbers::ln10);
}

std::string result_text(const Played& played) {
  if (played.trials == 1) return played.passed == 1 ? "pass" : "FAIL";
  return fmt::format("passed {} of {}", with_commas(played.passed), with_commas(played.trials));
}

Games games_against(const ChallengeResult& result, Opponent nature) {
  Games games;
  std::ranges::copy_if(result.games, std::back_inserter(games),
                       [nature](const Played& played) { return played.nature == nature; });
  return games;
}

template <class Row>
void add_column(TextTable& table, const std::vector<Row>& rows, const char* heading,
                std::string (*cell)(const Row&)) {
  std::vector<std::string> cells;
  cells.reserve(rows.size());
  for (const Row& row : rows) cells.push_back(cell(row));
  if (std::ranges::count(cells, "-") < std::ssize(cells)) table.add_column(heading, cells);
}

std::string day_text(std::optional<std::size_t> day) { return day ? with_commas(*day) : "-"; }

std::string games_table(const Games& games) {
  if (games.empty()) return "";
  static constexpr std::array kRoles = {"knows nature", "computes", "knows nothing", "yours"};
  TextTable table;
  add_column<Played>(table, games, "forecaster", [](auto& p) { return p.forecaster; });
  add_column<Played>(table, games, "kind", [](auto& p) -> std::string {
    return kRoles.at(static_cast<std::size_t>(p.role));
  });
  add_column<Played>(table, games, "result", result_text);
  add_column<Played>(table, games, "chance it gave",
                     [](auto& p) { return chance_text(p.log_mass); });
  add_column<Played>(table, games, "fails from day",
                     [](auto& p) { return day_text(p.fails_from); });
  add_column<Played>(table, games, "must by", [](auto& p) { return day_text(p.fails_by); });
  return "\n" + table.render("  ");
}

std::string extractor_text(const ChallengeResult& result) {
  const Extracted& extractor = *result.extractor;
  if (std::holds_alternative<std::monostate>(result.answer)) {
    return detail(fmt::format("None of {} drawn from the forecasts of {} was valid.",
                              count_of(extractor.trials, "answer"), extractor.forecaster));
  }
  return detail(fmt::format("Drawn from the forecasts of {} alone, on try {} of {}, and verified.",
                            extractor.forecaster, with_commas(extractor.trials),
                            with_commas(extractor.most_trials)));
}

std::string rule_text(const ChallengeResult& result, std::string_view answer) {
  return fmt::format("The check fails a forecaster that gave {} a chance below {:.3g}.", answer,
                     *result.epsilon);
}

std::string truth_text(double error) {
  return fmt::format("True forecasts fail with probability at most {:.3g}, whatever nature does.",
                     error);
}

std::string guessing_text(const Games& games) {
  const auto guessed = [](const Played& p) { return p.role == Role::kIgnorant && p.passed > 0; };
  if (std::ranges::none_of(games, guessed)) return "";
  return paragraph("This answer is easy enough to guess, so a pass says little.");
}

std::string days_text(const Games& games) { return count_of(games.front().days, "day"); }

std::string text_of(const FactoringFacts& facts, const ChallengeResult& result) {
  const auto* const primes = std::get_if<std::vector<std::string>>(&result.answer);
  std::string out = primes == nullptr
                        ? "NOT FACTORED  " + abridged(facts.number, "digit") + "\n"
                        : fmt::format("FACTORED  {} = {}\n", facts.number, join(*primes, " x "));
  out += extractor_text(result);
  if (facts.gave_up) {
    out += detail(fmt::format(
        "The forecaster factorer gave up after {} s; --deadline gives it longer.", facts.seconds));
  }
  if (result.games.empty()) {
    return out + paragraph("No game was played, since nature could not factor the number either.");
  }
  return out +
         paragraph(fmt::format("Nature spells out this number of {} and then its prime factors, "
                               "one bit a day, in a game of {}. {}",
                               count_of(facts.bits, "bit"), days_text(result.games),
                               rule_text(result, "the factors"))) +
         games_table(result.games) + guessing_text(result.games) +
         paragraph(truth_text(*result.epsilon) +
                   " But whoever passes on every number can be used to factor, so passing without "
                   "knowledge is as hard as factoring (Fortnow and Vohra, Theorem 3).");
}

std::string liar_text(const Games& games) {
  if (games.empty()) return "";
  return paragraph(
             "Next, nature lies about the value, and rigs one challenge so that the proof goes "
             "through. A forecaster that gave the lie no chance still passes, if it saw the rigged "
             "challenge coming.") +
         games_table(games);
}

std::string text_of(const PspaceFacts& facts, const ChallengeResult& result) {
  const bool* const value = std::get_if<bool>(&result.answer);
  const char* const headline = value == nullptr ? "UNKNOWN" : (*value ? "TRUE" : "FALSE");
  std::string out =
      fmt::format("{}  {}: {}, {}\n", headline, printable(facts.file),
                  count_of(facts.variables, "variable"), count_of(facts.clauses, "clause")) +
      extractor_text(result);
  if (value != nullptr) {
    out += detail(fmt::format("The chance that a wrong value gets so far is at most {:.2g}.",
                              facts.answer_error));
  }
  return out +
         paragraph(fmt::format(
             "Nature spells out the formula, one bit a day, and then a proof of its value: {} of a "
             "reply and a random challenge, {} in all. {}",
             count_of(facts.rounds, "round"), days_text(result.games),
             rule_text(result, "the replies"))) +
         games_table(games_against(result, Opponent::kQuestion)) +
         liar_text(games_against(result, Opponent::kLuckyLiar)) +
         paragraph(truth_text(facts.truth_error) +
                   " But whoever passes on every formula can be used to decide them, and so to "
                   "solve any problem in PSPACE (Fortnow and Vohra, Theorem 4).");
}

std::string text_of(const PermutationFacts& facts, const ChallengeResult& result) {
  const auto* const preimage = std::get_if<std::string>(&result.answer);
  std::string out =
      preimage == nullptr
          ? "NOT INVERTED  f(z) = " + abridged(facts.image, "digit") + "\n"
          : fmt::format("INVERTED  f({}) = {}\n", *preimage, abridged(facts.image, "digit"));
  out += extractor_text(result);
  if (!facts.invertible) out += detail("The forecaster inverter does not try numbers this large.");
  return out +
         paragraph(fmt::format(
             "f shuffles the numbers of {}, by powers of {} modulo {}. It is quick to apply, and "
             "believed hard to undo when large. Nature holds a secret z, and spells out f(z) and "
             "then z, one bit a day, in a game of {}. {}",
             count_of(facts.bits, "bit"), facts.generator, abridged(facts.prime, "digit"),
             days_text(result.games), rule_text(result, "z"))) +
         games_table(result.games) + guessing_text(result.games) +
         paragraph(truth_text(*result.epsilon) +
                   " But whoever passes without the secret can be used to undo f (Chung, Lui and "
                   "Pass, Theorem 33).");
}

std::string machines_text(const Games& games) {
  if (games.size() < 2) return "";
  const Games machines(games.begin() + 1, games.end());  // The first is the truth.
  const auto in_time = std::ranges::count_if(machines, [](const Played& played) {
    return played.fails_from && played.fails_from <= played.fails_by;
  });
  return paragraph(fmt::format(
      "Against every program of a small machine, under every linear time limit, in turn (Theorem "
      "2). In {} the first {} have had turns enough, and {} of them failed in time. The truth {}.",
      days_text(games), with_commas(machines.size()), in_time,
      games.front().passed == 1 ? "passed" : "FAILED"));
}

std::string text_of(const DiagonalFacts& facts, const ChallengeResult& result) {
  const auto section = [&](Opponent nature, const std::string& lead) {
    const auto found = std::ranges::find(facts.sequences, nature, [](auto& s) { return s.first; });
    return paragraph(lead + ":") + detail(abridged(found->second, "day")) +
           games_table(games_against(result, nature));
  };
  const Games mixed = games_against(result, Opponent::kMixture);
  const bool none = std::ranges::all_of(
      mixed, [](const Played& p) { return p.role == Role::kTruth || p.passed == 0; });
  const bool coins = std::ranges::any_of(mixed, [](const Played& p) { return p.trials > 1; });
  return fmt::format("{}  on the sequence {}, {} passed\n",
                     none ? "DEFEATED" : "NOT ALWAYS DEFEATED",
                     std::get<std::string>(result.answer),
                     none ? "only the truth" : "more than the truth") +
         paragraph(fmt::format(
             "A check that can run a forecaster can build the sequence that it least expects, a "
             "day at a time, and nature can emit just that. {} {} So nobody passes, without "
             "knowledge, a check that can out-compute them (Fortnow and Vohra, section 3).",
             rule_text(result, "that sequence"), truth_text(*result.epsilon))) +
         section(Opponent::kSingle, "Against one forecaster, every day (Lemma 1)") +
         section(Opponent::kTurns, "Against several, in turn (Lemma 2)") +
         machines_text(games_against(result, Opponent::kMachines)) +
         section(Opponent::kMixture,
                 "Against their total probability, which holds even if they toss coins") +
         (coins ? paragraph(fmt::format(
                      "That was built against {} of coins for each randomized forecaster. With "
                      "99.9% confidence, fresh coins pass with probability at most {:.2g}. The two "
                      "lemmas promise nothing of such a forecaster.",
                      count_of(facts.tapes, "set"), facts.fresh_tape_bound))
                : "");
}

std::string impostor_text(const Impostor& found, const Games& games, const std::string& lead) {
  std::string out = paragraph(lead + ":") + detail(abridged(found.sequence, "day")) +
                    games_table(games) + "\n" +
                    detail(fmt::format("The forecasts are {} from the truth on average.",
                                       decimals(found.distance, 3)));
  if (games.back().trials == 1 && found.pass_lower == 1) return out;
  return out + detail(fmt::format("With 99.9% confidence, they pass with probability at least {}.",
                                  decimals(std::floor(1000 * found.pass_lower) / 1000, 3)));
}

std::string seeds_text(const ImpostorFacts& facts, const ChallengeResult& result) {
  if (facts.seed_bits == 0) return "";
  if (!facts.by_seed) {
    return paragraph(
        fmt::format("No impostor was found among the first {} of a generator's {}-bit seeds.",
                    with_commas(facts.most_seeds), facts.seed_bits));
  }
  std::string out = impostor_text(
      *facts.by_seed, games_against(result, Opponent::kSeed),
      fmt::format("Without any coins, from seed {} of a fixed generator", *facts.by_seed->seed));
  if (!facts.dependence) return out;
  const Dependence& sample = *facts.dependence;
  const bool dependent = sample.entropy_of_days > static_cast<double>(facts.seed_bits);
  return out +
         paragraph(fmt::format(
             "The check accepted {} of {}. Taken one by one, their days hold {:.0f} bits of "
             "randomness, and a seed has {}. {}",
             with_commas(sample.accepted_seeds), count_of(sample.sampled_seeds, "random seed"),
             sample.entropy_of_days, facts.seed_bits,
             dependent ? "So a random accepted seed gives days that are far from independent, and "
                         "this check cannot tell."
                       : "That is too little to show that the days depend on each other."));
}

std::string impostor_headline(const Impostor& best, const std::string& check) {
  const std::string distance = decimals(best.distance, 3);
  if (!best.is_far()) {
    return fmt::format("NO IMPOSTOR FOUND  for {}\n", check) +
           detail("These forecasts are nearly certain, so the sequences drawn from them are only " +
                  distance + " from them on average.");
  }
  if (!best.counts()) {
    return fmt::format("IMPOSTOR NOT CERTIFIED  for {}\n", check) +
           detail("The forecasts were not shown to pass even half the time on it.");
  }
  return fmt::format("IMPOSTOR FOUND  {} passes forecasts that are {} from the truth on average\n",
                     check, distance) +
         (best.vacuous
              ? detail("The check itself calls this pass vacuous: it claims nothing by it.")
              : "");
}

std::string text_of(const ImpostorFacts& facts, const ChallengeResult& result) {
  const Played own = games_against(result, Opponent::kOwnNature).front();
  const std::string story = paragraph(fmt::format(
      "When each of {} really is drawn from the forecasts of {}, it passes {} of {}. An impostor "
      "is a nature that emits one passing sequence with certainty: the same forecasts are then far "
      "from the truth, yet the record looks the same (Chung, Lui and Pass, Theorem 26).",
      count_of(own.days, "day"), own.forecaster, with_commas(own.passed),
      count_of(own.trials, "game")));
  if (!facts.by_advice) {
    return fmt::format("NO IMPOSTOR FOUND  for {}\n", facts.check) +
           detail(
               "The check failed these forecasts even when they were true, so the theorem does not "
               "apply. That says nothing of other forecasts. " +
               facts.undefined) +
           story;
  }
  return impostor_headline(*facts.best(), facts.check) + story +
         impostor_text(*facts.by_advice, games_against(result, Opponent::kAdvice),
                       fmt::format("By sampling until one passes, on try {}",
                                   with_commas(facts.by_advice->tries))) +
         seeds_text(facts, result);
}

std::string figure_text(double value) { return fmt::format("{:.4g}", value); }

std::string text_of(const ReproducedResult& result) {
  const std::vector<Finding>& rows = result.findings;
  TextTable table;
  add_column<Finding>(table, rows, "", [](auto& f) { return f.figure; });
  add_column<Finding>(table, rows, "bound", [](auto& f) {
    return (f.side == Finding::Side::kAtLeast ? ">= " : "<= ") + figure_text(f.bound);
  });
  add_column<Finding>(table, rows, "measured", [](auto& f) { return figure_text(f.measured); });
  add_column<Finding>(table, rows, "interval", [](auto& f) -> std::string {
    if (f.trials == 0) return "exact";
    return figure_text(f.interval.lower) + " to " + figure_text(f.interval.upper);
  });
  add_column<Finding>(table, rows, "",
                      [](auto& f) -> std::string { return f.holds() ? "ok" : "NO"; });
  const char* const otherwise =
      std::ranges::any_of(rows, &Finding::refuted) ? "FAILS" : "NOT SHOWN";
  return fmt::format("\n{}  {} ({})\n", result.holds() ? "HOLDS" : otherwise, result.source,
                     result.name) +
         wrapped(result.claim, "  Claim: ") + wrapped(result.experiment, "  Tried: ") +
         table.render("  ");
}

}  // namespace

std::string to_text(const ChallengeResult& result) {
  return std::visit([&](const auto& facts) { return text_of(facts, result); }, result.facts);
}

std::string to_text(const Reproduction& result) {
  std::string out = wrapped(fmt::format(
      "{} of {} held, in simulated games played just now. Intervals are {:g}% Clopper-Pearson, and "
      "a figure holds only if its whole interval respects the bound. An experiment illustrates a "
      "theorem at one size; it does not prove it.",
      std::ranges::count_if(result.results, &ReproducedResult::holds),
      count_of(result.results.size(), "result"), 100 * (1 - result.level)));
  for (const ReproducedResult& each : result.results) out += text_of(each);
  return out;
}

}  // namespace forecheck
