#include <numeric>

#include "forecheck/core/names.hpp"
#include "forecheck/screen/traps.hpp"

// Rows that are no forecast: a total under a table, or what is left of a line that was cut.
namespace forecheck::reading {
namespace {

bool names_a_total(std::string_view cell) {
  const std::string word = folded(cell);
  return word.starts_with("total") || word.ends_with("total") || word.ends_with("totals") ||
         is_among(word, "all sum overall average mean gesamt summe");
}

class StrayRows final : public Lookout {
 public:
  explicit StrayRows(const Recipe& recipe)
      : recipe_(recipe), seeks_totals_(!recipe.hub && !recipe.allows("total_row")) {}

  void start_file(const Binding& columns) override {
    const Header& header = columns.header;
    last_ = header.names().size() - header.derived - 1;
    reads_last_ = !std::ranges::binary_search(columns.unused, last_);
    times_ = {0};
    for (const std::string& name : kTimeRole.columns_in(header)) {
      if (std::ranges::count(header.names(), name) == 1) times_.push_back(header.index(name));
    }
    cut_cell_.clear();
  }

  std::function<void()> look_at_lines(const Chunk& chunk) override {
    for (std::size_t i = 0; seeks_totals_ && i < times_.size(); ++i) {
      const std::optional<std::size_t> row = chunk.find_stray_word(times_[i]);
      if (row && names_a_total(chunk.text(*row, times_[i]))) throw total_in(chunk, *row, times_[i]);
    }
    constexpr std::size_t kRowsSeen = 20;
    if (!reads_last_ || chunk.rows() == 0) return {};
    Names cells;
    for (std::size_t row = chunk.rows() - std::min(chunk.rows(), kRowsSeen); row < chunk.rows();
         ++row)
      cells.push_back(chunk.text(row, last_));
    return [this, last = std::move(cells)] { note_last_cell(last); };
  }

  void add(const Batch& batch) override {
    if (seeks_totals_ && recipe_.has_counts()) add_counts(batch);
  }

  void end_file(Table& table, const Decoder& decoder) override {
    if (cut_cell_.empty() || !decoder.ends_abruptly()) return;
    table.ledger.warn("cut_short",
                      "{} may have been cut short: its last line has no end, and its last number, "
                      "{}, is far from the others of its column.",
                      name_in_quotes(decoder.name()), printable(cut_cell_));
  }

  void conclude(Table& table, Recipe& /*recipe*/) override {
    if (!first_total_.empty() && named_trials_ >= other_trials_ && other_trials_ > 0)
      throw InputError(table.locate(first_origin_, {total_column_}),
                       in_quotes(first_total_) + " marks rows that sum the others",
                       remedy(total_column_, first_total_));
    if (!seeks_totals_ || !recipe_.has_counts()) return;
    constexpr double kFewestTrials = 100;
    for (const Submission& own : table.submissions) {
      const auto is_sum_of_rest = [&](Amount amount, std::size_t row) {
        const std::vector<double>& all = own.amounts[amount];
        return 2 * all[row] == std::reduce(all.begin(), all.end());
      };
      const std::size_t row =
          std::ranges::max_element(own.amounts[kTrials]) - own.amounts[kTrials].begin();
      if (own.size > 3 && own.amounts[kTrials][row] >= kFewestTrials &&
          is_sum_of_rest(kTrials, row) && is_sum_of_rest(kSuccesses, row))
        throw InputError(table.locate(own.origin(row)),
                         "this row's counts are the sums of all the others",
                         "If it is a total, delete it. If not, pass ⟦--allow total_row⟧.");
    }
  }

 private:
  static std::string remedy(const std::string& column, const std::string& cell) {
    return (column.empty() ? "Delete such rows"
                           : "Leave such rows out with " + option("where", column + "!=" + cell)) +
           ". If they are no totals, pass ⟦--allow total_row⟧.";
  }

  static ChunkError total_in(const Chunk& chunk, std::size_t row, std::size_t column) {
    const std::string cell = chunk.text(row, column);
    return {chunk.lines()[row], chunk.name(column),
            in_quotes(cell) + " marks a row that sums the others",
            remedy(chunk.name(column), cell)};
  }

  void add_counts(const Batch& batch) {
    std::vector<bool> is_named(batch.rows.size);
    CodedColumn coded;
    for (std::size_t column = 0; column <= last_; ++column) {
      if (batch.chunk.find_nested(column)) continue;
      batch.chunk.read_texts({&column, 1}, coded);
      for (Code code = 0; code < coded.cells.size() && coded.cells.size() > 1; ++code) {
        const std::string_view cell = coded.cells[code];
        if (cell.empty() || is_digit(cell.back()) || !names_a_total(cell)) continue;
        for (std::size_t row = 0; row < is_named.size(); ++row)
          is_named[row] = is_named[row] || coded.codes[row] == code;
        if (!first_total_.empty()) continue;
        first_total_ = cell;
        total_column_ = batch.chunk.name(column);
        first_origin_ = batch.rows.origin(coded.first_row(code));
      }
    }
    for (std::size_t row = 0; row < is_named.size(); ++row) {
      if (batch.rows.outcomes[row] != kNoOutcome)
        (is_named[row] ? named_trials_ : other_trials_) += batch.rows.amounts[kTrials][row];
    }
  }

  /// Keeps it if it is shorter than those above it, and a third of the least of them.
  void note_last_cell(const Names& cells) {
    const std::string& cell = cells.back();
    const double number = std::abs(parse_number(cell).value_or(HUGE_VAL));
    if (cells.size() > 2) above_.clear();
    above_.insert(above_.end(), cells.begin(), cells.end() - 1);
    const auto is_far = [&](const std::string& other) {
      return other.size() > cell.size() && std::abs(parse_number(other).value_or(0)) > 3 * number;
    };
    cut_cell_ = above_.size() > 1 && std::ranges::all_of(above_, is_far) ? cell : "";
  }

  const Recipe& recipe_;
  bool seeks_totals_;
  Columns times_;  ///< And the first column, where a total has its name.
  std::size_t last_ = 0;
  bool reads_last_ = false;
  Names above_;
  std::string cut_cell_;
  // Of counts.
  double named_trials_ = 0;
  double other_trials_ = 0;
  std::string first_total_, total_column_;
  RowIndex first_origin_ = 0;
};

}  // namespace

std::unique_ptr<Lookout> look_for_stray_rows(const Recipe& recipe) {
  return std::make_unique<StrayRows>(recipe);
}

}  // namespace forecheck::reading
