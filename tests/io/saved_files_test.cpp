#include <pthread.h>
#include <unistd.h>
#include <zlib.h>

#include <csignal>
#include <thread>

#include "support/reading/reading.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using namespace std::string_literals;

// Out of order, so that a misread date shows.
constexpr const char* kClean =
    "date,prob,outcome\n2024-01-13,0.25,1\n2024-01-02,0.5,0\n2024-02-01,0.125,0\n";

std::string clean_numbers() { return numbers_in(read_text(kClean)); }

std::string with_dates(const std::string& second, const std::string& first,
                       const std::string& third) {
  return "date|prob|outcome\n" + second + "|0.25|1\n" + first + "|0.5|0\n" + third + "|0.125|0\n";
}

std::string gzipped(const std::string& text) {
  const TempFile file("in.gz", "");
  gzFile out = gzopen(file.path().c_str(), "wb");
  gzputs(out, text.c_str());
  gzclose(out);
  std::ostringstream bytes;
  bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
  return bytes.str();
}

TEST(SavedFiles, TheCleanFileIsReadInTimeOrder) {
  const Panel panel = panel_of(kClean);
  EXPECT_THAT(panel.outcomes, ElementsAre(0, 1, 0));
  EXPECT_THAT(panel.forecasters.at(0).forecasts, ElementsAre(0.5, 0.25, 0.125));
  EXPECT_EQ(panel.first_time, "2024-01-02");
  EXPECT_EQ(panel.last_time, "2024-02-01");
}

TEST(SavedFiles, DelimitedTextReadsLikeTheCleanFile) {
  for (const char* text :
       {"date;prob;outcome\n2024-01-13;0,25;1\n2024-01-02;0,5;0\n2024-02-01;0,125;0\n",
        "date\tprob\toutcome\n2024-01-13\t0.25\t1\n2024-01-02\t0.5\t0\n2024-02-01\t0.125\t0\n",
        " date  prob outcome\n2024-01-13  0.25 1\n2024-01-02   0.5 0 \n2024-02-01 0.125\t0\n",
        "date,prob,outcome\r\n2024-01-13,0.25,1\r\n2024-01-02,0.5,0\r\n2024-02-01,0.125,0\r\n",
        "date,prob,outcome\r2024-01-13,0.25,1\r2024-01-02,0.5,0\r2024-02-01,0.125,0\r",
        "date,prob,outcome\n2024-01-13,0.25,1\n2024-01-02,0.5,0\n2024-02-01,0.125,0",
        "date,prob,outcome\n\n2024-01-13,0.25,1\n,,\n2024-01-02,0.5,0\n \n2024-02-01,0.125,0\n\n",
        "date,prob,outcome,\n2024-01-13,0.25,1,\n2024-01-02,0.5,0,\n2024-02-01,0.125,0,\n",
        "date,prob,outcome\n2024-01-13,0.25,1,\n2024-01-02,0.5,0,\n2024-02-01,0.125,0,\n",
        " Date , PROB,Outcome\n2024-01-13 , 0.25, 1\n2024-01-02,0.5 ,0\n2024-02-01,0.125,0 \n",
        "date,prob,outcome\n2024-01-13,.25,Yes\n2024-01-02,5e-1,FALSE\n2024-02-01,12.5%,0.0\n",
        "# date prob outcome\n2024-01-13 0.25 1\n# late\n2024-01-02 0.5 0\n2024-02-01 0.125 0\n",
        ",date,prob,outcome\n0,2024-01-13,0.25,1\n1,2024-01-02,0.5,0\n2,2024-02-01,0.125,0\n",
        R"("date","note","prob","outcome"
"2024-01-13","a, ""b""
c","0,25","1"
2024-01-02,5" of rain,0.5,0
2024-02-01,"",0.125,0
)"}) {
    EXPECT_EQ(numbers_in(read_text(text)), clean_numbers()) << text;
  }
}

TEST(SavedFiles, WhatStandsAboveTheHeaderIsSkipped) {
  for (const char* above : {"\xef\xbb\xbf", "\n\n", "# made by \"hand\n", "sep=,\n",
                            "Forecast\nSource:,a station,\n,,\n"}) {
    EXPECT_EQ(numbers_in(read_text(std::string(above) + kClean)), clean_numbers()) << above;
  }
  EXPECT_THAT(read_text("Rain\n"s + kClean).notes, Contains("Skipped 1 row above the header."));
}

TEST(SavedFiles, ARowOfDataWithAUsualWordIsNotTakenForTheHeader) {
  EXPECT_THAT(refusal("kind,chance,rained\nmodel,0.3,n\nmodel,0.6,y\n"),
              HasSubstr(R"(The columns are "kind", "chance", "rained".)"));
}

TEST(SavedFiles, JsonReadsLikeTheCleanFile) {
  const std::string a =
      R"({"date": "2024-01-13", "prob": 0.25, "outcome": true, "x": {"prob": 1}})";
  const std::string b = R"({"outcome": 0, "prob": "50%", "date": "2024-01-02", "x": "}\"NaN"})";
  const std::string c = R"({"date": "2024-02-01", "prob": 1.25e-1, "outcome": "no"})";
  EXPECT_EQ(numbers_in(read_text(a + "\n" + b + "\r\n\n" + c)), clean_numbers());
  EXPECT_EQ(numbers_in(read_text("[\n" + a + ",\n" + b + "," + c + "]\n")), clean_numbers());
}

TEST(SavedFiles, JsonLeavesAGapForNullNanAndAnAbsentKey) {
  EXPECT_THAT(forecasts_of(R"({"y":1} {"p":null,"y":0} {"p":NaN,"y":1} {"p":0.5,"y":0})"),
              ElementsAre(IsNan(), IsNan(), IsNan(), 0.5));
  EXPECT_THAT(names_in(panel_of(R"({"model":"a \"NaN\"","p":0.5,"y":0})")),
              ElementsAre("a \"NaN\""));
}

TEST(SavedFiles, FaultyJsonIsRefused) {
  const std::string good = "{\"p\":0.5,\"y\":1}\n";
  EXPECT_THAT(refusal(good + R"({"p":0.5,"y":})"), HasSubstr("row 2: the object is not valid"));
  EXPECT_THAT(refusal(good + R"({"p":0.5,"p":0.1})"), HasSubstr("this key twice"));
  EXPECT_THAT(refusal(good + R"({"p":[0.5],"y":1})"), HasSubstr("the value is a list"));
  EXPECT_THAT(refusal(good + R"({"p":0.5)"), HasSubstr("stops short"));
  EXPECT_THAT(refusal("[" + good), HasSubstr("stops short"));
  EXPECT_THAT(refusal("// exported\n" + good), HasSubstr("row 1: this is not a JSON object"));
}

TEST(SavedFiles, GzipIsReadAndRefusedIfCutShort) {
  const std::string bytes = gzipped(kClean);
  EXPECT_EQ(numbers_in(read_text(bytes)), clean_numbers());
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 6)), HasSubstr("damaged or cut short"));
}

TEST(SavedFiles, OnlyAnotherMemberMayFollowAGzipMember) {
  const std::string first = gzipped("p,y\n0.5,1\n");
  const std::string next = gzipped("0.25,0\n");
  EXPECT_THAT(forecasts_of(first + gzipped("") + next), ElementsAre(0.5, 0.25));
  for (const std::string& rest : {'\0' + next.substr(1) + next, "0.25,0\n"s, "\x1f"s, "\0\0"s}) {
    EXPECT_THAT(refusal(first + rest), HasSubstr("damaged or cut short"));
  }
}

TEST(SavedFiles, ASignalDoesNotEndAPipe) {
  struct sigaction handled = {};
  struct sigaction before = {};
  handled.sa_handler = [](int) {};
  sigaction(SIGUSR1, &handled, &before);
  std::array<int, 2> ends = {};
  ASSERT_EQ(pipe(ends.data()), 0);
  std::jthread writer([&, reader = pthread_self()] {
    for (const char c : std::string_view(kClean)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      pthread_kill(reader, SIGUSR1);
      EXPECT_EQ(write(ends[1], &c, 1), 1);
    }
    close(ends[1]);
  });
  const RecordOptions options = options_of("/dev/fd/" + std::to_string(ends[0]));
  EXPECT_EQ(numbers_in(read_dataset(options)), clean_numbers());
  writer.join();
  close(ends[0]);
  sigaction(SIGUSR1, &before, nullptr);
}

TEST(SavedFiles, AnEncodingThatWaitsForAnAccentKeepsTheLastLetter) {
  EXPECT_THAT(names_in(panel_of("p,y,model\n0.5,1,anna", "--encoding windows-1258")),
              ElementsAre("anna"));
}

TEST(SavedFiles, AnotherEncodingNeedsItsFlag) {
  const std::string latin = "model,p,y\nann,0.5,1\nZo\xeb,0.5,1\n";
  EXPECT_THAT(refusal(latin), AllOf(HasSubstr("row 3"), HasSubstr("--encoding")));
  EXPECT_EQ(read_text(latin, "--encoding latin1").panels.at(1).forecasters.at(0).name, "Zoë");
  EXPECT_THAT(refusal(latin, "--encoding klingon"), HasSubstr("not a known encoding"));

  std::string utf16 = "\xff\xfe";
  for (const char c : std::string_view(kClean)) utf16 += {c, '\0'};
  EXPECT_THAT(refusal(utf16), HasSubstr("--encoding utf-16"));
  EXPECT_EQ(numbers_in(read_text(utf16, "--encoding utf-16")), clean_numbers());
}

TEST(SavedFiles, AnUnusualDelimiterIsNamed) {
  EXPECT_THAT(forecasts_of("p:y\n0.5:1\n", "--delimiter :"), ElementsAre(0.5));
  EXPECT_THAT(forecasts_of("p\ty\n0.5\t1\n", "--delimiter tab"), ElementsAre(0.5));
  EXPECT_THAT(refusal(kClean, "--delimiter ab"), HasSubstr("is not a delimiter"));
}

TEST(SavedFiles, WhatIsNoTableIsRefused) {
  EXPECT_THAT(refusal(""), HasSubstr("no header"));
  EXPECT_THAT(refusal("p,y\n"), HasSubstr("no rows"));
  EXPECT_THAT(refusal("PK\x03\x04..."), HasSubstr("workbook"));
  EXPECT_THAT(refusal(kClean, "/no/such/file.csv"), HasSubstr("file.csv: cannot be opened"));
}

TEST(SavedFiles, AMalformedRowIsRefusedAndSwallowsNoOther) {
  const std::string start = "note,p,y\na,0.5,1\nb,0.5,1\n";
  EXPECT_THAT(refusal(start + "0.5,1\n"), HasSubstr("row 4: the row has 2 cells"));
  EXPECT_THAT(refusal(start + "c,0,5,1\n"), HasSubstr("row 4: the row has 4 cells"));
  EXPECT_THAT(refusal(start + "\"c,0.5,1\nd,0.5,1\n"), HasSubstr("row 4: a quote is opened"));
  EXPECT_THAT(refusal(start + "\"c,0.5,1\n\"d,0.5,1\n"), HasSubstr("row 4: a quoted cell goes on"));
  EXPECT_THAT(refusal(start + "Total,1.5,2\n"), HasSubstr("row of totals"));
}

TEST(Dates, UsualSpellingsGiveTheSameOrder) {
  for (const std::string& text : {
           with_dates("13/01/2024", "02/01/2024", "01/02/2024"),
           with_dates("1/13/24", "1/2/24", "2/1/24"),
           with_dates("13.1.2024", "2.1.2024", "1.2.2024"),
           with_dates("Jan 13, 2024", "Tue, January 2nd, 2024", "Feb 1, 2024"),
           with_dates("13-Jan-24", "2-Jan-24", "1-Feb-24"),
           with_dates("20240113", "20240102", "20240201"),
           with_dates("9", "-1", "10.5"),
           with_dates("2024-Q1", "2023-Q4", "2024-Q2"),
           with_dates("2024-W10", "2024-W9", "2025-W1"),
           with_dates("2024-01-01 12:30 PM", "2024-01-01 12:30 AM", "2024-01-01 1:00 PM"),
           with_dates("2024-01-01T10:00Z", "2024-01-01T11:00+02:00", "2024-01-01T06:00:00.5-0400"),
       }) {
    EXPECT_EQ(numbers_in(read_text(text)), clean_numbers()) << text;
  }
}

TEST(Dates, AreDayFirstWhenTheColumnAllowsNothingElse) {
  EXPECT_EQ(numbers_in(read_text(with_dates("13/08/15", "08/08/15", "01/09/15"))), clean_numbers());
}

TEST(Dates, TwoReadingsInDifferentOrdersNeedAFormat) {
  const std::string text = with_dates("01/02/2024", "02/01/2024", "01/03/2024");
  EXPECT_THAT(refusal(text), HasSubstr("--date-format %d/%m/%Y for day first, or %m/%d/%Y"));
  EXPECT_THAT(forecasts_of(text, "--date-format %d/%m/%Y"), ElementsAre(0.5, 0.25, 0.125));
  EXPECT_THAT(forecasts_of(text, "--date-format %m/%d/%Y"), ElementsAre(0.25, 0.125, 0.5));
  EXPECT_EQ(numbers_in(read_text(with_dates("01/02/24", "01/01/24", "01/03/24"))), clean_numbers());
}

TEST(Dates, ThatAreInOrderOnlyWithTheYearFirstNeedAFormat) {
  const auto row = [](std::size_t i) {
    return "24/0" + std::to_string(1 + i / 3) + "/1" + std::to_string(i % 3) + ",0.5,1";
  };
  EXPECT_THAT(refusal(lines_of("date,p,y", 9, row)), HasSubstr("%y/%m/%d for year first"));
}

TEST(Dates, ThatGiveNoOrderAreRefused) {
  EXPECT_THAT(refusal(with_dates("2024-01-01", "2023-02-29", "2024-01-03")),
              HasSubstr(R"(row 3, column "date": "2023-02-29" is not a date)"));
  EXPECT_THAT(refusal(with_dates("13/01/24", "01/13/24", "01/01/24")), HasSubstr("month first"));
  EXPECT_THAT(refusal(with_dates("2024-01-01", "45292", "2024-01-03")), HasSubstr("written like"));
  EXPECT_THAT(refusal(with_dates("2024-01-01", "NA", "2024-01-03")),
              HasSubstr(R"(row 3, column "date": the time is missing)"));
  EXPECT_THAT(refusal(with_dates("13/01/68", "13/01/69", "13/01/70")), HasSubstr("century"));
  EXPECT_THAT(refusal(with_dates("09:00", "10:00", "11:00")), HasSubstr("with no date"));
}

}  // namespace
}  // namespace forecheck
