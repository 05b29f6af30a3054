#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {

void note_choices(Table& table, const Recipe& recipe) {
  if (!recipe.chosen_columns.empty()) {
    table.ledger.note("columns_chosen", "Going by the column names, took {}.",
                      first_few(tabulate(recipe.chosen_columns.size(), [&](std::size_t i) {
                        return name_in_quotes(recipe.chosen_columns[i]) + " as the " +
                               recipe.chosen_roles[i];
                      })));
  }
  if (!recipe.passed_over.empty()) {
    table.ledger.note(
        "constant_only",
        "Only the constant is judged, and {} is left out. To judge that too, pass ⟦--forecast {}⟧.",
        names_in_quotes(recipe.passed_over), printable(recipe.passed_over.front()));
  }
  table.ledger.append(recipe.diagnostics);
  if (!recipe.hub) return;
  Dictionary heard = table.forecasters;
  Names silent = recipe.hub->models;
  std::erase_if(silent, [&](const std::string& model) {
    return heard.add(model) < table.forecasters.size();
  });
  if (!silent.empty())
    table.ledger.note("hub/silent_models", "No such forecasts came from {}: {}.",
                      count_of(silent.size(), "model"), names_in_quotes(silent));
}

void other_outcomes(Table& table, const Recipe& recipe) {
  const std::string& event = recipe.outcome_rule.as<Happened>()->label;
  if (!table.event_seen && table.outcomes_seen.size() > 1) {
    throw InputError(
        "⟦--happened⟧ is " + in_quotes(event) + ", but no outcome is",
        "The outcomes are " + quoted_list(table.outcomes_seen) + ". Name one of them.");
  }
  Names others;
  Names voids;
  for (const std::string& label : table.outcomes_seen) {
    if (find_label(others, label)) continue;
    others.push_back(label);
    if (is_void_label(label)) voids.push_back("⟦--na " + printable(label) + "⟧");
  }
  if (others.size() + voids.size() < (table.event_seen ? 2U : 1U)) return;
  if (!table.event_seen)
    return table.ledger.warn("event_never_happens",
                             "No outcome is {}; all are {}. Check ⟦--happened⟧.",
                             name_in_quotes(event), names_in_quotes(others, 8));
  table.ledger.warn(
      "other_outcomes",
      "The outcomes {} all count as not {}.{} If that is meant, pass ⟦--allow other_outcomes⟧.",
      names_in_quotes(others, 8), name_in_quotes(event),
      voids.empty() ? "" : " To leave out events that were void, pass " + first_few(voids) + ".");
}

void selected_outcomes(Table& table, const Recipe& recipe) {
  const auto is_outcome = [&](const std::string& column) {
    const auto is_same = [&](const std::string& own) {
      return loose_name(own) == loose_name(column);
    };
    return std::ranges::any_of(recipe.outcome, is_same) ||
           std::ranges::any_of(recipe.amounts[kSuccesses], is_same);
  };
  // To leave out draws, or questions that were void, only says what the forecasts were of.
  const auto is_void = [&](const std::string& value) {
    if (value.empty() || MissingValues(recipe.missing_values).has(value)) return true;
    if (recipe.is_amount() || recipe.has_counts() || recipe.outcome_rule.as<Thresholds>())
      return !parse_number(value);
    return !find_label(table.dataset.labels, value);
  };
  const auto grouped = std::ranges::find_if(recipe.by, is_outcome);
  const auto filter = std::ranges::find_if(recipe.conditions, [&](const Condition& where) {
    return is_outcome(where.column()) &&
           !(where.value_left_out() && is_void(*where.value_left_out()));
  });
  const bool is_filtered = filter != recipe.conditions.end() &&
                           (table.ledger.filtered > 0 || table.ledger.has("filtered/truth"));
  if (!is_filtered && grouped == recipe.by.end()) return;
  table.ledger.add(
      recipe.for_verdicts() ? Severity::kWithholds : Severity::kDoubt, "selected_outcomes",
      "⟦--{}⟧ chose the rows by their outcome, {}. On such rows even the truth looks wrong, and "
      "whoever always forecasts extremes looks best. To judge extremes, keep every row and cut the "
      "outcome with ⟦--thresholds X⟧, or choose the rows by their forecast.",
      is_filtered ? "where" : "by", name_in_quotes(is_filtered ? filter->column() : *grouped));
}

void require_some_hits(Table& table, const Recipe& recipe) {
  constexpr std::size_t kTooManyToMiss = 30;
  std::size_t rows = 0;
  for (const Panel& panel : table.dataset.panels) {
    if (std::ranges::count(panel.outcomes, 1) > 0) return;
    rows += panel.outcomes.size();
  }
  if (rows < kTooManyToMiss) return;
  throw InputError(in_quotes(recipe.predicted.front()) + " never equals the outcome, in " +
                       count_of(rows, "row"),
                   "Spell the classes alike in both columns.");
}

void row_counts(Table& table, const Recipe& recipe) {
  Ledger& ledger = table.ledger;
  if (recipe.hub) {
    ledger.count("filtered/hub",
                 "Left out {} of other targets, types of output or horizons, or by ⟦--where⟧.",
                 ledger.filtered);
  } else {
    ledger.count("filtered", "⟦--where⟧ removed {}.", ledger.filtered);
  }
  if (ledger.repeats > 0 && (recipe.keep == Keep::kFirst || recipe.keep == Keep::kLast))
    ledger.note("updates_merged", "Kept the {} forecast of each event, which removed {}.",
                recipe.keep == Keep::kFirst ? "first" : "last", count_of(ledger.repeats, "row"));
  ledger.count("dropped", "Dropped {} with no outcome.", ledger.without_outcome,
               recipe.has(kCategory) ? "forecast" : "row");
  if (recipe.scale == Scale::kOdds) {
    ledger.count("rescaled", "Turned {} from odds into probabilities that sum to 1.",
                 ledger.renormalised, "forecast");
  } else {
    ledger.count("rescaled", "Rescaled {} whose categories did not sum to exactly 1.",
                 ledger.renormalised, "forecast");
  }
  if (ledger.retimed > 0)
    ledger.note("retimed",
                "Where forecasters give one event different times, it is placed at the latest.");
  if (recipe.judges_top_label || !recipe.predicted.empty())
    ledger.note("top_label",
                "The forecast is the confidence in the predicted class, and the event is that it "
                "was right.");
}

void twin_names(Table& table, const Recipe& /*recipe*/) {
  const auto look_among = [&](const auto& names, const std::string& noun) {
    Dictionary plain;  // Its codes are those of `names`, up to the first twin.
    for (Code code = 0; code < names.size() && plain.size() == code; ++code) {
      const Code twin = plain.add(folded(names[code]));
      if (twin == code) continue;
      table.ledger.warn("twin_names",
                        "{} and {} differ only in case or spaces, but count as two {}.",
                        name_in_quotes(names[twin]), name_in_quotes(names[code]), noun);
    }
  };
  look_among(table.forecasters, "forecasters");
  look_among(table.groups, "groups");
  if (table.dataset.panels.empty()) return;
  for (const Attribute& column : table.dataset.panels.front().attributes) {
    if (column.labels) look_among(*column.labels, "values of " + name_in_quotes(column.name));
  }
}

void stray_words(Table& table, const Recipe& /*recipe*/) {
  constexpr std::size_t kFewestNumbersForEachWord = 20;
  if (table.dataset.panels.empty()) return;
  for (const Attribute& attribute : table.dataset.panels.front().attributes) {
    if (!attribute.labels) continue;
    const Names& labels = *attribute.labels;
    const auto first_word = std::ranges::partition_point(
        labels, [](const std::string& label) { return parse_number(label).has_value(); });
    const auto words = static_cast<std::size_t>(labels.end() - first_word);
    if (words == 0 || labels.size() <= (1 + kFewestNumbersForEachWord) * words) continue;
    table.ledger.note("stray_words",
                      "The column {} is taken as labels, since it holds {} among its numbers. If "
                      "that marks a gap, pass ⟦--na {}⟧.",
                      name_in_quotes(attribute.name), names_in_quotes({first_word, labels.end()}),
                      printable(*first_word));
  }
}

}  // namespace forecheck::reading
