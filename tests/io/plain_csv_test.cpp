#include "forecheck/io/text_format.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

namespace forecheck::reading {
namespace {

using Cells = std::vector<std::string>;

/// Each row's line and cells, then the number of lines.
Cells contents(const CellGrid& grid, std::size_t width) {
  Cells all;
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    all.push_back(std::to_string(grid.lines[row]));
    for (std::size_t column = 0; column < width; ++column) all.emplace_back(grid.cell(row, column));
  }
  all.push_back(std::to_string(grid.line_count));
  return all;
}

/// Rows of `width` cells, in which a third of the time one byte is replaced by a troublesome one.
std::string arbitrary_rows(char delimiter, std::size_t width) {
  const auto cell = rc::gen::scale(
      0.2, rc::gen::container<std::string>(rc::gen::elementOf(std::string("01.a# \0\xc3", 8))));
  const auto rows = *rc::gen::container<std::vector<Cells>>(rc::gen::container<Cells>(width, cell));
  const bool crlf = *rc::gen::arbitrary<bool>();
  std::string text;
  for (const Cells& row : rows) {
    for (const std::string& one : row) text += one + delimiter;
    text.pop_back();
    text += crlf ? "x\r\n" : "x\n";
  }
  if (!text.empty() && *rc::gen::resize(100, rc::gen::inRange(0, 3)) == 0) {
    text[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()))] =
        *rc::gen::elementOf(std::string("\"\r\n\t, ") + delimiter);
  }
  return text;
}

TEST(PlainCsv, EqualsTheGeneralPathOrDeclines) {
  int taken = 0;
  int declined = 0;
  CellGrid fast;  // Used again and again, as in reading.
  const auto property = [&] {
    const char delimiter = *rc::gen::element(',', ';', '\t', '|');
    const auto width = *rc::gen::inRange<std::size_t>(1, 6);
    const std::string rows = arbitrary_rows(delimiter, width);
    if (!split_plain_csv(rows, delimiter, width, fast)) {
      ++declined;
      return;
    }
    ++taken;
    CellGrid general;
    CsvFormat(delimiter, width, 0).split_any(rows, general);
    RC_ASSERT(contents(fast, width) == contents(general, width));
    RC_ASSERT(fast.known_ascii == (rows.find('\xc3') == std::string::npos));
  };
  rc::detail::TestParams params;
  params.seed = 4180;
  params.maxSuccess = 1000;
  params.maxSize = 40;
  rc::detail::TestListenerAdapter listener;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), params, listener);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
  EXPECT_GT(taken, 500);
  EXPECT_GT(declined, 50);
}

TEST(GeneralCsv, ReadsQuotesPaddingAndEveryLineEnd) {
  CellGrid grid;
  CsvFormat(',', 2, 0).split_any(" \"a,\"\"b\"\"\r\nc\" , 5\" \r\n\r\n\"\",x\ry,\n", grid);
  EXPECT_EQ(contents(grid, 2),
            (Cells{"1", "a,\"b\"\r\nc", "5\"", "3", "", "x", "4", "y", "", "4"}));
  EXPECT_EQ(cells_of_row("\t\"a\"\t\tb c\n", '\t'), (Cells{"", "a", "", "b c"}));
  EXPECT_EQ(cells_of_row("  \"a b\" \t c  \n", kAlignedSpaces), (Cells{"a b", "c"}));
  EXPECT_EQ(cells_of_row("\"a \"b\" c\",\"open\n", ','), (Cells{"a \"b\" c"}));
}

TEST(PlainCsv, DeclinesWhatOnlyTheGeneralPathReadsRightly) {
  CellGrid grid;
  for (const char* rows :
       {"a,\"b\"\n", "a,b\rc\n", "a,b\n\nc,d\n", "a,b\n , \n", "a\nb,c,d\n", "a,b"}) {
    EXPECT_FALSE(split_plain_csv(rows, ',', 2, grid)) << rows;
  }
  ASSERT_TRUE(split_plain_csv("a,b\n\n\n", ',', 2, grid));
  EXPECT_EQ(contents(grid, 2), (Cells{"1", "a", "b", "3"}));
  for (std::size_t before = 60; before < 68; ++before) {
    const std::string start = "a," + std::string(before - 2, 'b');
    EXPECT_FALSE(split_plain_csv(start + "\rc\n", ',', 2, grid)) << before;
    EXPECT_TRUE(split_plain_csv(start + "\r\n", ',', 2, grid)) << before;
  }
}

}  // namespace
}  // namespace forecheck::reading
