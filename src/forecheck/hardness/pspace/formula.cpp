#include "forecheck/hardness/pspace/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::hardness {
namespace {

std::string_view next_word(std::string_view& line) {
  constexpr std::string_view kSpace = " \t\v\f";
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(kSpace)));
  const std::string_view word = line.substr(0, line.find_first_of(kSpace));
  line.remove_prefix(word.size());
  return word;
}

class QdimacsParser {
 public:
  explicit QdimacsParser(const std::string& file) : file_(printable(file)) {}

  Formula parse(std::string_view text) {
    while (!text.empty()) {
      ++line_;
      std::string_view line = next_line(text);
      std::string_view word = next_word(line);
      if (word.empty() || word.starts_with('c')) continue;
      if (word == "%") break;  // SATLIB's files end so, with a stray 0 after it.
      if (word == "p") {
        read_header(line);
        continue;
      }
      if (header_line_ == 0) refuse("the header must come first", kHeaderHelp);
      for (; !word.empty(); word = next_word(line)) read_word(word);
    }
    finish();
    return renumbered();
  }

 private:
  static constexpr const char* kHeaderHelp = "A header reads: p cnf VARIABLES CLAUSES";

  [[noreturn]] void refuse(const std::string& problem, const std::string& remedy) const {
    throw InputError(fmt::format("{}, line {}: {}", file_, line_, problem), remedy);
  }

  void read_header(std::string_view line) {
    if (header_line_ != 0) refuse("there is a second header", "Keep one formula in a file.");
    const bool cnf = next_word(line) == "cnf";
    variables_ = number_spelled_by<std::int32_t>(next_word(line)).value_or(-1);
    promised_ = number_spelled_by<std::int32_t>(next_word(line)).value_or(-1);
    if (!cnf || variables_ < 0 || promised_ < 0 || !next_word(line).empty()) {
      refuse("the header is malformed", kHeaderHelp);
    }
    if (std::cmp_greater(promised_, kMostClauses)) {
      refuse("the formula has " + count_of(promised_, "clause"),
             "The limit is " + count_of(kMostClauses, "clause") + ".");
    }
    header_line_ = line_;
  }

  void read_word(std::string_view word) {
    if (word == "a" || word == "e") return open_quantifier(word == "a");
    const std::optional<std::int64_t> number = number_spelled_by<std::int32_t>(word);
    if (!number) {
      refuse(in_quotes(word) + " is not a variable's number",
             "A line holds whole numbers, after a or e for a quantifier. Start a comment with c.");
    }
    if (std::abs(*number) > variables_) {
      refuse(fmt::format("variable {} is beyond the header's {}", std::abs(*number), variables_),
             "Correct the variable, or the header.");
    }
    if (universal_) {
      quantify(*number);
    } else {
      add_literal(*number);
    }
    if (quantifiers_.size() > kMostVariables) {
      refuse(fmt::format("the formula has more than {} variables", kMostVariables),
             "That is the limit: each one doubles the prover's work.");
    }
  }

  void open_quantifier(bool universal) {
    if (universal_) refuse("the quantifier before this one has no end", "End it with 0.");
    if (!clauses_.empty()) {
      refuse("a quantifier follows a clause", "Put all the a and e lines before the clauses.");
    }
    universal_ = universal;
    opened_on_ = line_;
  }

  void quantify(std::int64_t variable) {
    if (variable == 0) return universal_.reset();
    if (variable < 0) {
      refuse(fmt::format("a quantifier holds {}", variable),
             "List variables without signs, and end the list with 0.");
    }
    if (!quantifiers_.emplace(variable, *universal_).second) {
      refuse(fmt::format("variable {} is quantified twice", variable),
             "List each variable once, and end each list with 0.");
    }
    prefix_.push_back(variable);
  }

  void add_literal(std::int64_t literal) {
    if (!in_clause_) {
      if (std::cmp_equal(clauses_.size(), promised_)) {
        refuse("a clause is beyond the header's " + count_of(promised_, "clause"),
               "Correct the header, or remove a stray 0.");
      }
      clauses_.emplace_back();
      opened_on_ = line_;
    }
    in_clause_ = literal != 0;
    if (literal == 0) return;
    if (quantifiers_.emplace(std::abs(literal), false).second) free_.push_back(std::abs(literal));
    if (std::ranges::count(clauses_.back(), literal) == 0) clauses_.back().push_back(literal);
  }

  void finish() {
    line_ = std::max<std::size_t>(line_, 1);
    if (header_line_ == 0) refuse("the file ends without a header", kHeaderHelp);
    line_ = opened_on_;
    if (in_clause_ || universal_) {
      refuse(in_clause_ ? "this clause has no end" : "this quantifier has no end",
             "End it with 0, and check that the file is whole.");
    }
    line_ = header_line_;
    if (std::cmp_less(clauses_.size(), promised_)) {
      refuse(
          fmt::format("the header promises {}, and the file holds {}",
                      count_of(promised_, "clause"), clauses_.size()),
          "Check that the file is whole and that each clause ends with 0, or correct the header.");
    }
  }

  Formula renumbered() {
    std::ranges::sort(free_);
    prefix_.insert(prefix_.begin(), free_.begin(), free_.end());
    Formula formula;
    for (const std::int64_t variable : prefix_) formula.universal.push_back(quantifiers_[variable]);
    if (prefix_.empty()) formula.universal.push_back(0);  // The protocol needs a variable.
    for (const std::vector<std::int64_t>& literals : clauses_) {
      Clause clause;
      for (std::uint32_t variable = 0; variable < prefix_.size(); ++variable) {
        const bool negated = std::ranges::count(literals, -prefix_[variable]) != 0;
        if (negated || std::ranges::count(literals, prefix_[variable]) != 0) {
          clause.push_back({variable, negated});
        }
      }
      // It is shorter only if it had a variable with both signs, and so always held.
      if (clause.size() == literals.size()) formula.clauses.push_back(std::move(clause));
    }
    return formula;
  }

  std::string file_;
  std::size_t line_ = 0;
  std::size_t header_line_ = 0;
  std::size_t opened_on_ = 0;  ///< The line where the last quantifier or clause began.
  std::int64_t variables_ = 0;
  std::int64_t promised_ = 0;
  std::optional<bool> universal_;  ///< Set inside a quantifier.
  bool in_clause_ = false;
  std::map<std::int64_t, bool> quantifiers_;  ///< Whether each variable seen is universal.
  std::vector<std::int64_t> prefix_;
  std::vector<std::int64_t> free_;
  std::vector<std::vector<std::int64_t>> clauses_;
};

}  // namespace

Formula parse_qdimacs(std::string_view text, const std::string& file) {
  return QdimacsParser(file).parse(text);
}

std::string to_qdimacs(const Formula& formula) {
  std::string text = fmt::format("p cnf {} {}\n", formula.variables(), formula.clauses.size());
  const Bits& universal = formula.universal;
  for (std::size_t i = 0; i < universal.size(); ++i) {
    if (i == 0 || universal[i] != universal[i - 1]) text += universal[i] == 1 ? "a " : "e ";
    text += fmt::format("{} ", i + 1);
    if (i + 1 == universal.size() || universal[i] != universal[i + 1]) text += "0\n";
  }
  for (const Clause& clause : formula.clauses) {
    for (const auto& [variable, negated] : clause) {
      text += fmt::format("{}{} ", negated ? "-" : "", variable + 1);
    }
    text += "0\n";
  }
  return text;
}

Formula random_formula(std::size_t variables, std::size_t clauses, std::size_t width,
                       double universal, RandomStream& coins) {
  require_between("variables", static_cast<double>(variables), 1, kMostVariables);
  require_between("clauses", static_cast<double>(clauses), 0, kMostClauses);
  require_between("width", static_cast<double>(width), 0, static_cast<double>(variables));
  Formula formula{{}, std::vector<Clause>(clauses)};
  while (formula.variables() < variables) formula.universal.push_back(coins.uniform() < universal);
  for (Clause& clause : formula.clauses) {
    for (std::uint32_t variable = 0; variable < variables; ++variable) {
      if (coins.below(variables - variable) < width - clause.size()) {
        clause.push_back({variable, coins.below(2) == 1});
      }
    }
  }
  return formula;
}

Bits encode(const Formula& formula) {
  Bits bits;
  append_gamma(bits, formula.variables());
  append_gamma(bits, formula.clauses.size() + 1);
  bits.insert(bits.end(), formula.universal.begin(), formula.universal.end());
  for (const Clause& clause : formula.clauses) {
    append_gamma(bits, clause.size() + 1);
    for (const auto& [variable, negated] : clause) {
      bits.push_back(negated ? 1 : 0);
      append_gamma(bits, variable + 1);
    }
  }
  return bits;
}

Part FormulaReader::add(Outcome bit) {
  if (field_ == Field::kQuantifier) {
    formula_.universal.push_back(bit);
    return move_on();
  }
  if (field_ == Field::kSign) {
    negated_ = bit == 1;
    field_ = Field::kVariable;
    return Part::kQuestion;
  }
  const bool ended = code_.add(bit);
  if (code_.width() > 32) return Part::kVoid;  // No record has room for so many of anything.
  if (!ended) return Part::kQuestion;
  const std::uint64_t number = to_word(code_.digits());
  code_.clear();
  return take(number);
}

Part FormulaReader::take(std::uint64_t number) {
  if (field_ == Field::kVariables) {
    variables_ = number;
    field_ = Field::kClauses;
    return Part::kQuestion;
  }
  if (field_ == Field::kClauses) {
    clauses_ = number - 1;
  } else if (field_ == Field::kLength) {
    literals_left_ = number - 1;
    formula_.clauses.emplace_back();
  } else {
    Clause& clause = formula_.clauses.back();
    const auto variable = static_cast<std::uint32_t>(number - 1);
    if (variable >= variables_ || (!clause.empty() && variable <= clause.back().variable)) {
      return Part::kVoid;
    }
    clause.push_back({variable, negated_});
    --literals_left_;
  }
  return move_on();
}

Part FormulaReader::move_on() {
  if (formula_.variables() < variables_) {
    field_ = Field::kQuantifier;
  } else if (literals_left_ > 0) {
    field_ = Field::kSign;
  } else if (formula_.clauses.size() < clauses_) {
    field_ = Field::kLength;
  } else {
    return Part::kAnswer;
  }
  return Part::kQuestion;
}

}  // namespace forecheck::hardness
