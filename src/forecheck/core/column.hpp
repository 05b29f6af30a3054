#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace forecheck {

/// Values that no longer change. They are its own, or lent by a caller without a copy.
template <class T>
class Column {
 public:
  using value_type = T;             // NOLINT(readability-identifier-naming): the standard's name.
  using const_iterator = const T*;  // NOLINT(readability-identifier-naming): likewise.

  Column() = default;
  Column(std::vector<T> values) {
    auto owned = std::make_shared<const std::vector<T>>(std::move(values));
    values_ = *owned;
    keeper_ = std::move(owned);
  }
  /// The values must last as long as `keeper` does.
  Column(std::span<const T> lent, std::shared_ptr<const void> keeper)
      : values_(lent), keeper_(std::move(keeper)) {}

  [[nodiscard]] const T* data() const noexcept { return values_.data(); }
  [[nodiscard]] std::size_t size() const noexcept { return values_.size(); }
  [[nodiscard]] bool empty() const noexcept { return values_.empty(); }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] const T* end() const noexcept { return data() + size(); }
  [[nodiscard]] const T& operator[](std::size_t index) const noexcept { return values_[index]; }

 private:
  std::span<const T> values_;
  std::shared_ptr<const void> keeper_;
};

}  // namespace forecheck
