#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace forecheck {

/// Breaks text at spaces into lines that fit a terminal, after `first` on the first line and as
/// many spaces on the rest. Line breaks in the text are kept, and a line that starts with a space
/// is a command to copy, so it is never broken.
[[nodiscard]] std::string wrapped(std::string_view text, std::string_view first = "");

/// A list under a heading, after a blank line. Nothing if the list is empty.
[[nodiscard]] std::string bullets(std::string_view heading,
                                  const std::vector<std::string>& sentences);

enum class Align : std::uint8_t { kLeft, kRight };

/// Columns of text, lined up under their headings.
class TextTable {
 public:
  struct Column {
    std::vector<std::string> cells;  ///< The first is the heading.
    std::size_t width;
    Align align;
  };

  void add_column(std::string heading, std::vector<std::string> cells, Align align = Align::kLeft);

  [[nodiscard]] std::string render(std::string_view indent = "") const;
  [[nodiscard]] const std::vector<Column>& columns() const noexcept { return columns_; }

 private:
  std::vector<Column> columns_;
};

}  // namespace forecheck
