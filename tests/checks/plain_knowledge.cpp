#include "checks/plain_knowledge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include "forecheck/checks/figures.hpp"
#include "forecheck/stats/knowledge/best_blend.hpp"

#include "support/simulated.hpp"

namespace forecheck {
namespace {

using Numbers = std::vector<double>;

/// The probabilities given to what happened on one scored row.
struct Row {
  std::size_t step;
  double weight;
  double forecast;
  double base_rate;
  Numbers experts;
};

struct Memory {
  explicit Memory(std::size_t classes)
      : counts(classes), last(classes), averages(10, Numbers(classes, 1 / double(classes))) {}

  void learn(std::span<const Outcome> step) {
    steps += 1;
    rows += double(step.size());
    for (std::size_t k = 0; k < counts.size(); ++k) {
      const auto count = double(std::ranges::count(step, k));
      counts[k] += count;
      last[k] = count / double(step.size());
      for (int j = 0; j < 10; ++j) {
        averages[j][k] +=
            std::max(std::ldexp(1, -j - 1), 1 / (steps + 1)) * (last[k] - averages[j][k]);
      }
    }
  }

  Numbers counts;
  Numbers last;
  std::vector<Numbers> averages;
  double steps = 0;
  double rows = 0;
};

std::vector<std::size_t> scored_in(const Record& record, std::size_t step) {
  std::vector<std::size_t> rows;
  for (std::size_t row = record.step_begin(step); row < record.step_begin(step + 1); ++row) {
    const bool baseline_spoke =
        record.baseline.empty() || !std::isnan(record.baseline[row * record.width()]);
    if (record.has_forecast(row) && baseline_spoke) rows.push_back(row);
  }
  return rows;
}

Row row_of(const Record& record, std::size_t row, const Memory& memory, Rung rung) {
  const Outcome y = record.outcomes[row];
  const auto classes = double(record.kind.classes);
  const auto given = [&](std::span<const double> column) {
    if (record.kind.classes > 2) return column[row * record.kind.classes + y];
    return y == 1 ? column[row] : 1 - column[row];
  };
  const double base_rate = (1 / classes + memory.counts[y]) / (1 + memory.rows);
  Numbers experts(record.kind.classes);
  experts[y] = 1;
  experts.push_back(base_rate);
  if (rung == Rung::kHeadline) {
    experts.push_back(memory.last[y]);
    experts.push_back((1 - memory.last[y]) / (classes - 1));
    for (const Numbers& average : memory.averages) experts.push_back(average[y]);
    if (!record.baseline.empty()) experts.push_back(given(record.baseline));
  }
  return {0, 1, given(record.forecasts), base_rate, experts};
}

std::vector<Row> rows_of(const Record& record, Rung rung) {
  const std::size_t lead = record.frame.timing.lead;
  Memory memory(record.kind.classes);
  std::vector<Row> rows;
  for (std::size_t step = lead; step < record.steps(); ++step) {
    const std::size_t first = record.step_begin(step - lead);
    memory.learn(record.outcomes.subspan(first, record.step_begin(step - lead + 1) - first));
    const std::vector<std::size_t> scored = scored_in(record, step);
    for (const std::size_t index : scored) {
      Row& row = rows.emplace_back(row_of(record, index, memory, rung));
      row.step = step;
      if (lead > 1 || !record.frame.timing.independent)
        row.weight = 1 / double(lead * scored.size());
    }
  }
  return rows;
}

class Numerator {
 public:
  void add(const Row& row) {
    constexpr std::array kShrinks = {1.0, 15.0 / 16, 0.75, 0.5, 0.25, 1.0 / 16};
    for (std::size_t j = 0; j < terms_.size(); ++j) {
      terms_[j] +=
          row.weight * std::log(kShrinks[j] * row.forecast + (1 - kShrinks[j]) * row.base_rate);
    }
  }
  [[nodiscard]] double log_value() const {
    constexpr std::array kPriors = {4, 4, 4, 2, 1, 1};
    const double largest = std::ranges::max(terms_);
    double sum = 0;
    for (std::size_t j = 0; j < terms_.size(); ++j) {
      sum += kPriors[j] * std::exp(terms_[j] - largest) / 16;
    }
    return largest + std::log(sum);
  }

 private:
  std::array<double, 6> terms_{};
};

double blended(const Row& row, const Numbers& blend) {
  return std::inner_product(blend.begin(), blend.end(), row.experts.begin(), 0.0);
}

Interval best_by_em(const std::vector<Row>& rows) {
  Numbers blend(rows.front().experts.size(), 1 / double(rows.front().experts.size()));
  while (true) {
    Numbers gradient(blend.size());
    double fit = 0;
    double total = 0;
    for (const Row& row : rows) {
      const double chance = blended(row, blend);
      fit += row.weight * std::log(chance);
      total += row.weight;
      for (std::size_t j = 0; j < blend.size(); ++j) {
        gradient[j] += row.weight * row.experts[j] / chance;
      }
    }
    const double gap = total * std::log(std::ranges::max(gradient) / total);
    if (gap < 0.01) return {fit, fit + gap};
    for (std::size_t j = 0; j < blend.size(); ++j) blend[j] *= gradient[j] / total;
  }
}

/// One of the library's rivals, at the most that it could be made to pay.
class OrderThree {
 public:
  void add(Outcome last, Outcome next) {
    context_ = (2 * context_ + last) % counts_.size();
    counts_[context_][next] += 1;
  }
  [[nodiscard]] double penalised_fit() const {
    double fit = -double(counts_.size());
    for (const auto& after : counts_) {
      for (const double count : after)
        fit += count > 0 ? count * std::log(count / (after[0] + after[1])) : 0;
    }
    return fit;
  }

 private:
  std::array<std::array<double, 2>, 8> counts_{};
  std::size_t context_ = 0;
};

/// Any blend would do for skipping looks; a good one skips more.
BlendFit good_blend(std::span<const Row> rows, const Numbers& start) {
  const auto sums_at = [rows](std::span<const double> blend) {
    BlendAccumulator sums(blend);
    for (const Row& row : rows) {
      double* const x = sums.add_row(1);
      for (std::size_t j = 0; j < blend.size(); ++j) {
        x[j * Tile::kStride] = row.experts[j];
      }
    }
    return std::move(sums).finish();
  };
  return best_blend(sums_at, start, [](Interval fit) { return fit.upper - fit.lower < 0.1; });
}

}  // namespace

double plain_shrunk_likelihood(const Record& record) {
  Numerator numerator;
  for (const Row& row : rows_of(record, Rung::kBaseRate)) numerator.add(row);
  return numerator.log_value();
}

Interval plain_blend_fit(const Record& record, Rung rung) {
  const std::vector<Row> rows = rows_of(record, rung);
  if (rows.empty()) return {0, 0};
  return best_by_em(rows);
}

bool ever_passes(const Record& record) {
  const std::vector<Row> rows = rows_of(record, Rung::kHeadline);
  const Numbers uniform(rows.front().experts.size(), 1 / double(rows.front().experts.size()));
  Numbers rival = uniform;
  double rival_fit = 0;
  Numerator numerator;
  const Contested contested(record, {});
  std::vector<double> recalibrated(record.rows());
  const Recalibration recalibration(contested, record, false);
  for (RowIndex row = 1; row < record.rows(); ++row)
    recalibration.write_logs(row, {&row, 1}, {&recalibrated[row], 1});
  std::partial_sum(recalibrated.begin(), recalibrated.end(), recalibrated.begin());
  OrderThree chain;
  for (std::size_t seen = 1; seen <= rows.size(); ++seen) {
    chain.add(record.outcomes[seen - 1], record.outcomes[seen]);
    const Row& row = rows[seen - 1];
    numerator.add(row);
    rival_fit += std::log(blended(row, rival));
    const double enough = std::max(numerator.log_value(), recalibrated[row.step]) - kLogNeeded;
    if (rival_fit > enough) continue;
    if (chain.penalised_fit() > enough) continue;
    const Record so_far = record.first_steps(row.step + 1);

    const BlendFit fit = good_blend(std::span(rows).first(seen), uniform);
    rival = fit.blend;
    rival_fit = fit.log_likelihood.lower;
    if (rival_fit > enough) continue;
    if (Figures(so_far).knowledge_log_e(Rung::kHeadline, kLogNeeded) >= kLogNeeded) return true;
  }
  return false;
}

}  // namespace forecheck
