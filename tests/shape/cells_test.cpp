#include <cmath>

#include "support/reading/reading.hpp"

namespace forecheck {
namespace {

using testing::DoubleEq;

TEST(Columns, UsualNamesAreChosenAndTheChoiceIsSaid) {
  EXPECT_THAT(read_text("Timestamp,y_prob,y_true\n1,0.5,1\n").notes,
              ElementsAre(R"(Going by the column names, took "y_prob" as the forecast, "y_true" )"
                          R"(as the outcome, "Timestamp" as the time.)"));
}

TEST(Columns, NoneOrSeveralCandidatesGiveACommandToTry) {
  EXPECT_THAT(refusal("p,prob,y\n0.5,0.5,1\n"),
              AllOf(HasSubstr(R"("p", "prob")"), HasSubstr("example:\n    --forecast p")));
  EXPECT_THAT(refusal("p,rained\n0.5,1\n"), HasSubstr("example:\n    --outcome COLUMN"));
}

TEST(Columns, DaysThatMayStartAgainEachMonthAreNotTakenAsTheTime) {
  EXPECT_THAT(refusal("month,day,p,y\n1,31,0.1,1\n2,1,0.2,1\n"), HasSubstr("--time month,day"));
  EXPECT_THAT(forecasts_of("month,day,p,y\n1,31,0.1,1\n2,32,0.2,1\n"), ElementsAre(0.1, 0.2));
  EXPECT_THAT(forecasts_of("year,day,p,y\n2,400,0.1,1\n1,32,0.2,1\n"), ElementsAre(0.2, 0.1));
}

TEST(Columns, AWrongNameIsRefused) {
  EXPECT_THAT(refusal("alice,y\n0.5,1\n", "--forecast alise"), HasSubstr(R"(mean "alice"?)"));
  EXPECT_THAT(refusal("a,a,y\n0.5,0.1,1\n", "--forecast a"), HasSubstr("several columns"));
  EXPECT_THAT(refusal("a,y\n0.5,1\n", "--forecast y --outcome y"),
              HasSubstr("is also the outcome"));
  EXPECT_THAT(refusal("a,y\n0.5,1\n", "--forecast a,a"), HasSubstr("two forecasters"));
}

TEST(Columns, ANameMayHoldACommaOrAPlusAndDifferOnlyInCase) {
  const Panel panel = panel_of("\"a,b\",c+d,A,a,y\n0.1,0.2,0.3,0.4,1\n", "--forecast a,b,c+d,A");
  EXPECT_THAT(names_in(panel), ElementsAre("a,b", "c+d", "A"));
  EXPECT_THAT(panel.forecasters.at(2).forecasts, ElementsAre(0.3));
}

TEST(Forecasts, AreReadAsIssued) {
  EXPECT_THAT(forecasts_of("p,y\n0,1\n1,0\n0.3,1\n0.30000000000000004,0\n1e-300,1\n0.7,0\n"),
              ElementsAre(0, 1, 0.3, 0.30000000000000004, 1e-300, 0.7));
  EXPECT_FALSE(std::signbit(forecasts_of("p,y\n-0.0,1\n").at(0)));
}

TEST(Forecasts, ShortFractionsAreRoundedAsByTheStandardLibrary) {
  const auto cell = [](std::size_t i) {
    return "0." +
           std::to_string(1'000'000'000 + i * 7'919'993 % 1'000'000'000).substr(1, 1 + i % 9);
  };
  const std::vector<double> read =
      forecasts_of(lines_of("p,y", 20'000, [&](std::size_t i) { return cell(i) + ",1"; }));
  ASSERT_EQ(read.size(), 20'000U);
  for (std::size_t i = 0; i < read.size(); ++i) ASSERT_EQ(read[i], std::stod(cell(i))) << cell(i);
}

TEST(Amounts, ShortDecimalsAreRoundedAsByTheStandardLibrary) {
  const auto cell = [](std::size_t i) {
    const std::string digits = std::to_string((i + 1) * 0x9e3779b97f4a7c15U | 1ULL << 63U);
    const std::size_t places = i / 9 % 11;
    return (i % 7 == 0 ? "-" : "") + digits.substr(0, 1 + i % 9) +
           (places == 10 ? "" : "." + digits.substr(9, places));
  };
  const Panel read =
      panel_of(lines_of("p,y", 20'000, [&](std::size_t i) { return "1," + cell(i); }),
               "--forecast p --levels 0.5 --outcome y --file-order");
  ASSERT_EQ(read.size(), 20'000U);
  for (std::size_t i = 0; i < read.size(); ++i)
    ASSERT_EQ(read.amounts[i], std::stod(cell(i))) << cell(i);
  for (const std::string bad : {"1.2.3", "1-2", "--1", "1.2x", "1x"}) {
    EXPECT_THAT(refusal("p,y\n1," + bad + "\n1,2.00000000000000\n1,2.00000000000000\n",
                        "--forecast p --levels 0.5 --outcome y"),
                HasSubstr("row 2"))
        << bad;
  }
}

TEST(Forecasts, APercentageNeedsItsSignOrTheFlag) {
  EXPECT_THAT(refusal("p,y\n0.5,1\n70,1\n"),
              AllOf(HasSubstr(R"(in.csv, row 3, column "p": "70")"), HasSubstr("--percent")));
  EXPECT_THAT(forecasts_of("p,y\n70%,1\n"), ElementsAre(0.7));
  EXPECT_THAT(forecasts_of("p,y\n70,1\n1,0\n30 %,1\n", "--percent"), ElementsAre(0.7, 0.01, 0.3));
  EXPECT_THAT(refusal("p,y\n101,1\n", "--percent"), HasSubstr("is not a percentage"));
  EXPECT_THAT(read_text("p,y\n0.7,1\n", "--percent").warnings, Contains(HasSubstr("--percent")));
}

TEST(Forecasts, AnythingElseIsRefused) {
  for (const std::string cell : {"-0.01", "inf", "0.5x", "0.5.1", "150%", "maybe"}) {
    EXPECT_THAT(refusal("p,y\n" + cell + ",1\n0.5000,1\n0.5000,1\n"),
                AllOf(HasSubstr(R"(row 2, column "p")"), HasSubstr(cell)));
  }
  for (const std::string cell : {"-0.01", "999", "maybe"})
    EXPECT_THAT(refusal("p,y\n" + cell + ",1\n0.5,1\n"), HasSubstr("--na=" + cell));
  for (const std::string cells : {"-150,1\n130", "-0.7,1\n-2.3", "412,1\n0.5", "{a},1\n0.5",
                                  "5/2,1\n2/1", "<0.01,1\n0.5", "cat,1\ndog"}) {
    EXPECT_THAT(refusal("p,y\n" + cells + ",0\n"), Not(HasSubstr("--na")));
  }
}

TEST(Forecasts, GapsAreKeptAsHistoryAndCounted) {
  const Panel panel =
      panel_of("p,y\n,1\nNA,0\nNaN,1\n#N/A,0\nnull,1\n-1.0,0\n?,1\n0.5,0\n", "--na -1 --na ?");
  EXPECT_EQ(panel.outcomes.size(), 8U);
  EXPECT_EQ(panel.forecasters.at(0).without_forecast, 7U);
  EXPECT_THAT(forecasts_of("p,y\n0.99,1\n0.5000,1\n0.5000,1\n", "--na 0.99"),
              ElementsAre(IsNan(), 0.5, 0.5));
}

TEST(Forecasts, AnEmptyColumnIsReportedAndTheRestGoOn) {
  const Worded dataset = read_text("a,b,y\nNA,0.5,1\nNA,0.2,0\n", "--forecast a,b --file-order");
  EXPECT_THAT(dataset.panels.at(0).forecasters.at(0).forecasts, IsEmpty());
  EXPECT_THAT(dataset.panels.at(0).forecasters.at(1).forecasts, ElementsAre(0.5, 0.2));
  EXPECT_THAT(dataset.warnings, ElementsAre(R"(There are no forecasts at all for "a".)"));
  EXPECT_THAT(refusal("p,y\nNA,1\n"), HasSubstr("no row has both"));
}

TEST(Forecasts, MuchMissingEarnsAWarningAndLittleDoesNot) {
  const auto warnings = [](std::size_t gaps) {
    const auto row = [&](std::size_t i) { return i < gaps ? ",1" : "0.5,0"; };
    return read_text(lines_of("p,y", 100, row), "", ReadFor::kScores).warnings;
  };
  EXPECT_THAT(warnings(30), ElementsAre(HasSubstr(R"("p" (30%))")));
  EXPECT_THAT(warnings(3), IsEmpty());
}

TEST(Forecasts, TheFirstImpossibleOutcomeIsLocated) {
  const Panel panel = panel_of("day,a,b,y\n3,0,0,0\n2,0,1,1\n1,1,0.5,0\n", "--forecast a,b");
  EXPECT_THAT(describe(panel.forecasters.at(0).first_impossible.value_or({})),
              HasSubstr(R"(in.csv, row 3, column "a")"));
  EXPECT_FALSE(panel.forecasters.at(1).first_impossible);
}

TEST(Forecasts, ColumnsAddUp) {
  EXPECT_THAT(forecasts_of("a,b,y\n0.25,0.5,1\nNA,0.5,0\n", "--forecast a+b"),
              ElementsAre(0.75, IsNan()));
  EXPECT_THAT(refusal("a,b,y\n0.75,0.5,1\n", "--forecast a+b"), HasSubstr("above 1"));
}

TEST(Forecasts, AConstantIsAForecaster) {
  EXPECT_THAT(forecasts_of("y\n1\n0\n", "--constant 51%"), ElementsAre(0.51, 0.51));
  EXPECT_THAT(refusal("y\n1\n", "--constant 51"), HasSubstr("is not a probability"));
  EXPECT_THAT(refusal("y\n1\n", "--constant 0.5 --percent"), HasSubstr("could be 0.5 or 0.5%"));
}

TEST(Forecasts, OddsOnOneSideKeepTheirMargin) {
  const Worded dataset = read_text("p,y\n4,1\n", "--odds");
  EXPECT_THAT(dataset.panels.at(0).forecasters.at(0).forecasts, ElementsAre(0.25));
  EXPECT_THAT(dataset.warnings, ElementsAre(HasSubstr("margin")));
  EXPECT_THAT(refusal("p,y\n0.4,1\n", "--odds"), HasSubstr("leave out --odds"));
}

TEST(Outcomes, TheEventIsNeverInferredFromTheValuesSeen) {
  const Worded dataset = read_text("p,y\n1,1\n1,1\n");
  EXPECT_THAT(dataset.panels.at(0).outcomes, ElementsAre(1, 1));
  EXPECT_THAT(dataset.labels, ElementsAre("0", "1"));
  EXPECT_THAT(read_text("p,y\n1,No\n").labels, ElementsAre("No", "yes"));
}

TEST(Outcomes, LabelsNeedHappened) {
  const std::string text = "p,y\n0.5,rain\n0.5,dry\n0.5, Rain\n0.5,NA\n0.5,snow\n";
  EXPECT_THAT(refusal(text), HasSubstr("--happened rain"));
  const Worded dataset = read_text(text, "--happened rain");
  EXPECT_THAT(dataset.panels.at(0).outcomes, ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(dataset.labels, ElementsAre("not rain", "rain"));
  EXPECT_THAT(dataset.warnings,
              Contains(HasSubstr(R"(The outcomes "dry", "snow" all count as not "rain".)")));
  EXPECT_THAT(refusal(text, "--happened rian"), HasSubstr("no outcome is"));
}

TEST(Outcomes, ADrawIsRefusedWithTheFilterThatDropsIt) {
  const std::string text = "p,result\n0.1,1\n0.2,0.5\n0.3,0.50\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("row 3"), HasSubstr("--where 'result!=0.5'")));
  EXPECT_THAT(forecasts_of(text, "--where result!=0.5"), ElementsAre(0.1));
}

TEST(Outcomes, ARowWithoutOneIsDroppedAndCounted) {
  const Worded dataset = read_text("p,y\n0.1,1\n0.2,\n0.3,NA\n");
  EXPECT_THAT(dataset.panels.at(0).forecasters.at(0).forecasts, ElementsAre(0.1));
  EXPECT_EQ(dataset.panels.at(0).forecasters.at(0).without_outcome, 2U);
  EXPECT_THAT(dataset.notes, Contains("Dropped 2 rows with no outcome."));
  EXPECT_THAT(dataset.warnings, Contains(HasSubstr("(67%) have no outcome")));
}

TEST(Outcomes, AThresholdMeansAbove) {
  EXPECT_THAT(panel_of("p,y\n0.5,0.2\n0.5,0.21\n0.5,-3\n", "--thresholds 0.2").outcomes,
              ElementsAre(0, 1, 0));
  EXPECT_THAT(panel_of("a,b,c,y\n1,0,0,4.4\n1,0,0,4.5\n1,0,0,0\n",
                       "--categories 2=c,0=a,1=b --thresholds 0.2,4.4")
                  .outcomes,
              ElementsAre(1, 2, 0));
  EXPECT_THAT(refusal("p,y\n0.5,1\n", "--thresholds 1,2"), HasSubstr("makes 3 outcomes"));
  EXPECT_THAT(refusal("p,y\n0.5,1\n", "--thresholds 2,1"), HasSubstr("rising numbers"));
  EXPECT_THAT(refusal("p,y\n0.5,\"1,234\"\n", "--thresholds 5"), HasSubstr("1.234 or 1234"));
}

constexpr const char* kMatch = "--categories H=h,D=d,A=a";

TEST(Categories, ColumnsBindToLabelsByName) {
  const Worded dataset = read_text("h,d,a,y\n0.5,0.3,0.2,A\n0.25,0.25,0.5,h\n", kMatch);
  EXPECT_THAT(dataset.labels, ElementsAre("H", "D", "A"));
  EXPECT_EQ(dataset.kind, Kind::ordered(3));
  EXPECT_THAT(dataset.panels.at(0).outcomes, ElementsAre(2, 0));
  EXPECT_THAT(dataset.panels.at(0).forecasters.at(0).forecasts,
              ElementsAre(0.5, 0.3, 0.2, 0.25, 0.25, 0.5));
  EXPECT_EQ(numbers_in(read_text("y,a,h,d\nA,0.2,0.5,0.3\nH,0.5,0.25,0.25\n", kMatch)),
            numbers_in(dataset));
  EXPECT_THAT(refusal("h,d,a,y\n1,0,0,X\n", kMatch), HasSubstr("none of the categories"));
}

TEST(Categories, EachForecasterMayListThemInItsOwnOrder) {
  const std::string text = "a,b,c,d,y\n0.1,0.9,0.8,0.2,up\n";
  const Panel panel = panel_of(text, "--categories one:down=a,up=b --categories two:up=c,down=d");
  EXPECT_THAT(names_in(panel), ElementsAre("one", "two"));
  EXPECT_THAT(panel.forecasters.at(0).forecasts, ElementsAre(0.9));
  EXPECT_THAT(panel.forecasters.at(1).forecasts, ElementsAre(0.8));
  EXPECT_THAT(refusal(text, "--categories down=a,up=b --categories up=c,flat=d"),
              HasSubstr("the same categories"));
}

TEST(Categories, SumsNearOneAreRescaledAndCounted) {
  const Worded dataset =
      read_text("h,d,a,y\n0.333,0.333,0.333,H\n0.51,0.25,0.25,D\n0.5,0.3,0.2,A\n", kMatch);
  EXPECT_DOUBLE_EQ(dataset.panels.at(0).forecasters.at(0).forecasts[0], 1.0 / 3);
  EXPECT_THAT(dataset.notes, Contains(HasSubstr("Rescaled 2 forecasts")));
  const std::string far = "h,d,a,y\n0.45,0.45,0,H\n";
  EXPECT_THAT(refusal(far, kMatch), AllOf(HasSubstr("row 2"), HasSubstr("sum to 0.9, not 1")));
  EXPECT_THAT(forecasts_of(far, std::string(kMatch) + " --sum-tolerance 0.1"),
              ElementsAre(0.5, 0.5, 0));
}

TEST(Categories, AGapInOneIsAGapInAll) {
  const Panel panel = panel_of("h,d,a,y\n0.5,NA,0.5,H\n1,0,0,H\n", kMatch);
  EXPECT_THAT(panel.forecasters.at(0).forecasts, ElementsAre(IsNan(), IsNan(), IsNan(), 1, 0, 0));
  EXPECT_EQ(panel.forecasters.at(0).without_forecast, 1U);
}

TEST(Categories, OddsLoseTheirMargin) {
  const std::string flags = std::string(kMatch) + " --odds";
  EXPECT_THAT(forecasts_of("h,d,a,y\n1.8,3.6,3.6,H\n", flags),
              ElementsAre(DoubleEq(0.5), DoubleEq(0.25), DoubleEq(0.25)));
  EXPECT_THAT(refusal("h,d,a,y\n9,9,9,H\n", flags), HasSubstr("imply probabilities"));
}

TEST(Categories, OutcomesMayBeOneHot) {
  const std::string flags = std::string(kMatch) + " --outcome x,y,z";
  EXPECT_THAT(panel_of("h,d,a,x,y,z\n1,0,0,0,0,1\n1,0,0,,,\n1,0,0,1,0,0\n", flags).outcomes,
              ElementsAre(2, 0));
  EXPECT_THAT(refusal("h,d,a,x,y,z\n1,0,0,1,0,1\n", flags), HasSubstr("exactly one"));
  EXPECT_THAT(refusal("h,d,a,x,y,z\n1,0,0,0,0,0\n", flags), HasSubstr("exactly one"));
}

TEST(Where, ComparesTextsNumbersAndDates) {
  const auto kept = [](const std::string& condition) {
    return forecasts_of(
        "id,n>2,on,p,y\n01,9,2024-01-01,0.1,1\n1,10,2024-02-01,0.2,0\n,,,0.3,1\nAb,10.0,,0.4,0\n",
        "--where " + condition);
  };
  EXPECT_THAT(kept("id=1"), ElementsAre(0.2));
  EXPECT_THAT(kept("id=01"), ElementsAre(0.1));
  EXPECT_THAT(kept("id=ab"), ElementsAre(0.4));
  EXPECT_THAT(kept("id!=1"), ElementsAre(0.1, 0.3, 0.4));
  EXPECT_THAT(kept("id!="), ElementsAre(0.1, 0.2, 0.4));
  EXPECT_THAT(kept("n>2=10"), ElementsAre(0.2, 0.4));
  EXPECT_THAT(kept("n>2<10"), ElementsAre(0.1));
  EXPECT_THAT(kept("n>2<=10"), ElementsAre(0.1, 0.2, 0.4));
  EXPECT_THAT(kept("n>2>9 --where id!=1"), ElementsAre(0.4));
  EXPECT_THAT(kept("on>=2024-02-01"), ElementsAre(0.2));
}

TEST(Where, CountsWhatItRemovesAndRefusesWhatItCannotCompare) {
  const std::string text = "x,p,y\n1,0.5,1\nabc,junk,junk\n";
  EXPECT_THAT(read_text(text, "--where x=1").notes, Contains("--where removed 1 row."));
  EXPECT_THAT(refusal(text, "--where x=2"), HasSubstr("removed every row"));
  EXPECT_THAT(refusal(text, "--where x<2"), HasSubstr(R"(row 3, column "x")"));
  EXPECT_THAT(refusal(text, "--where x"), HasSubstr("not a comparison"));
  EXPECT_THAT(refusal(text, "--where z=1"), HasSubstr("no column"));
  EXPECT_THAT(refusal("x,p,y\n01/06/2024,0.5,1\n", "--where x<2024-03-01"),
              HasSubstr("--date-format"));
}

TEST(Thousands, AreNotGuessedAtByWhere) {
  const std::string text = "p,y,w\n0.5,1,\"1,200\"\n0.3,0,5\n";
  for (const char* flags : {"--where w<1000", "--where w=1200", "--where w!=1.2"}) {
    EXPECT_THAT(refusal(text, flags), AllOf(HasSubstr("row 2"), HasSubstr("could be 1.2 or 1200")));
  }
  EXPECT_THAT(refusal(text, "--where w<1,000"), HasSubstr("thousands or decimals"));
  EXPECT_THAT(forecasts_of(text, "--where w>0"), ElementsAre(0.5, 0.3));
  EXPECT_THAT(forecasts_of(text, "--where w=1,200"), ElementsAre(0.5));
  EXPECT_THAT(forecasts_of("p;y;w\n0,5;1;1,200\n0,3;0;5\n", "--where w<2"), ElementsAre(0.5));
}

TEST(Thousands, MayBeMarkedByWhateverTheFileDoesNotUseForDecimals) {
  for (const char* text :
       {"p;y;w\n0,5;1;1.200\n0,8;0;300\n", "p\ty\tw\n0,5\t1\t1.200\n", "p;y;w\n0.5;1;1,200\n"}) {
    EXPECT_THAT(refusal(text, "--weight w", ReadFor::kScores), HasSubstr("could be 1.2 or 1200"));
  }
  for (const char* text :
       {"p;y;w\n0.5;1;1.200\n", "p;y;w\n0,5;1;1,200\n", "p,y,w\n0.5,1,1.200\n"}) {
    EXPECT_THAT(read_text(text, "--weight w", ReadFor::kScores).panels.at(0).frame.weights,
                ElementsAre(1.2));
  }
}

TEST(Names, LoseOnlyTheWhiteSpaceAroundThem) {
  const Worded dataset = read_text("day,model,p,y\n1,\t a ,0.5,1\n1,\033a,0.5,1\n\x1a");
  EXPECT_THAT(names_in(dataset.panels.at(0)), ElementsAre("a", "\033a"));
  EXPECT_THAT(dataset.warnings, IsEmpty());
}

TEST(Flags, RemediesSuitAnyCommandThatGivesVerdicts) {
  for (const char* flags : {"", "--forecast p", "--forecast p --weight q"}) {
    EXPECT_THAT(refusal("p,prob,q\n0.5,0.5,1\n", flags), Not(HasSubstr("audit")));
  }
}

TEST(Flags, ThatChooseTheSameThingSayWhatItIs) {
  const std::string text = "t,p,y\n1,0.5,1\n";
  EXPECT_THAT(refusal(text, "--cohort t --unordered"), HasSubstr("how the rows are ordered"));
  EXPECT_THAT(refusal(text, "--crowd --baseline p"), HasSubstr("what the baseline is"));
  EXPECT_THAT(refusal(text, "--constant 0.5 --members p"), HasSubstr("--constant and --members"));
}

TEST(Flags, ContradictionsAreRefused) {
  const std::string text = "t,p,y\n1,0.5,1\n";
  for (const char* flags :
       {"--time t --unordered", "--time t --file-order", "--unordered --lead 2", "--percent --odds",
        "--happened 1 --thresholds 1", "--segment t --segment-size 2",
        "--categories a=p,b=t --forecast p", "--successes y --trials t --outcome y"}) {
    EXPECT_THAT(refusal(text, flags), HasSubstr("cannot be used together"));
  }
  for (const char* flags : {"--keep last", "--issued t", "--category t", "--truth x.csv",
                            "--order a,b", "--successes y", "--trials t"}) {
    EXPECT_THAT(refusal(text, flags), HasSubstr(" needs --"));
  }
  EXPECT_THAT(refusal(text, "--event t --keep best"), HasSubstr("--keep first or --keep last"));
  EXPECT_THAT(refusal(text, "--lead 0"), HasSubstr("1 or more"));
  EXPECT_THAT(refusal(text, "a.csv a.csv"), HasSubstr("named twice"));
}

}  // namespace
}  // namespace forecheck
