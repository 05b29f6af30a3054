#include <fmt/core.h>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/shape/amounts/amounts.hpp"

// Long tables, with a row for each quantile or member.
namespace forecheck::reading {
namespace {

/// The rows of each forecast, which is one event at one time of issue.
Buckets parts_by_forecast(const Submission& own, Key issue_key) {
  const auto forecast_key = [&, &issued = own.keys[issue_key]](std::size_t row) {
    return std::uint64_t{own.keys[kEvent][row]} << 32U | (issued.empty() ? 0 : issued[row]);
  };
  std::unordered_map<std::uint64_t, RowIndex> numbers;
  RowList forecast_of(own.size);
  // A forecast's rows are usually together.
  for (std::size_t row = 0; row < own.size;) {
    const std::uint64_t key = forecast_key(row);
    const RowIndex number = numbers.try_emplace(key, numbers.size()).first->second;
    for (; row < own.size && forecast_key(row) == key; ++row) forecast_of[row] = number;
  }
  Buckets parts;
  parts.fill(forecast_of, numbers.size());
  return parts;
}

class PartGatherer {
 public:
  PartGatherer(const Table& table, const Recipe& recipe, Submission& own, AmountLedger& ledger)
      : table_(table), recipe_(recipe), own_(own), ledger_(ledger) {}

  Form gather() {
    if (form_.is_quantiles()) rank_levels();
    RowList firsts(parts_.size());
    std::vector<std::size_t> sizes(parts_.size());
    for (std::size_t i = 0; i < firsts.size(); ++i) {
      firsts[i] = settle_facts(parts_[i]);
      sizes[i] = sort_without_repeats(parts_[i]);
    }
    form_.width = form_.is_quantiles() ? choose_levels(sizes) : most_members(sizes);
    std::vector<Column<double>> forecasts = std::exchange(own_.forecasts, {});
    const bool is_matrix = is_laid_out();
    for (Column<double>& column : forecasts) {
      if (is_matrix) break;
      std::vector<double> numbers = large_vector(firsts.size() * form_.width, kNoForecast);
      for (std::size_t i = 0; i < firsts.size(); ++i) {
        for (std::size_t member = 0; const RowIndex row : parts_[i].first(sizes[i])) {
          const std::size_t slot = form_.is_quantiles() ? slots_[own_.keys[kPart][row]] : member++;
          if (slot < form_.width) numbers[i * form_.width + slot] = column[row];
        }
      }
      column = std::move(numbers);
    }
    own_.keys[kPart] = std::vector<Code>();
    own_.take(firsts);
    own_.forecasts = std::move(forecasts);
    return form_;
  }

 private:
  /// Replaces each row's code by the rank of its level, so that 0.1 and 0.10 are one.
  void rank_levels() {
    const Dictionary& cells = table_.keys[kPart];
    std::vector<Code>& codes = own_.keys[kPart];
    Renumbering number_of;
    for (std::size_t row = 0; row < own_.size; ++row) {
      const Code code = std::exchange(codes[row], number_of(codes[row]));
      if (codes[row] < levels_.size()) continue;
      const std::string cell(cells[code]);
      const std::optional<double> level = parse_level_or_extreme(cell);
      if (!level) {
        throw InputError(
            table_.locate(own_.origin(row), recipe_.keys[kPart]),
            in_quotes(cell) + " is not a quantile's level between 0 and 1",
            "Keep only the rows of quantiles, as with ⟦--where output_type=quantile⟧ or " +
                option("where", recipe_.keys[kPart].front() + "!=" + cell) +
                ". Write the level of 5% as 0.05.");
      }
      levels_.push_back(*level);
    }
    const std::vector<Code> ranks = sort_into_ranks(levels_);
    for (Code& code : codes) code = ranks[code];
  }

  /// Whether the rows, as they come, are each forecast's quantiles in order.
  [[nodiscard]] bool is_laid_out() {
    if (levels_.size() != form_.width || own_.size != parts_.size() * form_.width) return false;
    std::size_t misplaced = 0;
    for (std::size_t i = 0, row = 0; i < parts_.size(); ++i) {
      for (std::size_t slot = 0; const RowIndex own : parts_[i])
        misplaced |= (own ^ row++) | (own_.keys[kPart][own] ^ slot++);
    }
    return misplaced == 0;
  }

  /// Returns the row that will stand for all: the first that has an outcome.
  RowIndex settle_facts(std::span<const RowIndex> rows) {
    const auto has_outcome = [&](RowIndex row) { return own_.outcomes[row] != kNoOutcome; };
    const auto first = std::ranges::find_if(rows, has_outcome);
    if (first == rows.end()) return rows.front();
    for (const RowIndex row : rows) {
      if (!has_outcome(row) || same_facts(own_, *first, own_, row)) continue;
      table_.refuse_event(
          own_, row, "has rows that differ in outcome or weight",
          "Add the column that tells them apart to ⟦--event⟧, or correct the rows.");
    }
    return *first;
  }

  /// Returns how many rows are left.
  std::size_t sort_without_repeats(std::span<RowIndex> rows) {
    const std::vector<Code>& codes = own_.keys[kPart];
    const auto code_of = [&](RowIndex row) { return codes[row]; };
    if (std::ranges::adjacent_find(rows, std::greater_equal(), code_of) == rows.end())
      return rows.size();
    std::ranges::sort(rows, {}, [&](RowIndex row) { return std::pair(codes[row], row); });
    const std::size_t repeats =
        std::ranges::unique(rows, [&](RowIndex one, RowIndex other) {
          if (codes[one] != codes[other]) return false;
          if (same_forecasts(own_, one, other)) return true;
          table_.refuse_event(
              own_, other,
              form_.is_quantiles()
                  ? fmt::format("has two quantiles at the level {}", levels_[codes[one]])
                  : "has two values for the member " + in_quotes(table_.keys[kPart][codes[one]]),
              "Add the column that tells them apart to ⟦--event⟧, or name it as ⟦--forecaster⟧ or "
              "⟦--issued⟧.");
        }).size();
    ledger_.repeats += repeats;
    return rows.size() - repeats;
  }

  /// Those that most of its forecasts have. Returns how many.
  std::size_t choose_levels(std::span<const std::size_t> sizes) {
    std::vector<std::size_t> counts(levels_.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      for (const RowIndex row : parts_[i].first(sizes[i])) ++counts[own_.keys[kPart][row]];
    }
    for (std::size_t j = 0; j < counts.size(); ++j) {
      const bool is_usual = 2 * counts[j] > sizes.size() && levels_[j] > 0 && levels_[j] < 1;
      slots_.push_back(is_usual ? form_.levels.size() : SIZE_MAX);
      if (is_usual) form_.levels.push_back(levels_[j]);
      ledger_.at_odd_levels += is_usual ? 0 : counts[j];
    }
    if (!form_.levels.empty()) return form_.levels.size();
    table_.refuse_event(own_, 0, "and the others have no level in common",
                        "Check that ⟦--event⟧ does not tell a forecast's levels apart, and that "
                        "⟦--quantile-level⟧ names the column of levels.");
  }

  [[nodiscard]] std::size_t most_members(std::span<const std::size_t> sizes) {
    constexpr std::size_t kMostGapsForEachMember = 32;
    const auto largest = std::ranges::max_element(sizes);
    if (*largest * sizes.size() <= kMostGapsForEachMember * own_.size + kChunkRows) return *largest;
    table_.refuse_event(
        own_, parts_[largest - sizes.begin()].front(),
        fmt::format("has {} members, far more than the others", with_commas(*largest)),
        "If it is several events, add the column that tells them apart to ⟦--event⟧.");
  }

  const Table& table_;
  const Recipe& recipe_;
  Submission& own_;
  AmountLedger& ledger_;
  Form form_ = *recipe_.formulas.front().form;
  Buckets parts_ = parts_by_forecast(own_, recipe_.issue_key());
  std::vector<double> levels_;
  std::vector<std::size_t> slots_;  ///< For each of those, its place in the form.
};

}  // namespace

Form gather_parts(const Table& table, const Recipe& recipe, Submission& own, AmountLedger& ledger) {
  return PartGatherer(table, recipe, own, ledger).gather();
}

}  // namespace forecheck::reading
