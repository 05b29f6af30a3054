#include "forecheck/hardness/pspace/verifier.hpp"

#include <utility>

namespace forecheck::hardness {

Schedule::Schedule(const Formula& formula) : occurrences_(formula.variables()) {
  for (const Clause& clause : formula.clauses) {
    for (const Literal& literal : clause) ++occurrences_[literal.variable];
  }
}

std::size_t Schedule::total_degree() const noexcept {
  std::size_t total = 0;
  for (Round round; round.block < occurrences_.size(); round = round.next()) total += degree(round);
  return total;
}

Part Verifier::begin(std::size_t /*horizon*/) {
  *this = {};
  return Part::kQuestion;
}

Part Verifier::after(Outcome bit) {
  if (next() == Part::kQuestion) return reader_.add(bit);
  if (!std::exchange(claimed_, true)) {
    schedule_ = Schedule(formula());
    point_.resize(formula().variables());
    claim_ = {bit};
    return Part::kAnswer;
  }
  word_ = 2 * word_ + bit;
  if (++word_bits_ < (next() == Part::kAnswer ? kElementBits : kChallengeBits)) return next();
  word_bits_ = 0;
  const std::uint64_t word = std::exchange(word_, 0);
  return next() == Part::kAnswer ? take_coefficient(word) : take_challenge({word});
}

Part Verifier::take_coefficient(std::uint64_t value) {
  if (value == kModulus) return Part::kVoid;  // A second spelling of 0 would be a second answer.
  message_.push_back({value});
  if (message_.size() <= schedule_.degree(round_)) return Part::kAnswer;
  const Element at_zero = message_.front();
  const Element at_one = evaluate(message_, kOne);
  const Element implied = round_.quantifies
                              ? quantify(formula().universal[round_.variable] == 1, at_zero, at_one)
                              : interpolate(at_zero, at_one, point_[round_.variable]);
  return implied == claim_ ? Part::kChallenge : Part::kVoid;
}

Part Verifier::take_challenge(Element challenge) {
  point_[round_.variable] = challenge;
  claim_ = evaluate(message_, challenge);
  message_.clear();
  round_ = round_.next();
  if (round_.block < point_.size()) return Part::kAnswer;
  return claim_ == formula_at_point() ? Part::kSolved : Part::kVoid;
}

Element Verifier::formula_at_point() const {
  Element value = kOne;
  for (const Clause& clause : formula().clauses) {
    Element all_false = kOne;
    for (const auto& [variable, negated] : clause) {
      all_false = all_false * (negated ? point_[variable] : kOne - point_[variable]);
    }
    value = value * (kOne - all_false);
  }
  return value;
}

std::unique_ptr<Check> pspace_check(double epsilon) {
  return std::make_unique<AnswerCheck>(std::make_unique<Verifier>(), epsilon,
                                       "Its forecasts were enough to decide the formula.");
}

std::size_t pspace_days(const Formula& formula) {
  return encode(formula).size() + Schedule(formula).days();
}

}  // namespace forecheck::hardness
