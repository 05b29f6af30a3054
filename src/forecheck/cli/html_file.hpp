#pragma once

#include <optional>
#include <string>

#include "forecheck/cli/flags.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {

/// Keeps the command line, for reports to record.
void remember_command_line(int argc, const char* const* argv);

/// The --html flag.
class HtmlFile {
 public:
  [[nodiscard]] Flag flag();
  [[nodiscard]] bool is_wanted() const noexcept { return !path_.empty(); }

  /// Call it before the job runs. Throws InputError if a report is wanted and could not be written,
  /// or would take the place of the job's other output.
  void prepare(const std::string& other_output = "");

  void write(const auto& result) const {
    if (is_wanted()) write_html(to_html(result, provenance()), path_);
  }

 private:
  [[nodiscard]] Provenance provenance() const;

  std::string path_;
  std::optional<InputLog> inputs_;
};

}  // namespace forecheck::cli
