#include <array>

#include "forecheck/document/diagnostics.hpp"

namespace forecheck {

std::span<const Wording> reading_wordings() {
  static constexpr auto kWordings = std::to_array<Wording>({
      {"columns_chosen", "Going by the column names, took {columns:each columns_chosen/item}."},
      {"columns_chosen/item", "{columns} as the {roles:raw}"},
      {"series_chosen",
       "Took {columns} as the series, since those values recur. To choose, pass ⟦--series COL⟧ or "
       "⟦--series @none⟧."},
      {"issue_chosen",
       "Took {columns} as the time of issue, since those dates repeat and never follow the time. "
       "To choose, pass ⟦--issued COL⟧ or ⟦--issued @none⟧."},
      {"unused_issue",
       "The dates in {column} cannot be compared with the time, so they are not taken as the time "
       "of issue. If the forecasts were made several steps ahead, pass ⟦--lead⟧."},
      {"unused_issue/far",
       "The dates in {column} come long before the time, so they are not taken as the time of "
       "issue. "
       "Name that with ⟦--issued COL⟧, or pass ⟦--issued @none⟧."},
      {"own_runners", "Each event has its own runners, which are numbered in order of name."},
      {"no_rows", "No row was kept."},
      {"skipped/titles", "Skipped {count:row} above the header."},
      {"skipped/comments", "Skipped {count:comment} among the rows."},
      {"filtered", "⟦--where⟧ removed {count:row}."},
      {"filtered/truth", "⟦--where⟧ removed {count:row} of the ⟦--truth⟧ file."},
      {"filtered/hub",
       "Left out {count:row} of other targets, types of output or horizons, or by ⟦--where⟧."},
      {"joined_on",
       "The ⟦--truth⟧ file lacks some of the event's columns, so it was joined on {columns}."},
      {"dropped/rows", "Dropped {count:row} with no outcome."},
      {"dropped/forecasts", "Dropped {count:forecast} with no outcome."},
      {"dropped/late", "Dropped {count:forecast} made after the outcome."},
      {"rescaled/odds", "Turned {count:forecast} from odds into probabilities that sum to 1."},
      {"rescaled/sums", "Rescaled {count:forecast} whose categories did not sum to exactly 1."},
      {"sides_merged",
       "Events are listed from both sides. Kept the side whose name sorts first, which removed "
       "{count:row}."},
      {"updates_merged/first", "Kept the first forecast of each event, which removed {count:row}."},
      {"updates_merged/last", "Kept the last forecast of each event, which removed {count:row}."},
      {"retimed", "Where forecasters give one event different times, it is placed at the latest."},
      {"kept_apart",
       "Each forecaster is taken on its own rows, as nothing tells which rows are the same event. "
       "To match them, pass ⟦--event⟧."},
      {"other_outcomes",
       "The outcomes {others:8} all count as not {event}.{voids?other_outcomes/void} If that "
       "is meant, pass ⟦--allow other_outcomes⟧."},
      {"other_outcomes/void",
       " To leave out events that were void, pass {voids:each other_outcomes/na}."},
      {"other_outcomes/na", "⟦--na {voids:raw}⟧"},
      {"constant_only",
       "Only the constant is judged, and {columns} is left out. To judge that too, pass "
       "⟦--forecast {column:raw}⟧."},
      {"winners_hidden",
       "{label} happened in every row, so each event's categories were dealt out to sides by a "
       "coin."},
      {"files_as_forecasters/apart",
       "Each file is taken as a forecaster, but no two overlap in time. If they are parts of one "
       "record, pass ⟦--forecaster @none⟧."},
      {"files_as_forecasters/folders",
       "Each file is taken as a forecaster. If each folder is one, pass ⟦--forecaster @folder⟧."},
      {"hard_labels",
       "The column {column} holds only 0 and 1. If those are predicted labels, name a column of "
       "probabilities with ⟦--forecast⟧."},
      {"two_scales",
       "The forecasts of {names} seem to be on two scales: those under 1% come true far too often, "
       "as if some cells ran from 0 to 1. Write them all as percentages."},
      {"too_good",
       "The forecasts of {names} are so nearly perfect that they were probably made after the "
       "outcome was known.{took_last?too_good/last} If they were not, pass ⟦--allow too_good⟧."},
      {"too_good/last",
       " Any verdict may be false. Pass ⟦--keep first⟧, or drop the settled rows with ⟦--where⟧."},
      {"event_never_happens", "No outcome is {event}; all are {others:8}. Check ⟦--happened⟧."},
      {"twin_names",
       "{first} and {second} differ only in case or spaces, but count as two "
       "{groups:groups|forecasters}."},
      {"needless_percent",
       "No forecast is above 1%. If the file holds probabilities from 0 to 1, leave out "
       "⟦--percent⟧."},
      {"odds_margin",
       "Odds on one side alone still hold the bookmaker's margin, so the probabilities are too "
       "high. To remove it, give every side's odds with ⟦--categories⟧."},
      {"allowed", "A trap was found, and ⟦--allow {code:raw}⟧ overrules it."},

      {"hub",
       "Read the hub's {type:raw} forecasts{target?hub/target}, with the outcomes in "
       "{truth:raw}.{other?hub/other}"},
      {"hub/target", " of {target}"},
      {"hub/other", " For another type, pass ⟦--where output_type={other:raw}⟧."},
      {"hub/past_horizons",
       "Negative horizons are about dates that were already past, and are left out."},
      {"hub/baseline", "Took {name} as the baseline. To choose, pass ⟦--baseline⟧."},
      {"hub/silent_models", "No such forecasts came from {count:model}: {names}."},
      {"unread_files",
       "Could not read {count:file} of the hub, and went on without: {files:20}.{parquet: The "
       "forecheck command of the Python package reads Parquet.|}"},
      {"unnamed_target",
       "The hub has several targets, and {truth:raw} does not say which it is about. If it is not "
       "{target}, name the right table with ⟦--truth⟧."},
      {"crowd",
       "The crowd is the median of the other forecasters' latest forecasts, as it stood when each "
       "forecast was issued. Those issued at the same time count."},
      {"crowd/untimed",
       "No times tell who forecast first, so the crowd is the median of all the other forecasters, "
       "some of whom may have come later and known more.{has_issued:| If there are times, pass "
       "⟦--issued COL⟧.}"},
      {"own_baselines",
       "The baseline differs between forecasters' rows, so each is set against the one in its "
       "own."},
      {"market_margin",
       "Odds on one side alone still hold the bookmaker's margin, so the market's probabilities "
       "are too high, and its scores worse than they should be."},
      {"occasional_entrants",
       "⟦--min-rows {least:raw}⟧ left out {count:forecaster}: {names}.{crowd: They still count in "
       "the crowd.|}"},
      {"averaged_scores",
       "Each score is averaged over time, from the forecaster's first forecast of an event until "
       "the "
       "event's time. Nothing is charged for the time before that, so coming late can pay."},
      {"averaged_scores/verdicts",
       "No verdict on averages over time would be valid: a question that closes early, because its "
       "event happened, lets the outcome into the average. For verdicts, pass ⟦--keep first⟧."},
      {"top_label",
       "The forecast is the confidence in the predicted class, and the event is that it was "
       "right."},
      {"stray_words",
       "The column {column} is taken as labels, since it holds {words} among its numbers. If that "
       "marks a gap, pass ⟦--na {word:raw}⟧."},

      {"unforecast_events/history",
       "Kept as history {count:event} of the ⟦--truth⟧ file that nobody forecast."},
      {"unforecast_events/left_out",
       "Left out {count:event} of the ⟦--truth⟧ file that nobody forecast."},
      {"unplaced_events",
       "Nobody forecast {count:event} of the ⟦--truth⟧ file ({share:%}). {?missing_forecasts/why} "
       "So can remembering outcomes that the record lacks. To keep them as history, give that file "
       "the columns of ⟦--time⟧, ⟦--by⟧ and ⟦--where⟧."},
      {"no_outcomes", "Left out, as no row has an outcome: {names:8}."},
      {"no_forecasts", "There are no forecasts at all for {names:8}."},
      {"missing_baseline",
       "The baseline {baseline} has no forecasts for {groups:8}, so no row there can be tested "
       "against it."},
      {"missing_forecasts",
       "Many events{grouped:, in at least one group,|} have no forecast from {names:each "
       "missing_forecasts/item}. {?missing_forecasts/why}"},
      {"missing_forecasts/item", "{names} ({shares:%})"},
      {"missing_forecasts/why",
       "The results are only about the events that were forecast, and leaving out hard cases or "
       "misses can make anyone look skilled."},
      {"missing_outcomes",
       "Many rows of {names:each missing_forecasts/item} have no outcome. If that depends on what "
       "happened, the results are biased."},
      {"short_records",
       "Going by the other forecasters' rows, many events have no forecast from {names:each "
       "short_records/item}. {?missing_forecasts/why}"},
      {"short_records/item", "{names}{grouped?short_records/group} ({rows:row} against {events})"},
      {"short_records/group", " in {groups}"},

      {"no_time",
       "No column is taken as the time, so the rows are taken to be in time order. Name one with "
       "⟦--time⟧, or pass ⟦--unordered⟧ if their order means nothing."},
      {"no_time/trials", "No column is taken as the time, so the trials are taken as unordered."},
      {"unused_dates/periods",
       "No column is taken as the time, so the rows would be taken as unordered, but their order "
       "by {columns} could deny the verdicts. Name the time with ⟦--time COL⟧, or pass "
       "⟦--unordered⟧ if order means nothing."},
      {"sorted_rows",
       "No column is taken as the time and the rows{some: of some forecasters or groups|} are "
       "sorted by outcome or by forecast, so they are taken as unordered. If they had an order, "
       "the verdicts may be false: name it with ⟦--time COL⟧, or pass ⟦--file-order⟧ if it is this "
       "one. If they had none, pass ⟦--unordered⟧."},
      {"unused_dates",
       "The column {column} holds dates, but is not taken as the time. {?unused_dates/advice}"},
      {"unused_dates/denied",
       "No column is taken as the time, and the dates in {column} {in_order:repeat|are not in the "
       "file's order}, so verdicts that took each row as the next step could be false. "
       "{?unused_dates/advice}"},
      {"unused_dates/unordered",
       "No column is taken as the time, so the rows would be taken as unordered, but the dates in "
       "{column} give an order that could deny the verdicts. {?unused_dates/advice}"},
      {"unused_dates/advice",
       "If they say when the outcomes became known, pass ⟦--time "
       "{column:raw}⟧{others?unused_dates/others}. Otherwise pass ⟦--file-order⟧ or "
       "⟦--unordered⟧."},
      {"unused_dates/others", " (there are also dates in {others:8})"},
      {"hidden_history",
       "Trend and persistence see only the outcomes {grouped:in each group|that ⟦--where⟧ kept}, "
       "so remembering the others counts as knowledge."},
      {"late_forecasts",
       "The outcome may already have been known for {count:forecast}, issued after the event's "
       "time. The first is in {place}: issued {issued}, for an event at {resolved}. Pass "
       "{chosen?late_forecasts/issued}⟦--drop-late⟧{keeps_last: or ⟦--keep first⟧|}. If the "
       "outcomes came later than {time} "
       "says, "
       "name that column with ⟦--time⟧.{chosen?late_forecasts/none}"},
      {"late_forecasts/issued", "⟦--issued {chosen:raw}⟧ with "},
      {"late_forecasts/none", " If {chosen} is no time of issue, pass ⟦--issued @none⟧."},
      {"issue_times_unchecked",
       "The times of ⟦--issued⟧ cannot be compared with the events' times, so it was not checked "
       "that each forecast came before its outcome."},
      {"lead_assumed",
       "The verdicts assume that each forecast was made after the outcomes of all earlier times "
       "were known. If the first forecasts were made further ahead, pass ⟦--lead⟧."},
      {"lead_units",
       "Every lead in {column} is a multiple of {unit}. If they count hours or days rather than "
       "steps, the verdicts may be false: name the times of issue with ⟦--issued⟧ instead. If they "
       "are steps, pass ⟦--allow lead_units⟧."},
      {"leads_from_0",
       "The leads in {column} start at 0, so 0 is taken as one step ahead, 1 as two."},
      {"needless_independence",
       "With a ⟦--lead⟧ above 1 the rows are always weighted cautiously, so ⟦--independent⟧ adds "
       "no evidence."},

      {"both_sides",
       "The rows mirror each other as two sides of a contest would, but ⟦--allow both_sides⟧ "
       "counts each as an event."},
      {"repeated_rows",
       "{count} of the rows repeat an earlier row exactly. {?repeated_rows/advice}"},
      {"repeated_rows/sample",
       "Of a sample of the rows, {share:%} repeat an earlier row exactly. {?repeated_rows/advice}"},
      {"repeated_rows/forecasts",
       "Many rows repeat another row's forecast and outcome exactly. {?repeated_rows/advice}"},
      {"repeated_rows/advice", "If they are copies of one event, remove them or pass ⟦--event⟧."},
      {"hidden_event",
       "The same events seem to fill many rows: values of the {is_joint:columns|column} {columns} "
       "recur{is_joint: together|}, in about "
       "{rows:.0f} rows each, with an outcome that does not change. Counting those rows as "
       "separate events would overstate the evidence. Name the columns that identify one event "
       "with {is_key:⟦--event⟧|⟦--event COL,COL⟧}{is_key?hidden_event/key}. Then say how an "
       "event's rows differ: in when the forecast was made (⟦--issued COL⟧), {anonymous:in who "
       "made it (⟦--forecaster COL⟧), |}or in which rival they are about (keep one with ⟦--where "
       "COL=VALUE⟧). The columns not yet used are {unused:20}. If the rows really are separate "
       "events, pass ⟦--allow hidden_event⟧, or ⟦--independent⟧ if they are that too."},
      {"hidden_event/key", " (perhaps ⟦--event {key:raw}⟧)"},
  });
  return kWordings;
}

}  // namespace forecheck
