#include "forecheck/stats/subgroups/cuts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "forecheck/stats/numerics/interval.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kLeaves = 32;

std::string number_words(double value) {
  const bool is_whole = value == std::floor(value) && std::abs(value) < 1e15;
  return is_whole ? fmt::format("{:.0f}", value + 0.0) : fmt::format("{:.6g}", value);
}

std::string range_words(const std::string& name, Interval span, bool from_start, bool to_end) {
  const std::string lowest = number_words(span.lower);
  const std::string highest = number_words(span.upper);
  if (span.lower == span.upper) return fmt::format("{} = {}", name, lowest);
  if (from_start) return fmt::format("{} <= {}", name, highest);
  if (to_end) return fmt::format("{} >= {}", name, lowest);
  return fmt::format("{} <= {} <= {}", lowest, name, highest);
}

std::vector<CellRange> ranges_over(const std::string& name, const std::vector<Interval>& cells) {
  std::vector<CellRange> ranges;
  const std::size_t size = cells.size();
  for (std::size_t width = 1; width < size || (width == 1 && size == 1); width *= 2) {
    for (std::size_t start = 0, end = 0; end < size; start += (width + 1) / 2) {
      end = std::min(size, start + width);
      const std::size_t first = end - width;
      ranges.push_back(
          {first, end,
           range_words(name, {cells[first].lower, cells[end - 1].upper}, first == 0, end == size)});
    }
  }
  return ranges;
}

/// Where each leaf begins among the sorted values. Equal values stay together.
std::vector<std::size_t> leaf_starts(std::span<const double> sorted) {
  const auto past = [&](std::size_t at) -> std::size_t {
    return std::ranges::upper_bound(sorted, sorted[at]) - sorted.begin();
  };
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < sorted.size() && starts.size() <= kLeaves; at = past(at))
    starts.push_back(at);
  if (starts.size() <= kLeaves) return starts;

  starts = {0};
  for (std::size_t j = 1; j < kLeaves; ++j) {
    const std::size_t at = sorted.size() * j / kLeaves;
    std::size_t start = std::ranges::lower_bound(sorted, sorted[at]) - sorted.begin();
    if (start <= starts.back()) start = past(at);  // So a common value is a leaf of its own.
    if (start > starts.back() && start < sorted.size()) starts.push_back(start);
  }
  return starts;
}

void cut_numbers(const Attribute& attribute, ColumnCuts& cuts) {
  std::vector<double> sorted;
  sorted.reserve(attribute.values.size());
  std::ranges::copy_if(attribute.values, std::back_inserter(sorted),
                       [](double value) { return !std::isnan(value); });
  vector_sort(std::span(sorted));
  std::vector<std::size_t> starts = leaf_starts(sorted);
  const std::size_t size = starts.size();
  starts.push_back(sorted.size());

  std::vector<Interval> leaves;
  std::vector<Interval> quarters;
  std::array<double, kLeaves> lowest{};
  lowest.fill(std::numeric_limits<double>::quiet_NaN());
  for (std::size_t leaf = 0, last = 0; leaf < size; ++leaf) {
    const Interval span =
        leaves.emplace_back(Interval{sorted[starts[leaf]], sorted[starts[leaf + 1] - 1]});
    lowest[leaf] = span.lower;
    const std::size_t quarter =
        size <= 4 ? leaf : 2 * (starts[leaf] + starts[leaf + 1]) / sorted.size();
    if (leaf == 0 || quarter != last) quarters.push_back(span);
    last = quarter;
    quarters.back().upper = span.upper;
    cuts.in_pairs.cell_of_leaf.push_back(static_cast<std::uint16_t>(quarters.size() - 1));
  }
  cuts.in_pairs.cell_of_leaf.push_back(static_cast<std::uint16_t>(quarters.size()));
  cuts.in_pairs.cells = quarters.size() + 1;
  cuts.in_pairs.ranges = ranges_over(cuts.name, quarters);
  cuts.alone.cells = size + 1;
  cuts.alone.ranges = ranges_over(cuts.name, leaves);

  for (const double value : attribute.values) {
    std::size_t leaf = 0;
    for (std::size_t step = kLeaves / 2; step > 0; step /= 2)
      leaf += value >= lowest[leaf + step] ? step : 0;
    cuts.leaves.push_back(static_cast<std::uint16_t>(std::isnan(value) ? size : leaf));
  }
}

void cut_labels(const Attribute& attribute, ColumnCuts& cuts) {
  constexpr std::size_t kMostInPairs = 8;
  const std::vector<std::string>& labels = *attribute.labels;
  std::vector<std::size_t> counts(labels.size());
  for (const double value : attribute.values) {
    if (!std::isnan(value)) ++counts[static_cast<std::size_t>(value)];
  }
  std::vector<std::size_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t label) { return counts[label] == 0; });
  std::ranges::sort(order, {}, [&](std::size_t label) { return std::pair(~counts[label], label); });
  const std::size_t size = std::min(order.size(), kMostLabelsScanned);
  cuts.labels_left_out = order.size() - size;

  std::vector<std::uint16_t> leaf_of_label(labels.size(), static_cast<std::uint16_t>(size));
  for (std::size_t leaf = 0; leaf < size; ++leaf) {
    leaf_of_label[order[leaf]] = static_cast<std::uint16_t>(leaf);
    cuts.alone.ranges.push_back({leaf, leaf + 1, cuts.name + " = " + labels[order[leaf]]});
    if (leaf < kMostInPairs) cuts.in_pairs.ranges.push_back(cuts.alone.ranges.back());
  }
  cuts.alone.cells = size + 2;
  cuts.in_pairs.cells = cuts.in_pairs.ranges.size() + 1;
  for (std::size_t leaf = 0; leaf < cuts.alone.cells; ++leaf) {
    cuts.in_pairs.cell_of_leaf.push_back(
        static_cast<std::uint16_t>(std::min(leaf, cuts.in_pairs.cells - 1)));
  }
  for (const double value : attribute.values) {
    cuts.leaves.push_back(std::isnan(value) ? static_cast<std::uint16_t>(size + 1)
                                            : leaf_of_label[static_cast<std::size_t>(value)]);
  }
}

}  // namespace

ColumnCuts cuts_of(const Attribute& attribute) {
  ColumnCuts cuts;
  cuts.name = attribute.name;
  cuts.leaves.reserve(attribute.values.size());
  (attribute.labels ? cut_labels : cut_numbers)(attribute, cuts);
  Cut& alone = cuts.alone;
  alone.cell_of_leaf.resize(alone.cells);
  std::iota(alone.cell_of_leaf.begin(), alone.cell_of_leaf.end(), std::uint16_t{0});
  // The last leaf has the events with no value.
  if (std::ranges::count(cuts.leaves, alone.cell_of_leaf.back()) > 0)
    alone.ranges.push_back({alone.cells - 1, alone.cells, cuts.name + " is missing"});
  return cuts;
}

}  // namespace forecheck
