#include <fmt/format.h>

#include <unordered_set>

#include "forecheck/shape/amounts/amounts.hpp"
#include "forecheck/shape/recipe/recipe.hpp"

namespace forecheck::reading {
namespace {

bool is_sum_of_columns(std::string_view text, const Header& header) {
  return !text.empty() && header.has_all(header.items(text, '+'));
}

Formula formula_of_sum(const std::string& sum, const Header& header) {
  const Names columns = header.columns(sum, '+');
  if (columns.empty()) throw InputError("a list of columns has an empty item", "Remove its comma.");
  return {columns.size() == 1 ? columns.front() : sum, {columns}};
}

Formula constant_formula(const std::string& text, bool percent) {
  const bool has_percent_sign = text.ends_with('%');
  const double number =
      parse_number(text.substr(0, text.size() - (has_percent_sign ? 1 : 0))).value_or(-1);
  if (percent && !has_percent_sign && 0 < number && number <= 1) {
    throw InputError(fmt::format("with ⟦--percent⟧, ⟦--constant {0}⟧ could be {0} or {0}%", number),
                     "End it with a percent sign, as in ⟦--constant 50%⟧.");
  }
  const double probability = has_percent_sign || percent ? number / 100 : number;
  if (probability < 0 || probability > 1) {
    throw InputError(fmt::format("⟦--constant⟧ {} is not a probability", in_quotes(text)),
                     "Give a number between 0 and 1, or a percentage such as 51%.");
  }
  return {.name = "constant " + text, .constant = probability};
}

/// The equals sign that ends the label in LABEL=COLUMNS; a label such as <=5 may hold another.
std::size_t end_of_label(std::string_view item, const Header& header) {
  for (std::size_t at = item.find('='); at != std::string::npos; at = item.find('=', at + 1)) {
    if (is_sum_of_columns(trimmed(item.substr(at + 1)), header)) return at;
  }
  return header.has(item) ? std::string::npos : item.rfind('=');
}

void check_labels(const Names& labels, const char* given_by) {
  if (labels.size() < 2 || labels.size() > kMaxClassesInRecord) {
    throw InputError(fmt::format("{} lists {}", given_by, count_of(labels.size(), "label")),
                     fmt::format("List from 2 to {} categories, with commas between.",
                                 with_commas(kMaxClassesInRecord)));
  }
  const LabelIndex index(labels);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].empty() || index.find(labels[i]) != i) {
      throw InputError(
          fmt::format("{} has an empty or repeated label, {}", given_by, in_quotes(labels[i])),
          "Give each category its own label.");
    }
  }
}

void add_categorical_formula(std::string_view list, const Header& header, Recipe& recipe) {
  Formula formula;
  if (const std::size_t colon = list.find(':'); colon < list.find_first_of("=,")) {
    formula.name = trimmed(list.substr(0, colon));
    list.remove_prefix(colon + 1);
  }
  const auto is_item = [&](std::string_view item) {
    return is_sum_of_columns(item.substr(item.find('=') + 1), header) &&
           item.find('=') < item.find(',');
  };
  Names labels;
  Names sums;
  for (const std::string_view item : split_list(list, ',', is_item)) {
    const std::size_t sign = end_of_label(item, header);
    labels.emplace_back(trimmed(item.substr(0, sign)));
    sums.emplace_back(trimmed(sign == std::string::npos ? item : item.substr(sign + 1)));
  }
  check_labels(labels, "⟦--categories⟧");
  if (recipe.labels.empty()) recipe.labels = labels;
  const LabelIndex index(labels);
  std::unordered_set<std::size_t> bound;
  for (const std::string& label : recipe.labels) {
    const std::optional<std::size_t> found = index.find(label);
    if (!found || !bound.insert(*found).second || labels.size() != recipe.labels.size()) {
      throw InputError(fmt::format("one ⟦--categories⟧ has the labels {}, and another {}",
                                   quoted_list(recipe.labels), quoted_list(labels)),
                       "Give every forecaster the same categories.");
    }
    formula.sums.push_back(formula_of_sum(sums[*found], header).sums.front());
  }
  if (formula.name.empty()) formula.name = default_name(sums);
  recipe.formulas.push_back(std::move(formula));
}

/// Thresholds make the outcomes 0, 1, 2..., so labels that say just that bind by name.
void sort_numbered_labels(Recipe& recipe) {
  RowList places;
  for (std::size_t i = 0; i < recipe.labels.size(); ++i) {
    const std::optional<std::size_t> found = find_label(recipe.labels, std::to_string(i));
    if (!found) return;
    places.push_back(static_cast<RowIndex>(*found));
  }
  recipe.labels = gathered(recipe.labels, 1, places);
  for (Formula& formula : recipe.formulas) {
    if (formula.sums.size() > 1) formula.sums = gathered(formula.sums, 1, places);
  }
}

/// The odds on each category, in the forecasts' order, or a lone column.
void add_market(Recipe& recipe, const Names& columns) {
  const std::size_t wanted = recipe.forecasts.as<CategoryColumns>() ? recipe.labels.size() : 1;
  if (columns.size() != wanted) {
    throw InputError(
        fmt::format("⟦--baseline-odds⟧ names {}, but each forecast has {}",
                    count_of(columns.size(), "column"), wanted),
        "Name the odds on the event or, with ⟦--categories⟧, on each category in the same order.");
  }
  Formula market{.name = default_name(columns), .only_baseline = true, .is_market = true};
  for (const std::string& column : columns) market.sums.push_back({column});
  if (std::ranges::count(recipe.formulas, market.name, &Formula::name) > 0) market.name += " odds";
  recipe.baseline_formula = recipe.formulas.size();
  recipe.formulas.push_back(std::move(market));
}

void add_sums(Recipe& recipe, const Header& header) {
  const auto is_sum = [&](std::string_view text) { return is_sum_of_columns(text, header); };
  for (const std::string& list : recipe.named.forecasts) {
    for (const std::string& sum : split_list(list, ',', is_sum))
      recipe.formulas.push_back(formula_of_sum(sum, header));
  }
}

// There is one of these for each ForecastShape. Those for amounts are in their own folder.

void add_shape(const Probabilities& shape, Recipe& recipe, const Header& header) {
  add_sums(recipe, header);
  for (const std::string& text : shape.constants)
    recipe.formulas.push_back(constant_formula(text, recipe.scale == Scale::kPercent));
}

void add_shape(const CategoryColumns& shape, Recipe& recipe, const Header& header) {
  for (const std::string& list : shape.lists) add_categorical_formula(list, header, recipe);
}

void add_shape(const CategoryRows& /*shape*/, Recipe& recipe, const Header& header) {
  add_sums(recipe, header);
  if (!recipe.labels.empty()) check_labels(recipe.labels, "⟦--order⟧");
}

}  // namespace

std::string default_name(const Names& columns) {
  std::string start = columns.front();
  for (const std::string& name : columns)
    start.erase(std::ranges::mismatch(start, name).in1, start.end());
  // Bytes beyond ASCII go too, as the cut may have fallen inside a character.
  const auto dangles = [](char c) {
    return c == '_' || c == '.' || static_cast<signed char>(c) <= ' ';
  };
  while (!start.empty() && dangles(start.back())) start.pop_back();
  constexpr std::size_t kMostListed = 12;
  if (start.size() >= 2) return start;
  return columns.size() > kMostListed ? columns.front() + " to " + columns.back()
                                      : join(columns, ",");
}

void add_formulas(Recipe& recipe, const Header& header) {
  std::visit([&](const auto& shape) { add_shape(shape, recipe, header); }, recipe.forecasts);
  std::unordered_set<std::string> names;
  for (const Formula& formula : recipe.formulas) {
    if (names.insert(formula.name).second) continue;
    throw InputError(
        "two forecasters are named " + in_quotes(formula.name),
        formula.form ? "Start each with a name of its own, as in ⟦--quantiles new:0.05=lo,0.95=hi⟧."
                     : "Give each once. ⟦--categories⟧ may start with a name: NAME:A=colA,B=colB.");
  }
}

void add_baseline(Recipe& recipe, const Header& header) {
  if (const auto* market = recipe.baseline.as<Market>())
    add_market(recipe, header.columns(market->columns));
  if (!recipe.baseline.as<Rival>()) return;
  const std::string& wanted = recipe.baseline.as<Rival>()->name;
  auto found = std::ranges::find(recipe.formulas, wanted, &Formula::name);
  if (found == recipe.formulas.end() && recipe.has_naive_baseline()) return;
  if (found == recipe.formulas.end() && !header.has(wanted)) {
    found = std::ranges::find_if(recipe.formulas, [&](const Formula& formula) {
      return loose_name(formula.name) == loose_name(wanted) || formula.name == "constant " + wanted;
    });
  }
  const bool may_be_column = recipe.is_binary() || recipe.forecasts.as<CategoryRows>();
  if (found == recipe.formulas.end() && may_be_column && is_sum_of_columns(wanted, header)) {
    Formula column = formula_of_sum(wanted, header);
    column.only_baseline = true;
    found = std::ranges::find(recipe.formulas, column.name, &Formula::name);
    if (found == recipe.formulas.end()) found = recipe.formulas.insert(found, std::move(column));
  }
  if (found != recipe.formulas.end()) recipe.baseline_formula = found - recipe.formulas.begin();
}

void match_classes(Recipe& recipe) {
  OutcomeRule& rule = recipe.outcome_rule;
  const auto* const thresholds = rule.as<Thresholds>();
  if (thresholds != nullptr) sort_numbered_labels(recipe);
  const std::size_t classes = recipe.is_binary() ? 2 : recipe.labels.size();
  const char* const remedy =
      "Name one category for each outcome, in order, with ⟦--categories⟧ or ⟦--order⟧.";
  if (thresholds != nullptr && thresholds->cuts.size() + 1 != classes) {
    throw InputError(fmt::format("⟦--thresholds⟧ makes {} outcomes, but the forecasts name {}",
                                 thresholds->cuts.size() + 1, classes),
                     remedy);
  }
  if (recipe.outcome.size() > 1 && !recipe.outcome_is_sum &&
      (recipe.outcome.size() != recipe.labels.size() || !rule.as<Labels>())) {
    throw InputError(fmt::format("⟦--outcome⟧ names {} columns, which must be one 0/1 column for "
                                 "each of as many categories",
                                 recipe.outcome.size()),
                     remedy);
  }
  if (const auto* always = rule.as<Always>(); always && !find_label(recipe.labels, always->label)) {
    throw InputError(fmt::format("⟦--always⟧ {} is none of the categories {}",
                                 in_quotes(always->label), quoted_list(recipe.labels)),
                     "Name the one that is listed as the winner.");
  }
  if (rule.as<Labels>() && recipe.outcome.size() > 1) rule = OneHot();
  if (rule.as<Labels>() && recipe.has(kCategory)) rule = NameOrMark();
}

}  // namespace forecheck::reading
