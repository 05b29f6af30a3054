#include "forecheck/game/trials.hpp"

#include "forecheck/core/parallel.hpp"
#include "forecheck/game/play.hpp"

namespace forecheck {

Tally Game::run(std::uint64_t first, std::uint64_t end) const {
  constexpr std::size_t kTrialsPerTask = 32;
  return reduce_chunks(end - first, kTrialsPerTask, [&](std::size_t from, std::size_t to) {
    const auto own_source = source();
    const auto own_forecaster = forecaster();
    const auto own_check = check();
    Tally tally;
    for (std::uint64_t trial = first + from; trial < first + to; ++trial) {
      const OwnedRecord record = play(*own_source, *own_forecaster, days, seed, trial);
      Figures figures(record.view());
      RandomStream coins(seed, Purpose::kCheck, trial);
      tally.merge({1, own_check->judge(figures, coins).passed ? 1U : 0U});
    }
    return tally;
  });
}

}  // namespace forecheck
