#include "forecheck/kinds/probabilities/words.hpp"

#include <cmath>

namespace forecheck::report {
namespace {

void describe_event(Keys& keys, const std::string& label, const Corp& event) {
  keys.about("Its `label`, how often it happened and was forecast, and its own scores.")
      .add("label", label)
      .add("frequency", event.base_rate)
      .add("mean_forecast", event.mean_forecast)
      .add("auc", event.auc)
      .add("mcb", event.mcb)
      .add("dsc", event.dsc)
      .add("unc", event.unc);
}

void describe_curves(Keys& keys, const Corp& event, const std::vector<BandPoint>& band) {
  keys.about("With `--curves`: the reliability curve, and where it would lie 9 times in 10.");
  keys.list("reliability", "ReliabilityStep", event.curve, [&](const IsotonicBlock& block) {
    keys.add("from", block.lowest)
        .add("to", block.highest)
        .add("frequency", block.frequency())
        .add("rows", std::llround(block.rows));
  });
  keys.list("band", "BandPoint", band, [&](const BandPoint& point) {
    keys.add("forecast", point.forecast)
        .add("lower", point.lower)
        .add("upper", point.upper)
        .add("rows", std::llround(point.rows));
  });
}

void describe_events(Keys& keys, const ForecasterResult& forecaster, const Overview& overview,
                     bool with_curves) {
  const std::vector<Corp>& events = probability_scores(forecaster).events;
  keys.each("events", "Event", events.size(), [&](std::size_t i) {
    describe_event(keys, item_at(overview.labels, overview.kind.is_one_event() ? 1 : i),
                   item_at(events, i));
    if (keys.wants(with_curves))
      describe_curves(keys, item_at(events, i), item_at(probability_findings(forecaster).bands, i));
  });
}

}  // namespace

void ProbabilityWords::add_score_keys(Keys& keys, const ForecasterResult& forecaster,
                                      const Overview& overview) const {
  keys.about("The event, or each category against the rest.");
  describe_events(keys, forecaster, overview, false);
  keys.about("Outcomes that were given probability 0.").object("impossible", "Impossible", [&] {
    const Location first = forecaster.first_impossible.value_or(Location());
    keys.about("How many, and where the first is.")
        .add("count", probability_scores(forecaster).impossible);
    keys.known(forecaster.first_impossible.has_value(),
               [&] { keys.add("file", first.file).add("first_row", first.row); });
  });
}

void ProbabilityWords::add_finding_keys(Keys& keys, const ForecasterResult& forecaster,
                                        const Overview& overview, bool with_curves) const {
  const ProbabilityFindings& own = probability_findings(forecaster);
  if (with_curves) describe_events(keys, forecaster, overview, true);
  keys.object("calibration", "Calibration", [&] {
    keys.about("The expected calibration error.")
        .add("ece", own.ece)
        .add("top_label_ece", own.top_label_ece);
    keys.about("Of the category with most evidence against it.")
        .known(own.line, [&](const CalibrationLine& line) {
          keys.add("slope", line.slope).add("intercept", line.intercept);
        });
    keys.about("Their 95% intervals, by the usual test.")
        .known(own.line_intervals, [&](const LineIntervals& ends) {
          keys.add("slope_lower", ends.slope.lower)
              .add("slope_upper", ends.slope.upper)
              .add("intercept_lower", ends.intercept.lower)
              .add("intercept_upper", ends.intercept.upper);
        });
  });
  keys.about("Of repeated trials: the distance from the true probabilities.");
  keys.object("distance", "Distance", own.distance, [&](const Distance& distance) {
    keys.add("lower", distance.rms.lower)
        .add("upper", distance.rms.upper)
        .add("segments", own.segments)
        .add("dropped_segments", own.short_segments)
        .add("anytime_valid",
             distance.anytime_valid && forecaster.findings && forecaster.findings->timing.ordered);
  });
}

}  // namespace forecheck::report
