#include "forecheck/report/pass_rates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "forecheck/core/text.hpp"

namespace forecheck::report {
namespace {

using Order = std::vector<std::size_t>;

constexpr std::size_t kMostNamed = 16;
constexpr std::size_t kMostDrawn = 400;
constexpr std::size_t kHardestListed = 8;

Chart named_chart(const PoolRates& rates, const Order& order) {
  Chart chart{"", rate_axis("Games passed"), {"Nature"}};
  for (const std::size_t nature : order) chart.y.add_name(rates.label(nature));
  // Each player has a lane of its own in a row, so that equal rates do not hide each other.
  constexpr double kLane = 0.22;
  double lane = kLane * static_cast<double>(rates.players.size() - 1) / 2;
  for (const auto& [name, ink, rate] : rates.players) {
    Trace trace{name, Mark::kDots, ink};
    for (std::size_t row = 0; row < order.size(); ++row) {
      trace.points.push_back({rate(order[row]), lane - static_cast<double>(row)});
    }
    chart.traces.push_back(std::move(trace));
    lane -= kLane;
  }
  if (!rates.bar_label.empty()) chart.add_vertical_guide(rates.bar_label, rates.bar);
  return chart;
}

Chart ranked_chart(const PoolRates& rates, const Order& order) {
  const auto count = static_cast<double>(order.size());
  Chart chart{"",
              {"Natures, hardest first", 1 - count / 80, count + count / 80},
              rate_axis("Games passed")};
  for (const auto& [name, ink, rate] : rates.players) {
    Trace trace{name, Mark::kDots, ink};
    for (const std::size_t place : spread_indices(order.size(), kMostDrawn)) {
      trace.points.push_back(
          {static_cast<double>(place + 1), rate(order[place]), rates.label(order[place])});
    }
    chart.traces.push_back(std::move(trace));
  }
  if (!rates.bar_label.empty()) chart.add_horizontal_guide(rates.bar_label, rates.bar);
  return chart;
}

}  // namespace

void add_pass_rates(const PoolRates& rates, std::string how_to_read, Section& section) {
  Order order(rates.natures);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t i) { return std::pair(rates.players.front().rate(i), i); });
  if (order.size() <= kMostNamed) {
    section.add(Charts{std::move(how_to_read), {named_chart(rates, order)}});
    return;
  }
  if (order.size() > kMostDrawn) {
    how_to_read += fmt::format(" {} of the {} are drawn, at even steps from the hardest on.",
                               kMostDrawn, with_commas(order.size()));
  }
  section.add(Charts{std::move(how_to_read), {ranked_chart(rates, order)}});
  order.resize(kHardestListed);
  Table hardest;
  hardest.add(fmt::format("the {} hardest natures", kHardestListed), order, rates.label);
  for (const PoolRates::Player& player : rates.players) {
    const auto rate = [&](std::size_t nature) { return rates.percent(player.rate(nature)); };
    hardest.add_figures(player.name, order, rate);
  }
  section.add_detail(std::move(hardest));
}

}  // namespace forecheck::report
