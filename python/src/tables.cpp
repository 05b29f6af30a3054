#include <memory>
#include <utility>
#include <vector>

#include "forecheck/io/arrow.hpp"
#include "host.hpp"

namespace forecheck::python {
namespace {

std::shared_ptr<ArrowStream> moved_out_of(nb::handle capsule) {
  auto* given =
      static_cast<ArrowStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (given == nullptr) throw nb::python_error();
  if (given->release == nullptr) throw nb::value_error("the Arrow stream has been read already");
  auto stream = std::make_shared<Released<ArrowStream>>();
  static_cast<ArrowStream&>(*stream) = std::exchange(*given, {});
  return stream;
}

/// What a memoryview shows, which stays in place for as long as the memoryview lives.
Py_buffer buffer_of(const nb::object& view) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(view.ptr(), &buffer, PyBUF_FULL_RO) != 0) throw nb::python_error();
  const Py_buffer shown = buffer;
  PyBuffer_Release(&buffer);
  return shown;
}

/// Columns that Python has laid out as Arrow does. Each is its name and its format, as bytes, and
/// memoryviews of its buffers, of which the bitmap of nulls may be None.
std::shared_ptr<ArrowStream> lent_by(std::int64_t rows, nb::handle columns) {
  std::vector<LentColumn> lent;
  for (const nb::handle parts : columns) {
    const auto part = [&](std::size_t k) { return nb::cast<nb::bytes>(parts[k]).c_str(); };
    LentColumn& column = lent.emplace_back(LentColumn{part(0), part(1), {}});
    for (std::size_t k = 2; k < nb::len(parts); ++k) {
      const nb::object view = parts[k];
      const void* const buffer = view.is_none() ? nullptr : buffer_of(view).buf;
      (k == 2 ? column.present : column.buffers.emplace_back()) = buffer;
    }
  }
  columns.inc_ref();
  return {new LentColumns(rows, std::move(lent)), [columns](LentColumns* stream) {
            delete stream;
            const nb::gil_scoped_acquire gil;
            columns.dec_ref();
          }};
}

std::shared_ptr<const void> kept_alive(nb::handle object) {
  return {object.inc_ref().ptr(), [object](const void* /*same*/) {
            const nb::gil_scoped_acquire gil;
            object.dec_ref();
          }};
}

}  // namespace

TableSupplier tables_of(nb::handle host) {
  return [host](const std::string& name) -> std::optional<SuppliedTable> {
    const nb::gil_scoped_acquire gil;
    const nb::object opened = host.attr("open_table")(to_bytes(name));
    if (opened.is_none()) return std::nullopt;
    SuppliedTable table{.is_file = nb::cast<bool>(opened.attr("is_file")),
                        .is_in_parts = nb::cast<bool>(opened.attr("is_in_parts"))};
    for (const nb::handle sheet : opened.attr("sheets")) {
      const std::vector<std::string> parts = texts_of(sheet);
      table.sheets.push_back({parts.at(0), parts.at(1), parts.at(2)});
    }
    if (const nb::object capsule = opened.attr("capsule"); !capsule.is_none()) {
      table.stream = moved_out_of(capsule);
    } else if (table.sheets.empty()) {
      const nb::object columns = opened.attr("columns");
      table.stream = lent_by(nb::cast<std::int64_t>(opened.attr("rows")), columns);
      for (const nb::handle matrix : opened.attr("matrices")) {
        const Py_buffer view = buffer_of(matrix[1]);
        const std::span numbers(static_cast<const double*>(view.buf), view.len / sizeof(double));
        table.matrices[from_bytes(matrix[0])] = {{numbers, kept_alive(matrix)},
                                                 static_cast<std::size_t>(view.shape[1])};
      }
    }
    return table;
  };
}

}  // namespace forecheck::python
