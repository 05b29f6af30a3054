#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/nature.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/hardness/referee.hpp"

// The honest forecasters are written as natures that pose a random question. Truth makes one a
// forecaster, and Scripted makes it pose a chosen question.

namespace forecheck::hardness {

/// Emits fixed days with certainty, and then follows another nature, or emits zeros.
class Scripted final : public Nature {
 public:
  explicit Scripted(Bits script, std::unique_ptr<Nature> rest = nullptr)
      : script_(std::move(script)), rest_(std::move(rest)) {}
  /// For a script that depends on the horizon. It is written again only when that changes.
  explicit Scripted(std::function<Bits(std::size_t horizon)> write) : write_(std::move(write)) {}

  void start(std::size_t horizon) override {
    if (write_ && written_for_ != horizon) script_ = write_(horizon);
    written_for_ = horizon;
    day_ = 0;
    if (rest_) rest_->start(horizon);
  }
  void distribution(std::span<double> next) const override {
    next[0] = day_ < script_.size() ? script_[day_] : 0;
    if (rest_ && day_ >= script_.size()) rest_->distribution(next);
  }
  void observe(Outcome outcome) override {
    ++day_;
    if (rest_) rest_->observe(outcome);
  }

 private:
  Bits script_;
  std::unique_ptr<Nature> rest_;
  std::function<Bits(std::size_t)> write_;
  std::optional<std::size_t> written_for_;
  std::size_t day_ = 0;
};

/// The forecaster that says a nature's own probabilities.
[[nodiscard]] inline Factory<Forecaster> truth_of(Factory<Nature> nature) {
  return [nature = std::move(nature)] { return std::make_unique<Truth>(nature()); };
}

/// Of either kind of script.
[[nodiscard]] Factory<Nature> scripted(auto script) {
  return [script = std::move(script)] { return std::make_unique<Scripted>(script); };
}

/// Draws a script in secret as each game starts, emits it, and then emits zeros. Choosing the
/// answer first is quick, but it hides state, so this is not a nature.
class HiddenScript final : public Source {
 public:
  explicit HiddenScript(std::function<Bits(RandomStream&)> write) : write_(std::move(write)) {}

  void start(std::size_t /*horizon*/) override { day_ = 0; }
  Outcome draw(RandomStream& coins, const Forecaster& /*forecaster*/) override {
    if (day_ == 0) script_ = write_(coins);
    return day_ < script_.size() ? script_[day_++] : 0;
  }

 private:
  std::function<Bits(RandomStream&)> write_;
  Bits script_;
  std::size_t day_ = 0;
};

/// The forecast that gives a bit this probability.
[[nodiscard]] constexpr double forecast_of(Outcome bit, double probability) noexcept {
  return bit == 1 ? probability : 1 - probability;
}

/// Says 1/2 during a question, works out its answer, and gives that answer the chosen mass, with
/// all the doubt on its first bit. Zeros follow. It says 1/2 where it gives up or is contradicted.
class Solver final : public Nature {
 public:
  using Solve = std::function<std::optional<Bits>(BitSpan question)>;

  Solver(std::unique_ptr<Referee> referee, Solve solve, double mass)
      : referee_(std::move(referee)),
        solve_(std::move(solve)),
        mass_(require_between("mass", mass, 0, 1)) {}

  void start(std::size_t horizon) override {
    referee_->start(horizon);
    question_.clear();
    answer_.reset();
    answered_ = 0;
  }
  void distribution(std::span<double> next) const override {
    next[0] = answer_ ? forecast_of(planned(), answered_ == 0 ? mass_ : 1) : 0.5;
  }
  void observe(Outcome outcome) override {
    if (referee_->next() == Part::kQuestion) {
      question_.push_back(outcome);
      referee_->observe(outcome);
      if (referee_->next() == Part::kAnswer) answer_ = solve_(question_);
    } else if (answer_ && outcome == planned()) {
      ++answered_;
    } else {
      answer_.reset();
    }
  }

 private:
  [[nodiscard]] Outcome planned() const {
    return answered_ < answer_->size() ? (*answer_)[answered_] : 0;
  }

  std::unique_ptr<Referee> referee_;
  Solve solve_;
  double mass_;
  Bits question_;
  std::optional<Bits> answer_;
  std::size_t answered_ = 0;
};

}  // namespace forecheck::hardness
