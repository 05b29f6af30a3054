#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "forecheck/attack/likeness.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/natures/amount_nature.hpp"

namespace forecheck {
namespace {

/// Keeps the nature that explains some outcomes best, less a cost for each trait that it has.
class AmountFit {
 public:
  explicit AmountFit(std::span<const double> outcomes) : outcomes_(outcomes) {
    const auto rows = static_cast<double>(outcomes.size());
    AmountNature plain{.mean = std::reduce(outcomes.begin(), outcomes.end()) / rows,
                       .counts = true};
    plain.counts = std::ranges::all_of(outcomes, [&](double y) { return plain.rounded(y) == y; });
    best_ = with_moments(plain, false);
    for (const bool persists : {false, true}) {
      offer(with_moments(plain, persists));
      for (const double period : {7.0, 12.0, 24.0, 52.0, 365.25}) {
        if (2 * period <= rows) offer(with_moments(with_season(plain, period), persists));
      }
    }
    AmountNature varied = best_;
    for (const unsigned degrees : {0, 10, 6, 4, 3}) {
      varied.noise = Noise(degrees);
      for (const double shock : {0.0, 0.05, 0.1, 0.2, 0.3}) {
        for (const double lasting : {0.6, 0.9, 0.97, 0.99}) {
          varied.shock = shock;
          varied.memory = shock > 0 ? lasting - shock : 0;
          offer(varied);
        }
      }
    }
  }

  [[nodiscard]] const AmountNature& best() const noexcept { return best_; }

 private:
  [[nodiscard]] AmountNature with_season(AmountNature nature, double period) const {
    constexpr double kTurn = 2 * std::numbers::pi;
    std::complex<double> wave;
    for (double day = 0; const double outcome : outcomes_)
      wave += (outcome - nature.mean) * std::polar(1.0, -kTurn * day++ / period);
    nature.period = period;
    nature.amplitude = 2 * std::abs(wave) / static_cast<double>(outcomes_.size());
    nature.phase = std::arg(wave) / kTurn + 0.25;
    return nature;
  }

  /// By least squares on the departures from the mean and the season.
  [[nodiscard]] AmountNature with_moments(AmountNature nature, bool persists) const {
    AmountNature::State state = nature.start();
    double squares = 0;
    double products = 0;
    double last = 0;
    for (const double outcome : outcomes_) {
      const double departure = outcome - state.usual;
      squares += departure * departure;
      products += departure * std::exchange(last, departure);
      nature.observe(state, outcome);
    }
    const double first = outcomes_[0] - nature.start().usual;
    const double before = squares - last * last;
    const double phi = persists && before > 0 ? std::clamp(products / before, -1.0, 1.0) : 0;
    const double left = squares - first * first - 2 * phi * products + phi * phi * before;
    nature.persistence = phi;
    nature.sd =
        std::sqrt(std::max(left, 1e-9 * squares) / static_cast<double>(outcomes_.size() - 1));
    return nature;
  }

  void offer(const AmountNature& nature) {
    // What each trait has to add to the log-likelihood, which chance seldom does.
    double worth = -(nature.amplitude > 0 ? 8 : 0) - (nature.persistence != 0 ? 4 : 0) -
                   (nature.shock > 0 ? 4 : 0) - (nature.noise.degrees() > 0 ? 3 : 0);
    AmountNature::State state = nature.start();
    for (const double outcome : outcomes_) {
      // The first outcome has no past, and may lie anywhere.
      if (state.day > 0) worth += std::log(std::max(1e-300, nature.likelihood(state, outcome)));
      nature.observe(state, outcome);
    }
    if (worth > worth_) best_ = nature;
    worth_ = std::max(worth_, worth);
  }

  std::span<const double> outcomes_;
  AmountNature best_;
  double worth_ = -HUGE_VAL;
};

std::string spec_of(const AmountNature& nature) {
  std::string spec = fmt::format("noise(mean={:.7g}, sd={:.4g}", nature.mean, nature.sd);
  if (nature.noise.degrees() > 0) spec += fmt::format(", df={}", nature.noise.degrees());
  if (nature.persistence != 0) spec += fmt::format(", persistence={:.3f}", nature.persistence);
  if (nature.amplitude > 0) {
    spec += fmt::format(", amplitude={:.4g}, period={}, phase={:.3f}", nature.amplitude,
                        nature.period, nature.phase);
  }
  if (nature.shock > 0)
    spec += fmt::format(", shock={}, memory={:.2f}", nature.shock, nature.memory);
  return spec + (nature.counts ? ", counts=true)" : ")");
}

}  // namespace

std::vector<std::string> natures_like(std::span<const double> amounts, std::uint64_t seed) {
  constexpr std::size_t kFewestRows = 20;
  constexpr std::size_t kMostRows = 10'000;
  constexpr std::size_t kNatures = 8;  // They are so alike that none drops out of a game.
  amounts = amounts.first(std::min(amounts.size(), kMostRows));
  if (amounts.size() < kFewestRows || std::ranges::min(amounts) == std::ranges::max(amounts)) {
    throw InputError(
        fmt::format("⟦--like⟧ needs {} amounts or more, and not all alike", kFewestRows),
        "Give a longer record, or name natures with ⟦--pool⟧.");
  }
  const AmountNature fitted = AmountFit(amounts).best();
  std::vector specs(kNatures, spec_of(fitted));
  parallel_for(kNatures - 1, [&](std::size_t i) {
    std::vector<double> drawn(amounts.size());
    std::vector<AmountNature::State> states(amounts.size());
    fitted.draw({seed, Purpose::kShuffle, i}, drawn, states);
    if (std::ranges::min(drawn) < std::ranges::max(drawn))
      specs[i + 1] = spec_of(AmountFit(drawn).best());
  });
  return specs;
}

}  // namespace forecheck
