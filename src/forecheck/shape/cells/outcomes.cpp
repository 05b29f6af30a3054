#include <fmt/format.h>

#include "forecheck/shape/amounts/amounts.hpp"

namespace forecheck::reading {
namespace {

void cut_amounts(const Chunk& chunk, const Columns& columns, const std::vector<double>& cuts,
                 bool is_below, std::vector<Outcome>& outcomes) {
  constexpr double kPlaces = 1e9;  // So that 0.1 + 0.2 is not above 0.3.
  std::vector<double> amounts;
  std::vector<double> term;
  chunk.read_numbers(columns.front(), Unit::kAmount, amounts);
  for (const std::size_t column : std::span(columns).subspan(1)) {
    chunk.read_numbers(column, Unit::kAmount, term);
    for (std::size_t row = 0; row < term.size(); ++row)
      amounts[row] = std::round((amounts[row] + term[row]) * kPlaces) / kPlaces;
  }
  std::ranges::transform(amounts, outcomes.begin(), [&](double amount) {
    const auto above = std::ranges::lower_bound(cuts, amount) - cuts.begin();
    return std::isnan(amount) ? kNoOutcome : static_cast<Outcome>(is_below ? 1 - above : above);
  });
}

/// For a column of words that are not all yes or no.
std::string advice_on_labels(const Chunk& chunk, const Dictionary& cells) {
  constexpr std::size_t kMostLabels = 8;
  Names voids;
  Names labels;
  Names answers;
  for (Code code = 0; code < cells.size(); ++code) {
    const std::string cell(cells[code]);
    if (chunk.missing().has(cell)) continue;
    Names& kind = parse_yes_no(cell) ? answers : labels;
    (is_void_label(cell) ? voids : kind).push_back(cell);
  }
  if (answers.size() > 1 && labels.size() <= kMostLabels) {
    voids.insert(voids.end(), labels.begin(), labels.end());
    labels.clear();
  }
  Names advice;
  if (!labels.empty()) {
    advice.push_back(labels.size() == 2
                         ? "Say which label is the event: " + option("happened", labels[0]) +
                               " or " + option("happened", labels[1]) + "."
                         : "Say which label is the event, for example " +
                               option("happened", labels.front()) + ".");
  }
  for (std::string& label : voids) label = option("na", label);
  if (!voids.empty())
    advice.push_back("To leave out events that were void, pass " + join(voids, " ") + ".");
  return join(advice, " ");
}

void read_one_hot(const Chunk& chunk, const Columns& columns, CodedColumn& scratch,
                  std::vector<Outcome>& outcomes) {
  std::vector<std::size_t> zeros(chunk.rows());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    chunk.read_texts({&columns[k], 1}, scratch);
    std::vector<std::optional<bool>> marks(scratch.cells.size());
    for (Code code = 0; code < marks.size(); ++code) {
      if (chunk.missing().has(scratch.cells[code])) continue;
      marks[code] = parse_yes_no(scratch.cells[code]);
      if (!marks[code]) {
        chunk.refuse_cell(scratch.first_row(code), columns[k], "is not 0 or 1",
                          "Of several ⟦--outcome⟧ columns, one must be 1 and the others 0.");
      }
    }
    for (std::size_t row = 0; row < chunk.rows(); ++row) {
      const std::optional<bool> mark = marks[scratch.codes[row]];
      zeros[row] += mark == false ? 1 : 0;
      if (zeros[row] == columns.size() || (mark == true && outcomes[row] != kNoOutcome)) {
        chunk.refuse_row(row, "the ⟦--outcome⟧ columns do not mark exactly one category",
                         "Correct the row, or leave its outcome cells empty.");
      }
      if (mark == true) outcomes[row] = static_cast<Outcome>(k);
    }
  }
}

/// Under NameOrMark, 0 stands in for any cell that is not missing.
Outcome class_of(const Chunk& chunk, std::size_t column, const CodedColumn& coded, Code code,
                 const Recipe& recipe) {
  const std::string cell(coded.cells[code]);
  const auto* const event = recipe.outcome_rule.as<Happened>();
  const bool is_label = recipe.outcome_rule.as<Labels>();
  // A label of the user's comes before a spelling of missing: NA may be North America.
  const std::optional<std::size_t> label = find_label(recipe.labels, cell);
  if (is_label && label) return static_cast<Outcome>(*label);
  if (event != nullptr && same_label(cell, event->label)) return 1;
  if (!label && chunk.missing().has(cell)) return kNoOutcome;
  if (!is_label) return 0;
  const std::optional<bool> happened = parse_yes_no(cell);
  if (recipe.labels.empty() && happened) return *happened ? 1 : 0;
  // A number may be a forecast too, so it cannot stand for a missing value.
  const std::string drop =
      "leave such rows out with " +
      (parse_number(cell) ? option("where", chunk.name(column) + "!=" + cell) : option("na", cell));
  if (!recipe.labels.empty()) {
    chunk.refuse_cell(coded.first_row(code), column,
                      "is none of the categories " + quoted_list(recipe.labels),
                      "Add it to ⟦--categories⟧, or " + drop +
                          ". If the column holds amounts, pass ⟦--thresholds⟧.");
  }
  chunk.refuse_cell(
      coded.first_row(code), column, "is not an outcome (0 or 1, true or false, yes or no)",
      parse_number(cell)
          ? fmt::format("If it is a draw or void, {}. If the column holds amounts, pass "
                        "⟦--thresholds X⟧; if labels, ⟦--happened LABEL⟧.",
                        drop)
          : advice_on_labels(chunk, coded.cells));
}

void read_weights(const Chunk& chunk, std::size_t column, std::vector<double>& weights) {
  chunk.read_numbers(column, Unit::kAmount, weights);
  if (const auto bad = find_rare(weights, [](double weight) { return !(weight >= 0); })) {
    chunk.refuse_cell(*bad, column, "is not a weight of 0 or more",
                      "Correct the cell, or drop such rows with ⟦--where⟧.");
  }
}

/// A row that has both counts gets the outcome 0, which stands in until the counts are expanded.
void read_counts(const Chunk& chunk, const Binding& columns, Rows& rows) {
  std::vector<double> counts;
  for (const Amount amount : {kSuccesses, kTrials}) {
    std::vector<double>& sums = rows.amounts[amount];
    sums.assign(chunk.rows(), 0);
    for (const std::size_t column : columns.amounts[amount]) {
      chunk.read_numbers(column, Unit::kCount, counts);
      if (const auto bad = find_rare(counts, [](double n) { return n < 0 || n > std::floor(n); }))
        chunk.refuse_cell(*bad, column, "is not a count", "Give a whole number, 0 or more.");
      std::ranges::transform(sums, counts, sums.begin(), std::plus());
    }
  }
  for (std::size_t row = 0; row < chunk.rows(); ++row) {
    const double trials = rows.amounts[kTrials][row];
    const double failures = trials - rows.amounts[kSuccesses][row];
    if (failures < 0) {
      chunk.refuse_cell(row, columns.amounts[kSuccesses].front(),
                        "is more successes than there are trials",
                        "Check that ⟦--successes⟧ and ⟦--trials⟧ are not swapped.");
    }
    if (failures >= 0 && trials > 0) rows.outcomes[row] = 0;
  }
}

Names binary_labels(const Table& table, const Recipe& recipe) {
  if (const auto* event = recipe.outcome_rule.as<Happened>())
    return {"not " + event->label, event->label};
  if (const auto* cut = recipe.outcome_rule.as<Thresholds>()) return cut->sides;
  if (!recipe.predicted.empty()) return {"another class", "the predicted class"};
  if (recipe.has_counts()) return {"failure", "success"};
  const Names& seen = table.outcomes_seen;
  if (seen.empty() || parse_number(seen.front())) return {"0", "1"};
  const char initial = folded(seen.front()).front();
  Names labels = initial == 'y' || initial == 'n' ? Names{"no", "yes"} : Names{"false", "true"};
  for (const bool happened : {false, true}) {
    const auto spelling = std::ranges::find(seen, std::optional(happened), parse_yes_no);
    if (spelling != seen.end()) labels[happened ? 1 : 0] = *spelling;
  }
  return labels;
}

}  // namespace

std::vector<std::pair<std::string, Outcome>> read_outcomes(const Chunk& chunk,
                                                           const Binding& columns,
                                                           const Recipe& recipe, Rows& rows,
                                                           CodedColumn& scratch) {
  rows.outcomes.assign(chunk.rows(), kNoOutcome);
  std::vector<std::pair<std::string, Outcome>> labels;
  const OutcomeRule& rule = recipe.outcome_rule;
  if (const auto* always = rule.as<Always>()) {
    std::ranges::fill(rows.outcomes,
                      static_cast<Outcome>(find_label(recipe.labels, always->label).value_or(0)));
  } else if (columns.outcome.empty()) {
    // They are counts, or in another file.
  } else if (rule.as<Predicted>()) {
    match_predictions(chunk, columns.predicted.front(), columns.outcome.front(), rows.outcomes);
  } else if (rule.as<OneHot>()) {
    read_one_hot(chunk, columns.outcome, scratch, rows.outcomes);
  } else if (const auto* amounts = rule.as<Amounts>()) {
    read_amounts(chunk, columns.outcome.front(), *amounts, rows);
  } else if (const auto* given = rule.as<Thresholds>()) {
    cut_amounts(chunk, columns.outcome, given->cuts, given->is_below && recipe.is_binary(),
                rows.outcomes);
  } else {
    chunk.read_texts(columns.outcome, scratch);
    std::vector<Outcome> classes(scratch.cells.size());
    for (Code code = 0; code < classes.size(); ++code) {
      classes[code] = class_of(chunk, columns.outcome.front(), scratch, code, recipe);
      if (classes[code] != kNoOutcome) labels.emplace_back(scratch.cells[code], classes[code]);
    }
    scratch.translate(classes, rows.outcomes);
  }
  for (const std::size_t column : columns.amounts[kWeight])
    read_weights(chunk, column, rows.amounts[kWeight]);
  if (recipe.has_counts()) read_counts(chunk, columns, rows);
  return labels;
}

void match_predictions(const Chunk& chunk, std::size_t predicted, std::size_t outcome,
                       std::vector<Outcome>& outcomes) {
  CodedColumn pairs;
  chunk.read_texts(std::array{predicted, outcome}, pairs);
  std::vector<Outcome> hits(pairs.cells.size(), kNoOutcome);
  for (Code code = 0; code < hits.size(); ++code) {
    const std::vector<std::string_view> cells = split_at(pairs.cells[code], kKeyJoint);
    if (chunk.missing().has(cells.front()) || chunk.missing().has(cells.back())) continue;
    hits[code] = same_label(cells.front(), cells.back()) ? 1 : 0;
  }
  pairs.translate(hits, outcomes);
}

bool is_void_label(std::string_view label) {
  constexpr std::string_view kVoid =
      "- ? abandoned ambiguous annulled cancel canceled cancelled invalid missing mkt pending "
      "postponed push refund refunded tbd unknown unresolved void voided withdrawn";
  return is_among(folded(label), kVoid);
}

void describe_outcomes(Table& table, const Recipe& recipe) {
  Dataset& dataset = table.dataset;
  dataset.is_hub = recipe.hub.has_value();
  dataset.score = recipe.score;
  dataset.outcome_name = join(recipe.has_counts() ? recipe.amounts[kSuccesses] : recipe.outcome,
                              recipe.outcome_is_sum || recipe.has_counts() ? "+" : ",");
  if (recipe.is_binary()) {
    dataset.labels = binary_labels(table, recipe);
    if (!recipe.predicted.empty()) dataset.kind = {Kind::Family::kTopLabel};
  } else if (recipe.is_amount()) {
    dataset.kind = Kind::amounts();
    dataset.labels = {"amount"};
  } else {
    const bool has_order = !recipe.labels.empty() && !recipe.outcome_rule.as<Always>();
    dataset.kind = (has_order ? Kind::ordered : Kind::categories)(table.labels.size());
    dataset.labels = table.labels;
  }
}

}  // namespace forecheck::reading
