#pragma once

#include <functional>
#include <unordered_map>

#include "forecheck/io/spelling.hpp"
#include "forecheck/io/supplied_table.hpp"

namespace forecheck::reading {

/// Folded, and blind to the difference between a space, a hyphen and an underscore.
[[nodiscard]] std::string loose_name(std::string_view name);

/// Splits an option's list, except where the pieces together make an item that `is_item`.
[[nodiscard]] Names split_list(std::string_view list, char separator,
                               const std::function<bool(std::string_view)>& is_item);

/// What options call a first column that has no name, as R and pandas write their index.
inline constexpr std::string_view kFirstColumn = "@1";

/// A file's column names. An exact name comes first, then a loose one.
class Header {
 public:
  Header(std::string file, Names names);

  [[nodiscard]] const std::string& file() const noexcept { return file_; }
  [[nodiscard]] const Names& names() const noexcept { return names_; }
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] bool has_all(const Names& names) const {
    return std::ranges::all_of(names, [this](const std::string& name) { return has(name); });
  }

  /// Throws InputError unless exactly one column has the name.
  [[nodiscard]] std::size_t index(std::string_view name) const;
  [[nodiscard]] const std::string& spelling(std::string_view name) const {
    return names_[index(name)];
  }

  /// The items of a list such as "A,B", in which a column's own name may hold the separator.
  [[nodiscard]] Names items(std::string_view list, char separator = ',') const {
    return split_list(list, separator, [this](std::string_view name) { return has(name); });
  }
  /// Those, as the file spells them. Each must be a column.
  [[nodiscard]] Names columns(std::string_view list, char separator = ',') const;

  /// "The columns are ...", as a sentence.
  [[nodiscard]] std::string listing() const;

  LentMatrices matrices;
  bool is_sampled = false;  ///< As in Layout.
  std::size_t derived = 0;  ///< How many of the last columns are worked out, and not read.

 private:
  std::string file_;
  Names names_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_loose_name_;
};

}  // namespace forecheck::reading
