#pragma once

#include <string>

#include "forecheck/cli/flags.hpp"
#include "forecheck/report/html/html.hpp"

namespace forecheck::cli {

/// Keeps the command line, for reports to record.
void remember_command_line(int argc, const char* const* argv);

/// The --html flag.
class HtmlFile {
 public:
  [[nodiscard]] Flag flag();
  [[nodiscard]] bool is_wanted() const noexcept { return !path_.empty(); }

  /// Throws InputError if a report is wanted and could not be written. Ask before the job runs.
  void require_place() const;

  void write(const auto& result) const {
    if (is_wanted()) write_html(to_html(result, provenance()), path_);
  }

 private:
  [[nodiscard]] static Provenance provenance();

  std::string path_;
};

}  // namespace forecheck::cli
