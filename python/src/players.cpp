#include <algorithm>
#include <memory>
#include <vector>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/script/answer.hpp"
#include "host.hpp"

namespace forecheck::python {
namespace {

/// A Python object that may be copied and dropped without the GIL.
using Shared = std::shared_ptr<nb::object>;

Shared shared(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* held) {
            const nb::gil_scoped_acquire gil;
            delete held;
          }};
}

template <class T>
nb::bytes copy_of(std::span<const T> values) {
  return nb::bytes(values.data(), values.size_bytes());
}

class PythonCheck final : public Check {
 public:
  PythonCheck(Shared check, bool has_coins) : check_(std::move(check)), has_coins_(has_coins) {}

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override {
    const Record& record = figures.scored();
    // A job tells whether a check has coins by whether it touches them.
    const std::uint64_t seed = has_coins_ ? coins.bits() : 0;
    const nb::gil_scoped_acquire gil;
    return verdict_of_function(
        nb::cast<bool>((*check_)(copy_of(record.stated()), copy_of(record.outcomes),
                                 copy_of(record.amounts.outcomes), seed)));
  }

 private:
  Shared check_;
  bool has_coins_;
};

class PythonForecaster final : public script::AskedForecaster {
 public:
  PythonForecaster(Shared player, std::string name)
      : player_(std::move(player)), name_(std::move(name)) {}

 private:
  void begin(std::size_t horizon, std::size_t classes, RandomStream coins) override {
    classes_ = classes;
    const nb::gil_scoped_acquire gil;
    game_ = shared(player_->attr("start")(horizon, coins.bits()));
  }

  void ask(std::size_t day, Outcome last, script::Answer& answer) override {
    given_.clear();
    {
      const nb::gil_scoped_acquire gil;
      const nb::object numbers = (*game_)(day, last);
      for (const nb::handle number : numbers) given_.push_back(nb::cast<double>(number));
    }
    const std::string problem = script::read_forecast(given_, classes_, answer.forecast);
    if (!problem.empty()) {
      throw InputError("on day " + with_commas(day) + ", the function " + in_quotes(name_) +
                           " gave a bad forecast: " + problem,
                       "Return the event's probability, or a list with one for each outcome.");
    }
    answer.expected = answer.forecast;
  }

  Shared player_;
  std::string name_;
  Shared game_;
  std::size_t classes_ = 2;
  std::vector<double> given_;
};

}  // namespace

HostFunctions functions_of(nb::handle host) {
  const auto check = [host](const std::string& name) -> Factory<Check> {
    const nb::gil_scoped_acquire gil;
    const nb::object found = host.attr("check")(to_bytes(name));
    if (found.is_none()) return {};
    return [held = shared(found), has_coins = nb::cast<bool>(found.attr("has_coins"))] {
      return std::make_unique<PythonCheck>(held, has_coins);
    };
  };
  const auto forecaster = [host](const std::string& name) -> Factory<Forecaster> {
    const nb::gil_scoped_acquire gil;
    const nb::object found = host.attr("player")(to_bytes(name));
    if (found.is_none()) return {};
    return [held = shared(found), name] { return std::make_unique<PythonForecaster>(held, name); };
  };
  const auto nature = [host](const std::string& name) -> Factory<Nature> {
    const nb::gil_scoped_acquire gil;
    const nb::object found = host.attr("player")(to_bytes(name));
    if (found.is_none()) return {};
    return [held = shared(found), name,
            classes = nb::cast<std::size_t>(
                found.attr("classes_as_nature")(host.attr("nature_days")()))] {
      return std::make_unique<script::AskedNature>(std::make_unique<PythonForecaster>(held, name),
                                                   classes);
    };
  };
  return {check, forecaster, nature};
}

}  // namespace forecheck::python
