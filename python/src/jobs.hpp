#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/core/progress.hpp"
#include "forecheck/table/supplied_table.hpp"

// The commands, for a caller that wants their reports back. Nothing here knows of Python.

namespace forecheck::python {

/// Games, or trials of a certificate, for a worker to play.
struct Piece {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::string cheater = {};  ///< Packed.
  bool also_on = false;
};

struct Call {
  std::string command;
  std::map<std::string, std::vector<std::string>> options;  ///< By flag, as in --file-order.
  std::string as_typed = {};
  bool wants_html = false;
  TableSupplier tables = {};
  Progress progress = {};
  /// If set, it has run_part() called on parts of the whole, or on each group of an audit, and
  /// returns the results in order.
  std::function<std::vector<std::string>(const Piece& whole)> spread = {};
};

struct Reports {
  std::string text;
  std::string json;
  std::string html = {};
  std::string charts = {};
};

[[nodiscard]] Reports run(const Call& call);
[[nodiscard]] std::string run_part(const Call& call, const Piece& piece);

}  // namespace forecheck::python
