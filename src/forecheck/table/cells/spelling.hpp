#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forecheck::table {

/// Joins the cells of a key that has several columns.
inline constexpr char kKeyJoint = '\x1f';

[[nodiscard]] constexpr bool is_digit(char c) noexcept { return '0' <= c && c <= '9'; }

/// In lower case, with one plain space between words and none around them.
[[nodiscard]] std::string folded(std::string_view text);

[[nodiscard]] std::vector<std::string_view> split_at(std::string_view text, char separator);

/// A key for a message.
[[nodiscard]] std::string quoted_key(std::string_view key);

/// The first few texts in quotes, and how many more there are.
[[nodiscard]] std::string quoted_list(const std::vector<std::string>& texts, std::size_t most = 8);

/// A share for a message. Only all is 100%, and only none is 0%.
[[nodiscard]] std::string as_percent(double share);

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
[[nodiscard]] std::optional<std::size_t> find_label(const std::vector<std::string>& labels,
                                                    std::string_view text);

/// The usual spellings of a missing value, and those of --na.
class MissingValues {
 public:
  explicit MissingValues(const std::vector<std::string>& extra);

  [[nodiscard]] bool has(std::string_view text) const;
  [[nodiscard]] bool includes_numbers() const noexcept { return !numbers_.empty(); }
  [[nodiscard]] bool has_number(double number) const noexcept {
    for (const double missing : numbers_) {
      if (number == missing) return true;
    }
    return false;
  }

 private:
  std::vector<std::string> texts_ = {"", "na", "n/a", "nan", "#n/a", "<na>", "null"};
  std::vector<double> numbers_;
  bool has_extra_;
};

}  // namespace forecheck::table
