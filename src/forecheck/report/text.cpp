#include "forecheck/report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "forecheck/core/text.hpp"
#include "forecheck/report/assumptions.hpp"
#include "forecheck/report/check_tables.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/layout.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/report/sentences.hpp"

namespace forecheck {
namespace {

/// Beyond this many forecasters, each gets a line of the table and no paragraph.
constexpr std::size_t kMostInDetail = 12;

/// A table with a line for each forecaster.
class Summary {
 public:
  explicit Summary(const ScoreResult& result) : forecasters_(&result.forecasters) {
    add("forecaster", [](const auto& f) { return printable(f.name); });
    if (any([](const auto& f) { return f.group.has_value(); })) {
      add("group", [](const auto& f) { return printable(f.group.value_or("")); });
    }
  }

  [[nodiscard]] bool any(const std::function<bool(const ForecasterResult&)>& holds) const {
    return std::ranges::any_of(*forecasters_, holds);
  }

  void add(std::string heading, const std::function<std::string(const ForecasterResult&)>& cell,
           Align align = Align::kLeft) {
    std::vector<std::string> cells(forecasters_->size());
    std::ranges::transform(*forecasters_, cells.begin(), cell);
    table_.add_column(std::move(heading), std::move(cells), align);
  }

  void add_rows() {
    add("rows", [](const auto& f) { return with_commas(f.rows); }, Align::kRight);
    if (any([](const auto& f) { return f.dropped > 0; })) {
      add("dropped", [](const auto& f) { return with_commas(f.dropped); }, Align::kRight);
    }
  }

  /// Left out if it is undefined for everyone.
  void add_score(std::string heading, int places,
                 const std::function<std::optional<double>(const Scores&)>& score) {
    const auto of = [&](const ForecasterResult& f) {
      return f.scores ? score(*f.scores) : std::nullopt;
    };
    if (!any([&](const auto& f) { return of(f).has_value(); })) return;
    add(std::move(heading), [&](const auto& f) { return decimals(of(f), places); }, Align::kRight);
  }

  [[nodiscard]] int brier_places(int least) const {
    double scale = 0;
    for (const auto& f : *forecasters_) scale = std::max(scale, f.scores ? *(*f.scores)["unc"] : 0);
    return places_for(scale, least);
  }

  [[nodiscard]] const TextTable& columns() const { return table_; }

 private:
  const std::vector<ForecasterResult>* forecasters_;
  TextTable table_;
};

std::string score_text(const ScoreResult& result) {
  std::string out = score_columns(result).render() + "\n";
  std::size_t explained = 0;
  for (const ForecasterResult& forecaster : result.forecasters) {
    const std::vector<std::string> caveats = score_caveats(forecaster);
    if (caveats.empty() || ++explained > kMostInDetail) continue;
    out += wrapped(title_of(forecaster) + ": " + join(caveats, " "));
  }
  if (explained > kMostInDetail) {
    out += fmt::format("{} more have infinite or undefined scores; --json has each.\n",
                       with_commas(explained - kMostInDetail));
  }
  return out + wrapped(kScoreKey);
}

std::string forecaster_paragraph(const ForecasterResult& forecaster, const AuditResult& result) {
  std::string heading = title_of(forecaster);
  std::vector<std::string> sentences;
  if (const auto& findings = forecaster.findings) {
    heading += fmt::format("  {}  ({})", verdict_words(findings->claims),
                           evidence_words(findings->claims.knowledge));
    sentences = finding_sentences(forecaster, result);
  }
  std::ranges::move(score_caveats(forecaster), std::back_inserter(sentences));
  return heading + "\n" + wrapped(join(sentences, "\n"), "  ");
}

/// What the summary table would otherwise have shown of a lone forecaster.
std::string lone_scores(const ForecasterResult& forecaster, const Overview& overview) {
  const Scores& scores = *forecaster.scores;
  std::vector<std::string> parts = {"log score " +
                                    decimals(scores["log"], places_for(*scores["unc"], 3))};
  if (overview.kind.is_ordinal()) parts.push_back("RPS " + decimals(scores["rps"], 3));
  if (scores["skill"]) parts.push_back("skill " + decimals(scores["skill"], 3));
  if (scores["baseline_skill"])
    parts.push_back("skill against the baseline " + decimals(scores["baseline_skill"], 3));
  if (scores["auc"]) parts.push_back("AUC " + decimals(scores["auc"], 3));
  parts.push_back("ECE " + decimals(forecaster.findings->ece, 3));
  return wrapped(
      fmt::format(
          "On {}{}: {}", count_of(forecaster.rows, "row"),
          forecaster.dropped == 0 ? "" : " (" + with_commas(forecaster.dropped) + " dropped)",
          join(parts, ", ")),
      "  ");
}

std::string verdicts(const AuditResult& result) {
  const auto& forecasters = result.forecasters;
  if (forecasters.size() == 1) {
    return forecaster_paragraph(forecasters.front(), result) +
           lone_scores(forecasters.front(), result.overview) + check_tables(result);
  }
  std::string out = verdict_columns(result).render();
  if (forecasters.size() > kMostInDetail) {
    const auto& judged =
        *std::ranges::find_if(forecasters, [](const auto& f) { return f.findings.has_value(); });
    return out + "\n" +
           wrapped(fmt::format("Knowing something means beating every blend of base rate, recent "
                               "trend and persistence; "
                               "evidence of {} to 1 was needed. For each one's checks, use --json, "
                               "or audit {} or fewer.",
                               needed_text(judged.findings->claims.knowledge.log_needed),
                               kMostInDetail));
  }
  for (const ForecasterResult& forecaster : forecasters)
    out += "\n" + forecaster_paragraph(forecaster, result);
  return out + check_tables(result);
}

std::string framed(const ScoreResult& result, const std::string& body) {
  return wrapped(overview_sentence(result.overview)) + "\n" + body +
         bullets("How the input was read", notes_in(result.diagnostics));
}

}  // namespace

TextTable score_columns(const ScoreResult& result) {
  Summary table(result);
  const int places = table.brier_places(4);
  table.add_rows();
  table.add_score("Brier", places, [](const Scores& s) { return s["brier"]; });
  table.add_score("log", places, [](const Scores& s) { return s["log"]; });
  table.add_score("spherical", places, [](const Scores& s) { return s["spherical"]; });
  if (result.overview.kind.is_ordinal())
    table.add_score("RPS", places, [](const Scores& s) { return s["rps"]; });
  table.add_score("MCB", places, [](const Scores& s) { return s["mcb"]; });
  table.add_score("DSC", places, [](const Scores& s) { return s["dsc"]; });
  table.add_score("UNC", places, [](const Scores& s) { return s["unc"]; });
  table.add_score("skill", 3, [](const Scores& s) { return s["skill"]; });
  table.add_score("vs baseline", 3, [](const Scores& s) { return s["baseline_skill"]; });
  table.add_score("AUC", 3, [](const Scores& s) { return s["auc"]; });
  return table.columns();
}

TextTable verdict_columns(const AuditResult& result) {
  Summary table(result);
  const auto claim = [](auto words) {
    return [words](const ForecasterResult& f) {
      return f.findings ? words(f.findings->claims) : std::string("-");
    };
  };
  table.add("verdict", [](const auto& f) {
    return f.findings ? verdict_words(f.findings->claims) : "no rows";
  });
  table.add("evidence", claim([](const Claims& c) { return odds_text(c.knowledge.log_e); }));
  if (table.any([](const auto& f) {
        return f.findings && !f.findings->claims.knowledge.suffices() &&
               f.findings->claims.beats_base_rate.suffices();
      })) {
    table.add("base rate", claim([](const Claims& c) {
                return std::string(c.beats_base_rate.suffices() ? "beaten" : "not shown");
              }));
  }
  table.add("miscalibration", claim([](const Claims& c) {
              return std::string(c.miscalibration.suffices() ? "FOUND" : "none found");
            }));
  table.add_rows();
  table.add_score("Brier", table.brier_places(3), [](const Scores& s) { return s["brier"]; });
  table.add_score("AUC", 3, [](const Scores& s) { return s["auc"]; });
  return table.columns();
}

std::string to_text(const ScoreResult& result) { return framed(result, score_text(result)); }

std::string to_text(const AuditResult& result) {
  if (std::ranges::none_of(result.forecasters,
                           [](const auto& f) { return f.findings.has_value(); })) {
    const std::string why =
        withheld_in(result.diagnostics).value_or("No forecaster has a row to judge.");
    return framed(result, "NO VERDICT\n" + wrapped(why, "  ") + "\n" + score_text(result));
  }
  return framed(result, verdicts(result) +
                            bullets("What the verdicts rest on", assumption_sentences(result)));
}

}  // namespace forecheck
