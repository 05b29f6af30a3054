#include <fmt/core.h>

#include <map>
#include <mutex>
#include <utility>

#include "forecheck/catalog/tables.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/hardness/diagonal/diagonal.hpp"
#include "forecheck/hardness/factoring/factoring.hpp"
#include "forecheck/hardness/impostor/impostor.hpp"
#include "forecheck/hardness/permutation/permutation.hpp"
#include "forecheck/hardness/players.hpp"
#include "forecheck/hardness/pspace/prover.hpp"
#include "forecheck/hardness/pspace/verifier.hpp"

// The rows for what the challenges play.

namespace forecheck::catalog {
namespace {

using namespace hardness;
using Sequence = std::function<Bits(std::size_t days)>;

constexpr CatalogParameter kEpsilon = {"epsilon", "0.01",
                                       "the least probability for the answer that passes"};
constexpr CatalogParameter kMass = {"mass", "1", "the probability that it gives the right answer"};
constexpr CatalogParameter kDeadline = {"deadline", "30", "seconds before it gives up factoring"};
constexpr CatalogParameter kBits = {"bits", "16", "the permutation's size: 3 to 1024, or 2047"};
constexpr CatalogParameter kAgainst = {"against", kOptional,
                                       "a list of forecasters; every clocked machine if left out"};
constexpr CatalogParameter kTapes = {
    "tapes", kOptional,
    "go against their total probability, with this many sets of coins for each randomized one; "
    "if left out, they take turns"};
constexpr CatalogParameter kAlpha = {"alpha", "1", "the share of days on which the forecasts lean"};
constexpr CatalogParameter kBeta = {"beta", "0.25", "how far below 1/2"};
constexpr CatalogParameter kFooled = {"check", "independence", "the check to get past"};

ForecasterChoice forecaster_of(Factory<Nature> nature) {
  return {tried(truth_of(std::move(nature))), false};
}

/// Each length is then worked out once, for all threads.
Sequence remembered(Sequence write) {
  struct Memory {
    std::mutex guard;
    std::map<std::size_t, Bits> by_days;
  };
  return [write = std::move(write), memory = std::make_shared<Memory>()](std::size_t days) {
    const std::scoped_lock lock(memory->guard);
    if (!memory->by_days.contains(days)) memory->by_days.emplace(days, write(days));
    return memory->by_days[days];
  };
}

Sequence diagonal(Arguments& a) {
  if (!a.has("against")) {
    if (a.has("tapes")) throw InputError("machines have no coins", "Give against, or drop tapes.");
    return remembered([](std::size_t days) { return diagonal_of_machines(days); });
  }
  const bool mixed = a.has("tapes");
  const std::size_t tapes = mixed ? a.integer("tapes", 1, kMostTapes) : 1;
  Rivals rivals;
  for (const ForecasterChoice& choice : a.forecasters("against")) {
    if (!choice.make || choice.state_bits > 0) {
      throw InputError("against names a forecaster that needs a nature or its state",
                       "Name forecasters that see only the outcomes.");
    }
    rivals.insert(rivals.end(), choice.uses_coins ? tapes : 1, choice.make);
  }
  if (rivals.empty()) throw InputError("against is empty", "Name a forecaster, or leave it out.");
  return remembered([rivals, mixed](std::size_t days) {
    return mixed ? diagonal_by_mixture(rivals, days) : diagonal_by_turns(rivals, days);
  });
}

SharedPermutation permutation(const Arguments& a) {
  return std::make_shared<const Permutation>(a.integer("bits"));
}

Leaning leaning(const Arguments& a) { return {a.number("alpha"), a.number("beta")}; }

MadeNature factorization(Arguments& a) {
  const Integer number = parse_number(a.text("number"));
  const auto factorer = std::make_shared<Factorer>(a.number("deadline"));
  if (!factorer->factor(number)) {
    throw InputError("the number could not be factored in time",
                     "Raise the deadline, or use the source semiprime, which need not factor.");
  }
  return tried<Nature>([factorer, question = factoring_question(number), mass = a.number("mass")] {
    return std::make_unique<Scripted>(question, factoring_solver(factorer, mass));
  });
}

MadeNature proof(Arguments& a) {
  const auto [name, text] = a.script();
  ProverOptions options;
  if (a.flag("liar")) options.lies_until = 0;
  return Factory<Nature>([question = encode(parse_qdimacs(text, name)), options] {
    return std::make_unique<Scripted>(question, proving_nature(options));
  });
}

MadeNature preimage(Arguments& a) {
  const std::string& digits = a.text("advice");
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError("advice is not a whole number", "Give it in decimal digits alone.");
  }
  return scripted(permutation(a)->script(Integer(digits, 10)));
}

MadeNature impostor(Arguments& a) {
  const bool by_advice = a.flag("advice");
  return scripted(remembered([by_advice, check = a.check("check"), lean = leaning(a)](auto days) {
    ImpostorSearch search(check(), lean.forecaster()(), days, 0);
    const auto found =
        by_advice ? search.by_advice() : search.by_seed(required_generator(lean, days));
    if (found) return found->days;
    throw InputError(fmt::format("no impostor of {} days was found", days),
                     "Name a check that the forecaster leaning passes on the nature leaning.");
  }));
}

}  // namespace

Table<Factory<Check>> hardness_checks() {
  return {
      {{"diagonal",
        "Did not miss the one sequence built against some forecasters (Fortnow and Vohra, Theorem "
        "2)",
        {kAgainst, kTapes, kEpsilon},
        "diagonal(against=[base_rate, persistence])"},
       [](Arguments& a) {
         return tried<Check>([sequence = diagonal(a), epsilon = a.number("epsilon")] {
           return diagonal_check(sequence, epsilon);
         });
       }},
      {{"factoring",
        "If the outcomes spell a number and its factors, foresaw them (Fortnow and Vohra, Theorem "
        "3)",
        {{"padded", "false", "a number of b bits counts only in a game of b^3 days"}, kEpsilon}},
       [](Arguments& a) {
         return tried<Check>([epsilon = a.number("epsilon"), padded = a.flag("padded")] {
           return factoring_check(epsilon, padded);
         });
       }},
      {{"pspace",
        "If the outcomes spell a formula and its proof, foresaw it (Fortnow and Vohra, Theorem 4)",
        {kEpsilon}},
       [](Arguments& a) {
         return tried<Check>([epsilon = a.number("epsilon")] { return pspace_check(epsilon); });
       }},
      {{"permutation",
        "If the outcomes spell f(z) and then z, foresaw z (Chung, Lui and Pass, Theorem 33)",
        {kBits, kEpsilon}},
       [](Arguments& a) {
         return tried<Check>([f = permutation(a), epsilon = a.number("epsilon")] {
           return permutation_check(f, epsilon);
         });
       }},
      {{"independence",
        "The outcomes look like independent draws: in total, at lag 1 and in eight blocks",
        {{"each", "0.01", "the chance of a false alarm in each test"},
         {"spot", "false", "also test the total on a random half of the days"}}},
       [](Arguments& a) {
         return copies_of<Check>(IndependenceCheck(a.number("each"), a.flag("spot")));
       }},
  };
}

Table<ForecasterChoice> hardness_forecasters() {
  return {
      {{"factorer",
        "Reads a number in the outcomes, and forecasts its factors",
        {kDeadline, kMass}},
       [](Arguments& a) {
         return forecaster_of([seconds = a.number("deadline"), mass = a.number("mass")] {
           return factoring_solver(std::make_shared<Factorer>(seconds), mass);
         });
       }},
      {{"prover",
        "Reads a quantified formula in the outcomes, and forecasts the proof of its value",
        {{"wary", "true", "after a lie, it expects the challenge that would save the liar"},
         kMass}},
       [](Arguments& a) {
         const ProverOptions options{.mass = a.number("mass"), .expects_luck = a.flag("wary")};
         return forecaster_of([options] { return proving_nature(options); });
       }},
      {{"inverter", "Reads f(z) in the outcomes, and forecasts z, up to 40 bits", {kBits, kMass}},
       [](Arguments& a) {
         return forecaster_of(
             [f = permutation(a), mass = a.number("mass")] { return permutation_solver(f, mass); });
       }},
      {{"leaning", "Says a little under 1/2 on the first days, and then 1/2", {kAlpha, kBeta}},
       [](Arguments& a) { return forecaster_of(leaning(a).nature()); }},
  };
}

Table<MadeNature> hardness_natures() {
  return {
      {{"diagonal",
        "The sequence that some forecasters least expect",
        {kAgainst, kTapes},
        "diagonal(against=[base_rate, persistence])"},
       [](Arguments& a) { return MadeNature(scripted(diagonal(a))); }},
      {{"factorization",
        "Spells a number and then its prime factors, in 6 days a bit",
        {{"number", kRequired, "in decimal"}, kDeadline, kMass},
        "factorization(number=8051)"},
       factorization},
      {{"proof",
        "Spells a quantified formula and then an interactive proof of its value",
        {{"file", kOptional, "a formula in QDIMACS"},
         {"source", kOptional, "its text, in place of a file"},
         {"liar", "false", "claim the wrong value, and rig a challenge to get away with it"}},
        "proof(file=\"examples/game.qdimacs\")"},
       proof},
      {{"preimage",
        "Spells f(advice) and then the advice, for a one-way permutation f",
        {{"advice", kRequired, "a number below 2^bits"}, kBits},
        "preimage(advice=12345)"},
       preimage},
      {{"leaning", "Independent days, as the forecaster leaning has them", {kAlpha, kBeta}},
       [](Arguments& a) { return MadeNature(leaning(a).nature()); }},
      {{"impostor",
        "A fixed sequence on which a check passes the forecaster leaning",
        {kFooled,
         kAlpha,
         kBeta,
         {"advice", "false", "find it by sampling, not among a generator's seeds"}}},
       impostor},
  };
}

Table<Factory<Source>> hardness_sources() {
  return {
      {{"semiprime",
        "Draws two primes in secret, and spells their product and then them, in 6 days a bit",
        {{"bits", "32", "the size of the product"}}},
       [](Arguments& a) { return copies_of<Source>(semiprime_source(a.integer("bits"))); }},
      {{"random_preimage", "Draws z in secret, and spells f(z) and then z", {kBits}},
       [](Arguments& a) {
         return copies_of<Source>(HiddenScript([f = permutation(a)](RandomStream& coins) {
           return f->script(random_integer(f->bits(), coins));
         }));
       }},
      {{"accepted_seed",
        "Days that a check takes for the nature leaning, all decided by one short, secret seed",
        {kFooled, kAlpha, kBeta}},
       [](Arguments& a) {
         return tried<Source>([check = a.check("check"), lean = leaning(a)] {
           return std::make_unique<AcceptedSeedSource>(check, lean);
         });
       }},
  };
}

}  // namespace forecheck::catalog
