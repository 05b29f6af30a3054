#include <fmt/core.h>

#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/shape/amounts/amounts.hpp"

// Long tables, with a row for each quantile or member.
namespace forecheck::reading {
namespace {

/// Each row's forecast, which is one event at one time of issue. They are numbered as they come.
RowList forecasts_of_rows(const Submission& own, Key issue_key) {
  const std::vector<Code>& issued = own.keys[issue_key];
  std::unordered_map<std::uint64_t, RowIndex> numbers;
  auto last = numbers.end();  // An index column leaves a row for each of a forecast's lines.
  return tabulate(own.size, [&](RowIndex row) {
    const auto key =
        std::uint64_t{own.keys[kEvent][row]} << 32U | (issued.empty() ? 0 : issued[row]);
    if (row == 0 || last->first != key) last = numbers.try_emplace(key, numbers.size()).first;
    return last->second;
  });
}

bool is_inner_level(double level) { return level > 0 && level < 1; }

class PartGatherer {
 public:
  PartGatherer(const Table& table, const Recipe& recipe, Submission& own, AmountLedger& ledger)
      : table_(table), recipe_(recipe), own_(own), ledger_(ledger) {
    std::partial_sum(lengths_.begin(), lengths_.end(), starts_.begin() + 1);
  }

  Form gather() {
    const bool is_matrix = take_as_matrix();
    if (!is_matrix && form_.is_quantiles()) rank_levels(codes_);
    Buckets rows;
    rows.fill(forecast_of_, count_);
    const RowList firsts = tabulate(count_, [&](RowIndex i) { return settle_facts(rows[i]); });
    if (!is_matrix) lay_out();
    std::vector<Column<double>> forecasts = std::exchange(own_.forecasts, {});
    own_.take(firsts);
    own_.forecasts = std::move(forecasts);
    return form_;
  }

 private:
  /// The row that stands for a part, and how far below that its line is.
  [[nodiscard]] std::pair<RowIndex, RowIndex> place_of(std::size_t part) const {
    const auto row = std::ranges::upper_bound(starts_, part) - starts_.begin() - 1;
    return {row, part - starts_[row]};
  }

  /// True if the parts, as they come, are the same in each forecast, and in order.
  bool take_as_matrix() {
    const std::size_t width = codes_.size() / count_;
    for (std::size_t row = 0; row < own_.size; ++row) {
      if (starts_[row] < forecast_of_[row] * width ||
          starts_[row + 1] > (forecast_of_[row] + 1) * width)
        return false;
    }
    if (!std::equal(codes_.data() + width, codes_.data() + codes_.size(), codes_.data()))
      return false;
    std::vector<Code> first(codes_.data(), codes_.data() + width);
    if (form_.is_quantiles()) rank_levels(first);
    if (std::ranges::adjacent_find(first, std::greater_equal()) != first.end() ||
        !std::ranges::all_of(levels_, is_inner_level))
      return false;
    form_.width = width;
    form_.levels = levels_;
    return true;
  }

  void lay_out() {
    RowList forecasts(codes_.size());
    for (std::size_t row = 0; row < own_.size; ++row)
      std::fill_n(&forecasts[starts_[row]], lengths_[row], forecast_of_[row]);
    parts_.fill(forecasts, count_);
    const auto sizes =
        tabulate(count_, [&](RowIndex i) { return sort_without_repeats(parts_[i]); });
    form_.width = form_.is_quantiles() ? choose_levels(sizes) : most_members(sizes);
    for (Column<double>& column : own_.forecasts) {
      std::vector<double> numbers = large_vector(count_ * form_.width, kNoForecast);
      for (std::size_t i = 0; i < count_; ++i) {
        for (std::size_t member = 0; const RowIndex part : parts_[i].first(sizes[i])) {
          const std::size_t slot = form_.is_quantiles() ? slots_[codes_[part]] : member++;
          if (slot < form_.width) numbers[i * form_.width + slot] = column[part];
        }
      }
      column = std::move(numbers);
    }
  }

  /// Replaces each of the first parts' codes by the rank of its level, so that 0.1 and 0.10 are
  /// one.
  void rank_levels(std::vector<Code>& codes) {
    const Dictionary& cells = table_.keys[kPart];
    Renumbering number_of;
    levels_.clear();
    for (std::size_t part = 0; part < codes.size(); ++part) {
      const Code code = std::exchange(codes[part], number_of(codes[part]));
      if (codes[part] < levels_.size()) continue;
      const std::string cell(cells[code]);
      const std::optional<double> level = parse_level_or_extreme(cell);
      if (!level) {
        const auto [row, below] = place_of(part);
        throw InputError(
            table_.locate(own_.origin(row) + below, recipe_.keys[kPart]),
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

  /// Returns how many parts are left.
  std::size_t sort_without_repeats(std::span<RowIndex> parts) {
    const auto code_of = [&](RowIndex part) { return codes_[part]; };
    if (std::ranges::adjacent_find(parts, std::greater_equal(), code_of) == parts.end())
      return parts.size();
    std::ranges::sort(parts, {}, [&](RowIndex part) { return std::pair(codes_[part], part); });
    const std::size_t repeats =
        std::ranges::unique(parts, [&](RowIndex one, RowIndex other) {
          if (codes_[one] != codes_[other]) return false;
          if (same_forecasts(own_, one, other)) return true;
          const auto [row, below] = place_of(other);
          table_.refuse_event(
              own_, row,
              form_.is_quantiles()
                  ? fmt::format("has two quantiles at the level {}", levels_[codes_[one]])
                  : "has two values for the member " + in_quotes(table_.keys[kPart][codes_[one]]),
              "Add the column that tells them apart to ⟦--event⟧, or name it as ⟦--forecaster⟧ or "
              "⟦--issued⟧.",
              below);
        }).size();
    ledger_.repeats += repeats;
    return parts.size() - repeats;
  }

  /// Those that most of its forecasts have. Returns how many.
  std::size_t choose_levels(std::span<const std::size_t> sizes) {
    std::vector<std::size_t> counts(levels_.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      for (const RowIndex part : parts_[i].first(sizes[i])) ++counts[codes_[part]];
    }
    for (std::size_t j = 0; j < counts.size(); ++j) {
      const bool is_usual = 2 * counts[j] > sizes.size() && is_inner_level(levels_[j]);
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
    if (*largest * sizes.size() <= kMostGapsForEachMember * codes_.size() + kChunkRows)
      return *largest;
    table_.refuse_event(
        own_, place_of(parts_[largest - sizes.begin()].front()).first,
        fmt::format("has {} members, far more than the others", with_commas(*largest)),
        "If it is several events, add the column that tells them apart to ⟦--event⟧.");
  }

  const Table& table_;
  const Recipe& recipe_;
  Submission& own_;
  AmountLedger& ledger_;
  Form form_ = *recipe_.formulas.front().form;
  std::vector<Code> codes_ = std::exchange(own_.keys[kPart], {});
  RowList lengths_ = std::exchange(own_.keys[kParts], {});
  RowList starts_ = RowList(own_.size + 1);  ///< Of each row's parts.
  RowList forecast_of_ = forecasts_of_rows(own_, recipe_.issue_key());
  std::size_t count_ = std::ranges::max(forecast_of_) + 1;
  Buckets parts_;  ///< By forecast.
  std::vector<double> levels_;
  std::vector<std::size_t> slots_;  ///< For each of those, its place in the form.
};

}  // namespace

Form gather_parts(const Table& table, const Recipe& recipe, Submission& own, AmountLedger& ledger) {
  return PartGatherer(table, recipe, own, ledger).gather();
}

}  // namespace forecheck::reading
