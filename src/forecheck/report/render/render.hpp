#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/document/document.hpp"

namespace forecheck {

/// Takes a long text piece by piece.
using TextSink = std::function<void(std::string_view)>;

/// What a reader needs to make a report again. The page adds the version and the document's inputs.
struct Provenance {
  std::string command = {};  ///< The command line or the call, as typed.
  std::vector<Checksum> inputs = {};
};

/// Throws InputError if the path cannot be written, or holds anything but an earlier report.
void require_place_for_html(const std::string& path);

/// The file appears whole or not at all.
void write_html(const std::string& html, const std::string& path);

namespace report {

[[nodiscard]] std::string render_text(const Document& document, Caller caller,
                                      bool in_colour = false);
[[nodiscard]] std::string render_html(const Document& document, const Provenance& provenance,
                                      Caller caller);

/// A JSON list with an object for each block of charts: its `heading`, `columns` and `charts`.
[[nodiscard]] std::string render_charts(const Document& document, Caller caller);

/// How many charts stand side by side.
[[nodiscard]] std::size_t columns_for(const Charts& charts);

}  // namespace report
}  // namespace forecheck
