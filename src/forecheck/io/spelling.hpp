#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace forecheck::reading {

using Names = std::vector<std::string>;

/// Starts a cell that is a packed Scalar. UTF-8 never has this byte.
inline constexpr char kPackedMark = '\xff';

/// Joins the cells of a key that has several columns.
inline constexpr char kKeyJoint = '\x1f';

[[nodiscard]] constexpr bool is_digit(char c) noexcept { return '0' <= c && c <= '9'; }

/// In lower case, with one plain space between words and none around them.
[[nodiscard]] std::string folded(std::string_view text);

[[nodiscard]] std::vector<std::string_view> split_at(std::string_view text, char separator);

/// Whether it is one of some words that have spaces between them.
[[nodiscard]] inline bool is_among(std::string_view word, std::string_view words) {
  return !word.empty() && std::ranges::count(split_at(words, ' '), word) > 0;
}

[[nodiscard]] Names cells_of_key(std::string_view key);
[[nodiscard]] std::string key_of(const Names& cells);
/// A key for a message.
[[nodiscard]] std::string quoted_key(std::string_view key);

/// A finite number, with a decimal point or comma.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// Whether `mark` could be separating thousands, as in 1,234.
[[nodiscard]] bool may_group_thousands(std::string_view text, char mark);

/// 0 or 1, true or false, yes or no, or their initials.
[[nodiscard]] std::optional<bool> parse_yes_no(std::string_view text);

/// Whether two labels are the same but for case, spaces or a number's spelling. Whole numbers may
/// be identifiers, so 01 is not 1.
[[nodiscard]] bool same_label(std::string_view first, std::string_view second);

/// The index of a label, an exact match coming first.
[[nodiscard]] std::optional<std::size_t> find_label(const Names& labels, std::string_view text);

/// Labels among which find_label() takes no longer for there being many.
class LabelIndex {
 public:
  LabelIndex() = default;
  explicit LabelIndex(const Names& labels);

  void add(std::string_view label);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const;

 private:
  /// Labels that may be the same, with their indices.
  std::unordered_map<std::string, std::pair<Names, std::vector<std::size_t>>> alike_;
  std::size_t size_ = 0;
};

/// The usual spellings of a missing value, and those of --na.
class MissingValues {
 public:
  explicit MissingValues(const Names& extra);

  [[nodiscard]] bool has(std::string_view text) const;
  [[nodiscard]] bool has_extra() const noexcept { return has_extra_; }
  [[nodiscard]] bool includes_numbers() const noexcept { return !numbers_.empty(); }
  [[nodiscard]] bool has_number(double number) const noexcept {
    return std::ranges::find(numbers_, number) != numbers_.end();
  }

 private:
  Names texts_ = {"", "na", "n/a", "nan", "#n/a", "<na>", "null"};
  std::vector<double> numbers_;
  bool has_extra_;
};

}  // namespace forecheck::reading
