#include "forecheck/shape/stages/runners.hpp"

#include <numeric>

#include "forecheck/shape/stages/stages.hpp"

namespace forecheck::reading {
namespace {

std::uint64_t paired(Code high, Code low) { return std::uint64_t{high} << 32U | low; }

/// Whether some event has a winner and a loser, among at least so many sides.
bool has_contest(const Submission& own, std::size_t sides) {
  const RowList order = stable_order(own.keys[kEvent]);
  std::vector<Code> seen;
  std::array<bool, 2> outcomes = {};
  for (std::size_t i = 0; i < order.size(); ++i) {
    const RowIndex row = order[i];
    if (i > 0 && own.keys[kEvent][row] != own.keys[kEvent][order[i - 1]]) {
      seen.clear();
      outcomes = {};
    }
    const Code side = own.keys[kSide][row];
    if (seen.size() < sides && std::ranges::count(seen, side) == 0) seen.push_back(side);
    if (own.outcomes[row] != kNoOutcome) outcomes.at(own.outcomes[row]) = true;
    if (seen.size() == sides && outcomes[0] && outcomes[1]) return true;
  }
  return false;
}

}  // namespace

Runners::Runners(const Table& table, bool by_group) {
  const Dictionary& cells = table.keys[kCategory];
  for (Code code = 0; code < cells.size(); ++code) {
    if (!cells[code].empty()) names_.push_back(folded(cells[code]));
  }
  std::ranges::sort(names_);
  names_.erase(std::ranges::unique(names_).begin(), names_.end());
  const std::vector<Code> names = names_of(cells);
  for (const Submission& own : table.submissions) {
    for (std::size_t row = 0; row < own.size; ++row) {
      Code contest = own.keys[kEvent][row];
      if (by_group)
        contest = contests_.try_emplace(paired(own.group, contest), contests_.size()).first->second;
      const Code name = names[own.keys[kCategory][row]];
      if (name != kNone) entries_.push_back(paired(contest, name));
    }
  }
  std::ranges::sort(entries_);
  entries_.erase(std::ranges::unique(entries_).begin(), entries_.end());
  starts_.resize(1 + (by_group ? contests_.size() : table.keys[kEvent].size()));
  for (const std::uint64_t entry : entries_) ++starts_[1 + (entry >> 32U)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

std::size_t Runners::most_in_a_contest() const {
  std::size_t most = 0;
  for (std::size_t i = 1; i < starts_.size(); ++i)
    most = std::max(most, starts_[i] - starts_[i - 1]);
  return most;
}

double Runners::share_in_a_contest() const {
  return static_cast<double>(entries_.size()) /
         static_cast<double>((starts_.size() - 1) * names_.size());
}

std::vector<Code> Runners::names_of(const Dictionary& cells) const {
  return tabulate(cells.size(), [&](Code code) {
    const auto found = std::ranges::equal_range(names_, folded(cells[code]));
    return found.empty() ? kNone : static_cast<Code>(found.begin() - names_.begin());
  });
}

Code Runners::place(Code group, Code event, Code name) const {
  const Code contest = contests_.empty() ? event : contests_.at(paired(group, event));
  const auto own =
      std::span(entries_).subspan(starts_[contest], starts_[contest + 1] - starts_[contest]);
  const auto found = std::ranges::equal_range(own, paired(contest, name));
  return found.empty() ? kNone : static_cast<Code>(found.begin() - own.begin());
}

void take_sides_as_runners(Table& table, Recipe& recipe) {
  // Two sides are one event, unless each has a margin that only both together can take out.
  const auto has_runners = [&](const Submission& own) {
    return has_contest(own, recipe.has_odds() ? 2 : 3);
  };
  const auto is_constant = [](const Formula& formula) { return formula.constant.has_value(); };
  if (!recipe.has(kSide) || std::ranges::any_of(recipe.formulas, is_constant) ||
      std::ranges::none_of(table.submissions, has_runners)) {
    return;
  }
  std::swap(recipe.keys[kSide], recipe.keys[kCategory]);
  std::swap(table.keys[kSide], table.keys[kCategory]);
  for (Submission& own : table.submissions) std::swap(own.keys[kSide], own.keys[kCategory]);
  recipe.forecasts = CategoryRows();
  recipe.sides_are_runners = true;
  recipe.note_chosen({join(recipe.keys[kCategory], ",")}, {"runner", ""});
}

}  // namespace forecheck::reading
