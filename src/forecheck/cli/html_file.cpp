#include "forecheck/cli/html_file.hpp"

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
  return {"--html", "FILE", &path_, "Also write a report with charts, as one file that opens offline"};
}

void HtmlFile::require_place() const {
  if (is_wanted()) require_place_for_html(path_);
}

Provenance HtmlFile::provenance() { return {.command = command_line}; }

}  // namespace forecheck::cli
