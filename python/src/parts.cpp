#include "parts.hpp"

#include <algorithm>
#include <utility>

#include "wire.hpp"

namespace forecheck::python {
namespace {

template <class Result>
struct Part {
  Result result;
  std::vector<Checksum> inputs;
};

struct CertificateTask {
  attacking::Finalists finalists;
  bool also_on = false;
  std::uint64_t first = 0;  ///< The trial that a piece counts from.
  std::vector<std::uint8_t> left_out;
};

template <class Result>
std::string packed(Result result, const InputLog& inputs) {
  return wire::pack(Part<Result>{std::move(result), inputs.checksums()});
}

template <class Tally>
Tally merged(const std::vector<std::string>& parts, const InputLog& inputs) {
  Tally tally;
  for (const std::string& bytes : parts) {
    const auto part = wire::unpack<Part<Tally>>(bytes);
    for (const Checksum& input : part.inputs) {
      if (std::ranges::count(inputs.checksums(), input) > 0) continue;
      throw InputError(Location{input.file}, "a worker's copy differs from this machine's",
                       "Name a file that all the machines share.");
    }
    tally.merge(part.result);
  }
  return tally;
}

}  // namespace

Workers workers_for(const Spread& spread, const InputLog& inputs) {
  const auto play = [&](std::uint64_t games) {
    return merged<SimulationTally>(spread({0, games}), inputs);
  };
  const auto certify = [&](const attacking::Finalists& finalists, bool also_on,
                           const attacking::Heat& heat) {
    const Piece whole{0, heat.end - heat.first,
                      wire::pack(CertificateTask{finalists, also_on, heat.first, heat.left_out})};
    return merged<attacking::CertificateTally>(spread(whole), inputs);
  };
  const auto audit_groups = [&] {
    std::vector<AuditResult> groups;
    for (const std::string& bytes : spread({})) groups.push_back(wire::unpack<AuditResult>(bytes));
    return groups;
  };
  return {play, certify, audit_groups};
}

std::string run_part(std::string_view job, const Request& request, const Piece& piece,
                     const InputLog& inputs) {
  if (job == "audit") return wire::pack(audit_part(request));
  if (job == "simulate") {
    return packed(simulate_part(request.simulate, piece.first, piece.end, request.run), inputs);
  }
  const auto task = wire::unpack<CertificateTask>(piece.task);
  return packed(
      attack_part(request.attack, task.finalists, task.also_on,
                  {task.first + piece.first, task.first + piece.end, task.left_out}, request.run),
      inputs);
}

}  // namespace forecheck::python
