#pragma once

#include <clocale>

namespace forecheck {

/// While it lives, this thread is in the C locale, whatever the program around us has set. Lua and
/// nlohmann need that: they take their decimal point, and Lua its order of strings, from libc.
class ClassicLocale {
 public:
  ClassicLocale() noexcept : outer_(uselocale(classic())) {}
  ClassicLocale(const ClassicLocale&) = delete;
  ClassicLocale& operator=(const ClassicLocale&) = delete;
  ~ClassicLocale() { uselocale(outer_); }

 private:
  static locale_t classic() noexcept {
    static auto* const classic_locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return classic_locale;
  }

  locale_t outer_;
};

}  // namespace forecheck
