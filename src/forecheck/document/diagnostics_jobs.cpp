#include <array>

#include "forecheck/document/diagnostics.hpp"

namespace forecheck {

std::span<const Wording> job_wordings() {
  static constexpr auto kWordings = std::to_array<Wording>({
      {"inverted",
       "The forecasts of {names:raw} look inverted: 1 - p would score clearly better. They are "
       "read "
       "as the probability that {outcome} is {event}; if they are for the other outcome, "
       "{binary:name it with ⟦--happened⟧|swap the two categories' columns}."},
      {"dependent_rows",
       "⟦--independent⟧ looks wrong{named: for |}{names:raw}: rows that share a time move together "
       "(design effect {effect:.2f}, where independent rows give about 1). These verdicts may be "
       "false; run without it."},
      {"gone_silent",
       "{name:raw} has no forecast in the last {count:step}, and stable cannot judge those."},
      {"loans_without_pd",
       "The table leaves out {count:loan} with no PD. The defaults among them number "
       "{defaults:raw}.{selected: That is far more than among the others, so no requirement is "
       "met. Restore their PDs, or drop them knowingly with ⟦--where⟧.|}"},
      {"far_too_high",
       "The PDs of {name:raw} expect over 20 times the defaults that were seen. If they are "
       "percentages, pass ⟦--percent⟧."},
      {"scan_limited/pairs",
       "⟦--scan⟧ looked in each column alone, since pairs of them would take too long. To try "
       "pairs too, name fewer columns."},
      {"scan_limited/labels", "⟦--scan⟧ tested only the {most} commonest values of {columns:raw}."},

      {"replay_unordered", "The rows have no order, so they were played in a random one."},
      {"replay_shared_times",
       "Some rows share a time. Each was played as a day of its own, so the cheater saw the "
       "outcomes of earlier rows with the same time."},
      {"empty_verdicts/blocks",
       "In {blocks:block}, the check was undefined or its pass was vacuous."},
      {"empty_verdicts/undefined",
       "The check could not judge the truth in {games} of {sample} sample games, and such games "
       "count as failed. {why:raw}"},
      {"empty_verdicts/vacuous",
       "The check's pass was vacuous in {games} of {sample} sample games: in such a game it proves "
       "nothing."},
      {"memorised_pool/scripted",
       "The pool is small enough to memorise. {nature:raw} follows the same arbitrary list in "
       "every "
       "game, so a cheater that knows the pool is handed knowledge that no real one has. The "
       "nature hidden draws new probabilities in each game."},
      {"memorised_pool/measured",
       "The pool is small enough to memorise: knowing only its list of natures, a cheater also "
       "passed knowledge in {rate:%} of sample games. Use a broader pool, or the nature hidden, "
       "which draws new probabilities in each game."},
      {"like_shared_times",
       "Your rows share times, or were forecast several steps ahead. In the games each outcome is "
       "known before the next forecast, so a cheater there sees more than a real one could."},
      {"like_no_models",
       "No forecasts were found. To try your own model too, name its column with ⟦--forecast⟧."},
      {"like_few_models", "Only the first {shown} of {all:forecaster} were tried as if right."},
      {"check_tosses_coins",
       "The check tosses coins, so its pass rates were sampled, not computed."},
      {"out_of_rounds",
       "The search ran out of rounds before it came within ⟦--slack⟧ of the truth, so a better "
       "cheater may exist. Raise ⟦--rounds⟧, or leave it out."},
      {"cheater_horizon",
       "The cheater was built for games of {days:day}, so what the attack showed does not apply to "
       "these."},
      {"distance_every_day",
       "The segment check reads only each segment's first forecast, and bounds the distance on "
       "those days alone. This run measured it on every day; ⟦--segment-size K⟧ measures it "
       "there."},
      {"programs_alike",
       "The pool keeps {kept} of the first {programs:program}. It skips {skipped} that behaved "
       "like "
       "an earlier one on {probes} probe histories, though some may differ elsewhere."},

      {"no_seed_tried/beta",
       "no seed was tried: that needs a beta that is a multiple of 2^-16, such as 0.125"},
      {"no_seed_tried/days", "no seed was tried: the generator has bits for {days} days at most"},
      {"extractor_limit",
       "the extractor stopped at its limit of {trials} trials, too few for an epsilon of "
       "{epsilon:.3g}"},
  });
  return kWordings;
}

}  // namespace forecheck
