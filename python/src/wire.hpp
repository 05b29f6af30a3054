#pragma once

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <nlohmann/json.hpp>

#include <any>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "forecheck/checks/findings.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/kinds/table.hpp"

// How the parts of a job travel between processes, as CBOR. It is no stored format: only the
// version that wrote the bytes reads them. A plain struct's members are found by the compiler, so
// none can be forgotten; any other type stops the build until it is described here.

namespace forecheck::python::wire {

using Value = nlohmann::json;

struct AnyMember {
  template <class T>
  operator T() const&;  // NOLINT(google-explicit-constructor): it stands for any member.
};

/// The most initialisers that the struct takes.
template <class T, class... Members>
consteval std::size_t member_count() {
  if constexpr (requires { T{Members()..., AnyMember()}; }) {
    return member_count<T, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

#define FORECHECK_TIE(z, count, unused)                   \
  template <class T>                                      \
  auto tied(T& whole, std::index_sequence<count>) {       \
    auto& [BOOST_PP_ENUM_PARAMS_Z(z, count, m)] = whole;  \
    return std::tie(BOOST_PP_ENUM_PARAMS_Z(z, count, m)); \
  }
BOOST_PP_REPEAT_FROM_TO(1, 65, FORECHECK_TIE, )
#undef FORECHECK_TIE

template <class T>
auto members_of(T& whole) {
  return tied(whole, std::index_sequence<member_count<T>()>());
}

inline auto members_of(std::monostate& /*none*/) { return std::tie(); }

/// The rest of it is decided when the parts are merged.
inline auto members_of(AuditResult& whole) { return std::tie(static_cast<ScoreResult&>(whole)); }

/// A view points to a literal, so its copy has to last as long.
inline std::string_view kept_for_ever(const std::string& text) {
  static std::mutex guard;
  static std::set<std::string> texts;
  const std::scoped_lock lock(guard);
  return *texts.insert(text).first;
}

/// Copies values to the wire, or from it.
template <bool Reads>
struct Copier {
  template <class T>
  static void copy(Value& wire, T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>) {
      if constexpr (Reads) value = wire.get<T>();
      if constexpr (!Reads) wire = value;
    } else if constexpr (std::ranges::range<T>) {
      if constexpr (Reads && requires { value.resize(0); }) value.resize(wire.size());
      for (std::size_t k = 0; auto& item : value) copy(wire[k++], item);
    } else {
      [[maybe_unused]] std::size_t k = 0;
      std::apply([&](auto&... member) { (copy(wire[k++], member), ...); }, members_of(value));
    }
  }

  template <template <class> class Maybe, class T>
    requires requires(Maybe<T> value) { value.has_value(); }
  static void copy(Value& wire, Maybe<T>& value) {
    if (Reads && !wire.empty()) value = T{};
    if (value) copy(wire[0], *value);
  }

  template <class T>
  static void copy(Value& wire, std::map<std::string, T>& values) {
    for (const auto& item : wire.items()) values[item.key()];
    for (auto& [key, value] : values) copy(wire[key], value);
  }

  template <class... Types>
  static void copy(Value& wire, std::variant<Types...>& value) {
    std::size_t index = value.index();
    copy(wire[0], index);
    if constexpr (Reads) value = std::array{std::variant<Types...>(Types{})...}.at(index);
    std::visit([&](auto& held) { copy(wire[1], held); }, value);
  }

  /// What only a kind of forecast knows.
  static void copy(Value& wire, std::any& details) {
    Kinds::Details held;
    [&]<class... Types>(std::variant<Types...>& any) {
      ((details.type() == typeid(Types) ? void(any = std::any_cast<Types>(details)) : void()), ...);
    }(held);
    copy(wire, held);
    if constexpr (Reads) std::visit([&](auto& own) { details = std::move(own); }, held);
  }

  static void copy(Value& wire, std::string_view& literal) {
    if constexpr (Reads) literal = kept_for_ever(wire.get<std::string>());
    if constexpr (!Reads) wire = literal;
  }

  static void copy(Value& wire, const CheckInfo*& check) {
    if constexpr (Reads) check = find_check(wire.get<std::string>());
    if constexpr (!Reads) wire = check->name;
  }
};

template <class T>
[[nodiscard]] std::string pack(T value) {
  Value wire = {FORECHECK_VERSION, nullptr};
  Copier<false>::copy(wire[1], value);
  std::string bytes;
  Value::to_cbor(wire, bytes);
  return bytes;
}

/// Throws InputError on bytes from another version.
template <class T>
[[nodiscard]] T unpack(std::string_view bytes) {
  Value wire = Value::from_cbor(bytes, true, false);
  if (!wire.is_array() || wire[0] != FORECHECK_VERSION) {
    throw InputError("a worker runs another version of forecheck",
                     "Install the same version on the client and on every worker.");
  }
  T value;
  Copier<true>::copy(wire[1], value);
  return value;
}

}  // namespace forecheck::python::wire
