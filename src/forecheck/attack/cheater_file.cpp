#include "forecheck/attack/cheater_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <limits>
#include <memory>
#include <system_error>
#include <utility>

#include "forecheck/attack/limits.hpp"
#include "forecheck/core/checksum.hpp"
#include "forecheck/core/classic_locale.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/output_file.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::string_view kFormat = "forecheck cheater";
constexpr OutputFile kCheaterFile{"cheater", "--out", R"("forecheck cheater")"};
constexpr std::uint64_t kVersion = 4;
constexpr std::string_view kEverySequence = "every sequence";

std::string last_error() { return std::generic_category().message(errno); }

/// A line for each nature and round. The penalties can be many millions, so no tree is built.
void write_strategy(const Strategy& strategy, std::FILE* file) {
  fmt::print(file, "{{\n\"format\": \"{}\",\n\"version\": {},\n\"check\": {},\n\"days\": {},\n",
             kFormat, kVersion, json(strategy.check).dump(), strategy.days);
  if (strategy.levels.empty()) {
    fmt::print(file, "\"classes\": {},\n", strategy.classes);
  } else {
    fmt::print(file, "\"levels\": [{}],\n", fmt::join(strategy.levels, ", "));
  }
  if (!strategy.forecaster.empty()) {
    fmt::print(file, "\"forecaster\": {}\n}}\n", json(strategy.forecaster).dump());
    return;
  }
  fmt::print(file, "\"state_bits\": {},\n\"natures\": {},\n\"rounds\": [", strategy.state_bits,
             (strategy.natures.empty() ? json(kEverySequence) : json(strategy.natures)).dump(2));
  for (const Round& round : strategy.rounds) {
    fmt::print(file, "{}\n  {{\"chance\": {}, \"step\": {}, \"penalties\": [{}]}}",
               &round == &strategy.rounds.front() ? "" : ",", round.chance, round.step,
               fmt::join(round.penalties, ","));
  }
  fmt::print(file, "\n]\n}}\n");
}

class Reader {
 public:
  explicit Reader(std::string path) : path_(std::move(path)) {}

  Strategy read() && {
    const json top = parse();
    if (!top.is_object() || !top.contains("format") || top["format"] != json(kFormat)) {
      throw InputError(Location{path_}, "this is not a saved cheater", kRemedy);
    }
    const std::uint64_t version =
        whole_number(top, "version", 1, std::numeric_limits<std::uint64_t>::max());
    if (version > kVersion) {
      throw InputError(Location{path_},
                       fmt::format("this cheater's format is version {}, and this forecheck reads "
                                   "only up to version {}",
                                   version, kVersion),
                       "Use a newer forecheck, or run the attack again with this one.");
    }

    Strategy strategy;
    strategy.check = text(top, "check");
    strategy.days = whole_number(top, "days", 1, attacking::kMaxTurns);
    if (version > 3 && top.contains("levels")) strategy.levels = read_levels(top["levels"]);
    strategy.classes = strategy.levels.empty() ? whole_number(top, "classes", 2, kMaxClasses) : 0;
    // Version 1 held only trained cheaters, and version 2 only the others.
    if (version == 2 || (version > 2 && top.contains("forecaster"))) {
      strategy.forecaster = text(top, "forecaster");
      return strategy;
    }
    strategy.state_bits =
        whole_number(top, "state_bits", 0, attacking::kMaxTurns / strategy.days - 1);
    read_rounds(member(top, "rounds"), read_natures(member(top, "natures"), strategy), strategy);
    return strategy;
  }

 private:
  static constexpr const char* kRemedy = "Make one with forecheck attack --out FILE.";

  void require(bool holds, const std::string& otherwise) const {
    if (!holds) throw InputError(Location{path_}, "the cheater is damaged: " + otherwise, kRemedy);
  }

  json parse() {
    std::error_code ignored;
    const File file(std::fopen(path_.c_str(), "rb"), std::fclose);
    if (!file || fs::is_directory(path_, ignored)) {
      throw InputError(Location{path_},
                       "cannot read the cheater: " + (file ? "it is a folder" : last_error()),
                       kRemedy);
    }
    InputLog::note_file(path_);
    try {
      const ClassicLocale locale;
      return json::parse(file.get(), [this](int depth, json::parse_event_t event, json& parsed) {
        return keep(depth, event, parsed);
      });
    } catch (const json::exception&) {
      require(!kCheaterFile.is_kind_of(path_), "it is cut short, or is not valid JSON");
      return {};
    }
  }

  /// Takes the penalties out of the tree as they are read, where each would take four times the
  /// room.
  bool keep(int depth, json::parse_event_t event, const json& parsed) {
    using Event = json::parse_event_t;
    constexpr int kRoundKeys = 3;
    constexpr int kDeepest = 16;
    require(depth <= kDeepest, "it is nested too deeply");
    if (event == Event::key && depth <= kRoundKeys) {
      in_penalties_ = depth == kRoundKeys && parsed == "penalties";
    }
    if (!in_penalties_) return true;
    if (event == Event::array_start && depth == kRoundKeys) penalties_.emplace_back();
    if (event == Event::array_end) in_penalties_ = false;
    const bool is_penalty =
        event == Event::value && depth == kRoundKeys + 1 && !penalties_.empty() &&
        parsed.is_number_unsigned() &&
        parsed.get<std::uint64_t>() <= std::numeric_limits<std::uint32_t>::max();
    if (is_penalty) penalties_.back().push_back(parsed.get<std::uint32_t>());
    return !is_penalty;
  }

  const json& member(const json& object, const char* key) const {
    require(object.contains(key), fmt::format("\"{}\" is missing", key));
    return object[key];
  }

  std::string text(const json& object, const char* key) const {
    const json& value = member(object, key);
    require(value.is_string() && !value.get_ref<const std::string&>().empty(),
            fmt::format("\"{}\" is not text", key));
    return value;
  }

  std::uint64_t whole_number(const json& object, const char* key, std::uint64_t lowest,
                             std::uint64_t highest) const {
    const json& value = member(object, key);
    require(value.is_number_unsigned() && lowest <= value.get<std::uint64_t>() &&
                value.get<std::uint64_t>() <= highest,
            fmt::format("\"{}\" is not a whole number from {} to {}", key, lowest, highest));
    return value;
  }

  double amount(const json& object, const char* key) const {
    const json& value = member(object, key);
    require(value.is_number() && value.get<double>() >= 0,
            fmt::format("a round's \"{}\" is not a number, 0 or more", key));
    return value;
  }

  std::vector<double> read_levels(const json& levels) const {
    require(levels.is_array() && std::ranges::all_of(levels, &json::is_number) &&
                attacking::are_levels(levels.get<std::vector<double>>()),
            "\"levels\" is not a list of rising numbers between 0 and 1");
    return levels;
  }

  /// Returns how many there are.
  std::size_t read_natures(const json& natures, Strategy& strategy) const {
    if (natures == json(kEverySequence)) {
      require(strategy.days <= attacking::kMaxSequenceDays && strategy.classes == 2 &&
                  strategy.state_bits == 0,
              "its game is too large to have every sequence as a nature");
      return std::size_t{1} << strategy.days;
    }
    require(
        natures.is_array() && !natures.empty() && std::ranges::all_of(natures, &json::is_string),
        "\"natures\" is not a list of natures");
    strategy.natures = natures;
    return natures.size();
  }

  void read_rounds(const json& rounds, std::size_t natures, Strategy& strategy) {
    require(rounds.is_array() && rounds.size() == penalties_.size(),
            "\"rounds\" is not a list of rounds, each with its penalties");
    double chances = 0;
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      require(member(rounds[i], "penalties") == json::array() && penalties_[i].size() == natures,
              fmt::format("round {} does not have a whole-number penalty for each of its {}", i + 1,
                          count_of(natures, "nature")));
      strategy.rounds.push_back(
          {amount(rounds[i], "chance"), amount(rounds[i], "step"), std::move(penalties_[i])});
      chances += strategy.rounds.back().chance;
    }
    constexpr double kRounding = 1e-9;
    require(std::abs(chances - 1) <= kRounding,
            fmt::format("the rounds' chances sum to {:.9g}, not 1", chances));
  }

  std::string path_;
  bool in_penalties_ = false;
  std::vector<std::vector<std::uint32_t>> penalties_;
};

}  // namespace

void require_place_for_cheater(const std::string& path) { kCheaterFile.require_place(path); }

void save_cheater(const Strategy& strategy, const std::string& path) {
  kCheaterFile.write(path, [&](std::FILE* file) { write_strategy(strategy, file); });
}

Strategy read_cheater(const std::string& path) { return Reader(path).read(); }

}  // namespace forecheck
