#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/natures/finite_memory.hpp"

namespace forecheck {

/// A Markov chain of any order; order 0 is i.i.d.
class MarkovNature final : public FiniteMemoryNature {
 public:
  /// `table` holds a distribution of forecast_width(classes) numbers for each context. Throws
  /// InputError unless there are classes^k of them.
  explicit MarkovNature(std::vector<double> table, std::size_t classes = 2);

  [[nodiscard]] std::size_t classes() const override { return classes_; }
  [[nodiscard]] std::size_t contexts() const override { return contexts_; }
  void distribution_at(std::size_t horizon, std::size_t day, std::size_t context,
                       std::span<double> next) const override;

 private:
  std::vector<double> table_;
  std::size_t classes_;
  std::size_t contexts_ = 1;
};

}  // namespace forecheck
