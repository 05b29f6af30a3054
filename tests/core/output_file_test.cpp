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

void write_later(std::FILE* out) { std::fputs("note: later", out); }

TEST(OutputFile, KeepsTheEarlierFilesModeAndGivesANewFileTheUsualOne) {
  const TempFile file("note", "note: earlier");
  const auto shell = [&](const std::string& line) { return run_shell(line, file.folder()).out; };
  for (const std::string mode : {"600", "666"}) {
    shell("chmod " + mode + " note");
    kNote.write(file.path(), write_later);
    EXPECT_EQ(shell("stat -c %a note; cat note"), mode + "\nnote: later");
  }
  kNote.write(file.folder() + "/new", write_later);
  EXPECT_EQ(shell("stat -c %a new"), shell("touch usual; stat -c %a usual"));
}

TEST(OutputFile, NeitherAStalePartNorALongNameBlocksIt) {
  const TempFile file(std::string(255, 'n'), "note: earlier");
  const auto killed = [](std::FILE* /*out*/) { std::raise(SIGKILL); };
  EXPECT_EXIT(kNote.write(file.path(), killed), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(run_shell("ls | grep -c part", file.folder()).out, "1\n");
  kNote.write(file.path(), write_later);
  EXPECT_EQ(file_contents(file.path()), "note: later");
}

TEST(OutputFile, NoFailureLeavesAPart) {
  const TempFile file("note", "note: earlier");
  EXPECT_THROW(kNote.write(file.path(), [](std::FILE*) { throw std::bad_alloc(); }),
               std::bad_alloc);
  EXPECT_EQ(run_shell("ls; cat note", file.folder()).out, "note\nnote: earlier");
}

}  // namespace
}  // namespace forecheck
