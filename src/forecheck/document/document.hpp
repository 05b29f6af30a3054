#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "forecheck/core/checksum.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/document/chart.hpp"
#include "forecheck/document/words.hpp"

// What a report says, before it is laid out. Any string here may hold the markup of words.hpp, so
// users' text must already be printable. A page escapes all of it, and cuts long texts and lists
// short, so that its size depends only on how many blocks it has.

namespace forecheck::report {

enum class Tone : std::uint8_t { kPlain, kGood, kBad, kMuted, kGreen, kAmber, kRed };

/// Left out if it has no text.
struct Paragraph {
  std::string text;
  Tone tone = Tone::kPlain;
  std::string label = {};  ///< Leads the first line; in text, the others hang clear of it.
};

struct List {
  std::vector<std::string> items;
  bool is_key = false;  ///< Small print without bullets, which explains a table.
};

struct Cell {
  // NOLINTNEXTLINE(google-explicit-constructor): most cells are plain text.
  Cell(std::string words = "", Tone look = Tone::kPlain) : text(std::move(words)), tone(look) {}

  std::string text;
  Tone tone;
};

enum class Align : std::uint8_t { kLeft, kRight, kRightOnPage };

struct Table {
  /// Tiles are cells that are read by their colour.
  enum class Look : std::uint8_t { kRuled, kTiles, kSmallTiles };

  struct Column {
    std::string heading;
    std::vector<Cell> cells;
    Align align = Align::kLeft;
  };

  std::vector<Column> columns = {};
  Look look = Look::kRuled;
  std::map<std::size_t, std::string> subheadings = {};  ///< Each goes above its row.

  /// Adds a column with `cell(item)`, a Cell or a string, for each of the items.
  void add(std::string heading, const auto& items, const auto& cell, Align align = Align::kLeft) {
    Column& column = columns.emplace_back(Column{std::move(heading), {}, align});
    for (const auto& item : items) column.cells.emplace_back(cell(item));
  }

  /// The same, aligned to the right.
  void add_figures(std::string heading, const auto& items, const auto& cell) {
    add(std::move(heading), items, cell, Align::kRight);
  }

  [[nodiscard]] std::size_t rows() const { return columns.front().cells.size(); }
};

/// What was found of one forecaster, or the answer to one question.
struct Card {
  std::string title;
  std::vector<std::string> sentences = {};
  std::string verdict = {};
  Tone tone = Tone::kPlain;
};

using Cards = std::vector<Card>;

/// Charts of one kind, which share a legend. Text leaves them out.
struct Charts {
  std::string how_to_read;
  std::vector<Chart> each = {};
};

/// How text sets a block: after a blank line or not, and indented or not.
enum class Spacing : std::uint8_t {
  kApart,  ///< After a blank line.
  kInset,  ///< After a blank line, and indented.
  kUnder,  ///< On the next line, and indented.
  kNext    ///< On the next line.
};

struct Block {
  using Content = std::variant<Paragraph, List, Table, Cards, Charts>;

  Content content;
  Spacing spacing;
  Medium medium;
};

struct Section {
  std::string heading;
  Medium medium;
  std::vector<Block> blocks = {};

  Section& add(Block::Content content, Spacing spacing = Spacing::kApart);
  Section& add(std::string paragraph, Spacing spacing = Spacing::kApart);
  /// For the page only.
  Section& add_detail(Block::Content content);
  /// For text only: what a terminal shows in place of some detail.
  Section& add_brief(Block::Content content, Spacing spacing = Spacing::kApart);
};

struct Document {
  std::string kind;
  std::string subject = {};      ///< What was judged.
  std::string headline = {};     ///< The answer. Text keeps it to one line.
  Diagnostics diagnostics = {};  ///< A page leads with the warnings among them.
  std::vector<Checksum> inputs = {};
  std::deque<Section> sections = {};  ///< A deque, so that a section stays put as others are added.

  /// A sentence for each requirement that was not met. A page leads with them; in a terminal they
  /// go to standard error.
  std::vector<std::string> unmet = {};

  Section& section(std::string heading = "", Medium medium = Medium::kBoth);
  /// A section for the page only.
  Section& detail(std::string heading);
  /// A section that is a list, unless the list is empty.
  void list(std::string heading, std::vector<std::string> items, Medium medium = Medium::kBoth);
  /// A section of charts for the page, unless there are none.
  void charts(std::string heading, Charts charts);
  /// Leads with why there is no verdict: the reason among the diagnostics, or else `otherwise`.
  void withhold(std::string otherwise = "");

  [[nodiscard]] std::vector<std::string> notes() const;
  [[nodiscard]] std::vector<std::string> warnings() const;
};

/// Says that only the first of some things are shown.
[[nodiscard]] Paragraph left_out(std::size_t shown, std::size_t all, const char* things);

}  // namespace forecheck::report
