#include "forecheck/core/crowd.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "forecheck/core/parallel.hpp"

namespace forecheck {
namespace {

/// A changing subset of some sorted values. Fenwick (1994), Software: Practice and Experience
/// 24(3), 327-336.
class Standing {
 public:
  explicit Standing(std::size_t size) : counts_(size + 1) {}

  void change(RowIndex rank, int by) {
    if (rank == kNoRow) return;
    size_ += by;
    for (std::size_t i = rank + 1; i < counts_.size(); i += i & (~i + 1)) counts_[i] += by;
  }

  /// Leaves out one member, unless it is kNoRow.
  [[nodiscard]] double median(std::span<const std::pair<double, RowIndex>> sorted,
                              RowIndex but) const {
    const int size = size_ - (but == kNoRow ? 0 : 1);
    if (size == 0) return kNoForecast;
    const auto at = [&](int place) {
      const std::size_t rank = rank_at(place);
      return sorted[rank < but ? rank : rank_at(place + 1)].first;
    };
    return size % 2 == 1 ? at(size / 2) : (at(size / 2 - 1) + at(size / 2)) / 2;
  }

 private:
  [[nodiscard]] std::size_t rank_at(int place) const {
    std::size_t rank = 0;
    for (std::size_t step = std::bit_floor(counts_.size()); step > 0; step /= 2) {
      if (rank + step < counts_.size() && counts_[rank + step] <= place)
        place -= counts_[rank += step];
    }
    return rank;
  }

  std::vector<int> counts_;
  int size_ = 0;
};

/// For one of a forecast's numbers. The says are in order of issue, and `who` counts from 0.
void hear_number(std::span<const Say> says, std::size_t people, std::size_t k) {
  std::vector<std::pair<double, RowIndex>> sorted;
  sorted.reserve(says.size());
  for (RowIndex i = 0; i < says.size(); ++i) {
    if (says[i].numbers != nullptr) sorted.emplace_back(says[i].numbers[k], i);
  }
  std::ranges::sort(sorted);
  std::vector<RowIndex> ranks(says.size(), kNoRow);
  for (RowIndex rank = 0; rank < sorted.size(); ++rank) ranks[sorted[rank].second] = rank;

  Standing standing(sorted.size());
  std::vector<RowIndex> latest(people, kNoRow);
  std::size_t heard = 0;
  for (const Say& say : says) {
    for (; heard < says.size() && says[heard].issued == say.issued; ++heard) {
      standing.change(std::exchange(latest[says[heard].who], ranks[heard]), -1);
      standing.change(ranks[heard], 1);
    }
    if (say.others != nullptr) say.others[k] = standing.median(sorted, latest[say.who]);
  }
}

/// Sorts by one member. Equal says keep their order.
void sort_by(std::span<Say> says, RowIndex Say::* key) {
  if (std::ranges::is_sorted(says, {}, key)) return;
  const std::vector<Say> old(says.begin(), says.end());
  std::vector<std::uint64_t> order(says.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = std::uint64_t{old[i].*key} << 32U | i;
  std::ranges::sort(order);
  for (std::size_t i = 0; i < order.size(); ++i) says[i] = old[static_cast<RowIndex>(order[i])];
}

/// By event. `others` is empty, or has room for each forecaster.
std::vector<std::vector<Say>> says_in(const Panel& panel, std::size_t width,
                                      std::span<std::vector<double>> others) {
  std::vector<std::vector<Say>> says(panel.size());
  for (RowIndex who = 0; who < panel.forecasters.size(); ++who) {
    const ForecastColumn& column = panel.forecasters[who];
    for (std::size_t i = 0; i * width < column.forecasts.size() && !column.only_baseline; ++i) {
      if (std::isnan(column.forecasts[i * width])) continue;
      says[column.row_of(i)].push_back({who, column.issued.empty() ? 0 : column.issued[i],
                                        &column.forecasts[i * width],
                                        others.empty() ? nullptr : &others[who][i * width]});
    }
  }
  return says;
}

}  // namespace

void hear_others(std::span<Say> says, std::size_t width, bool sums_to_one) {
  sort_by(says, &Say::who);
  RowIndex people = 0;
  for (RowIndex last = 0; Say& say : says) {
    if (std::exchange(last, say.who) != say.who || people == 0) ++people;
    say.who = people - 1;
  }
  sort_by(says, &Say::issued);
  for (std::size_t k = 0; k < width; ++k) hear_number(says, people, k);
  for (const Say& say : says) {
    if (!sums_to_one || say.others == nullptr) continue;
    // All the medians are 0 if most rule out each category. Then the crowd has no view.
    const double sum = std::accumulate(say.others, say.others + width, 0.0);
    for (double& p : std::span(say.others, width)) p = sum > 0 ? p / sum : kNoForecast;
  }
}

std::vector<double> crowd_medians(const Panel& panel, Kind kind, std::span<const RowIndex> until) {
  const std::size_t width = kind.width();
  std::vector<std::vector<Say>> says = says_in(panel, width, {});
  std::vector<double> medians(says.size() * width);
  parallel_for(says.size(), [&](std::size_t row) {
    says[row].push_back(
        {kNoRow, until.empty() ? kNoRow : until[row], nullptr, &medians[row * width]});
    hear_others(says[row], width, width > 1);
  });
  return medians;
}

std::vector<std::vector<double>> medians_of_others(const Panel& panel, Kind kind) {
  std::vector<std::vector<double>> medians;
  medians.reserve(panel.forecasters.size());
  for (const ForecastColumn& column : panel.forecasters)
    medians.emplace_back(column.forecasts.size(), kNoForecast);
  std::vector<std::vector<Say>> says = says_in(panel, kind.width(), medians);
  parallel_for(says.size(),
               [&](std::size_t row) { hear_others(says[row], kind.width(), kind.width() > 1); });
  return medians;
}

}  // namespace forecheck
