#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "forecheck/core/progress.hpp"

class ClpSimplex;

namespace forecheck::attacking {

/// A bit for each sequence, set where a forecaster fails.
class Failures {
 public:
  /// Threads may set bits at once if no two share a run of this many.
  static constexpr std::size_t kWord = 64;

  explicit Failures(std::size_t sequences) : words_((sequences + kWord - 1) / kWord) {}

  void set(std::size_t sequence) {
    words_[sequence / kWord] |= std::uint64_t{1} << sequence % kWord;
  }
  [[nodiscard]] bool has(std::size_t sequence) const {
    return (words_[sequence / kWord] >> sequence % kWord & 1U) != 0;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t word = words_[i]; word != 0; word &= word - 1) {
        visit(i * kWord + std::countr_zero(word));
      }
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

struct MaximinSolution {
  std::vector<double> chances;     ///< Of each forecaster. They sum to 1.
  std::vector<double> pass_rates;  ///< On each sequence, computed from those chances.
  double worst = 0;                ///< The lowest of them.
  /// The dual: a distribution on sequences that no forecaster so far passes more often than that.
  std::vector<double> hardest;
};

/// The linear program "mix these forecasters so as to pass the worst sequence most often". It has a
/// row for each sequence, so rows are added only as they are found violated.
class Maximin {
 public:
  explicit Maximin(std::size_t sequences);
  ~Maximin();

  void add(Failures forecaster);
  [[nodiscard]] const Failures& forecaster(std::size_t index) const { return forecasters_[index]; }

  [[nodiscard]] MaximinSolution solve(const Progress& progress);

 private:
  [[nodiscard]] MaximinSolution current() const;
  void add_rows(const std::vector<std::size_t>& sequences);
  void drop_slack_rows();

  std::size_t sequences_;
  std::vector<Failures> forecasters_;
  std::vector<std::size_t> rows_;  ///< The sequence in each row after the first.
  std::unique_ptr<ClpSimplex> model_;
};

}  // namespace forecheck::attacking
