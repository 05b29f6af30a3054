#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "forecheck/core/caller.hpp"
#include "forecheck/core/diagnostic.hpp"

// The one description of a result's keys. Run on a result, it writes the JSON. Run on a blank one,
// it gives Python's types and docs/keys.md: see tests/report/keys_test.cpp.
namespace forecheck::report {

using Scalar =
    std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string_view>;

struct KeyType {
  std::string_view name;  ///< As Python calls it. An object's may have its base: "Total(Cell)".
  int lists = 0;          ///< How deep in lists it lies.
  bool is_nullable = false;
  bool is_object = false;
};

/// A blank one beyond the end, so that a description can run on a result that is empty.
template <class T>
[[nodiscard]] const T& item_at(const std::vector<T>& items, std::size_t index) {
  static const T blank{};
  return index < items.size() ? items[index] : blank;
}

template <class T>
[[nodiscard]] std::optional<T> when(bool is_known, T value) {
  return is_known ? std::optional<T>(std::move(value)) : std::nullopt;
}

class Keys {
 public:
  using Item = std::function<void(Keys&, std::size_t)>;

  explicit Keys(Caller caller = {}) : caller_(caller) {}
  virtual ~Keys() = default;

  [[nodiscard]] Caller caller() const noexcept { return caller_; }
  /// Whether only the keys are wanted. Every branch is then taken, once.
  [[nodiscard]] virtual bool is_describing() const { return false; }
  /// For keys that only some results have.
  [[nodiscard]] bool wants(bool has_them) const { return has_them || is_describing(); }

  /// What the keys that follow mean, for the manual.
  virtual Keys& about(std::string_view /*meaning*/) { return *this; }

  /// A number, a flag or a text; or an optional, a list, a variant or a list of named numbers.
  template <class T>
  Keys& add(std::string_view name, const T& value, KeyType type = type_of<T>()) {
    if (declare(name, type)) write(value);
    return *this;
  }

  /// describe() adds its keys. To name an object again is to add more.
  void object(std::string_view name, std::string_view type, const auto& describe) {
    key(name, {type, 0, false, true});
    nest(false, describe);
  }
  /// It is null if there is none.
  template <template <class> class Maybe, class T>
  void object(std::string_view name, std::string_view type, const Maybe<T>& part,
              const auto& describe) {
    key(name, {type, 0, true, true});
    if (!wants(part.has_value())) return put({});
    const bool was_unknown = std::exchange(is_unknown_, false);
    nest(false, [&] { describe(part ? *part : T{}); });
    is_unknown_ = was_unknown;
  }

  /// A list of objects, by describe(index) or by describe(item).
  void each(std::string_view name, std::string_view type, std::size_t count, const auto& describe) {
    if (!declare(name, {type, 1, false, true})) return;
    nest(true, [&] {
      for (std::size_t i = 0; i < (is_describing() ? 1 : count); ++i)
        nest(false, [&] { describe(i); });
    });
  }
  void list(std::string_view name, std::string_view type, const auto& items, const auto& describe) {
    each(name, type, items.size(), [&](std::size_t i) { describe(item_at(items, i)); });
  }
  /// For a result's one list that is too long to hold whole. `item` may be called later.
  virtual void long_list(std::string_view name, std::string_view type, std::size_t count,
                         const Item& item) {
    each(name, type, count, [&](std::size_t i) { item(*this, i); });
  }

  /// Unless they are known, the keys that describe() adds are null.
  void known(bool is_known, const auto& describe) {
    const bool was_unknown =
        std::exchange(is_unknown_, is_unknown_ || !is_known || is_describing());
    describe();
    is_unknown_ = was_unknown;
  }
  template <template <class> class Maybe, class T>
  void known(const Maybe<T>& part, const auto& describe) {
    known(part.has_value(), [&] { describe(part ? *part : T{}); });
  }

 private:
  virtual void key(std::string_view name, KeyType type) = 0;
  virtual void put(Scalar value) = 0;
  virtual void open(bool is_list) = 0;
  virtual void close() = 0;

  template <class T>
  static constexpr bool kIsText = std::convertible_to<T, std::string_view>;

  template <class T>
  static constexpr KeyType type_of() {
    if constexpr (kIsText<T>) {
      return {"str"};
    } else if constexpr (std::is_arithmetic_v<T>) {
      return {std::same_as<T, bool> ? "bool" : std::integral<T> ? "int" : "float"};
    } else if constexpr (requires { typename T::value_type::first_type; }) {
      return {"dict[str, float]"};
    } else if constexpr (requires { typename T::value_type; }) {
      KeyType type = type_of<typename T::value_type>();
      type.lists += std::ranges::range<T> ? 1 : 0;
      type.is_nullable = !std::ranges::range<T>;
      return type;
    } else {
      return {"Any"};
    }
  }

  /// Whether a value should follow.
  bool declare(std::string_view name, KeyType type) {
    type.is_nullable = type.is_nullable || is_unknown_;
    key(name, type);
    if (is_describing()) return type.is_object;
    if (is_unknown_) put({});
    return !is_unknown_;
  }

  void nest(bool is_list, const auto& describe) {
    open(is_list);
    const bool was_unknown = std::exchange(is_unknown_, is_unknown_ && !is_list);
    describe();
    is_unknown_ = was_unknown;
    close();
  }

  template <class T>
  void write(const T& value) {
    if constexpr (kIsText<T>) {
      put(std::string_view(value));
    } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      put(std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{value});
    } else if constexpr (std::constructible_from<Scalar, T>) {
      put(value);
    } else if constexpr (requires { typename T::value_type::first_type; }) {
      nest(false, [&] {
        for (const auto& [name, number] : value) add(name, number);
      });
    } else if constexpr (std::ranges::range<T>) {
      nest(true, [&] {
        for (const typename T::value_type& item : value) write(item);
      });
    } else if constexpr (requires { value.has_value(); }) {
      value ? write(*value) : put({});
    } else {
      std::visit([&](const auto& held) { this->write(held); }, value);
    }
  }

  Caller caller_;
  bool is_unknown_ = false;
};

using Description = std::function<void(Keys&)>;

/// What every result begins with.
void add_messages(Keys& keys, const Diagnostics& diagnostics);
void add_assumptions(Keys& keys, const std::vector<std::string>& sentences);
void add_notes(Keys& keys, const std::vector<std::string>& notes);
void add_withheld(Keys& keys, const Diagnostics& diagnostics);
void add_unmet(Keys& keys, const std::vector<std::string>& unmet);
/// With their options as the caller spells them.
[[nodiscard]] std::vector<std::string> all_spelled(std::vector<std::string> sentences,
                                                   const Keys& keys);

/// Infinity is "inf". With a long list, the first and last pieces are the report without its items,
/// and each piece between is a batch of them.
void write_json(const Description& describe, Caller caller,
                const std::function<void(std::string_view)>& sink);

/// Calls `take` on each value outside any list, with its path, such as "scores/coverage/0.9".
void for_each_value(const Description& describe,
                    const std::function<void(const std::string&, Scalar)>& take);

}  // namespace forecheck::report
