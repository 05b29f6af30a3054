#include "forecheck/stats/knowledge/blends.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "forecheck/stats/knowledge/best_blend.hpp"
#include "forecheck/stats/knowledge/many_classes.hpp"

namespace forecheck {
namespace {

/// The experts' probabilities for what happened, made afresh for each pass over the rows. With
/// many classes the constants share one column, which then holds the outcome.
class Experts {
 public:
  Experts(const Contested& rows, Blended who)
      : rows_(&rows),
        who_(who),
        pooled_(&rows.past().pooled(who.recent)),
        own_(who.series ? &rows.past().own(who.recent) : nullptr),
        by_series_(who.series ? rows.by_series() : std::span<const Run>()),
        constants_(rows.record().kind.classes > kManyClasses ? 1 : rows.record().kind.classes),
        families_(constants_ + 1, Rival::kBaseRate) {
    const std::size_t experts = Memory::experts(who.recent);
    families_.insert(families_.end(), experts - 1, Rival::kPersistence);
    families_.insert(families_.end(), who.series ? experts : 0, Rival::kSeries);
    if (who.baseline) families_.push_back(Rival::kBaseline);
    if (has_runners()) families_.push_back(Rival::kEqualChances);
  }

  [[nodiscard]] const std::vector<Rival>& families() const noexcept { return families_; }
  [[nodiscard]] std::size_t chunks() const noexcept {
    return who_.series ? (by_series_.size() + kChunkRows - 1) / kChunkRows : rows_->chunks();
  }

  /// room(time, weight) gives the place for a row, whose entries go Tile::kStride apart.
  template <class Room>
  void write(std::size_t chunk, const Room& room) const {
    const Record& record = rows_->record();
    Track::Reader pooled(*pooled_);
    Track::Reader own(who_.series ? *own_ : *pooled_);
    std::vector<double> counts(record.kind.classes);
    const auto write_run = [&](const Run& run) {
      const Memory memory = pooled.after(run.known);
      if (run.end - run.begin == 1 || who_.baseline || has_runners()) {
        for (RowIndex row = run.begin; row < run.end; ++row) {
          write_rest(row, run, own,
                     write_pooled(memory, record.outcomes[row], room(run.time, run.weight)));
        }
        return;
      }
      for (RowIndex row = run.begin; row < run.end; ++row) counts[record.outcomes[row]] += 1;
      for (std::size_t k = 0; k < counts.size(); ++k) {
        const double count = std::exchange(counts[k], 0);
        if (count > 0) write_pooled(memory, k, room(run.time, count * run.weight));
      }
    };
    if (!who_.series) {
      rows_->for_each_run(chunk, write_run);
      return;
    }
    const auto rest = by_series_.subspan(chunk * kChunkRows);
    std::ranges::for_each(rest.first(std::min(rest.size(), kChunkRows)), write_run);
  }

 private:
  static constexpr std::size_t kStride = Tile::kStride;

  [[nodiscard]] bool has_runners() const noexcept { return !rows_->record().frame.runners.empty(); }

  double* write_pooled(const Memory& memory, std::size_t outcome, double* x) const noexcept {
    if (constants_ == 1) {
      x[0] = static_cast<double>(outcome);
    } else {
      for (std::size_t k = 0; k < constants_; ++k) x[k * kStride] = 0;
      x[outcome * kStride] = 1;
    }
    memory.write(outcome, x + constants_ * kStride, kStride);
    return x + (constants_ + Memory::experts(who_.recent)) * kStride;
  }

  void write_rest(std::size_t row, const Run& run, Track::Reader& own, double* x) const {
    const Record& record = rows_->record();
    if (who_.series) {
      own.after(run.own).write(record.outcomes[row], x, kStride);
      x += Memory::experts(who_.recent) * kStride;
    }
    if (who_.baseline) {
      *x = probability_of(record.baseline.subspan(row * record.width(), record.width()),
                          record.outcomes[row]);
      x += kStride;
    }
    if (has_runners()) *x = 1.0 / record.frame.runners[row];
  }

  const Contested* rows_;
  Blended who_;
  const Track* pooled_;
  const Track* own_;
  std::span<const Run> by_series_;
  std::size_t constants_;
  std::vector<Rival> families_;
};

Rival heaviest_family(std::span<const Rival> families, std::span<const double> blend) {
  std::map<Rival, double> shares;
  for (std::size_t j = 0; j < blend.size(); ++j) shares[families[j]] += blend[j];
  // Constants take much of the weight in any blend, since the others need shrinking.
  shares[Rival::kBaseRate] /= 4;
  return std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; })
      ->first;
}

/// Calls visit(time, weight, tile) for each row in turn, which is the tile's first.
template <class Visit>
void for_each_row(const Experts& experts, const Visit& visit) {
  const Tile tile(experts.families().size());
  std::optional<std::pair<RowIndex, double>> written;
  for (std::size_t chunk = 0; chunk < experts.chunks(); ++chunk) {
    experts.write(chunk, [&](RowIndex time, double weight) {
      if (written) visit(written->first, written->second, tile);
      written = {time, weight};
      return tile.x(0);
    });
  }
  if (written) visit(written->first, written->second, tile);
}

void add_blend_by_time(const Experts& experts, std::span<const double> blend,
                       std::span<const double> constant, std::span<double> by_time) {
  for_each_row(experts, [&](RowIndex time, double weight, const Tile& tile) {
    if (!constant.empty()) *tile.x(0) = constant[static_cast<std::size_t>(*tile.x(0))];
    double chance = 0;
    for (std::size_t j = 0; j < blend.size(); ++j) chance += blend[j] * *tile.x(j);
    by_time[time] += weight * std::log(chance);
  });
}

RivalFit fit_of(const Experts& experts, const BlendFit& fit, std::vector<double> constant = {}) {
  return {heaviest_family(experts.families(), fit.blend), fit.log_likelihood.upper,
          [experts, best = fit.blend, constant = std::move(constant)](std::span<double> by_time) {
            add_blend_by_time(experts, best, constant, by_time);
          }};
}

StoredExperts stored(const Experts& experts, std::size_t classes) {
  StoredExperts all{classes, experts.families().size() - 1};
  for_each_row(experts, [&](RowIndex /*time*/, double weight, const Tile& tile) {
    all.weights.push_back(weight);
    all.outcomes.push_back(static_cast<Outcome>(*tile.x(0)));
    for (std::size_t j = 1; j <= all.experts; ++j) all.chances.push_back(*tile.x(j));
  });
  return all;
}

}  // namespace

RivalFit fit_blends(const Contested& rows, Blended who,
                    const std::function<bool(Interval)>& close_enough) {
  const Experts experts(rows, who);
  if (const std::size_t classes = rows.record().kind.classes; classes > kManyClasses) {
    ManyClassFit best = best_many_class_blend(stored(experts, classes), close_enough);
    return fit_of(experts, best.fit, std::move(best.constant));
  }
  const auto on_every = [&](std::size_t stride) {
    return [&, stride](std::span<const double> blend) {
      const std::size_t taken = (experts.chunks() + stride - 1) / stride;
      return reduce_chunks(taken, 1, [&](std::size_t i, std::size_t /*end*/) {
        BlendAccumulator sums(blend);
        experts.write(i * stride, [&](RowIndex, double weight) { return sums.add_row(weight); });
        return std::move(sums).finish();
      });
    };
  };
  const std::size_t size = experts.families().size();
  std::vector<double> blend(size, 1 / static_cast<double>(size));
  // A long record's first, rough steps are taken on a sample of its chunks.
  for (const std::size_t stride : {std::size_t{128}, std::size_t{16}}) {
    if (experts.chunks() < stride / 2) continue;
    const auto roughly = [](Interval fit) { return fit.upper - fit.lower < 10; };
    blend = best_blend(on_every(stride), blend, roughly).blend;
  }
  return fit_of(experts, best_blend(on_every(1), blend, close_enough));
}

}  // namespace forecheck
