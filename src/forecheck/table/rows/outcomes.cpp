#include "forecheck/table/rows/outcomes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

using Rule = OutcomeReader::Rule;

Rule rule_for(const RecordOptions& options, const Plan& plan) {
  if (!plan.thresholds.empty()) return Rule::kThresholds;
  if (plan.outcome.size() > 1) return Rule::kOneHot;
  if (!options.happened.empty()) return Rule::kHappened;
  if (!options.category.empty()) return Rule::kUndecided;
  return plan.labels.empty() ? Rule::kYesNo : Rule::kLabel;
}

[[noreturn]] void refuse_yes_no(const Batch& batch, std::size_t row, std::size_t column) {
  const std::string text(batch.cell(row, column));
  const std::string drop = "--where " + shell_word(batch.name(column) + "!=" + text);
  const std::optional<double> number = parse_number(text);
  std::string remedy = fmt::format(
      "Say which label is the event, for example --happened {}. If this one means that there is "
      "no outcome, pass --na={}.",
      shell_word(text), shell_word(text));
  if (number) {
    remedy = fmt::format(
        "If it is a draw or void, drop such rows with {}. If the column holds amounts, pass "
        "--thresholds X; if labels, --happened LABEL.",
        drop);
  }
  batch.refuse_cell(row, column, "is not an outcome (0 or 1, true or false, yes or no)", remedy);
}

void cut_amounts(const Batch& batch, std::size_t column, const std::vector<double>& thresholds,
                 std::vector<Outcome>& outcomes) {
  std::vector<double> amounts;
  batch.read_numbers(column, Unit::kAmount, amounts);
  std::ranges::transform(amounts, outcomes.begin(), [&](double amount) {
    const auto above = std::ranges::lower_bound(thresholds, amount) - thresholds.begin();
    return std::isnan(amount) ? kNoOutcome : static_cast<Outcome>(above);
  });
}

void read_one_hot(const Batch& batch, const Columns& columns, TextColumn& scratch,
                  std::vector<Outcome>& outcomes) {
  std::vector<std::size_t> zeros(batch.rows());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    batch.read_texts({&columns[k], 1}, scratch);
    std::vector<std::optional<bool>> marks(scratch.texts.size());
    for (Code code = 0; code < marks.size(); ++code) {
      if (batch.missing().has(scratch.texts[code])) continue;
      marks[code] = parse_yes_no(scratch.texts[code]);
      if (!marks[code]) {
        batch.refuse_cell(scratch.first_row(code), columns[k], "is not 0 or 1",
                          "Of several --outcome columns, one must be 1 and the others 0.");
      }
    }
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      const std::optional<bool> mark = marks[scratch.codes[row]];
      zeros[row] += mark == false ? 1 : 0;
      if (zeros[row] == columns.size() || (mark == true && outcomes[row] != kNoOutcome)) {
        batch.refuse_row(row, "the --outcome columns do not mark exactly one category",
                         "Correct the row, or leave its outcome cells empty.");
      }
      if (mark == true) outcomes[row] = static_cast<Outcome>(k);
    }
  }
}

}  // namespace

OutcomeReader::OutcomeReader(const RecordOptions& options, const Plan& plan)
    : options_(options), plan_(plan), rule_(rule_for(options, plan)) {}

void OutcomeReader::convert(const Batch& batch, const Columns& columns, TextColumn& texts,
                            std::vector<Outcome>& outcomes) const {
  outcomes.assign(batch.rows(), kNoOutcome);
  if (columns.empty()) return;
  if (rule_ == Rule::kThresholds) {
    cut_amounts(batch, columns.front(), plan_.thresholds, outcomes);
  } else if (rule_ == Rule::kOneHot) {
    read_one_hot(batch, columns, texts, outcomes);
  } else {
    batch.read_texts(columns, texts);
  }
}

void OutcomeReader::commit(const Batch& batch, const Columns& columns, const TextColumn& texts,
                           std::vector<Outcome>& outcomes) {
  if (columns.empty() || rule_ == Rule::kThresholds || rule_ == Rule::kOneHot) return;
  std::vector<Outcome> classes(texts.texts.size());
  for (Code code = 0; code < classes.size(); ++code) {
    classes[code] = classify(batch, columns.front(), texts, code);
  }
  std::ranges::transform(texts.codes, outcomes.begin(),
                         [table = classes.data()](Code code) { return table[code]; });
}

Outcome OutcomeReader::classify(const Batch& batch, std::size_t column, const TextColumn& texts,
                                Code code) {
  const std::string_view text = texts.texts[code];
  // A label of the user's comes before a spelling of missing: NA may be North America.
  const std::optional<std::size_t> label = find_label(plan_.labels, text);
  if (rule_ == Rule::kLabel && label) return static_cast<Outcome>(*label);
  if (rule_ == Rule::kHappened && same_label(text, options_.happened)) {
    event_seen_ = true;
    return 1;
  }
  if (!label && batch.missing().has(text)) return kNoOutcome;
  if (rule_ == Rule::kLabel) {
    batch.refuse_cell(texts.first_row(code), column,
                      "is none of the categories " + quoted_list(plan_.labels),
                      fmt::format("Add it to --categories, or drop such rows with --where {}. If "
                                  "the column holds amounts, pass --thresholds.",
                                  shell_word(batch.name(column) + "!=" + std::string(text))));
  }
  remember(text);
  if (rule_ == Rule::kHappened) return 0;
  if (rule_ == Rule::kYesNo) {
    const std::optional<bool> happened = parse_yes_no(text);
    if (!happened) refuse_yes_no(batch, texts.first_row(code), column);
    return *happened ? 1 : 0;
  }
  const auto index = static_cast<std::size_t>(std::ranges::find(seen_, text) - seen_.begin());
  if (index == kMaxClasses) {
    batch.refuse_cell(texts.first_row(code), column,
                      fmt::format("is one of over {} different outcomes", kMaxClasses),
                      "Keep only the rows about categories with --where, or pass --thresholds.");
  }
  return static_cast<Outcome>(index);
}

void OutcomeReader::remember(std::string_view text) {
  if (seen_.size() < kMaxClasses && std::ranges::find(seen_, text) == seen_.end()) {
    seen_.emplace_back(text);
  }
}

Names OutcomeReader::binary_labels() const {
  if (rule_ == Rule::kHappened) return {"not " + options_.happened, options_.happened};
  if (rule_ == Rule::kThresholds) {
    const double cut = plan_.thresholds.front();
    return {fmt::format("<= {}", cut), fmt::format("> {}", cut)};
  }
  if (plan_.has_counts()) return {"failure", "success"};
  if (seen_.empty() || parse_number(seen_.front())) return {"0", "1"};
  const char initial = folded(seen_.front()).front();
  Names labels = initial == 'y' || initial == 'n' ? Names{"no", "yes"} : Names{"false", "true"};
  for (const bool happened : {false, true}) {
    const auto spelling = std::ranges::find(seen_, std::optional(happened), parse_yes_no);
    if (spelling != seen_.end()) labels[happened ? 1 : 0] = *spelling;
  }
  return labels;
}

void OutcomeReader::report(Findings& findings) const {
  if (rule_ != Rule::kHappened || seen_.empty()) return;
  const std::string event = in_quotes(options_.happened);
  if (!event_seen_ && seen_.size() > 1) {
    throw InputError(fmt::format("--happened is {}, but no outcome is", event),
                     "The outcomes are " + quoted_list(seen_) + ". Name one of them.");
  }
  if (!event_seen_) {
    findings.warnings.push_back(
        fmt::format("No outcome is {}; all are {}. Check --happened.", event, quoted_list(seen_)));
  } else if (seen_.size() > 1) {
    findings.notes.push_back(
        fmt::format("The outcomes {} all count as not {}.", quoted_list(seen_), event));
  }
}

}  // namespace forecheck::table
