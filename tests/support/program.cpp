#include "support/program.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "forecheck/core/text.hpp"
#include "support/temp_file.hpp"

namespace forecheck {

nlohmann::json ProgramRun::json() const { return nlohmann::json::parse(out); }

ProgramRun run_shell(const std::string& command, const std::string& folder) {
  const TempFile out("out", "");
  const TempFile err("err", "");
  const std::string script = fmt::format("cd {} && PATH={}:$PATH && {{\n{}\n}} </dev/null >{} 2>{}",
                                         shell_word(folder), shell_word(FORECHECK_BINARY_DIR),
                                         command, shell_word(out.path()), shell_word(err.path()));
  // NOLINTNEXTLINE(bugprone-command-processor): the tests type commands as a user would.
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, file_contents(out.path()),
          file_contents(err.path())};
}

std::string unwrapped(const std::string& text) {
  std::istringstream words(text);
  std::string result;
  for (std::string word; words >> word;) result += (result.empty() ? "" : " ") + word;
  return result;
}

std::string file_contents(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

}  // namespace forecheck
