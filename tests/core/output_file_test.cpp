#include "forecheck/core/output_file.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <system_error>

#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

constexpr OutputFile kNote = {"note", "--out", "note:"};

TEST(OutputFile, CtrlCWaitsUntilTheFileIsWhole) {
  const TempFile file("note", "note: earlier");
  const auto interrupted = [](std::FILE* out) {
    std::fputs("note: first half", out);
    std::raise(SIGINT);
    std::fputs(", second half", out);
  };
  const auto write = [&] {
    std::signal(SIGINT, SIG_DFL);  // A shell has its background jobs ignore it.
    kNote.write(file.path(), interrupted);
  };
  EXPECT_EXIT(write(), testing::KilledBySignal(SIGINT), "");
  EXPECT_EQ(run_shell("ls; cat note", file.folder()).out, "note\nnote: first half, second half");
}

TEST(OutputFile, AFullDiskLeavesTheEarlierFile) {
  const TempFile file("note", "note: earlier");
  const auto runs_out = [](std::FILE* out) {
    std::fputs("note: first half", out);
    throw std::system_error(std::make_error_code(std::errc::no_space_on_device));
  };
  EXPECT_THAT(refusal_of([&] { kNote.write(file.path(), runs_out); }),
              testing::HasSubstr("cannot write the note: No space left"));
  EXPECT_EQ(run_shell("ls; cat note", file.folder()).out, "note\nnote: earlier");
}

}  // namespace
}  // namespace forecheck
