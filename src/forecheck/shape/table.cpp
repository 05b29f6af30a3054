#include "forecheck/shape/table.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::reading {

void Rows::list_origins() {
  if (!origins.empty()) return;
  origins = large_vector<RowIndex>(size);
  std::iota(origins.begin(), origins.end(), first_origin);
}

void Rows::copy(const Rows& from, std::span<const RowIndex> rows) {
  // A column at a time, so that taking its own rows needs little more memory.
  const auto copy_each = [&](auto& to, const auto& columns, std::size_t numbers) {
    to.resize(columns.size());
    for (std::size_t i = 0; i < to.size(); ++i) to[i] = gathered(columns[i], numbers, rows);
  };
  copy_each(forecasts, from.forecasts, from.width);
  copy_each(crowds, from.crowds, from.width);
  copy_each(attributes, from.attributes, 1);
  for (std::size_t i = 0; i < kAmountCount; ++i) amounts[i] = gathered(from.amounts[i], 1, rows);
  for (std::size_t i = 0; i < kKeyCount; ++i) keys[i] = gathered(from.keys[i], 1, rows);
  books = gathered(from.books, 1, rows);
  outcomes = gathered(from.outcomes, 1, rows);
  origins = from.origins.empty() ? mapped(rows, [&](RowIndex row) { return from.origin(row); })
                                 : gathered(from.origins, 1, rows);
  size = rows.size();
  width = from.width;
  all_uncertain = from.all_uncertain;
}

void Rows::sort_by(const std::vector<Code>& column) {
  if (!std::ranges::is_sorted(column)) take(stable_order(column));
}

bool same_facts(const Rows& first, std::size_t first_row, const Rows& second,
                std::size_t second_row) {
  const auto agree = [&](const auto& one, const auto& other) {
    return one.empty() || same_number(one[first_row], other[second_row]);
  };
  return first.outcomes[first_row] == second.outcomes[second_row] &&
         agree(first.keys[kSegment], second.keys[kSegment]) &&
         agree(first.keys[kSeries], second.keys[kSeries]) &&
         std::ranges::equal(first.amounts, second.amounts, agree);
}

bool same_forecasts(const Rows& rows, std::size_t first, std::size_t second) {
  for (std::size_t i = 0; i < rows.forecasts.size(); ++i) {
    if (!std::ranges::equal(rows.forecast(i, first), rows.forecast(i, second), same_number))
      return false;
  }
  return true;
}

RowList stable_order(std::span<const Code> keys) {
  std::vector<std::uint64_t> pairs = large_vector<std::uint64_t>(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) pairs[i] = std::uint64_t{keys[i]} << 32U | i;
  hwy::Sorter()(pairs.data(), pairs.size(), hwy::SortAscending());
  RowList order = large_vector<RowIndex>(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) order[i] = static_cast<RowIndex>(pairs[i]);
  return order;
}

void Buckets::fill(std::span<const Code> codes, std::size_t count) {
  rows_.resize(codes.size());
  starts_.assign(count + 2, 0);
  if (std::ranges::is_sorted(codes)) {  // Counting would wait on one counter after another.
    std::iota(rows_.begin(), rows_.end(), 0);
    starts_.pop_back();
    for_each_run(codes,
                 [&](RowIndex begin, RowIndex end) { starts_[codes[begin] + 1] = end - begin; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    return;
  }
  for (const Code code : codes) ++starts_[code + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (RowIndex row = 0; row < codes.size(); ++row) rows_[starts_[codes[row] + 1]++] = row;
  starts_.pop_back();
}

void Ledger::count(const char* key, fmt::format_string<std::string> words, std::uint64_t things,
                   std::string_view noun) {
  if (things == 0) return;
  std::erase_if(*this, [&](const Diagnostic& earlier) { return earlier.key == key; });
  note(key, words, count_of(counted[key] += things, noun));
}

void Table::recode(Key key, std::span<const Code> codes) {
  for (Submission& own : submissions) {
    for (Code& code : own.keys[key]) code = codes[code];
  }
}

Location Table::locate(RowIndex origin, const Names& columns) const {
  const std::size_t file = std::ranges::lower_bound(file_ends, origin) - file_ends.begin() - 1;
  return {files[file], origin - file_ends[file], join(columns, ",")};
}

RowIndex Table::first_origin_of(Key key, Code code) const {
  RowIndex origin = ~RowIndex{0};
  for (const Submission& own : submissions) {
    for (std::size_t row = 0; row < own.keys[key].size(); ++row) {
      if (own.keys[key][row] == code) origin = std::min(origin, own.origin(row));
    }
  }
  return origin;
}

void Table::refuse_event(const Rows& rows, std::size_t row, const std::string& problem,
                         const std::string& remedy, RowIndex below) const {
  throw InputError(locate(rows.origin(row) + below),
                   "the event " + quoted_key(keys[kEvent][rows.keys[kEvent][row]]) + " " + problem,
                   remedy);
}

void Table::refuse_missing(const Names& columns, RowIndex origin, const char* what) const {
  throw InputError(
      locate(origin, columns), std::string("the ") + what + " is missing",
      "Fill it in, or drop such rows with " + option("where", columns.front() + "!=") + ".");
}

}  // namespace forecheck::reading
