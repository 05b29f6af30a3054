#include <fmt/format.h>

#include <cmath>

#include "forecheck/shape/amounts.hpp"
#include "forecheck/shape/recipe.hpp"

namespace forecheck::reading {
namespace {

struct Option {
  const char* name;
  bool given;
};

void refuse_together(const Option& one, std::initializer_list<Option> others) {
  for (const Option& other : others) {
    if (one.given && other.given) {
      throw InputError(
          fmt::format("⟦--{}⟧ and ⟦--{}⟧ cannot be used together", one.name, other.name),
          "Leave out one of them.");
    }
  }
}

void require(const Option& one, const Option& needed, const char* remedy) {
  if (one.given && !needed.given) {
    throw InputError(fmt::format("⟦--{}⟧ needs ⟦--{}⟧", one.name, needed.name), remedy);
  }
}

void check_combinations(const RecordOptions& options) {
  const Option forecast{"forecast", !options.forecast.empty()};
  const Option constant{"constant", !options.constant.empty()};
  const Option categories{"categories", !options.categories.empty()};
  const Option category{"category", !options.category.empty()};
  const Option happened{"happened", !options.happened.empty()};
  const Option thresholds{"thresholds", !options.thresholds.empty()};
  const Option truth{"truth", !options.truth.empty()};
  const Option file_order{"file-order", options.file_order};
  const Option unordered{"unordered", options.unordered};
  const Option event{"event", !options.event.empty()};
  const Option issued{"issued", !options.issued.empty()};
  const Option leads{"lead", !options.lead_column.empty()};
  const Option successes{"successes", !options.successes.empty()};
  const Option trials{"trials", !options.trials.empty()};

  refuse_together(categories, {forecast, constant, category, happened});
  const Option always{"always", !options.always.empty()};
  refuse_together(always, {{"outcome", !options.outcome.empty()}, thresholds, truth});
  require(always, categories, "Give each side's column: ⟦--categories W=COL,L=COL⟧.");
  require({"odds-format", !options.odds_format.empty()},
          {"odds", options.odds || !options.baseline_odds.empty()}, "Pass both.");
  refuse_together(category, {constant});
  refuse_together(happened, {thresholds});
  refuse_together({"time", !options.time.empty()}, {file_order, unordered});
  refuse_together(unordered, {file_order, {"lead", options.lead > 1}, leads});
  refuse_together(leads, {issued});
  refuse_together({"cohort", !options.cohort.empty()},
                  {{"baseline", !options.baseline.empty()},
                   {"series", !options.series.empty()},
                   {"independent", options.independent},
                   {"time", !options.time.empty() && options.time != options.cohort},
                   unordered,
                   file_order});
  refuse_together({"percent", options.percent}, {{"odds", options.odds}});
  refuse_together({"segment", !options.segment.empty()},
                  {{"segment-size", options.segment_size.has_value()}});
  refuse_together(
      successes,
      {{"outcome", !options.outcome.empty()}, happened, thresholds, truth, categories, category});

  for (const Option& one : {category, truth, Option{"keep", !options.keep.empty()}}) {
    require(one, event, "Name the columns that identify one event: ⟦--event COL,COL⟧.");
  }
  require({"order", !options.order.empty()}, category,
          "With ⟦--categories⟧, list the categories themselves in order.");
  require({"drop-late", options.drop_late}, issued,
          "Name the column that tells when each forecast was made.");
  require({"truth-key", !options.truth_key.empty()}, truth, "Name the file of outcomes.");
  require(successes, trials, "Name the column that counts the trials.");
  require(trials, successes, "Name the column that counts the successes.");
}

/// Of tournaments, markets and classifiers.
void check_later_combinations(const RecordOptions& options, ReadFor purpose) {
  const Option baseline{"baseline", !options.baseline.empty()};
  const Option crowd{"crowd", options.crowd};
  const Option market{"baseline-odds", !options.baseline_odds.empty()};
  const Option average{"keep average", options.keep == "average"};
  const Option top_label{"top-label", options.top_label};
  const Option predicted{"predicted", !options.predicted.empty()};
  const Option cohort{"cohort", !options.cohort.empty()};
  const Option successes{"successes", !options.successes.empty()};
  const Option always{"always", !options.always.empty()};

  refuse_together(crowd, {baseline, market, cohort, {"constant", !options.constant.empty()}});
  refuse_together(market, {baseline, cohort, successes});
  refuse_together(average, {market, successes, always});
  require(
      average, {"issued", !options.issued.empty()},
      "Name the column that tells when each forecast was made. ⟦--time⟧ is when its event closed.");
  refuse_together({"logprob", options.logprob},
                  {{"percent", options.percent}, {"odds", options.odds}});
  for (const Option& one : {top_label, predicted}) {
    refuse_together(one, {market, average});
    if (one.given && purpose == ReadFor::kComparison) {
      throw InputError(
          fmt::format("with ⟦--{}⟧ each forecaster is right on other rows, so they have no "
                      "outcomes to be compared on",
                      one.name),
          "Compare their probabilities for all the classes, or audit each one's confidence.");
    }
  }
  refuse_together(predicted, {crowd,
                              successes,
                              {"categories", !options.categories.empty()},
                              {"category", !options.category.empty()},
                              {"happened", !options.happened.empty()},
                              {"thresholds", !options.thresholds.empty()},
                              {"truth", !options.truth.empty()}});
  require({"target", !options.target.empty()}, {"hub", !options.hub.empty()},
          "Name the hub's folder.");
}

void check_values(const RecordOptions& options) {
  if (!options.keep.empty() && options.keep != "first" && options.keep != "last" &&
      options.keep != "average") {
    throw InputError(
        fmt::format("⟦--keep⟧ {} is not known", in_quotes(options.keep)),
        "Pass ⟦--keep first⟧ or ⟦--keep last⟧, or ⟦--keep average⟧ to score them all.");
  }
  if (const std::string& format = options.odds_format;
      !format.empty() && format != "decimal" && format != "american") {
    throw InputError(
        fmt::format("⟦--odds-format⟧ {} is not known", in_quotes(format)),
        "Pass ⟦--odds-format decimal⟧ or ⟦--odds-format american⟧. Fractions need neither.");
  }
  if (options.lead == 0) throw InputError("⟦--lead⟧ is 0", "Give 1 or more.");
  if (options.segment_size == 0U) throw InputError("⟦--segment-size⟧ is 0", "Give 1 or more.");
  if (std::isnan(options.sum_tolerance) || options.sum_tolerance < 0 ||
      options.sum_tolerance >= 1) {
    throw InputError(fmt::format("⟦--sum-tolerance⟧ is {}", options.sum_tolerance),
                     "Give a number that is at least 0 and below 1.");
  }
}

void check_files(const RecordOptions& options) {
  if (options.files.empty()) {
    throw InputError("no file was named",
                     "Name a file, or - for standard input. For a hub's folder, pass ⟦--hub DIR⟧.");
  }
  std::vector<std::string> files = options.files;
  if (options.truth == "-") files.push_back(options.truth);
  std::ranges::sort(files);
  if (const auto twice = std::ranges::adjacent_find(files); twice != files.end()) {
    throw InputError(fmt::format("the file {} is named twice", in_quotes(*twice)), "Name it once.");
  }
}

}  // namespace

void check_options(const RecordOptions& options, ReadFor purpose) {
  check_files(options);
  check_values(options);
  check_amount_options(options);
  check_combinations(options);
  check_later_combinations(options, purpose);
  if (purpose != ReadFor::kScores && !options.weight.empty()) {
    throw InputError(
        "⟦--weight⟧ is for scores only: rows sampled by their outcome void every verdict",
        "Give the whole record without weights or, for weighted scores with no verdict, use "
        "`forecheck score`.");
  }
}

}  // namespace forecheck::reading
