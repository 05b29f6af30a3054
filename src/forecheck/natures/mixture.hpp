#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "forecheck/core/nature.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck {

/// The outcomes of one nature drawn in secret before the game. As a function of the history, that
/// is the mean of the natures' distributions under the posterior. An outcome that is impossible
/// under all of them leaves the posterior as it was.
class MixtureNature final : public Nature {
 public:
  /// Throws InputError unless there is a weight for each nature, and they sum to 1.
  MixtureNature(const Pool& pool, std::vector<double> prior);

  [[nodiscard]] std::size_t classes() const override { return parts_.front()->classes(); }
  void start(std::size_t horizon) override;
  void distribution(std::span<double> next) const override;
  void observe(Outcome outcome) override;

 private:
  [[nodiscard]] std::span<double> next_of(std::size_t part);

  std::vector<std::unique_ptr<Nature>> parts_;
  std::vector<double> prior_;
  std::vector<double> posterior_;
  std::size_t width_;
  std::size_t left_ = 0;
  std::vector<double> next_;  ///< Each part's distribution for the coming day.
};

}  // namespace forecheck
