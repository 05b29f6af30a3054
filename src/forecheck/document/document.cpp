#include "forecheck/document/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/text.hpp"

namespace forecheck::report {
namespace {

std::vector<std::string> sentences_among(const Diagnostics& diagnostics, bool notes) {
  std::vector<std::string> sentences;
  for (const Diagnostic& one : diagnostics) {
    if ((one.severity == Severity::kNote) == notes) sentences.push_back(one.message);
  }
  return sentences;
}

}  // namespace

Section& Section::add(Block::Content content, Spacing spacing) {
  blocks.push_back({std::move(content), spacing, Medium::kBoth});
  return *this;
}

Section& Section::add(std::string paragraph, Spacing spacing) {
  return add(Paragraph{std::move(paragraph)}, spacing);
}

Section& Section::add_detail(Block::Content content) {
  blocks.push_back({std::move(content), Spacing::kApart, Medium::kPage});
  return *this;
}

Section& Section::add_brief(Block::Content content, Spacing spacing) {
  blocks.push_back({std::move(content), spacing, Medium::kText});
  return *this;
}

Section& Document::section(std::string heading, Medium medium) {
  return sections.emplace_back(Section{std::move(heading), medium});
}

Section& Document::detail(std::string heading) {
  return section(std::move(heading), Medium::kPage);
}

void Document::list(std::string heading, std::vector<std::string> items, Medium medium) {
  if (items.empty()) return;
  section(std::move(heading), medium).add(List{std::move(items)}, Spacing::kNext);
}

void Document::charts(std::string heading, Charts charts) {
  if (!charts.each.empty()) detail(std::move(heading)).add(std::move(charts));
}

void Document::withhold(std::string otherwise) {
  headline = either("NO VERDICT", "No verdict.");
  const auto reason = std::ranges::find(diagnostics, Severity::kWithholds, &Diagnostic::severity);
  if (reason != diagnostics.end()) {
    otherwise = reason->message;
    diagnostics.erase(reason);  // Or the page would say it twice.
  }
  section().add(Paragraph{std::move(otherwise), Tone::kBad}, Spacing::kUnder);
}

std::vector<std::string> Document::notes() const { return sentences_among(diagnostics, true); }

std::vector<std::string> Document::warnings() const { return sentences_among(diagnostics, false); }

Paragraph left_out(std::size_t shown, std::size_t all, const char* things) {
  return {fmt::format("These are the first {} of {} {}; ⟦--json⟧ has them all.", with_commas(shown),
                      with_commas(all), things),
          Tone::kMuted};
}

}  // namespace forecheck::report
