#include <gmock/gmock.h>

#include <filesystem>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include "support/program.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

const std::regex kFigure(R"(\d[\d,]*(\.\d+)?)");

/// Text, with its figures taken out.
struct Quotation {
  explicit Quotation(const std::string& text) : words(std::regex_replace(text, kFigure, "#")) {
    for (std::sregex_iterator match(text.begin(), text.end(), kFigure), end; match != end;
         ++match) {
      figures.push_back(std::stod(std::regex_replace(match->str(), std::regex(","), "")));
    }
  }

  std::string words;
  std::vector<double> figures;
};

/// Another processor may round differently and then tune another way, which moves a figure by about
/// as much as another seed would.
void expect_printed(const std::string& quoted, const Quotation& output) {
  const Quotation part(quoted);
  const std::size_t at = output.words.find(part.words);
  ASSERT_NE(at, std::string::npos) << quoted << "\nis not in\n" << output.words;
  const auto before = std::ranges::count(output.words.substr(0, at), '#');
  for (std::size_t i = 0; i < part.figures.size(); ++i) {
    const double tolerance = part.figures[i] < 1 ? 0.5 : 3 + 0.03 * part.figures[i];
    EXPECT_NEAR(output.figures.at(before + i), part.figures[i], tolerance) << quoted;
  }
}

/// The page's prose and fenced blocks, in turn. A block starts with its language.
std::vector<std::string> pieces_of(const std::string& text, const std::string& separator) {
  std::vector<std::string> pieces;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find(separator, at), text.size());
    pieces.push_back(text.substr(at, end - at));
    at = end + separator.size();
  }
  return pieces;
}

std::vector<std::string> tutorial_pieces() {
  return pieces_of(file_contents(FORECHECK_SOURCE_DIR "/docs/tutorial.md"), "```");
}

TEST(Tutorial, ShowsWhatItsCommandsPrint) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "Its attacks are at full size.";
#endif
  const TempFile scratch("empty", "");
  std::filesystem::create_directory_symlink(FORECHECK_SOURCE_DIR "/examples",
                                            scratch.folder() + "/examples");
  std::string printed;
  std::size_t quotations = 0;
  for (const std::string& piece : tutorial_pieces()) {
    if (piece.starts_with("sh\n")) printed = run_shell(piece.substr(3), scratch.folder()).out;
    if (!piece.starts_with("text\n")) continue;
    ++quotations;
    for (const std::string& part : pieces_of(piece.substr(5), "...")) {
      expect_printed(std::regex_replace(unwrapped(part), std::regex("^ | $"), ""),
                     Quotation(unwrapped(printed)));
    }
  }
  EXPECT_GE(quotations, 6);
}

TEST(Tutorial, QuotesNoRateThatItsOutputDoesNotShow) {
  const std::regex percentage(R"((\d+)(\.\d+)?%)");
  std::set<std::string> shown = {"5", "95"};  // The level, and the confidence.
  const std::vector<std::string> pieces = tutorial_pieces();
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::string& piece = pieces[i];
    for (std::sregex_iterator match(piece.begin(), piece.end(), percentage), end; match != end;
         ++match) {
      if (i % 2 == 1) shown.insert(match->str(1));
      EXPECT_TRUE(shown.contains(match->str(1))) << match->str();
    }
  }
}

}  // namespace
}  // namespace forecheck
