#include "forecheck/attack/sandroni/maximin.hpp"

#include <ClpSimplex.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace forecheck::attacking {
namespace {

constexpr double kTolerance = 1e-6;

/// The worst few sequences, among those that pass less often than `claimed`.
std::vector<std::size_t> most_violated(const std::vector<double>& pass_rates, double claimed) {
  constexpr std::size_t kMost = 100;
  std::vector<std::size_t> violated;
  for (std::size_t sequence = 0; sequence < pass_rates.size(); ++sequence) {
    if (pass_rates[sequence] < claimed - kTolerance) violated.push_back(sequence);
  }
  // Neighbours fail together, so ties are scattered by an odd multiplier.
  constexpr std::uint64_t kScatter = 0x9E3779B97F4A7C15;
  const auto count = static_cast<std::ptrdiff_t>(std::min(kMost, violated.size()));
  std::ranges::partial_sort(violated, violated.begin() + count, {}, [&](std::size_t sequence) {
    return std::pair(pass_rates[sequence], sequence * kScatter);
  });
  violated.resize(count);
  return violated;
}

}  // namespace

// Column 0 is the worst chance of failing, which is minimised, and the rest are the forecasters'
// chances. Row 0 makes those sum to 1; each other row holds one sequence's failures to the worst.
Maximin::Maximin(std::size_t sequences)
    : sequences_(sequences), model_(std::make_unique<ClpSimplex>()) {
  model_->setLogLevel(0);
  model_->scaling(0);
  model_->setPerturbation(50);  // On from the start: a matrix of zeros and ones is degenerate.
  constexpr std::array<CoinBigIndex, 2> kEmptyColumn = {0, 0};
  constexpr double kOne = 1;
  model_->loadProblem(1, 1, kEmptyColumn.data(), nullptr, nullptr, nullptr, nullptr, &kOne, &kOne,
                      &kOne);
}

Maximin::~Maximin() = default;

void Maximin::add(Failures forecaster) {
  std::vector<int> rows = {0};
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (forecaster.has(rows_[row])) rows.push_back(static_cast<int>(row + 1));
  }
  const std::vector<double> ones(rows.size(), 1);
  model_->addColumn(static_cast<int>(rows.size()), rows.data(), ones.data());
  forecasters_.push_back(std::move(forecaster));
}

MaximinSolution Maximin::solve(const Progress& progress) {
  model_->primal();
  for (double last_drop = -1;;) {
    progress.update("solving the linear program", 0, 0);
    if (!model_->isProvenOptimal()) throw std::runtime_error("the linear program was not solved");
    MaximinSolution solution = current();
    const double failing = model_->objectiveValue();
    // Measured against the rows themselves, so that the solver's error cannot add one twice.
    double claimed = 1;
    for (const std::size_t sequence : rows_) {
      claimed = std::min(claimed, solution.pass_rates[sequence]);
    }
    const std::vector<std::size_t> violated = most_violated(solution.pass_rates, claimed);
    if (violated.empty()) return solution;
    // Only after progress, or the same rows could come and go for ever.
    if (failing > last_drop + kTolerance) {
      drop_slack_rows();
      last_drop = failing;
    }
    add_rows(violated);
    model_->dual();
  }
}

MaximinSolution Maximin::current() const {
  constexpr double kNoise = 1e-9;
  const double* const values = model_->primalColumnSolution() + 1;
  MaximinSolution solution{.chances = {values, values + forecasters_.size()},
                           .pass_rates = std::vector<double>(sequences_, 1),
                           .hardest = std::vector<double>(sequences_)};
  double sum = 0;
  for (double& chance : solution.chances) sum += chance = chance > kNoise ? chance : 0;
  for (std::size_t i = 0; i < forecasters_.size(); ++i) {
    const double chance = solution.chances[i] /= sum;
    if (chance == 0) continue;
    forecasters_[i].for_each(
        [&](std::size_t sequence) { solution.pass_rates[sequence] -= chance; });
  }
  for (double& rate : solution.pass_rates) rate = rate > kNoise / 2 ? rate : 0;
  solution.worst = std::ranges::min(solution.pass_rates);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    solution.hardest[rows_[row]] += std::max(0.0, -model_->dualRowSolution()[row + 1]);
  }
  return solution;
}

void Maximin::add_rows(const std::vector<std::size_t>& sequences) {
  std::vector<CoinBigIndex> starts = {0};
  std::vector<int> columns;
  std::vector<double> values;
  for (const std::size_t sequence : sequences) {
    columns.push_back(0);
    values.push_back(-1);
    for (std::size_t i = 0; i < forecasters_.size(); ++i) {
      if (forecasters_[i].has(sequence)) columns.push_back(static_cast<int>(i + 1));
    }
    values.resize(columns.size(), 1);
    starts.push_back(static_cast<CoinBigIndex>(columns.size()));
    rows_.push_back(sequence);
  }
  const std::vector<double> lower(sequences.size(), -COIN_DBL_MAX);
  const std::vector<double> upper(sequences.size(), 0);
  model_->addRows(static_cast<int>(sequences.size()), lower.data(), upper.data(), starts.data(),
                  columns.data(), values.data());
}

void Maximin::drop_slack_rows() {
  constexpr double kAmple = 0.01;
  std::vector<int> dropped;
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (model_->primalRowSolution()[row + 1] < -kAmple) {
      dropped.push_back(static_cast<int>(row + 1));
    } else {
      kept.push_back(rows_[row]);
    }
  }
  model_->deleteRows(static_cast<int>(dropped.size()), dropped.data());
  rows_ = std::move(kept);
}

}  // namespace forecheck::attacking
