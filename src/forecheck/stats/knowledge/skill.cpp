#include "forecheck/stats/knowledge/skill.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/knowledge/residual_test.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

namespace forecheck {
namespace {

using copy::Values;

/// From -1/2 to 1/2, with ties sharing their mean. Ranks forgive any bias, spread or outlier.
Values centred_ranks(Values values) {
  constexpr std::size_t kMostSorted = 4096;
  Values sorted;
  for (std::size_t i = 0; i < values.size(); i += 1 + values.size() / kMostSorted)
    sorted.push_back(values[i]);
  vector_sort(std::span(sorted));
  for (double& value : values) {
    const auto [first, end] = std::ranges::equal_range(sorted, value);
    value = static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) /
            static_cast<double>(2 * sorted.size());
  }
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
  return values;
}

class SkillPairs {
 public:
  explicit SkillPairs(const Record& scored) : record_(scored), in_full_(scored) {
    in_full_.frame.timing = {.independent = true, .ordered = false};
  }

  /// Spearman's correlation, read by rounds.
  void add(Values said, Values happened) {
    said = centred_ranks(std::move(said));
    happened = centred_ranks(std::move(happened));
    const Values products = copy::times(said, happened);
    const auto rows = static_cast<double>(products.size());
    const double total = std::reduce(products.begin(), products.end());
    const double spread = copy::dot(products, products) - total * total / rows;
    // Its variance is never taken much below what unrelated ranks would give.
    const double least = copy::dot(said, said) * copy::dot(happened, happened) / (2 * rows);
    if (!(least > 1e-12)) return;
    const double z = total / std::sqrt(std::max(spread, least));
    by_rounds_.push_back(copy::strength_of(z, products, record_).value_or(copy::Strength()).log_e);
    by_rows_.push_back(copy::strength_of(z, products, in_full_).value_or(copy::Strength()).log_e);
  }

  [[nodiscard]] BaseRateEvidence evidence() const {
    if (by_rows_.empty()) return {};
    return {log_mean_exp(by_rounds_), log_mean_exp(by_rows_)};
  }

 private:
  Record record_;
  Record in_full_;
  Values by_rounds_;
  Values by_rows_;
};

}  // namespace

BaseRateEvidence skill_evidence(const Record& whole,
                                std::vector<SkillSignal> (*signals_of)(const Record&)) {
  constexpr std::size_t kMostRows = 200'000;
  std::vector<RowIndex> rows;
  for (std::size_t row = 0; row < whole.rows(); row += 1 + whole.rows() / kMostRows)
    rows.push_back(static_cast<RowIndex>(row));
  if (rows.size() < 2) return {};
  const OwnedRecord sample = keep_rows(whole, rows);
  const Record scored = sample.view();
  SkillPairs pairs(scored);
  for (SkillSignal& signal : signals_of(scored))
    pairs.add(std::move(signal.said), std::move(signal.happened));
  return pairs.evidence();
}

}  // namespace forecheck
