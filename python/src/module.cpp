#include <cstring>
#include <exception>
#include <string>
#include <vector>

#include "forecheck/cli/program.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/report/report.hpp"
#include "host.hpp"
#include "jobs.hpp"

// python/forecheck/_core.pyi describes these functions.

namespace forecheck::python {
namespace {

std::vector<std::string> texts_of(nb::handle list) {
  std::vector<std::string> texts;
  for (const nb::handle text : list) texts.push_back(from_bytes(text));
  return texts;
}

Call call_of(nb::handle host) {
  Call call{.command = from_bytes(host.attr("command")),
            .options = {},
            .as_typed = from_bytes(host.attr("as_typed")),
            .wants_html = nb::cast<bool>(host.attr("wants_html")),
            .tables = tables_of(host),
            .progress = progress_of(host)};
  for (const auto& [flag, texts] : nb::cast<nb::dict>(host.attr("options"))) {
    call.options[from_bytes(flag)] = texts_of(texts);
  }
  return call;
}

template <class Work>
auto without_gil(nb::handle host, const Work& work) {
  const HostFunctions functions = functions_of(host);
  const HostScope scope(functions);
  const nb::gil_scoped_release release;
  return work();
}

nb::tuple run_whole(nb::handle host, nb::handle spread) {
  Call call = call_of(host);
  if (!spread.is_none()) {
    call.spread = [spread](const Piece& whole) {
      const nb::gil_scoped_acquire gil;
      return texts_of(spread(whole.end, to_bytes(whole.cheater), whole.also_on));
    };
  }
  const Reports reports = without_gil(host, [&] { return run(call); });
  return nb::make_tuple(to_bytes(reports.text), to_bytes(reports.json), to_bytes(reports.html),
                        to_bytes(reports.charts));
}

nb::bytes run_piece(nb::handle host, std::uint64_t first, std::uint64_t end, nb::handle cheater,
                    bool also_on) {
  const Call call = call_of(host);
  const Piece piece{first, end, from_bytes(cheater), also_on};
  return to_bytes(without_gil(host, [&] { return run_part(call, piece); }));
}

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

void raise_input_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    const auto size = static_cast<Py_ssize_t>(std::strlen(error.what()));
    const nb::object message = nb::steal(PyUnicode_DecodeUTF8(error.what(), size, "replace"));
    PyErr_SetObject(static_cast<PyObject*>(type), message.ptr());
  }
}

}  // namespace
}  // namespace forecheck::python

NB_MODULE(_core, module) {
  using namespace forecheck::python;
  nb::object input_error = nb::module_::import_("forecheck._errors").attr("InputError");
  nb::register_exception_translator(raise_input_error, input_error.release().ptr());
  module.attr("version") = FORECHECK_VERSION;
  module.def("run", run_whole, nb::arg("host"), nb::arg("spread").none());
  module.def("run_part", run_piece);
  module.def("run_command_line", run_command_line);
  module.def("write_html", [](nb::handle html, nb::handle path) {
    forecheck::write_html(from_bytes(html), from_bytes(path));
  });
}
