#include "forecheck/core/names.hpp"
#include "forecheck/io/scalar.hpp"
#include "forecheck/screen/unused_keys.hpp"
#include "forecheck/shape/missing_option.hpp"

namespace forecheck::reading {
namespace {

/// What a column would say, were it the time of issue.
struct IssueTrial {
  bool any_late = false;
  bool any_ahead = false;
  bool all_ahead = true;
  bool is_long_before = false;  ///< Mostly longer before than the record lasts, as a birth is.
  bool is_far_before = false;   ///< Often by over a fifth of that, as a signing up is.
  std::vector<Code> known;      ///< For each row, how many times had come.
};

/// `table` has one submission, with just the two keys. Empty if they cannot be compared.
std::optional<IssueTrial> try_as_issue(Table table, const Recipe& recipe) {
  table.files = {""};
  table.file_ends = {0, ~RowIndex{0}};
  table.submissions[0].first_origin = 1;
  try {
    rank_times(table, recipe);
  } catch (const InputError&) {
    return std::nullopt;  // A fault in the time itself is reported later.
  }
  const Timelines& lines = table.timelines;
  if (!lines.are_comparable) return std::nullopt;
  const std::vector<double>& starts = lines.resolved.starts;
  const std::vector<Code> known = lines.known_by_issue();
  IssueTrial trial;
  std::size_t long_before = 0;
  std::size_t far_before = 0;
  const auto& keys = table.submissions[0].keys;
  for (std::size_t row = 0; row < keys[kTime].size(); ++row) {
    const auto [time, issue] = std::pair(keys[kTime][row], keys[kIssued][row]);
    if (time == kNoTime || issue == kNoTime) continue;
    const bool is_ahead = lines.issued.end(issue) < starts[time];
    trial.any_late = trial.any_late || lines.is_late(issue, time);
    trial.any_ahead = trial.any_ahead || is_ahead;
    trial.all_ahead = trial.all_ahead && is_ahead;
    long_before += starts[0] - lines.issued.end(issue) > starts.back() - starts[0] ? 1 : 0;
    trial.known.push_back(std::min(known[issue], time));
    far_before += time - trial.known.back() > std::max<std::size_t>(20, starts.size() / 5) ? 1 : 0;
  }
  trial.is_long_before = 2 * long_before > trial.known.size();
  trial.is_far_before = 3 * far_before > trial.known.size();
  return trial;
}

/// For a column with no usual name. One such as week_start only says where the time falls.
bool shows_issue(const IssueTrial& trial, const std::string& name) {
  const std::string loose = loose_name(name);
  const bool is_period = std::ranges::any_of(
      split_at(loose, '_'), [](std::string_view word) { return kPeriodRole.is_usual(word); });
  return !trial.any_late && !trial.is_long_before &&
         (is_period ? trial.all_ahead : trial.any_ahead);
}

}  // namespace

void UnusedKeys::refuse_unused_lead(const Table& table) const {
  constexpr Role kPlainLeadRole{"lead", "horizon lead lead_time"};
  if (!recipe_.for_verdicts() || recipe_.independent || table.keys[kTime].size() < 2) return;
  for (const Candidate& one : candidates_) {
    for (Code code = 0; code < one.cells.size() && one.is_named_as(kPlainLeadRole); ++code) {
      if (!(parse_number(text_of(one.cells[code])) > 1)) continue;
      throw MissingOption(
          Location{table.files.front()},
          in_quotes(one.names[0]) + " says that forecasts were made ahead, but not in what unit",
          "If it counts steps of the time, name it as the lead. If not, pass ⟦--lead H⟧ "
          "in steps, or ⟦--issued @none⟧ if no two forecasts overlap.",
          "lead", one.names[0]);
    }
  }
}

const UnusedKeys::Candidate* UnusedKeys::find_issue(Table& table) const {
  // A time that moves within an event already says when each forecast was made.
  if (!is_fixed_in_each_event(times_)) return nullptr;
  // By rank: with a usual name; with one, but late; with none. Twins give the same history.
  std::array<std::map<std::vector<Code>, const Candidate*>, 3> ranked;
  for (const Candidate& one : candidates_) {
    const bool is_usual = one.is_named_as(kIssuedRole);
    if (!one.may_be_issue()) continue;
    Recipe recipe = recipe_;
    recipe.keys[kIssued] = one.names;
    Table both;
    both.keys = {table.keys[kTime], one.cells};
    both.submissions.emplace_back().keys = {times_, one.codes};
    std::optional<IssueTrial> trial = try_as_issue(std::move(both), recipe);
    if (!trial && is_usual && one.is_dated && recipe.for_verdicts())
      table.ledger.warn(
          "unused_issue",
          "The dates in {} cannot be compared with the time, so they are not taken as the time of "
          "issue. If the forecasts were made several steps ahead, pass ⟦--lead⟧.",
          name_in_quotes(one.names[0]));
    if (!trial) continue;
    const bool is_named = is_usual && (one.is_dated || !trial->any_late);
    if (!is_named && !shows_issue(*trial, one.names[0])) continue;
    if (is_named || one.is_plain_date() || !trial->is_far_before) {
      ranked[is_named ? int{trial->any_late} : 2].emplace(std::move(trial->known), &one);
    } else if (recipe.for_verdicts()) {
      table.ledger.add(Severity::kDoubt, "unused_issue",
                       "The dates in {} come long before the time, so they are not taken as the "
                       "time of issue. Name that with ⟦--issued COL⟧, or pass ⟦--issued @none⟧.",
                       name_in_quotes(one.names[0]));
    }
  }
  const auto* const equals =
      std::ranges::find_if(ranked, [](const auto& some) { return !some.empty(); });
  if (equals == ranked.end()) return nullptr;
  // Scores do not rest on the choice.
  if (equals->size() == 1 || !recipe_.for_verdicts()) return equals->begin()->second;
  Names names;
  for (const auto& [known, one] : *equals) names.insert(names.begin(), one->names[0]);
  throw MissingOption(Location{table.files.front()},
                      "several columns could be the time of issue: " + quoted_list(names),
                      "Choose one, or pass ⟦--issued @none⟧.", "issued", names.front());
}

}  // namespace forecheck::reading
