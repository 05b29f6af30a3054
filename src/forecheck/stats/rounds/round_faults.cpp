#include "forecheck/stats/rounds/round_faults.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "forecheck/stats/numerics/log_sums.hpp"

namespace forecheck {
namespace {

double log_sum_of(double a, double b) {
  return std::min(a, b) == kNoEvidence ? std::max(a, b) : log_sum_exp(std::array{a, b});
}

/// 2p - 1, in the middle of a bin.
double leaning_of(std::size_t bin) {
  const std::size_t from_end = std::min(bin, kOddsBins - 1 - bin);
  const double lower = from_end == 0 ? 0 : kOddsCuts[from_end - 1];
  const double upper = from_end == kOddsCuts.size() ? 0.5 : kOddsCuts[from_end];
  return (bin == from_end ? 1 : -1) * (lower + upper - 1);
}

/// Odds that are 4 times off move a count by at least 3/4 of its variance.
void add_reach(RoundTest test, const FaultClaim& claim, RoundFaults& found) {
  test.total = 0;
  for (const RoundSum& sum : claim.sums) {
    // Where the claim is of more events, and those are rare, it is 3 times their number.
    const double share = sum.rows > 0 ? sum.worst / sum.rows : 0;
    test.total += 3 * sum.least_variance / (1 + 3 * share);
  }
  found.firm_reach = std::max(found.firm_reach, test.firm_log_e() + std::log(claim.prior));
  // Only as much as the lesser move, since a count that is higher also varies more.
  test.total = 0;
  for (const RoundSum& sum : claim.sums) test.total += 0.75 * sum.least_variance;
  found.usual_reach = std::max(found.usual_reach, test.usual_log_e() + std::log(claim.prior));
}

double restarted_firm_log_e(std::span<const RoundSum> sums, const RoundLayout& layout) {
  const auto prior_from = [&](std::size_t sum) {
    return 1 / std::log(static_cast<double>(sum * layout.per_sum) + std::numbers::e);
  };
  double log_e = kNoEvidence;
  double gain = 0;
  double variance = 0;
  // Each start that is tried is a quarter further back, and takes the prior of those passed over.
  for (std::size_t last = sums.size(); last > 0;) {
    const std::size_t first = last - std::min(last, kFewestRounds + (sums.size() - last) / 4);
    for (const RoundSum& sum : sums.subspan(first, last - first)) {
      gain += sum.gain;
      variance += sum.least_variance;
    }
    const double prior = prior_from(first) - prior_from(last);
    last = first;
    if (gain <= std::sqrt(variance)) continue;
    log_e = log_sum_of(log_e, firm_log_e_if_large(sums.subspan(first), layout) + std::log(prior));
  }
  return log_e;
}

}  // namespace

RoundFaults weigh_faults(std::span<const FaultClaim> claims, const RoundLayout& layout) {
  RoundFaults found;
  double firmest = kNoEvidence;
  double least_p = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const FaultClaim& claim = claims[i];
    const std::optional<RoundTest> test = test_rounds(claim.sums, layout);
    if (!test || !test->varies()) continue;
    const double firm = test->firm_log_e() + std::log(claim.prior);
    found.firm_log_e = log_sum_of(found.firm_log_e, firm);
    found.usual_log_e = log_sum_of(found.usual_log_e, test->usual_log_e() + std::log(claim.prior));
    if (firm > firmest) found.firmest = i;
    firmest = std::max(firmest, firm);
    const double p = test->p_value() / claim.prior;
    if (p < least_p) found.likeliest = i;
    least_p = std::min(least_p, p);
    found.p_value = std::min(1.0, least_p);
    if (claim.is_overall) add_reach(*test, claim, found);
  }
  return found;
}

std::vector<FaultClaim> calibration_claims(const BinaryRows& rows, const Rounds& rounds) {
  const OddsBets bets(rows);
  std::vector<std::array<EventCount, kOddsBins>> counts(rounds.sums());
  std::array<bool, kOddsBins> is_used{};
  rounds.for_each_run([&](std::size_t sum, std::size_t row, std::size_t end) {
    for (; row < end; ++row) {
      const OddsBet bet = bets[row];
      counts[sum][bet.bin].add(bet);
      is_used[bet.bin] = true;
    }
  });
  std::vector<FaultClaim> claims;
  claims.reserve(2 * (2 + kOddsBins));
  const auto add_both = [&](double prior, std::size_t first, std::size_t end, const auto& stake) {
    for (const double sign : {1, -1}) {
      std::vector<RoundSum> sums;
      for (std::size_t bin = first; bin < end; ++bin) {
        if (!is_used[bin]) continue;
        sums.resize(counts.size());
        for (std::size_t sum = 0; sum < sums.size(); ++sum)
          counts[sum][bin].stake(sign * stake(bin), sums[sum]);
      }
      claims.push_back({prior / 2, std::move(sums), claims.size() < 2});
    }
  };
  const auto evenly = [](std::size_t) { return 1.0; };
  add_both(0.5, 0, kOddsBins, evenly);
  add_both(0.25, 0, kOddsBins, leaning_of);
  for (std::size_t bin = 0; bin < kOddsBins; ++bin)
    add_both(0.25 / kOddsBins, bin, bin + 1, evenly);
  return claims;
}

RoundFaults restarted_faults(std::span<const FaultClaim> claims, const RoundLayout& layout) {
  std::vector<double> terms;
  RoundFaults found;
  for (const FaultClaim& claim : claims) {
    terms.push_back(restarted_firm_log_e(claim.sums, layout) + std::log(claim.prior));
    found.firm_log_e = log_sum_of(found.firm_log_e, terms.back());
  }
  found.firmest = std::ranges::max_element(terms) - terms.begin();
  return found;
}

RoundFaults mean_over_events(std::span<const RoundFaults> each) {
  const auto events = static_cast<double>(each.size());
  const double cost = std::log(events);
  const auto firmest = std::ranges::max_element(each, {}, &RoundFaults::firm_log_e);
  const auto likeliest = std::ranges::min_element(
      each, {}, [](const RoundFaults& one) { return one.p_value.value_or(2); });
  RoundFaults all{.firmest = firmest->firmest,
                  .likeliest = likeliest->likeliest,
                  .firmest_event = static_cast<std::size_t>(firmest - each.begin()),
                  .likeliest_event = static_cast<std::size_t>(likeliest - each.begin())};
  if (likeliest->p_value) all.p_value = std::min(1.0, events * *likeliest->p_value);
  for (const RoundFaults& one : each) {
    all.firm_log_e = log_sum_of(all.firm_log_e, one.firm_log_e - cost);
    all.usual_log_e = log_sum_of(all.usual_log_e, one.usual_log_e - cost);
    all.firm_reach = std::max(all.firm_reach, one.firm_reach - cost);
    all.usual_reach = std::max(all.usual_reach, one.usual_reach - cost);
  }
  return all;
}

}  // namespace forecheck
