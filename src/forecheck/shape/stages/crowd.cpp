#include "forecheck/core/crowd.hpp"

#include "forecheck/shape/amounts/amounts.hpp"
#include "forecheck/shape/stages/stages.hpp"

namespace forecheck::reading {
namespace {

/// Works out one group's medians. Each formula of each submission is a member of the crowd.
class CrowdMedians {
 public:
  CrowdMedians(const Recipe& recipe, std::span<Submission> group) : recipe_(recipe), group_(group) {
    if (!group.front().stated.empty()) form_ = commonest_quantiles(group);
    width_ = form_ ? form_->width : group.front().width;
    std::size_t forecasts = 0;
    for (const Submission& own : group) forecasts += own.size * own.forecasts.size();
    medians_.assign(forecasts * width_, kNoForecast);
    says_.reserve(forecasts);
    events_.reserve(forecasts);
  }

  /// Returns whether any event's forecasts were issued at different times.
  bool add(Renumbering& number_of) {
    number_of.restart();
    std::size_t first = 0;
    for (const Submission& own : group_) {
      for (std::size_t formula = 0; formula < own.forecasts.size(); ++formula, first += own.size)
        add_member(own, formula, &medians_[first * width_], number_of);
    }
    const bool has_times = take_medians();
    says_ = std::vector<Say>();
    hand_out();
    return has_times;
  }

 private:
  void add_member(const Submission& own, std::size_t formula, double* medians,
                  Renumbering& number_of) {
    const auto who = static_cast<RowIndex>(voices_.size());
    const Column<double>& voice = voices_.emplace_back(
        form_ ? at_levels(*own.stated[formula], *form_) : own.forecasts[formula]);
    // The crowd is scored, and no guess of the reader's may change a score.
    const std::vector<Code>& issued =
        own.keys[recipe_.issue_was_chosen ? kTime : recipe_.issue_key()];
    const std::vector<Code>& events = own.keys[recipe_.has(kEvent) ? kEvent : kTime];
    const bool rows_are_events = !recipe_.has(kEvent) && group_.size() == 1;
    for (RowIndex row = 0; row < own.size; ++row) {
      const double first = own.forecast(formula, row)[0];
      if (std::isnan(first)) continue;
      const Code event = rows_are_events ? row : events[row];
      if (event == kNoTime) continue;  // A later stage refuses the row.
      const std::size_t place = form_ ? static_cast<std::size_t>(first) : row;
      events_.push_back(number_of(event));
      says_.push_back({who, issued.empty() ? 0 : issued[row],
                       voice.empty() ? nullptr : &voice[place * width_], medians + row * width_});
    }
  }

  bool take_medians() {
    if (says_.empty()) return false;
    Buckets of_event;
    of_event.fill(events_, std::ranges::max(events_) + 1);
    std::atomic<bool> has_times = false;
    parallel_for(of_event.size(), [&](std::size_t event) {
      std::vector<Say> says = mapped(of_event[event], [&](RowIndex say) { return says_[say]; });
      hear_others(says, width_, !form_ && width_ > 1);
      if (says.front().issued != says.back().issued) has_times = true;
    });
    return has_times;
  }

  void hand_out() {
    const Column<double> medians = std::move(medians_);
    const auto stated =
        form_ ? std::make_shared<const AmountForecasts>(AmountForecasts{*form_, medians}) : nullptr;
    std::size_t first = 0;
    for (Submission& own : group_) {
      own.crowd_stated = stated;
      for (std::size_t formula = 0; formula < own.forecasts.size(); ++formula, first += own.size) {
        const double* const begin = medians.data() + first * width_;
        std::vector<double> crowd(begin, begin + own.size * own.width);
        for (std::size_t row = 0; form_ && row < own.size; ++row)
          crowd[row] =
              std::isnan(begin[row * width_]) ? kNoForecast : static_cast<double>(first + row);
        own.crowds.emplace_back(std::move(crowd));
      }
    }
  }

  const Recipe& recipe_;
  std::span<Submission> group_;
  std::optional<Form> form_;  ///< Of amounts.
  std::size_t width_ = 1;
  std::vector<Column<double>> voices_;  ///< By member.
  std::vector<Say> says_;
  std::vector<Code> events_;     ///< Of each of those, from 0.
  std::vector<double> medians_;  ///< By member, and by row.
};

/// Without events, forecasters' rows are matched by time, as align() matches them.
void require_shared_events(const Recipe& recipe, std::span<const Submission> group) {
  if (recipe.has(kEvent) || group.size() == 1) return;
  std::unordered_map<Code, double> outcomes;
  const auto is_matched = [&](const Submission& own) {
    for (std::size_t row = 0; row < own.size; ++row) {
      const double outcome = own.outcome_at(row);
      if (!std::isnan(outcome) &&
          outcomes.try_emplace(own.keys[kTime][row], outcome).first->second != outcome)
        return false;
    }
    std::vector<Code> times = own.keys[kTime];
    std::ranges::sort(times);
    return std::ranges::adjacent_find(times) == times.end();
  };
  if (recipe.has(kTime) && std::ranges::all_of(group, is_matched)) return;
  throw InputError("⟦--crowd⟧ needs to know which forecasters' rows are about the same event",
                   kNameTheEvent);
}

}  // namespace

void add_crowd_baseline(Table& table, const Recipe& recipe) {
  bool has_times = false;
  bool has_others = recipe.formulas.size() > 1 || recipe.one_of_groups;
  Renumbering scratch;
  for_each_group(table.submissions, [&](std::span<Submission> all) {
    const std::span<Submission> group = without_history(all);
    if (group.empty()) return;
    require_shared_events(recipe, group);
    has_others = has_others || group.size() > 1;
    if (CrowdMedians(recipe, group).add(scratch)) has_times = true;
  });
  if (has_times)
    return table.ledger.note(
        "crowd",
        "The crowd is the median of the other forecasters' latest forecasts, as it stood when each "
        "forecast was issued. Those issued at the same time count.");
  table.ledger.note("crowd/untimed",
                    "No times tell who forecast first, so the crowd is the median of all the other "
                    "forecasters, some of whom may have come later and known more.{}",
                    recipe.has(kIssued) && !recipe.issue_was_chosen
                        ? ""
                        : " If there are times, pass ⟦--issued COL⟧.");
  if (has_others) return;
  throw InputError(
      "⟦--crowd⟧ needs other forecasters, and there is only one in each group",
      "Name their column with ⟦--forecaster⟧, or their columns with ⟦--forecast A,B⟧.");
}

}  // namespace forecheck::reading
