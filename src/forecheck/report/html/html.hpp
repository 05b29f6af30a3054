#pragma once

#include <string>

#include "forecheck/report/html/provenance.hpp"

namespace forecheck {

struct AttackResult;
struct AuditResult;
struct CompareResult;
struct SimulationResult;

// Each is one page of under 2 MB that needs no other file. The reliability curves and the charts
// over time are there if the job was asked for its `curves`.

[[nodiscard]] std::string to_html(const AuditResult& result, const Provenance& provenance = {});
[[nodiscard]] std::string to_html(const CompareResult& result, const Provenance& provenance = {});
[[nodiscard]] std::string to_html(const SimulationResult& result,
                                  const Provenance& provenance = {});
[[nodiscard]] std::string to_html(const AttackResult& result, const Provenance& provenance = {});

/// Throws InputError if the path cannot be written, or holds anything but an earlier report.
void require_place_for_html(const std::string& path);

/// The file appears whole or not at all.
void write_html(const std::string& html, const std::string& path);

}  // namespace forecheck
