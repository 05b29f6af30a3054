#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "forecheck/core/kind.hpp"
#include "forecheck/stats/interval.hpp"

namespace forecheck {

class Figures;

enum class Better : std::uint8_t { kLower, kHigher, kNeither };

/// Where reports print a score, beyond the JSON and the table of scores.
enum class Prominence : std::uint8_t {
  kTable,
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
  bool (*accepts)(Kind) = nullptr;    ///< Null: every kind of probability.
  bool (*redundant)(Kind) = nullptr;  ///< Where it equals another figure, and tables omit it.
  /// Called only for a kind that it accepts, and with a row to score.
  std::optional<double> (*compute)(Figures&) = nullptr;
  /// The same for amounts. A figure may have either, or both.
  std::optional<double> (*of_amounts)(Figures&) = nullptr;
  bool (*is_rough)(Figures&) = nullptr;  ///< As in Verdict.
  std::string_view when_undefined = "No row has a forecast.";

  [[nodiscard]] bool suits(Kind kind) const {
    if (kind.is_amount()) return of_amounts != nullptr;
    return compute != nullptr && (accepts == nullptr || accepts(kind));
  }
  [[nodiscard]] bool is_tabled(Kind kind) const {
    return suits(kind) && (redundant == nullptr || !redundant(kind));
  }
  /// Empty when it is undefined on this record.
  [[nodiscard]] std::optional<double> of(Figures& figures) const;
};

/// Every figure that a rule can name.
[[nodiscard]] std::span<const FigureInfo> figure_table();

/// The first of those: the scores, which need no order of the rows.
[[nodiscard]] std::span<const FigureInfo> score_table();

/// Null if there is none of that name.
[[nodiscard]] const FigureInfo* find_figure(std::string_view name);

}  // namespace forecheck
