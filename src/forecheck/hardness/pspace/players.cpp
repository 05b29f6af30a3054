#include <algorithm>
#include <utility>
#include <vector>

#include "forecheck/core/arguments.hpp"
#include "forecheck/hardness/players.hpp"
#include "forecheck/hardness/pspace/prover.hpp"
#include "forecheck/hardness/pspace/verifier.hpp"

namespace forecheck::hardness {
namespace {

/// The challenges at which two polynomials of one length agree; none if they are the same.
std::vector<std::uint64_t> lucky_challenges(const Polynomial& sent, const Polynomial& honest) {
  std::vector<std::uint64_t> challenges;
  if (sent == honest) return challenges;
  for (const Element root : roots(difference(sent, honest))) {
    if (root.value >> kChallengeBits == 0) challenges.push_back(root.value);
  }
  return challenges;
}

/// One of many polynomials that bear out the verifier's claim, true or not. `variant` is not 0.
Polynomial excuse(const Verifier& verifier, std::size_t length, Element variant) {
  const Round& round = verifier.round();
  const Element claim = verifier.claim();
  Polynomial line = {claim};
  if (round.quantifies) {
    const bool universal = verifier.formula().universal[round.variable] == 1;
    const Element at_zero = universal ? claim / variant : kOne - (kOne - claim) / variant;
    line = {at_zero, (universal ? variant : kOne - variant) - at_zero};
  } else if (length > 1) {
    line = {claim - variant * verifier.point()[round.variable], variant};
  }
  line.resize(length);
  return line;
}

class ProvingNature final : public Nature {
 public:
  explicit ProvingNature(ProverOptions options) : options_(std::move(options)) {
    require_between("mass", options_.mass, 0, 1);
  }

  void start(std::size_t horizon) override {
    verifier_.start(horizon);
    proving_ = false;
  }

  void distribution(std::span<double> next) const override {
    next[0] = 0.5;
    if (!proving_) return;
    if (verifier_.next() == Part::kAnswer) {
      next[0] = forecast_of(planned_[position_], claimed_ ? 1 : options_.mass);
    } else if (!lucky_.empty()) {
      const auto ones = std::ranges::count_if(lucky_, [&](auto c) { return next_bit_of(c) == 1; });
      next[0] = static_cast<double>(ones) / static_cast<double>(lucky_.size());
    }
  }

  void observe(Outcome outcome) override {
    const Part before = verifier_.next();
    if (is_over(before)) return;
    verifier_.observe(outcome);
    const Part now = verifier_.next();
    if (before == Part::kQuestion && now == Part::kAnswer) return plan_claim();
    proving_ = proving_ && !is_over(now);
    if (!proving_) return;
    if (now == Part::kAnswer && (!claimed_ || before == Part::kChallenge)) return plan_message();
    if (now == Part::kChallenge && before == Part::kAnswer) return plan_challenge();
    if (now == Part::kChallenge) {
      std::erase_if(lucky_, [&](std::uint64_t c) { return next_bit_of(c) != outcome; });
    }
    ++position_;
  }

 private:
  [[nodiscard]] Outcome next_bit_of(std::uint64_t challenge) const {
    return static_cast<Outcome>((challenge >> (kChallengeBits - 1 - position_)) & 1U);
  }

  void plan_claim() {
    const Formula& formula = verifier_.formula();
    if (formula.variables() > kMostVariables || formula.clauses.size() > kMostClauses) return;
    // A restart on the same formula keeps its truth tables.
    if (!prover_ || prover_->formula() != formula) prover_.emplace(formula, options_.progress);
    proving_ = true;
    claimed_ = false;
    rounds_ = 0;
    position_ = 0;
    planned_ = {prover_->value() != options_.lies_until.has_value()};
  }

  void plan_message() {
    const Round& round = verifier_.round();
    const Element true_claim =
        claimed_ ? evaluate(honest_, verifier_.point()[last_variable_]) : Element{prover_->value()};
    honest_ = prover_->message(round, verifier_.point());
    const bool lying = options_.lies_until && verifier_.claim() != true_claim;
    planned_.clear();
    for (const Element c : lying ? lie() : honest_) append_fixed(planned_, c.value, kElementBits);
    claimed_ = true;
    last_variable_ = round.variable;
    position_ = 0;
  }

  [[nodiscard]] Polynomial lie() const {
    // Each variant has a lucky challenge about one time in three, unless it is a constant.
    constexpr std::uint64_t kVariants = 200;
    RandomStream variants(rounds_, Purpose::kSource);  // Fixed, as a nature has no coins.
    Polynomial sent;
    for (std::uint64_t tried = 0; tried < kVariants; ++tried) {
      sent = excuse(verifier_, honest_.size(), {1 + variants.below(kModulus - 1)});
      if (rounds_ < *options_.lies_until || !lucky_challenges(sent, honest_).empty()) break;
    }
    return sent;
  }

  void plan_challenge() {
    lucky_.clear();
    if (options_.expects_luck && rounds_ >= options_.lies_until.value_or(0)) {
      lucky_ = lucky_challenges(verifier_.message(), honest_);
    }
    ++rounds_;
    position_ = 0;
  }

  ProverOptions options_;
  Verifier verifier_;
  std::optional<Prover> prover_;
  bool proving_ = false;
  bool claimed_ = false;
  std::size_t rounds_ = 0;  ///< Whose polynomials have been sent.
  std::size_t last_variable_ = 0;
  Polynomial honest_;
  Bits planned_;
  std::vector<std::uint64_t> lucky_;  ///< Those that match the challenge so far.
  std::size_t position_ = 0;          ///< Within the planned bits, or within the challenge.
};

}  // namespace

std::unique_ptr<Nature> proving_nature(ProverOptions options) {
  return std::make_unique<ProvingNature>(std::move(options));
}

}  // namespace forecheck::hardness
