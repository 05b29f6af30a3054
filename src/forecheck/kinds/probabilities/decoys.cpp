#include "forecheck/kinds/probabilities/kind.hpp"

#include <algorithm>

#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/climatology.hpp"
#include "forecheck/forecasters/defensive.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/persistence.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/forecasters/tricks/bisector.hpp"

namespace forecheck {
namespace {

struct Decoy {
  std::string_view name;
  std::unique_ptr<Forecaster> (*make)(const Record&);
  bool by_series = false;  ///< Each series gets one of its own.
};

template <class Made>
std::unique_ptr<Forecaster> fresh(const Record& /*record*/) {
  return std::make_unique<Made>();
}

std::vector<Decoy> decoys_for(const Record& record) {
  std::vector<Decoy> decoys = {{"majority", fresh<Majority>},
                               {"base_rate", fresh<BaseRate>},
                               {"persistence", fresh<Persistence>}};
  if (record.kind.is_one_event()) {
    decoys.push_back({"foster_vohra", fresh<FosterVohra>});
    decoys.push_back({"defensive", fresh<Defensive>});
    decoys.push_back({"bisector", fresh<BisectorDecoy>});
  }
  const bool has_series = !record.frame.series.empty();
  constexpr double kMostOfAYear = 299;
  if (const auto days = record.frame.days;
      !days.empty() && days.back() - days.front() >= kMostOfAYear) {
    const auto make = [](const Record& dated) -> std::unique_ptr<Forecaster> {
      return std::make_unique<Climatology>(dated.frame.days);
    };
    decoys.push_back({"climatology", make, has_series});
  }
  if (has_series) {
    decoys.push_back({"series_rate", fresh<BaseRate>, true});
    decoys.push_back({"series_persistence", fresh<Persistence>, true});
  }
  return decoys;
}

std::vector<double> forecasts_of(const Decoy& decoy, const Record& record, RandomStream coins) {
  if (!decoy.by_series) return stand_in(*decoy.make(record), record, coins);
  std::vector<double> forecasts(record.forecasts.size());
  const auto series = record.frame.series;
  const std::vector<RowIndex> order = order_by(series);
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && series[order[end]] == series[order[begin]]) ++end;
    const OwnedRecord own = keep_rows(record, std::span(order).subspan(begin, end - begin));
    const std::vector<double> part = stand_in(*decoy.make(own.view()), own.view(), coins);
    for (std::size_t i = begin; i < end; ++i) {
      std::copy_n(&part[(i - begin) * record.width()], record.width(),
                  &forecasts[order[i] * record.width()]);
    }
  }
  return forecasts;
}

}  // namespace

void ProbabilityKind::play_decoys(const Record& record, std::uint64_t seed,
                                  const DecoyJudge& judge) const {
  for (const Decoy& decoy : decoys_for(record)) {
    const std::vector<double> forecasts = forecasts_of(decoy, record, {seed, Purpose::kForecaster});
    Record played = record;
    played.forecasts = forecasts;
    judge(decoy.name, played);
  }
}

}  // namespace forecheck
