#include "forecheck/hardness/pspace/formula.hpp"
#include "target.hpp"

namespace forecheck::fuzz {

void try_input(std::string_view input) {
  using hardness::FormulaReader;
  const hardness::Formula formula = hardness::parse_qdimacs(input, "input");
  require(hardness::parse_qdimacs(hardness::to_qdimacs(formula), "copy") == formula);
  FormulaReader reader;
  auto state = hardness::Part::kQuestion;
  for (const Outcome bit : hardness::encode(formula)) {
    require(state == hardness::Part::kQuestion);
    state = reader.add(bit);
  }
  require(state == hardness::Part::kAnswer && reader.formula() == formula);
}

}  // namespace forecheck::fuzz
