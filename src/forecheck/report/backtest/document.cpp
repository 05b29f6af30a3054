#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/backtest/parts.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

using GradeRows = std::vector<const GradeRow*>;

constexpr std::size_t kMostGradeRowsInText = 200;
constexpr std::size_t kMostGradeRowsOnPage = 2000;
constexpr std::size_t kMostTablesCharted = 6;
constexpr std::size_t kMostPartsCharted = 40;

/// A grade's or a cohort's name, or "all".
std::string part_name(const std::vector<std::string>& names, std::optional<std::size_t> index) {
  return index ? short_name(names[*index]) : "all";
}

Cell light_cell(const GradeRow& row) {
  if (row.light == Light::kGreen) return {"green", Tone::kGreen};
  return row.light == Light::kRed ? Cell{"RED", Tone::kRed} : Cell{"amber", Tone::kAmber};
}

std::string model_title(const GradeTable& table) {
  return short_name(table.name) + (table.group ? " [" + short_name(*table.group) + "]" : "");
}

std::string p_text(std::optional<double> p) {
  return p && *p < 0.0001 ? "<0.0001" : decimals(p, 4);
}

std::string expected_lights(double count) { return decimals(count, count < 0.95 ? 2 : 1); }

std::string lights_headline(const GradeTable& table) {
  const std::size_t red = count_lights(table, Light::kRed);
  const std::size_t amber = count_lights(table, Light::kAmber);
  if (table.cells.empty()) return "no row to judge.";
  if (red + amber == 0)
    return fmt::format("all green, in {}.", count_of(table.cells.size(), "cell"));
  return fmt::format("{} red and {} amber, of {}.", with_commas(red), with_commas(amber),
                     count_of(table.cells.size(), "cell"));
}

std::string chance_sentence(const GradeTable& table, const BacktestResult& result) {
  std::string sentence =
      fmt::format("If every PD were right, about {} would be red and {} amber by chance.",
                  expected_lights(table.red_by_chance), expected_lights(table.amber_by_chance));
  if (count_lights(table, Light::kGreen) == table.cells.size()) return sentence;
  if (table.too_low == 0)
    return sentence + " Allowing for the number of cells, no one of them is shown to be too low.";
  return fmt::format("{} Allowing for the number of cells, the PD is too low in {}{}.", sentence,
                     with_commas(table.too_low),
                     result.correlation ? ""
                                        : ", if defaults are independent. To allow for a bad year, "
                                          "pass ⟦--correlation RHO⟧");
}

std::string ranking_sentence(const GradeRow& total, double level) {
  if (!total.auc) return "There is no AUC, since all the loans had the same outcome.";
  return fmt::format("AUC {}{}; Gini {}.", decimals(total.auc, 3),
                     total.auc_interval ? fmt::format(" ({} interval {})", confidence_text(level),
                                                      interval_text(*total.auc_interval, 3))
                                        : "",
                     decimals(2 * *total.auc - 1, 3));
}

std::string total_sentence(const GradeRow& total) {
  if (total.light == Light::kGreen) return "";
  return fmt::format("All the loans together are {}: {}, {} expected.", light_cell(total).text,
                     count_of(total.count.observed, "default"),
                     expected_words(total.count.expected));
}

std::string caution_sentence(const GradeTable& table) {
  const std::size_t high = std::ranges::count_if(
      table.cells, [](const GradeRow& cell) { return cell.count.pd() > cell.rate.upper; });
  if (high == 0) return "";
  return fmt::format("In {} the PD is above the rate's whole interval, which no light shows.",
                     count_of(high, "cell"));
}

std::vector<std::string> green_decoy_sentences(const GradeTable& table,
                                               const BacktestResult& result) {
  const auto gated = [&](const GreenDecoy& decoy) -> std::string {
    if (!result.has_requirements) return "";
    return decoy.meets_requirements ? " It MEETS your requirements."
                                    : " Your requirements stop it.";
  };
  std::vector<std::string> sentences;
  if (table.inflated.value) {
    sentences.push_back(
        fmt::format("The same model with every PD multiplied by {:g} is all green.{}",
                    *table.inflated.value, gated(table.inflated)));
  }
  sentences.push_back(
      fmt::format("A single grade with a PD of {:g}%, which ranks nobody, is all green.{}",
                  100 * std::min(1.0, *table.single_grade.value), gated(table.single_grade)));
  if (!result.has_requirements || table.single_grade.meets_requirements) {
    sentences.emplace_back(
        "The lights ask only whether a PD is too low. To stop such models, also require a ranking "
        "and a level: ⟦--require auc_lower > 0.6 and ratio_upper > 1⟧.");
  } else if (table.inflated.meets_requirements) {
    sentences.emplace_back(
        "⟦--require ratio_upper > 1⟧ stops PDs that are too high, unless good years "
        "could explain them. Then it takes a limit such as ⟦--require ratio > 0.6⟧, which a "
        "correct "
        "model can fail.");
  }
  return sentences;
}

Table table_of_grades(const GradeTable& of, const GradeRows& rows, const BacktestResult& result) {
  Table table;
  const auto figures = [&](const std::string& heading, const auto& cell) {
    table.add_figures(heading, rows, [&](const GradeRow* row) { return cell(*row); });
  };
  const int places = std::clamp(places_for(100 * of.total.count.pd(), 2), 2, 4);
  const auto percent = [&](double share) { return decimals(100 * share, places); };
  if (!of.cohorts.empty())
    table.add("cohort", rows, [&](const auto* row) { return part_name(of.cohorts, row->cohort); });
  table.add("grade", rows, [&](const auto* row) { return part_name(of.grades, row->grade); });
  table.add("light", rows, [](const auto* row) { return light_cell(*row); });
  figures("obligors", [](const GradeRow& row) { return with_commas(row.count.rows); });
  figures("PD %", [&](const GradeRow& row) { return percent(row.count.pd()); });
  figures("expected", [](const GradeRow& row) { return expected_words(row.count.expected); });
  figures("seen", [](const GradeRow& row) { return with_commas(row.count.observed); });
  figures("rate %", [&](const GradeRow& row) { return percent(observed_rate(row.count)); });
  figures(confidence_text(result.level) + " interval", [&](const GradeRow& row) {
    return interval_text({100 * row.rate.lower, 100 * row.rate.upper}, places);
  });
  figures("binomial", [](const GradeRow& row) { return p_text(row.binomial_p); });
  figures("Jeffreys", [](const GradeRow& row) { return p_text(row.jeffreys_p); });
  if (result.correlation)
    figures("Vasicek", [](const GradeRow& row) { return p_text(row.vasicek_p); });
  return table;
}

Table table_of_aucs(const GradeTable& of, const GradeRows& rows, double level) {
  Table table;
  const auto add = [&](const char* name, double slope, double offset) {
    const auto value = [&](const GradeRow* row) {
      return row->auc ? decimals(slope * *row->auc + offset, 3) : "-";
    };
    const auto interval = [&](const GradeRow* row) {
      const std::optional<Interval>& own = row->auc_interval;
      return own ? interval_text({slope * own->lower + offset, slope * own->upper + offset}, 3)
                 : "-";
    };
    table.add_figures(name, rows, value);
    table.add_figures(confidence_text(level) + " interval", rows, interval);
  };
  table.add("cohort", rows, [&](const auto* row) { return part_name(of.cohorts, row->cohort); });
  add("AUC", 1, 0);
  add("Gini", 2, -1);
  return table;
}

/// Of a table that is too long, the lights that are not green come before the others.
GradeRows at_most(GradeRows rows, std::size_t most) {
  const auto matters = [](const GradeRow* row) {
    return row->light > Light::kGreen || (!row->grade && !row->cohort);
  };
  std::size_t spare = most - std::min<std::size_t>(most, std::ranges::count_if(rows, matters));
  std::erase_if(rows, [&](const GradeRow* row) {
    if (matters(row)) return false;
    if (spare == 0) return true;
    --spare;
    return false;
  });
  rows.resize(std::min(rows.size(), most));
  return rows;
}

void add_grade_tables(const GradeTable& table, const BacktestResult& result, Medium medium,
                      std::size_t most, const std::string& prefix, Document& document) {
  const auto add = [&](const char* heading, const GradeRows& all, const auto& table_of) {
    const GradeRows shown = at_most(all, most);
    Section& section = document.section(prefix + heading, medium);
    section.add(table_of(shown), Spacing::kUnder);
    if (shown.size() < all.size()) {
      section.add(Paragraph{fmt::format("These are {} of {} rows; ⟦--json⟧ has them all.",
                                        with_commas(shown.size()), with_commas(all.size())),
                            Tone::kMuted},
                  Spacing::kUnder);
    }
  };
  GradeRows rows = rows_in_order(table);
  add("Is any PD too low?", rows,
      [&](const GradeRows& shown) { return table_of_grades(table, shown, result); });
  if (table.cohorts.size() < 2) return;
  std::erase_if(rows, [](const GradeRow* row) { return row->grade.has_value(); });
  add("Does it rank the risks?", rows,
      [&](const GradeRows& shown) { return table_of_aucs(table, shown, result.level); });
}

Table matrix_of_lights(const GradeTable& of) {
  constexpr std::size_t kMostInWords = 8;
  const bool is_wide = of.grades.size() > kMostInWords;
  Table table{.look = is_wide ? Table::Look::kSmallTiles : Table::Look::kTiles};
  table.add("cohort", of.cohorts, [](const std::string& name) { return short_name(name); });
  for (const std::string& grade : of.grades)
    table.columns.push_back({short_name(grade), std::vector<Cell>(of.cohorts.size())});
  for (const GradeRow& row : of.cells) {
    Cell& cell = table.columns[*row.grade + 1].cells[*row.cohort] = light_cell(row);
    const char* const sign = std::array{"○", "▲", "■"}.at(static_cast<std::size_t>(row.light));
    cell.text = is_wide ? sign : fmt::format("{} {}", sign, cell.text);
  }
  return table;
}

/// On log odds, where a rate of 0 or 1 lies on the frame.
Chart rates_chart(const char* part, const std::vector<std::string>& names,
                  std::span<const GradeRow> rows, std::optional<std::size_t> GradeRow::* index,
                  double level) {
  constexpr double kLeast = 1e-7;
  double least = 0.5;
  double most = kLeast;
  for (const GradeRow& row : rows) {
    for (const double p : {row.count.pd(), row.rate.lower, row.rate.upper}) {
      if (p > 0) least = std::min(least, p);
      most = std::max(most, p);
    }
  }
  least = std::max(least / 2, kLeast);
  most = std::min({std::max(1.5 * most, 20 * least), (1 + most) / 2, 1 - kLeast});
  const auto place = [&](double p) {
    p = std::clamp(p, least, most);
    return std::log(p / (1 - p));
  };
  Axis parts{part};
  Trace seen{"rate seen", Mark::kDots, Ink::kBlue};
  Trace pds{"mean PD", Mark::kDots, Ink::kVermilion};
  Trace ranges{confidence_text(level) + " interval", Mark::kRanges, Ink::kGrey};
  for (const GradeRow& row : rows) {
    const double y = parts.add_name(part_name(names, row.*index));
    seen.points.push_back(
        {place(observed_rate(row.count)), y, row.count.observed == 0 ? "no default" : ""});
    pds.points.push_back({place(row.count.pd()), y});
    ranges.add_range({place(row.rate.lower), y}, {place(row.rate.upper), y});
  }
  return {std::string("By ") + part,
          log_odds_axis("Default rate", least, most),
          parts,
          {seen, pds, ranges}};
}

/// For the page: the lights at a glance, and each grade's and cohort's rate against its PD.
void add_grade_charts(const GradeTable& table, const BacktestResult& result,
                      const std::string& prefix, Document& document) {
  const bool fits_grades = table.grades.size() <= kMostPartsCharted;
  const bool fits_cohorts = table.cohorts.size() > 1 && table.cohorts.size() <= kMostPartsCharted;
  if (fits_grades && fits_cohorts)
    document.detail(prefix + "The lights at a glance")
        .add(
            "○ is green. ▲ is amber: the PD looks too low. ■ is red: the evidence of that is "
            "strong. A blank has no loans.")
        .add(matrix_of_lights(table));
  Charts charts{
      "A PD to the left of its bar is lower than the defaults suggest, and one to the right is "
      "higher. The bars assume independent defaults. A rate of 0 lies on the frame."};
  if (fits_grades) {
    charts.each.push_back(rates_chart("grade", table.grades,
                                      table.cohorts.empty() ? table.cells : table.grade_totals,
                                      &GradeRow::grade, result.level));
  }
  if (fits_cohorts) {
    charts.each.push_back(
        rates_chart("cohort", table.cohorts, table.cohort_totals, &GradeRow::cohort, result.level));
  }
  document.charts(prefix + "Do the defaults match the PDs?", std::move(charts));
}

}  // namespace

std::vector<std::string> assumption_sentences(const BacktestResult& result) {
  std::vector<std::string> sentences = {
      fmt::format("A light is amber where {} one-sided p-value is below {:g}, and red below {:g}. "
                  "With no default it is green. Green does not show that a PD is right.",
                  result.correlation ? "Vasicek's" : "Jeffreys'", result.level,
                  kRedShareOfLevel * result.level),
      "Binomial and Jeffreys p-values and all intervals assume independent defaults, and one "
      "look."};
  if (result.correlation) {
    sentences.push_back(
        fmt::format("Vasicek's p-value assumes that a cohort shares one normal shock, with an "
                    "asset correlation of {:g}. Over cohorts, each year's shock may have a "
                    "correlation of {:g} with the last.",
                    *result.correlation, kShockPersistence));
  }
  if (result.has_bins)
    sentences.front() += " With no ⟦--grade⟧, the PDs are in bins of about equal log odds.";
  return sentences;
}

std::vector<const GradeRow*> rows_in_order(const GradeTable& table) {
  GradeRows rows;
  for (std::size_t i = 0; i < table.cells.size(); ++i) {
    const std::optional<std::size_t> cohort = rows.emplace_back(&table.cells[i])->cohort;
    if (cohort && (i + 1 == table.cells.size() || table.cells[i + 1].cohort != cohort))
      rows.push_back(&table.cohort_totals[*cohort]);
  }
  for (const GradeRow& row : table.grade_totals) rows.push_back(&row);
  if (!rows.empty()) rows.push_back(&table.total);
  return rows;
}

Document document_of(const BacktestResult& result) {
  Document document{"Backtest", overview_sentence(result.overview), "", result.diagnostics,
                    result.overview.checksums};
  document.unmet = result.unmet;
  const std::size_t models = result.tables.size();
  const std::size_t charted = std::min(models, kMostTablesCharted);
  const std::size_t with_red = std::ranges::count_if(
      result.tables, [](const GradeTable& table) { return count_lights(table, Light::kRed) > 0; });
  document.headline = page_only(
      models == 1 ? model_title(result.tables[0]) + ": " + lights_headline(result.tables[0])
                  : fmt::format("{} of {} tables have a red light.", with_commas(with_red),
                                with_commas(models)));
  if (result.has_requirements && result.unmet.empty())
    document.section().add(Paragraph{"Your requirements are met.", Tone::kGood});
  Cards cards;
  for (const GradeTable& table : result.tables) {
    Card& card = cards.emplace_back(
        Card{model_title(table),
             {},
             models == 1 ? text_only(lights_headline(table)) : lights_headline(table)});
    if (table.cells.empty()) continue;
    card.sentences = {total_sentence(table.total), chance_sentence(table, result),
                      caution_sentence(table), ranking_sentence(table.total, result.level)};
    std::erase(card.sentences, "");
  }
  document.section("", Medium::kText).add(cards);
  cards.resize(std::min(models, kMostGradeRowsInText));
  document.detail("").add(std::move(cards));
  for (const GradeTable& table : std::span(result.tables).first(charted)) {
    if (table.cells.empty()) continue;
    const std::string prefix = models == 1 ? "" : model_title(table) + ": ";
    add_grade_tables(table, result, Medium::kText, kMostGradeRowsInText / charted, prefix,
                     document);
    add_grade_charts(table, result, prefix, document);
    document.list(prefix + "Who else would pass?", green_decoy_sentences(table, result));
    add_grade_tables(table, result, Medium::kPage, kMostGradeRowsOnPage / charted, prefix,
                     document);
  }
  if (charted < models) document.section().add(left_out(charted, models, "tables"));
  const std::vector<std::string> assumptions = assumption_sentences(result);
  document.section("", Medium::kText)
      .add(assumptions.front() + " ⟦--html FILE⟧ has the charts and what the lights rest on.");
  document.list("What the lights rest on", assumptions, Medium::kPage);
  document.list("How the input was read", document.notes());
  return document;
}

}  // namespace forecheck::report
