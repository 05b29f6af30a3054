#include "forecheck/api/descriptions.hpp"

namespace forecheck {

// clang-format off
OptionGroups describe(CompareOptions& o) {
  return {
    {"Verdicts", {
      {"rank", "RULE", &o.rank, "adjusted, mean, peer, peer_mean, relative, crowd or charged", Use::kCommon},
      {"score", "NAME", &o.score, "For amounts: wis, crps, scaled_wis, mae, mase, rmse or rmsse"},
      {"against", "NAME", &o.against, "Compare everyone with this forecaster alone"},
      {"require", "'A>B'", &o.require, "A has to be shown to beat B; may repeat"},
      {"decoys", "", &o.decoys, "Say where bots that know nothing would rank", Use::kCommon},
      {"seed", "N", &o.seed, "For the bots' coins, and for the ranges of ranks"},
      {"level", "P", &o.level, kLevelHelp, Use::kCommon},
      {"final", "", &o.final, kFinalHelp}}}};
}
// clang-format on

}  // namespace forecheck
