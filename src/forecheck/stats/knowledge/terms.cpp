#include "forecheck/stats/knowledge/terms.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace forecheck::copy {
namespace {

/// Sums of factor x left, and of factor squared.
struct alignas(16) BinSums {
  double product = 0;
  double square = 0;

  void add(const BinSums& other, double times = 1) noexcept {
    product += times * other.product;
    square += times * other.square;
  }
};

/// Over some bins: their sums alone, times each one's value, and times its square.
struct Moments {
  BinSums plain;
  BinSums linear;
  double quadratic = 0;

  void add(const BinSums& bin, double value) noexcept {
    plain.add(bin);
    linear.add(bin, value);
    quadratic += bin.square * value * value;
  }
};

/// Keeps the best function of one column.
class Chooser {
 public:
  Chooser(Proposal line, const BinSums& all, double variance)
      : best_(line), cost_(line.cost), all_(all), variance_(variance), worth_(-line.cost) {}

  /// For a function g, from the sums times g and the squares times g^2.
  void consider(Shape shape, std::size_t bin, const BinSums& sums, double squares, double extra) {
    constexpr double kRounding = 1e-9;
    const double mean = sums.square * inverse_;
    const double product = sums.product - mean * all_.product;
    const double spread = squares - mean * sums.square;
    if (spread > kRounding * all_.square &&
        product * product > (worth_ + cost_ + extra) * variance_ * spread)
      keep(shape, bin, product * product / spread, extra);
  }

  /// The ramp that is value - knot on some bins, and 0 on the rest.
  void consider_ramp(Shape shape, std::size_t bin, const Moments& on, double knot, double extra) {
    BinSums sums = on.linear;
    sums.add(on.plain, -knot);
    consider(shape, bin, sums, on.quadratic - knot * (on.linear.square + sums.square), extra);
  }

  void keep(Shape shape, std::size_t bin, double gain, double extra) {
    const Proposal proposal{best_.factor, best_.column, shape, bin, gain, cost_ + extra};
    if (proposal.worth(variance_) <= worth_) return;
    best_ = proposal;
    worth_ = proposal.worth(variance_);
  }

  [[nodiscard]] const Proposal& best() const noexcept { return best_; }

 private:
  Proposal best_;
  double cost_;
  BinSums all_;
  double inverse_ = 1 / all_.square;
  double variance_;
  double worth_;
};

Proposal best_function(const Proposal& line, std::span<const BinSums> bins, double variance) {
  constexpr std::size_t kMostKnots = 16;
  const Values& centres = line.column->centres;
  Moments all;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) all.add(bins[bin], centres[bin]);
  Chooser chooser(line, all.plain, variance);
  // The order of series' or labels' numbers means nothing.
  const Covariate source = line.column->source;
  const bool has_order =
      !line.column->has_levels || (source != Covariate::kSeries && source != Covariate::kGiven);
  if (has_order) chooser.consider(Shape::kLine, 0, all.linear, all.quadratic, 0);
  const auto levels = static_cast<double>(bins.size());
  const double extra = std::min(4.0, 2 * std::log(levels - 1));
  Moments below;
  Moments above = all;
  for (std::size_t bin = 0; bin + 1 < bins.size() && has_order; ++bin) {
    below.add(bins[bin], centres[bin]);
    above.add({-bins[bin].product, -bins[bin].square}, centres[bin]);
    chooser.consider(Shape::kStep, bin, above.plain, above.plain.square, extra);
    if (bin == 0 || bin % (1 + bins.size() / kMostKnots) != 0) continue;
    chooser.consider_ramp(Shape::kRampUp, bin, above, centres[bin], extra);
    chooser.consider_ramp(Shape::kRampDown, bin, below, centres[bin], extra);
  }
  if (!line.column->has_levels) return chooser.best();
  double table = -all.plain.product * all.plain.product / all.plain.square;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    chooser.consider(Shape::kLevel, bin, bins[bin], bins[bin].square, extra);
    if (bins[bin].square > 0) table += bins[bin].product * bins[bin].product / bins[bin].square;
  }
  chooser.keep(Shape::kTable, 0, table, levels - 2 + 3 * std::sqrt(levels - 2));
  return chooser.best();
}

/// The best value to step at, within the bins on either side of a proposal's.
double exact_cut(const Proposal& step, std::span<const double> left) {
  const PublicColumn& column = *step.column;
  std::vector<std::pair<double, BinSums>> near;
  const Values& factor = step.factor->values;
  Values upper(factor.size());
  for (std::size_t i = 0; i < left.size(); ++i) {
    upper[i] = factor[i] * static_cast<int>(column.bins[i] >= step.bin);
    if (column.bins[i] - step.bin < 2)
      near.push_back({column.values[i], {factor[i] * left[i], factor[i] * factor[i]}});
  }
  const BinSums all{dot(factor, left), dot(factor, factor)};
  BinSums above{dot(upper, left), dot(upper, upper)};
  std::ranges::sort(near, {}, &std::pair<double, BinSums>::first);
  std::pair<double, double> best = {-1, column.centres[step.bin]};
  for (std::size_t i = 0; i + 1 < near.size(); ++i) {
    constexpr double kTie = 1e-9;
    above.add(near[i].second, -1);
    const double share = above.square / all.square;
    if (near[i + 1].first - near[i].first < kTie || !(std::min(share, 1 - share) > kTie)) continue;
    const double gain = std::pow(above.product - share * all.product, 2) / (share * (1 - share));
    best = std::max(best, {gain, std::midpoint(near[i].first, near[i + 1].first)});
  }
  return best.second;
}

}  // namespace

Values Proposal::function(std::span<const double> left) const {
  Values values = column->values;
  if (shape == Shape::kStep) {
    const double cut = exact_cut(*this, left);
    for (double& value : values) value = value > cut ? 1 : 0;
  } else if (shape == Shape::kRampUp || shape == Shape::kRampDown) {
    const double knot = column->centres[bin];
    const double side = shape == Shape::kRampUp ? 1 : -1;
    for (double& value : values) value = (value - knot + side * std::abs(value - knot)) / 2;
  } else if (shape != Shape::kLine) {
    std::vector<BinSums> sums(column->centres.size());
    for (std::size_t i = 0; i < values.size() && shape == Shape::kTable; ++i)
      sums[column->bins[i]].add(
          {factor->values[i] * left[i], factor->values[i] * factor->values[i]});
    Values table(sums.size());
    std::ranges::transform(sums, table.begin(), [](const BinSums& own) {
      return own.square > 0 ? own.product / own.square : 0;
    });
    if (shape == Shape::kLevel) table[bin] = 1;
    std::ranges::transform(column->bins, values.begin(),
                           [&](std::size_t own) { return table[own]; });
  }
  return values;
}

std::vector<Proposal> propose(const Factor& factor, std::span<const PublicColumn* const> columns,
                              std::span<const double> left, double variance, double cost) {
  std::vector<BinSums> rows(left.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = {factor.values[i] * left[i], factor.values[i] * factor.values[i]};
  std::vector<Proposal> proposals;
  proposals.reserve(columns.size());
  // Several columns at once, since neighbouring rows often share a bin, and would wait for each
  // other. The odd length keeps their bins apart in the cache.
  constexpr std::size_t kAbreast = 8;
  std::vector<std::array<BinSums, PublicColumn::kMostBins + 5>> bins(kAbreast);
  for (std::size_t first = 0; first < columns.size(); first += kAbreast) {
    std::array<const std::uint8_t*, kAbreast> of_row{};
    for (std::size_t k = 0; k < kAbreast; ++k) {
      const PublicColumn& column = *columns[std::min(first + k, columns.size() - 1)];
      of_row[k] = column.bins.data();
      std::fill_n(bins[k].begin(), column.centres.size(), BinSums());
    }
    for (std::size_t i = 0; const BinSums row : rows) {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kAbreast; ++k) bins[k][of_row[k][i]].add(row);
      ++i;
    }
    for (std::size_t k = 0; k < std::min(kAbreast, columns.size() - first); ++k) {
      const PublicColumn* const column = columns[first + k];
      proposals.push_back(
          best_function({.factor = &factor, .column = column, .cost = cost + column->search_cost},
                        std::span(bins[k]).first(column->centres.size()), variance));
    }
  }
  return proposals;
}

std::array<const PublicColumn*, 2> best_pair(std::span<const PublicColumn* const> columns,
                                             std::span<const double> left,
                                             std::span<const double> weights) {
  constexpr std::size_t kRowsRead = 1500;
  const std::size_t rows = std::min(kRowsRead, left.size());
  const Values probe = times(left.last(rows), weights.last(rows));
  std::array best = {columns.front(), columns.front()};
  double strongest = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i]->is_probe && columns[i]->search_cost == 0) continue;
    const Values own = times(probe, std::span(columns[i]->values).last(rows));
    const double scale = 1 / dot(own, own);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      if (j > i && columns[j]->is_probe) continue;
      const double product = dot(own, std::span(columns[j]->values).last(rows));
      if (!(product * product * scale > strongest)) continue;
      strongest = product * product * scale;
      best = {columns[i], columns[j]};
    }
  }
  return best;
}

}  // namespace forecheck::copy
