#include <initializer_list>
#include <utility>

#include "forecheck/api/descriptions.hpp"

namespace forecheck {

// clang-format off
OptionGroups describe(BacktestOptions& o) {
  using enum Use;
  return {
    {"The table", {
      {"grade", "COL", &o.grade, "Each loan's grade; without it, the PDs are put in bins", kCommon},
      {"cohort", "COL", &o.cohort, "Each loan's year or other period, which is tested apart", kCommon},
      {"correlation", "RHO", &o.correlation, "Allow for a bad year, by Vasicek's model with this asset correlation", kCommon},
      {"level", "P", &o.level, "A light is amber below this p-value, and red below a fifth of it"},
      {"require", "WHAT", &o.require, "green, no_red, binomial, jeffreys, vasicek, or as in 'gini > 0.4'; may repeat", kCommon}}}};
}
// clang-format on

OptionGroups describe_loans(RecordOptions& o) {
  using Names = std::initializer_list<std::string_view>;
  const OptionGroups all = describe(o);
  const auto group = [&](std::string_view heading, Names common, Names rare) {
    OptionGroup picked{heading, {}};
    for (const auto& [names, use] :
         {std::pair(common, Use::kCommon), std::pair(rare, Use::kRare)}) {
      for (const std::string_view name : names)
        picked.options.emplace_back(*find_option(all, name)).use = use;
    }
    return picked;
  };
  return {all.front(),
          group("Loans, or counts of them", {"forecast", "outcome", "successes", "trials"},
                {"forecaster", "percent", "happened", "thresholds", "truth", "truth-key", "event",
                 "by", "where", "allow"}),
          group("File format", {}, {"na", "sheet", "delimiter", "encoding", "date-format"})};
}

}  // namespace forecheck
