#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/hardness/result.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

using Games = std::vector<Played>;

std::string abridged(const std::string& digits, std::string_view unit) {
  constexpr std::size_t kLongest = 64;
  if (digits.size() <= kLongest) return digits;
  return fmt::format("{}... ({})", digits.substr(0, kLongest - 16), count_of(digits.size(), unit));
}

std::string chance_text(double log_mass) {
  if (std::isinf(log_mass) || log_mass > -20) return fmt::format("{:.3g}", std::exp(log_mass));
  return fmt::format("10^{:.0f}", log_mass / std::numbers::ln10);
}

std::string result_text(const Played& played) {
  if (played.trials == 1) return played.passed == 1 ? "pass" : "FAIL";
  return fmt::format("passed {} of {}", with_commas(played.passed), with_commas(played.trials));
}

Table games_table(const Games& games) {
  static constexpr std::array kRoles = {"knows nature", "computes", "knows nothing", "yours"};
  Table table;
  const auto add_if_any = [&](const char* heading, auto figure, const auto& text_of) {
    if (std::ranges::none_of(games, [&](const Played& p) { return (p.*figure).has_value(); }))
      return;
    table.add(heading, games,
              [&](const Played& p) { return p.*figure ? text_of(*(p.*figure)) : "-"; });
  };
  table.add("forecaster", games, [](const Played& p) { return p.forecaster; });
  table.add("kind", games,
            [](const Played& p) { return kRoles.at(static_cast<std::size_t>(p.role)); });
  table.add("result", games, result_text);
  add_if_any("chance it gave", &Played::log_mass, chance_text);
  add_if_any("fails from day", &Played::fails_from, with_commas);
  add_if_any("must by", &Played::fails_by, with_commas);
  return table;
}

std::string truth_text(double error) {
  return fmt::format("True forecasts fail with probability at most {:.3g}, whatever nature does.",
                     error);
}

std::string days_text(const Games& games) { return count_of(games.front().days, "day"); }

std::string machines_text(const Games& games) {
  if (games.size() < 2) return "";
  const Games machines(games.begin() + 1, games.end());  // The first is the truth.
  const auto in_time = std::ranges::count_if(machines, [](const Played& played) {
    return played.fails_from && played.fails_from <= played.fails_by;
  });
  return fmt::format(
      "Against every program of a small machine, under every linear time limit, in turn (Theorem "
      "2). In {} the first {} have had turns enough, and {} of them failed in time. The truth {}.",
      days_text(games), with_commas(machines.size()), in_time,
      games.front().passed == 1 ? "passed" : "FAILED");
}

std::string dependence_text(const Dependence& sample, const ImpostorFacts& facts) {
  return fmt::format(
      "The check accepted {} of {}. Taken one by one, their days hold {:.0f} bits of randomness, "
      "and a seed has {}. {}",
      with_commas(sample.accepted_seeds), count_of(sample.sampled_seeds, "random seed"),
      sample.entropy_of_days, facts.seed_bits,
      sample.entropy_of_days > static_cast<double>(facts.seed_bits)
          ? "So a random accepted seed gives days that are far from independent, and this check "
            "cannot tell."
          : "That is too little to show that the days depend on each other.");
}

/// Tells the story of each challenge.
class Story {
 public:
  Story(const ChallengeResult& result, Document& document)
      : result_(result), headline_(document.headline), section_(document.section()) {}

  void operator()(const FactoringFacts& facts) {
    const auto* const primes = std::get_if<std::vector<std::string>>(&result_.answer);
    headline_ = primes == nullptr
                    ? "NOT FACTORED  " + abridged(facts.number, "digit")
                    : fmt::format("FACTORED  {} = {}", facts.number, join(*primes, " x "));
    add_extraction();
    if (facts.gave_up) {
      add_under("The forecaster factorer gave up after {} s; ⟦--deadline⟧ gives it longer.",
                facts.seconds);
    }
    if (result_.games.empty()) {
      add("No game was played, since nature could not factor the number either.");
      return;
    }
    add("Nature spells out this number of {} and then its prime factors, one bit a "
        "day, in a game of {}. {}",
        count_of(facts.bits, "bit"), days_text(result_.games), rule("the factors"));
    add_guessing_games();
    add("{} But whoever passes on every number can be used to factor, so passing without knowledge "
        "is as hard as factoring (Fortnow and Vohra, Theorem 3).",
        truth_text(*result_.epsilon));
  }

  void operator()(const PspaceFacts& facts) {
    const bool* const value = std::get_if<bool>(&result_.answer);
    const char* const known = value != nullptr && *value ? "TRUE" : "FALSE";
    headline_ =
        fmt::format("{}  {}: {}, {}", value == nullptr ? "UNKNOWN" : known, printable(facts.file),
                    count_of(facts.variables, "variable"), count_of(facts.clauses, "clause"));
    add_extraction();
    if (value != nullptr) {
      add_under("The chance that a wrong value gets so far is at most {:.2g}.", facts.answer_error);
    }
    add("Nature spells out the formula, one bit a day, and then a proof of its value: {} of a "
        "reply and a random challenge, {} in all. {}",
        count_of(facts.rounds, "round"), days_text(result_.games), rule("the replies"));
    add_games(against(Opponent::kQuestion));
    if (const Games lied_to = against(Opponent::kLuckyLiar); !lied_to.empty()) {
      add("Next, nature lies about the value, and rigs one challenge so that the proof goes "
          "through. A forecaster that gave the lie no chance still passes, if it saw the rigged "
          "challenge coming.");
      add_games(lied_to);
    }
    add("{} But whoever passes on every formula can be used to decide them, and so to solve any "
        "problem in PSPACE (Fortnow and Vohra, Theorem 4).",
        truth_text(facts.truth_error));
  }

  void operator()(const PermutationFacts& facts) {
    const auto* const preimage = std::get_if<std::string>(&result_.answer);
    headline_ =
        (preimage == nullptr ? "NOT INVERTED  f(z) = " : "INVERTED  f(" + *preimage + ") = ") +
        abridged(facts.image, "digit");
    add_extraction();
    if (!facts.invertible) add_under("The forecaster inverter does not try numbers this large.");
    add("f shuffles the numbers of {}, by powers of {} modulo {}. It is quick to apply, and "
        "believed hard to undo when large. Nature holds a secret z, and spells out f(z) and then "
        "z, one bit a day, in a game of {}. {}",
        count_of(facts.bits, "bit"), facts.generator, abridged(facts.prime, "digit"),
        days_text(result_.games), rule("z"));
    add_guessing_games();
    add("{} But whoever passes without the secret can be used to undo f (Chung, Lui and Pass, "
        "Theorem 33).",
        truth_text(*result_.epsilon));
  }

  void operator()(const DiagonalFacts& facts) {
    const auto add_against = [&](Opponent nature, const char* lead) {
      add_sequence(lead, facts.sequences.at(nature), nature);
    };
    const Games mixed = against(Opponent::kMixture);
    const bool none = std::ranges::all_of(
        mixed, [](const Played& p) { return p.role == Role::kTruth || p.passed == 0; });
    headline_ = fmt::format(
        "{}  on the sequence {}, {} passed", none ? "DEFEATED" : "NOT ALWAYS DEFEATED",
        std::get<std::string>(result_.answer), none ? "only the truth" : "more than the truth");
    add("A check that can run a forecaster can build the sequence that it least expects, a day at "
        "a time, and nature can emit just that. {} {} So nobody passes, without knowledge, a check "
        "that can out-compute them (Fortnow and Vohra, section 3).",
        rule("that sequence"), truth_text(*result_.epsilon));
    add_against(Opponent::kSingle, "Against one forecaster, every day (Lemma 1)");
    add_against(Opponent::kTurns, "Against several, in turn (Lemma 2)");
    section_.add(machines_text(against(Opponent::kMachines)));
    add_against(Opponent::kMixture,
                "Against their total probability, which holds even if they toss coins");
    if (std::ranges::none_of(mixed, [](const Played& p) { return p.trials > 1; })) return;
    add("That was built against {} of coins for each randomized forecaster. With 99.9% confidence, "
        "fresh coins pass with probability at most {:.2g}. The two lemmas promise nothing of such "
        "a forecaster.",
        count_of(facts.tapes, "set"), facts.fresh_tape_bound);
  }

  void operator()(const ImpostorFacts& facts) {
    add_impostor_headline(facts);
    const Played own = against(Opponent::kOwnNature).front();
    add("When each of {} really is drawn from the forecasts of {}, it passes {} of {}. An impostor "
        "is a nature that emits one passing sequence with certainty: the same forecasts are then "
        "far from the truth, yet the record looks the same (Chung, Lui and Pass, Theorem 26).",
        count_of(own.days, "day"), own.forecaster, with_commas(own.passed),
        count_of(own.trials, "game"));
    if (!facts.by_advice) return;
    add_impostor("By sampling until one passes, on try " + with_commas(facts.by_advice->tries),
                 *facts.by_advice, Opponent::kAdvice);
    if (facts.seed_bits == 0) return;
    if (!facts.by_seed) {
      add("No impostor was found among the first {} of a generator's {}-bit seeds.",
          with_commas(facts.most_seeds), facts.seed_bits);
      return;
    }
    add_impostor(
        fmt::format("Without any coins, from seed {} of a fixed generator", *facts.by_seed->seed),
        *facts.by_seed, Opponent::kBestSeed);
    if (facts.dependence) section_.add(dependence_text(*facts.dependence, facts));
  }

 private:
  template <class... Args>
  void add(fmt::format_string<Args...> words, Args&&... args) {
    section_.add(fmt::format(words, std::forward<Args>(args)...));
  }
  template <class... Args>
  void add_under(fmt::format_string<Args...> words, Args&&... args) {
    section_.add(fmt::format(words, std::forward<Args>(args)...), Spacing::kUnder);
  }
  void add_games(const Games& games) {
    if (!games.empty()) section_.add(games_table(games), Spacing::kInset);
  }

  [[nodiscard]] Games against(Opponent nature) const {
    Games games = result_.games;
    std::erase_if(games, [nature](const Played& played) { return played.nature != nature; });
    return games;
  }

  [[nodiscard]] std::string rule(std::string_view answer) const {
    return fmt::format("The check fails a forecaster that gave {} a chance below {:.3g}.", answer,
                       *result_.epsilon);
  }

  void add_extraction() {
    const Extracted& extractor = *result_.extractor;
    if (std::holds_alternative<std::monostate>(result_.answer)) {
      add_under("None of {} drawn from the forecasts of {} was valid.",
                count_of(extractor.trials, "answer"), extractor.forecaster);
    } else {
      add_under("Drawn from the forecasts of {} alone, on try {} of {}, and verified.",
                extractor.forecaster, with_commas(extractor.trials),
                with_commas(extractor.most_trials));
    }
  }

  void add_guessing_games() {
    add_games(result_.games);
    const auto guessed = [](const Played& p) { return p.role == Role::kIgnorant && p.passed > 0; };
    if (std::ranges::any_of(result_.games, guessed)) {
      add("This answer is easy enough to guess, so a pass says little.");
    }
  }

  void add_sequence(const std::string& lead, const std::string& days, Opponent nature) {
    add("{}:", lead);
    add_under("{}", abridged(days, "day"));
    add_games(against(nature));
  }

  void add_impostor(const std::string& lead, const Impostor& found, Opponent nature) {
    add_sequence(lead, found.sequence, nature);
    section_.add("The forecasts are " + decimals(found.distance, 3) + " from the truth on average.",
                 Spacing::kInset);
    if (against(nature).back().trials == 1 && found.pass_lower == 1) return;
    add_under("With 99.9% confidence, they pass with probability at least {}.",
              decimals(std::floor(1000 * found.pass_lower) / 1000, 3));
  }

  void add_impostor_headline(const ImpostorFacts& facts) {
    headline_ = "NO IMPOSTOR FOUND  for " + facts.check;
    if (!facts.by_advice) {
      add_under(
          "The check failed these forecasts even when they were true, so the theorem does not "
          "apply. That says nothing of other forecasts. {}",
          facts.undefined);
      return;
    }
    const Impostor& best = *facts.best();
    const std::string distance = decimals(best.distance, 3);
    if (!best.is_far()) {
      add_under(
          "These forecasts are nearly certain, so the sequences drawn from them are only {} from "
          "them on average.",
          distance);
    } else if (!best.counts()) {
      headline_ = "IMPOSTOR NOT CERTIFIED  for " + facts.check;
      add_under("The forecasts were not shown to pass even half the time on it.");
    } else {
      headline_ =
          fmt::format("IMPOSTOR FOUND  {} passes forecasts that are {} from the truth on average",
                      facts.check, distance);
      if (best.vacuous)
        add_under("The check itself calls this pass vacuous: it claims nothing by it.");
    }
  }

  const ChallengeResult& result_;
  std::string& headline_;
  Section& section_;
};

}  // namespace

Document document_of(const ChallengeResult& result) {
  Document document{.kind = "Challenge", .diagnostics = result.diagnostics};
  std::visit(Story(result, document), result.facts);
  return document;
}

}  // namespace forecheck::report
