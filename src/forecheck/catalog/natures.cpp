#include <limits>
#include <utility>

#include "forecheck/catalog/tables.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/natures/calendar.hpp"
#include "forecheck/natures/contrarian.hpp"
#include "forecheck/natures/machine.hpp"
#include "forecheck/natures/markov.hpp"
#include "forecheck/natures/mixture.hpp"
#include "forecheck/natures/periodic.hpp"
#include "forecheck/natures/public_state.hpp"
#include "forecheck/natures/segments.hpp"
#include "forecheck/script/players.hpp"

namespace forecheck::catalog {
namespace {

constexpr CatalogParameter kPersistence = {"persistence", "0",
                                           "the chance that a day just repeats the last outcome"};

template <class Thing>
MadeNature from_table(Distributions table) {
  return copies_of<Nature>(Thing(std::move(table.numbers), table.classes));
}

MadeNature from_calendar(Calendar calendar, double persistence) {
  return copies_of<Nature>(CalendarNature(std::move(calendar), persistence));
}

MadeNature memorisable(MadeNature nature) {
  nature.scripted = true;
  return nature;
}

std::pair<double, double> range_of(const Arguments& a) {
  const std::vector<double> range = a.has("between") ? a.numbers("between") : std::vector{0.2, 0.8};
  if (range.size() != 2) throw InputError("between needs two numbers", "For example [0.2, 0.8].");
  const double low = require_between("the start of between", range[0], 0, 1);
  return {low, require_between("the end of between", range[1], low, 1)};
}

MadeNature sequence(Arguments& a) {
  const std::size_t classes = a.integer("classes", 2, 10);
  const std::vector<Outcome> outcomes = a.digits("bits", classes);
  if (outcomes.empty()) throw InputError("bits is empty", "Give it digits, such as 0110.");
  return memorisable(copies_of<Nature>(PeriodicNature::of_sequence(outcomes, classes)));
}

MadeNature segments(Arguments& a) {
  const std::size_t length = a.integer("k", 1, std::numeric_limits<RowIndex>::max());
  if (a.flag("xor")) {
    if (!a.has("between") && !a.has("seed")) return copies_of<Nature>(XorSegments(length));
    throw InputError("with xor=true every trial has probability 1/2",
                     "Leave out between and seed.");
  }
  const auto [low, high] = range_of(a);
  return memorisable(copies_of<Nature>(
      IndependentSegments(length, low, high, a.has("seed") ? a.integer("seed") : 0)));
}

MadeNature hidden(Arguments& a) {
  const std::size_t length = a.integer("k", 1, std::numeric_limits<RowIndex>::max());
  const auto range = range_of(a);
  MadeNature nature = length == 1
                          ? copies_of<Nature>(MarkovNature({(range.first + range.second) / 2}))
                          : copies_of<Nature>(HiddenSegments(length, range.first, range.second));
  nature.with_secret = [length, range](std::uint64_t secret) {
    return std::make_unique<IndependentSegments>(length, range.first, range.second, secret);
  };
  return nature;
}

MadeNature mixture(Arguments& a) {
  const Pool parts = a.natures("of");
  const std::vector<double> prior =
      a.has("weights") ? a.numbers("weights")
                       : std::vector(parts.size(), 1 / static_cast<double>(parts.size()));
  return {tried<Nature>([parts, prior] { return std::make_unique<MixtureNature>(parts, prior); }),
          parts.front().state_bits};
}

MadeNature machine(Arguments& a) {
  return copies_of<Nature>(
      MachineNature(a.integer("index"), a.integer("steps", 1, Machine::kMaxSteps),
                    a.has("advice") ? a.digits("advice") : std::vector<Outcome>()));
}

MadeNature public_state(Arguments& a) {
  const WordShape shape{a.integer("bits", 1, kMaxStateBits),
                        a.integer("precision", 1, kMaxPrecision)};
  return {copies_of<Nature>(
              FlattenedNature(std::make_shared<RandomPublicState>(shape, a.integer("seed")))),
          shape.state_bits};
}

}  // namespace

const Table<MadeNature>& nature_table() {
  static const Table<MadeNature> table = {
      {{"iid",
        "Independent days, all alike",
        {{"p", "0.5", "the event's probability, or a list with one for each outcome"}}},
       [](Arguments& a) { return from_table<MarkovNature>(a.distribution("p")); }},
      {{"markov",
        "The last k outcomes set the next one's probability",
        {{"p", kRequired,
          "the event's probability after each history (for k = 2: 00, 01, 10, 11, latest last), "
          "or for each a list with one for each outcome"}},
        "markov(p=[0.2, 0.7])"},
       [](Arguments& a) { return from_table<MarkovNature>(a.distributions("p")); }},
      {{"periodic",
        "Goes round a list of probabilities, one a day",
        {{"p", kRequired,
          "the event's probability on each day, or for each a list with one for each outcome"}},
        "periodic(p=[0.1, 0.5, 0.9])"},
       [](Arguments& a) { return from_table<PeriodicNature>(a.distributions("p")); }},
      {{"seasonal",
        "The event's probability follows a sine wave",
        {{"mean", "0.5", "its average"},
         {"amplitude", "0.3", "how far it swings each way"},
         {"period", "365", "the days in a cycle"},
         {"phase", "0", "the share of a cycle already gone on the first day"},
         kPersistence}},
       [](Arguments& a) {
         return from_calendar(seasonal(a.number("mean"), a.number("amplitude"), a.number("period"),
                                       a.number("phase")),
                              a.number("persistence"));
       }},
      {{"changepoint",
        "The event's probability jumps once",
        {{"before", "0.2", "what it is at first"},
         {"after", "0.8", "what it becomes"},
         {"at", "0.5", "the share of the days before the jump"},
         kPersistence}},
       [](Arguments& a) {
         return from_calendar(changepoint(a.number("before"), a.number("after"), a.number("at")),
                              a.number("persistence"));
       }},
      {{"sequence",
        "These outcomes with certainty, over and over",
        {{"bits", kRequired, "a digit for each day"}, {"classes", "2", "the number of outcomes"}},
        "sequence(bits=0110)"},
       sequence},
      {{"biased",
        "Leans one way or the other on some days, and is a fair coin on the rest",
        {{"alpha", "1", "the share of days on which it leans"},
         {"beta", "0.25", "how far from 1/2"},
         {"seed", "0", "picks the direction on each day"}}},
       [](Arguments& a) {
         return memorisable(from_calendar(
             barely_biased(a.number("alpha"), a.number("beta"), a.integer("seed")), 0));
       }},
      {{"segments",
        "Repeated trials, with a new probability every k days",
        {{"k", kRequired, "the days in a segment"},
         {"between", kOptional, "the range of the probabilities; [0.2, 0.8] if left out"},
         {"seed", kOptional, "picks them; 0 if left out"},
         {"xor", "false", "fair trials that are only pairwise independent: XORs of a few flips"}},
        "segments(k=10)"},
       segments},
      {{"hidden",
        "Like segments, but with new probabilities in every game, which only the truth knows",
        {{"k", "1", "the days in a segment"},
         {"between", "[0.2, 0.8]", "the range of the probabilities"}}},
       hidden},
      {{"mixture",
        "One of several natures, drawn in secret before the game",
        {{"of", kRequired, "a list of natures"},
         {"weights", kOptional, "their chances; equal if left out"}},
        "mixture(of=[iid(p=0.2), markov(p=[0.3, 0.9])])"},
       mixture},
      {{"machine",
        "A program of a small Turing-complete machine; a fair coin when it runs out of steps",
        {{"index", kRequired, "its number, shortest programs first"},
         {"steps", "1000", "the instructions it may run each day"},
         {"advice", kOptional, "bits that it may read, such as 0110"}},
        "machine(index=1531)"},
       machine},
      {{"public_state",
        "Publishes a state with each outcome; the two set the next day's probabilities",
        {{"bits", "2", "the size of the state"},
         {"seed", "0", "picks the probabilities"},
         {"precision", "96", "they are exact multiples of 2^-precision"}}},
       public_state},
      {{"lua",
        "Your own: a Lua script that defines forecast(history), without coins",
        {kScriptFile, kScriptSource, {"classes", "2", "the number of outcomes"}},
        "lua(file=examples/dry_spells.lua)"},
       [](Arguments& a) {
         return MadeNature(lua_nature(a.script(), a.integer("classes", 2, kMaxClasses)));
       }},
  };
  static const auto whole =
      joined({table, hardness_natures(), host_rows<MadeNature, &HostFunctions::nature>()});
  return whole;
}

const Table<Factory<Source>>& source_table() {
  static const Table<Factory<Source>> table = {
      {{"contrarian", "The event happens exactly when the expected forecast is below 1/2"},
       [](Arguments&) { return copies_of<Source>(Contrarian()); }},
  };
  static const auto whole = joined({table, hardness_sources()});
  return whole;
}

}  // namespace forecheck::catalog
