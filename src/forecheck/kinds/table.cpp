#include "forecheck/kinds/table.hpp"

#include <algorithm>
#include <array>

namespace forecheck {

std::span<const ForecastKind* const> all_kinds() {
  static const Kinds::Instances instances;
  static const auto all = std::apply(
      [](const auto&... each) {
        return std::array<const ForecastKind*, sizeof...(each)>{&each...};
      },
      instances);
  return all;
}

const ForecastKind& kind_of(Kind kind) {
  return **std::ranges::find_if(all_kinds(),
                                [&](const ForecastKind* one) { return one->holds(kind); });
}

}  // namespace forecheck
