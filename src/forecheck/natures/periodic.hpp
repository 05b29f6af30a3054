#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "forecheck/natures/finite_memory.hpp"

namespace forecheck {

/// Goes round a list of distributions, one a day.
class PeriodicNature final : public FiniteMemoryNature {
 public:
  /// `table` holds one distribution or more, of forecast_width(classes) numbers each.
  explicit PeriodicNature(std::vector<double> table, std::size_t classes = 2)
      : table_(std::move(table)), classes_(classes) {}

  /// Emits these outcomes with certainty.
  [[nodiscard]] static PeriodicNature of_sequence(std::span<const Outcome> outcomes,
                                                  std::size_t classes = 2) {
    std::vector<double> table;
    for (const Outcome outcome : outcomes) {
      for (std::size_t k = classes - forecast_width(classes); k < classes; ++k) {
        table.push_back(k == outcome ? 1 : 0);
      }
    }
    return PeriodicNature(std::move(table), classes);
  }

  [[nodiscard]] std::size_t classes() const override { return classes_; }
  [[nodiscard]] std::size_t contexts() const override { return 1; }
  void distribution_at(std::size_t /*horizon*/, std::size_t day, std::size_t /*context*/,
                       std::span<double> next) const override {
    std::copy_n(&table_[day * next.size() % table_.size()], next.size(), next.begin());
  }

 private:
  std::vector<double> table_;
  std::size_t classes_;
};

}  // namespace forecheck
