#pragma once

#include <string_view>

// The files in assets/ and the system's Chart.js, which embed.cmake compiles in.

namespace forecheck::report {

extern const std::string_view kPageTemplate;
extern const std::string_view kStyleSheet;
extern const std::string_view kChartScript;
extern const std::string_view kChartLibrary;
extern const std::string_view kVersion;

}  // namespace forecheck::report
