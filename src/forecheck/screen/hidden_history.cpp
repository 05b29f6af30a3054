#include <numeric>
#include <set>

#include "forecheck/screen/traps.hpp"
#include "forecheck/shape/panels/placement.hpp"

namespace forecheck::reading {
namespace {

struct Mean {
  double sum = 0;
  double count = 0;

  [[nodiscard]] double value() const noexcept { return sum / count; }
};

/// Whether the first of each pair tells of the second, at about 1%.
bool are_correlated(std::span<const std::pair<double, double>> pairs) {
  constexpr double kLeastZ = 2.5;
  const auto size = static_cast<double>(pairs.size());
  double x = 0;
  double y = 0;
  // As running means, which leave no rounding in a series that never changes.
  for (double seen = 0; const auto& [first, second] : pairs) {
    x += (first - x) / ++seen;
    y += (second - y) / seen;
  }
  double xy = 0;
  double xx = 0;
  double yy = 0;
  for (const auto& [first, second] : pairs) {
    xy += (first - x) * (second - y);
    xx += (first - x) * (first - x);
    yy += (second - y) * (second - y);
  }
  return xy * xy * size > kLeastZ * kLeastZ * xx * yy;
}

class HiddenHistory final : public Lookout {
 public:
  explicit HiddenHistory(std::string date_format) : date_format_(std::move(date_format)) {}

  void start_file(const Binding& columns) override { columns_ = &columns; }

  std::function<void()> look_before_filters(const Chunk& chunk) override {
    CodedColumn times;
    chunk.read_times(columns_->keys[kTime], date_format_, times);
    std::vector<double> outcomes;
    Dictionary words;
    chunk.read_mixed(columns_->outcome.front(), outcomes, words);
    std::vector<Mean> means(times.cells.size());
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
      const std::optional<Code> word = word_in(outcomes[row]);
      const double value =
          word ? static_cast<double>(scrambled(fingerprint(words[*word])) % 1024) : outcomes[row];
      Mean& own = means[times.codes[row]];
      if (std::isfinite(value)) own = {own.sum + value, own.count + 1};
    }
    return [this, cells = std::move(times.cells), means = std::move(means)] {
      for (Code code = 0; code < cells.size(); ++code) {
        const Code time = times_.add(cells[code]);
        means_.resize(times_.size());
        means_[time].sum += means[code].sum;
        means_[time].count += means[code].count;
      }
    };
  }

  void conclude(Table& table, Recipe& /*recipe*/) override {
    const Dictionary& kept = table.keys[kTime];
    if (table.groups.size() == 1 && kept.size() == times_.size()) return;
    const std::vector<Code> before = previous_times();
    const auto codes = times_.add_all(kept);
    std::vector<std::vector<Code>> by_group(table.groups.size());
    for (const Submission& own : table.submissions) {
      for (const Code code : own.keys[kTime]) by_group[own.group].push_back(codes[code]);
    }
    std::vector<Code> last_group(times_.size(), kNoTime);
    for (Code group = 0; group < by_group.size(); ++group) {
      std::vector<Code>& own = by_group[group];
      std::erase_if(own,
                    [&](Code time) { return std::exchange(last_group[time], group) == group; });
      std::vector<std::pair<double, double>> pairs;
      for (const Code time : own) {
        if (before[time] != kNoTime && last_group[before[time]] != group)
          pairs.emplace_back(means_[before[time]].value(), means_[time].value());
      }
      // Where gaps are rarer, the test of knowledge leaves out the rows that follow them.
      if (2 * pairs.size() > own.size() && are_correlated(pairs))
        hidden_.insert(display_name(table.groups[group]));
    }
  }

  void review(Table& table) const override {
    for (Panel& panel : table.dataset.panels)
      panel.frame.timing.lacks_history =
          !hidden_.empty() && (!panel.group || hidden_.contains(*panel.group));
  }

 private:
  /// For each time, the last before it that has an outcome, or kNoTime.
  [[nodiscard]] std::vector<Code> previous_times() const {
    std::array<std::vector<std::pair<std::vector<double>, Code>>, 2> by_order;
    for (Code code = 0; code < times_.size(); ++code) {
      std::array<std::vector<double>, 2> readings;
      for (const std::string_view part : split_at(times_[code], kKeyJoint)) {
        const std::optional<Moment> moment = parse_moment(part, date_format_);
        for (const DateOrder order : {kDayFirst, kMonthFirst})
          readings[order].push_back(moment ? moment->readings[order] : kNoForecast);
      }
      for (const DateOrder order : {kDayFirst, kMonthFirst}) {
        if (means_[code].count > 0 &&
            !std::isnan(std::reduce(readings[order].begin(), readings[order].end())))
          by_order[order].emplace_back(std::move(readings[order]), code);
      }
    }
    auto& sorted = by_order[by_order[1].size() > by_order[0].size() ? 1 : 0];
    std::ranges::sort(sorted);
    std::vector<Code> before(times_.size(), kNoTime);
    for (std::size_t i = 1; i < sorted.size(); ++i) before[sorted[i].second] = sorted[i - 1].second;
    return before;
  }

  std::string date_format_;
  const Binding* columns_ = nullptr;
  Dictionary times_;
  std::vector<Mean> means_;  ///< Of the outcomes at each time.
  std::set<std::string> hidden_;
};

}  // namespace

std::unique_ptr<Lookout> look_for_hidden_history(const Recipe& recipe) {
  const bool is_part = !recipe.by.empty() || !recipe.conditions.empty();
  if (!is_part || recipe.purpose != ReadFor::kVerdicts || !recipe.has(kTime) ||
      recipe.order == Order::kNone || recipe.order == Order::kCohorts ||
      recipe.outcome.size() != 1 || !recipe.truth.empty() || recipe.allows("hidden_history"))
    return nullptr;
  return std::make_unique<HiddenHistory>(recipe.date_format);
}

}  // namespace forecheck::reading
