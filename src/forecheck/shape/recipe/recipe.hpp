#pragma once

#include "forecheck/shape/recipe/condition.hpp"
#include "forecheck/shape/recipe/settings.hpp"

namespace forecheck::reading {

/// The numbers that a row may have beside its forecasts. kValue is the outcome, if an amount.
enum Amount : std::uint8_t { kWeight, kSuccesses, kTrials, kValue, kAmountCount };

/// A use for a column, and the names that are usual for it. docs/input.md lists them too.
struct Role {
  std::string_view name;
  std::string_view usual_names;

  [[nodiscard]] bool is_usual(std::string_view column) const {
    return is_among(loose_name(column), usual_names);
  }
  [[nodiscard]] Names columns_in(const Header& header) const {
    Names found = header.names();
    std::erase_if(found, [this](const std::string& column) { return !is_usual(column); });
    return found;
  }
};
inline constexpr Role kTimeRole{"time", "date time timestamp datetime day"};
inline constexpr Role kIssuedRole{"time of issue",
                                  "cutoff issued origin forecast_date reference_date"};
inline constexpr Role kSeriesRole{"series", "unique_id item_id series station location"};
inline constexpr Role kLeadRole{"lead", "horizon lead lead_time h step"};
/// A year or month, without which a column of days gives no order.
inline constexpr Role kPeriodRole{"period", "year yyyy season quarter month mm week"};

inline constexpr double kWrongClass = 2;  ///< It is added to the confidence.

/// How one forecast is made of each row.
struct Formula {
  std::string name;
  std::vector<Names> sums = {};  ///< For each probability given, the columns that add up to it.
  std::optional<double> constant = {};
  bool only_baseline = false;
  bool is_market = false;  ///< Odds, whatever the other formulas are.
  // For an amount, each of `sums` is one column.
  std::optional<Form> form = {};
  std::vector<double> fixed = {};   ///< A distribution's parameters, or NaN for the next column.
  bool is_negated = false;          ///< A value at risk is a loss, and the outcome a gain.
  bool has_extreme_levels = false;  ///< It was given the level 0 or 1, which is left out.
  Column<double> matrix = {};       ///< If it was lent, its one column has places in this.

  /// The numbers that are read from each row.
  [[nodiscard]] std::size_t width() const noexcept {
    if (form) return std::max(sums.size(), fixed.size());
    return sums.size() > 2 ? sums.size() : 1;
  }

  /// In a long file, such a forecast belongs to no one forecaster.
  [[nodiscard]] bool is_shared() const noexcept { return constant || only_baseline; }
};

/// The settings, resolved against the first file's header. A list of no names means not read.
struct Recipe : Settings {
  std::vector<Formula> formulas = {};
  std::optional<std::size_t> baseline_formula = {};  ///< Empty if it must be a forecaster.
  Names outcome = {};
  bool outcome_is_sum = false;
  std::array<Names, kKeyCount> keys = {};
  std::array<Names, kAmountCount> amounts = {};
  Names by = {};
  Names by_in_truth = {};  ///< Those of them that the forecasts lack.
  Names forecaster = {};
  Names predicted = {};
  Names attributes = {};
  Names attributes_elsewhere = {};  ///< Those of them that are for the other file to give.
  std::vector<Condition> conditions = {};
  Names chosen_columns = {};  ///< By their usual names, each for the role beside it.
  Names chosen_roles = {};
  bool sides_are_runners = false;  ///< Then an outcome marks its row, however it is read.
  bool is_by_lead = false;  ///< Groups are by the time less the time of issue, as no column is.
  bool time_was_chosen = false;
  bool issue_was_chosen = false;
  Names passed_over = {};   ///< Usual for a forecast, but a constant was given in their place.
  Names long_periods = {};  ///< Such as a month, which may order the rows more than the time does.
  Names rival_series = {};  ///< Each could be the series.

  void note_chosen(const Names& columns, const Role& role) {
    chosen_columns.insert(chosen_columns.end(), columns.begin(), columns.end());
    chosen_roles.resize(chosen_columns.size(), std::string(role.name));
  }

  [[nodiscard]] bool has(Key key) const noexcept { return !keys[key].empty(); }
  [[nodiscard]] bool has_counts() const noexcept { return outcome_rule.as<Counts>(); }
  /// Scores take counts as weights, so their cost follows the file's rows.
  [[nodiscard]] bool weighs_counts() const noexcept {
    return !for_verdicts() && amounts[kWeight].empty() && min_rows == 0;
  }
  /// Classifiers are each right on other rows. For a comparison their outcomes are all 1, and a
  /// forecast that was wrong is set apart by kWrongClass.
  [[nodiscard]] bool marks_wrong_classes() const noexcept {
    return !predicted.empty() && purpose == ReadFor::kComparison;
  }
  [[nodiscard]] bool has_outcomes_apart() const noexcept {
    return !predicted.empty() && !marks_wrong_classes();
  }
  [[nodiscard]] bool is_amount() const noexcept { return outcome_rule.as<Amounts>(); }
  /// Whether the baseline is made from the outcomes, as no column has its name.
  [[nodiscard]] bool has_naive_baseline() const {
    return is_amount() && !baseline_formula && baseline.as<Rival>() &&
           is_among(baseline.as<Rival>()->name, "naive seasonal_naive");
  }
  [[nodiscard]] bool has_scaled_score() const { return is_among(score, "scaled_wis mase rmsse"); }
  /// Whether an option cannot do without the outcomes that each forecast knew.
  [[nodiscard]] bool needs_history() const {
    return season > 0 || is_by_lead || has_naive_baseline() || has_scaled_score();
  }
  [[nodiscard]] bool wants_history() const { return is_backtest || needs_history(); }
  /// Scores that have their scales need no order, and sorting a large backtest is slow.
  [[nodiscard]] bool keeps_file_order() const {
    return wants_history() && !for_verdicts() && !has(kEvent) && !is_long();
  }
  [[nodiscard]] bool is_binary() const noexcept { return forecasts.as<Probabilities>(); }
  /// Whether two rows could be the sides of one contest.
  [[nodiscard]] bool may_have_sides() const noexcept {
    return is_binary() && !has_counts() && predicted.empty();
  }
  [[nodiscard]] bool has_odds() const noexcept {
    return scale == Scale::kOdds || baseline.as<Market>();
  }
  [[nodiscard]] Scale scale_of(const Formula& formula) const noexcept {
    return formula.is_market ? Scale::kOdds : scale;
  }
  [[nodiscard]] bool is_long() const {
    if (records != Records::kEachFile) return records == Records::kEachFolder;
    return !forecaster.empty() || files.size() > 1;
  }
  /// Each class is hit at its own rate, and knowing that is not knowledge.
  [[nodiscard]] bool classes_are_series() const noexcept {
    return purpose == ReadFor::kVerdicts && order != Order::kCohorts;
  }
  /// Whether verdicts need an order, and nothing has said what it is.
  [[nodiscard]] bool lacks_order() const noexcept {
    return for_verdicts() && order == Order::kTime && !has(kTime);
  }
  /// The key that tells which of an event's forecasts came first.
  [[nodiscard]] Key issue_key() const noexcept { return has(kIssued) ? kIssued : kTime; }
};

/// Recognises the usual names of columns, and those that the settings give.
[[nodiscard]] std::function<bool(std::string_view)> expected_names(const Settings& settings);

[[nodiscard]] bool has_usual_forecast(const Header& header);

/// `truth` is the header of the file of outcomes, or null.
[[nodiscard]] Recipe make_recipe(Settings settings, const Header& header, const Header* truth);

/// B365 for B365H, B365D and B365A.
[[nodiscard]] std::string default_name(const Names& columns);

// Three parts of make_recipe().

/// Those that the settings give, and their labels.
void add_formulas(Recipe& recipe, const Header& header);
/// Finds it among the formulas, or adds it to them if it is a column.
void add_baseline(Recipe& recipe, const Header& header);
/// Settles the rule for outcomes, which has to suit the categories.
void match_classes(Recipe& recipe);

}  // namespace forecheck::reading
