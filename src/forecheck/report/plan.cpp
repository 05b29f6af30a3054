#include "forecheck/audit/plan.hpp"

#include <fmt/format.h>

#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

/// Beyond this, a double no longer holds every whole number.
constexpr double kLargestExact = 0x1p53;

std::string count_text(double count) {
  return count < kLargestExact ? with_commas(static_cast<std::uint64_t>(count))
                               : fmt::format("{:.3g}", count);
}

void add_count(Keys& keys, const char* name, std::optional<double> count, bool is_nullable = true) {
  if (count && *count < kLargestExact) {
    keys.add(name, static_cast<std::uint64_t>(*count), {"int", 0, is_nullable});
  } else {
    keys.add(name, count, {"int", 0, is_nullable});
  }
}

struct Teller {
  const PlanResult& result;

  [[nodiscard]] std::string odds() const {
    return fmt::format("{:g}% of the time, at level {:g}", 100 * result.study.power,
                       result.study.level);
  }

  /// For example: "60 to 80 forecasts", or "60 to 80 steps of 50 rows".
  [[nodiscard]] std::string amount() const {
    const std::uint64_t together = result.study.rows_per_step;
    const auto steps = [&](double rows) {
      return count_text(rows / static_cast<double>(together));
    };
    const double least = result.rows_hopeful.value_or(result.rows);
    return fmt::format("{}{} {}", least < result.rows ? steps(least) + " to " : "",
                       steps(result.rows),
                       together == 1 ? "forecasts" : "steps of " + count_of(together, "forecast"));
  }

  [[nodiscard]] std::string timing() const {
    const Study& study = result.study;
    if (study.rows_per_step == 1 && study.lead > 1)
      return fmt::format("This is an approximation, at a lead of {}.", study.lead);
    if (study.rows_per_step == 1) {
      return "This is an approximation, for one row a step or independent rows. Otherwise pass "
             "⟦--rows-per-step⟧ or ⟦--lead⟧.";
    }
    return fmt::format(
        "This is an approximation. It is steps that count, at a lead of {}: more rows in each "
        "would add little. If those are independent, leave out ⟦--rows-per-step⟧.",
        study.lead);
  }

  std::string operator()(const KnowledgeGoal& goal) const {
    return fmt::format(
        "About {}, if they are calibrated and the edge holds.\n"
        "At a base rate of {:g}, forecasts that save {:.4g} on its Brier score (a skill of {:.3g}) "
        "then show knowledge {}.{}\n{}",
        amount(), goal.base_rate, goal.gain, goal.gain / (goal.base_rate * (1 - goal.base_rate)),
        odds(),
        result.rows_hopeful < result.rows
            ? " Plan for the larger number: the smaller is enough only if the forecasts stay near "
              "the base rate, rather than raise occasional alerts."
            : "",
        timing());
  }

  std::string operator()(const ComparisonGoal& goal) const {
    return fmt::format(
        "About {} by each, if the edge holds.\n"
        "An advantage of {:g} in Brier score, with a standard deviation of {:g} a row, is then "
        "shown {}, if you named the better one beforehand. The compare command tests both "
        "directions, and needs about {} forecasts. About {} put it ahead by the usual test.\n{}",
        amount(), goal.advantage, goal.sd, odds(), count_text(*result.rows_two_sided),
        count_text(*result.rows_ahead), timing());
  }

  std::string operator()(const Bias& bias) const {
    return fmt::format(
        "{} forecasts. The paper's own bound asks for {} (Chung, Lui and Pass, Theorem 19).\n"
        "Against fair coin flips, anyone then passes at most {:g}% of the time. The truth fails no "
        "more often, if it is at least {:g} from 1/2 on {:g}% of days.",
        count_text(result.rows), count_text(*result.paper_rows), 100 * result.study.level,
        bias.beta, 100 * bias.alpha);
  }

  std::string operator()(const DistanceGoal& goal) const {
    const auto trials = static_cast<double>(goal.trials);
    const std::string paper =
        std::isinf(*result.paper_rows)
            ? fmt::format("cannot certify that with any number: it needs segments of more than {}",
                          count_text(std::floor(std::pow(4 / goal.distance, 3) * (1 + 1e-12))))
            : fmt::format("asks for {} forecasts", count_text(*result.paper_rows));
    return fmt::format(
        "About {} forecasts, in segments of {}: {} of them.\n"
        "If trials within a segment are independent, the audit then certifies the true "
        "probabilities themselves as within an RMS distance of {:g}, at least {}. Forecasts that "
        "are off need more.\nThe paper's own test (Chung, Lui and Pass, Theorem 29) {}.",
        count_text(result.rows), with_commas(goal.trials), count_text(result.rows / trials),
        goal.distance, odds(), paper);
  }
};

}  // namespace

Document document_of(const PlanResult& result) {
  Document document{"Plan", "", page_only(count_text(result.rows) + " forecasts")};
  document.section().add(std::visit(Teller{result}, result.study.goal));
  return document;
}

void describe(Keys& keys, const PlanResult& result) {
  const Study& study = result.study;
  add_messages(keys, {});
  add_count(keys.about("What is needed. In a comparison, it is for a direction named beforehand."),
            "rows", result.rows, false);
  add_count(keys, "steps", result.rows / static_cast<double>(study.rows_per_step), false);
  add_count(keys.about("For knowledge: the range's smaller end."), "rows_hopeful",
            result.rows_hopeful);
  add_count(keys.about(
                "For a comparison in both directions, as `compare` makes; and for the usual test."),
            "rows_two_sided", result.rows_two_sided);
  add_count(keys, "rows_ahead", result.rows_ahead);
  add_count(keys.about("For the theorems. It is `\"inf\"` if no number is enough."), "paper_rows",
            result.paper_rows);
  keys.about("As given.")
      .add("level", study.level)
      .add("power", when(!std::holds_alternative<Bias>(study.goal), study.power));
}

}  // namespace forecheck::report
