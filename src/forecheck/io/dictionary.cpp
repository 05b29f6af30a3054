#include "forecheck/io/dictionary.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/io/limits.hpp"

namespace forecheck::reading {

void Dictionary::clear() {
  texts_.clear();
  starts_.resize(1);
  fingerprints_.clear();
  slots_.clear();
}

Code Dictionary::add_unindexed(std::string_view text, std::uint64_t print) {
  const auto shorter_first = [](std::string_view of) { return std::pair(of.size(), of); };
  if (size() == 0 || shorter_first((*this)[size() - 1]) < shorter_first(text)) {
    return add_new(text, print);
  }
  build_index();
  return add(text);
}

Code Dictionary::add_new(std::string_view text, std::uint64_t print) {
  if (texts_.size() + text.size() > kMaxDistinctTextBytes) {
    throw InputError(
        "a column's distinct values are over " + with_commas(kMaxDistinctTextBytes) + " bytes",
        "Use shorter identifiers, or keep fewer rows with ⟦--where⟧.");
  }
  const auto code = static_cast<Code>(size());
  texts_ += text;
  starts_.push_back(static_cast<std::uint32_t>(texts_.size()));
  fingerprints_.push_back(print);
  if (slots_.empty()) return code;
  if (2 * size() > slots_.size()) {
    build_index();
  } else {
    index(code);
  }
  return code;
}

void Dictionary::index(Code code) {
  std::size_t slot = first_slot(fingerprints_[code]);
  while (slots_[slot] != kFree) slot = next_slot(slot);
  slots_[slot] = code;
}

void Dictionary::build_index() {
  constexpr std::size_t kFewestSlots = 1024;  // A few texts then seldom collide.
  slots_.assign(std::max(kFewestSlots, std::bit_ceil(3 * size())), kFree);
  shift_ = std::countl_zero(std::uint64_t{slots_.size() - 1});
  for (Code code = 0; code < size(); ++code) index(code);
}

}  // namespace forecheck::reading
