#include "forecheck/attack/games/nature_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <numeric>

#include "forecheck/attack/limits.hpp"
#include "forecheck/natures/markov.hpp"

namespace forecheck::attacking {
namespace {

template <class Real>
AlignedArray<Real> zeros(std::size_t count) {
  AlignedArray<Real> array = hwy::AllocateAligned<Real>(count);
  if (!array) throw std::bad_alloc();
  std::fill_n(array.get(), count, Real{0});
  return array;
}

std::size_t whole_groups(std::size_t natures) {
  return (natures + kGroupNatures - 1) / kGroupNatures * kGroupNatures;
}

/// Some of the table's rows, on a scale where distance reflects how soon natures are told apart.
using Traits = std::vector<std::vector<double>>;

Traits traits_of(const double* table, std::size_t rows, std::size_t row_length) {
  constexpr std::size_t kMost = 128;
  constexpr std::size_t kScatter = 1'000'003;  // A prime, so that no row is taken twice.
  Traits traits;
  for (std::size_t i = 0; i < std::min(rows, kMost); ++i) {
    const double* row = table + i * kScatter % rows * row_length;
    for (double& p : traits.emplace_back(row, row + row_length)) p = std::asin(std::sqrt(p));
  }
  return traits;
}

/// Orders natures as the leaves of a k-d tree: split on the trait that varies most, and recurse.
void cluster(const Traits& traits, std::span<std::size_t> natures) {
  if (natures.size() <= kGroupNatures) return;
  const auto spread = [&](const std::vector<double>& trait) {
    double sum = 0;
    double squares = 0;
    for (const std::size_t j : natures) {
      sum += trait[j];
      squares += trait[j] * trait[j];
    }
    return squares - sum * sum / static_cast<double>(natures.size());
  };
  const std::vector<double>& widest = *std::ranges::max_element(traits, {}, spread);
  std::ranges::sort(natures, {}, [&](std::size_t j) { return std::pair(widest[j], j); });
  const std::size_t half = whole_groups(natures.size() / 2);
  cluster(traits, natures.first(half));
  cluster(traits, natures.subspan(half));
}

template <class Real>
AlignedArray<Real> prior_rows(std::span<const double> weights, std::span<const std::size_t> order,
                              Precision precision) {
  const std::size_t row_length = whole_groups(order.size());
  AlignedArray<Real> rows = zeros<Real>(2 * row_length);
  for (std::size_t column = 0; column < order.size(); ++column) {
    const double weight = weights[order[column]];
    rows[column] = static_cast<Real>(kWeightTotal * weight);
    rows[row_length + column] = static_cast<Real>(kWeightTotal * negligible(weight, precision));
  }
  return rows;
}

}  // namespace

std::unique_ptr<NatureTable> NatureTable::compile(const Pool& pool, std::size_t turns) {
  Natures natures;
  std::size_t contexts = 1;
  bool stationary = true;
  for (const PoolMember& member : pool) {
    std::unique_ptr<Nature> nature = member.make();
    if (dynamic_cast<FiniteMemoryNature*>(nature.get()) == nullptr) return nullptr;
    stationary = stationary && dynamic_cast<MarkovNature*>(nature.get()) != nullptr;
    natures.emplace_back(static_cast<FiniteMemoryNature*>(nature.release()));
    contexts = std::max(contexts, natures.back()->contexts());
  }
  const std::size_t per_context =
      (stationary ? 1 : turns) * natures.front()->classes() * whole_groups(pool.size());
  if (contexts > kMaxTableEntries / per_context) return nullptr;
  return std::unique_ptr<NatureTable>(new NatureTable(natures, turns, contexts, stationary));
}

NatureTable::NatureTable(const Natures& natures, std::size_t turns, std::size_t contexts,
                         bool stationary)
    : classes_(natures.front()->classes()),
      row_length_(whole_groups(natures.size())),
      turn_length_(stationary ? 0 : contexts * classes_ * row_length_),
      padding_row_((stationary ? 1 : turns) * contexts * classes_ * row_length_),
      order_(natures.size()),
      next_context_(contexts * classes_) {
  for (std::size_t i = 0; i < next_context_.size(); ++i) {
    next_context_[i] = static_cast<std::uint32_t>(i % contexts * classes_);
  }

  const std::size_t rows = padding_row_ / row_length_;
  const std::size_t size = padding_row_ + classes_ * row_length_;
  doubles_ = zeros<double>(size);
  std::vector<double> next(forecast_width(classes_));
  for (std::size_t row = 0; row < rows; row += classes_) {
    const std::size_t turn = row / classes_ / contexts;
    const std::size_t context = row / classes_ % contexts;
    for (std::size_t j = 0; j < natures.size(); ++j) {
      natures[j]->distribution_at(turns, turn, context % natures[j]->contexts(), next);
      for (std::size_t k = 0; k < classes_; ++k) {
        doubles_[(row + k) * row_length_ + j] = probability_of(next, k);
      }
    }
  }

  std::iota(order_.begin(), order_.end(), 0);
  cluster(traits_of(doubles_.get(), rows, row_length_), order_);
  for (double* row = doubles_.get(); row < &doubles_[padding_row_]; row += row_length_) {
    next.assign(row, row + natures.size());
    for (std::size_t column = 0; column < order_.size(); ++column) {
      row[column] = next[order_[column]];
    }
  }
  std::fill_n(&doubles_[padding_row_], size - padding_row_, 1);
  floats_ = zeros<float>(size);
  for (std::size_t i = 0; i < size; ++i) floats_[i] = static_cast<float>(doubles_[i]);
}

TablePrior NatureTable::arrange(std::span<const double> weights, Precision precision) const {
  // Below this, a weight at its floor could underflow a float within one block.
  constexpr double kLeastForFloats = 1e-44;
  if (precision == Precision::kTraining && std::ranges::min(weights) >= kLeastForFloats) {
    return {prior_rows<float>(weights, order_, precision), nullptr};
  }
  return {nullptr, prior_rows<double>(weights, order_, precision)};
}

template <class Choose>
void NatureTable::walk(Batch& batch, const Choose& choose) const {
  // Copies, since a store of an outcome, which is a byte, could otherwise alias any of them.
  const std::size_t games = batch.games();
  const std::size_t turns = batch.turns();
  const std::size_t stride = batch.padded_turns();
  const std::size_t turn_length = turn_length_;
  const std::size_t row_length = row_length_;
  const std::uint32_t* const next_context = next_context_.data();
  Outcome* const outcomes = batch.outcomes(0);
  std::uint32_t* const rows = batch.rows(0);

  std::array<std::uint32_t, Batch::kMaxGames> contexts{};
  for (std::size_t turn = 0; turn < turns; ++turn) {
    const auto choose_for = choose(turn);
    for (std::size_t game = 0, at = turn; game < games; ++game, at += stride) {
      const std::size_t row = turn * turn_length + contexts[game] * row_length;
      const Outcome outcome = choose_for(game, row);
      contexts[game] = next_context[contexts[game] + outcome];
      rows[at] = static_cast<std::uint32_t>(row);
      outcomes[at] = outcome;
    }
  }
  for (std::size_t game = 0; game < games; ++game) {
    std::fill_n(batch.rows(game) + turns, stride - turns, padding_row_);
    std::fill_n(batch.outcomes(game) + turns, stride - turns, 0);
  }
}

void NatureTable::draw(std::size_t first, RandomStream coins, Batch& batch) const {
  if (classes_ == 2) {
    walk(batch, [&, chances = &doubles_[row_length_ + first]](std::size_t /*turn*/) {
      return [chances, uniform = coins.uniform()](std::size_t game, std::size_t row) {
        return static_cast<Outcome>(uniform < chances[row + game]);
      };
    });
    return;
  }
  std::vector<double> next(classes_);
  walk(batch, [&](std::size_t /*turn*/) {
    const RandomStream today = coins;
    static_cast<void>(coins.bits());
    return [&, today](std::size_t game, std::size_t row) {
      for (std::size_t k = 0; k < classes_; ++k) {
        next[k] = doubles_[row + k * row_length_ + first + game];
      }
      return RandomStream(today).draw(next);
    };
  });
}

void NatureTable::locate(Batch& batch) const {
  walk(batch, [&](std::size_t turn) {
    return [outcomes = batch.outcomes(0) + turn, stride = batch.padded_turns()](
               std::size_t game, std::size_t /*row*/) { return outcomes[game * stride]; };
  });
}

GameSet NatureTable::forecast(const TablePrior& prior, Batch& batch) const {
  const auto run = [&]<class Real>(const AlignedArray<Real>& table,
                                   const AlignedArray<Real>& rows) {
    return forecast_from_table(
        KernelInput<Real>{table.get(), row_length_, rows.get(), &rows[row_length_]}, batch);
  };
  return prior.floats ? run(floats_, prior.floats) : run(doubles_, prior.doubles);
}

}  // namespace forecheck::attacking
