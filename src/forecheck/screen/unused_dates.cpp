#include <fmt/format.h>

#include "forecheck/core/names.hpp"
#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {
namespace {

constexpr std::size_t kFitsPerStray = 10;
constexpr std::size_t kMostEarlyStrays = 20;

/// How a column's values follow one another within each submission.
struct DateWatch {
  std::string name;
  bool is_chosen_time = false;  ///< It is watched while it holds numbers, the others dates.
  std::optional<std::size_t> column = {};  ///< In the current file.
  bool ruled_out = false;
  bool repeats = false;
  std::size_t fits = 0;
  std::size_t strays = 0;          ///< Such as "TBC". A few do not hide a column of dates.
  std::array<bool, 2> falls = {};  ///< By DateOrder.
  std::vector<std::array<double, 2>> last = {};  ///< By submission, and by DateOrder.

  [[nodiscard]] bool holds() const noexcept {
    return fits > 0 && strays <= fits / kFitsPerStray && !ruled_out;
  }
  [[nodiscard]] bool in_order() const noexcept { return !falls[0] || !falls[1]; }
  [[nodiscard]] bool only_rises() const noexcept { return in_order() && !repeats; }

  void add(const std::optional<Moment>& moment, Code submission) {
    if (!moment || (is_chosen_time ? moment->kind != Moment::Kind::kNumber : !moment->is_date())) {
      ruled_out = is_chosen_time || ++strays > kMostEarlyStrays + fits / kFitsPerStray;
      return;
    }
    ++fits;
    if (submission >= last.size()) last.resize(submission + 1, {-HUGE_VAL, -HUGE_VAL});
    for (const DateOrder order : {kDayFirst, kMonthFirst}) {
      const double now = moment->readings[order];
      const double before = std::exchange(last[submission][order], now);
      repeats = repeats || now == before;
      falls[order] = falls[order] || std::isnan(now) || now < before;
    }
  }
};

class UnusedDates final : public Lookout {
 public:
  explicit UnusedDates(const Recipe& recipe) : recipe_(recipe) {}

  void start_file(const Binding& columns) override {
    for (DateWatch& known : watches_) known.column.reset();
    if (rows_left_ == 0) return;
    for (const Columns* listed : {&columns.keys[kTime], &columns.unused, &columns.keys[kEvent]}) {
      for (const std::size_t column : *listed) {
        const std::string& name = columns.header.names()[column];
        if (const auto found = std::ranges::find(watches_, name, &DateWatch::name);
            found != watches_.end()) {
          found->column = column;
        } else if (watches_.size() < kMostWatches && !name.empty()) {
          watches_.push_back({name, listed == &columns.keys[kTime], column});
        }
      }
    }
  }

  void add(const Batch& batch) override {
    const auto is_open = [](const DateWatch& one) { return !one.is_chosen_time && !one.ruled_out; };
    if (rows_left_ > 0 && std::ranges::any_of(watches_, is_open))
      watch(batch.chunk, first_rows(batch));
  }

  /// Throws if numbers were chosen as the time, and the dates may order the rows otherwise.
  void conclude(Table& table, Recipe& /*recipe*/) override {
    const auto [best, names] = date_columns();
    if (best == nullptr) return;
    const DateWatch& time = watches_.front();
    if (!time.is_chosen_time || !time.holds() || (time.only_rises() && best->only_rises())) return;
    throw InputError(
        Location{table.files.front()},
        fmt::format("several columns could be the time: {} has a usual name but holds numbers, and "
                    "there are dates in {}",
                    in_quotes(time.name), quoted_list(names)),
        fmt::format("Choose one by adding to the command {} or {} (or pass ⟦--file-order⟧ or "
                    "⟦--unordered⟧).",
                    option("time", best->name), option("time", time.name)));
  }

  /// With no time, warns of the dates, or withholds verdicts that their order could deny.
  void review(Table& table) const override {
    const auto [best, names] = date_columns();
    if (best == nullptr || recipe_.time_was_chosen) return;
    const bool agrees = best->in_order() && (!best->repeats || recipe_.independent);
    const bool is_unordered = count_ordered(table.dataset) < table.dataset.panels.size();
    const std::string column = name_in_quotes(best->name);
    std::string why = "The column " + column + " holds dates, but is not taken as the time.";
    if (is_unordered) {
      why =
          "No column is taken as the time, so the rows would be taken as unordered, but the dates "
          "in " +
          column + " give an order that could deny the verdicts.";
    } else if (!agrees) {
      why = fmt::format(
          "No column is taken as the time, and the dates in {} {}, so verdicts that took each row "
          "as the next step could be false.",
          column, best->in_order() ? "repeat" : "are not in the file's order");
    }
    const std::string others = names_in_quotes({names.begin() + 1, names.end()}, 8);
    table.ledger
        .add(agrees && !is_unordered ? Severity::kWarning : Severity::kWithholds, "unused_dates",
             "{} If they say when the outcomes became known, pass ⟦--time {}⟧{}. Otherwise pass "
             "⟦--file-order⟧ or ⟦--unordered⟧.",
             why, printable(best->name),
             others.empty() ? "" : " (there are also dates in " + others + ")")
        .to_try = {"time " + best->name};
  }

 private:
  /// Each with its submission. An event's later rows will be merged into one.
  std::vector<std::pair<RowIndex, Code>> first_rows(const Batch& batch) {
    const std::vector<Code>& events = batch.rows.keys[kEvent];
    std::vector<std::pair<RowIndex, Code>> firsts;
    for (RowIndex row = 0; row < batch.rows.size && rows_left_ > 0; ++row) {
      const std::vector<Code>& lines = batch.rows.keys[kParts];
      rows_left_ -= std::min<std::size_t>(rows_left_, lines.empty() ? 1 : lines[row]);
      const Code own = batch.submission(row);
      if (own >= events_seen_.size()) events_seen_.resize(own + 1);
      if (!events.empty() && events[row] < events_seen_[own]) continue;
      if (!events.empty()) events_seen_[own] = events[row] + 1;
      firsts.emplace_back(row, own);
    }
    return firsts;
  }

  void watch(const Chunk& chunk, const std::vector<std::pair<RowIndex, Code>>& rows) {
    const std::string& format = recipe_.date_format;
    CodedColumn times;
    for (DateWatch& watched : watches_) {
      if (watched.column && chunk.find_nested(*watched.column)) watched.ruled_out = true;
      if (watched.ruled_out || !watched.column) continue;
      chunk.read_times({&*watched.column, 1}, format, times);
      for (std::size_t i = 0; i < rows.size() && !watched.ruled_out; ++i) {
        const std::string_view cell = times.cells[times.codes[rows[i].first]];
        if (!chunk.missing().has(cell)) watched.add(parse_moment(cell, format), rows[i].second);
      }
      if (watched.is_chosen_time && watched.ruled_out) {
        rows_left_ = 0;
        return;
      }
    }
  }

  /// The columns that hold dates, with those that agree with the file's order first.
  [[nodiscard]] std::pair<const DateWatch*, Names> date_columns() const {
    const DateWatch* best = nullptr;
    Names names;
    for (const bool agrees : {true, false}) {
      for (const DateWatch& watched : watches_) {
        if (watched.is_chosen_time || !watched.holds() || watched.only_rises() != agrees) continue;
        if (best == nullptr) best = &watched;
        names.push_back(watched.name);
      }
    }
    return {best, names};
  }

  const Recipe& recipe_;
  std::size_t rows_left_ = 100'000;
  std::vector<DateWatch> watches_;
  std::vector<Code> events_seen_;  ///< By submission: one past the highest code.
};

}  // namespace

std::unique_ptr<Lookout> look_for_dates(const Recipe& recipe) {
  const bool hub_has_no_time = recipe.hub && recipe.hub->has_no_time && recipe.for_verdicts();
  const bool applies = recipe.time_was_chosen || recipe.lacks_order() || hub_has_no_time;
  return applies ? std::make_unique<UnusedDates>(recipe) : nullptr;
}

}  // namespace forecheck::reading
