#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "forecheck/core/caller.hpp"

namespace forecheck {

/// A place in a user's file. Parts that are empty or 0 are not known.
struct Location {
  std::string file = {};
  std::uint64_t row = 0;  ///< As a spreadsheet numbers it: the file's first row is 1.
  std::string column = {};

  bool operator==(const Location&) const = default;
};

/// For example: rain.csv, row 412, column "prob".
[[nodiscard]] std::string describe(const Location& location);

/// Bad input or usage: where it is, what is wrong and, on the next line, how to fix it.
class InputError : public std::runtime_error {
 public:
  InputError(const std::string& problem, const std::string& remedy);
  InputError(const Location& location, const std::string& problem, const std::string& remedy);

  /// what() names options as the command line does.
  [[nodiscard]] std::string message(Caller caller) const { return spelled(marked_.what(), caller); }
  /// Its first line, with the options still marked, for another message to quote.
  [[nodiscard]] std::string problem() const {
    const std::string whole = marked_.what();
    return whole.substr(0, whole.find('\n'));
  }
  /// The same error, after some words on where it arose.
  [[nodiscard]] InputError within(const std::string& context) const {
    return {context + ": " + marked_.what(), ""};
  }

 private:
  std::runtime_error marked_;  // Not a string, whose copy could throw.
};

/// Thrown out of a job whose caller asked it to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("interrupted") {}
};

}  // namespace forecheck
