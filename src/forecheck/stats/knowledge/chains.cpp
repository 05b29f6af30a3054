#include "forecheck/stats/knowledge/chains.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace forecheck {
namespace {

/// Calls visit(word, time, weight) for each row. A word is the `order` last known outcomes, oldest
/// first, and then the row's own. Class 0 stands for outcomes from before the start.
template <class Visit>
void for_each_word(const Contested& rows, std::size_t order, const Visit& visit) {
  const Record& record = rows.record();
  const Past& past = rows.past();
  const Record history = past.has_series() ? past.by_series() : past.events();
  const auto visit_run = [&](const Run& run, std::size_t start, std::size_t end) {
    std::size_t context = 0;
    for (std::size_t i = end - std::min(order, end - start); i < end; ++i) {
      context = context * record.kind.classes + history.outcomes[i];
    }
    for (RowIndex row = run.begin; row < run.end; ++row) {
      visit(context * record.kind.classes + record.outcomes[row], run.time, run.weight);
    }
  };
  if (!past.has_series()) {
    rows.for_each_run([&](const Run& run) { visit_run(run, 0, history.step_begin(run.known)); });
  }
  for (const Run& run : rows.by_series()) {
    const RowIndex start = past.own_steps(record.frame.series[run.begin], 0);
    visit_run(run, history.step_begin(start), history.step_begin(run.own));
  }
}

/// The mean of n ln(n / its mean), for a binomial count n: what fitting one cell gains by luck.
double lucky_gain(double rows, double rate) {
  constexpr double kMany = 6;
  const double mean = rows * rate;
  if (mean == 0 || rate >= 1) return 0;
  if (mean > kMany) return (1 - rate) / 2 + (1 - rate * rate) / (12 * mean);
  double chance = std::pow(1 - rate, rows);
  double gain = 0;
  for (int n = 1; n <= std::min(rows, 8 + 3 * mean); ++n) {
    chance *= (rows - n + 1) / n * rate / (1 - rate);
    gain += chance * n * std::log(n / mean);
  }
  return gain;
}

/// The weight of each word.
struct Chain {
  std::size_t order;
  std::size_t classes;
  std::vector<double> counts;

  [[nodiscard]] std::size_t contexts() const noexcept { return counts.size() / classes; }
  [[nodiscard]] double parameters() const noexcept {
    return static_cast<double>((classes - 1) * contexts());
  }
  [[nodiscard]] double total(std::size_t context) const {
    const auto row = std::span(counts).subspan(context * classes, classes);
    return std::accumulate(row.begin(), row.end(), 0.0);
  }
  [[nodiscard]] std::vector<double> log_chances() const {
    std::vector<double> logs(counts.size());
    for (std::size_t context = 0, end = contexts(); context < end; ++context) {
      const double all = total(context);
      if (all == 0) continue;
      for (std::size_t word = context * classes; word < (context + 1) * classes; ++word) {
        if (counts[word] > 0) logs[word] = std::log(counts[word] / all);
      }
    }
    return logs;
  }
  [[nodiscard]] Chain without_oldest() const {
    Chain shorter{order - 1, classes, std::vector<double>(contexts())};
    const std::size_t words = shorter.counts.size();
    for (std::size_t first = 0; first < counts.size(); first += words) {
      for (std::size_t word = 0; word < words; ++word) shorter.counts[word] += counts[first + word];
    }
    return shorter;
  }

  /// What fitting gains by luck, in rows: its mean, plus so many deviations. rate(word) is the
  /// truth.
  template <class Rate>
  [[nodiscard]] double luck(double unit, double deviations, const Rate& rate) const {
    double mean = 0;
    // On a short record most contexts are empty, and most of the rest are alike.
    struct Cell {
      double rows = 0;
      double rate = 0;
      double gain = 0;
    };
    std::vector<Cell> latest(classes);
    for (std::size_t context = 0, end = contexts(); context < end; ++context) {
      const double all = total(context);
      const double rows = all == 0 ? 0 : std::ceil(all / unit - 0.01);
      for (std::size_t k = 0; k < classes && rows > 0; ++k) {
        const double chance = rate(context * classes + k);
        Cell& cell = latest[k];
        if (cell.rows != rows || cell.rate != chance)
          cell = {rows, chance, lucky_gain(rows, chance)};
        mean += cell.gain;
      }
    }
    return std::max(0.0, mean + deviations * std::sqrt(mean));
  }
};

}  // namespace

bool forms_chains(const Contested& rows) {
  const Past& past = rows.past();
  const Record history = past.has_series() ? past.by_series() : past.events();
  constexpr std::size_t kMostClasses = 4096;  // A chain holds a number for each pair of them.
  return history.rows() <= 2 * history.steps() && history.kind.classes <= kMostClasses;
}

RivalFit fit_chains(const Contested& rows, double bar) {
  constexpr std::size_t kMostContexts = 256;
  constexpr double kRowsPerParameter = 10;
  constexpr double kDeviations = 2.5;
  const Contested::Totals& totals = rows.totals();
  const std::size_t classes = rows.record().kind.classes;
  Chain longest{1, classes, std::vector<double>(classes * classes)};
  for (; longest.counts.size() <= kMostContexts; ++longest.order) {
    longest.counts.resize(longest.counts.size() * classes);
  }
  for_each_word(rows, longest.order,
                [&](std::size_t word, RowIndex, double weight) { longest.counts[word] += weight; });
  std::vector<Chain> chains = {std::move(longest)};
  while (chains.back().order > 1) chains.push_back(chains.back().without_oldest());

  RivalFit best;
  for (std::size_t i = chains.size(); i-- > 0;) {
    const Chain& chain = chains[i];
    std::vector<double> logs = chain.log_chances();
    const double fit = std::inner_product(logs.begin(), logs.end(), chain.counts.begin(), 0.0);
    bar = std::max(bar, best.log_likelihood);
    if (fit <= bar) continue;
    const bool is_well_fed =
        chain.order == 1 && totals.weight / totals.unit() >= kRowsPerParameter * chain.parameters();
    const auto by_chance = [&](std::size_t word) {
      return totals.by_class[word % classes] / totals.weight;
    };
    const auto as_fitted = [&](std::size_t word) {
      return chain.counts[word] > 0 ? std::exp(logs[word]) : 0;
    };
    double penalty = 0;
    if (!is_well_fed) {
      const bool is_clear =
          fit > bar + totals.unit() * chain.luck(totals.unit(), kDeviations, by_chance);
      penalty = totals.unit() * (is_clear ? chain.luck(totals.unit(), -kDeviations, as_fitted)
                                          : chain.parameters());
    }
    best.keep_better({rows.past().has_series() ? Rival::kSeries : Rival::kMarkov, fit - penalty,
                      [&rows, order = chain.order, logs = std::move(logs),
                       each = penalty / totals.weight](std::span<double> by_time) {
                        for_each_word(rows, order,
                                      [&](std::size_t word, RowIndex time, double weight) {
                                        by_time[time] += weight * (logs[word] - each);
                                      });
                      }});
  }
  return best;
}

}  // namespace forecheck
