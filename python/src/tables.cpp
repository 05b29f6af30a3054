#include <memory>
#include <utility>
#include <vector>

#include "forecheck/table/arrow/interface.hpp"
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

template <class Struct>
void release_nothing(Struct* lent) {
  lent->release = nullptr;
}

/// Columns that Python has laid out as Arrow does, as a stream of one batch. So plain arrays need
/// no Arrow library.
class ColumnStream : public ArrowStream {
 public:
  /// Each column is its name, its format and its buffers after the first, all as bytes.
  ColumnStream(std::int64_t rows, nb::handle columns)
      : owner_(nb::borrow(columns)), rows_(rows), columns_(nb::len(columns)) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const nb::object parts = columns[i];
      const auto part = [&](std::size_t k) { return nb::cast<nb::bytes>(parts[k]).c_str(); };
      Column& column = columns_[i];
      for (std::size_t k = 2; k < nb::len(parts); ++k) column.buffers.push_back(part(k));
      column.type = {.format = part(1), .name = part(0)};
      column.values = {.length = rows,
                       .n_buffers = std::ssize(column.buffers),
                       .buffers = column.buffers.data()};
      types_.push_back(&column.type);
      values_.push_back(&column.values);
    }
    get_schema = [](ArrowStream* stream, ArrowSchema* out) {
      auto& self = *static_cast<ColumnStream*>(stream);
      *out = {.format = "+s",
              .n_children = std::ssize(self.types_),
              .children = self.types_.data(),
              .release = release_nothing};
      return 0;
    };
    get_next = [](ArrowStream* stream, ArrowArray* out) {
      auto& self = *static_cast<ColumnStream*>(stream);
      if (std::exchange(self.was_read_, true)) return 0;
      *out = {.length = self.rows_,
              .n_children = std::ssize(self.values_),
              .children = self.values_.data(),
              .release = release_nothing};
      return 0;
    };
  }
  ColumnStream(const ColumnStream&) = delete;
  ColumnStream& operator=(const ColumnStream&) = delete;
  ~ColumnStream() {
    const nb::gil_scoped_acquire gil;
    owner_.reset();
  }

 private:
  struct Column {
    std::vector<const void*> buffers = {nullptr};
    ArrowSchema type;
    ArrowArray values;
  };

  nb::object owner_;
  std::int64_t rows_;
  std::vector<Column> columns_;
  std::vector<ArrowSchema*> types_;
  std::vector<ArrowArray*> values_;
  bool was_read_ = false;
};

}  // namespace

TableSupplier tables_of(nb::handle host) {
  return [host](const std::string& name) -> std::optional<SuppliedTable> {
    const nb::gil_scoped_acquire gil;
    const nb::object opened = host.attr("open_table")(to_bytes(name));
    if (opened.is_none()) return std::nullopt;
    SuppliedTable table{.csv_file = from_bytes(opened.attr("csv_file")),
                        .is_file = nb::cast<bool>(opened.attr("is_file"))};
    if (const nb::object capsule = opened.attr("capsule"); !capsule.is_none()) {
      table.stream = moved_out_of(capsule);
    } else if (table.csv_file.empty()) {
      const nb::object columns = opened.attr("columns");
      table.stream =
          std::make_shared<ColumnStream>(nb::cast<std::int64_t>(opened.attr("rows")), columns);
    }
    return table;
  };
}

}  // namespace forecheck::python
