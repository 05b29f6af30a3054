#include "forecheck/audit/grades/grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "forecheck/stats/default_tests.hpp"
#include "forecheck/stats/ties.hpp"

namespace forecheck {
namespace {

Partition partition_by_key(std::size_t rows, const auto& key_of_row, const auto& name_of_key) {
  std::map<double, RowIndex> parts;
  for (std::size_t row = 0; row < rows; ++row) parts.try_emplace(key_of_row(row));
  Partition partition{{}, std::vector<RowIndex>(rows)};
  for (auto& [key, part] : parts) {
    part = static_cast<RowIndex>(partition.names.size());
    partition.names.push_back(name_of_key(key));
  }
  for (std::size_t row = 0; row < rows; ++row) partition.part_of_row[row] = parts[key_of_row(row)];
  return partition;
}

}  // namespace

Partition partition_by(const Attribute& column, std::span<const RowIndex> events) {
  const auto key = [&](std::size_t row) {
    const double value = column.values[events.empty() ? row : events[row]];
    return std::isnan(value) ? HUGE_VAL : value;
  };
  return partition_by_key(events.empty() ? column.values.size() : events.size(), key,
                          [&](double value) -> std::string {
                            if (value == HUGE_VAL) return "(missing)";
                            return column.labels ? (*column.labels)[static_cast<std::size_t>(value)]
                                                 : fmt::to_string(value);
                          });
}

Partition partition_by_pd(std::span<const double> pds) {
  const auto key = [&](std::size_t row) { return static_cast<double>(pd_bin(pds[row])); };
  return partition_by_key(pds.size(), key, [](double value) {
    const auto bin = static_cast<std::size_t>(value);
    return fmt::format("{:g}% to {:g}%", bin == 0 ? 0 : 100 * kPdEdges[bin - 1],
                       bin == kPdEdges.size() ? 100 : 100 * kPdEdges[bin]);
  });
}

Partition in_order_of_risk(Partition grades, std::span<const double> pds) {
  std::vector<DefaultCount> counts(grades.names.size());
  for (std::size_t row = 0; row < pds.size(); ++row)
    counts[grades.part_of_row[row]].add(pds[row], 0);
  std::vector<RowIndex> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](RowIndex grade) { return std::pair(tie_key(counts[grade].pd()), grade); });
  std::vector<RowIndex> place(order.size());
  std::vector<std::string> names;
  for (const RowIndex grade : order) {
    place[grade] = static_cast<RowIndex>(names.size());
    names.push_back(std::move(grades.names[grade]));
  }
  for (RowIndex& grade : grades.part_of_row) grade = place[grade];
  return {std::move(names), std::move(grades.part_of_row)};
}

}  // namespace forecheck
