#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/core/caller.hpp"
#include "forecheck/core/diagnostic.hpp"

namespace forecheck {

/// How a diagnostic reads. In the text, each {argument} is written according to its type:
///
///   count    {rows} 1,200     {rows:row} 1,200 rows     {rows:is|are} by whether it is 1
///   figure   {ratio:.2f}, as fmt does     {share:%} 12%
///   choice   {zipped:text if true|text if false}
///   text     {column} "in quotes"     {column:raw} without them
///   list     {names} "a", "b" and 7 more     {names:raw} a,b     {names:8} shows up to 8
///            {names:each KEY} the first few, each as KEY words it, with its item of every list
///   part     {?KEY} the wording of KEY     {names?KEY} only if the argument is true, or not empty
///
/// {place} is the diagnostic's place. Options are marked as core/caller.hpp says.
struct Wording {
  std::string_view key;
  std::string_view text;
};

[[nodiscard]] std::span<const Wording> reading_wordings();
[[nodiscard]] std::span<const Wording> job_wordings();
[[nodiscard]] std::span<const Wording> amount_wordings();

/// Every code, once, in order.
[[nodiscard]] std::vector<std::string> diagnostic_codes();

/// With its options still marked.
[[nodiscard]] std::string marked_sentence(const Diagnostic& diagnostic);

[[nodiscard]] std::vector<std::string> notes_in(const Diagnostics& diagnostics,
                                                Caller caller = Caller::kCommandLine);
/// All but the notes, with the reason that verdicts are withheld last.
[[nodiscard]] std::vector<std::string> warnings_in(const Diagnostics& diagnostics,
                                                   Caller caller = Caller::kCommandLine);
/// The first reason that verdicts are withheld, if they are.
[[nodiscard]] std::optional<std::string> withheld_in(const Diagnostics& diagnostics,
                                                     Caller caller = Caller::kCommandLine);

}  // namespace forecheck
