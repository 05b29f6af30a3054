#include "forecheck/stats/knowledge/rival_fit.hpp"

#include <utility>
#include <vector>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/knowledge/best_blend.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kStride = BlendAccumulator::kStride;

template <class Experts>
BlendSums chunk_sums(const History<Experts>& history, std::size_t chunk, bool with_baseline,
                     std::span<const double> blend) {
  const Record record = history.record();
  BlendAccumulator rows(blend);
  std::vector<double> counts(record.kind.classes);
  history.replay(chunk, [&](const Experts& experts, std::size_t begin, std::size_t end,
                            double weight) {
    if (with_baseline) {
      for (std::size_t row = begin; row < end; ++row) {
        if (!is_contested(record, row)) continue;
        double* const x = rows.add_row(weight);
        experts.write(record.outcomes[row], x, kStride);
        x[experts.size() * kStride] = probability_of(
            record.baseline.subspan(row * record.width(), record.width()), record.outcomes[row]);
      }
    } else if (end - begin == 1) {
      experts.write(record.outcomes[begin], rows.add_row(weight), kStride);
    } else {
      // To the experts, a step's rows of one class are all alike.
      for (std::size_t row = begin; row < end; ++row) {
        counts[record.outcomes[row]] += is_contested(record, row) ? 1 : 0;
      }
      for (std::size_t k = 0; k < counts.size(); ++k) {
        const double count = std::exchange(counts[k], 0);
        if (count > 0)
          experts.write(static_cast<Outcome>(k), rows.add_row(count * weight), kStride);
      }
    }
  });
  return std::move(rows).finish();
}

}  // namespace

template <class Experts>
double rival_fit(const History<Experts>& history, bool with_baseline,
                 const std::function<bool(Interval)>& close_enough) {
  if (history.chunks() == 0) return 0;
  const auto on_every = [&](std::size_t stride) {
    return [&, stride](std::span<const double> blend) {
      const std::size_t taken = (history.chunks() + stride - 1) / stride;
      return reduce_chunks(taken, 1, [&](std::size_t i, std::size_t /*end*/) {
        return chunk_sums(history, i * stride, with_baseline, blend);
      });
    };
  };

  const std::size_t experts =
      Experts(history.record().kind.classes).size() + (with_baseline ? 1 : 0);
  std::vector<double> blend(experts, 1 / static_cast<double>(experts));
  // A long record's first, rough steps are taken on a sample of its chunks.
  for (const std::size_t stride : {std::size_t{128}, std::size_t{16}}) {
    if (history.chunks() < stride / 2) continue;
    blend = best_blend(on_every(stride), blend, [](Interval fit) {
              return fit.upper - fit.lower < 10;
            }).blend;
  }
  return best_blend(on_every(1), blend, close_enough).log_likelihood.upper;
}

template double rival_fit(const History<BaseRateExperts>&, bool,
                          const std::function<bool(Interval)>&);
template double rival_fit(const History<HistoryExperts>&, bool,
                          const std::function<bool(Interval)>&);

}  // namespace forecheck
