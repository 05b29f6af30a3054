#include "forecheck/shape/amounts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::reading {
namespace {

/// Squares of larger amounts would overflow. No measurement is so large.
constexpr double kLargestAmount = 1e100;

[[noreturn]] void refuse_negative(const Location& place, double amount, const Recipe& recipe) {
  throw InputError(
      place,
      fmt::format("{} is negative, and ⟦--transform {}⟧ is for amounts of 0 or more", amount,
                  recipe.options.transform),
      "Correct it, or drop such rows with " + option("where", place.column + ">=0") + ".");
}

/// Checks the forecasts of one formula of one submission.
class Stower {
 public:
  Stower(const Table& table, const Recipe& recipe, const Submission& own, std::size_t formula,
         Form form)
      : table_(table),
        recipe_(recipe),
        own_(own),
        formula_(recipe.formulas[formula]),
        stated_{std::move(form),
                formula_.matrix.empty() ? own.forecasts[formula] : formula_.matrix},
        places_(large_vector<double>(own.size)) {
    for (std::size_t row = 0; row < own.size; ++row)
      places_[row] =
          formula_.matrix.empty() ? static_cast<double>(row) : own.forecasts[formula][row];
  }

  std::pair<std::shared_ptr<const Stated>, std::vector<double>> stow(AmountLedger& ledger) && {
    struct Odd {
      RowList rows;
      void merge(const Odd& other) {
        rows.insert(rows.end(), other.rows.begin(), other.rows.end());
      }
    };
    const Odd odd = reduce_chunks(own_.size, kChunkRows / 4, [&](std::size_t row, std::size_t end) {
      Odd part;
      for (; row < end; ++row) {
        if (!is_plainly_sound(stated_.at(places_[row])))
          part.rows.push_back(static_cast<RowIndex>(row));
      }
      return part;
    });
    for (const RowIndex row : odd.rows) inspect(row, ledger);
    const Form& form = stated_.form;
    if (!crossed_.empty() || (form.transform != Transform::kNone && !form.is_distribution()))
      mend();
    return {std::make_shared<const Stated>(std::move(stated_)), std::move(places_)};
  }

 private:
  [[nodiscard]] bool is_plainly_sound(std::span<const double> numbers) const {
    const Form& form = stated_.form;
    if (form.is_distribution()) return !first_bad_parameter(numbers);
    const double least = form.transform == Transform::kNone ? -kLargestAmount : 0;
    if (form.is_ensemble())
      return !find_rare(numbers, [least](double x) { return !(x >= least) || x > kLargestAmount; });
    std::uint64_t falls = 0;  // As bits, since that is what vectorises.
    for (std::size_t j = 1; j < numbers.size(); ++j)
      falls |= std::bit_cast<std::uint64_t>(numbers[j] >= numbers[j - 1] ? 0.0 : 1.0);
    return falls == 0 && numbers.front() >= least && numbers.back() <= kLargestAmount;
  }

  /// Its index, and what it has to be.
  [[nodiscard]] std::optional<std::pair<std::size_t, const char*>> first_bad_parameter(
      std::span<const double> numbers) const {
    const Form::Type type = stated_.form.type;
    constexpr double kLargestCount = 1e9;
    constexpr double kWidestLognormal = 20;
    if (!(std::abs(numbers[0]) <= kLargestAmount)) return {{0, "a location"}};
    if (type >= Form::Type::kPoisson && (numbers[0] < 0 || numbers[0] > kLargestCount))
      return {{0, "the mean of a count, from 0 to 10^9"}};
    if (type == Form::Type::kLognormal && (numbers[0] > 200 || numbers[1] > kWidestLognormal))
      return {{numbers[0] > 200 ? 0 : 1, "on the scale of logarithms, as a lognormal's must be"}};
    const auto is_spread = [](double x) { return x >= 1 / kLargestAmount && x <= kLargestAmount; };
    if (numbers.size() > 1 && !is_spread(numbers[1]))
      return {{1, type == Form::Type::kNegativeBinomial ? "a size above 0" : "a spread above 0"}};
    if (numbers.size() > 2 && !(numbers[2] > 1))
      return {{2, "above 1, as degrees of freedom must be for the CRPS"}};
    return std::nullopt;
  }

  [[nodiscard]] Location place_of(RowIndex row, std::size_t slot) const {
    const std::vector<double>& fixed = formula_.fixed;
    if (!fixed.empty()) {
      if (!std::isnan(fixed[slot])) return {};
      slot =
          std::count_if(fixed.data(), fixed.data() + slot, [](double x) { return std::isnan(x); });
    }
    return table_.locate(own_.origin(row), formula_.sums[formula_.sums.size() > 1 ? slot : 0]);
  }

  void inspect(RowIndex row, AmountLedger& ledger) {
    const Form& form = stated_.form;
    const std::span<const double> numbers = stated_.at(places_[row]);
    std::size_t gaps = 0;
    for (std::size_t j = 0; j < numbers.size(); ++j) {
      gaps += std::isnan(numbers[j]) ? 1 : 0;
      if (std::abs(numbers[j]) > kLargestAmount) {
        throw InputError(place_of(row, j), fmt::format("{} is too large to score", numbers[j]),
                         "Correct it, or leave it empty: an endless interval has an endless loss.");
      }
      if (numbers[j] < 0 && form.transform != Transform::kNone && !form.is_distribution())
        refuse_negative(place_of(row, j), numbers[j], recipe_);
    }
    if (gaps > 0 && gaps < numbers.size() && form.is_ensemble()) {
      ledger.missing_members += gaps;
      ++ledger.short_ensembles;
    } else if (gaps > 0) {
      places_[row] = kNoForecast;
      ledger.incomplete +=
          gaps < (form.is_distribution() ? formula_.sums.size() : form.width) ? 1 : 0;
    } else if (form.is_distribution()) {
      refuse_parameter(row, numbers);
    } else if (form.is_quantiles()) {
      if (!recipe_.options.sort_quantiles) refuse_crossing(row, numbers);
      crossed_.push_back(places_[row]);
      ++ledger.sorted;
    }
  }

  [[noreturn]] void refuse_parameter(RowIndex row, std::span<const double> numbers) const {
    const auto [slot, wanted] = first_bad_parameter(numbers).value();
    const Location place = place_of(row, slot);
    const std::string problem = fmt::format("{} is not {}", numbers[slot], wanted);
    if (place.column.empty()) throw InputError("in ⟦--distribution⟧, " + problem, "Correct it.");
    throw InputError(place, problem,
                     "Check that the parameters are not swapped, or drop such rows with " +
                         option("where", place.column + (slot == 2 ? ">1" : ">0")) + ".");
  }

  [[noreturn]] void refuse_crossing(RowIndex row, std::span<const double> numbers) const {
    const std::size_t j = std::ranges::is_sorted_until(numbers) - numbers.begin();
    const std::vector<double>& levels = stated_.form.levels;
    throw InputError(place_of(row, j),
                     fmt::format("the quantiles {}cross: {} at the level {} is below {} at {}",
                                 recipe_.has(kPart) ? "of the forecast that starts here " : "",
                                 numbers[j], levels[j], numbers[j - 1], levels[j - 1]),
                     "Check that each level has its own column, or pass ⟦--sort-quantiles⟧ to put "
                     "them in order.");
  }

  /// The only copy of a matrix that is ever made.
  void mend() {
    std::vector<double> numbers = large_vector<double>(stated_.numbers.size());
    parallel_for((numbers.size() + kChunkRows - 1) / kChunkRows, [&](std::size_t chunk) {
      const std::size_t end = std::min(numbers.size(), (chunk + 1) * kChunkRows);
      for (std::size_t i = chunk * kChunkRows; i < end; ++i)
        numbers[i] = transformed(stated_.numbers[i], stated_.form.transform);
    });
    const std::size_t width = stated_.form.width;
    for (const double place : crossed_)
      std::ranges::sort(std::span(numbers).subspan(static_cast<std::size_t>(place) * width, width));
    stated_.numbers = std::move(numbers);
  }

  const Table& table_;
  const Recipe& recipe_;
  const Submission& own_;
  const Formula& formula_;
  Stated stated_;
  std::vector<double> places_;
  std::vector<double> crossed_;
};

void refuse_with_amounts(bool given, std::string_view name) {
  if (!given) return;
  throw InputError(
      fmt::format("⟦--{}⟧ is for probabilities, and these forecasts are of amounts", name),
      "Leave it out.");
}

void check_amount_values(const RecordOptions& options) {
  if (!options.transform.empty() && options.transform != "log1p" && options.transform != "sqrt") {
    throw InputError(fmt::format("⟦--transform⟧ {} is not known", in_quotes(options.transform)),
                     "Pass ⟦--transform log1p⟧ or ⟦--transform sqrt⟧.");
  }
  if (options.interval.empty() == options.coverage.has_value()) {
    throw InputError("⟦--interval⟧ and ⟦--coverage⟧ need each other",
                     "For a central 90% interval, pass ⟦--interval lo,hi⟧ ⟦--coverage 0.9⟧.");
  }
  const auto is_share = [](double share) { return 1e-6 <= share && share <= 1 - 1e-6; };
  if (options.coverage && !is_share(*options.coverage)) {
    throw InputError(fmt::format("⟦--coverage⟧ is {}", *options.coverage),
                     "Give a number between 0 and 1, such as 0.9 for a 90% interval.");
  }
}

}  // namespace

void check_amount_options(const RecordOptions& options) {
  check_amount_values(options);
  if (!names_amounts(options)) {
    if (options.transform.empty() && !options.sort_quantiles) return;
    throw InputError(
        fmt::format("⟦--{}⟧ is for forecasts of amounts",
                    options.sort_quantiles ? "sort-quantiles" : "transform"),
        "Name them with ⟦--quantiles⟧, ⟦--interval⟧, ⟦--members⟧ or ⟦--distribution⟧.");
  }
  refuse_with_amounts(!options.constant.empty(), "constant");
  refuse_with_amounts(!options.categories.empty(), "categories");
  refuse_with_amounts(!options.category.empty(), "category");
  refuse_with_amounts(!options.happened.empty(), "happened");
  refuse_with_amounts(!options.thresholds.empty(), "thresholds");
  refuse_with_amounts(!options.segment.empty() || options.segment_size, "segment");
  refuse_with_amounts(!options.successes.empty(), "successes");
  refuse_with_amounts(!options.cohort.empty(), "cohort");
  refuse_with_amounts(!options.always.empty(), "always");
  refuse_with_amounts(options.percent, "percent");
  refuse_with_amounts(options.odds, "odds");
  refuse_with_amounts(!options.baseline_odds.empty(), "baseline-odds");
  refuse_with_amounts(options.keep == "average", "keep average");
  refuse_with_amounts(options.top_label, "top-label");
  refuse_with_amounts(!options.predicted.empty(), "predicted");
  refuse_with_amounts(options.logprob, "logprob");

  const bool is_long = !options.quantile_level.empty() || !options.member.empty();
  const bool is_wide =
      !(options.quantiles.empty() && options.levels.empty() && options.interval.empty() &&
        options.members.empty() && options.distribution.empty());
  if (is_long && (is_wide || (!options.quantile_level.empty() && !options.member.empty()))) {
    throw InputError(
        "a table has either a row for each quantile, a row for each member, or neither",
        "Beside ⟦--quantile-level⟧ or ⟦--member⟧, name the values with ⟦--forecast⟧ alone.");
  }
  if (is_long && options.forecast.empty())
    throw InputError("the column of the forecasts' values is not named", "Pass ⟦--forecast COL⟧.");
  if (!is_long && options.levels.empty() && !options.forecast.empty()) {
    throw InputError(
        "⟦--forecast⟧ does not say what its numbers are, beside forecasts of amounts",
        "For a median, write ⟦--quantiles 0.5=COL⟧; for a single value, ⟦--members COL⟧.");
  }
}

void read_stated(const Chunk& chunk, const std::vector<Columns>& sums, const Formula& formula,
                 std::vector<double>& out) {
  const std::size_t width = formula.cells();
  if (width == 1 && sums.size() == 1) {
    chunk.read_numbers(sums[0][0], Unit::kAmount, out);
    return;
  }
  out.resize(chunk.rows() * width);
  std::vector<double> column;
  for (std::size_t slot = 0, next = 0; slot < width; ++slot) {
    if (formula.fixed.empty() || std::isnan(formula.fixed[slot])) {
      chunk.read_numbers(sums[next++][0], Unit::kAmount, column);
    } else {
      column.assign(chunk.rows(), formula.fixed[slot]);
    }
    for (std::size_t row = 0; row < column.size(); ++row) out[row * width + slot] = column[row];
  }
}

void read_amounts(const Chunk& chunk, std::size_t column, const Recipe& recipe, Rows& rows) {
  std::vector<double>& amounts = rows.amounts[kValue];
  chunk.read_numbers(column, Unit::kAmount, amounts);
  if (const auto bad = find_rare(amounts, [](double y) { return std::abs(y) > kLargestAmount; }))
    chunk.refuse_cell(*bad, column, "is too large to score", "Correct it, or leave it empty.");
  for (std::size_t row = 0; row < amounts.size(); ++row)
    rows.outcomes[row] = std::isnan(amounts[row]) ? kNoOutcome : 0;
  if (recipe.transform == Transform::kNone) return;
  if (const auto bad = find_rare(amounts, [](double y) { return y < 0; })) {
    chunk.refuse_cell(
        *bad, column, "is negative, and ⟦--transform⟧ is for amounts of 0 or more",
        "Correct it, or drop such rows with " + option("where", chunk.name(column) + ">=0") + ".");
  }
  for (double& amount : amounts) amount = transformed(amount, recipe.transform);
}

Table stow_amounts(Table table, const Recipe& recipe) {
  if (!recipe.is_amount()) return table;
  std::vector<AmountLedger> ledgers(table.submissions.size());
  parallel_for(ledgers.size(), [&](std::size_t i) {
    Submission& own = table.submissions[i];
    std::optional<Form> gathered_form;
    if (recipe.has(kPart)) gathered_form = gather_parts(table, recipe, own, ledgers[i]);
    for (std::size_t formula = 0; formula < own.forecasts.size(); ++formula) {
      auto [stated, places] = Stower(table, recipe, own, formula,
                                     gathered_form.value_or(*recipe.formulas[formula].form))
                                  .stow(ledgers[i]);
      own.stated.push_back(std::move(stated));
      own.forecasts[formula] = std::move(places);
    }
  });
  for (const AmountLedger& ledger : ledgers) table.ledger.of_amounts.merge(ledger);
  return table;
}

}  // namespace forecheck::reading
