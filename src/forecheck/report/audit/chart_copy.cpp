#include <utility>

#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {

void add_copies(const Forecasters& forecasters, const Overview& overview, Document& document) {
  Charts charts{
      "The latest forecasts of one series, beside a copy that saw only what was public. Where the "
      "lines part, the forecaster said something of its own. It knows something if that predicts "
      "the outcomes."};
  for (const ForecasterResult* forecaster : forecasters) {
    const std::optional<CopyEvidence>& copy = forecaster->findings->copy;
    if (!copy || copy->latest.size() < 2) continue;
    Trace said{"forecast", Mark::kLine, Ink::kBlue};
    Trace copied{"its copy", Mark::kLine, Ink::kVermilion};
    for (const CopiedPoint& point : copy->latest) {
      said.points.push_back({point.time, point.forecast});
      copied.points.push_back({point.time, point.copy});
    }
    const double first = copy->latest.front().time;
    const double last = copy->latest.back().time;
    charts.each.push_back({short_name(title_of(*forecaster)),
                           copy->is_dated ? date_axis(first, last) : Axis{"Step", first, last},
                           {words_for(overview).copied_axis(*copy, overview)},
                           {said, copied}});
  }
  if (!charts.each.empty()) document.detail("Can a copy reproduce it?").add(std::move(charts));
}

}  // namespace forecheck::report
