#include <cstddef>
#include <cstdint>

#include "forecheck/core/error.hpp"
#include "target.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    forecheck::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const forecheck::InputError& refusal) {
    forecheck::fuzz::require(std::string_view(refusal.what()).find('\x1b') ==
                             std::string_view::npos);
  }
  return 0;
}
