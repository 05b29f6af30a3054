#include <gmock/gmock.h>

#include <filesystem>
#include <regex>
#include <string>
#include <vector>

#include "support/program.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

/// The bodies of a page's fenced blocks in one language.
std::vector<std::string> blocks_of(const std::string& page, const std::string& language) {
  const std::string text = file_contents(FORECHECK_SOURCE_DIR "/" + page);
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  return blocks;
}

TEST(Docs, EveryRecipeRuns) {
  const TempFile scratch("empty", "");
  std::filesystem::create_directory_symlink(FORECHECK_SOURCE_DIR "/examples",
                                            scratch.folder() + "/examples");
  for (const char* page :
       {"docs/input.md", "docs/output.md", "docs/compare.md", "docs/plan.md", "docs/dependence.md",
        "docs/reports.md", "docs/challenges.md", "docs/theorems.md", "docs/games.md",
        "docs/scripts.md", "docs/amounts.md"}) {
    const std::vector<std::string> blocks = blocks_of(page, "sh");
    EXPECT_FALSE(blocks.empty()) << page;
    for (const std::string& block : blocks) {
      const ProgramRun done = run_shell("set -e\n" + block, scratch.folder());
      EXPECT_EQ(done.status, 0) << block << done.err;
    }
  }
}

// At full size the attacks would take minutes, so each is cut to a few games.
TEST(Docs, EveryAttackRuns) {
  const TempFile scratch("empty", "");
  std::filesystem::create_directory_symlink(FORECHECK_SOURCE_DIR "/examples",
                                            scratch.folder() + "/examples");
  const std::string prelude = R"(set -e
    forecheck() {
      case "$*" in
        *sequences*) ;;
        attack*) set -- "$@" --rounds 3 --trials 2 ;;
      esac
      command forecheck "$@"
    }
  )";
  for (const char* page : {"docs/attack.md", "docs/tutorial.md"}) {
    const std::vector<std::string> blocks = blocks_of(page, "sh");
    EXPECT_FALSE(blocks.empty()) << page;
    for (const std::string& block : blocks) {
      const std::string cut =
          std::regex_replace(block, std::regex("(attack .*) --trials \\d+"), "$1");
      const ProgramRun done = run_shell(prelude + cut, scratch.folder());
      EXPECT_EQ(done.status, 0) << block << done.err;
    }
  }
}

TEST(Docs, TheReadmeShowsWhatTheExamplePrints) {
  EXPECT_THAT(run_shell("forecheck audit examples/rain.csv").out,
              testing::StartsWith(blocks_of("README.md", "text").at(0)));
}

}  // namespace
}  // namespace forecheck
