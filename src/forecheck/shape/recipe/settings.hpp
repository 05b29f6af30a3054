#pragma once

#include <map>
#include <variant>

#include "forecheck/core/amounts.hpp"
#include "forecheck/core/checksum.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/io/spelling.hpp"
#include "forecheck/shape/read_context.hpp"

namespace forecheck::reading {

template <class... Ways>
struct OneOf : std::variant<Ways...> {
  using std::variant<Ways...>::variant;
  /// Null if it is another.
  template <class Way>
  [[nodiscard]] const Way* as() const noexcept {
    return std::get_if<Way>(this);
  }
};

struct Probabilities {  // Of one event.
  Names constants = {};
};
struct CategoryColumns {
  Names lists;  ///< One for each forecaster.
};
struct CategoryRows {};
/// One model of a known layout. With only a median, it is a point forecast.
struct ModelColumns {
  std::string name;
  std::map<double, std::string> by_level;
};
struct AmountColumns {
  Names quantiles = {}, values_at_risk = {}, intervals = {}, ensembles = {}, distributions = {},
        points = {};
  std::string levels = {};
  double coverage = 0;
  std::vector<ModelColumns> models = {};
};
struct AmountRows {
  Form::Type type = Form::Type::kQuantiles;
};
/// What is forecast, and whether its numbers lie in the columns of one row, or in a row each.
using ForecastShape =
    OneOf<Probabilities, CategoryColumns, CategoryRows, AmountColumns, AmountRows>;

struct Labels {};  ///< Of the categories, or else yes and no.
struct OneHot {};
/// The outcome may name the category that happened or mark its row. Until all is read and that can
/// be told, an outcome is 0.
struct NameOrMark {};
struct Happened {
  std::string label;
};
struct Thresholds {
  std::vector<double> cuts = {};  ///< Each is the greatest amount of a class.
  Names sides = {};               ///< Of the first cut, as labels: the event is the second.
  bool is_below = false;          ///< A lone event is the lower side.
};
struct Always {
  std::string label;
};
struct Counts {
  std::string successes, trials;
};
struct Predicted {  // The outcome is whether the class in this column came true.
  std::string column;
};
struct Amounts {
  Transform transform = Transform::kNone;
  double floor = -HUGE_VAL;  ///< Lower forecasts are raised to it.
  /// Forecasts and outcomes are both held between these, which weights the scores by a threshold.
  double least = -HUGE_VAL, most = HUGE_VAL;
  Thresholds cuts = {};  ///< If there are any, the forecasts end as the chances of their classes.
};
using OutcomeRule =
    OneOf<Labels, OneHot, NameOrMark, Happened, Thresholds, Always, Counts, Predicted, Amounts>;

struct Rival {  // A forecaster, or a column.
  std::string name;
};
struct Crowd {};
struct Market {
  std::string columns;
};
using Baseline = OneOf<std::monostate, Rival, Crowd, Market>;

/// kTime is the default, and leaves the order in doubt if no time is named or found.
enum class Order : std::uint8_t { kTime, kCohorts, kFile, kNone };
enum class Keep : std::uint8_t { kFirst, kLast, kAverage };
enum class Scale : std::uint8_t { kProbability, kPercent, kOdds, kLogarithm };
/// What makes up one forecaster's record, if no column names the forecasters.
enum class Records : std::uint8_t { kEachFile, kEachFolder, kAllFiles };
/// How one forecaster's odds are written. kUnsigned has only numbers from 100 up, which could be
/// decimal or American.
enum class Notation : std::uint8_t { kNone, kUnsigned, kDecimal, kAmerican, kFractional };

/// What a row's cells may identify.
enum Key : std::uint8_t {
  kTime,
  kIssued,  ///< Or the lead, whose longest ranks first.
  kCloses,  ///< When an event stopped taking forecasts.
  kEvent,
  kCategory,
  kSegment,
  kSide,
  kSeries,
  kTruthGroup,  ///< The columns of a group that only the truth file has.
  kWholeEvent,  ///< Set aside while the truth is joined on part of it.
  kNamed,       ///< The outcome's own cell, under NameOrMark or Predicted.
  kRunners,     ///< No cell, but how many categories a forecast listed.
  kPart,        ///< A quantile's level, or a member's name.
  kParts,       ///< No cell, but how many of those a row stands for: see Submission.
  // No cells either: an Origin's two parts, and the place of a naive forecast.
  kWindow,
  kAhead,
  kNaive,
  kKeyCount
};

/// Lists such as "A,B", which only a header can split: a column's own name may hold a comma.
struct NamedColumns {
  Names forecasts, where;
  std::string forecaster, outcome, by, weight;
  std::array<std::string, kKeyCount> keys;
  Names mentioned;  ///< Other texts that may name columns, by which a header is recognised.
};

/// A forecast hub's folder, and what was found in it.
struct Hub {
  std::string folder, target;
  Names models = {};
  bool has_no_time = false;  ///< So it was the reader that took the rows to have no order.
  std::vector<Checksum> checksums = {};  ///< Of the target data.
};

inline constexpr const char* kNameTheEvent =
    "Name the columns that identify one event: ⟦--event COL,COL⟧.";

struct Input;
class Header;

/// The options as typed values that agree with each other. docs/input.md explains each.
struct Settings : ReadContext {
  ForecastShape forecasts;
  OutcomeRule outcome_rule;
  Baseline baseline;
  Order order = Order::kTime;
  Keep keep = Keep::kFirst;
  Scale scale = Scale::kProbability;
  Notation notation = Notation::kNone;
  Records records = Records::kEachFile;
  NamedColumns named;
  Names labels;  ///< Of the categories, where the options give them.

  std::size_t lead = 1;
  bool has_leads = false;         ///< The key kIssued is each row's own lead.
  bool leads_start_at_0 = false;  ///< Even if no row that is kept has the lead 0.
  bool independent = false, strict = false;
  bool drops_late = false, sorts_quantiles = false, judges_top_label = false;
  std::size_t segment_size = 0, min_rows = 0;
  double sum_tolerance = 0;

  Names files, missing_values, allowed_traps;
  std::string truth, truth_key, sheet, delimiter, encoding, date_format;
  std::optional<Hub> hub;
  /// Each derives some columns that a file of forecasts lacks.
  std::vector<std::function<void(Input&)>> amendments;
  Diagnostics diagnostics;  ///< On what the options and the layout were taken to mean.

  std::size_t season = 0;  ///< In steps. 0 leaves it to the dates.
  bool keep_is_named = false;
  bool awaits_layout = false;     ///< Nothing names the forecasts, so the header may.
  bool is_backtest = false;       ///< Of time series: it has a known layout, or point forecasts.
  bool is_one_round = false;      ///< Each series' forecasts were all issued together.
  bool has_own_outcomes = false;  ///< So the file of outcomes adds only history, and fills gaps.

  [[nodiscard]] bool for_verdicts() const noexcept { return purpose != ReadFor::kScores; }
  [[nodiscard]] bool is_named(Key key) const noexcept { return !named.keys[key].empty(); }
  [[nodiscard]] bool allows(std::string_view trap) const {
    return std::ranges::count(allowed_traps, trap) > 0;
  }
};

/// The only reader of the options. A known layout, such as a hub's, fills in what they leave open.
/// Throws InputError if they contradict each other.
/// If the result `awaits_layout`, call it again with the first file's header.
[[nodiscard]] Settings parse_options(const RecordOptions& options, const ReadContext& context,
                                     const Header* header = nullptr);

/// Takes the forecasts' columns, and more, from a header that a known tool wrote. False if none
/// did.
bool apply_backtest_layout(const Header& header, double coverage, Settings& settings);

}  // namespace forecheck::reading
