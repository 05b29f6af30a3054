#pragma once

#include "forecheck/io/chunk.hpp"
#include "forecheck/shape/recipe/header.hpp"

namespace forecheck::reading {

/// One --where.
class Condition {
 public:
  /// `is_column` tells a comparison's sign from one that is part of a column's name.
  Condition(const std::string& where, const std::function<bool(std::string_view)>& is_column,
            std::string date_format);

  [[nodiscard]] const std::string& column() const noexcept { return column_; }

  /// Set if it only leaves out one value.
  [[nodiscard]] std::optional<std::string> value_left_out() const {
    return is_equality() && !when_equal_ ? std::optional(value_) : std::nullopt;
  }

  /// Drops the rows whose cell in `column` does not satisfy it.
  void filter(Chunk& chunk, std::size_t column, CodedColumn& scratch) const;

 private:
  [[nodiscard]] bool is_equality() const noexcept { return when_below_ == when_above_; }
  /// Empty if the cell cannot be compared with the bound, or not in one way only.
  [[nodiscard]] std::optional<bool> order_holds(std::string_view cell) const;
  /// Whether a cell such as 1,200 would fare otherwise as twelve hundred.
  [[nodiscard]] bool turns_on_thousands(std::string_view cell) const;
  [[nodiscard]] bool holds_for(double excess) const noexcept {
    if (excess == 0) return when_equal_;
    return excess < 0 ? when_below_ : when_above_;
  }

  std::string column_;
  std::string value_;
  std::string date_format_;
  Moment bound_;
  bool when_below_ = false;
  bool when_equal_ = false;
  bool when_above_ = false;
};

}  // namespace forecheck::reading
