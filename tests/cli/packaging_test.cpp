#include <gmock/gmock.h>

#include <string>

#include "support/program.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using testing::HasSubstr;

TEST(Completion, OffersCommandsThenFlagsAndLeavesFilesToTheShell) {
  const auto offered = [](const std::string& words) {
    return run_shell("bash -c 'source packaging/completion.bash; COMP_WORDS=(forecheck " + words +
                     "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _forecheck forecheck; "
                     "echo ${COMPREPLY[*]}'")
        .out;
  };
  EXPECT_EQ(offered("a"), "audit attack\n");
  EXPECT_EQ(offered("audit --forec"), "--forecast --forecaster\n");
  EXPECT_EQ(offered("audit --date"), "--date-format\n");
  EXPECT_EQ(offered("audit exam"), "\n");
}

TEST(ManPage, HoldsEveryCommandsFlags) {
  const TempFile page("forecheck.1.gz", "");
  const ProgramRun done =
      run_shell("packaging/make-man forecheck " + page.path() + " && gzip -dc " + page.path());
  EXPECT_THAT(done.out, testing::AllOf(HasSubstr(".SH AUDIT"), HasSubstr("\\-\\-delimiter"),
                                       HasSubstr(".SH LIST")));
}

}  // namespace
}  // namespace forecheck
