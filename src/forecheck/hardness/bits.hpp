#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "forecheck/core/record.hpp"

// Numbers spelled out as outcomes, one bit a day, high bit first.

namespace forecheck::hardness {

using Bits = std::vector<Outcome>;
using BitSpan = std::span<const Outcome>;

inline void append_fixed(Bits& bits, std::uint64_t value, std::size_t width) {
  while (width-- > 0) bits.push_back(static_cast<Outcome>((value >> width) & 1U));
}

/// Elias's gamma code, for a value of 1 or more: a zero for each digit but the first, then the
/// digits.
inline void append_gamma(Bits& bits, std::uint64_t value) {
  const std::size_t width = std::bit_width(value);
  bits.insert(bits.end(), width - 1, 0);
  append_fixed(bits, value, width);
}

/// Of at most 64 digits.
[[nodiscard]] inline std::uint64_t to_word(BitSpan digits) {
  std::uint64_t value = 0;
  for (const Outcome digit : digits) value = 2 * value + digit;
  return value;
}

/// For example: "0110".
[[nodiscard]] inline std::string to_text(BitSpan bits) {
  std::string text;
  for (const Outcome bit : bits) text += bit == 0 ? '0' : '1';
  return text;
}

/// Reads one gamma code, a bit at a time.
class GammaReader {
 public:
  /// Returns whether this bit ended the code.
  bool add(Outcome bit) {
    if (digits_.empty() && bit == 0) {
      ++width_;
    } else {
      digits_.push_back(bit);
    }
    return digits_.size() == width_;
  }

  void clear() noexcept {
    width_ = 1;
    digits_.clear();
  }

  /// The fewest digits that the number can have, so that a huge one is refused unread.
  [[nodiscard]] std::size_t width() const noexcept { return width_; }
  [[nodiscard]] BitSpan digits() const noexcept { return digits_; }

 private:
  std::size_t width_ = 1;
  Bits digits_;
};

}  // namespace forecheck::hardness
