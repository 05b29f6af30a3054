#pragma once

#include <optional>
#include <vector>

#include "forecheck/checks/kind_words.hpp"
#include "forecheck/stats/calibration/calibration_line.hpp"
#include "forecheck/stats/calibration/distance.hpp"
#include "forecheck/stats/scores/corp.hpp"

// Probabilities of an event, or of categories.
namespace forecheck {

/// With more classes than this, a scan bets on the likeliest class of each row, not on each class.
inline constexpr std::size_t kMostClassesScanned = 5;

struct ProbabilityScores {
  std::size_t impossible = 0;  ///< Rows whose outcome was given probability 0.
  std::vector<Corp> events;    ///< The record's event, or each class against the rest.
};

struct ProbabilityFindings {
  bool discriminates = false;           ///< Its AUC is clearly not that of chance.
  std::optional<CalibrationLine> line;  ///< For the worst event.
  std::optional<LineIntervals> line_intervals;
  std::optional<double> ece;
  std::optional<double> top_label_ece;
  bool has_segments = false;
  std::size_t segments = 0;
  std::size_t short_segments = 0;
  std::optional<Distance> distance;
  std::vector<std::vector<BandPoint>> bands;  ///< With the curves: for the first few events.
};

class ProbabilityKind final : public ForecastKind {
 public:
  using ScoreDetails = ProbabilityScores;
  using FindingDetails = ProbabilityFindings;

  [[nodiscard]] bool holds(Kind kind) const override { return kind.has_classes(); }
  [[nodiscard]] const KindInfo& info() const override;
  [[nodiscard]] const KindWords& words() const override;
  [[nodiscard]] std::unique_ptr<KindFigures> figures_of(Figures& figures) const override;
  void play_decoys(const Record& record, std::uint64_t seed,
                   const DecoyJudge& judge) const override;
  [[nodiscard]] std::unique_ptr<Scorer> scorer_for(const Panel& panel, Kind kind,
                                                   std::string_view score) const override;
  void look_ahead(ForecasterResult& forecaster) const override;
};

[[nodiscard]] inline const ProbabilityScores& probability_scores(
    const ForecasterResult& forecaster) {
  return details_in<ProbabilityScores>(forecaster.scores);
}
[[nodiscard]] inline const ProbabilityFindings& probability_findings(
    const ForecasterResult& forecaster) {
  return details_in<ProbabilityFindings>(forecaster.findings);
}

}  // namespace forecheck
