#include "forecheck/screen/unused_keys.hpp"
#include "forecheck/shape/missing_option.hpp"

namespace forecheck::reading {
namespace {

/// Whether most rows have a value that is also seen at another time.
bool recurs(const CodedColumn& column, std::span<const Code> times) {
  std::vector<Code> first_times(column.cells.size(), kNoTime);
  std::vector<bool> lasts(column.cells.size());
  for (std::size_t row = 0; const Code value : column.codes) {
    if (first_times[value] == kNoTime) first_times[value] = times[row];
    if (first_times[value] != times[row++]) lasts[value] = true;
  }
  return 2 * std::ranges::count_if(column.codes, [&](Code value) { return lasts[value]; }) >
         std::ssize(times);
}

}  // namespace

UnusedKeys::Candidate UnusedKeys::recurring(const Candidates& columns) const {
  Candidate kept;
  for (const Candidate* next : columns) {
    Candidate longer = kept.names.empty() ? *next : Candidate{{}, kept.names};
    if (!kept.names.empty()) longer.names.push_back(next->names[0]);
    std::string cell;
    for (std::size_t row = 0; row < kept.codes.size(); ++row) {
      (cell.assign(kept.cells[kept.codes[row]]) += kKeyJoint) += next->cells[next->codes[row]];
      longer.codes.push_back(longer.cells.add(cell));
    }
    if (longer.cells.size() > kept.cells.size() && recurs(longer, times_)) kept = std::move(longer);
  }
  return kept;
}

/// Whether its values are at over 60% of the times. A home team plays in at most half the rounds.
bool UnusedKeys::is_dense(const Candidate& column) const {
  return 5 * distinct({&column.codes, &times_}) >
         3 * distinct({&column.codes}) * distinct({&times_});
}

UnusedKeys::Candidates UnusedKeys::identifying(const Candidates& columns, Codes step,
                                               const Codes& leads) const {
  if (columns.empty() || !recipe_.has(kTime)) return {};
  const std::size_t events = distinct(step, {&events_});
  const std::size_t steps = distinct(step);
  // A few repeated times are no panel, and nor are several forecasts of one outcome.
  if (2 * events < 3 * steps || distinct(step, {&outcomes_}) == steps) return {};
  Candidates dense;
  Candidates sparse;
  for (const Candidate* one : columns) {
    Candidates& equals = is_dense(*one) ? dense : sparse;
    const std::size_t ties = &equals == &dense ? (events - steps) / kSharedRowsPerTie : 0;
    // Values are numbered in order of appearance, so twins have the same codes.
    if (distinct(step, {&one->codes}) + ties >= events && recurs(*one, times_) &&
        std::ranges::count(equals, one->codes, &Candidate::codes) == 0)
      equals.push_back(one);
  }
  if (dense.empty() && sparse.empty() && !leads.empty()) {
    step.insert(step.end(), leads.begin(), leads.end());
    return identifying(columns, step, {});
  }
  // Two sparse ones are likely the sides of a contest.
  return dense.empty() && sparse.size() == 1 ? sparse : dense;
}

UnusedKeys::Candidate UnusedKeys::find_series(Names& rivals) const {
  Codes step = {&submissions_, &times_};
  Codes leads = {&issues_};
  Candidates in_event;
  Candidates usual;
  Candidates others;
  for (const Candidate& one : candidates_) {
    const bool tells_lead = one.is_named_as(kLeadRole) || recipe_.keys[kIssued] == one.names ||
                            (one.is_dated && one.is_named_as(kIssuedRole));
    if (tells_lead) leads.push_back(&one.codes);
    // The truth file's other events are history only if it tells their series.
    const bool truth_lacks_it = truth_ != nullptr && !truth_->has(one.names[0]);
    if (tells_lead || truth_lacks_it || !is_fixed_in_each_event(one.codes)) continue;
    if (one.in_event) in_event.push_back(&one);
    if (!one.is_dated) (one.is_named_as(kSeriesRole) ? usual : others).push_back(&one);
  }
  const bool event_has_time =
      recipe_.has(kTime) && std::ranges::all_of(recipe_.keys[kTime], [&](const auto& name) {
        return std::ranges::count(recipe_.keys[kEvent], name) > 0;
      });
  if (Candidate rest = recurring(event_has_time ? in_event : Candidates()); !rest.names.empty())
    return rest;
  Candidates keys = identifying(usual, step, leads);
  if (!keys.empty()) usual.clear();
  // Failing that, the usual names may be part of it, as an item is of an item in a store.
  for (const Candidate* one : usual) step.push_back(&one->codes);
  if (keys.empty()) keys = identifying(others, step, leads);
  for (const Candidate* one : keys) rivals.push_back(one->names[0]);
  if (keys.size() == 1) usual.push_back(keys.front());
  return recurring(usual);
}

void refuse_doubtful_series(Table& table, const Recipe& recipe) {
  // Only an audit's verdicts rest on the series.
  if (recipe.purpose != ReadFor::kVerdicts || table.ledger.has("both_sides")) return;
  throw MissingOption(Location{table.files.front()},
                      "several columns could be the series: " + quoted_list(recipe.rival_series),
                      "Choose one, or pass ⟦--series @none⟧.", "series",
                      recipe.rival_series.front());
}

}  // namespace forecheck::reading
