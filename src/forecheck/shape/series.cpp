#include "forecheck/shape/stages.hpp"

namespace forecheck::reading {

Table number_series(Table table, const Recipe& /*recipe*/) {
  const Dictionary& cells = table.keys[kSeries];
  Names names(cells.size());
  for (Code code = 0; code < cells.size(); ++code) names[code].append(cells[code]) += kKeyJoint;
  Names sorted = names;
  std::ranges::sort(sorted);
  std::vector<Code> ranks(names.size());
  std::ranges::transform(names, ranks.begin(), [&](const std::string& name) {
    return static_cast<Code>(std::ranges::lower_bound(sorted, name) - sorted.begin());
  });
  for (Submission& own : table.submissions) {
    if (ranks.size() < 2) own.keys[kSeries] = std::vector<Code>();
    for (Code& code : own.keys[kSeries]) code = ranks[code];
  }
  return table;
}

}  // namespace forecheck::reading
