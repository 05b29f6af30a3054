#include "forecheck/table/plan/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

bool is_sum_of_columns(std::string_view text, const Header& header) {
  const auto is_column = [&](std::string_view name) { return header.has(name); };
  return !text.empty() && std::ranges::all_of(split_list(text, '+', is_column), is_column);
}

Source source_of_sum(const std::string& sum, const Header& header) {
  const Names columns = header.columns(sum, '+');
  if (columns.empty()) throw InputError("a list of columns has an empty item", "Remove its comma.");
  return {columns.size() == 1 ? columns.front() : sum, {columns}};
}

Source constant_source(const std::string& text, bool percent) {
  const bool has_percent_sign = text.ends_with('%');
  const double number =
      parse_number(text.substr(0, text.size() - (has_percent_sign ? 1 : 0))).value_or(-1);
  if (percent && !has_percent_sign && 0 < number && number <= 1) {
    throw InputError(fmt::format("with --percent, --constant {0} could be {0} or {0}%", number),
                     "End it with a percent sign, as in --constant 50%.");
  }
  const double probability = has_percent_sign || percent ? number / 100 : number;
  if (probability < 0 || probability > 1) {
    throw InputError(fmt::format("--constant {} is not a probability", in_quotes(text)),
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

/// B365 for B365H, B365D and B365A.
std::string default_name(const Names& columns) {
  std::string start = columns.front();
  for (const std::string& name : columns)
    start.erase(std::ranges::mismatch(start, name).in1, start.end());
  // Bytes beyond ASCII go too, as the cut may have fallen inside a character.
  const auto dangles = [](char c) {
    return c == '_' || c == '.' || static_cast<signed char>(c) <= ' ';
  };
  while (!start.empty() && dangles(start.back())) start.pop_back();
  return start.size() < 2 ? join(columns, ",") : start;
}

void check_labels(const Names& labels, const char* flag) {
  if (labels.size() < 2 || labels.size() > kMaxClasses) {
    throw InputError(
        fmt::format("{} lists {}", flag, count_of(labels.size(), "label")),
        fmt::format("List from 2 to {} categories, with commas between.", kMaxClasses));
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].empty() || find_label(labels, labels[i]) != i) {
      throw InputError(
          fmt::format("{} has an empty or repeated label, {}", flag, in_quotes(labels[i])),
          "Give each category its own label.");
    }
  }
}

void add_categorical_source(std::string_view flag, const Header& header, Plan& plan) {
  Source source;
  if (const std::size_t colon = flag.find(':'); colon < flag.find_first_of("=,")) {
    source.name = trimmed(flag.substr(0, colon));
    flag.remove_prefix(colon + 1);
  }
  const auto is_item = [&](std::string_view item) {
    return is_sum_of_columns(item.substr(item.find('=') + 1), header) &&
           item.find('=') < item.find(',');
  };
  Names labels;
  Names sums;
  for (const std::string_view item : split_list(flag, ',', is_item)) {
    const std::size_t sign = end_of_label(item, header);
    labels.emplace_back(trimmed(item.substr(0, sign)));
    sums.emplace_back(trimmed(sign == std::string::npos ? item : item.substr(sign + 1)));
  }
  check_labels(labels, "--categories");
  if (plan.labels.empty()) plan.labels = labels;
  std::unordered_set<std::size_t> bound;
  for (const std::string& label : plan.labels) {
    const std::optional<std::size_t> found = find_label(labels, label);
    if (!found || !bound.insert(*found).second || labels.size() != plan.labels.size()) {
      throw InputError(fmt::format("one --categories has the labels {}, and another {}",
                                   quoted_list(plan.labels), quoted_list(labels)),
                       "Give every forecaster the same categories.");
    }
    source.sums.push_back(source_of_sum(sums[*found], header).sums.front());
  }
  if (source.name.empty()) source.name = default_name(sums);
  plan.sources.push_back(std::move(source));
}

/// Thresholds make the outcomes 0, 1, 2..., so labels that say just that bind by name.
void sort_numbered_labels(Plan& plan) {
  Names labels(plan.labels.size());
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::optional<std::size_t> found = find_label(plan.labels, std::to_string(i));
    if (!found) return;
    labels[i] = plan.labels[*found];
    places.push_back(*found);
  }
  plan.labels = labels;
  for (Source& source : plan.sources) {
    const std::vector<Names> given = source.sums;
    for (std::size_t i = 0; given.size() > 1 && i < given.size(); ++i)
      source.sums[i] = given[places[i]];
  }
}

}  // namespace

void plan_sources(const RecordOptions& options, const Header& header, Plan& plan) {
  const auto is_sum = [&](std::string_view text) { return is_sum_of_columns(text, header); };
  for (const std::string& list : options.forecast) {
    for (const std::string& sum : split_list(list, ',', is_sum)) {
      plan.sources.push_back(source_of_sum(sum, header));
    }
  }
  for (const std::string& text : options.constant) {
    plan.sources.push_back(constant_source(text, options.percent));
  }
  for (const std::string& flag : options.categories) add_categorical_source(flag, header, plan);
  if (!options.order.empty()) {
    for (const auto label : split_at(options.order, ',')) plan.labels.emplace_back(trimmed(label));
    check_labels(plan.labels, "--order");
  }
  std::unordered_set<std::string> names;
  for (const Source& source : plan.sources) {
    if (!names.insert(source.name).second) {
      throw InputError("two forecasters are named " + in_quotes(source.name),
                       "Give each once. --categories may start with a name: NAME:A=colA,B=colB.");
    }
  }
}

void plan_baseline(const RecordOptions& options, const Header& header, Plan& plan) {
  const std::string& wanted = options.baseline;
  if (wanted.empty()) return;
  auto found = std::ranges::find(plan.sources, wanted, &Source::name);
  if (found == plan.sources.end() && !header.has(wanted)) {
    found = std::ranges::find_if(plan.sources, [&](const Source& source) {
      return loose_name(source.name) == loose_name(wanted) || source.name == "constant " + wanted;
    });
  }
  if (found == plan.sources.end() && options.categories.empty() &&
      is_sum_of_columns(wanted, header)) {
    Source column = source_of_sum(wanted, header);
    column.only_baseline = true;
    found = std::ranges::find(plan.sources, column.name, &Source::name);
    if (found == plan.sources.end()) found = plan.sources.insert(found, std::move(column));
  }
  if (found != plan.sources.end()) plan.baseline = found - plan.sources.begin();
}

void plan_classes(const RecordOptions& options, Plan& plan) {
  if (!options.thresholds.empty()) {
    for (const std::string_view text : split_at(options.thresholds, ',')) {
      const std::optional<double> cut = parse_number(text);
      if (!cut || (!plan.thresholds.empty() && *cut <= plan.thresholds.back())) {
        throw InputError(fmt::format("--thresholds {} is not a list of rising numbers",
                                     in_quotes(options.thresholds)),
                         "Write it like --thresholds 0.2,4.4.");
      }
      plan.thresholds.push_back(*cut);
    }
    sort_numbered_labels(plan);
  }
  const bool is_binary = plan.labels.empty() && options.category.empty();
  const std::size_t classes = is_binary ? 2 : plan.labels.size();
  const char* const remedy =
      "Name one category for each outcome, in order, with --categories or --order.";
  if (!plan.thresholds.empty() && plan.thresholds.size() + 1 != classes) {
    throw InputError(fmt::format("--thresholds makes {} outcomes, but the forecasts name {}",
                                 plan.thresholds.size() + 1, classes),
                     remedy);
  }
  if (plan.outcome.size() > 1 && (plan.outcome.size() != plan.labels.size() ||
                                  !plan.thresholds.empty() || !options.happened.empty())) {
    throw InputError(fmt::format("--outcome names {} columns, which must be one 0/1 column for "
                                 "each of as many categories",
                                 plan.outcome.size()),
                     remedy);
  }
}

}  // namespace forecheck::table
