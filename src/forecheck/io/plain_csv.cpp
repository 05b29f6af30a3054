#include <algorithm>
#include <array>
#include <bit>

#include "forecheck/io/raw_cells.hpp"
#include "forecheck/io/text_format.hpp"

// Older instruction sets cost compile time, and few machines would choose them.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/io/plain_csv.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::reading::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kBlock = 64;

/// One bit for each byte of a block that passes the test.
template <class Test>
HWY_INLINE std::uint64_t bits_where(const char* block, const Test& test) {
  const hn::CappedTag<std::int8_t, kBlock> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kBlock; i += hn::Lanes(tag)) {
    std::uint64_t part = 0;
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(block + i));
    hn::StoreMaskBits(tag, test(tag, bytes), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

HWY_INLINE std::uint64_t bits_equal(const char* block, char wanted) {
  return bits_where(block, [wanted](auto tag, auto bytes) HWY_ATTR {
    return hn::Eq(bytes, hn::Set(tag, static_cast<std::int8_t>(wanted)));
  });
}

/// Fills the grid's starts, line_count and known_ascii. False on a quote or a lone CR.
bool find_cells(std::string_view rows, char delimiter, CellGrid& grid) {
  std::vector<std::uint32_t>& starts = grid.starts;
  std::size_t count = 1;
  std::uint32_t lines = 0;
  std::uint64_t unusual = 0;
  std::uint64_t beyond_ascii = 0;
  std::uint64_t carried_return = 0;
  std::array<char, kBlock> tail = {};
  for (std::size_t at = 0; at < rows.size() && unusual == 0; at += kBlock) {
    const char* block = rows.data() + at;
    if (rows.size() - at < kBlock) {
      rows.copy(tail.data(), kBlock, at);
      block = tail.data();
    }
    const std::uint64_t feeds = bits_equal(block, '\n');
    const std::uint64_t returns = bits_equal(block, '\r');
    std::uint64_t ends = feeds | bits_equal(block, delimiter);
    unusual = bits_equal(block, '"') | (((returns << 1U) | carried_return) & ~feeds);
    carried_return = returns >> (kBlock - 1);
    beyond_ascii |= bits_where(
        block, [](auto tag, auto bytes) HWY_ATTR { return hn::Lt(bytes, hn::Zero(tag)); });
    lines += std::popcount(feeds);

    if (starts.size() < count + 2 * kBlock) starts.resize(count + kBlock * kBlock);
    std::uint32_t* out = starts.data() + count;
    count += std::popcount(ends);
    // Writing a few entries too many is cheaper than a mispredicted end of the loop.
    // GCC leaves a loop of six rolled, even if told otherwise.
    const auto write_two = [&]() HWY_ATTR {
      *out++ = static_cast<std::uint32_t>(at + 1 + std::countr_zero(ends));
      ends &= ends - 1;
      *out++ = static_cast<std::uint32_t>(at + 1 + std::countr_zero(ends));
      ends &= ends - 1;
    };
    while (ends != 0) write_two(), write_two(), write_two();
  }
  starts.resize(count);
  starts.front() = 0;
  grid.line_count = lines;
  grid.known_ascii = beyond_ascii == 0;
  return unusual == 0;
}

/// Long tables repeat their first cells for many rows, which then need not be read.
void find_repeats(char delimiter, CellGrid& grid) {
  constexpr std::size_t kSampled = 16;
  constexpr std::size_t kMostBytes = 3 * kBlock;  // So that the count of cells fits a byte.
  const hn::CappedTag<std::int8_t, kBlock> tag;
  grid.repeated_cells.assign(grid.rows(), 0);
  std::uint8_t* const counts = grid.repeated_cells.data();
  const RawCells firsts(grid, 0);
  const std::size_t rows = rows_with_room(grid, 0, kMostBytes);
  for (std::size_t row = 1; row < rows; ++row) {
    if (row == kSampled && std::count(counts, counts + row, 0) > std::ptrdiff_t{kSampled / 2}) {
      grid.repeated_cells.clear();
      return;
    }
    const char* const own = std::to_address(firsts[row].begin());
    const char* const above = std::to_address(firsts[row - 1].begin());
    std::uint64_t changed = 0;
    int count = 0;
    for (std::size_t at = 0; at < kMostBytes && changed == 0; at += kBlock) {
      const auto* other = reinterpret_cast<const std::int8_t*>(above + at);
      changed = bits_where(own + at, [&](auto /*tag*/, auto bytes) HWY_ATTR {
        return hn::Ne(bytes, hn::LoadU(tag, std::exchange(other, other + hn::Lanes(tag))));
      });
      const std::uint64_t ends = bits_equal(own + at, delimiter) | bits_equal(own + at, '\n');
      count += std::popcount(ends & ~changed & (changed - 1));
    }
    counts[row] = static_cast<std::uint8_t>(count);
  }
}

}  // namespace forecheck::reading::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck::reading {

HWY_EXPORT(find_cells);
HWY_EXPORT(find_repeats);

bool split_plain_csv(std::string_view rows, char delimiter, std::size_t width, CellGrid& grid) {
  std::uint32_t blank_lines = 0;
  for (; rows.ends_with("\n\n"); rows.remove_suffix(1)) ++blank_lines;
  if (!rows.ends_with('\n') || !HWY_DYNAMIC_DISPATCH(find_cells)(rows, delimiter, grid)) {
    return false;
  }
  const std::size_t count = grid.line_count;
  if (grid.starts.size() != count * width + 1) return false;
  grid.text = rows;
  grid.comment_count = 0;
  grid.first_cells.resize(count);
  grid.lines.resize(count);
  const auto is_filler = [delimiter](char c) {
    return c == delimiter || static_cast<unsigned char>(c) <= ' ';
  };
  for (std::size_t row = 0; row < count; ++row) {
    const char* const begin = rows.data() + grid.starts[row * width];
    const char* const end = rows.data() + grid.starts[(row + 1) * width];
    if (end[-1] != '\n') return false;
    if (is_filler(*begin) && std::all_of(begin, end, is_filler)) return false;
    grid.first_cells[row] = static_cast<std::uint32_t>(row * width);
    grid.lines[row] = static_cast<std::uint32_t>(row + 1);
  }
  grid.line_count += blank_lines;
  HWY_DYNAMIC_DISPATCH(find_repeats)(delimiter, grid);
  return true;
}

}  // namespace forecheck::reading
#endif
