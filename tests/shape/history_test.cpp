#include <fmt/format.h>

#include "support/reading/reading.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

Worded with_truth(const std::string& forecasts, const std::string& outcomes,
                  const std::string& flags) {
  const TempFile truth("truth.csv", outcomes);
  return read_text(forecasts, flags + " --truth " + truth.path());
}

TEST(UnforecastEvents, AreHistoryAsTheyWouldBeInOneFile) {
  const Worded dataset =
      with_truth("day,p\n4,0.4\n1,0.1\n", "day,y\n3,1\n1,0\n2,1\n2,1\n4,0\n5,1\n", "--event day");
  EXPECT_EQ(numbers_in(dataset), numbers_in(read_text("day,p,y\n1,0.1,0\n2,,1\n3,,1\n4,0.4,0\n")));
  EXPECT_THAT(dataset.warnings, ElementsAre(HasSubstr(R"(no forecast from "p" (50%))")));
  EXPECT_THAT(dataset.notes, AllOf(Contains(HasSubstr("Kept as history 2 events")),
                                   Contains(HasSubstr("Left out 1 event"))));
}

TEST(UnforecastEvents, JoinTheirOwnGroupInLongFormAndWithCategories) {
  const Worded dataset =
      with_truth("id,day,site,model,bin,p\na,1,n,m,hi,1\nb,3,n,k,lo,1\nc,3,s,m,mid,1\n",
                 "id,day,site,y\nw,1,west,lo\nx,2,s,hi\na,1,n,hi\nb,3,n,lo\nc,3,s,mid\nz,2,n,mid\n",
                 "--event id --by site --category bin --order lo,mid,hi");
  ASSERT_EQ(dataset.panels.size(), 2U);
  EXPECT_THAT(dataset.panels[0].outcomes, ElementsAre(2, 1, 0));
  EXPECT_THAT(names_in(dataset.panels[0]), ElementsAre("m", "k"));
  EXPECT_THAT(dataset.panels[1].outcomes, ElementsAre(2, 1));
}

TEST(UnforecastEvents, BeforeOrAfterTheForecastsRaiseNoAlarm) {
  const Worded dataset =
      with_truth("day,p\n3,0.3\n4,0.4\n", "day,y\n1,1\n2,1\n3,0\n4,0\n5,1\n", "--event day");
  EXPECT_THAT(dataset.panels.at(0).outcomes, ElementsAre(1, 1, 0, 0));
  EXPECT_THAT(dataset.warnings, IsEmpty());
}

TEST(UnforecastEvents, OfOtherPlacesOrRoundsDoNotBlurTheHistory) {
  EXPECT_THAT(with_truth("day,site,p\n1,a,0.1\n3,a,0.3\n",
                         "day,site,y\n1,a,0\n1,b,1\n2,a,1\n2,b,1\n3,a,0\n", "--event day,site")
                  .panels.at(0)
                  .outcomes,
              ElementsAre(0, 1, 0));
  EXPECT_THAT(with_truth("day,ahead,p\n1,1,0.1\n2,2,0.3\n",
                         "day,ahead,y\n1,1,0\n1,2,1\n2,1,1\n2,2,0\n", "--event day,ahead")
                  .panels.at(0)
                  .outcomes,
              ElementsAre(0, 0));
}

TEST(UnforecastEvents, ThatCannotBePlacedEarnAWarning) {
  const std::string forecasts = "id,day,site,p\na,1,n,0.1\nc,3,n,0.3\n";
  const auto warned = ElementsAre(HasSubstr("Nobody forecast 1 event of the --truth file (33%)"));
  EXPECT_THAT(with_truth(forecasts, "id,y\na,0\nb,1\nc,0\n", "--event id").warnings, warned);
  EXPECT_THAT(with_truth(forecasts, "id,day,y\na,1,0\nb,soon,1\nc,3,0\n", "--event id").warnings,
              warned);
  const std::string timed = "id,day,y\na,1,0\nb,2,1\nc,3,0\n";
  EXPECT_THAT(with_truth(forecasts, timed, "--event id --by site").warnings, warned);
  EXPECT_THAT(with_truth(forecasts + "b,2,s,0.2\n", timed, "--event id --where site=n").warnings,
              warned);
  EXPECT_THAT(with_truth(forecasts, "id,y\na,0\nb,\nc,0\n", "--event id").warnings, IsEmpty());
}

TEST(UnforecastEvents, BesideOneRoundMatterOnlyIfItsRowsAreIndependent) {
  const std::string round = "id,day,p\na,1,0.1\nc,1,0.3\n";
  const std::string season = "id,y\na,0\nb,1\nc,0\n";
  EXPECT_THAT(with_truth(round, season, "--event id").warnings, IsEmpty());
  EXPECT_THAT(with_truth(round, season, "--event id --independent").warnings,
              ElementsAre(HasSubstr("Nobody forecast")));
}

/// Two events a day for 20 days; `rival` answers those for which `answers` holds.
std::string two_records(const std::function<bool(std::size_t)>& answers) {
  return lines_of("day,model,p,y", 40, [&](std::size_t i) {
    const std::string rest = fmt::format("0.{},{}", 10 + i, i % 3 % 2);
    return fmt::format("{},full,{}", i / 2, rest) +
           (answers(i) ? fmt::format("\n{},rival,{}", i / 2, rest) : "");
  });
}

TEST(ShortRecords, EarnAWarningThoughRowsCannotBeMatched) {
  const std::string picked = two_records([](std::size_t i) { return i % 4 != 1; });
  for (const ReadFor purpose : {ReadFor::kVerdicts, ReadFor::kScores}) {
    EXPECT_THAT(read_text(picked, "", purpose).warnings,
                ElementsAre(HasSubstr(R"(from "rival" (30 rows against 40).)")));
  }
  EXPECT_THAT(read_text(two_records([](std::size_t i) { return i != 7; })).warnings, IsEmpty());
  EXPECT_THAT(read_text(two_records([](std::size_t i) { return i >= 20; })).warnings, IsEmpty());
}

TEST(ShortRecords, AreNeverRoundedToAllMissing) {
  const auto row = [](std::size_t i) { return fmt::format("{},{},1", i, i < 2 ? "0.5" : ""); };
  EXPECT_THAT(read_text(lines_of("day,p,y", 1'000, row)).warnings,
              ElementsAre(HasSubstr(R"("p" (over 99%))")));
}

TEST(Subsets, AreSaidToHideHistoryFromOrderedVerdicts) {
  const std::string text = "day,kind,p,y\n1,a,0.1,0\n2,b,0.2,1\n";
  const auto noted = Contains(HasSubstr("sees only the outcomes"));
  EXPECT_THAT(read_text(text, "--by kind").notes, noted);
  EXPECT_THAT(read_text(text, "--where kind=a").notes, noted);
  for (const char* flags : {"", "--where kind!=c", "--by kind --unordered"}) {
    EXPECT_THAT(read_text(text, flags).notes, Not(noted));
  }
  EXPECT_THAT(read_text(text, "--by kind", ReadFor::kScores).notes, Not(noted));
}

constexpr const char* kStaggered =
    "id,made,ann,bob,y\na,1,0.1,,1\na,2,0.2,0.6,1\na,3,,0.7,1\nb,4,0,,1\nb,5,,0.9,1\n";

TEST(WideUpdates, HaveAFirstAndALastInEachColumn) {
  const std::string flags = "--forecast ann,bob --event id --issued made";
  const Panel first = panel_of(kStaggered, flags);
  EXPECT_THAT(first.forecasters.at(0).forecasts, ElementsAre(0.1, 0));
  EXPECT_THAT(first.forecasters.at(1).forecasts, ElementsAre(0.6, 0.9));
  EXPECT_THAT(describe(first.forecasters.at(0).first_impossible.value_or({})), HasSubstr("row 5"));
  const Panel last = panel_of(kStaggered, flags + " --keep last");
  EXPECT_THAT(last.forecasters.at(0).forecasts, ElementsAre(0.2, 0));
  EXPECT_THAT(last.forecasters.at(1).forecasts, ElementsAre(0.7, 0.9));
}

TEST(WideUpdates, PlaceAnEventAtItsLatestForecastThatCounts) {
  const Panel panel = panel_of("id,day,ann,bob,y\na,1,0.1,,1\nb,2,0.2,0.6,0\na,3,,0.7,1\n",
                               "--forecast ann,bob --event id");
  EXPECT_THAT(panel.forecasters.at(0).forecasts, ElementsAre(0.2, 0.1));
}

TEST(WideUpdates, TakeTheBaselineFromBesideTheForecastIfItIsThere) {
  EXPECT_THAT(panel_of(kStaggered, "--forecast bob --baseline ann --event id --issued made")
                  .forecasters.at(1)
                  .forecasts,
              ElementsAre(0.2, 0));
}

}  // namespace
}  // namespace forecheck
