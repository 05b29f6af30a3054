#include "forecheck/report/html/pass_rates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "forecheck/core/text.hpp"

namespace forecheck::html {
namespace {

using Order = std::vector<std::size_t>;

constexpr std::size_t kMostNamed = 16;
constexpr std::size_t kMostDrawn = 500;
constexpr std::size_t kHardestListed = 8;

Chart named_chart(const PoolRates& rates, const Order& order) {
  std::vector<std::string> labels(order.size());
  std::ranges::transform(order, labels.begin(), rates.label);
  Chart chart{"", rate_axis("Games passed"), names_axis("Nature", labels)};
  // Each player has a lane of its own in a row, so that equal rates do not hide each other.
  constexpr double kLane = 0.22;
  double lane = kLane * static_cast<double>(rates.players.size() - 1) / 2;
  for (const auto& [name, ink, rate] : rates.players) {
    Series series{name, Mark::kDots, ink};
    for (std::size_t row = 0; row < order.size(); ++row) {
      const double value = rate(order[row]);
      series.points.push_back(
          {value, lane - static_cast<double>(row), name + ": " + rates.percent(value)});
    }
    chart.series.push_back(std::move(series));
    lane -= kLane;
  }
  if (!rates.bar_label.empty()) add_vertical_guide(chart, rates.bar_label, rates.bar);
  return chart;
}

Chart ranked_chart(const PoolRates& rates, const Order& order) {
  const auto count = static_cast<double>(order.size());
  Chart chart{"",
              {"Natures, hardest first", 1 - count / 80, count + count / 80},
              rate_axis("Games passed")};
  for (const auto& [name, ink, rate] : rates.players) {
    Series series{name, Mark::kDots, ink};
    for (const std::size_t place : spread_indices(order.size(), kMostDrawn)) {
      series.points.push_back({static_cast<double>(place + 1), rate(order[place]),
                               chart.series.empty() ? rates.label(order[place]) : ""});
    }
    chart.series.push_back(std::move(series));
  }
  if (!rates.bar_label.empty()) add_horizontal_guide(chart, rates.bar_label, rates.bar);
  return chart;
}

Table hardest_table(const PoolRates& rates, const Order& order) {
  Table table{{{fmt::format("the {} hardest natures", kHardestListed)}}};
  for (const auto& player : rates.players) {
    table.head.push_back({player.name, Tone::kPlain, Align::kRight});
  }
  for (std::size_t place = 0; place < kHardestListed; ++place) {
    std::vector<Cell>& row = table.rows.emplace_back(1, Cell{rates.label(order[place])});
    for (const auto& player : rates.players) {
      row.push_back({rates.percent(player.rate(order[place])), Tone::kPlain, Align::kRight});
    }
  }
  return table;
}

}  // namespace

std::vector<Block> pass_rate_blocks(const PoolRates& rates, std::string how_to_read) {
  Order order(rates.natures);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t i) { return std::pair(rates.players.front().rate(i), i); });
  if (order.size() <= kMostNamed)
    return {Figure{std::move(how_to_read), {named_chart(rates, order)}}};
  if (order.size() > kMostDrawn) {
    how_to_read += fmt::format(" {} of the {} are drawn, at even steps from the hardest on.",
                               kMostDrawn, with_commas(order.size()));
  }
  return {Figure{std::move(how_to_read), {ranked_chart(rates, order)}},
          hardest_table(rates, order)};
}

}  // namespace forecheck::html
