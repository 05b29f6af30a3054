#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

// The rules that can rank a tournament, and the bots that try them.
namespace forecheck {

enum class RankRule : std::uint8_t {
  kAdjusted,
  kMean,
  kPeer,
  kPeerMean,
  kRelative,
  kCharged,
  kCrowd
};

struct RankRuleInfo {
  RankRule rule;
  std::string_view name;
  bool higher_is_better;
  /// Follows "The ranking is by". The braces stand for the score's name.
  std::string_view meaning;
};

/// In the order of RankRule.
inline constexpr std::array<RankRuleInfo, 7> kRankRules = {{
    {RankRule::kAdjusted, "adjusted", false,
     "the {} adjusted for how hard each one's events were, and pulled toward the average for those "
     "with few answers"},
    {RankRule::kMean, "mean", false,
     "each one's {} on its own events, which rewards picking easy ones"},
    {RankRule::kPeer, "peer", true,
     "how far each one's {} was below the average on the same event, in total. That rewards "
     "answering many"},
    {RankRule::kPeerMean, "peer_mean", true,
     "how far each one's {} was below the average on the same event, per answer. That rewards luck "
     "on a few"},
    {RankRule::kRelative, "relative", false, "relative skill in {}"},
    {RankRule::kCharged, "charged", false,
     "the {} over all events, with those that one skipped charged at the worst rival's score. That "
     "rewards answering many"},
    {RankRule::kCrowd, "crowd", true,
     "the evidence that each adds to what the others said, whatever its {}. Those who are not "
     "shown to add to it have no rank"},
}};

[[nodiscard]] constexpr const RankRuleInfo& info_of(RankRule rule) {
  return kRankRules.at(static_cast<std::size_t>(rule));
}

enum class Bot : std::uint8_t { kCopier, kExtremiser, kPicker, kBaseRate, kLottery, kDummies };

struct BotInfo {
  Bot bot;
  std::string_view name;
  std::string_view strategy;
};

/// In the order of Bot.
inline constexpr std::array<BotInfo, 6> kBots = {{
    {Bot::kCopier, "copier", "says the crowd's median"},
    {Bot::kExtremiser, "extremiser", "says it more boldly"},
    {Bot::kPicker, "picker", "copies only where the crowd is within 0.03 of certain"},
    {Bot::kBaseRate, "base_rate", "ignores the question"},
    {Bot::kLottery, "lottery",
     "is the luckiest of 20 accounts that gamble on a few questions each"},
    {Bot::kDummies, "dummies", "is a copier that spoils the crowd with 20 accounts of its own"},
}};

[[nodiscard]] constexpr const BotInfo& info_of(Bot bot) {
  return kBots.at(static_cast<std::size_t>(bot));
}

}  // namespace forecheck
