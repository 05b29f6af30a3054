#include "forecheck/script/answer.hpp"

#include <algorithm>

#include "target.hpp"

namespace forecheck::fuzz {

// The input is a line that a program answered.
void try_input(std::string_view input) {
  for (const std::size_t classes : {2, 3}) {
    script::Answer answer;
    if (!script::read_answer(input, classes, answer).empty()) continue;
    for (const auto& forecast : {answer.forecast, answer.expected}) {
      require(forecast.size() == forecast_width(classes));
      require(std::ranges::all_of(forecast, [](double p) { return 0 <= p && p <= 1; }));
    }
  }
}

}  // namespace forecheck::fuzz
