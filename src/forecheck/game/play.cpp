#include "forecheck/game/play.hpp"

#include "forecheck/core/stopping.hpp"

namespace forecheck {

OwnedRecord play(Source& source, Forecaster& forecaster, std::size_t days, std::uint64_t seed,
                 std::uint64_t trial) {
  OwnedRecord record{.kind = Kind::of_game(source.classes())};
  const std::size_t width = forecast_width(record.kind.classes);
  record.outcomes.resize(days);
  record.forecasts.resize(days * width);
  RandomStream source_coins(seed, Purpose::kSource, trial);
  source.start(days);
  forecaster.start(days, record.kind.classes, {seed, Purpose::kForecaster, trial});
  for (std::size_t day = 0; day < days; ++day) {
    if ((day + 1) % 4096 == 0) stop_if_asked();
    const auto forecast = std::span(record.forecasts).subspan(day * width, width);
    // Drawn first, and kept from the forecaster, so that the source cannot see today's coins.
    record.outcomes[day] = source.draw(source_coins, forecaster);
    forecaster.forecast(forecast);
    forecaster.observe({forecast, {&record.outcomes[day], 1}});
  }
  return record;
}

}  // namespace forecheck
