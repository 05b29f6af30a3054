#include "forecheck/cli/html_file.hpp"

#include <filesystem>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::cli {
namespace {

std::string command_line;

}  // namespace

void remember_command_line(int argc, const char* const* argv) {
  command_line = "forecheck";
  for (int i = 1; i < argc; ++i) command_line += " " + shell_word(argv[i]);
}

Flag HtmlFile::flag() {
  return {"--html", "FILE", &path_,
          "Also write a report with charts, as one file that opens offline"};
}

void HtmlFile::prepare(const std::string& other_output) {
  if (!is_wanted()) return;
  require_place_for_html(path_);
  const auto place = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  };
  if (!other_output.empty() && place(other_output) == place(path_)) {
    throw InputError(Location{path_}, "--html and --out name the same file", "Give each its own.");
  }
  inputs_.emplace();
}

Provenance HtmlFile::provenance() const { return {command_line, inputs_->checksums()}; }

}  // namespace forecheck::cli
