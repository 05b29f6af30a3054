#include "support/reading/reading.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

constexpr const char* kWide = "day,ann,bob,y\n1,0.1,0.4,0\n2,0.2,,1\n3,0.3,0.6,0\n";

TEST(LongForm, EqualsTheWideFormWhenMatchedByTimeOrByEvent) {
  const std::string wide = numbers_in(read_text(kWide, "--forecast ann,bob"));
  const std::string text =
      "day,id,who,p,y\n3,c,ann,0.3,0\n3,c,bob,0.6,0\n1,a,bob,0.4,0\n2,b,ann,0.2,1\n1,a,ann,0.1,0\n";
  EXPECT_EQ(numbers_in(read_text(text, "--forecaster who")), wide);
  EXPECT_EQ(numbers_in(read_text(text, "--forecaster who --event id")), wide);
  EXPECT_THAT(names_in(panel_of(text, "--forecaster who")), ElementsAre("ann", "bob"));
}

TEST(LongForm, EachFileIsAForecasterWhateverItsColumnOrder) {
  const TempFile bob("bob.csv", "y;p;day\n0;0,6;3\n0;0,4;1\n");
  const Worded dataset = read_text("day,p,y\n1,0.1,0\n2,0.2,1\n3,0.3,0\n", bob.path());
  EXPECT_THAT(names_in(dataset.panels.at(0)), ElementsAre("in", "bob"));
  EXPECT_EQ(numbers_in(dataset), numbers_in(read_text(kWide, "--forecast ann,bob")));

  const TempFile bad("bad.csv", "day,p,y\n1,0.5,1\nsoon,0.5,1\n");
  EXPECT_THAT(refusal("day,p,y\n1,0.1,0\n", bad.path()), HasSubstr("bad.csv, row 3"));
}

TEST(LongForm, ForecastersAreKeptApartWhenNothingMatchesTheirRows) {
  for (const char* text :
       {"model,p,y\na,0.1,0\nb,0.2,1\n", "day,model,p,y\n1,a,0.1,0\n1,b,0.2,1\n"}) {
    const Worded dataset = read_text(text);
    EXPECT_EQ(dataset.panels.size(), 2U);
    EXPECT_THAT(dataset.notes, Contains(HasSubstr("To match them, pass --event")));
    EXPECT_THAT(refusal(text, "--baseline a"), HasSubstr("--event"));
  }
}

TEST(LongForm, SomeoneWhoAnsweredFewEventsListsThem) {
  const Panel panel =
      panel_of("day,model,p,y\n1,a,0.1,0\n2,a,0.2,1\n3,a,0.3,0\n3,b,0.9,0\n", "--event day");
  EXPECT_THAT(panel.forecasters.at(1).rows, ElementsAre(2));
  EXPECT_THAT(panel.forecasters.at(1).forecasts, ElementsAre(0.9));
  EXPECT_EQ(panel.forecasters.at(1).without_forecast, 2U);
}

TEST(LongForm, AnEventIsPlacedAtItsLatestTimeAndHasOneOutcome) {
  const Panel panel =
      panel_of("id,day,model,p,y\nx,1,a,0.1,\ny,2,a,0.2,0\nx,3,b,0.3,1\n", "--event id");
  EXPECT_THAT(panel.outcomes, ElementsAre(0, 1));
  EXPECT_THAT(panel.forecasters.at(0).forecasts, ElementsAre(0.2, 0.1));
  EXPECT_THAT(refusal("id,model,p,y\nx,a,0.1,0\nx,b,0.3,1\n", "--event id"),
              AllOf(HasSubstr("row 3"), HasSubstr("another outcome"), HasSubstr("row 2")));
}

TEST(LongForm, NamesThatDifferOnlyInCaseEarnAWarning) {
  EXPECT_THAT(read_text("model,p,y\nAnn,0.1,0\nann,0.2,1\n").warnings,
              Contains(HasSubstr("count as two forecasters")));
}

TEST(Baseline, IsAForecasterOrAColumn) {
  EXPECT_EQ(panel_of(kWide, "--forecast ann,bob --baseline bob").baseline, 1U);
  EXPECT_EQ(panel_of("day,model,p,y\n1,a,0.1,0\n1,b,0.2,0\n", "--baseline b").baseline, 1U);
  EXPECT_TRUE(panel_of(kWide, "--forecast ann --baseline bob").forecasters.at(1).only_baseline);
  EXPECT_THAT(refusal(kWide, "--forecast ann --baseline cy"), HasSubstr("has no forecasts"));
}

TEST(Baseline, AColumnOfALongFileIsShared) {
  const std::string text = "day,model,p,market,y\n1,a,0.1,0.5,0\n2,b,0.2,0.6,1\n";
  const Panel panel = panel_of(text, "--baseline market");
  EXPECT_THAT(names_in(panel), ElementsAre("a", "b", "market"));
  EXPECT_THAT(panel.forecasters.at(panel.baseline.value()).forecasts, ElementsAre(0.5, 0.6));
  // A price may move between one forecaster's row and another's.
  const Panel moved = panel_of(text + "1,b,0.2,0.7,0\n", "--baseline market");
  EXPECT_EQ(moved.forecasters.at(0).baseline[0], 0.5);
  EXPECT_THAT(moved.forecasters.at(1).baseline, ElementsAre(0.7, 0.6));
}

TEST(Baseline, ThatOneGroupLacksIsEmptyThereAndTheRestGoOn) {
  for (const char* text : {"day,site,p,clim,y\n1,a,0.1,0.5,0\n1,c,0.2,,1\n",
                           "day,site,model,p,y\n1,a,m,0.1,0\n1,a,Clim,0.5,0\n1,c,m,0.2,1\n"}) {
    const Worded dataset = read_text(text, "--by site --baseline clim");
    const auto baseline_in = [&](std::size_t group) {
      const Panel& panel = dataset.panels.at(group);
      return panel.forecasters.at(panel.baseline.value()).forecasts;
    };
    EXPECT_THAT(baseline_in(0), ElementsAre(0.5));
    EXPECT_THAT(baseline_in(1), IsEmpty());
    EXPECT_THAT(dataset.warnings, AllOf(Contains(HasSubstr(R"(has no forecasts for "c")")),
                                        Not(Contains(HasSubstr("at all")))));
    EXPECT_THAT(read_text(text, "--by site --baseline clim --where site=a").warnings, IsEmpty());
  }
  EXPECT_THAT(refusal("p,clim,y\n0.1,,0\n", "--baseline clim"), HasSubstr("Check its column"));
}

TEST(Groups, EachIsAPanelAndIdentifiersStayText) {
  const Worded dataset =
      read_text("zone,p,y\n01,0.1,0\n1,0.2,1\n01,0.3,1\n,0.4,0\nlate,0.5,\n", "--by zone");
  ASSERT_EQ(dataset.panels.size(), 3U);
  EXPECT_EQ(dataset.panels[0].group, "01");
  EXPECT_EQ(dataset.panels[1].group, "1");
  EXPECT_EQ(dataset.panels[2].group, "(blank)");
  EXPECT_THAT(dataset.panels[0].forecasters.at(0).forecasts, ElementsAre(0.1, 0.3));
  EXPECT_THAT(dataset.warnings, Contains(HasSubstr(R"(no row has an outcome: "p in late")")));
  EXPECT_THAT(forecasts_of("id,p,y\n01,0.1,0\n1,0.2,1\n", "--event id"), ElementsAre(0.1, 0.2));
}

TEST(Groups, CombineWithForecasters) {
  const Worded dataset =
      read_text("day,zone,model,p,y\n1,n,a,0.1,0\n1,s,b,0.2,1\n1,s,a,0.3,1\n", "--by zone");
  EXPECT_THAT(names_in(dataset.panels.at(0)), ElementsAre("a"));
  EXPECT_THAT(names_in(dataset.panels.at(1)), ElementsAre("a", "b"));
  EXPECT_THAT(dataset.panels.at(1).forecasters.at(0).forecasts, ElementsAre(0.3));
}

constexpr const char* kByRow = "--event id --category bin --order lo,mid,hi";

TEST(CategoryRows, EqualCategoryColumnsWhetherTheOutcomeMarksOrNames) {
  const std::string columns = numbers_in(
      read_text("lo,mid,hi,y\n0.5,0.3,0.2,hi\n0.25,0,0.75,lo\n", "--categories lo,mid,hi"));
  EXPECT_EQ(
      numbers_in(read_text(
          "id,bin,p,y\na,hi,0.2,1\nb,lo,0.25,1\na,lo,0.5,0\na,mid,0.3,0\nb,hi,0.75,0\n", kByRow)),
      columns);
  EXPECT_EQ(numbers_in(read_text(
                "id,bin,p,y\na,hi,0.2,hi\nb,lo,0.25,lo\na,lo,0.5,hi\na,mid,0.3,\nb,hi,0.75,lo\n",
                kByRow)),
            columns);
}

TEST(CategoryRows, WithoutAnOrderAreSortedAndNotOrdinal) {
  const Worded dataset = read_text("id,bin,p,y\na,z,0.75,won\na,B,0.25,lost\n",
                                   "--event id --category bin --happened won");
  EXPECT_THAT(dataset.labels, ElementsAre("B", "z"));
  EXPECT_EQ(dataset.kind, Kind::categories(2));
  EXPECT_THAT(dataset.panels.at(0).outcomes, ElementsAre(1));
  EXPECT_THAT(dataset.panels.at(0).forecasters.at(0).forecasts, ElementsAre(0.75));
}

TEST(CategoryRows, NamedZeroAndOneAreToldFromMarks) {
  const std::string flags = "--event id --category bin";
  EXPECT_THAT(panel_of("id,bin,p,y\na,0,0.5,1\na,1,0.5,0\n", flags).outcomes, ElementsAre(0));
  EXPECT_THAT(panel_of("id,bin,p,y\na,0,0.5,1\na,1,0.5,1\n", flags).outcomes, ElementsAre(1));
}

TEST(CategoryRows, AreGatheredForEachIssue) {
  const std::string text =
      "id,day,bin,p,y\na,2,lo,0.1,0\na,1,lo,0.5,0\na,1,hi,0.5,1\na,2,hi,0.9,1\n";
  EXPECT_THAT(forecasts_of(text, kByRow), ElementsAre(0.5, 0, 0.5));
  EXPECT_THAT(forecasts_of(text, std::string(kByRow) + " --keep last"), ElementsAre(0.1, 0, 0.9));
}

TEST(CategoryRows, ThatMakeNoForecastAreRefused) {
  const std::string start = "id,bin,p,y\na,lo,0.5,1\n";
  EXPECT_THAT(refusal(start + "a,hi,0.3,0\n", kByRow), HasSubstr("sum to 0.8"));
  EXPECT_THAT(refusal(start + "a,hi,0.5,1\n", kByRow), HasSubstr("two categories marked"));
  EXPECT_THAT(refusal(start + "a,lo,0.4,1\n", kByRow), HasSubstr("two forecasts for"));
  EXPECT_THAT(refusal(start + "a,top,0.5,0\n", kByRow), HasSubstr("none of the categories"));
  EXPECT_THAT(refusal(start + "b,hi,1,0\n", kByRow), HasSubstr("no category marked"));
}

constexpr const char* kUnresolved = "id,kind,p\na,x,0.1\nb,x,0.2\nc,x,0.3\nd,z,0.4\n";

TEST(Truth, IsJoinedOnTheEventAndAllThatIsLeftOutIsCounted) {
  const TempFile truth("truth.csv", "y,id,final\n0,b,no\n1,b,yes\n0,a,yes\n1,e,yes\n");
  const Worded dataset =
      read_text(kUnresolved, "--event id --where kind=x --where final=yes --truth " + truth.path());
  EXPECT_THAT(dataset.panels.at(0).outcomes, ElementsAre(0, 1));
  EXPECT_THAT(dataset.panels.at(0).forecasters.at(0).forecasts, ElementsAre(0.1, 0.2));
  EXPECT_THAT(dataset.notes,
              testing::IsSupersetOf({"--where removed 1 row of the --truth file.",
                                     "Left out 1 event of the --truth file that nobody forecast.",
                                     "--where removed 1 row.", "Dropped 1 row with no outcome."}));
}

TEST(Truth, ThatContradictsItselfOrMatchesNothingIsRefused) {
  const auto refusal_of = [](const char* text) {
    const TempFile truth("truth.csv", text);
    return refusal(kUnresolved, "--event id --truth " + truth.path());
  };
  EXPECT_THAT(refusal_of("id,y\na,0\na,1\n"),
              HasSubstr("truth.csv, row 3: the event \"a\" has two"));
  EXPECT_THAT(refusal_of("id,y\nA1,0\n"), HasSubstr("no row is about an event that was forecast"));
  EXPECT_THAT(refusal_of("id,y\na,2\n"), HasSubstr(R"(truth.csv, row 2, column "y")"));
}

TEST(Truth, MarksOrNamesACategory) {
  for (const char* text : {"bin,id,y\nhi,a,1\nlo,a,0\n", "id,y\na,hi\n"}) {
    const TempFile truth("truth.csv", text);
    EXPECT_THAT(
        panel_of("id,bin,p\na,lo,0.5\na,hi,0.5\n", kByRow + (" --truth " + truth.path())).outcomes,
        ElementsAre(2));
  }
}

constexpr const char* kCounts = "--successes k --trials n";

TEST(Trials, BecomeThatManyUnorderedRowsInASegmentEach) {
  const Panel panel = panel_of("p,k,n\n0.1,1,3\n0.9,0,0\n0.2,2,2\n", kCounts);
  EXPECT_THAT(panel.outcomes, ElementsAre(1, 0, 0, 1, 1));
  EXPECT_THAT(panel.forecasters.at(0).forecasts, ElementsAre(0.1, 0.1, 0.1, 0.2, 0.2));
  EXPECT_THAT(panel.frame.segments, ElementsAre(0, 0, 0, 1, 1));
  EXPECT_FALSE(panel.frame.timing.ordered);
}

TEST(Trials, OfOneTimeShareAStep) {
  const Panel panel = panel_of("day,p,k,n\n2,0.1,1,3\n1,0.2,2,2\n2,0.3,0,1\n", kCounts);
  EXPECT_TRUE(panel.frame.timing.ordered);
  EXPECT_THAT(panel.frame.step_ends, ElementsAre(2, 6));
  EXPECT_THAT(
      panel_of("p,k,n\n0.1,1,3\n0.2,2,2\n", std::string(kCounts) + " --file-order").frame.step_ends,
      ElementsAre(3, 5));
}

TEST(Trials, MustBeCounts) {
  EXPECT_THAT(refusal("p,k,n\n0.1,4,3\n", kCounts), HasSubstr("more successes than"));
  EXPECT_THAT(refusal("p,k,n\n0.1,0.5,3\n", kCounts), HasSubstr("is not a count"));
  EXPECT_THAT(refusal("p,k,n\n0.1,-1,3\n", kCounts), HasSubstr("is not a count"));
  EXPECT_THAT(refusal("p,k,n\n0.1,1,2.000\n", kCounts), HasSubstr("could be 2 or 2000"));
}

TEST(Segments, ComeFromAColumnOrASizeAndFollowTheTimeOrder) {
  const std::string text = "day,coin,p,y\n3,a,0.5,1\n1,b,0.5,1\n2,a,0.5,0\n";
  EXPECT_THAT(panel_of(text, "--segment coin").frame.segments, ElementsAre(0, 1, 1));
  EXPECT_THAT(panel_of(text, "--segment-size 2").frame.segments, ElementsAre(0, 0, 1));
  EXPECT_THAT(refusal(text + "4,,0.5,1\n", "--segment coin"), HasSubstr("segment is missing"));
}

TEST(Weights, AreForScoresOnly) {
  const std::string text = "p,y,w\n0.1,0,2\n0.2,,9\n0.3,1,0.5\n";
  EXPECT_THAT(read_text(text, "--weight w", ReadFor::kScores).panels.at(0).frame.weights,
              ElementsAre(2, 0.5));
  EXPECT_THAT(refusal(text, "--weight w"), HasSubstr("void every verdict"));
  for (const char* weight : {"-1", "NA", "0"}) {
    EXPECT_THAT(refusal(std::string("p,y,w\n0.1,0,") + weight, "--weight w", ReadFor::kScores),
                HasSubstr("weight"));
  }
}

TEST(Order, RowsOfOneMomentShareAStepHoweverItIsSpelled) {
  const Panel panel =
      panel_of("date,p,y\n2024-01-02,0.1,1\n2024-01-01,0.2,0\n2024/1/2 00:00,0.3,0\n",
               "--lead 2 --independent");
  EXPECT_THAT(panel.frame.step_ends, ElementsAre(1, 3));
  EXPECT_EQ(panel.frame.timing.lead, 2U);
  EXPECT_TRUE(panel.frame.timing.independent);
}

TEST(Order, SeveralColumnsAreComparedInTurnAsNumbers) {
  EXPECT_THAT(
      forecasts_of("yy,mm,p,y\n2004,1,0.1,1\n2003,10,0.2,0\n2003,9,0.3,1\n", "--time yy,mm"),
      ElementsAre(0.3, 0.2, 0.1));
}

TEST(Order, FlagsOverruleATimeColumn) {
  const std::string text = "day,p,y\n2,0.1,1\n1,0.2,0\n1,0.3,1\n";
  EXPECT_THAT(forecasts_of(text, "--file-order"), ElementsAre(0.1, 0.2, 0.3));
  EXPECT_THAT(panel_of(text, "--file-order").frame.step_ends, IsEmpty());
  EXPECT_FALSE(panel_of(text, "--unordered").frame.timing.ordered);
}

TEST(Order, WithoutATimeIsTheFilesAndThatIsSaid) {
  const Worded dataset = read_text("p,y\n0.2,1\n0.1,0\n0.3,1\n");
  EXPECT_TRUE(dataset.panels.at(0).frame.timing.ordered);
  EXPECT_THAT(dataset.notes, Contains(HasSubstr("--unordered")));
}

TEST(Order, RowsSortedByOutcomeOrForecastAreUnordered) {
  for (const char* text : {"p,y\n0.2,1\n0.1,0\n0.3,0\n", "p,y\n0.1,1\n,1\n0.1,0\n0.3,1\n"}) {
    const Worded dataset = read_text(text);
    EXPECT_FALSE(dataset.panels.at(0).frame.timing.ordered);
    EXPECT_THAT(dataset.warnings, Contains(HasSubstr("pass --file-order")));
    EXPECT_TRUE(panel_of(text, "--file-order").frame.timing.ordered);
    EXPECT_THAT(refusal(text, "--lead 2"), HasSubstr("needs rows in time order"));
  }
}

TEST(Order, AConstantOrSeldomSeenForecastIsNoSignOfSorting) {
  EXPECT_TRUE(panel_of("a,b,y\n0.5,0.1,1\n0.5,,0\n0.5,,1\n0.5,0.2,1\n0.5,,0\n", "--forecast a,b")
                  .frame.timing.ordered);
}

}  // namespace
}  // namespace forecheck
