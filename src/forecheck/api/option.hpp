#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace forecheck {

enum class Use : std::uint8_t {
  kRare,        ///< Only the full help shows it.
  kCommon,      ///< One of the ten or so that most people need.
  kPositional,  ///< It has no flag. It may be left out if its placeholder is in square brackets.
};

/// The one description of an option, from which the command line and Python both work.
struct Option {
  std::string_view name;  ///< As in file-order.
  /// What the help calls its value. Python takes an array for COL, a dict for L=COL, and a list of
  /// natures for POOL.
  std::string_view placeholder;
  /// A member of an options struct, which gives the type and the default. A vector may repeat.
  std::variant<bool*, std::string*, std::vector<std::string>*, double*, std::uint64_t*,
               std::optional<double>*, std::optional<std::uint64_t>*>
      target;
  std::string_view help;
  Use use = Use::kRare;
  std::string* column = nullptr;  ///< If set, takes a value that is a name in place of a number.

  [[nodiscard]] bool is_switch() const noexcept { return std::holds_alternative<bool*>(target); }
  [[nodiscard]] bool repeats() const noexcept {
    return std::holds_alternative<std::vector<std::string>*>(target);
  }

  /// What the member holds now. Empty if that is nothing, or false.
  [[nodiscard]] std::string value() const;

  /// Reads texts as the member's type; a switch takes one empty text. Throws InputError.
  void assign(const std::vector<std::string>& texts) const;
};

struct OptionGroup {
  std::string_view heading;
  std::vector<Option> options;
};

using OptionGroups = std::vector<OptionGroup>;

/// Without their headings.
[[nodiscard]] std::vector<Option> all_in(const OptionGroups& groups);

/// Those whose values differ from the same options' in `defaults`.
[[nodiscard]] std::vector<Option> changed_from(const OptionGroups& defaults,
                                               const OptionGroups& groups);

/// Null if there is none.
[[nodiscard]] const Option* find_option(const OptionGroups& groups, std::string_view name);

}  // namespace forecheck
