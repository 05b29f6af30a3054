#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cmath>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/names.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/core/random.hpp"
#include "forecheck/core/stopping.hpp"
#include "forecheck/core/text.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

TEST(RandomStream, IsPhiloxWithItsPublishedAnswerForZero) {
  RandomStream coins(0, Purpose::kSource, 0);
  EXPECT_EQ(coins.bits(), 0x16554d9eca36314cU);
  EXPECT_EQ(coins.bits(), 0xdb20fe9d672d0fdcU);
}

// From numpy.random.Philox, with the key (seed, purpose) and the counter (block, trial, 0, 0).
TEST(RandomStream, MatchesNumPyAcrossBlocks) {
  RandomStream coins(0xfedcba9876543210U, Purpose::kCheck, 0x123456789abcdef0U);
  for (const std::uint64_t word :
       {0xa49d9980dbdf2a5cU, 0x732557b60ac39820U, 0x871adaf92e220998U, 0xf392b4a6a1d9aa6cU,
        0xaf64dfdd69d39aecU, 0xfb9df0f08bfc0fa0U, 0xe0d2d9b31cb6997bU, 0x487abebae3e44570U}) {
    EXPECT_EQ(coins.bits(), word);
  }
}

TEST(RandomStream, SeedPurposeAndTrialEachGiveAnotherStream) {
  const std::uint64_t first = RandomStream(1, Purpose::kSource, 1).bits();
  EXPECT_EQ(first, RandomStream(1, Purpose::kSource, 1).bits());
  EXPECT_NE(first, RandomStream(2, Purpose::kSource, 1).bits());
  EXPECT_NE(first, RandomStream(1, Purpose::kCheck, 1).bits());
  EXPECT_NE(first, RandomStream(1, Purpose::kSource, 2).bits());
}

TEST(RandomStream, DrawsEachClassAtItsRateAndNeverAnImpossibleOne) {
  constexpr std::size_t kDraws = 200'000;
  constexpr std::array kChances = {0.2, 0.0, 0.7, 0.1, 0.0};
  RandomStream coins(kSeed, Purpose::kSource);
  std::array<double, kChances.size()> counts{};
  for (std::size_t i = 0; i < kDraws; ++i) ++counts.at(coins.draw(kChances));
  for (std::size_t k = 0; k < counts.size(); ++k) {
    EXPECT_NEAR(counts[k] / kDraws, kChances[k], rate_tolerance(kChances[k], kDraws));
  }
  EXPECT_EQ(counts[1] + counts[4], 0);
}

TEST(Parallel, TheLowestIndexToFailIsTheOneReported) {
  try {
    parallel_for(1000, [](std::size_t i) {
      if (i >= 400) throw std::runtime_error(std::to_string(i));
    });
    FAIL() << "nothing was thrown";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "400");
  }
}

TEST(Parallel, ChunksMergeInOrderAndCoverEverything) {
  struct Ranges {
    std::string text;
    void merge(const Ranges& other) { text += other.text; }
  };
  const auto body = [](std::size_t begin, std::size_t end) {
    return Ranges{std::to_string(begin) + "-" + std::to_string(end) + " "};
  };
  EXPECT_EQ(reduce_chunks(10, 4, body).text, "0-4 4-8 8-10 ");
  EXPECT_EQ(reduce_chunks(0, 4, body).text, "0-0 ");
}

TEST(Progress, StopsAJobWhenAsked) {
  const Progress stop{.report = {}, .should_stop = [] { return true; }};
  EXPECT_THROW(stop.update("work", 0, 1), Cancelled);
  EXPECT_NO_THROW(Progress().update("work", 0, 1));
}

TEST(Record, FirstStepsCutsEveryColumnAtAStepsEnd) {
  const OwnedRecord record{.outcomes = {0, 1, 1, 0, 1},
                           .forecasts = {0.1, 0.2, kNoForecast, 0.4, 0.5},
                           .frame = {.step_ends = {2, 3, 5}, .segments = {0, 0, 1, 1, 1}}};
  const Record cut = record.view().first_steps(2);
  EXPECT_EQ(cut.rows(), 3U);
  EXPECT_EQ(cut.steps(), 2U);
  EXPECT_EQ(cut.frame.segments.size(), 3U);
  EXPECT_FALSE(cut.has_forecast(2));
}

TEST(Record, KeepsTheStepsAndDatesOfTheRowsThatAreKept) {
  const OwnedRecord record{
      .outcomes = {0, 1, 1, 0, 1},
      .frame = {.step_ends = {2, 3, 5}, .days = {7, 8, 9}, .known_steps = {0, 0, 1, 1, 2}}};
  const OwnedRecord kept = keep_rows(record.view(), std::vector<RowIndex>{1, 3, 4});
  EXPECT_EQ(kept.outcomes, (std::vector<Outcome>{1, 0, 1}));
  EXPECT_EQ(kept.frame.step_ends, (std::vector<RowIndex>{1, 3}));
  EXPECT_EQ(kept.frame.days, (std::vector<double>{7, 9}));
  EXPECT_EQ(kept.frame.known_steps, (std::vector<RowIndex>{0, 1, 1}));
}

TEST(Caller, ReadsOptionsAsItWritesThemAndAUsersTextAsItIs) {
  declare_switch("file-order");
  const std::string marked =
      "⟦--file-order⟧, ⟦--days⟧, ⟦--lead 2⟧, " + option("time", "a \"b") + " " + printable("⟦--x⟧");
  EXPECT_EQ(spelled(marked, Caller::kCommandLine),
            R"(--file-order, --days, --lead 2, --time 'a "b' \u27e6--x\u27e7)");
  EXPECT_EQ(spelled(marked, Caller::kPython),
            R"(file_order=True, days, lead=2, time="a \"b" \u27e6--x\u27e7)");
  EXPECT_EQ(spelled(marked, Caller::kCpp),
            R"(.file_order = true, .days, .lead = 2, .time = "a \"b" \u27e6--x\u27e7)");
}

TEST(Text, AUsersTextCannotDriveATerminal) {
  EXPECT_EQ(printable("a\x1b[2Jb\n"), "a\\x1b[2Jb\\x0a");
  EXPECT_EQ(printable("\u009bé"), "\\u009bé");
  EXPECT_EQ(shell_word("it's here"), "'it'\\''s here'");
  EXPECT_EQ(shell_word("a,b=1"), "a,b=1");
}

TEST(Text, LongQuotesAreCutBetweenCharacters) {
  EXPECT_EQ(in_quotes(std::string(59, 'x') + "éé"), '"' + std::string(59, 'x') + "...\"");
}

TEST(InputError, SaysWhereWhatAndHowToFixIt) {
  EXPECT_STREQ(InputError({"rain.csv", 412, "prob"}, "it is wrong", "Mend it.").what(),
               "rain.csv, row 412, column \"prob\": it is wrong\n  Mend it.");
}

TEST(Arguments, NotANumberIsOutOfEveryRange) {
  EXPECT_THROW(require_between("p", std::nan(""), 0, 1), InputError);
  for (const double level : {0.0, 1.0, std::nan("")}) {
    EXPECT_THROW(require_level(level), InputError);
  }
  EXPECT_THROW(require_distribution("p", std::vector{0.5, 0.4, 0.2}), InputError);
  EXPECT_EQ(require_between("p", 1, 0, 1), 1);
}

TEST(Caller, AnErrorGivenAContextKeepsItsMarks) {
  const InputError error = InputError("⟦--lead 2⟧ is wrong", "Mend it.").within("line 3");
  EXPECT_EQ(error.message(Caller::kPython), "line 3: lead=2 is wrong\n  Mend it.");
  EXPECT_STREQ(error.what(), "line 3: --lead 2 is wrong\n  Mend it.");
}

TEST(Text, AUsersTextCannotReorderALine) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  EXPECT_EQ(printable("a\u202eb\u202c\u2067c\u2069\u200f\u061c\u2028"),
            R"(a\u202eb\u202c\u2067c\u2069\u200f\u061c\u2028)");
  for (const char* kept :
       {"שלום", "می\u200cشود", "👩\u200d🔬", "a…b", "\xe2\x80", "\xe0\x82\x9b"}) {
    EXPECT_EQ(printable(kept), kept);
  }
}

TEST(Names, LongOnesStayShortWholeAndDistinctWhereverTheyDiffer) {
  std::string name;
  for (int i = 0; i < 2000; ++i) name += "é";
  std::set<std::string> seen = {short_name(name)};
  for (std::size_t at = 0; at < name.size(); at += 2) {
    const std::string shown = short_name(std::string(name).replace(at, 2, "è"));
    ASSERT_EQ(shown.size(), 68 * 2 + 16U);  // 80 characters, of which 12 are the middle.
    ASSERT_TRUE(seen.insert(shown).second) << at;
  }
  EXPECT_TRUE(short_name(name, 30).starts_with("ééééééééé…"));
  EXPECT_TRUE(short_name(name, 30).ends_with("…ééééééééé"));
  EXPECT_EQ(short_name(std::string(kLongestName, 'a')), std::string(kLongestName, 'a'));
}

TEST(Stopping, ReachesWorkWithinTasksAndEndsWithItsScope) {
  std::atomic<bool> asked = false;
  const std::function<bool()> should_stop = [&] { return asked.load(); };
  std::atomic<int> went_on = 0;
  const auto task = [&](std::size_t /*index*/) {
    asked = true;
    stop_if_asked();
    ++went_on;
  };
  {
    const StopScope scope(&should_stop);
    EXPECT_THROW(parallel_for(100, task), Cancelled);
  }
  EXPECT_EQ(went_on, 0);
  parallel_for(100, task);
  EXPECT_EQ(went_on, 100);
}

}  // namespace
}  // namespace forecheck
