#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <memory>
#include <optional>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/classic_locale.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/script/answer.hpp"
#include "forecheck/script/child.hpp"
#include "forecheck/script/players.hpp"

namespace forecheck {
namespace {

using script::ChildFault;

std::string read_numbers(const nlohmann::json& value, std::size_t classes,
                         std::vector<double>& forecast) {
  std::vector<double> given;
  if (value.is_object() || value.is_null()) return "it holds no forecast";
  for (const nlohmann::json& entry : value) {  // A lone value iterates over itself.
    if (!entry.is_number()) return "a forecast has to be made of numbers";
    given.push_back(entry.get<double>());
  }
  return script::read_forecast(given, classes, forecast);
}

class ExecForecaster final : public script::AskedForecaster {
 public:
  ExecForecaster(std::string command, double timeout)
      : command_(std::move(command)), timeout_(timeout) {}

 private:
  void begin(std::size_t horizon, std::size_t classes, RandomStream coins) override {
    horizon_ = horizon;
    classes_ = classes;
    seed_ = coins.bits() >> 33U;  // 31 bits suit every language's generator.
  }

  void ask(std::size_t day, Outcome last, script::Answer& answer) override {
    const std::string request =
        fmt::format(R"({{"version":1,"day":{},"days":{},"classes":{},"seed":{},"last":{}}})"
                    "\n",
                    day, horizon_, classes_, seed_, day == 1 ? "null" : std::to_string(last));
    try {
      if (!child_) child_.emplace(command_);
      const std::string line = child_->exchange(request, timeout_);
      const std::string problem = script::read_answer(line, classes_, answer);
      if (!problem.empty()) throw ChildFault("answered " + in_quotes(line) + ", but " + problem);
    } catch (const ChildFault& fault) {
      child_.reset();
      throw InputError(
          fmt::format("on day {}, the command {} {}", day, in_quotes(command_), fault.what()),
          "It has to answer each line that it reads with one line, such as 0.25, and flush it.\n"
          "  Anything else belongs on standard error. If it is only slow, raise timeout=.");
    }
  }

  std::string command_;
  std::chrono::duration<double> timeout_;
  std::optional<script::Child> child_;
  std::size_t horizon_ = 0;
  std::size_t classes_ = 2;
  std::uint64_t seed_ = 0;
};

}  // namespace

std::string script::read_answer(std::string_view line, std::size_t classes, Answer& answer) {
  const ClassicLocale locale;
  const nlohmann::json json = nlohmann::json::parse(line, nullptr, false);
  if (json.is_discarded()) return "it is not JSON";
  const nlohmann::json& forecast = json.contains("forecast") ? json["forecast"] : json;
  std::string problem = read_numbers(forecast, classes, answer.forecast);
  if (!problem.empty()) return problem;
  return read_numbers(json.contains("expected") ? json["expected"] : forecast, classes,
                      answer.expected);
}

Factory<Forecaster> exec_forecaster(std::string command, double timeout_seconds) {
  require_between("timeout", timeout_seconds, 0.001, 86'400);
  return [command = std::move(command), timeout_seconds] {
    return std::make_unique<ExecForecaster>(command, timeout_seconds);
  };
}

}  // namespace forecheck
