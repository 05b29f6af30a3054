#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "forecheck/checks/check_table.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/checks/findings.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/stats/ranking/differences.hpp"

// All that jobs ask of a kind of forecast. Each kind is a folder of `kinds`.
namespace forecheck {

struct KindInfo {
  std::span<const FigureInfo> scores;  ///< Reports show them. They need no order of the rows.
  std::span<const FigureInfo> other_figures;  ///< Only rules and scripts name them.
  std::span<const CheckInfo> checks;          ///< Beside those that every kind has.
  std::string_view constant;                  ///< What a forecast that never changes is called.
  std::string_view when_rough;                ///< Why a p-value may be too rough to go by.
  std::size_t most_decoy_rows;                ///< Decoys forecast only so many of the first rows.
  std::string_view decoy_figure = {};         ///< One that is kept of each decoy.
};

/// What a contest is decided by.
struct LossInfo {
  std::string_view name = "brier";
  std::string_view heading = "Brier";
  std::string_view phrase = "Brier score";
  bool has_unit = false;  ///< Then its ratios mean more than its size.
  std::vector<double> levels = {};
  bool is_squared = false;  ///< Then tables show the root of its mean.
};

/// The loss on which a panel's forecasters are compared. Records must have no gaps.
class Scorer {
 public:
  virtual ~Scorer() = default;

  [[nodiscard]] virtual LossInfo info() const = 0;
  [[nodiscard]] virtual std::vector<double> losses(const Record& record) const = 0;
  /// Set if there is a quicker way than those.
  [[nodiscard]] virtual std::optional<double> mean_loss(const Record& /*record*/) const {
    return {};
  }
  /// Of forecasting the events' own frequencies, or their climatology.
  [[nodiscard]] virtual std::vector<double> constant_losses(const Record& events) const = 0;
  [[nodiscard]] virtual Differences differences(const Record& paired) const = 0;
};

class KindWords;

class ForecastKind {
 public:
  /// Takes a decoy's name, and the record with its forecasts.
  using DecoyJudge = std::function<void(std::string_view, const Record&)>;

  virtual ~ForecastKind() = default;

  [[nodiscard]] virtual bool holds(Kind kind) const = 0;
  [[nodiscard]] virtual const KindInfo& info() const = 0;
  [[nodiscard]] virtual const KindWords& words() const = 0;
  [[nodiscard]] virtual std::unique_ptr<KindFigures> figures_of(Figures& figures) const = 0;
  /// If not, Figures::skip_dear_scores() is called for everyone.
  [[nodiscard]] virtual bool affords_all_scores(const Dataset& /*dataset*/) const { return true; }

  /// Lets forecasters that know nothing stand in for the record's own. It has no gaps.
  virtual void play_decoys(const Record& record, std::uint64_t seed,
                           const DecoyJudge& judge) const = 0;
  /// Once the claims are decided, says what more rows might show.
  virtual void look_ahead(ForecasterResult& /*forecaster*/) const {}

  /// Throws InputError if the panel's forecasters have no loss in common, or not the one named.
  [[nodiscard]] virtual std::unique_ptr<Scorer> scorer_for(const Panel& panel, Kind kind,
                                                           std::string_view score) const = 0;
  /// Notes on a comparison. In a panel that `is_uneven`, a few rows could outweigh the rest.
  [[nodiscard]] virtual Diagnostics review_contests(const Dataset& /*dataset*/,
                                                    const std::vector<bool>& /*is_uneven*/) const {
    return {};
  }
};

// kinds/table.cpp defines these two.
[[nodiscard]] std::span<const ForecastKind* const> all_kinds();
[[nodiscard]] const ForecastKind& kind_of(Kind kind);

}  // namespace forecheck
