#include "forecheck/shape/stages.hpp"

namespace forecheck::reading {
namespace {

constexpr Code kNoGroup = ~Code{0};

/// For each event that was forecast, the code of its cells in the truth's columns of groups.
std::vector<Code> cells_by_event(const Table& truth, std::size_t events) {
  std::vector<Code> cells(events, kNoGroup);
  for (const Submission& own : truth.submissions) {
    for (std::size_t row = 0; row < own.size; ++row) {
      const Code event = own.keys[kEvent][row];
      if (event >= events) continue;
      const Code earlier = std::exchange(cells[event], own.keys[kTruthGroup][row]);
      if (earlier == kNoGroup || earlier == cells[event]) continue;
      truth.refuse_event(own, row, "is in two groups of ⟦--by⟧",
                         "Keep one of its rows with ⟦--where⟧, or correct them.");
    }
  }
  return cells;
}

/// The cells from both files, in the order in which the options name their columns.
std::string whole_group(const Recipe& recipe, std::string_view own, std::string_view of_truth) {
  const std::array parts = {split_at(own, kKeyJoint), split_at(of_truth, kKeyJoint)};
  std::array<std::size_t, 2> taken = {};
  Names cells;
  for (const std::string& name : recipe.by) {
    const std::size_t file = std::ranges::count(recipe.by_in_truth, name) > 0 ? 1 : 0;
    cells.emplace_back(parts[file][taken[file]++]);
  }
  return join(cells, {&kKeyJoint, 1});
}

}  // namespace

void group_by_truth(Table& table, Table& truth, const Recipe& recipe) {
  const std::vector<Code> of_event = cells_by_event(truth, table.keys[kEvent].size());
  const Dictionary groups = std::exchange(table.groups, {});
  for (Submission& own : std::exchange(table.submissions, {})) {
    Rows rows = std::exchange(static_cast<Rows&>(own), {});
    std::vector<Code> cells(rows.size);
    for (std::size_t row = 0; row < rows.size; ++row) cells[row] = of_event[rows.keys[kEvent][row]];
    const RowList order = stable_order(cells);
    std::ranges::sort(cells);
    for_each_run(cells, [&](RowIndex begin, RowIndex end) {
      if (cells[begin] == kNoGroup) {
        table.ledger.without_outcome += end - begin;
        return;
      }
      Submission& part = table.submissions.emplace_back(own);
      static_cast<Rows&>(part) = rows.part(std::span(order).subspan(begin, end - begin));
      part.group = table.groups.add(
          whole_group(recipe, groups[own.group], truth.keys[kTruthGroup][cells[begin]]));
    });
  }
  const Dictionary truth_groups = std::exchange(truth.groups, table.groups);
  for (Submission& own : truth.submissions) {
    // If its events cannot be history, the truth was read as one group.
    if (!own.keys[kTime].empty()) own.group = truth.groups.add(truth_groups[own.group]);
    own.keys[kTruthGroup] = std::vector<Code>();
  }
}

}  // namespace forecheck::reading
