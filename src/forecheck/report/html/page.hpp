#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "forecheck/report/html/chart.hpp"
#include "forecheck/report/html/provenance.hpp"
#include "forecheck/report/layout.hpp"

// A report as plain text and numbers. Nothing here is markup: render() escapes all of it, and cuts
// long texts and lists short, so that a page's size depends only on how many blocks it has.

namespace forecheck::html {

enum class Tone : std::uint8_t { kPlain, kGood, kBad, kMuted };

struct Cell {
  std::string text;
  Tone tone = Tone::kPlain;
  Align align = Align::kLeft;
};

/// Tiles are cells that are read by their colour.
enum class Look : std::uint8_t { kRuled, kTiles, kSmallTiles };

struct Table {
  std::vector<Cell> head;
  std::vector<std::vector<Cell>> rows = {};  ///< A row of one cell heads the rows below it.
  Look look = Look::kRuled;

  /// Sets the tone of a row's cell in the column with this heading, if there is one.
  void mark(std::size_t row, std::string_view heading, Tone tone);
};

/// The chosen rows of a table that was made for the terminal.
[[nodiscard]] Table table_from(const TextTable& text, const std::vector<std::size_t>& rows);
[[nodiscard]] Table table_from(const TextTable& text, std::size_t most_rows = SIZE_MAX);

struct Paragraph {
  std::string text;
  Tone tone = Tone::kPlain;
};

/// Says that only the first of some things are shown.
[[nodiscard]] Paragraph left_out(std::size_t shown, std::size_t all, std::string_view things);

struct Bullets {
  std::vector<std::string> items;
  Tone tone = Tone::kPlain;
};

struct Card {
  std::string title;
  std::string verdict;
  Tone tone;
  std::vector<std::string> sentences;
};

/// Charts of one kind, which share a legend.
struct Figure {
  std::string how_to_read;
  std::vector<Chart> charts;
};

using Block = std::variant<Paragraph, Bullets, Table, std::vector<Card>, Figure>;

struct Section {
  std::string heading;
  std::vector<Block> blocks;
};

struct Page {
  std::string kind;
  std::string verdict;  ///< The answer, in a sentence.
  std::string subject;  ///< What was judged.
  std::vector<std::string> warnings;
  std::vector<Section> sections = {};

  /// Leads with why there is no verdict, in place of any warning that says the same.
  void withhold(const std::string& why);

  /// Adds a section that is a list, unless the list is empty.
  void add_list(std::string heading, std::vector<std::string> items);
};

/// In bytes, for a table's cell or a chart's label.
inline constexpr std::size_t kLongestName = 80;

/// With its middle left out if it is too long, since long names tend to differ at their ends.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t most_bytes);

/// A user's name for a sentence: printable, and shortened.
[[nodiscard]] std::string short_name(std::string_view name);

/// For example: "a, b and c".
[[nodiscard]] std::string listed(std::vector<std::string> names);

/// With the exponent of odds such as "10^6 to 1" raised.
[[nodiscard]] std::string typeset(std::string text);

[[nodiscard]] std::string superscript(std::string_view digits);

/// `read` is what the job itself read, which goes before the provenance's inputs.
[[nodiscard]] std::string render(const Page& page, const Provenance& provenance,
                                 std::vector<Checksum> read = {});

}  // namespace forecheck::html
