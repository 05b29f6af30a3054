#include <array>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "forecheck/api/jobs.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/stopping.hpp"
#include "forecheck/report/render/render.hpp"
#include "host.hpp"
#include "parts.hpp"
#include "watch.hpp"

// python/forecheck/_core.pyi describes these functions.

namespace forecheck::python {
namespace {

nb::list described(const char* command) {
  // In the order of Option::target.
  constexpr std::array kTypes = {"bool", "str", "list", "float", "int", "float", "int"};
  static_assert(kTypes.size() == std::variant_size_v<decltype(Option::target)>);
  const auto text = [](std::string_view view) { return nb::str(view.data(), view.size()); };
  Request defaults;
  nb::list rows;
  for (const OptionGroup& group : job_named(command).options(defaults)) {
    for (const Option& option : group.options) {
      rows.append(nb::make_tuple(text(option.name), kTypes.at(option.target.index()),
                                 text(option.value()), text(option.placeholder), text(option.help),
                                 text(group.heading), option.use == Use::kPositional));
    }
  }
  return rows;
}

/// Calls `work` with the job and the request that the host describes, and without the GIL.
template <class Work>
auto with_request(nb::handle host, const Work& work) {
  const Job& job = job_named(nb::str(host.attr("command")).c_str());
  Watch watch(host);
  Request request{.run = {.progress = watch.progress(), .supplier = tables_of(host)},
                  .caller = Caller::kPython,
                  .wants_charts = nb::cast<bool>(host.attr("wants_html"))};
  const OptionGroups groups = job.options(request);
  for (const auto& [name, texts] : nb::cast<nb::dict>(host.attr("options"))) {
    const Option* option = find_option(groups, nb::str(name).c_str());
    if (option == nullptr) throw nb::key_error("an option of another version of forecheck");
    option->assign(texts_of(texts));
  }
  const HostFunctions functions = functions_of(host);
  const HostScope scope(&functions);
  const InputLog inputs;
  const StopScope stoppable(&request.run.progress.should_stop);
  try {
    const nb::gil_scoped_release release;
    return work(job, request, inputs);
  } catch (const Cancelled&) {
    watch.raise_cause();
  }
}

nb::list run_whole(nb::handle host, nb::handle spreader) {
  const std::string as_typed = from_bytes(host.attr("as_typed"));
  const Spread spread = [spreader](const Piece& whole) {
    const nb::gil_scoped_acquire gil;
    return texts_of(spreader(whole.end, to_bytes(whole.task)));
  };
  const auto work = [&](const Job& job, Request& request, const InputLog& inputs) {
    if (!spreader.is_none()) request.workers = workers_for(spread, inputs);
    const Reports reports = job.run(request);
    const bool charts = request.wants_charts;
    reports.write_json([host](std::string_view piece) {
      stop_if_asked();
      const nb::gil_scoped_acquire gil;
      host.attr("take_json")(to_bytes(piece));
    });
    return std::array{reports.text(false),
                      charts ? reports.html({as_typed, inputs.checksums()}) : "",
                      charts ? reports.charts() : ""};
  };
  nb::list forms;
  for (const std::string& form : with_request(host, work)) forms.append(to_bytes(form));
  return forms;
}

nb::bytes run_piece(nb::handle host, std::uint64_t first, std::uint64_t end, nb::handle task) {
  const Piece piece{first, end, from_bytes(task)};
  return to_bytes(with_request(host, [&](const Job& job, Request& request, const InputLog& inputs) {
    return run_part(job.name, request, piece, inputs);
  }));
}

void raise_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    const std::string text = error.message(Caller::kPython);
    const nb::object message =
        nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
    PyErr_SetObject(static_cast<PyObject*>(type), message.ptr());
  } catch (const std::bad_alloc&) {
    PyErr_SetString(PyExc_MemoryError, spelled(kOutOfMemory, Caller::kPython).c_str());
  }
}

}  // namespace
}  // namespace forecheck::python

NB_MODULE(_core, module) {
  using namespace forecheck::python;
  nb::object input_error = nb::module_::import_("forecheck._errors").attr("InputError");
  nb::register_exception_translator(raise_error, input_error.release().ptr());
  module.attr("version") = FORECHECK_VERSION;
  module.def("describe", described);
  module.def("run", run_whole, nb::arg("host"), nb::arg("spread").none());
  module.def("run_part", run_piece);
  module.def("stop_other_threads", Watch::stop_other_threads);
  module.def("write_html", [](nb::handle html, nb::handle path) {
    forecheck::write_html(from_bytes(html), from_bytes(path));
  });
}
