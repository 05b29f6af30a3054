#include "forecheck/cli/program.hpp"

#include <string>
#include <vector>

#include "forecheck/core/error.hpp"
#include "host.hpp"

// The command line, as a module of its own that only forecheck.__main__ imports.

namespace forecheck::python {
namespace {

int run_command_line(nb::handle arguments, nb::handle files) {
  const std::vector<std::string> words = texts_of(arguments);
  std::vector<const char*> argv;
  argv.reserve(words.size());
  for (const std::string& word : words) argv.push_back(word.c_str());
  const TableSupplier supplier = [open = tables_of(files), files](const std::string& name) {
    try {
      return open(name);
    } catch (const nb::python_error& error) {
      const nb::gil_scoped_acquire gil;
      throw InputError(from_bytes(files.attr("message_of")(error.value())), "");
    }
  };
  const nb::gil_scoped_release release;
  return cli::run_program(static_cast<int>(argv.size()), argv.data(), supplier);
}

}  // namespace
}  // namespace forecheck::python

NB_MODULE(_program, module) { module.def("run", forecheck::python::run_command_line); }
