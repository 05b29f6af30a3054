#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "forecheck/audit/entries.hpp"
#include "forecheck/checks/kind.hpp"
#include "forecheck/compare/result.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/options/compare.hpp"
#include "forecheck/stats/ranking/score_sheet.hpp"

namespace forecheck {

using Matches = std::vector<std::pair<RowIndex, RowIndex>>;

/// For each event that is in both of two rising lists, its place in each.
[[nodiscard]] Matches matches_of(std::span<const RowIndex> own, std::span<const RowIndex> rival);

/// Scores the forecasters of one panel, alone and in pairs. The panel must outlive it.
class PairTest {
 public:
  /// It goes by the dataset's score, unless another is named.
  PairTest(const Dataset& dataset, const Panel& panel, const CompareOptions& options,
           std::string_view score = {});

  [[nodiscard]] const Panel& panel() const noexcept { return *panel_; }
  [[nodiscard]] const Record& events() const noexcept { return events_; }
  [[nodiscard]] Kind kind() const noexcept { return kind_; }
  [[nodiscard]] const Scorer& scorer() const noexcept { return *scorer_; }
  [[nodiscard]] std::size_t min_rows() const noexcept { return min_rows_; }
  [[nodiscard]] bool withholds() const noexcept { return withholds_; }

  /// Sets a contestant's rows and score. Returns its inversion_of().
  double score(std::size_t who, Contestant& contestant) const;
  /// Gives it all its scores, and the share of its outcomes in the intervals that hubs publish.
  void describe(std::size_t who, Contestant& contestant) const;
  /// Fills in a pair that has only its two sides.
  void judge(PairResult& pair) const;
  [[nodiscard]] std::optional<AucPair> aucs(const Contest& contest, std::size_t pair) const;
  /// The interval after ever more steps, a fifth more each time.
  [[nodiscard]] EdgeHistory history(std::size_t leader, std::size_t rival) const;

  /// The column need not be one of the panel's.
  [[nodiscard]] ScoreSheet::Line losses_of(const ForecastColumn& column) const;
  [[nodiscard]] ScoreSheet sheet() const;

 private:
  /// The rows that both forecast, with the second as the baseline, in time linear in the fewer
  /// rows. They are copied into `storage` unless both forecast every event, with no times of issue.
  [[nodiscard]] Record shared_rows(std::size_t first, std::size_t second,
                                   OwnedRecord& storage) const;
  void average_over_time(PairResult& pair) const;

  const Panel* panel_;
  Kind kind_;
  Record events_;
  std::vector<Answers> answers_;  ///< Left empty if everyone forecast every event.
  std::unique_ptr<Scorer> scorer_;
  double level_;
  bool withholds_;
  std::size_t min_rows_;
};

}  // namespace forecheck
