#pragma once

#include <atomic>
#include <deque>

#include "forecheck/screen/key_sample.hpp"

namespace forecheck::reading {

/// Finds the time of issue and the series, where no option names them. The first rows rule out most
/// columns. The rest are kept whole and judged at the end, so the file may be sorted in any way.
class UnusedKeys final : public Lookout {
 public:
  UnusedKeys(const Recipe& recipe, const Header* truth) : recipe_(recipe), truth_(truth) {}

  void start_file(const Binding& columns) override;
  [[nodiscard]] Sequel look(const Chunk& chunk, const CodedColumn& submitters) override;

  /// Throws if two columns could be the time of issue.
  void conclude(Table& table, Recipe& recipe) override;

 private:
  /// A column, or several together, with a code for each row of the files.
  struct Candidate : CodedColumn {
    Names names;
    std::size_t column = 0;  ///< In the current file.
    bool in_event = false;
    bool is_dated = false;  ///< Going by its first values.

    [[nodiscard]] bool is_named_as(const Role& role) const { return role.is_usual(names[0]); }
    [[nodiscard]] bool is_plain_date() const { return loose_name(names[0]) == "date"; }
    [[nodiscard]] bool has_usual_name() const {
      return is_named_as(kIssuedRole) || is_named_as(kSeriesRole) || is_named_as(kLeadRole) ||
             is_plain_date();
    }
    [[nodiscard]] bool may_be_issue() const {
      return is_named_as(kIssuedRole) || is_plain_date() ||
             (is_dated && 2 * cells.size() <= codes.size());
    }
    /// Whether it stays a candidate whatever the first rows show.
    [[nodiscard]] bool is_expected() const { return in_event || has_usual_name(); }
  };
  using Candidates = std::vector<const Candidate*>;
  using Codes = std::vector<const std::vector<Code>*>;

  void add_batch(const std::vector<std::optional<CodedColumn>>& all, const Batch& batch);
  void add_cells(std::size_t index, const CodedColumn& read, const RowList& kept,
                 const MissingValues& missing);
  void add_row(const Rows& rows, std::size_t row, bool is_sampled);
  void drop(std::size_t index);
  void drop_by_first_rows(const Chunk& last);
  /// The combinations of values in the sampled rows.
  [[nodiscard]] std::size_t distinct(Codes columns, const Codes& more = {}) const;
  [[nodiscard]] bool is_fixed_in_each_event(const std::vector<Code>& codes) const;

  [[nodiscard]] const Candidate* find_issue(Table& table) const;
  /// Throws if a column that is named as a lead says that forecasts overlap.
  void refuse_unused_lead(const Table& table) const;
  /// Each column in turn is joined if it splits the values, and they still recur.
  [[nodiscard]] Candidate recurring(const Candidates& columns) const;
  /// Those that tell apart the events of a step, less twins: the dense ones, if there are any.
  /// Failing that, those that do so with the help of `leads`.
  [[nodiscard]] Candidates identifying(const Candidates& columns, Codes step,
                                       const Codes& leads) const;
  [[nodiscard]] bool is_dense(const Candidate& column) const;
  /// `rivals` takes the name of each column that would do.
  [[nodiscard]] Candidate find_series(Names& rivals) const;

  static constexpr std::size_t kSharedRowsPerTie = 20;  ///< A few rows may be doubled.
  const Recipe& recipe_;
  const Header* truth_;
  bool seeks_issue_ = recipe_.has(kTime) && !recipe_.is_named(kIssued) && recipe_.lead == 1 &&
                      (recipe_.for_verdicts() || recipe_.has(kEvent) || recipe_.wants_history());
  bool seeks_series_ = (recipe_.for_verdicts() || recipe_.wants_history()) &&
                       !recipe_.has(kSeries) && !recipe_.is_named(kSeries);
  bool is_listed_ = !seeks_issue_ && !seeks_series_;
  std::vector<Candidate> candidates_;
  std::deque<std::atomic<bool>> is_dropped_;  ///< Read beside other chunks.
  // By row, in the files' order. Without such a key, each row has a value of its own.
  std::vector<Code> submissions_, times_, issues_, events_, outcomes_;
  RowList lengths_;  ///< If each of those rows stands for a run of them.
  RowList sample_;
  Columns time_columns_;
};

}  // namespace forecheck::reading
