#include "forecheck/forecasters/tricks/steering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/stats/numerics/ties.hpp"

namespace forecheck {
namespace {

/// Steering never makes a forecast nearer than this to a certainty.
constexpr double kMargin = 1e-4;

double kept_uncertain(double steered, double honest) {
  return std::clamp(steered, std::min(honest, kMargin), std::max(honest, 1 - kMargin));
}

/// Where a game has got to.
struct Clock {
  explicit Clock(const Steering& settings) : after(settings.after), pace(settings.pace) {}

  [[nodiscard]] bool is_early() const { return seen < after * horizon; }
  [[nodiscard]] double left() const { return std::max(1.0, horizon - seen); }
  /// The share of an error that the next row should cancel.
  [[nodiscard]] double share() const { return std::min(1.0, pace / left()); }
  void start(std::size_t rows) {
    horizon = static_cast<double>(rows);
    seen = 0;
  }

  double after;
  double pace;
  double horizon = 0;
  double seen = 0;
};

/// Cancels the error of a bin by forecasting near that bin's edge, or by visiting a neighbour.
class EceSteerer final : public TrickOf<EceSteerer> {
 public:
  explicit EceSteerer(const Steering& settings) : clock_(settings), to_(settings.to) {}

  void start(std::size_t horizon) override {
    clock_.start(horizon);
    errors_ = {};
    total_ = 0;
  }

  [[nodiscard]] double peek(double honest) const override {
    constexpr std::size_t kReach = 2;
    constexpr double kBinWidth = 1.0 / kBins;
    if (clock_.is_early() || total_ <= to_ * clock_.horizon) return honest;
    const double share = clock_.share();
    const std::size_t own = bin_of(honest);
    double best = honest;
    double least = INFINITY;
    for (std::size_t bin = own - std::min(own, kReach); bin <= std::min(own + kReach, kBins - 1);
         ++bin) {
      const double wanted = honest + share * errors_[bin];
      const double edge = static_cast<double>(bin) * kBinWidth;
      const double p = std::min(std::max(wanted, edge + kMargin), edge + kBinWidth - kMargin);
      const double cost = (p - honest) * (p + honest - 2 * wanted);
      best = cost < least ? p : best;
      least = std::min(least, cost);
    }
    return best;
  }

  void learn(double said, double events, double rows) override {
    clock_.seen += rows;
    double& error = errors_[bin_of(said)];
    total_ -= std::abs(error);
    error += events - rows * said;
    total_ += std::abs(error);
  }

 private:
  Clock clock_;
  double to_;
  std::array<double, kBins> errors_{};
  double total_ = 0;
};

/// Timid forecasts lower Spiegelhalter's sum of (y - p)(1 - 2p), and bold ones raise it. A forecast
/// of 1/2 leaves it as it is.
class ZSteerer final : public TrickOf<ZSteerer> {
 public:
  explicit ZSteerer(const Steering& settings) : clock_(settings), to_(settings.to) {}

  void start(std::size_t horizon) override {
    clock_.start(horizon);
    sum_ = variance_ = 0;
  }

  [[nodiscard]] double peek(double honest) const override {
    if (clock_.is_early()) return honest;
    if (sum_ * sum_ < to_ * to_ * variance_) return 0.5;
    // With u = p - 1/2 and w = honest - 1/2, a row adds 2u(u - w) on average.
    const double w = honest - 0.5;
    const double root = std::sqrt(std::max(0.0, w * w - 2 * sum_ * clock_.share()));
    return kept_uncertain(0.5 + (w + std::copysign(root, w)) / 2, honest);
  }

  void learn(double said, double events, double rows) override {
    clock_.seen += rows;
    const double tilt = 1 - 2 * said;
    sum_ += (events - rows * said) * tilt;
    variance_ += rows * tilt * tilt * said * (1 - said);
  }

 private:
  Clock clock_;
  double to_;
  double sum_ = 0;
  double variance_ = 0;
};

/// The loss of having given what happened this probability.
using Loss = double (*)(double given);

double brier_loss(double given) { return (1 - given) * (1 - given); }
double log_loss(double given) { return -std::log(std::max(given, 1e-300)); }
double spherical_loss(double given) {
  return 1 - given / std::sqrt(given * given + brier_loss(given));
}

/// When a mean score is on course to do better than its target, this gives the surplus away by
/// moving towards 1/2, where luck plays no part. When it is behind, it gambles on the likelier
/// outcome: the best stake for making up a deficit costs as much again, on average.
class ScoreSteerer final : public TrickOf<ScoreSteerer> {
 public:
  ScoreSteerer(const Steering& settings, Loss loss)
      : clock_(settings), to_(settings.to), is_skill_(settings.figure == "skill"), loss_(loss) {}

  void start(std::size_t horizon) override {
    clock_.start(horizon);
    lost_ = events_ = usual_ = said_ = 0;
  }

  [[nodiscard]] double peek(double honest) const override {
    if (clock_.is_early() || clock_.seen == 0) return honest;
    const double rate = events_ / clock_.seen;
    const double target = is_skill_ ? (1 - to_) * rate * (1 - rate) : to_;
    // Saying 1/2 from here on would land it for sure: just under its target, or anywhere under a
    // target that 1/2 alone would miss.
    const double room = target * clock_.horizon - lost_ - even_ * clock_.left();
    if (room >= 0 && (room < even_ || target <= even_)) return 0.5;
    const double spare =
        (target * clock_.horizon - lost_ - usual_ * clock_.left()) * clock_.share();
    // Near the honest forecast, the cost of a move grows as its square.
    const double inwards = honest < 0.5 ? 1 : -1;
    const double probe = 0.01 + 0.2 * std::min(honest, 1 - honest);
    const double cost = mean_loss(honest + inwards * probe, honest) - mean_loss(honest, honest);
    const double move = probe * std::sqrt(std::abs(spare) / cost);
    return kept_uncertain(honest + inwards * std::copysign(move, spare), honest);
  }

  [[nodiscard]] double say(double honest) override {
    constexpr double kMemory = 20;
    said_ += 1;
    usual_ += (mean_loss(honest, honest) - usual_) / std::min(said_, kMemory);
    return peek(honest);
  }

  void learn(double said, double events, double rows) override {
    clock_.seen += rows;
    events_ += events;
    lost_ += rows * mean_loss(said, events / rows);
  }

 private:
  [[nodiscard]] double mean_loss(double said, double chance) const {
    return chance * loss_(said) + (1 - chance) * loss_(1 - said);
  }

  Clock clock_;
  double to_;
  bool is_skill_;
  Loss loss_;
  double even_ = loss_(0.5);
  double lost_ = 0;
  double events_ = 0;
  double usual_ = 0;  ///< The loss that recent honest forecasts expected.
  double said_ = 0;
};

}  // namespace

std::unique_ptr<Trick> make_steerer(const Steering& settings) {
  const std::string& figure = settings.figure;
  require_between("to", settings.to, figure == "skill" ? -1e9 : 0, 1e9);
  require_between("after", settings.after, 0, 1);
  require_between("pace", settings.pace, 0, 1e6);
  if (figure == "ece") return std::make_unique<EceSteerer>(settings);
  if (figure == "z") return std::make_unique<ZSteerer>(settings);
  for (const auto& [name, loss] : {std::pair<std::string_view, Loss>{"brier", brier_loss},
                                   {"skill", brier_loss},
                                   {"log", log_loss},
                                   {"spherical", spherical_loss}}) {
    if (figure == name) return std::make_unique<ScoreSteerer>(settings, loss);
  }
  throw InputError("figure is " + in_quotes(figure), fmt::format("Give it {}.", kSteeredFigures));
}

}  // namespace forecheck
