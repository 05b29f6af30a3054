#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "forecheck/stats/amounts/cell_fit.hpp"
#include "forecheck/stats/amounts/trial.hpp"

// The features of the rivals' regressions.
namespace forecheck::amount {

/// The scale on which a rival regresses. On the last, the baseline's forecast is standard normal.
enum class Scale : std::uint8_t { kPlain, kRoot, kLog1p, kLog, kNormalScores, kBaseline };

/// Those that the outcomes allow.
[[nodiscard]] std::vector<Scale> scales_for(const Trial& trial);

/// More features, which count only if the outcomes show their pattern.
struct Extension {
  Rival rival;
  std::vector<Column<double>> x = {};
  std::vector<Column<double>> w = {};
  double parameters = 0;  ///< Beyond those, what was fitted to make them.
};

class Designs {
 public:
  /// The trial's storage must outlive it.
  Designs(const Trial& trial, Scale scale);

  /// The rivals that always count differ only in their unit of spread.
  [[nodiscard]] std::size_t units() const noexcept { return units_.size(); }
  [[nodiscard]] CellDesign basic(std::size_t unit) const;
  /// The kinds of rival that those features make up.
  [[nodiscard]] const std::vector<Rival>& kinds() const noexcept { return kinds_; }

  static constexpr std::size_t kExtensions = 8;
  /// Empty where the record does not allow it. The fit is the best so far.
  [[nodiscard]] std::optional<Extension> extension(std::size_t index, const CellDesign& design,
                                                   const CellFit& fit) const;

 private:
  using OfBout = std::function<double(const Bout&, std::size_t)>;
  [[nodiscard]] Column<double> column(const OfBout& value) const;
  [[nodiscard]] double scaled(double amount) const;
  /// A series' value so many entries before the last one known, less the last.
  [[nodiscard]] Column<double> lag(std::size_t entries) const;
  [[nodiscard]] Column<double> period_ago(double days) const;
  void add_harmonics(double period, int first, int last, std::vector<Column<double>>& to) const;
  void set_cells();
  void set_baseline_cells();
  void add_past();
  void add_baseline();

  [[nodiscard]] Extension longer_memory() const;
  [[nodiscard]] Extension volatility() const;
  [[nodiscard]] std::vector<RowIndex> best_split(const CellDesign& design) const;
  [[nodiscard]] std::optional<Extension> grouped(Rival rival, const std::vector<RowIndex>& groups,
                                                 const CellDesign& design,
                                                 const CellFit& fit) const;

  Trial trial_;
  Scale scale_;
  std::optional<NormalScores> scores_;
  double span_ = 0;  ///< In days.
  double gap_ = 0;   ///< The mean, in days, from one step to the next.
  std::vector<double> values_;
  std::vector<Memory> memories_;
  Column<double> origins_;  ///< Taken from each bout's amounts, to keep their digits.
  CellDesign basic_;
  std::vector<Column<double>> units_;
  std::vector<Rival> kinds_;
};

}  // namespace forecheck::amount
