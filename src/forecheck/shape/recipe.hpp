#pragma once

#include "forecheck/core/stated.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/options/record.hpp"
#include "forecheck/shape/condition.hpp"
#include "forecheck/shape/read_for.hpp"

namespace forecheck::reading {

/// What a row's cells may identify.
enum Key : std::uint8_t {
  kTime,
  kIssued,  ///< Or the lead, whose longest ranks first.
  kEvent,
  kCategory,
  kSegment,
  kSide,
  kSeries,
  kTruthGroup,  ///< The columns of a group that only the truth file has.
  kWholeEvent,  ///< Set aside while the truth is joined on part of it.
  kNamed,       ///< The outcome's own cell, under kNameOrMark.
  kRunners,     ///< No cell, but how many categories a forecast listed.
  kPart,        ///< A quantile's level, or a member's name.
  kKeyCount
};
/// The numbers that a row may have beside its forecasts. kValue is the outcome, if an amount.
enum Amount : std::uint8_t { kWeight, kSuccesses, kTrials, kValue, kAmountCount };

/// A use for a column, and the names that are usual for it. docs/input.md lists them too.
struct Role {
  std::string_view name;
  std::string_view usual_names;

  [[nodiscard]] bool is_usual(std::string_view column) const;
};
inline constexpr Role kIssuedRole{"time of issue",
                                  "cutoff issued origin forecast_date reference_date"};
inline constexpr Role kSeriesRole{"series", "unique_id item_id series station location"};
inline constexpr Role kLeadRole{"lead", "horizon lead lead_time h step"};
/// A year or month, without which a column of days gives no order.
inline constexpr Role kPeriodRole{"period", "year yyyy season quarter month mm week"};

/// How one forecast is made of each row.
struct Formula {
  std::string name;
  std::vector<Names> sums = {};  ///< For each probability given, the columns that add up to it.
  std::optional<double> constant = {};
  bool only_baseline = false;
  bool is_market = false;  ///< Odds, whatever the other formulas are.
  // For an amount, each of `sums` is one column.
  std::optional<Form> form = {};
  std::vector<double> fixed = {};  ///< A distribution's parameters, or NaN for the next column.
  Column<double> matrix = {};      ///< If it was lent, its one column has places in this.

  /// The numbers that are read from each row, for an amount.
  [[nodiscard]] std::size_t cells() const noexcept { return std::max(sums.size(), fixed.size()); }

  /// In a long file, such a forecast belongs to no one forecaster.
  [[nodiscard]] bool is_shared() const noexcept { return constant || only_baseline; }
};

/// kNameOrMark is for a row a category, whose outcome may name the category that happened or mark
/// its row. Until all is read and that can be told, an outcome is 0.
enum class OutcomeRule : std::uint8_t {
  kYesNo,
  kHappened,
  kLabel,
  kThresholds,
  kOneHot,
  kAlways,
  kNameOrMark,
  kAmount,
  kPredicted  ///< Whether the outcome is the class that the row predicts.
};

/// The options, resolved against the first file's header. A list of no names means not read.
struct Recipe {
  const RecordOptions& options;
  ReadFor purpose;
  std::vector<Formula> formulas = {};
  std::optional<std::size_t> baseline = {};  ///< The formula; empty if it must be a forecaster.
  Names labels = {};                         ///< Of the categories, where the options give them.
  Names outcome = {};
  OutcomeRule outcome_rule = OutcomeRule::kYesNo;
  std::vector<double> thresholds = {};  ///< Each is the greatest amount of a class.
  bool outcome_is_sum = false;
  Transform transform = Transform::kNone;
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
  bool time_was_chosen = false;
  bool issue_was_chosen = false;
  bool hub_has_no_time = false;  ///< So the reader itself made the options say "unordered".
  Names passed_over = {};        ///< Usual for a forecast, but a constant was given in their place.
  Names long_periods = {};  ///< Such as a month, which may order the rows more than the time does.
  bool leads_start_at_0 = false;  ///< Even if no row that is kept has the lead 0.

  void note_chosen(const Names& columns, const Role& role) {
    chosen_columns.insert(chosen_columns.end(), columns.begin(), columns.end());
    chosen_roles.resize(chosen_columns.size(), std::string(role.name));
  }

  [[nodiscard]] bool has(Key key) const noexcept { return !keys[key].empty(); }
  [[nodiscard]] bool has_leads() const noexcept { return !options.lead_column.empty(); }
  [[nodiscard]] bool has_market() const noexcept { return !options.baseline_odds.empty(); }
  [[nodiscard]] bool averages() const noexcept { return options.keep == "average"; }
  [[nodiscard]] bool has_counts() const noexcept { return !amounts[kTrials].empty(); }
  [[nodiscard]] bool is_amount() const noexcept { return outcome_rule == OutcomeRule::kAmount; }
  [[nodiscard]] bool is_binary() const noexcept {
    return labels.empty() && !has(kCategory) && !is_amount();
  }
  /// Whether files are joined, all together or by folder, rather than each being a forecaster.
  [[nodiscard]] bool joins_files() const {
    return forecaster.empty() && !options.forecaster.empty();
  }
  [[nodiscard]] bool is_long() const {
    if (joins_files()) return options.forecaster == "@folder";
    return !forecaster.empty() || options.files.size() > 1;
  }
  [[nodiscard]] bool event_is_below() const {
    return is_binary() && trimmed(options.thresholds).starts_with('<');
  }
  [[nodiscard]] bool for_verdicts() const noexcept { return purpose != ReadFor::kScores; }
  /// Whether verdicts need an order, and nothing has said what it is.
  [[nodiscard]] bool lacks_order() const noexcept {
    return for_verdicts() && !has(kTime) && !options.file_order && !options.unordered;
  }
  /// The key that tells which of an event's forecasts came first.
  [[nodiscard]] Key issue_key() const noexcept { return has(kIssued) ? kIssued : kTime; }
};

/// Throws InputError if the options contradict each other, whatever the files hold.
void check_options(const RecordOptions& options, ReadFor purpose);

/// Recognises the usual names of columns, and those that the options give.
[[nodiscard]] std::function<bool(std::string_view)> expected_names(const RecordOptions& options);

/// The columns whose names are usual for the time.
[[nodiscard]] Names usual_times(const Header& header);

/// One of the thresholds, such as <=0. With no sign, it is >.
struct Cut {
  std::string_view sign;
  std::optional<double> amount;

  explicit Cut(std::string_view text);
  /// Whether an amount equal to it falls in the class above.
  [[nodiscard]] bool opens_a_class() const { return sign == "<" || sign == ">="; }
};

/// `truth` is the header of the file of outcomes, or null.
[[nodiscard]] Recipe make_recipe(const RecordOptions& options, ReadFor purpose,
                                 const Header& header, const Header* truth);

/// How the cells of a formula are written.
struct Scale {
  Scale(const RecordOptions& of_options, const Formula& formula)
      : options(of_options),
        odds(options.odds || formula.is_market),
        percent(options.percent && !odds),
        logarithms(options.logprob && !odds) {}

  const RecordOptions& options;
  bool odds;
  bool percent;
  bool logarithms;
};

/// B365 for B365H, B365D and B365A.
[[nodiscard]] std::string default_name(const Names& columns);

// Three parts of make_recipe().

/// With the formulas and labels that the options give.
[[nodiscard]] Recipe with_formulas(Recipe recipe, const Header& header);
/// With the baseline found among the formulas, or added to them if it is a column.
[[nodiscard]] Recipe with_baseline(Recipe recipe, const Header& header);
/// With the thresholds and the rule for outcomes, which have to suit the categories.
[[nodiscard]] Recipe with_classes(Recipe recipe);

}  // namespace forecheck::reading
