#include <fmt/format.h>

#include "forecheck/core/random.hpp"
#include "forecheck/document/diagnostics.hpp"
#include "support/reading/reading.hpp"

namespace forecheck {
namespace {

constexpr std::uint64_t kSeed = 2009;

constexpr const char* kUpdates =
    "id,day,made,p,y\na,9,3,0.9,1\na,9,1,,1\na,9,2,0.6,1\nb,8,5,0.2,0\nb,8,4,0.4,0\n";

TEST(Repeats, TheFirstOrLastForecastCountsWhateverTheRowOrder) {
  const Worded first = read_text(kUpdates, "--event id --issued made");
  EXPECT_THAT(first.panels.at(0).forecasters.at(0).forecasts, ElementsAre(0.4, 0.6));
  EXPECT_THAT(first.notes,
              AllOf(Contains(HasSubstr("removed 3 rows")), Contains(HasSubstr("--lead"))));
  EXPECT_THAT(forecasts_of(kUpdates, "--event id --issued made --keep last"),
              ElementsAre(0.2, 0.9));
  EXPECT_THAT(forecasts_of(kUpdates, "--event id --time made"), ElementsAre(0.6, 0.4));
  EXPECT_THAT(forecasts_of(kUpdates, "--event id --file-order"), ElementsAre(0.9, 0.2));
}

TEST(Repeats, ThatNothingOrdersAreRefusedUnlessEqual) {
  EXPECT_THAT(refusal(kUpdates, "--event id"), HasSubstr("nothing says which came first"));
  EXPECT_THAT(forecasts_of("id,p,y\na,0.5,1\na,0.5,1\n", "--event id"), ElementsAre(0.5));
  EXPECT_THAT(refusal("id,p,y\n,0.5,1\n", "--event id"), HasSubstr("the event is missing"));
}

TEST(Repeats, WithoutAKeyEarnAWarning) {
  EXPECT_THAT(read_text("day,p,y\n1,0.5,1\n2,0.5,1\n1,0.5,1\n").warnings,
              ElementsAre(HasSubstr("1 of the rows repeat an earlier row exactly")));
  EXPECT_THAT(read_text("day,p,y\n1,0.5,1\n2,0.5,1\n").warnings, IsEmpty());
}

/// Five games, each from both sides, the winner first.
constexpr const char* kBothSides =
    "day,game,team,rival,p,y\n"
    "1,g1,A,B,0.7,1\n1,g1,B,A,0.3,0\n1,g2,D,C,0.6,1\n1,g2,C,D,0.4,0\n2,g3,C,A,0.2,1\n"
    "2,g3,A,C,0.8,0\n3,g4,B,D,0.9,1\n3,g4,D,B,0.1,0\n4,g5,D,A,0.55,1\n4,g5,A,D,0.45,0\n";

TEST(BothSides, AreRefusedWithoutAKey) {
  for (const char* flags : {"", "--file-order", "--unordered", "--event game,team"}) {
    EXPECT_THAT(refusal(kBothSides, flags), HasSubstr("listed from both sides"));
  }
  EXPECT_EQ(read_text(kBothSides, "", ReadFor::kScores).panels.at(0).outcomes.size(), 10U);
}

TEST(BothSides, MergeIntoTheSideWhoseNameSortsFirstAndNotTheWinner) {
  for (const char* flags : {"--event game", "--event day,team,rival"}) {
    const Worded dataset = read_text(kBothSides, flags);
    EXPECT_THAT(dataset.panels.at(0).outcomes, ElementsAre(1, 0, 0, 1, 0));
    EXPECT_THAT(dataset.panels.at(0).forecasters.at(0).forecasts,
                ElementsAre(0.7, 0.4, 0.8, 0.9, 0.45));
    EXPECT_THAT(dataset.notes, Contains(HasSubstr("both sides")));
  }
}

TEST(BothSides, ThatAreNotComplementsAreNotMerged) {
  EXPECT_THAT(refusal("game,team,p,y\ng,A,0.5,1\ng,B,0.3,0\n", "--event game"),
              HasSubstr("--where team=VALUE"));
}

TEST(BothSides, AreSeenAmongFewForecastsButNotInOutcomesThatAlternate) {
  const auto game = [](std::size_t i) {
    const bool is_favourite = i % 2 == 0;
    return fmt::format("{},0.{},{:d}", i / 2, is_favourite ? 7 : 3,
                       (i / 2 % 3 > 0) == is_favourite);
  };
  for (const char* flags : {"", "--file-order"}) {
    EXPECT_THAT(refusal(lines_of("day,p,y", 60, game), flags), HasSubstr("from both sides"));
  }
  EXPECT_EQ(panel_of(lines_of("day,p,y", 60, game), "--independent").outcomes.size(), 60U);
  const auto turn = [](std::size_t i) {
    return fmt::format("{},0.{},{}", i, i < 2 ? 5 : 3 + i % 2 * 4, i % 2);
  };
  EXPECT_EQ(panel_of(lines_of("day,p,y", 60, turn)).outcomes.size(), 60U);
}

TEST(BothSides, AreNotSeenInABalancedRecord) {
  const auto row = [](std::size_t i) { return fmt::format("{},0.{},{}", i / 2, 1 + i % 7, i % 2); };
  EXPECT_EQ(panel_of(lines_of("day,p,y", 40, row)).outcomes.size(), 40U);
}

/// Simulated: 200 games, five a day, from both sides, less the row `lost`; `blank` has no forecast.
std::string games(std::size_t lost, std::size_t blank, bool in_halves = false) {
  constexpr std::size_t kGames = 200;
  return lines_of("day,team,rival,p,y", 2 * kGames, [&](std::size_t i) -> std::string {
    if (i == lost) return "";
    const std::size_t game = in_halves ? i % kGames : i / 2;
    const bool away = in_halves ? i >= kGames : i % 2 == 1;
    RandomStream coins(kSeed, Purpose::kSource, game);
    const std::uint64_t percent = 20 + coins.below(61);
    const bool home_won = coins.below(100) < percent;
    return fmt::format("{},{}{},{}{},{},{:d}", game / 5, away ? 'a' : 'h', game, away ? 'h' : 'a',
                       game, i == blank ? "" : fmt::format("{}%", away ? 100 - percent : percent),
                       home_won != away);
  });
}

constexpr std::size_t kNoRow = 1'000;

TEST(BothSides, AreSeenDespiteAnOrphanOrABlank) {
  for (const std::string& text : {games(399, kNoRow), games(51, kNoRow), games(kNoRow, 7),
                                  games(kNoRow, 7, true), games(399, kNoRow, true)}) {
    for (const char* flags : {"", "--file-order"}) {
      EXPECT_THAT(refusal(text, flags), HasSubstr("nearly every row has a mirror image"));
    }
    EXPECT_FALSE(read_text(text, "--independent").verdicts_withheld);
    EXPECT_EQ(panel_of(text, "--event day,team,rival").outcomes.size(), 200U);
  }
}

// In a large step nearly every row has a complement by chance, if the forecasts are symmetric.
TEST(BothSides, AreNotSeenInStepsOfAnySize) {
  for (const std::size_t step : {1, 2, 50, 2'000, 40'000}) {
    RandomStream coins(kSeed, Purpose::kSource, step);
    const auto row = [&](std::size_t i) {
      const std::uint64_t percent = 35 + coins.below(31);
      return fmt::format("{},0.{},{:d}", i / step, percent, coins.below(100) < percent);
    };
    EXPECT_EQ(panel_of(lines_of("day,p,y", 40'000, row)).outcomes.size(), 40'000U);
  }
}

/// Simulated: each of 40 questions is forecast on `days` days.
std::string updated_questions(std::size_t days) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::vector<std::uint64_t> outcomes(40);
  for (std::uint64_t& outcome : outcomes) outcome = coins.below(2);
  return lines_of("day,question,p,y", 40 * days, [&](std::size_t i) {
    return fmt::format("{},q{},{:.3f},{}", i / 40, i % 40, coins.uniform(), outcomes[i % 40]);
  });
}

TEST(HiddenEvent, WithholdsVerdictsUntilItsAdviceIsFollowed) {
  const std::string text = updated_questions(10);
  EXPECT_THAT(read_text(text).verdicts_withheld.value_or(""),
              AllOf(HasSubstr("about 10 rows each"), HasSubstr("--event question"),
                    HasSubstr("--independent")));
  EXPECT_TRUE(read_text(text, "--file-order").verdicts_withheld);
  const Worded mended = read_text(text, "--event question");
  EXPECT_FALSE(mended.verdicts_withheld);
  EXPECT_EQ(mended.panels.at(0).outcomes.size(), 40U);
  EXPECT_FALSE(read_text(text, "--independent").verdicts_withheld);
  EXPECT_FALSE(read_text(text, "", ReadFor::kScores).verdicts_withheld);
}

TEST(HiddenEvent, IsFoundAmongMoreEventsThanTheSampleHolds) {
  constexpr std::size_t kEvents = 30'000;
  const auto row = [](std::size_t i) {
    const std::size_t event = i % kEvents;
    return fmt::format("{},{},0.5,{}", i, event,
                       RandomStream(kSeed, Purpose::kSource, event).below(2));
  };
  EXPECT_TRUE(read_text(lines_of("day,id,p,y", 3 * kEvents, row)).verdicts_withheld);
}

TEST(HiddenEvent, IsNotSuggestedAsTheKeyIfThatWouldBeRefused) {
  EXPECT_THAT(read_text(updated_questions(10) + "11,,0.5,1\n").verdicts_withheld.value_or(""),
              HasSubstr("--event COL,COL"));
}

/// Simulated: independent events, with the columns that might be mistaken for an event's name.
std::string separate_events(std::size_t rows, double rate, std::uint64_t trial) {
  RandomStream coins(kSeed, Purpose::kSource, trial);
  return lines_of("day,id,region,customer,week,margin,score,word,p,y", rows, [&](std::size_t i) {
    const std::uint64_t region = coins.below(30);
    const double chance = rate * (0.05 + 1.9 * static_cast<double>(region) / 29);
    const bool happened = coins.uniform() < chance;
    const int lead = static_cast<int>(1 + coins.below(30)) * (happened ? 1 : -1);
    const std::uint64_t customer = coins.below(rows / 2);
    return fmt::format("{0},e{0},r{1},c{2},w{3},{4},{5}-40,{6}{7},{8:.2f},{9:d}", i, region,
                       customer, i / 7, lead, 40 + lead, happened ? "wet" : "dry", coins.below(3),
                       chance, happened);
  });
}

// The rule is a heuristic, but it asks for a coincidence of chance e^-20 in one of few columns.
TEST(HiddenEvent, IsNotSeenInIdsGroupsOrMeasurementsOfTheOutcome) {
  for (const std::size_t rows : {30, 200, 3'000}) {
    for (const double rate : {0.5, 0.1, 0.01}) {
      for (std::uint64_t trial = 0; trial < 15; ++trial) {
        const Worded dataset = read_text(separate_events(rows, rate, trial));
        ASSERT_EQ(dataset.verdicts_withheld, std::nullopt) << rows << " " << rate << " " << trial;
        ASSERT_THAT(dataset.warnings, IsEmpty());
      }
    }
  }
}

TEST(HiddenEvent, IsNotSeenInThePeriodsOfAnOutcomeThatSeldomChanges) {
  const auto row = [](std::size_t i) {
    return fmt::format("{},w{},0.5,{}", i, i / 7, i / 100 % 2);
  };
  EXPECT_FALSE(read_text(lines_of("day,period,p,y", 3'000, row)).verdicts_withheld);
}

TEST(HiddenEvent, IsFoundAmongAFewEventsThatComeInTurnOrInBlocks) {
  constexpr std::array kWon = {1, 1, 0, 1, 0, 0, 0, 1};
  for (const std::size_t races : {4, 8}) {
    for (const bool in_turn : {true, false}) {
      const auto row = [&](std::size_t i) {
        const std::size_t race = in_turn ? i % races : i / 200;
        return fmt::format("{},race{},0.5,{}", in_turn ? i / races : i % 200, race, kWon.at(race));
      };
      EXPECT_THAT(
          read_text(lines_of("day,race,p,y", 200 * races, row)).verdicts_withheld.value_or(""),
          HasSubstr("--event race"));
    }
  }
}

TEST(HiddenEvent, IsNotSeenInCopiesWordsOrYearsOfAnOutcomeHoweverPersistent) {
  for (const double change : {0.5, 0.1, 0.01, 0.002}) {
    for (std::uint64_t trial = 0; trial < 10; ++trial) {
      RandomStream coins(kSeed, Purpose::kSource, trial);
      bool wet = false;
      std::uint64_t word = 0;
      // Two forecasters' rows alternate, so that a row's neighbour is not of its series.
      const auto row = [&](std::size_t i) {
        if (i % 2 == 0 && coins.uniform() < change) wet = !wet;
        if (i % 2 == 0) word = coins.below(3);
        return fmt::format("{0},m{1},{2:d},{3},{3}{4},year{5},0.5,{2:d}", i / 2, i % 2, wet,
                           wet ? "wet" : "dry", word, i / 730);
      };
      ASSERT_EQ(
          read_text(lines_of("day,model,copy,state,word,era,p,y", 4'000, row)).verdicts_withheld,
          std::nullopt)
          << change << " " << trial;
    }
  }
}

TEST(HiddenEvent, IsFoundThoughAFewNamesAreUsedAgain) {
  EXPECT_TRUE(read_text(updated_questions(10) + "11,q0,0.5,0\n12,q0,0.5,1\n").verdicts_withheld);
}

TEST(HiddenEvent, IsFoundInSeveralColumnsTogether) {
  for (const bool in_turn : {true, false}) {
    const auto row = [&](std::size_t i) {
      const std::size_t event = in_turn ? i % 60 : i / 10;
      const std::uint64_t winner = RandomStream(kSeed, Purpose::kSource, event / 3).below(3);
      return fmt::format("{},s{},y{},p{},0.3,{:d}", in_turn ? i / 60 : i % 10, event / 12,
                         event / 3 % 4, event % 3, event % 3 == winner);
    };
    EXPECT_THAT(
        read_text(lines_of("day,state,cycle,party,p,y", 600, row)).verdicts_withheld.value_or(""),
        HasSubstr("--event state,cycle,party"));
  }
}

TEST(HiddenEvent, IsNotSeenInColumnsThatTogetherDecideTheOutcome) {
  for (const std::size_t step : {1, 15, 500}) {
    RandomStream coins(kSeed, Purpose::kSource, step);
    const auto row = [&](std::size_t i) {
      const std::array goals = {coins.below(6), coins.below(6)};
      return fmt::format("{},w{},{},{},0.4,{:d}", i / step, i / 300, goals[0], goals[1],
                         goals[0] > goals[1]);
    };
    EXPECT_FALSE(read_text(lines_of("day,round,home,away,p,y", 3'000, row)).verdicts_withheld);
  }
}

TEST(Scales, ThatDifferWithinAColumnEarnAWarning) {
  EXPECT_THAT(read_text("p,y\n70,1\n0.8,1\n20,0\n0.3,0\n", "--percent --unordered").warnings,
              ElementsAre(HasSubstr("two scales")));
  EXPECT_THAT(read_text("p,y\n70,1\n0.8,0\n20,0\n0.3,0\n", "--percent --unordered").warnings,
              IsEmpty());
}

TEST(HiddenEvent, IsNotSeenWhereEachForecasterOrGroupHasOneRowAnEvent) {
  const std::string text = updated_questions(10);
  EXPECT_FALSE(read_text(text, "--forecaster day --unordered").verdicts_withheld);
  EXPECT_FALSE(read_text(text, "--by day --unordered").verdicts_withheld);
}

std::vector<std::string> alarms_in(const Dataset& dataset) {
  std::vector<std::string> codes;
  for (const Diagnostic& one : dataset.diagnostics) {
    if (one.severity != Severity::kNote) codes.push_back(one.code());
  }
  return codes;
}

TEST(Allow, OverrulesOneTrapAndChangesNothingElse) {
  const std::string text = updated_questions(10) + lines_of("", 100, [](std::size_t i) {
                             return fmt::format("{},n{},,1", i, i);
                           });
  const Worded plain = read_text(text);
  EXPECT_THAT(alarms_in(plain), ElementsAre("hidden_event", "missing_forecasts"));
  const Worded allowed = read_text(text, "--allow hidden_event");
  EXPECT_THAT(alarms_in(allowed), ElementsAre("missing_forecasts"));
  EXPECT_THAT(allowed.notes, Contains(HasSubstr("--allow hidden_event")));
  EXPECT_EQ(numbers_in(allowed), numbers_in(plain));
  EXPECT_FALSE(allowed.panels.at(0).frame.timing.independent);
  EXPECT_THAT(alarms_in(read_text(text, "--allow missing_forecasts")), ElementsAre("hidden_event"));
  EXPECT_EQ(read_text(text, "--allow both_sides").diagnostics, plain.diagnostics);
}

TEST(Allow, OverrulesTheRefusalOfBothSides) {
  const Worded allowed = read_text(kBothSides, "--allow both_sides");
  EXPECT_EQ(allowed.panels.at(0).outcomes.size(), 10U);
  EXPECT_THAT(allowed.notes, Contains(HasSubstr("--allow both_sides")));
  EXPECT_THAT(refusal(kBothSides, "--allow hidden_event"), HasSubstr("from both sides"));
}

TEST(Diagnostics, NameOptionsAsTheCallerWouldWriteThem) {
  EXPECT_THAT(
      withheld_in(read_text(updated_questions(10)).diagnostics, Caller::kPython).value_or(""),
      AllOf(HasSubstr(R"(event="question")"), Not(HasSubstr("--"))));
}

}  // namespace
}  // namespace forecheck
