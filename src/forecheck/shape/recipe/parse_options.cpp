#include <fmt/format.h>

#include "forecheck/options/record.hpp"
#include "forecheck/shape/hub/hub.hpp"

namespace forecheck::reading {
namespace {

/// Choices that do not work together: the first flag of a row, with any of the rest.
constexpr std::array kLimits = {
    "categories,forecast,happened,successes,predicted",
    "category,successes,predicted",
    "always,outcome,truth",
    "successes,outcome,truth,baseline-odds",
    "predicted,truth,crowd,baseline-odds",
    "top-label,baseline-odds",
    "keep average,baseline-odds,successes,always,top-label,predicted",
    "cohort,baseline,crowd,baseline-odds,series,independent",
    "crowd,constant",
    "unordered,lead",
};
constexpr std::string_view kOnlyForProbabilities =
    "happened,thresholds,segment,segment-size,successes,cohort,always,percent,odds,baseline-odds,"
    "keep average,top-label,predicted,logprob";

/// A flag, another that it needs, and the remedy.
constexpr auto kNeeds = std::to_array<std::array<const char*, 3>>({
    {"always", "categories", "Give each side's column: ⟦--categories W=COL,L=COL⟧."},
    {"odds-format", "odds", "Pass both."},
    {"category", "event", kNameTheEvent},
    {"truth", "event", kNameTheEvent},
    {"keep", "event", kNameTheEvent},
    {"order", "category", "With ⟦--categories⟧, list the categories themselves in order."},
    {"drop-late", "issued", "Name the column that tells when each forecast was made."},
    {"closes", "issued", "Name the column that tells when each forecast was made."},
    {"truth-key", "truth", "Name the file of outcomes."},
    {"successes", "trials", "Name the column that counts the trials."},
    {"trials", "successes", "Name the column that counts the successes."},
    {"keep average", "issued",
     "Name the column that tells when each forecast was made. ⟦--time⟧ is when its event closed."},
    {"target", "hub", "Name the hub's folder."},
});

[[noreturn]] void refuse_together(std::string_view one, std::string_view other,
                                  const std::string& why = "") {
  throw InputError(fmt::format("⟦--{}⟧ and ⟦--{}⟧ cannot be used together", one, other),
                   why + "Leave out one of them.");
}

/// What a flag's word means. With no word, that is the type's first value.
template <class T>
T meaning_of(const char* flag, const std::string& word, const std::map<std::string, T>& meanings,
             const char* remedy) {
  if (word.empty()) return {};
  if (meanings.contains(word)) return meanings.at(word);
  throw InputError(fmt::format("⟦--{}⟧ {} is not known", flag, in_quotes(word)), remedy);
}

/// From a list such as 0.2,<=4. With no sign, a cut is >.
Thresholds parse_thresholds(const std::string& list) {
  Thresholds all{.is_below = trimmed(list).starts_with('<')};
  if (list.empty()) return all;
  for (std::string_view text : split_at(list, ',')) {
    text = trimmed(text);
    const bool has_sign = text.starts_with('<') || text.starts_with('>');
    const std::string_view sign =
        has_sign ? text.substr(0, text.substr(1).starts_with('=') ? 2 : 1) : "";
    const bool opens_a_class = sign == "<" || sign == ">=";
    const double amount = parse_number(text.substr(sign.size())).value_or(kNoForecast);
    const double cut = opens_a_class ? std::nextafter(amount, -HUGE_VAL) : amount;
    if (std::isnan(cut) || (!all.cuts.empty() && cut <= all.cuts.back())) {
      throw InputError(
          fmt::format("⟦--thresholds⟧ {} is not a list of rising numbers", in_quotes(list)),
          "Write it like ⟦--thresholds 0.2,4.4⟧ or ⟦--thresholds <=0⟧.");
    }
    all.cuts.push_back(cut);
    if (all.cuts.size() > 1) continue;
    all.sides = {fmt::format("{} {}", opens_a_class ? "<" : "<=", amount),
                 fmt::format("{} {}", opens_a_class ? ">=" : ">", amount)};
    if (all.is_below) std::ranges::reverse(all.sides);
  }
  return all;
}

class OptionParser {
 public:
  OptionParser(const RecordOptions& options, const ReadContext& context, const Header* header)
      : o_(options), header_(header) {
    static_cast<ReadContext&>(s_) = context;
  }

  Settings parse() && {
    parse_forecasts();
    parse_outcomes();
    parse_order();
    parse_files();
    list_mentions();
    take_layout();
    check_files();
    if (s_.awaits_layout) return std::move(s_);
    settle_amounts();
    check_limits();
    check_purpose();
    return std::move(s_);
  }

 private:
  /// Returns a flag's value, and records whether it was given.
  template <class T>
  T take(const char* flag, T value) {
    if (value != T()) given_[flag] = flag;
    return value;
  }

  /// One way to make a choice: a flag, whether it was given, and what it means.
  template <class T>
  using Way = std::tuple<const char*, bool, T>;
  template <class T, class Value>
  Way<T> way(const char* flag, const Value& value, T meaning) {
    return {flag, take(flag, value) != Value(), std::move(meaning)};
  }

  /// Flags that each choose the same thing exclude each other. With none, `slot` stays as it is.
  template <class Slot, class... Meanings>
  static void choose(const char* what, Slot& slot, const Way<Meanings>&... ways) {
    const char* chosen = nullptr;
    const auto consider = [&](const char* flag, bool is_given, const auto& meaning) {
      if (!is_given) return;
      if (chosen != nullptr) refuse_together(chosen, flag, fmt::format("Each says {}. ", what));
      chosen = flag;
      slot = meaning;
    };
    (std::apply(consider, ways), ...);
  }

  void parse_forecasts() {
    // These go together, each with forecasters of its own, so any one stands for them all.
    const char* wide = "";
    if (!o_.point.empty()) wide = "point";
    if (!o_.distribution.empty()) wide = "distribution";
    if (!o_.members.empty()) wide = "members";
    if (!o_.interval.empty()) wide = "interval";
    if (!o_.levels.empty()) wide = "levels";
    if (!o_.value_at_risk.empty()) wide = "value-at-risk";
    if (!o_.quantiles.empty()) wide = "quantiles";
    const AmountColumns columns{o_.quantiles, o_.value_at_risk,       o_.interval,
                                o_.members,   o_.distribution,        o_.point,
                                o_.levels,    o_.coverage.value_or(0)};
    s_.is_backtest = !o_.point.empty();
    choose("what form the forecasts have", s_.forecasts,
           way("constant", o_.constant, Probabilities{o_.constant}),
           way("categories", o_.categories, CategoryColumns{o_.categories}),
           way("category", o_.category, CategoryRows()),
           way("quantile-level", o_.quantile_level, AmountRows{Form::Type::kQuantiles}),
           way("member", o_.member, AmountRows{Form::Type::kEnsemble}),
           way(wide, std::string_view(wide), columns));
    choose("how the forecasts are written", s_.scale, way("percent", o_.percent, Scale::kPercent),
           way("odds", o_.odds, Scale::kOdds), way("logprob", o_.logprob, Scale::kLogarithm));
    choose("what the baseline is", s_.baseline, way("baseline", o_.baseline, Rival{o_.baseline}),
           way("crowd", o_.crowd, Crowd()),
           way("baseline-odds", o_.baseline_odds, Market{o_.baseline_odds}));
    s_.notation = meaning_of<Notation>(
        "odds-format", o_.odds_format,
        {{"decimal", Notation::kDecimal}, {"american", Notation::kAmerican}},
        "Pass ⟦--odds-format decimal⟧ or ⟦--odds-format american⟧. Fractions need neither.");
    if (!s_.baseline.as<Market>()) take("odds-format", o_.odds_format);
    s_.named.forecasts = take("forecast", o_.forecast);
    s_.named.forecaster = o_.forecaster;
    if (o_.forecaster == "@folder") s_.records = Records::kEachFolder;
    if (o_.forecaster == "@none") s_.records = Records::kAllFiles;
    s_.named.keys[kCategory] = o_.category;
    s_.named.keys[kPart] = o_.quantile_level + o_.member;
    if (!take("order", o_.order).empty()) {
      for (const auto label : split_at(o_.order, ',')) s_.labels.emplace_back(trimmed(label));
    }
    s_.judges_top_label = take("top-label", o_.top_label) && o_.predicted.empty();
    s_.sorts_quantiles = o_.sort_quantiles;
    s_.sum_tolerance = o_.sum_tolerance;
    if (0 <= o_.sum_tolerance && o_.sum_tolerance < 1) return;
    throw InputError(fmt::format("⟦--sum-tolerance⟧ is {}", o_.sum_tolerance),
                     "Give a number that is at least 0 and below 1.");
  }

  void parse_outcomes() {
    choose("what the outcome is", s_.outcome_rule,
           way("happened", o_.happened, Happened{o_.happened}),
           way("thresholds", o_.thresholds, parse_thresholds(o_.thresholds)),
           way("always", o_.always, Always{o_.always}),
           way("successes", o_.successes, Counts{o_.successes, take("trials", o_.trials)}),
           way("predicted", o_.predicted, Predicted{o_.predicted}));
    s_.named.outcome = take("outcome", o_.outcome);
    s_.truth = take("truth", o_.truth);
    s_.truth_key = take("truth-key", o_.truth_key);
  }

  void parse_order() {
    std::array<std::string, kKeyCount>& keys = s_.named.keys;
    choose("how the rows are ordered", s_.order,
           way("time", o_.time != o_.cohort && !o_.time.empty(), Order::kTime),
           way("cohort", o_.cohort, Order::kCohorts),
           way("file-order", o_.file_order, Order::kFile),
           way("unordered", o_.unordered, Order::kNone));
    choose("when the forecasts were made", keys[kIssued],
           way("lead", o_.lead_column, o_.lead_column), way("issued", o_.issued, o_.issued));
    choose("what a segment is", keys[kSegment], way("segment", o_.segment, o_.segment),
           way("segment-size", o_.segment_size, ""));
    if (o_.lead == 0) throw InputError("⟦--lead⟧ is 0", "Give 1 or more.");
    if (o_.segment_size == 0U) throw InputError("⟦--segment-size⟧ is 0", "Give 1 or more.");
    keys[kTime] = o_.cohort.empty() ? o_.time : o_.cohort;
    keys[kCloses] = take("closes", o_.closes);
    keys[kEvent] = take("event", o_.event);
    keys[kSeries] = take("series", o_.series);
    s_.keep = meaning_of<Keep>(
        "keep", take("keep", o_.keep),
        {{"first", Keep::kFirst}, {"last", Keep::kLast}, {"average", Keep::kAverage}},
        "Pass ⟦--keep first⟧ or ⟦--keep last⟧, or ⟦--keep average⟧ to score them all.");
    s_.keep_is_named = !o_.keep.empty();
    take("keep average", s_.keep == Keep::kAverage);
    take("lead", o_.lead > 1);
    s_.lead = o_.lead;
    s_.has_leads = !o_.lead_column.empty();
    s_.segment_size = o_.segment_size.value_or(0);
    s_.drops_late = take("drop-late", o_.drop_late);
    s_.independent = take("independent", o_.independent);
    s_.strict = o_.strict;
  }

  void parse_files() {
    s_.files = o_.files;
    s_.sheet = o_.sheet;
    s_.delimiter = o_.delimiter;
    s_.encoding = o_.encoding;
    s_.date_format = o_.date_format;
    if (o_.date_format.find("%Z") != std::string::npos) {
      throw InputError("⟦--date-format⟧ has %Z, and a zone's name, such as CST, can mean several",
                       "Write the offsets, such as -0500, and read them with %z. If all the times "
                       "are in one zone, put its name in the format in place of %Z.");
    }
    s_.missing_values = o_.na;
    s_.named.where = o_.where;
    s_.named.by = o_.by;
    s_.named.weight = o_.weight;
    s_.min_rows = o_.min_rows.value_or(0);
    s_.allowed_traps = o_.allow;
  }

  void list_mentions() {
    std::string of_amounts = join(
        {o_.truth_key, join(o_.point, ","), join(o_.quantiles, ","), join(o_.value_at_risk, ","),
         join(o_.interval, ","), join(o_.members, ","), join(o_.distribution, ",")},
        ",");
    std::ranges::replace_if(
        of_amounts, [](char c) { return c == ':' || c == '(' || c == ')'; }, ',');
    s_.named.mentioned = {of_amounts, join(o_.categories, ","),       o_.successes,
                          o_.trials,  o_.baseline + o_.baseline_odds, o_.predicted};
  }

  /// A hub is named as such, or as the one file, with a target.
  void take_layout() {
    const bool is_file =
        !take("target", o_.target).empty() && o_.files.size() == 1 && is_hub(o_.files[0]);
    if (o_.hub.empty() && !is_file) return take_backtest_layout();
    s_.hub = {o_.hub.empty() ? o_.files[0] : o_.hub, o_.target};
    apply_hub_layout(s_);
    for (const char* flag : {"hub", "truth", "event"}) given_.try_emplace(flag, "hub");
    if (s_.forecasts.as<CategoryRows>()) given_.try_emplace("category", "hub");
    if (s_.is_named(kIssued) && !s_.has_leads) given_.try_emplace("issued", "hub");
    if (s_.order == Order::kNone) given_.try_emplace("unordered", "hub");
  }

  void take_backtest_layout() {
    const auto is_given = [&](std::string_view flag) { return given_.contains(flag); };
    if (!s_.forecasts.as<Probabilities>() || is_given("forecast") || is_given("constant") ||
        std::ranges::any_of(split_at(kOnlyForProbabilities, ','), is_given))
      return;
    s_.awaits_layout = header_ == nullptr;
    if (header_ == nullptr || !apply_backtest_layout(*header_, o_.coverage.value_or(0), s_)) return;
    if (s_.is_named(kEvent)) given_.try_emplace("event", "event");
  }

  void check_files() const {
    if (s_.files.empty()) {
      throw InputError(
          "no file was named",
          "Name a file, or - for standard input. For a hub's folder, pass ⟦--hub DIR⟧.");
    }
    std::vector<std::string> files = s_.files;
    if (s_.truth == "-") files.push_back(s_.truth);
    std::ranges::sort(files);
    if (const auto twice = std::ranges::adjacent_find(files); twice != files.end()) {
      throw InputError(fmt::format("the file {} is named twice", in_quotes(*twice)),
                       "Name it once.");
    }
  }

  void settle_amounts() {
    const auto transform = meaning_of<Transform>(
        "transform", o_.transform, {{"log1p", Transform::kLog1p}, {"sqrt", Transform::kSqrt}},
        "Pass ⟦--transform log1p⟧ or ⟦--transform sqrt⟧.");
    const auto* const columns = s_.forecasts.as<AmountColumns>();
    if (o_.interval.empty() == o_.coverage.has_value() &&
        (columns == nullptr || columns->coverage == 0 || columns->models.empty())) {
      throw InputError("⟦--interval⟧ and ⟦--coverage⟧ need each other",
                       "For a central 90% interval, pass ⟦--interval lo,hi⟧ ⟦--coverage 0.9⟧.");
    }
    const auto is_share = [](double share) { return 1e-6 <= share && share <= 1 - 1e-6; };
    if (o_.coverage && !is_share(*o_.coverage)) {
      throw InputError(fmt::format("⟦--coverage⟧ is {}", *o_.coverage),
                       "Give a number between 0 and 1, such as 0.9 for a 90% interval.");
    }
    if (!s_.forecasts.as<AmountColumns>() && !s_.forecasts.as<AmountRows>()) {
      for (const auto& [flag, is_given] : {std::pair("sort-quantiles", o_.sort_quantiles),
                                           {"transform", !o_.transform.empty()},
                                           {"floor", o_.floor.has_value()},
                                           {"above", o_.above.has_value()},
                                           {"below", o_.below.has_value()},
                                           {"season", o_.season.has_value()},
                                           {"score", !s_.score.empty()}}) {
        if (!is_given) continue;
        throw InputError(fmt::format("⟦--{}⟧ is for forecasts of amounts", flag),
                         "Name them with ⟦--point⟧, ⟦--quantiles⟧, ⟦--interval⟧, ⟦--members⟧ or "
                         "⟦--distribution⟧.");
      }
      return;
    }
    for (const std::string_view flag : split_at(kOnlyForProbabilities, ',')) {
      if (!given_.contains(flag) || flag == "thresholds") continue;
      throw InputError(
          fmt::format("⟦--{}⟧ is for probabilities, and these forecasts are of amounts", flag),
          "Leave it out.");
    }
    set_rule_for_amounts(transform);
  }

  void set_rule_for_amounts(Transform transform) {
    const Amounts rule{transform, o_.floor.value_or(-HUGE_VAL), o_.above.value_or(-HUGE_VAL),
                       o_.below.value_or(HUGE_VAL), parse_thresholds(o_.thresholds)};
    if (!(rule.least < rule.most) || !(rule.floor < rule.most))
      throw InputError("⟦--below⟧ is not more than ⟦--above⟧ and ⟦--floor⟧",
                       "Give the two ends of one range.");
    if (transform != Transform::kNone &&
        (rule.most < 0 || o_.floor.value_or(0) < 0 || o_.above.value_or(0) < 0))
      throw InputError("⟦--transform⟧ is for amounts of 0 or more", "Give no bound below 0.");
    if (!rule.cuts.cuts.empty() &&
        (transform != Transform::kNone || o_.above || o_.below || !s_.score.empty()))
      throw InputError("⟦--thresholds⟧ makes probabilities, which have no scale",
                       "Leave out ⟦--transform⟧, ⟦--above⟧, ⟦--below⟧ and ⟦--score⟧.");
    if (!s_.score.empty() && !is_among(s_.score, "wis crps scaled_wis mae mase rmse rmsse"))
      throw InputError("⟦--score⟧ " + in_quotes(s_.score) + " is not known",
                       "Give wis, crps, scaled_wis, mae, mase, rmse or rmsse.");
    if (o_.season == 0U) throw InputError("⟦--season⟧ is 0", "Give 1 or more.");
    s_.season = o_.season.value_or(0);
    s_.outcome_rule = rule;
  }

  void check_limits() const {
    for (const char* row : kLimits) {
      const std::vector<std::string_view> flags = split_at(row, ',');
      for (const std::string_view other : std::span(flags).subspan(1)) {
        if (given_.contains(flags[0]) && given_.contains(other))
          refuse_together(given_.at(flags[0]), given_.at(other));
      }
    }
    for (const auto& [flag, needed, remedy] : kNeeds) {
      if (given_.contains(flag) && !given_.contains(needed))
        throw InputError(fmt::format("⟦--{}⟧ needs ⟦--{}⟧", flag, needed), remedy);
    }
  }

  void check_purpose() const {
    if (!s_.for_verdicts() || o_.weight.empty()) return;
    throw InputError(
        "⟦--weight⟧ is for scores only: rows sampled by their outcome void every verdict",
        "Give the whole record without weights or, for weighted scores with no verdict, use "
        "`forecheck score`.");
  }

  const RecordOptions& o_;
  const Header* header_;
  Settings s_;
  /// Each flag that was given or that a layout implies, with the flag to name for it.
  std::map<std::string_view, std::string_view> given_;
};

}  // namespace

Settings parse_options(const RecordOptions& options, const ReadContext& context,
                       const Header* header) {
  return OptionParser(options, context, header).parse();
}

}  // namespace forecheck::reading
