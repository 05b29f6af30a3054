#include <fmt/format.h>

#include <algorithm>

#include "forecheck/report/grades/parts.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/report.hpp"

// The table for programs, as JSON, and for spreadsheets, as CSV.
namespace forecheck::report {
namespace {

Json grade_row_json(const GradeTable& table, const GradeRow& row) {
  return {{"forecaster", table.name},
          {"group", table.group},
          {"cohort", row.cohort ? Json(table.cohorts[*row.cohort]) : Json()},
          {"grade", row.grade ? Json(table.grades[*row.grade]) : Json()},
          {"rows", row.count.rows},
          {"pd", row.count.pd()},
          {"expected", row.count.expected},
          {"observed", row.count.observed},
          {"rate", observed_rate(row.count)},
          {"rate_lower", row.rate.lower},
          {"rate_upper", row.rate.upper},
          {"binomial_p", row.binomial_p},
          {"jeffreys_p", row.jeffreys_p},
          {"vasicek_p", row.vasicek_p},
          {"light", row.light ? Json(name_of(*row.light)) : Json()}};
}

Json total_row_json(const GradeTable& table, const GradeRow& row) {
  const double auc = row.auc.value_or(0);
  const Interval interval = row.auc_interval.value_or(Interval());
  const bool has_interval = row.auc_interval.has_value();
  return grade_row_json(table, row) +
         Json{{"auc", row.auc},
              {"auc_lower", when(has_interval, interval.lower)},
              {"auc_upper", when(has_interval, interval.upper)},
              {"gini", when(row.auc.has_value(), 2 * auc - 1)},
              {"gini_lower", when(has_interval, 2 * interval.lower - 1)},
              {"gini_upper", when(has_interval, 2 * interval.upper - 1)}};
}

Json model_json(const GradeTable& table, bool has_requirements) {
  const auto decoy = [&](const char* name, const GreenDecoy& one) -> Json {
    return {{"name", name},
            {"value", one.value},
            {"meets_requirements", when(has_requirements && one.value, one.meets_requirements)}};
  };
  return {{"name", table.name},
          {"group", table.group},
          {"rows", table.total.count.rows},
          {"red", count_lights(table, Light::kRed)},
          {"amber", count_lights(table, Light::kAmber)},
          {"red_by_chance", table.red_by_chance},
          {"amber_by_chance", table.amber_by_chance},
          {"too_low", table.too_low},
          {"decoys", Json::array({decoy("inflated", table.inflated),
                                  decoy("single_grade", table.single_grade)})}};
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
  for (const char c : name) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

std::string json_of(const BacktestResult& result, Caller caller) {
  Json cells = Json::array();
  Json totals = Json::array();
  for (const GradeTable& table : result.tables) {
    for (const GradeRow& row : table.cells) cells.push_back(grade_row_json(table, row));
    for (const GradeRow* row : rows_in_order(table)) {
      if (!row->grade || (!row->cohort && !table.cohorts.empty()))
        totals.push_back(total_row_json(table, *row));
    }
  }
  const auto model = [&](const GradeTable& one) {
    return model_json(one, result.has_requirements);
  };
  return dump(result.diagnostics, caller,
              {{"notes", notes_in(result.diagnostics, caller)},
               {"level", result.level},
               {"correlation", result.correlation},
               {"unmet", each(result.unmet, [&](const auto& s) { return spelled(s, caller); })},
               {"forecasters", each(result.tables, model)},
               {"cells", std::move(cells)},
               {"totals", std::move(totals)}});
}

}  // namespace forecheck::report

std::string forecheck::to_csv(const BacktestResult& result) {
  using namespace report;
  std::string csv;
  const auto add_line = [&](const Json& fields, const auto& text_of) {
    for (const auto& field : fields.items()) csv += text_of(field.key(), field.value()) + ',';
    csv.back() = '\n';
  };
  const auto cell = [](const std::string& /*key*/, const Json& value) -> std::string {
    if (value.is_string()) return spreadsheet_text(value.get<std::string>());
    return value.is_null() ? "" : fmt::to_string(value.get<double>());
  };
  add_line(total_row_json({}, {.count = {1}}), [](const auto& key, const Json&) { return key; });
  for (const GradeTable& table : result.tables) {
    for (const GradeRow* row : rows_in_order(table)) add_line(total_row_json(table, *row), cell);
  }
  // Without this mark, Excel reads UTF-8 as the local code page.
  const bool is_ascii = std::ranges::all_of(csv, [](unsigned char c) { return c < 0x80; });
  return is_ascii ? csv : "\xEF\xBB\xBF" + csv;
}
