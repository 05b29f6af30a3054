#include "forecheck/shape/amounts/amounts.hpp"

#include <fmt/core.h>

#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::reading {
namespace {

/// Checks the forecasts of one formula of one submission.
class FormChecker {
 public:
  /// `places` has each row's place among the forecasts.
  FormChecker(const Table& table, const Recipe& recipe, const Submission& own, std::size_t formula,
              Form form, Column<double> places)
      : table_(table),
        recipe_(recipe),
        own_(own),
        formula_(recipe.formulas[formula]),
        stated_{std::move(form),
                formula_.matrix.empty() ? own.forecasts[formula] : formula_.matrix},
        places_(std::move(places)) {}

  std::optional<Location> first_endless;  ///< Of a quantile that is infinite.
  RowList gaps;                           ///< Rows with no forecast.

  /// Returns the forecasts, and their places with the gaps marked.
  std::pair<std::shared_ptr<const AmountForecasts>, Column<double>> check(AmountLedger& ledger) {
    const Form& form = stated_.form;
    const bool is_bounded = std::max(rule_.floor, rule_.least) > -HUGE_VAL || rule_.most < HUGE_VAL;
    const bool is_altered =
        !form.is_distribution() && (is_bounded || form.transform != Transform::kNone);
    stated_.is_unchecked = recipe_.trusts_matrices && !formula_.matrix.empty() && form.width > 1 &&
                           !is_altered && goes_straight_to_scores();
    if (!stated_.is_unchecked) inspect_all(ledger);
    if (!crossed_.empty() || first_endless || is_altered) mend(ledger);
    return {std::make_shared<const AmountForecasts>(std::move(stated_)), std::move(places_)};
  }

 private:
  /// No other stage reads its numbers, or leaves it out.
  [[nodiscard]] bool goes_straight_to_scores() const {
    return recipe_.baseline.as<std::monostate>() != nullptr && rule_.cuts.cuts.empty() &&
           !recipe_.has(kEvent) && recipe_.truth.empty() && recipe_.by.empty() &&
           !recipe_.is_long() && recipe_.min_rows == 0;
  }

  void inspect_all(AmountLedger& ledger) {
    std::vector<RowList> doubtful(own_.size / kChunkRows + 1);
    parallel_ranges(own_.size, [&](std::size_t first, std::size_t end) {
      for (auto row = static_cast<RowIndex>(first); row < end; ++row) {
        if (!is_plainly_sound(numbers_of(row))) doubtful[first / kChunkRows].push_back(row);
      }
    });
    for (const RowList& rows : doubtful) {
      for (const RowIndex row : rows) inspect(row, ledger);
    }
    if (gaps.empty()) return;
    std::vector<double> places(places_.begin(), places_.end());
    for (const RowIndex row : gaps) places[row] = kNoForecast;
    places_ = std::move(places);
  }

  [[nodiscard]] std::span<const double> numbers_of(RowIndex row) const {
    return stated_.at(static_cast<std::size_t>(places_[row]));
  }

  [[nodiscard]] bool takes_negatives() const {
    return rule_.transform == Transform::kNone || std::max(rule_.floor, rule_.least) >= 0;
  }

  [[nodiscard]] bool is_plainly_sound(std::span<const double> numbers) const {
    const Form& form = stated_.form;
    if (form.is_distribution()) return !first_bad_parameter(numbers);
    const double least = takes_negatives() ? -kLargestAmount : 0;
    constexpr std::size_t kAhead = 512;
    for (std::size_t j = 0; j < numbers.size(); j += 8) __builtin_prefetch(&numbers[j] + kAhead);
    if (form.is_ensemble() && least < 0)
      return !find_rare(numbers, [](double x) { return !(std::abs(x) <= kLargestAmount); });
    if (form.is_ensemble())
      return !find_rare(numbers, [](double x) { return !(x >= 0) || x > kLargestAmount; });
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
    if (type == Form::Type::kGamma && (numbers[0] < 1e-6 || numbers[0] > kLargestCount))
      return {{0, "a shape from 10^-6 to 10^9"}};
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

  /// Returns how many are missing.
  std::size_t check_numbers(RowIndex row, std::span<const double> numbers) {
    const Form& form = stated_.form;
    std::size_t missing = 0;
    for (std::size_t j = 0; j < numbers.size(); ++j) {
      missing += std::isnan(numbers[j]) ? 1 : 0;
      if (std::isinf(numbers[j]) && form.is_quantiles()) {
        if (!first_endless) first_endless = place_of(row, j);
      } else if (std::abs(numbers[j]) > kLargestAmount) {
        throw InputError(place_of(row, j), fmt::format("{} is too large to score", numbers[j]),
                         "Correct it, or leave it empty.");
      }
      if (numbers[j] < 0 && !takes_negatives() && !form.is_distribution())
        refuse_negative(place_of(row, j), numbers[j]);
    }
    return missing;
  }

  void inspect(RowIndex row, AmountLedger& ledger) {
    const Form& form = stated_.form;
    const std::span<const double> numbers = numbers_of(row);
    const std::size_t missing = check_numbers(row, numbers);
    if (missing > 0 && missing < numbers.size() && form.is_ensemble()) {
      ledger.missing_members += missing;
      ++ledger.short_ensembles;
    } else if (missing > 0) {
      gaps.push_back(row);
      ledger.incomplete +=
          missing < (form.is_distribution() ? formula_.sums.size() : form.width) ? 1 : 0;
    } else if (form.is_distribution()) {
      refuse_parameter(row, numbers);
    } else if (form.is_quantiles() && !std::ranges::is_sorted(numbers)) {
      if (!recipe_.sorts_quantiles) refuse_crossing(row, numbers);
      crossed_.push_back(places_[row]);
      ++ledger.sorted;
    }
  }

  [[noreturn]] void refuse_negative(const Location& place, double amount) const {
    throw InputError(
        place,
        fmt::format("{} is negative, and ⟦--transform {}⟧ is for amounts of 0 or more", amount,
                    stated_.form.transform == Transform::kSqrt ? "sqrt" : "log1p"),
        "To raise such forecasts to 0, pass ⟦--floor 0⟧.");
  }

  [[noreturn]] void refuse_parameter(RowIndex row, std::span<const double> numbers) const {
    const auto [slot, wanted] = first_bad_parameter(numbers).value();
    const Location place = place_of(row, slot);
    const std::string problem = fmt::format("{} is not {}", numbers[slot], wanted);
    if (place.column.empty()) throw InputError("in ⟦--distribution⟧, " + problem, "Correct it.");
    throw InputError(place, problem,
                     slot == 0 && stated_.form.type >= Form::Type::kPoisson && numbers[0] > 0
                         ? "So large a count is as good as normal: name a normal distribution."
                         : "Check that the parameters are not swapped. To leave this forecast out, "
                           "empty the cell.");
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
  void mend(AmountLedger& ledger) {
    std::vector<double> numbers = large_vector<double>(stated_.numbers.size());
    const double least = std::max({rule_.floor, rule_.least, -kLargestAmount});
    parallel_ranges(numbers.size(), [&](std::size_t i, std::size_t end) {
      std::uint64_t raised = 0;
      for (; i < end; ++i) {
        const double held = std::clamp(stated_.numbers[i], least, rule_.most);
        raised += stated_.numbers[i] < rule_.floor ? 1 : 0;
        numbers[i] = std::min(transformed(held, rule_.transform), kLargestAmount);
      }
      ledger.raised += raised;
    });
    const std::size_t width = stated_.form.width;
    for (const double place : crossed_)
      std::ranges::sort(std::span(numbers).subspan(static_cast<std::size_t>(place) * width, width));
    stated_.numbers = std::move(numbers);
  }

  const Table& table_;
  const Recipe& recipe_;
  const Amounts& rule_ = *recipe_.outcome_rule.as<Amounts>();
  const Submission& own_;
  const Formula& formula_;
  AmountForecasts stated_;
  Column<double> places_;
  std::vector<double> crossed_;
};

/// Returns where its first infinite quantile is.
std::optional<Location> store_submission(const Table& table, const Recipe& recipe, Submission& own,
                                         AmountLedger& counts) {
  std::optional<Location> endless;
  std::optional<Form> form;
  if (recipe.has(kPart)) form = gather_parts(table, recipe, own, counts);
  Column<double> in_order;
  own.all_uncertain = true;
  for (std::size_t k = 0; k < own.forecasts.size(); ++k) {
    const bool is_lent = !recipe.formulas[k].matrix.empty();
    if (!is_lent && in_order.empty()) {
      std::vector<double> places = large_vector<double>(own.size);
      std::iota(places.begin(), places.end(), 0.0);
      in_order = std::move(places);
    }
    FormChecker checker(table, recipe, own, k, form.value_or(*recipe.formulas[k].form),
                        is_lent ? own.forecasts[k] : in_order);
    std::tie(own.stated.emplace_back(), own.forecasts[k]) = checker.check(counts);
    if (!endless) endless = checker.first_endless;
    own.all_uncertain = own.all_uncertain && checker.gaps.empty();
  }
  own.width = 1;
  own.amounts[kValue].resize(own.size);  // For a file of outcomes to fill, if there is one.
  return endless;
}

}  // namespace

void read_stated(const Chunk& chunk, const std::vector<Columns>& sums, const Formula& formula,
                 std::vector<double>& out) {
  const std::size_t width = formula.width();
  const bool may_be_endless =
      formula.form->is_quantiles() && !formula.form->is_point && formula.matrix.empty();
  const Unit unit = may_be_endless ? Unit::kQuantile : Unit::kAmount;
  if (width == 1 && sums.size() == 1 && !formula.is_negated) {
    chunk.read_numbers(sums[0][0], unit, out);
    return;
  }
  out.resize(chunk.rows() * width);
  std::vector<double> column;
  for (std::size_t slot = 0, next = 0; slot < width; ++slot) {
    if (formula.fixed.empty() || std::isnan(formula.fixed[slot])) {
      chunk.read_numbers(sums[next++][0], unit, column);
    } else {
      column.assign(chunk.rows(), formula.fixed[slot]);
    }
    for (std::size_t row = 0; row < column.size(); ++row)
      out[row * width + slot] = formula.is_negated ? -column[row] : column[row];
  }
}

void read_amounts(const Chunk& chunk, std::size_t column, const Amounts& rule, Rows& rows) {
  std::vector<double>& amounts = rows.amounts[kValue];
  chunk.read_numbers(column, Unit::kAmount, amounts);
  if (const auto bad = find_rare(amounts, [](double y) { return std::abs(y) > kLargestAmount; }))
    chunk.refuse_cell(*bad, column, "is too large to score", "Correct it, or leave it empty.");
  std::ranges::transform(amounts, rows.outcomes.begin(),
                         [](double y) { return std::isnan(y) ? kNoOutcome : Outcome{0}; });
  if (rule.least > -HUGE_VAL || rule.most < HUGE_VAL) {
    for (double& amount : amounts) amount = std::clamp(amount, rule.least, rule.most);
  }
  if (rule.transform == Transform::kNone) return;
  if (const auto bad = find_rare(amounts, [](double y) { return y < 0; })) {
    chunk.refuse_cell(*bad, column, "is negative, and ⟦--transform⟧ is for amounts of 0 or more",
                      "Correct it or, to take all that is below 0 as 0, pass ⟦--above 0⟧.");
  }
  for (double& amount : amounts) amount = transformed(amount, rule.transform);
}

void store_amounts(Table& table, const Recipe& recipe) {
  AmountLedger counts;
  std::vector<std::optional<Location>> endless(table.submissions.size());
  parallel_for(table.submissions.size(), [&](std::size_t i) {
    endless[i] = store_submission(table, recipe, table.submissions[i], counts);
  });
  Ledger& ledger = table.ledger;
  ledger.count("repeated_parts", "Left out {} that repeated a quantile or a member.",
               counts.repeats);
  ledger.count("odd_levels",
               "Left out {} at levels that the same forecaster mostly "
               "did not give, or at 0 or 1.",
               counts.at_odd_levels, "quantile");
  ledger.count("quantiles_sorted", "Sorted the quantiles of {}, which crossed.", counts.sorted,
               "forecast");
  if (counts.incomplete > 0)
    ledger.warn("incomplete_forecasts", "Dropped {} that lacked a quantile or a parameter.",
                count_of(counts.incomplete, "forecast"));
  if (counts.missing_members > 0) {
    ledger.note("missing_members",
                "{} {} missing, from {}. Each ensemble is judged by the members that it has.",
                count_of(counts.missing_members, "member"),
                counts.missing_members == 1 ? "is" : "are",
                count_of(counts.short_ensembles, "ensemble"));
  }
  const auto& [transform, floor, least, most, cuts] = *recipe.outcome_rule.as<Amounts>();
  if (const auto first =
          std::ranges::find_if(endless, [](const auto& one) { return one.has_value(); });
      first != endless.end())
    ledger.warn("endless_interval",
                "An interval that is infinite has an infinite score. The first is in {}.",
                describe(**first));
  if (counts.raised > 0)
    ledger.note("raised", "⟦--floor⟧ raised {} to {}.", count_of(counts.raised, "value"), floor);
  if (least > -HUGE_VAL || most < HUGE_VAL)
    ledger.note("threshold_weighted",
                "Forecasts and outcomes are held between {} and {}, so the scores are weighted to "
                "that range.",
                least, most);
  if (transform != Transform::kNone)
    ledger.note("transformed", "Forecasts and outcomes are judged as {}.",
                transform == Transform::kSqrt ? "square roots" : "ln(1 + amount)");
}

Form commonest_quantiles(std::span<const Submission> group) {
  std::map<std::vector<double>, std::size_t> counts;
  const Form* commonest = nullptr;
  for (const Submission& own : group) {
    for (const std::shared_ptr<const AmountForecasts>& stated : own.stated) {
      if (!stated->form.is_quantiles()) continue;
      const std::size_t count = ++counts[stated->form.levels];
      if (commonest == nullptr || count > counts[commonest->levels]) commonest = &stated->form;
    }
  }
  if (commonest != nullptr) return *commonest;
  throw InputError(
      "⟦--crowd⟧ takes the median of probabilities or of quantiles, and these are neither",
      "Name one of the forecasters as the ⟦--baseline⟧.");
}

Column<double> at_levels(const AmountForecasts& stated, const Form& wanted) {
  const std::vector<double>& levels = stated.form.levels;
  if (levels == wanted.levels) return stated.numbers;
  std::vector<std::size_t> slots;
  for (const double level : wanted.levels) {
    const auto found = std::ranges::lower_bound(levels, level - kLevelTie);
    if (found == levels.end() || *found > level + kLevelTie) return {};
    slots.push_back(found - levels.begin());
  }
  std::vector<double> numbers;
  for (std::size_t first = 0; first < stated.numbers.size(); first += levels.size()) {
    for (const std::size_t slot : slots) numbers.push_back(stated.numbers[first + slot]);
  }
  return numbers;
}

void hand_over_amounts(std::vector<double> outcomes, Panel& panel) {
  const auto places_in = [](const Column<double>& cells) {
    std::vector<RowIndex> places = large_vector<RowIndex>(cells.size());
    parallel_ranges(cells.size(), [&](std::size_t i, std::size_t end) {
      // A NaN becomes -1, which is kNoRow, in a way that vectorises.
      std::transform(&cells[i], cells.data() + end, &places[i],
                     [](double cell) { return static_cast<std::int32_t>(std::max(-1.0, cell)); });
    });
    return places;
  };
  panel.amounts = std::move(outcomes);
  for (ForecastColumn& column : panel.forecasters) {
    column.amounts.places = places_in(std::exchange(column.forecasts, {}));
    column.baseline_amounts.places = places_in(std::exchange(column.baseline, {}));
  }
}

}  // namespace forecheck::reading
