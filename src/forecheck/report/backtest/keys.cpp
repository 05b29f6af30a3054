#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/report/backtest/parts.hpp"
#include "forecheck/report/report.hpp"

// The table for programs, as JSON, and for spreadsheets, as CSV.
namespace forecheck::report {
namespace {

void describe_cell(Keys& keys, const GradeTable& table, const GradeRow& row) {
  const auto part = [](const std::vector<std::string>& names, std::optional<std::size_t> index) {
    return index ? std::optional(names[*index]) : std::nullopt;
  };
  keys.add("forecaster", table.name)
      .add("group", table.group)
      .add("cohort", part(table.cohorts, row.cohort))
      .add("grade", part(table.grades, row.grade));
  keys.about("The loans, their mean PD, and their defaults.")
      .add("rows", row.count.rows)
      .add("pd", row.count.pd())
      .add("expected", row.count.expected)
      .add("observed", row.count.observed);
  keys.about("The rate of default, with its interval.")
      .add("rate", observed_rate(row.count))
      .add("rate_lower", row.rate.lower)
      .add("rate_upper", row.rate.upper);
  keys.about("Whether the PD is too low.")
      .add("binomial_p", row.binomial_p)
      .add("jeffreys_p", row.jeffreys_p)
      .add("vasicek_p", row.vasicek_p);
  keys.add("light", name_of(row.light));
}

void describe_total(Keys& keys, const GradeTable& table, const GradeRow& row) {
  describe_cell(keys, table, row);
  const auto add_with_interval = [&](const std::string& name, double scale) {
    keys.known(row.auc, [&](double auc) { keys.add(name, scale * auc - (scale - 1)); });
    keys.known(row.auc_interval, [&](Interval auc) {
      keys.add(name + "_lower", scale * auc.lower - (scale - 1))
          .add(name + "_upper", scale * auc.upper - (scale - 1));
    });
  };
  keys.about("For a total over the grades.");
  add_with_interval("auc", 1);
  add_with_interval("gini", 2);
}

void describe_model(Keys& keys, const GradeTable& table, bool has_requirements) {
  keys.add("name", table.name).add("group", table.group).add("rows", table.total.count.rows);
  keys.about("The cells with each light, and how many a right model would have.")
      .add("red", count_lights(table, Light::kRed))
      .add("amber", count_lights(table, Light::kAmber))
      .add("red_by_chance", table.red_by_chance)
      .add("amber_by_chance", table.amber_by_chance);
  keys.about("The cells that fail by Holm's method.").add("too_low", table.too_low);
  keys.about("Models that nobody would want, whose lights are all green.")
      .each("decoys", "GreenDecoy", 2, [&](std::size_t i) {
        const GreenDecoy& one = i == 0 ? table.inflated : table.single_grade;
        keys.add("name", i == 0 ? "inflated" : "single_grade")
            .add("value", one.value)
            .add("meets_requirements", when(has_requirements && one.value, one.meets_requirements));
      });
}

/// A spreadsheet would run =1+1, and turn 007 into 7 and 1-2 into a date. After an apostrophe, it
/// leaves them as they are.
std::string spreadsheet_text(const std::string& name) {
  const auto is_digit = [&](std::size_t at) {
    return at < name.size() && name[at] >= '0' && name[at] <= '9';
  };
  constexpr std::size_t kLongestDayAndMonth = 5;
  const bool is_changed =
      name.find_first_of("=+-@\t\r") == 0 || (name.starts_with('0') && is_digit(1)) ||
      (is_digit(0) && is_digit(name.size() - 1) && name.size() <= kLongestDayAndMonth &&
       name.find_first_of("-/:eE") != std::string::npos);
  std::string cell = is_changed ? "\"'" : "\"";
  // A quoted cell may hold tabs and line breaks. Other controls could drive a terminal.
  for (std::size_t from = 0; from < name.size();) {
    const std::size_t end = std::min(name.find_first_of("\t\n\r", from), name.size());
    for (const char c : printable(name.substr(from, end - from))) cell.append(c == '"' ? 2 : 1, c);
    cell += name.substr(end, 1);
    from = end + 1;
  }
  return cell + '"';
}

std::string csv_cell(std::monostate /*none*/) { return ""; }
std::string csv_cell(std::string_view text) { return spreadsheet_text(std::string(text)); }
std::string csv_cell(auto number) { return fmt::to_string(static_cast<double>(number)); }

}  // namespace

void describe(Keys& keys, const BacktestResult& result) {
  using Row = std::pair<std::size_t, GradeRow>;  // With its table's index.
  std::vector<Row> cells;
  std::vector<Row> totals;
  for (std::size_t i = 0; const GradeTable& table : result.tables) {
    for (const GradeRow& row : table.cells) cells.emplace_back(i, row);
    for (const GradeRow* row : rows_in_order(table)) {
      if (!row->grade || (!row->cohort && !table.cohorts.empty())) totals.emplace_back(i, *row);
    }
    ++i;
  }
  add_messages(keys, result.diagnostics);
  add_notes(keys, notes_in(result.diagnostics, keys.caller()));
  add_assumptions(keys, assumption_sentences(result));
  keys.about("As given.").add("level", result.level).add("correlation", result.correlation);
  add_unmet(keys, result.unmet);
  keys.about(
      "Each model, each grade in each cohort, and the totals, whose `grade` or `cohort` is null.");
  keys.list("forecasters", "BacktestedForecaster", result.tables,
            [&](const GradeTable& table) { describe_model(keys, table, result.has_requirements); });
  keys.list("cells", "GradeCell", cells, [&](const Row& row) {
    describe_cell(keys, item_at(result.tables, row.first), row.second);
  });
  keys.list("totals", "GradeTotal(GradeCell)", totals, [&](const Row& row) {
    describe_total(keys, item_at(result.tables, row.first), row.second);
  });
}

}  // namespace forecheck::report

std::string forecheck::to_csv(const BacktestResult& result) {
  using namespace report;
  std::string csv;
  const auto add_line = [&](const GradeTable& table, const GradeRow& row, bool is_heading) {
    for_each_value(
        [&](Keys& keys) { describe_total(keys, table, row); },
        [&](const std::string& name, Scalar value) {
          csv += (is_heading ? name : std::visit([](auto held) { return csv_cell(held); }, value)) +
                 ',';
        });
    csv.back() = '\n';
  };
  add_line({}, {.count = {1}}, true);
  for (const GradeTable& table : result.tables) {
    for (const GradeRow* row : rows_in_order(table)) add_line(table, *row, false);
  }
  // Without this mark, Excel reads UTF-8 as the local code page.
  const bool is_ascii = std::ranges::all_of(csv, [](unsigned char c) { return c < 0x80; });
  return is_ascii ? csv : "\xEF\xBB\xBF" + csv;
}
