#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace forecheck {

struct ProgramRun {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const;
};

/// Runs a shell command in a folder, with the forecheck that was just built on the PATH.
[[nodiscard]] ProgramRun run_shell(const std::string& command,
                                   const std::string& folder = FORECHECK_SOURCE_DIR);

/// The text with each run of white space made one space, so that a match survives line wrapping.
[[nodiscard]] std::string unwrapped(const std::string& text);

[[nodiscard]] std::string file_contents(const std::string& path);

}  // namespace forecheck
