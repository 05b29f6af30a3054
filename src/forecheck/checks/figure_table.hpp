#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "forecheck/core/kind.hpp"
#include "forecheck/stats/numerics/interval.hpp"

namespace forecheck {

class Figures;

enum class Better : std::uint8_t { kLower, kHigher, kNeither };

/// Where reports print a score.
enum class Prominence : std::uint8_t {
  kJson,
  kTable,     ///< Also in the table of scores.
  kSentence,  ///< Also in the line on a lone forecaster.
  kSummary,   ///< Also beside the verdicts.
};

/// The one description of a figure. Rules, reports, `list` and Python all read it.
struct FigureInfo {
  std::string_view name;  ///< In rules and in JSON.
  std::string_view heading = {};
  std::string_view phrase = {};  ///< Within a sentence, if the heading will not do.
  std::string_view meaning;
  std::string_view source = {};
  Better better = Better::kLower;
  Interval range = {0, 1};
  bool scales_with_rate = false;  ///< It is small for rare events, and then needs more decimals.
  Prominence prominence = Prominence::kTable;
  bool (*accepts)(Kind) = nullptr;    ///< Null: all that its kind of forecast holds.
  bool (*redundant)(Kind) = nullptr;  ///< Where it equals another figure, and tables omit it.
  /// Called only for a kind that it accepts, and with a row to score.
  std::optional<double> (*compute)(Figures&) = nullptr;
  bool (*is_rough)(Figures&) = nullptr;  ///< As in Verdict.
  std::string_view when_undefined = "No row has a forecast.";
  bool takes_counts = false;  ///< As weights, which every score does.

  [[nodiscard]] bool is_tabled(Kind kind) const {
    return (accepts == nullptr || accepts(kind)) && (redundant == nullptr || !redundant(kind));
  }
  /// What the record's own kind gives under this name. Empty when that is undefined.
  [[nodiscard]] std::optional<double> of(Figures& figures) const;

  /// For a score that several kinds have.
  [[nodiscard]] constexpr FigureInfo by(std::optional<double> (*own)(Figures&),
                                        bool (*is_redundant)(Kind) = nullptr) const {
    FigureInfo info = *this;
    info.compute = own;
    info.redundant = is_redundant;
    return info;
  }
};

inline constexpr double kEndless = std::numeric_limits<double>::infinity();

// The scores that several kinds have.
inline constexpr FigureInfo kLogScore = {
    .name = "log",
    .heading = "log",
    .phrase = "log score",
    .meaning = "The mean of -ln(the probability or density given to what happened)",
    .source = "Good 1952",
    .range = {0, kEndless},
    .scales_with_rate = true,
    .prominence = Prominence::kSentence,
    .when_undefined = "log needs probabilities or a distribution."};
inline constexpr FigureInfo kMcb = {
    .name = "mcb",
    .heading = "MCB",
    .meaning =
        "Miscalibration: the Brier score, WIS or CRPS that recalibrating in hindsight would save",
    .source = "Dimitriadis, Gneiting and Jordan 2021",
    .range = {0, 2},
    .scales_with_rate = true,
    .when_undefined = "For amounts, mcb, dsc and unc need at most a million quantiles."};
inline constexpr FigureInfo kDsc = {
    .name = "dsc",
    .heading = "DSC",
    .meaning = "Discrimination: what the recalibrated forecasts gain on the base rate",
    .source = "Dimitriadis, Gneiting and Jordan 2021",
    .better = Better::kHigher,
    .scales_with_rate = true,
    .when_undefined = "For amounts, mcb, dsc and unc need at most a million quantiles."};
inline constexpr FigureInfo kUnc = {
    .name = "unc",
    .heading = "UNC",
    .meaning = "Uncertainty: that score of the base rate, or of climatology",
    .source = "Dimitriadis, Gneiting and Jordan 2021",
    .better = Better::kNeither,
    .scales_with_rate = true,
    .when_undefined = "For amounts, mcb, dsc and unc need at most a million quantiles."};
inline constexpr FigureInfo kSkill = {
    .name = "skill",
    .heading = "skill",
    .meaning = "1 - that score / unc",
    .better = Better::kHigher,
    .range = {-kEndless, 1},
    .prominence = Prominence::kSentence,
    .when_undefined = "skill is undefined when only one outcome happened."};
inline constexpr FigureInfo kBaselineSkill = {
    .name = "baseline_skill",
    .heading = "vs baseline",
    .phrase = "skill against the baseline",
    .meaning = "1 - that score / the baseline's, on the rows that both forecast",
    .better = Better::kHigher,
    .range = {-kEndless, 1},
    .prominence = Prominence::kSentence,
    .when_undefined = "baseline_skill needs a baseline that is not perfect."};

/// Every figure that a rule can name, once.
[[nodiscard]] std::span<const FigureInfo> figure_table();

/// Null if there is none of that name.
[[nodiscard]] const FigureInfo* find_figure(std::string_view name);

}  // namespace forecheck
