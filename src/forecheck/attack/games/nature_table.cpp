#include "forecheck/attack/games/nature_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <numeric>

#include "forecheck/attack/games/table_draw.hpp"
#include "forecheck/attack/limits.hpp"
#include "forecheck/natures/markov.hpp"

namespace forecheck::attacking {
namespace {

AlignedDoubles zeros(std::size_t count) {
  AlignedDoubles array = hwy::AllocateAligned<double>(count);
  if (!array) throw std::bad_alloc();
  std::fill_n(array.get(), count, 0);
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
  constexpr std::size_t kLeaf = kGroupNatures / 2;  // For narrower vectors too.
  if (natures.size() <= kLeaf) return;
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
  const std::size_t half =
      natures.size() > kGroupNatures ? whole_groups(natures.size() / 2) : kLeaf;
  cluster(traits, natures.first(half));
  cluster(traits, natures.subspan(half));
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
      contexts_(contexts),
      row_length_(whole_groups(natures.size())),
      turn_length_(stationary ? 0 : contexts * classes_ * row_length_),
      padding_row_((stationary ? 1 : turns) * contexts * classes_ * row_length_),
      order_(natures.size()) {
  const std::size_t rows = padding_row_ / row_length_;
  const std::size_t size = padding_row_ + classes_ * row_length_;
  entries_ = zeros(size);
  std::vector<double> next(forecast_width(classes_));
  for (std::size_t row = 0; row < rows; row += classes_) {
    const std::size_t turn = row / classes_ / contexts;
    const std::size_t context = row / classes_ % contexts;
    for (std::size_t j = 0; j < natures.size(); ++j) {
      natures[j]->distribution_at(turns, turn, context % natures[j]->contexts(), next);
      for (std::size_t k = 0; k < classes_; ++k) {
        entries_[(row + k) * row_length_ + j] = std::abs(probability_of(next, k));  // Not -0.
      }
    }
  }

  std::iota(order_.begin(), order_.end(), 0);
  cluster(traits_of(entries_.get(), rows, row_length_), order_);
  for (double* row = entries_.get(); row < &entries_[padding_row_]; row += row_length_) {
    next.assign(row, row + natures.size());
    for (std::size_t column = 0; column < order_.size(); ++column) {
      row[column] = next[order_[column]];
    }
  }
  std::fill_n(&entries_[padding_row_], size - padding_row_, 1);
  if (classes_ == 2 && 2 * contexts_ <= kWords && 2 * kWords * size <= kMaxTableEntries * contexts_)
    arrange_by_word(turns);
}

void NatureTable::arrange_by_word(std::size_t turns) {
  std::vector<double> chances;
  std::array<double, kWordTurns * kWords> own{};
  const std::size_t blocks = turn_length_ == 0 ? 1 : (turns + kStretchTurns) / kWordTurns;
  for (std::size_t at = 0; at < blocks * row_length_; ++at) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      const std::size_t turn = std::min(turns - 1, at / row_length_ * kWordTurns + i / kWords);
      const std::size_t context = (2 * (i % 2) + i / 2 % 2) % contexts_;
      own[i] = entries_[turn * turn_length_ + (2 * context + i / 4 % 2) * row_length_ +
                        at % row_length_];
    }
    const bool is_steady = std::equal(own.begin() + kWords, own.end(), own.begin());
    by_word_.places.push_back(
        {static_cast<std::uint32_t>(chances.size()), is_steady ? 0 : std::uint32_t{kWords}});
    chances.insert(chances.end(), own.begin(), is_steady ? own.begin() + kWords : own.end());
  }
  by_word_.chances = zeros(chances.size());
  std::ranges::copy(chances, by_word_.chances.get());
}

AlignedDoubles NatureTable::arrange(std::span<const double> weights, Precision precision) const {
  const std::vector<double> floors = floors_of(weights, precision);
  AlignedDoubles rows = zeros(2 * row_length_);
  for (std::size_t column = 0; column < order_.size(); ++column) {
    rows[column] = kWeightTotal * weights[order_[column]];
    rows[row_length_ + column] = kWeightTotal * floors[order_[column]];
  }
  return rows;
}

void NatureTable::pad(GameBatch& batch, std::size_t game) const {
  const std::size_t left_over = batch.padded_turns() - batch.turns();
  std::fill_n(batch.rows(game) + batch.turns(), left_over, padding_row_);
  std::fill_n(batch.outcomes(game) + batch.turns(), left_over, 0);
}

template <class Choose>
void NatureTable::walk(GameBatch& batch, std::size_t game, const Choose& choose) const {
  Outcome* const outcomes = batch.outcomes(game);
  std::uint32_t* const rows = batch.rows(game);
  const auto contexts = static_cast<std::uint32_t>(contexts_);
  for (std::size_t turn = 0, context = 0; turn < batch.turns(); ++turn) {
    const std::size_t row = turn * turn_length_ + context * classes_ * row_length_;
    const Outcome outcome = choose(turn, row);
    rows[turn] = static_cast<std::uint32_t>(row + outcome * row_length_);
    outcomes[turn] = outcome;
    context = static_cast<std::uint32_t>(context * classes_ + outcome) % contexts;
  }
  pad(batch, game);
}

void NatureTable::draw(std::span<const std::size_t> columns, RandomStream coins,
                       GameBatch& batch) const {
  if (classes_ == 2 && 2 * contexts_ <= kWords) {
    draw_from_table({entries_.get(), contexts_, row_length_, turn_length_}, columns, coins, batch);
    for (std::size_t game = 0; game < batch.games(); ++game) pad(batch, game);
    return;
  }
  std::vector<double> next(batch.width());
  for (std::size_t game = 0; game < batch.games(); ++game) {
    RandomStream own = coins;
    walk(batch, game, [&](std::size_t /*turn*/, std::size_t row) {
      for (std::size_t k = 0; k < next.size(); ++k) {
        next[k] = entries_[row + (classes_ - next.size() + k) * row_length_ + columns[game]];
      }
      return own.draw(next);
    });
  }
}

void NatureTable::seat_truth(std::span<const std::size_t> columns, GameBatch& batch) const {
  const std::size_t width = batch.width();
  for (std::size_t game = 0; game < batch.games(); ++game) {
    const std::uint32_t* const rows = batch.rows(game);
    const Outcome* const outcomes = batch.outcomes(game);
    for (std::size_t k = 0; k < width; ++k) {
      const double* const own = &entries_[(classes_ - width + k) * row_length_ + columns[game]];
      double* const truth = batch.forecasts(game, Seat::kTruth) + k;
      for (std::size_t turn = 0, turns = batch.turns(); turn < turns; ++turn) {
        truth[turn * width] = own[rows[turn] - outcomes[turn] * row_length_];
      }
    }
  }
}

void NatureTable::locate(GameBatch& batch) const {
  for (std::size_t game = 0; game < batch.games(); ++game) {
    walk(batch, game, [&](std::size_t turn, std::size_t) { return batch.outcomes(game)[turn]; });
  }
}

KernelOutput NatureTable::forecast(const AlignedDoubles& prior, GameBatch& batch, Seat seat) const {
  return forecast_from_table({entries_.get(), row_length_, turn_length_ == 0, prior.get(),
                              &prior[row_length_], by_word_.chances ? &by_word_ : nullptr},
                             batch, seat);
}

}  // namespace forecheck::attacking
