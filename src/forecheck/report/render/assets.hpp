#pragma once

#include <string_view>

// What embed.cmake compiles in.

namespace forecheck::report {

extern const std::string_view kStyleSheet;
extern const std::string_view kVersion;

}  // namespace forecheck::report
