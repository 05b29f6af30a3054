#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>
#include <vector>

#include "forecheck/catalog/host_functions.hpp"
#include "forecheck/io/supplied_table.hpp"

// What a job asks of Python. `host` is a forecheck._host.Host, and must outlive what is made from
// it. Jobs run without the GIL, so each callback takes it.

namespace forecheck::python {

namespace nb = nanobind;

// Text crosses as bytes, since a file's name need not be UTF-8.
[[nodiscard]] inline nb::bytes to_bytes(std::string_view text) {
  return nb::bytes(text.data(), text.size());
}
[[nodiscard]] inline std::string from_bytes(nb::handle object) {
  const auto bytes = nb::cast<nb::bytes>(object);
  return {bytes.c_str(), bytes.size()};
}
[[nodiscard]] inline std::vector<std::string> texts_of(nb::handle list) {
  std::vector<std::string> texts;
  for (const nb::handle text : list) texts.push_back(from_bytes(text));
  return texts;
}

[[nodiscard]] HostFunctions functions_of(nb::handle host);
[[nodiscard]] TableSupplier tables_of(nb::handle host);

}  // namespace forecheck::python
