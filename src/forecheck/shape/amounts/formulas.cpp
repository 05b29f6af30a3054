#include <fmt/core.h>
#include <fnmatch.h>

#include "forecheck/core/names.hpp"
#include "forecheck/shape/amounts/amounts.hpp"

namespace forecheck::reading {
namespace {

/// Takes off a leading NAME:, unless the colon is in a column's own name.
std::string take_name(std::string_view& list, const Header& header) {
  const std::size_t end = list.find_first_of("=,(");
  const std::size_t colon = list.find(':');
  if (colon >= end || header.has(list.substr(0, end))) return "";
  const std::string name(trimmed(list.substr(0, colon)));
  list.remove_prefix(colon + 1);
  return name;
}

/// The items of a list such as "0.05=lo,0.95=hi".
Names split_pairs(std::string_view list, const Header& header) {
  return split_list(list, ',', [&](std::string_view item) {
    return header.has(item.substr(item.find('=') + 1));
  });
}

Formula formula_for(std::string name, const Names& columns, Form form, std::string_view unnamed) {
  if (name.empty() && !columns.empty()) name = default_name(columns);
  if (name.empty() || (columns.size() > 1 && name == join(columns, ","))) name = unnamed;
  Formula formula{.name = std::move(name), .form = std::move(form)};
  for (const std::string& column : columns) formula.sums.push_back({column});
  return formula;
}

double require_quantile_level(std::string_view text, const char* given_by) {
  if (const std::optional<double> level = parse_level_or_extreme(text)) return *level;
  throw InputError(
      fmt::format("in {}, {} is not a level between 0 and 1", given_by, in_quotes(text)),
      "Write the 5% quantile's level as 0.05, as in ⟦--quantiles 0.05=lo,0.95=hi⟧.");
}

Formula quantile_formula(std::string name, const std::vector<double>& levels, const Names& columns,
                         std::string_view unnamed) {
  std::map<double, std::string> by_level;
  for (std::size_t j = 0; j < levels.size(); ++j) {
    if (by_level.emplace(levels[j], columns[j]).second) continue;
    throw InputError(fmt::format("the level {} is given twice", levels[j]),
                     "Give each quantile a level of its own.");
  }
  Form form{Form::Type::kQuantiles};
  Names rising;
  for (const auto& [level, column] : by_level) {
    if (level == 0 || level == 1) continue;
    form.levels.push_back(level);
    rising.push_back(column);
  }
  if (rising.empty())
    throw InputError("the levels 0 and 1 have no score", "Give some level between them.");
  form.width = rising.size();
  Formula formula = formula_for(std::move(name), rising, std::move(form), unnamed);
  formula.has_extreme_levels = rising.size() < by_level.size();
  return formula;
}

Formula point_formula(std::string name, const std::string& column) {
  return formula_for(std::move(name), {column}, {.levels = {0.5}, .is_point = true}, "");
}

Formula labelled_quantiles(std::string_view list, const Header& header, bool are_losses) {
  const char* const flag = are_losses ? "⟦--value-at-risk⟧" : "⟦--quantiles⟧";
  std::string name = take_name(list, header);
  std::vector<double> levels;
  Names columns;
  for (const std::string_view item : split_pairs(list, header)) {
    const std::size_t sign = item.find('=');
    const double level = require_quantile_level(item.substr(0, sign), flag);
    // Some say 99% of a value at risk, and some 1%.
    levels.push_back(are_losses && level > 0.5 ? tidy_level(1 - level) : level);
    columns.push_back(header.spelling(trimmed(item.substr(sign + 1))));
  }
  if (levels.empty()) require_quantile_level("", flag);
  Formula formula = quantile_formula(std::move(name), levels, columns, "quantiles");
  formula.is_negated = are_losses;
  return formula;
}

Formula interval_formula(std::string_view list, double coverage, const Header& header) {
  std::string name = take_name(list, header);
  const Names columns = header.columns(list);
  if (columns.size() != 2) {
    throw InputError(fmt::format("⟦--interval⟧ names {}", count_of(columns.size(), "column")),
                     "Name the lower end and the upper: ⟦--interval lo,hi⟧.");
  }
  return quantile_formula(std::move(name),
                          {tidy_level((1 - coverage) / 2), tidy_level((1 + coverage) / 2)}, columns,
                          "interval");
}

/// Empty unless the caller lent a matrix of that name.
std::optional<Formula> matrix_formula(std::string_view list, Form form, const Header& header) {
  const std::string name(list);
  if (!header.matrices.contains(name)) return std::nullopt;
  form.width = header.matrices.at(name).width;
  return Formula{
      .name = name, .sums = {{name}}, .form = form, .matrix = header.matrices.at(name).numbers};
}

/// Each matrix is a forecaster, and so is each run of as many columns as there are levels.
void add_levelled_forecasts(const std::string& list_of_levels, Recipe& recipe,
                            const Header& header) {
  std::vector<double> levels;
  for (const std::string_view text : split_at(list_of_levels, ','))
    levels.push_back(require_quantile_level(text, "⟦--levels⟧"));
  const auto mismatch = [&](std::size_t count) {
    return InputError(fmt::format("⟦--levels⟧ lists {}, but a forecast has {}",
                                  count_of(levels.size(), "level"), count_of(count, "column")),
                      "Give one level for each column of ⟦--forecast⟧, in the same order.");
  };
  Names columns;
  std::string name;
  for (std::string_view list : recipe.named.forecasts) {
    if (const auto matrix = matrix_formula(list, {.levels = levels}, header)) {
      if (matrix->form->width != levels.size()) throw mismatch(matrix->form->width);
      if (std::ranges::min(levels) == 0 || std::ranges::max(levels) == 1)
        throw InputError("the levels 0 and 1 have no score", "Leave those columns out.");
      if (std::ranges::adjacent_find(levels, std::greater_equal()) != levels.end())
        throw InputError("⟦--levels⟧ must rise", "Put them, and the matrix's columns, in order.");
      recipe.formulas.push_back(*matrix);
      continue;
    }
    if (columns.empty()) name = take_name(list, header);
    std::ranges::copy(header.columns(list), std::back_inserter(columns));
    if (columns.size() != levels.size()) continue;
    recipe.formulas.push_back(
        quantile_formula(name, levels, std::exchange(columns, {}), "quantiles"));
  }
  if (!columns.empty() || recipe.named.forecasts.empty()) throw mismatch(columns.size());
}

/// Of the columns that a pattern matched, where most differ only in their digits.
void warn_of_unlike_members(std::span<const std::string> columns, Diagnostics& diagnostics) {
  std::map<std::string, Names> by_letters;
  for (const std::string& column : columns) {
    std::string letters = folded(column);
    std::erase_if(letters, is_digit);
    by_letters[letters].push_back(column);
  }
  const auto usual =
      std::ranges::max_element(by_letters, {}, [](const auto& one) { return one.second.size(); });
  if (by_letters.size() == 1 || usual->second.size() < 2 ||
      2 * usual->second.size() <= columns.size())
    return;
  const std::string model = usual->second.front();
  by_letters.erase(usual);
  Names odd;
  for (const auto& [letters, names] : by_letters) odd.insert(odd.end(), names.begin(), names.end());
  diagnostics.warn("unlike_members",
                   "⟦--members⟧ also matches {}, whose name is unlike {} and the rest. If that is "
                   "no member, narrow the pattern: [0-9] is any one digit.",
                   names_in_quotes(odd), name_in_quotes(model));
}

Formula ensemble_formula(std::string_view list, const Header& header, Diagnostics& diagnostics) {
  if (auto matrix = matrix_formula(list, {Form::Type::kEnsemble}, header))
    return std::move(*matrix);
  std::string name = take_name(list, header);
  Names columns;
  for (const std::string& item : header.items(list)) {
    if (header.has(item) || item.find_first_of("*?[") == std::string::npos) {
      columns.push_back(header.spelling(item));
      continue;
    }
    const std::size_t before = columns.size();
    std::ranges::copy_if(header.names(), std::back_inserter(columns), [&](const std::string& own) {
      return fnmatch(item.c_str(), own.c_str(), FNM_CASEFOLD) == 0;
    });
    if (columns.size() > before) {
      warn_of_unlike_members(std::span(columns).subspan(before), diagnostics);
      continue;
    }
    throw InputError(Location{header.file()}, "no column matches " + in_quotes(item),
                     "In a pattern, * is any text and ? any one character. " + header.listing());
  }
  Names sorted = columns;
  std::ranges::sort(sorted);
  if (columns.empty() || std::ranges::adjacent_find(sorted) != sorted.end())
    throw InputError("⟦--members⟧ names no column, or one twice", "Name each member once.");
  return formula_for(std::move(name), columns, {Form::Type::kEnsemble, columns.size()}, "ensemble");
}

/// In each list of words, the first is the one that messages use.
struct LawSpelling {
  Form::Type type;
  std::string_view names;
  std::array<std::string_view, 3> parameters;
};

constexpr std::array<LawSpelling, 7> kLawSpellings = {{
    {Form::Type::kNormal, "normal gaussian norm", {"mean location loc mu", "sd scale sigma"}},
    {Form::Type::kLogistic, "logistic logis", {"location mean loc mu", "scale"}},
    {Form::Type::kLognormal, "lognormal lnorm", {"meanlog mu location", "sdlog sigma scale"}},
    {Form::Type::kStudent, "t student student_t", {"location mean loc mu", "scale", "df nu"}},
    {Form::Type::kGamma, "gamma", {"shape alpha", "rate beta"}},
    {Form::Type::kPoisson, "poisson pois", {"mean lambda rate mu"}},
    {Form::Type::kNegativeBinomial, "negative_binomial negbin nbinom", {"mean mu", "size"}},
}};

std::string usage_of(const LawSpelling& law) {
  Names parameters;
  for (const std::string_view words : law.parameters) {
    if (!words.empty()) parameters.push_back(std::string(split_at(words, ' ').front()) + "=COL");
  }
  return fmt::format("{}({})", split_at(law.names, ' ').front(), join(parameters, ", "));
}

const LawSpelling& law_in(std::string_view text) {
  const std::size_t open = text.find('(');
  Names usages;
  for (const LawSpelling& law : kLawSpellings) {
    if (open != std::string::npos && text.ends_with(')') &&
        is_among(loose_name(text.substr(0, open)), law.names))
      return law;
    usages.push_back(usage_of(law));
  }
  throw InputError(fmt::format("⟦--distribution⟧ {} is not known", in_quotes(text)),
                   "Give one of " + join(usages, ", ") + ".");
}

Formula law_formula(std::string_view text, const Header& header) {
  std::string name = take_name(text, header);
  text = trimmed(text);
  const LawSpelling& law = law_in(text);
  const auto refuse = [&](const std::string& fault) {
    return InputError(fmt::format("⟦--distribution⟧ {} {}", in_quotes(text), fault),
                      fmt::format("Write {}. A number may stand for a column, and floor=0 puts all "
                                  "that is below 0 on it.",
                                  usage_of(law)));
  };
  Form form{law.type, law.parameters.size() - std::ranges::count(law.parameters, "")};
  Names values(form.width);
  const std::size_t open = text.find('(');
  for (const std::string_view item :
       split_pairs(text.substr(open + 1, text.size() - open - 2), header)) {
    const std::size_t sign = item.find('=');
    if (sign == std::string::npos)
      throw refuse("does not say which parameter is " + in_quotes(item));
    const std::string key = loose_name(item.substr(0, sign));
    const std::string_view value = trimmed(item.substr(sign + 1));
    const std::size_t slot =
        std::ranges::find_if(law.parameters, [&](auto words) { return is_among(key, words); }) -
        law.parameters.begin();
    if (is_among(key, "floor") && parse_number(value)) {
      form.floor = *parse_number(value);
    } else if (slot < values.size() && values[slot].empty()) {
      values[slot] = value;
    } else {
      throw refuse("cannot take " + in_quotes(item));
    }
  }
  Names columns;
  std::vector<double> fixed;
  for (const std::string& value : values) {
    if (value.empty()) throw refuse("lacks a parameter");
    fixed.push_back(header.has(value) ? kNoForecast : parse_number(value).value_or(kNoForecast));
    if (std::isnan(fixed.back())) columns.push_back(header.spelling(value));
  }
  Formula formula = formula_for(std::move(name), columns, form, split_at(law.names, ' ').front());
  formula.fixed = std::move(fixed);
  return formula;
}

void set_transform(Formula& formula, const Recipe& recipe) {
  Form& form = *formula.form;
  const Amounts& rule = *recipe.outcome_rule.as<Amounts>();
  form.transform = rule.transform;
  if (form.is_distribution()) {
    form.ceiling = rule.most;
    form.floor = std::min(std::max({form.floor, rule.floor, rule.least}), rule.most);
  }
  if (form.is_quantiles() && !rule.cuts.cuts.empty())
    throw InputError("⟦--thresholds⟧ needs an ensemble or a distribution, to tell a class's chance",
                     "For quantiles or points, weight the score with ⟦--above X⟧ or ⟦--below X⟧.");
  const bool may_be_negative = form.is_distribution() && form.floor < 0 &&
                               form.type != Form::Type::kLognormal &&
                               form.type < Form::Type::kGamma;
  if (!may_be_negative || form.transform == Transform::kNone) return;
  throw InputError(
      fmt::format("{} gives negative amounts a chance, and ⟦--transform⟧ cannot take those",
                  in_quotes(formula.name)),
      "Pass ⟦--floor 0⟧. If its parameters are already on the transformed scale, "
      "name an outcome that is too, and leave out ⟦--transform⟧.");
}

}  // namespace

std::optional<double> parse_level_or_extreme(std::string_view text) {
  const std::optional<double> level = parse_number(trimmed(text));
  return level == 0.0 || level == 1.0 ? level : parse_level(text);
}

std::optional<double> parse_level(std::string_view text) {
  const std::optional<double> level = parse_number(trimmed(text));
  if (!level) return std::nullopt;
  // As single-precision columns and sums of twentieths leave it: 0.15000000000000002.
  const double short_form = std::round(*level * 1e6) / 1e6;
  const double tidy = std::abs(short_form - *level) < 6e-8 * *level ? short_form : *level;
  return 1e-8 <= tidy && tidy <= 1 - 1e-8 ? std::optional(tidy) : std::nullopt;
}

void add_shape(const AmountColumns& shape, Recipe& recipe, const Header& header) {
  std::vector<Formula>& formulas = recipe.formulas;
  if (!shape.levels.empty()) {
    add_levelled_forecasts(shape.levels, recipe, header);
  } else if (!recipe.named.forecasts.empty()) {
    throw InputError("⟦--forecast⟧ does not say what its numbers are, beside forecasts of amounts",
                     "Name point forecasts with ⟦--point⟧, or give ⟦--levels⟧.");
  }
  for (const std::string& list : shape.quantiles)
    formulas.push_back(labelled_quantiles(list, header, false));
  for (const std::string& list : shape.values_at_risk)
    formulas.push_back(labelled_quantiles(list, header, true));
  for (const std::string& list : shape.intervals)
    formulas.push_back(interval_formula(list, shape.coverage, header));
  for (const std::string& list : shape.ensembles)
    formulas.push_back(ensemble_formula(list, header, recipe.diagnostics));
  for (const std::string& text : shape.distributions) formulas.push_back(law_formula(text, header));
  for (std::string_view list : shape.points) {
    const std::string name = take_name(list, header);
    for (const std::string& column : header.columns(list))
      formulas.push_back(point_formula(name, column));
  }
  for (const auto& [name, by_level] : shape.models) {
    std::vector<double> levels;
    Names columns;
    for (const auto& [level, column] : by_level) {
      levels.push_back(level);
      columns.push_back(header.spelling(column));
    }
    formulas.push_back(levels == std::vector{0.5} ? point_formula(name, columns[0])
                                                  : quantile_formula(name, levels, columns, ""));
  }
  for (Formula& formula : formulas) set_transform(formula, recipe);
  if (std::ranges::any_of(formulas, &Formula::has_extreme_levels))
    recipe.diagnostics.note("extreme_levels", "Left out the levels 0 and 1, which have no score.");
}

void add_shape(const AmountRows& shape, Recipe& recipe, const Header& header) {
  constexpr Role kValueRole{"forecast", "predicted prediction forecast value"};
  Names& named = recipe.named.forecasts;
  for (const std::string_view name : split_at(kValueRole.usual_names, ' ')) {
    if (!named.empty() || !header.has(name) || loose_name(recipe.named.outcome) == name) continue;
    recipe.note_chosen(named = {header.spelling(name)}, kValueRole);
  }
  if (named.empty())
    throw InputError("the column of the forecasts' values is not named", "Pass ⟦--forecast COL⟧.");
  for (const std::string& column : header.columns(join(recipe.named.forecasts, ",")))
    set_transform(recipe.formulas.emplace_back(formula_for(column, {column}, {shape.type}, "")),
                  recipe);
}

}  // namespace forecheck::reading
