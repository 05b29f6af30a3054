#include "forecheck/core/names.hpp"
#include "forecheck/shape/amounts/amounts.hpp"

// The tables that forecasting libraries write of a backtest.
namespace forecheck::reading {
namespace {

using Models = std::vector<ModelColumns>;

/// A mark in a column's name, after which a number x stands for the level `at_zero + x / per_unit`.
struct LevelMark {
  std::string_view mark;
  double at_zero;
  double per_unit;
};

constexpr auto kLevelMarks = std::to_array<LevelMark>(
    {{"-lo-", 0.5, -200}, {"-hi-", 0.5, 200}, {"-q-", 0, 100}, {"_ql", 0, 1}});

/// Letter for letter, in lower case and with one separator: R reads M-lo-90 as M.lo.90.
std::string hyphenated(std::string name) {
  for (char& c : name) {
    if (c == ' ' || c == '_' || c == '.') c = '-';
    if ('A' <= c && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return name;
}

constexpr std::string_view kMedian = "-median";

/// ensemble_median is a model of its own, unless ensemble has an interval.
bool is_a_models_median(const std::string& column, const Names& columns) {
  const std::string plain = hyphenated(column);
  if (!plain.ends_with(kMedian)) return false;
  const std::string lower_end = plain.substr(0, plain.size() - kMedian.size()) + "-lo-";
  return column.ends_with(kMedian) || std::ranges::any_of(columns, [&](const std::string& other) {
           return hyphenated(other).starts_with(lower_end);
         });
}

/// M, M-median, M-lo-90, M-hi-90, M-q-10 and M_ql0.1.
Models suffixed_models(const Names& columns, double /*coverage*/) {
  Models models;
  for (const std::string& column : columns) {
    std::string name = column;
    const std::string plain = hyphenated(column);
    double level = 0.5;
    for (const auto& [mark, at_zero, per_unit] : kLevelMarks) {
      // Only the ends of intervals may be spelled loosely: ARIMA_q_2 is a model.
      const std::size_t at = (at_zero > 0 ? plain : column).rfind(mark);
      const double number =
          at == std::string::npos ? 0 : parse_number(column.substr(at + mark.size())).value_or(0);
      const double marked = tidy_level(at_zero + number / per_unit);
      if (number > 0 && marked > 0 && marked < 1) {
        name.resize(at);
        level = marked;
      }
    }
    if (is_a_models_median(column, columns)) name.resize(column.size() - kMedian.size());
    auto model = std::ranges::find(models, name, &ModelColumns::name);
    if (model == models.end()) model = models.insert(model, {name, {}});
    if (column != name || !model->by_level.contains(level)) model->by_level[level] = column;
  }
  return models;
}

Models prophet_model(const Names& columns, double coverage) {
  if (std::ranges::count(columns, "yhat") == 0) return {};
  ModelColumns model{"yhat", {{0.5, "yhat"}}};
  if (coverage > 0) {
    model.by_level[tidy_level((1 - coverage) / 2)] = "yhat_lower";
    model.by_level[tidy_level((1 + coverage) / 2)] = "yhat_upper";
  }
  return {model};
}

/// Columns that are named by their levels.
Models levelled_model(const Names& columns, double /*coverage*/) {
  ModelColumns model{"forecast", {}};
  for (const std::string& column : columns) {
    if (const std::optional<double> level = parse_level(column)) model.by_level[*level] = column;
  }
  if (model.by_level.empty() && std::ranges::count(columns, "mean") > 0)
    model.by_level[0.5] = "mean";
  return model.by_level.empty() ? Models() : Models{model};
}

struct BacktestLayout {
  const char* writers;
  const char* series;  ///< Null if the table has only one.
  const char* time;
  const char* outcome;
  Models (*models_in)(const Names& columns, double coverage);
};

constexpr auto kLayouts = std::to_array<BacktestLayout>({
    {"Prophet", nullptr, "ds", "y", prophet_model},
    {"statsforecast, neuralforecast and mlforecast", "unique_id", "ds", "y", suffixed_models},
    {"AutoGluon and Chronos", "item_id", "timestamp", "target", levelled_model},
});

void fill_keys(const BacktestLayout& layout, const Header& header, Settings& settings) {
  std::array<std::string, kKeyCount>& keys = settings.named.keys;
  if (settings.order == Order::kTime && keys[kTime].empty()) keys[kTime] = layout.time;
  if (keys[kSeries].empty() && (layout.series != nullptr || header.has("unique_id")))
    keys[kSeries] = layout.series != nullptr ? layout.series : "unique_id";
  if (keys[kIssued].empty() && settings.lead == 1 && !keys[kTime].empty()) {
    const Names issued = kIssuedRole.columns_in(header);
    if (!issued.empty()) keys[kIssued] = issued.front();
    settings.is_one_round = keys[kIssued].empty();
  }
  const bool is_matched = !settings.truth.empty() || settings.files.size() > 1 ||
                          header.has("model") || !settings.named.forecaster.empty();
  if (!is_matched || !keys[kEvent].empty()) return;
  Names event = {keys[kTime].empty() ? layout.time : keys[kTime], keys[kSeries], keys[kIssued]};
  std::erase_if(event, [](const std::string& name) { return name.empty() || name == "@none"; });
  keys[kEvent] = join(event, ",");
}

}  // namespace

bool apply_backtest_layout(const Header& header, double coverage, Settings& settings) {
  if (has_usual_forecast(header)) return false;
  const auto is_expected = expected_names(settings);
  Names columns = header.names();
  std::erase_if(columns, [&](const std::string& name) {
    return name.empty() || is_expected(name) || kIssuedRole.is_usual(name) ||
           is_among(loose_name(name), "unique_id item_id index unnamed:_0 horizon lead h step");
  });
  // A model that an option names, such as the baseline, is still a model.
  if (const auto* rival = settings.baseline.as<Rival>();
      rival && header.has(rival->name) &&
      std::ranges::count(columns, header.spelling(rival->name)) == 0)
    columns.push_back(header.spelling(rival->name));
  for (const BacktestLayout& layout : kLayouts) {
    if (!header.has(layout.time) || (layout.series != nullptr && !header.has(layout.series)))
      continue;
    const Models models = layout.models_in(columns, coverage);
    if (models.empty()) continue;
    const bool has_ends = layout.series == nullptr && header.has("yhat_lower");
    settings.forecasts = AmountColumns{.coverage = has_ends ? coverage : 0, .models = models};
    settings.is_backtest = true;
    if (settings.named.outcome.empty() && header.has(layout.outcome))
      settings.named.outcome = layout.outcome;
    fill_keys(layout, header, settings);
    settings.diagnostics.note(
        "layout", "Took the layout of {}, with {}: {}.{}{}", layout.writers,
        count_of(models.size(), "model"), names_in_quotes(mapped(models, &ModelColumns::name), 8),
        settings.is_one_round ? " With no cutoff, the forecasts count as one round." : "",
        has_ends && coverage == 0 ? " To score the intervals too, give their coverage, which "
                                    "Prophet sets to 0.8: ⟦--coverage 0.8⟧."
                                  : "");
    const auto usual = std::ranges::find(models, "SeasonalNaive", &ModelColumns::name);
    if (settings.purpose == ReadFor::kComparison && settings.baseline.as<std::monostate>() &&
        usual != models.end())
      settings.baseline = Rival{usual->name};
    return true;
  }
  return false;
}

}  // namespace forecheck::reading
