#pragma once

#include <cstddef>

#include "forecheck/document/document.hpp"
#include "forecheck/report/render/markup.hpp"

namespace forecheck::report {

/// The shapes of dots, which a page needs once.
[[nodiscard]] Markup dot_shapes();

[[nodiscard]] Markup legend_of(const Charts& charts, const Audience& audience);

/// A chart as HTML and SVG, which fits any width and needs no script. `number` is its place on the
/// page, for a screen reader.
[[nodiscard]] Markup panel_of(Chart chart, std::size_t number, const Audience& audience);

}  // namespace forecheck::report
