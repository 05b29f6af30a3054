#include "forecheck/report/html/html.hpp"

#include <fmt/core.h>

#include "forecheck/core/output_file.hpp"

namespace forecheck {
namespace {

constexpr OutputFile kReportFile{"report", "--html",
                                 R"(<meta name="generator" content="forecheck)"};

}  // namespace

void require_place_for_html(const std::string& path) { kReportFile.require_place(path); }

void write_html(const std::string& html, const std::string& path) {
  kReportFile.write(path, [&](std::FILE* file) { fmt::print(file, "{}", html); });
}

}  // namespace forecheck
