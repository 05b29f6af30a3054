#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace forecheck::reading {

/// The number of a text in a Dictionary.
using Code = std::uint32_t;

/// The values of a function at 0, ..., count - 1, worked out in that order.
template <class Function>
[[nodiscard]] auto tabulate(std::size_t count, const Function& function) {
  std::vector<std::decay_t<decltype(function(Code()))>> values(count);
  for (Code i = 0; i < count; ++i) values[i] = function(i);
  return values;
}

/// The values of a function, or of a member, at each item of a list.
template <class Items, class Function>
[[nodiscard]] auto mapped(const Items& items, const Function& function) {
  return tabulate(items.size(), [&](Code i) { return std::invoke(function, items[i]); });
}

/// Spreads every bit of a number over all the others (the finaliser of SplitMix64).
[[nodiscard]] constexpr std::uint64_t scrambled(std::uint64_t bits) noexcept {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Equal for equal texts. A text under eight bytes shares its fingerprint with no other.
[[nodiscard]] inline std::uint64_t fingerprint(std::string_view text) noexcept {
  const std::size_t size = text.size();
  const auto load = [&]<class Word>(Word word, std::size_t at) -> std::uint64_t {
    std::memcpy(&word, text.data() + at, sizeof word);
    return word;
  };
  if (size >= 8) {
    std::uint64_t hash = size;
    for (std::size_t at = 0; at + 8 < size; at += 8) {
      hash = (hash ^ load(std::uint64_t{}, at)) * 0x9e3779b97f4a7c15U;
      hash ^= hash >> 32U;
    }
    return scrambled(hash ^ load(std::uint64_t{}, size - 8)) | (std::uint64_t{1} << 63U);
  }
  const auto placed = [&](auto word, std::size_t at) { return load(word, at) << (8 * at); };
  const std::uint64_t length = std::uint64_t{size} << 56U;
  if (size >= 4) return length | placed(std::uint32_t{}, 0) | placed(std::uint32_t{}, size - 4);
  if (size >= 2) return length | placed(std::uint16_t{}, 0) | placed(std::uint16_t{}, size - 2);
  return size == 0 ? 0 : length | placed(std::uint8_t{}, 0);
}

/// Numbers distinct texts from 0, in order of first appearance.
class Dictionary {
 public:
  Code add(std::string_view text) {
    const std::uint64_t print = fingerprint(text);
    if (slots_.empty()) {
      const auto last = static_cast<Code>(size() - 1);
      return size() > 0 && holds(last, text, print) ? last : add_unindexed(text, print);
    }
    for (std::size_t slot = first_slot(print); slots_[slot] != kFree; slot = next_slot(slot)) {
      if (holds(slots_[slot], text, print)) return slots_[slot];
    }
    return add_new(text, print);
  }
  /// Returns the code that each of the other's texts has here.
  std::vector<Code> add_all(const Dictionary& other) {
    return mapped(other, [this](std::string_view text) { return add(text); });
  }

  [[nodiscard]] std::size_t size() const noexcept { return starts_.size() - 1; }
  [[nodiscard]] std::string_view operator[](std::size_t code) const noexcept {
    return {texts_.data() + starts_[code], starts_[code + 1] - starts_[code]};
  }

  void clear();
  /// Frees what only add() needs, which may not be called again.
  void seal() {
    fingerprints_ = std::vector<std::uint64_t>();
    slots_ = std::vector<Code>();
  }

 private:
  static constexpr Code kFree = ~Code{0};

  [[nodiscard]] bool holds(Code code, std::string_view text, std::uint64_t print) const noexcept {
    return fingerprints_[code] == print && (text.size() < 8 || (*this)[code] == text);
  }
  [[nodiscard]] std::size_t first_slot(std::uint64_t print) const noexcept {
    return (print * 0x9e3779b97f4a7c15U) >> shift_;
  }
  [[nodiscard]] std::size_t next_slot(std::size_t slot) const noexcept {
    return (slot + 1) & (slots_.size() - 1);
  }
  Code add_unindexed(std::string_view text, std::uint64_t print);
  Code add_new(std::string_view text, std::uint64_t print);
  void index(Code code);
  void build_index();

  std::string texts_;
  std::vector<std::uint32_t> starts_ = {0};
  std::vector<std::uint64_t> fingerprints_;
  /// Empty while the texts have only risen, as sorted times do: a higher one must be new.
  std::vector<Code> slots_;
  int shift_ = 0;
};

}  // namespace forecheck::reading
