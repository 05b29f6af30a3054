#include "forecheck/screen/unused_keys.hpp"

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/names.hpp"

namespace forecheck::reading {
namespace {

/// Of some rows or, if none is listed, of all.
void append_meanings(const CodedColumn& column, const std::vector<Code>& meanings,
                     const RowList& kept, std::vector<Code>& out) {
  const std::size_t rows = kept.empty() ? column.codes.size() : kept.size();
  if (out.size() + rows > out.capacity()) reserve_large(out, 4 * (out.size() + rows));
  for (std::size_t i = 0; i < rows; ++i)
    out.push_back(meanings[column.codes[kept.empty() ? i : kept[i]]]);
}

/// The rows that differ from the one before in any of some columns.
RowList first_of_runs(const std::vector<const std::vector<Code>*>& columns, std::size_t rows) {
  std::vector<Code> changes(rows);
  for (const std::vector<Code>* codes : columns) {
    for (std::size_t row = 1; row < codes->size(); ++row)
      changes[row] |= (*codes)[row] ^ (*codes)[row - 1];
  }
  return rows_where(rows, [&](std::size_t row) { return row == 0 || changes[row] != 0; });
}

}  // namespace

void UnusedKeys::start_file(const Binding& columns) {
  const Names& names = columns.header.names();
  for (std::size_t column = 0; column < names.size() && !is_listed_; ++column) {
    const auto is_in = [&](const Columns& of) { return std::ranges::count(of, column) > 0; };
    Candidate one{{}, {names[column]}, column, is_in(columns.keys[kEvent])};
    const bool is_free = one.in_event
                             ? !is_in(columns.keys[kTime]) && !is_in(columns.keys[kIssued]) &&
                                   !is_in(columns.submitter)
                             : std::ranges::binary_search(columns.unused, column);
    // With no time, only its name can show what a column is.
    const bool is_wanted = recipe_.has(kTime)
                               ? candidates_.size() < kMostWatches || one.is_expected()
                               : one.is_named_as(kSeriesRole);
    if (!is_free || names[column].empty() || !is_wanted) continue;
    candidates_.push_back(std::move(one));
    is_dropped_.emplace_back(false);
  }
  is_listed_ = true;
  time_columns_ = columns.keys[kTime];
  for (std::size_t i = 0; Candidate& one : candidates_) {
    one.column = std::ranges::find(names, one.names[0]) - names.begin();
    if (one.column == names.size() || std::ranges::count(names, one.names[0]) > 1) drop(i);
    ++i;
  }
}

Lookout::Sequel UnusedKeys::look(const Chunk& chunk, const CodedColumn& /*submitters*/) {
  std::vector<std::optional<CodedColumn>> read(candidates_.size());
  for (std::size_t i = 0; i < read.size(); ++i) {
    const std::size_t& column = candidates_[i].column;
    if (!is_dropped_[i] && !chunk.find_nested(column))
      chunk.read_texts({&column, 1}, read[i].emplace());
  }
  return [this, all = std::move(read)](const Batch& batch) { add_batch(all, batch); };
}

void UnusedKeys::add_batch(const std::vector<std::optional<CodedColumn>>& all, const Batch& batch) {
  const auto& [same, rows, submitters, submissions] = batch;
  // A forecast's quantiles or members, where they come together, are judged as one row. The chunk
  // has left them apart if any unused column differs, and only here is it known which are dropped.
  Codes keys = {&submitters.codes, &rows.keys[kEvent], &rows.keys[kTime], &rows.keys[kIssued]};
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i]) drop(i);
    if (!is_dropped_[i]) keys.push_back(&all[i]->codes);
  }
  const RowList kept = recipe_.has(kPart) ? first_of_runs(keys, rows.size) : RowList();
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!is_dropped_[i]) add_cells(i, *all[i], kept, same.missing());
  }
  if (std::ranges::all_of(is_dropped_, std::identity())) return;
  append_meanings(submitters, submissions, kept, submissions_);
  for (std::size_t i = 0; i < kept.size(); ++i)
    lengths_.push_back(
        static_cast<RowIndex>((i + 1 < kept.size() ? kept[i + 1] : rows.size) - kept[i]));
  if (sample_.size() >= kSampledRows) return;
  for (std::size_t i = 0; i < (kept.empty() ? rows.size : kept.size()); ++i)
    add_row(rows, kept.empty() ? i : kept[i], true);
  if (sample_.size() >= kSampledRows) drop_by_first_rows(same);
}

void UnusedKeys::add_cells(std::size_t index, const CodedColumn& read, const RowList& kept,
                           const MissingValues& missing) {
  constexpr std::size_t kMostUnexpectedValues = 200'000;
  Candidate& one = candidates_[index];
  std::vector<Code> codes(read.cells.size());
  bool is_measured = false;
  for (Code code = 0; code < codes.size(); ++code) {
    const std::string_view cell = read.cells[code];
    codes[code] = one.cells.add(cell);
    if (codes[code] < 2 && !one.is_dated && !missing.has(cell))  // The first may be a gap.
      one.is_dated = parse_moment(cell, recipe_.date_format).value_or(Moment()).is_date();
    is_measured = is_measured || (cell.find_first_of(".,") != std::string::npos &&
                                  std::fmod(parse_number(cell).value_or(0), 1) != 0);
  }
  append_meanings(read, codes, kept, one.codes);
  if ((is_measured || one.cells.size() > kMostUnexpectedValues) && !one.is_expected()) drop(index);
}

void UnusedKeys::add_row(const Rows& rows, std::size_t row, bool is_sampled) {
  const auto own = static_cast<RowIndex>(times_.size());
  const auto key = [&](Key of, Code none) { return recipe_.has(of) ? rows.keys[of][row] : none; };
  times_.push_back(key(kTime, own));
  issues_.push_back(key(kIssued, 0));
  events_.push_back(key(kEvent, own));
  const bool is_known = truth_ == nullptr && !recipe_.has_counts() && !recipe_.has(kCategory);
  const auto bits = is_known ? std::bit_cast<std::uint64_t>(rows.outcome_at(row)) : events_.back();
  outcomes_.push_back(static_cast<Code>(scrambled(bits)));
  if (is_sampled) sample_.push_back(own);
}

void UnusedKeys::drop(std::size_t index) {
  is_dropped_[index] = true;
  static_cast<CodedColumn&>(candidates_[index]) = {};
}

void UnusedKeys::drop_by_first_rows(const Chunk& last) {
  const auto moment_in = [&](std::size_t column) {
    return parse_moment(last.text(0, column), recipe_.date_format).value_or(Moment());
  };
  const Moment time = time_columns_.empty() ? Moment() : moment_in(time_columns_[0]);
  const auto is_late = [&](const Moment& date) {
    return date.kind == time.kind && !date.order_in_doubt && !time.order_in_doubt &&
           date.readings[0] >= time.readings[0] + time.days * kDay;
  };
  const std::size_t shared =
      distinct({&submissions_, &times_, &events_}) - distinct({&submissions_, &times_});
  // The most that could help a series to tell the events apart.
  Codes step = {&submissions_, &times_, &issues_};
  for (const Candidate& one : candidates_) {
    if ((one.is_dated || one.has_usual_name()) && one.cells.size() > 1) step.push_back(&one.codes);
  }
  const std::size_t events = distinct(step, {&events_});
  Columns unfit;  // Dropped last, as `step` points into them.
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    const Candidate& one = candidates_[i];
    if (is_dropped_[i] || one.is_expected()) continue;
    // In a file that is sorted by it, a column may not have changed yet.
    const bool may_be_series =
        seeks_series_ &&
        (one.cells.size() == 1 ||
         (shared > 0 && distinct(step, {&one.codes}) + shared / kSharedRowsPerTie >= events));
    if (one.is_dated ? 2 * one.cells.size() > sample_.size() || is_late(moment_in(one.column))
                     : !may_be_series)
      unfit.push_back(i);
  }
  for (const std::size_t index : unfit) drop(index);
}

std::size_t UnusedKeys::distinct(Codes columns, const Codes& more) const {
  columns.insert(columns.end(), more.begin(), more.end());
  std::vector<std::uint64_t> hashes(sample_.size());
  for (const std::vector<Code>* codes : columns) {
    for (std::size_t i = 0; i < hashes.size(); ++i)
      hashes[i] = scrambled(hashes[i] + 1 + (*codes)[sample_[i]]);
  }
  return number_hashes(hashes).count;
}

bool UnusedKeys::is_fixed_in_each_event(const std::vector<Code>& codes) const {
  std::vector<Code> firsts;  // Events are numbered in order of first appearance.
  for (std::size_t row = 0; recipe_.has(kEvent) && row < codes.size(); ++row) {
    if (events_[row] >= firsts.size()) firsts.resize(events_[row] + 1, codes[row]);
    if (firsts[events_[row]] != codes[row]) return false;
  }
  return true;
}

void UnusedKeys::conclude(Table& table, Recipe& recipe) {
  std::erase_if(candidates_, [](const Candidate& one) {
    return one.cells.size() < (one.is_dated || one.is_named_as(kLeadRole) ? 1U : 2U);
  });
  if (candidates_.empty()) return;
  // Whole times are sampled, so that a row keeps all those that it could be confused with.
  constexpr std::size_t kFewestTimes = 64;
  const std::size_t stride = 1 + std::min(submissions_.size() / (4 * kSampledRows),
                                          table.keys[kTime].size() / kFewestTimes);
  for (std::vector<Code>* codes : {&times_, &issues_, &events_, &outcomes_, &sample_})
    codes->clear();
  std::vector<RowIndex> next(table.submissions.size());
  const auto length_of = [&](std::size_t run) { return lengths_.empty() ? 1 : lengths_[run]; };
  for (std::size_t run = 0; const Code index : submissions_) {
    const Submission& own = table.submissions[index];
    const RowIndex row = std::exchange(next[index], next[index] + length_of(run++));
    add_row(own, row, stride == 1 || scrambled(own.keys[kTime][row]) % stride == 0);
  }
  const auto take = [&](const Candidate& one, Key key, const Role& role) {
    recipe.keys[key] = one.names;
    table.keys[key] = one.cells;
    for (Submission& own : table.submissions) own.keys[key].reserve(own.size);
    for (std::size_t run = 0; run < one.codes.size(); ++run) {
      std::vector<Code>& codes = table.submissions[submissions_[run]].keys[key];
      codes.insert(codes.end(), length_of(run), one.codes[run]);
    }
    if (one.names.size() == 1 && one.is_named_as(role)) {
      recipe.note_chosen(one.names, role);
    } else if (key == kIssued) {
      table.ledger.note("issue_chosen",
                        "Took {} as the time of issue, since those dates repeat and never follow "
                        "the time. To choose, pass ⟦--issued COL⟧ or ⟦--issued @none⟧.",
                        names_in_quotes(one.names));
    } else {
      table.ledger.note("series_chosen",
                        "Took {} as the series, since those values recur. To choose, pass "
                        "⟦--series COL⟧ or ⟦--series @none⟧.",
                        names_in_quotes(one.names));
    }
  };
  if (const Candidate* const issue = seeks_issue_ ? find_issue(table) : nullptr) {
    take(*issue, kIssued, kIssuedRole);
    recipe.issue_was_chosen = true;
    issues_ = issue->codes;
  } else if (seeks_issue_) {
    refuse_unused_lead(table);
  }
  const Candidate series = seeks_series_ ? find_series(recipe.rival_series) : Candidate();
  if (!series.names.empty()) take(series, kSeries, kSeriesRole);
}

std::unique_ptr<Lookout> look_for_keys(const Recipe& recipe, const Header* truth) {
  if (recipe.hub || recipe.order == Order::kCohorts) return nullptr;
  return std::make_unique<UnusedKeys>(recipe, truth);
}

}  // namespace forecheck::reading
