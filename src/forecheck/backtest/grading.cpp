#include "forecheck/backtest/grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "forecheck/stats/calibration/default_tests.hpp"
#include "forecheck/stats/numerics/ties.hpp"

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

/// By a key of each part. Equals keep their order.
Partition reordered(Partition partition, const auto& key_of_part) {
  std::vector<RowIndex> order(partition.names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](RowIndex part) { return std::pair(key_of_part(part), part); });
  std::vector<RowIndex> place(order.size());
  std::vector<std::string> names;
  for (const RowIndex part : order) {
    place[part] = static_cast<RowIndex>(names.size());
    names.push_back(std::move(partition.names[part]));
  }
  for (RowIndex& part : partition.part_of_row) part = place[part];
  return {std::move(names), std::move(partition.part_of_row)};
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

Partition in_order_of_risk(Partition grades, const Record& record) {
  std::vector<DefaultCount> counts(grades.names.size());
  for (std::size_t row = 0; row < record.rows(); ++row)
    counts[grades.part_of_row[row]].add(record.forecasts[row], 0, record.trials(row));
  return reordered(std::move(grades), [&](RowIndex grade) { return tie_key(counts[grade].pd()); });
}

Partition in_order_of_year(Partition cohorts) {
  std::vector<std::string> years;
  for (const std::string& name : cohorts.names) {
    // A year that leads its name is in order already. "~" sorts after any digit.
    const std::size_t start = name.find_last_not_of("0123456789") + 1;
    years.push_back(start > 0 && name.size() == start + 4 ? name.substr(start) : "~");
  }
  return reordered(std::move(cohorts), [&](RowIndex cohort) { return years[cohort]; });
}

double cohorts_a_year(const Partition& cohorts) {
  std::map<std::string, double> counts;
  double most = 1;
  for (const std::string& name : cohorts.names) {
    const std::size_t start = std::min(name.find("19"), name.find("20"));
    const std::size_t last = name.find_last_not_of("0123456789") + 1;
    if (start != std::string::npos)
      most = std::max(most, ++counts[name.substr(last + 4 == name.size() ? last : start, 4)]);
  }
  return most;
}

}  // namespace forecheck
