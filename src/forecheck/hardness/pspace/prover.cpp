#include "forecheck/hardness/pspace/prover.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "forecheck/core/parallel.hpp"

namespace forecheck::hardness {
namespace {

constexpr std::size_t kWordVariables = 6;
constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

/// Some Boolean variables' part of a clause: it is false where (assignment & mask) == pattern.
struct Falsifier {
  std::uint64_t mask = 0;
  std::uint64_t pattern = 0;

  void add(const Literal& literal) noexcept {
    mask |= std::uint64_t{1} << literal.variable;
    pattern |= std::uint64_t{literal.negated} << literal.variable;
  }
  [[nodiscard]] bool matches(std::uint64_t assignment) const noexcept {
    return (assignment & mask) == pattern;
  }
};

/// Of the clauses alone, in whole words.
TruthTable tabulate(const Formula& formula, const Progress& progress) {
  static_assert(std::endian::native == std::endian::little);
  const std::size_t variables = std::max(formula.variables(), kWordVariables);
  std::vector<std::uint64_t> words(std::size_t{1} << (variables - kWordVariables), ~0UL);
  for (const Clause& clause : formula.clauses) {
    progress.update("tabulating the formula", &clause - formula.clauses.data(),
                    formula.clauses.size());
    Falsifier within;
    Falsifier across;
    for (const Literal& literal : clause) {
      (literal.variable < kWordVariables ? within : across).add(literal);
    }
    std::uint64_t satisfied = 0;
    for (std::uint64_t bit = 0; bit < 64; ++bit) {
      satisfied |= std::uint64_t{!within.matches(bit)} << bit;
    }
    // Visits only the words that the clause can falsify, by counting through the other variables.
    const std::uint64_t others = (words.size() - 1) & ~(across.mask >> kWordVariables);
    std::uint64_t rest = 0;
    do {
      words[rest | (across.pattern >> kWordVariables)] &= satisfied;
      rest = (rest - others) & others;
    } while (rest != 0);
  }
  TruthTable table(words.size() * kWordBytes);
  std::memcpy(table.data(), words.data(), table.size());
  return table;
}

/// Quantifies away the last variable, leaving `variables`.
TruthTable eliminate(const TruthTable& table, std::size_t variables, bool universal) {
  const auto combine = [universal](unsigned a, unsigned b) {
    return static_cast<std::uint8_t>(universal ? a & b : a | b);
  };
  const std::size_t entries = std::size_t{1} << variables;
  if (entries < 8) return {combine(table[0], table[0] >> entries)};
  TruthTable smaller(entries / 8);
  for (std::size_t i = 0; i < smaller.size(); ++i) {
    smaller[i] = combine(table[i], table[i + smaller.size()]);
  }
  return smaller;
}

/// For each assignment, the weight with which its value enters a multilinear extension at `point`.
std::vector<Element> equality_weights(std::span<const Element> point) {
  std::vector<Element> weights = {kOne};
  for (const Element z : point) {
    const std::size_t half = weights.size();
    weights.resize(2 * half);
    for (std::size_t i = 0; i < half; ++i) {
      weights[half + i] = weights[i] * z;
      weights[i] = weights[i] - weights[half + i];
    }
  }
  return weights;
}

/// A quadratic, by three values that are cheap to add up.
struct Quadratic {
  Element at_zero;
  Element at_one;
  Element leading;

  void add(const Quadratic& other, Element weight) noexcept {
    at_zero = at_zero + weight * other.at_zero;
    at_one = at_one + weight * other.at_one;
    leading = leading + weight * other.leading;
  }
  void merge(const Quadratic& other) noexcept { add(other, kOne); }
};

/// A round of the last block, where the formula's own polynomial is summed: earlier variables hold
/// challenges, this one is X, and later ones run over 0 and 1. A search of those later variables
/// turns back wherever they falsify a clause by themselves.
class SuffixSearch {
 public:
  SuffixSearch(const Formula& formula, std::size_t variable, std::span<const Element> point,
               const Progress& progress)
      : first_(variable),
        point_(point),
        progress_(progress),
        ending_at_(point.size()),
        sums_(point.size() + 1),
        lengths_(point.size() + 1) {
    std::size_t degree = 0;
    for (const Clause& clause : formula.clauses) {
      const Factor factor = factor_of(clause);
      used_ |= factor.later.mask;
      degree += factor.slope == kZero ? 0 : 1;
      const std::size_t last = factor.later.mask == 0 ? first_ : clause.back().variable;
      std::vector<Factor>& factors = ending_at_[last].factors;
      if (factor.constant == kZero && factor.slope == kZero) {
        ending_at_[last].dead_ends.push_back(factor.later);
      } else {
        factors.push_back(factor);
      }
    }
    for (Polynomial& sum : sums_) sum.resize(degree + 1);
  }

  Polynomial sum() {
    if (!descend(first_, 0)) return {};
    sums_[first_ + 1].resize(lengths_[first_ + 1]);
    return sums_[first_ + 1];
  }

 private:
  /// A clause is 1 unless its later literals are all false, and then it is constant + slope X.
  struct Factor {
    Falsifier later;
    Element constant;
    Element slope;
  };
  struct Ending {
    std::vector<Falsifier> dead_ends;
    std::vector<Factor> factors;
  };

  [[nodiscard]] Factor factor_of(const Clause& clause) const {
    Falsifier later;
    Element earlier_false = kOne;
    const Literal* own = nullptr;
    for (const Literal& literal : clause) {
      const Element z = point_[literal.variable];
      if (literal.variable > first_) later.add(literal);
      if (literal.variable == first_) own = &literal;
      if (literal.variable < first_)
        earlier_false = earlier_false * (literal.negated ? z : kOne - z);
    }
    if (own == nullptr) return {later, kOne - earlier_false, kZero};
    if (own->negated) return {later, kOne, kZero - earlier_false};
    return {later, kOne - earlier_false, earlier_false};
  }

  /// With the variables up to `last` assigned, leaves in sums_[last + 1] the sum over the rest,
  /// times the clauses that end at `last`. Returns false if that is 0.
  bool descend(std::size_t last, std::uint64_t assignment) {
    const Ending& ending = ending_at_[last];
    for (const Falsifier& dead_end : ending.dead_ends) {
      if (dead_end.matches(assignment)) return false;
    }
    if (!sum_from(last + 1, assignment)) return false;
    Polynomial& sum = sums_[last + 1];
    std::size_t& length = lengths_[last + 1];
    for (const auto& [later, constant, slope] : ending.factors) {
      if (!later.matches(assignment)) continue;
      if (slope == kZero) {
        for (std::size_t i = 0; i < length; ++i) sum[i] = sum[i] * constant;
        continue;
      }
      sum[length++] = kZero;
      for (std::size_t i = length - 1; i > 0; --i) sum[i] = sum[i] * constant + sum[i - 1] * slope;
      sum[0] = sum[0] * constant;
    }
    return true;
  }

  bool sum_from(std::size_t variable, std::uint64_t assignment) {
    Polynomial& sum = sums_[variable];
    std::size_t& length = lengths_[variable];
    const std::uint64_t bit = std::uint64_t{1} << variable;
    if (used_ < bit) {  // The weights of variables that are in no clause sum to 1.
      sum[0] = kOne;
      length = 1;
      return true;
    }
    constexpr std::uint64_t kNodesPerUpdate = 1U << 16U;
    if (++nodes_ % kNodesPerUpdate == 0) progress_.update("proving", 0, 0);
    length = 0;
    const auto add_branch = [&](std::uint64_t branch, Element weight) {
      if (!descend(variable, branch)) return;
      const Polynomial& below = sums_[variable + 1];
      while (length < lengths_[variable + 1]) sum[length++] = kZero;
      for (std::size_t i = 0; i < lengths_[variable + 1]; ++i) sum[i] = sum[i] + weight * below[i];
    };
    const bool used = (used_ & bit) != 0;
    add_branch(assignment, used ? kOne - point_[variable] : kOne);
    if (used) add_branch(assignment | bit, point_[variable]);
    return length > 0;
  }

  std::size_t first_;
  std::span<const Element> point_;
  const Progress& progress_;
  std::vector<Ending> ending_at_;
  std::uint64_t used_ = 0;
  std::vector<Polynomial> sums_;
  std::vector<std::size_t> lengths_;  ///< Of the part of each sum that is in use.
  std::uint64_t nodes_ = 0;
};

}  // namespace

FoldedTable::FoldedTable(const TruthTable& table, std::size_t variables)
    : size_(std::size_t{1} << variables), bytes_(table) {}

void FoldedTable::fold(Element challenge) {
  size_ /= 2;
  if (width_ < kByte) {
    const auto before = lookup_;
    for (std::size_t bits = 0; bits >> (2 * width_) == 0; ++bits) {
      lookup_[bits] = interpolate(before[bits % (1U << width_)], before[bits >> width_], challenge);
    }
  } else {
    if (width_ == kByte) values_.resize(size_);
    for (std::size_t i = 0; i < size_; ++i) {
      values_[i] = interpolate((*this)[2 * i], (*this)[2 * i + 1], challenge);
    }
  }
  width_ *= 2;
}

Prover::Prover(Formula formula, Progress progress)
    : formula_(std::move(formula)),
      schedule_(formula_),
      progress_(std::move(progress)),
      tables_(formula_.variables() + 1) {
  tables_.back() = tabulate(formula_, progress_);
  for (std::size_t i = formula_.variables(); i-- > 0;) {
    tables_[i] = eliminate(tables_[i + 1], i, formula_.universal[i] == 1);
  }
}

Polynomial Prover::message(const Round& round, std::span<const Element> point) {
  progress_.update("proving", 0, 0);
  if (round.quantifies) {
    if (round.block == 0) {
      folded_ = FoldedTable(tables_[1], 1);
    } else {
      folded_.fold(point[round.block - 1]);
    }
    return {folded_[0], folded_[1] - folded_[0]};
  }
  if (round.block + 1 == formula_.variables()) {
    Polynomial sum = SuffixSearch(formula_, round.variable, point, progress_).sum();
    sum.resize(schedule_.degree(round) + 1);
    return sum;
  }
  if (round.variable == 0) {
    folded_ = FoldedTable(tables_[round.block + 2], round.block + 2);
  } else {
    folded_.fold(point[round.variable - 1]);
  }
  return sum_over_table(round, point);
}

/// A round of any other block is a sumcheck on the next block's table, whose last variable is
/// quantified. The variables not yet revisited weigh each entry, through two small tables.
Polynomial Prover::sum_over_table(const Round& round, std::span<const Element> point) const {
  constexpr std::size_t kInnerVariables = 10;
  constexpr std::size_t kRowsPerTask = 64;
  const auto later = point.subspan(round.variable + 1, round.block - round.variable);
  const std::size_t split = std::min(later.size(), kInnerVariables);
  const std::vector<Element> inner = equality_weights(later.first(split));
  const std::vector<Element> outer = equality_weights(later.subspan(split));
  const bool universal = formula_.universal[round.block + 1] == 1;
  const std::size_t half = folded_.size() / 2;

  const auto sum_row = [&](std::size_t row) {
    Quadratic sum;
    for (std::size_t i = 0; i < inner.size(); ++i) {
      const std::size_t at = 2 * (row * inner.size() + i);
      const std::array low = {folded_[at], folded_[at + 1]};
      const std::array high = {folded_[half + at], folded_[half + at + 1]};
      if ((low[0].value | low[1].value | high[0].value | high[1].value) == 0) continue;
      sum.add({quantify(universal, low[0], high[0]), quantify(universal, low[1], high[1]),
               (low[1] - low[0]) * (high[1] - high[0])},
              inner[i]);
    }
    return sum;
  };
  const Quadratic sum =
      reduce_chunks(outer.size(), kRowsPerTask, [&](std::size_t first, std::size_t end) {
        progress_.update("proving", 0, 0);
        Quadratic part;
        for (std::size_t row = first; row < end; ++row) part.add(sum_row(row), outer[row]);
        return part;
      });
  const Element leading = universal ? sum.leading : kZero - sum.leading;
  return {sum.at_zero, sum.at_one - sum.at_zero - leading, leading};
}

}  // namespace forecheck::hardness
