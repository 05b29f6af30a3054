#include <array>

#include "forecheck/report/diagnostics.hpp"

namespace forecheck {

std::span<const Wording> reading_wordings() {
  static constexpr auto kWordings = std::to_array<Wording>({
      {"reading", "{sentence:raw}"},
  });
  return kWordings;
}

}  // namespace forecheck
