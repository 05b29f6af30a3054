#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "forecheck/io/decoder.hpp"
#include "forecheck/io/input_stream.hpp"
#include "forecheck/io/limits.hpp"

namespace forecheck::reading {
namespace {

using Index = std::int64_t;  // Into a column's buffers, so it includes the column's offset.

constexpr std::size_t kCellsInChunk = 16'384;

const char* bytes_of(const ArrowArray& column, Index buffer) {
  return static_cast<const char*>(column.buffers[buffer]);
}

bool bit_at(const char* bits, Index i) { return (bits[i / 8] >> (i % 8) & 1) != 0; }

bool is_null(const ArrowArray& column, Index i) {
  return column.null_count != 0 && column.buffers[0] != nullptr && !bit_at(bytes_of(column, 0), i);
}

/// How a type's values become cells: as scalars, or else as text, or not at all.
struct ArrowType {
  Scalar model = {};
  std::function<void(const char* values, Index first, std::span<std::uint64_t> bits)> load = {};
  std::function<void(const ArrowArray& column, Index i, std::string& out)> write = {};
  bool lies_ready = false;  ///< Its values are stored as a Scalar's bits are.
};

template <class Stored, class Convert = std::identity>
ArrowType scalars(Scalar model, Convert convert = {}) {
  const auto load = [=](const char* values, Index i, std::span<std::uint64_t> out) {
    for (std::uint64_t& bits : out) {
      if constexpr (std::is_same_v<Stored, bool>) {
        bits = bit_at(values, i++) ? 1 : 0;
      } else {
        const auto value = convert(value_at<Stored>(values, i++));
        using Wide = std::conditional_t<std::is_floating_point_v<decltype(value)>, double, Index>;
        bits = std::bit_cast<std::uint64_t>(Wide{value});
      }
    }
  };
  return {model, load, {}, sizeof(Stored) == 8 && std::is_same_v<Convert, std::identity>};
}

ArrowType number_type(char format) {
  constexpr Scalar kWhole{Scalar::Type::kSigned};
  static const std::map<char, ArrowType> types = {
      {'b', scalars<bool>({Scalar::Type::kFlag})},
      {'c', scalars<std::int8_t>(kWhole)},
      {'C', scalars<std::uint8_t>(kWhole)},
      {'s', scalars<std::int16_t>(kWhole)},
      {'S', scalars<std::uint16_t>(kWhole)},
      {'i', scalars<std::int32_t>(kWhole)},
      {'I', scalars<std::uint32_t>(kWhole)},
      {'l', scalars<std::int64_t>(kWhole)},
      {'L', scalars<std::int64_t>({Scalar::Type::kUnsigned})},
      {'f', scalars<float>({}, as_written)},
      {'g', scalars<double>({})}};
  return types.contains(format) ? types.at(format) : ArrowType();
}

/// A duration is a number of days.
ArrowType time_type(std::string_view format) {
  if (format == "tdD") {
    return scalars<std::int32_t>({Scalar::Type::kDate},
                                 [](Index days) { return days * static_cast<Index>(kDay); });
  }
  const auto unit = static_cast<std::uint8_t>(std::string_view("smun").find(format.at(2)));
  if (format[1] == 'i' || unit > 3) return {};
  const Scalar clock{Scalar::Type::kClock, unit};
  if (format[1] == 't') return unit < 2 ? scalars<std::int32_t>(clock) : scalars<Index>(clock);
  if (format[1] == 'D') {
    return scalars<Index>({}, [day = kDay * clock.per_second()](Index ticks) {
      return static_cast<double>(ticks) / day;
    });
  }
  return scalars<Index>({format.size() > 4 ? Scalar::Type::kZonedDate : Scalar::Type::kDate, unit});
}

template <class Offset>
std::string_view between_offsets(const ArrowArray& column, Index i) {
  return {bytes_of(column, 2) + value_at<Offset>(bytes_of(column, 1), i),
          bytes_of(column, 2) + value_at<Offset>(bytes_of(column, 1), i + 1)};
}

std::string_view viewed(const ArrowArray& column, Index i) {
  constexpr int kMostInline = 12;
  const char* const views = bytes_of(column, 1);
  const auto [size, prefix, buffer, offset] = value_at<std::array<std::int32_t, 4>>(views, i);
  return {size <= kMostInline ? views + 16 * i + 4 : bytes_of(column, 2 + buffer) + offset,
          static_cast<std::size_t>(size)};
}

template <class Read>
ArrowType text_type(Read read, bool is_binary) {
  return {.write = [=](const ArrowArray& column, Index i, std::string& out) {
    const std::string_view text = read(column, i);
    if (is_binary) {
      out += "0x";
      for (const char byte : text) out += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    } else {
      out += text;
    }
  }};
}

/// The format is d:PRECISION,SCALE[,BITS]. Its digits are kept, since no double holds them all.
ArrowType decimal_type(std::string_view format) {
  const std::vector<std::string_view> parts = split_at(format, ',');
  const int scale = std::stoi(std::string(parts.at(1)));
  const std::size_t size = parts.size() > 2 ? std::stoul(std::string(parts[2])) / 8 : 16;
  if (size > sizeof(__uint128_t)) return {};
  return {.write = [=](const ArrowArray& column, Index i, std::string& out) {
    const char* const bytes = bytes_of(column, 1) + i * size;
    const bool negative = bit_at(bytes + size - 1, 7);
    __uint128_t units = negative ? ~__uint128_t{0} : 0;
    std::memcpy(&units, bytes, size);
    out += fmt::format("{}{:0{}}", negative ? "-" : "", negative ? -units : units,
                       std::max(scale, 0) + 1);
    out.append(std::max(-scale, 0), '0');
    if (scale > 0) out.insert(out.size() - scale, ".");
  }};
}

Scalar scalar_at(const ArrowType& type, const ArrowArray& column, Index i) {
  Scalar scalar = type.model;
  type.load(bytes_of(column, 1), i, {&scalar.bits, 1});
  return scalar;
}

ArrowType dictionary_type(const ArrowType& codes, const ArrowType& values) {
  if (!values.load && !values.write) return {};
  return {.write = [=](const ArrowArray& column, Index i, std::string& out) {
    const ArrowArray& listed = *column.dictionary;
    const Index place = listed.offset + static_cast<Index>(scalar_at(codes, column, i).bits);
    if (is_null(listed, place)) return;
    if (values.write) {
      values.write(listed, place, out);
    } else if (const Scalar scalar = scalar_at(values, listed, place);
               !std::isnan(scalar.number())) {
      append_spelled(scalar, out);
    }
  }};
}

ArrowType arrow_type(const ArrowSchema& type) {
  const std::string_view format = type.format;
  if (type.dictionary != nullptr) {
    return dictionary_type(number_type(format.at(0)), arrow_type(*type.dictionary));
  }
  if (format == "u" || format == "z") return text_type(between_offsets<int>, format == "z");
  if (format == "U" || format == "Z") return text_type(between_offsets<Index>, format == "Z");
  if (format == "vu" || format == "vz") return text_type(viewed, format == "vz");
  if (format.starts_with("d:")) return decimal_type(format);
  return format.starts_with('t') ? time_type(format) : number_type(format.at(0));
}

/// Numbers, flags and times keep their types, and doubles are lent where they lie.
class ArrowDecoder final : public Decoder {
 public:
  ArrowDecoder(const std::string& name, std::shared_ptr<ArrowStream> stream)
      : stream_(std::move(stream)) {
    name_ = name;
    Released<ArrowSchema> schema;
    require_success(stream_->get_schema(stream_.get(), &schema));
    if (std::string_view(schema.format) != "+s" || schema.n_children == 0 ||
        std::cmp_greater(schema.n_children, kMaxColumns)) {
      throw InputError(Location{name_},
                       "this is not a table of 1 to " + count_of(kMaxColumns, "column"),
                       "Give a table that holds the forecasts and the outcomes.");
    }
    for (const ArrowSchema* column : std::span(schema.children, schema.n_children)) {
      const ArrowType& type = types_.emplace_back(arrow_type(*column));
      // Under its own name, it could be taken for an empty column.
      const bool is_read = type.load || type.write || std::string_view(column->format) == "n";
      layout_.names.push_back(std::string(trimmed(column->name == nullptr ? "" : column->name)) +
                              (is_read ? "" : " [a type that is not read]"));
    }
  }

 private:
  /// A record batch. Its memory may be the stream's.
  struct Part {
    std::shared_ptr<ArrowStream> stream;
    Released<ArrowArray> rows;
  };

  void require_success(int status) const {
    if (status == 0) return;
    const char* const why = stream_->get_last_error(stream_.get());
    const std::string_view text = why == nullptr ? "" : why;
    // pyarrow adds the traceback of a fault that passed through Python.
    throw InputError(
        Location{name_},
        "cannot be read: " + printable(text.substr(0, text.find(". Detail: Python exception"))),
        "Check that the table is whole, and that its parts have the same columns.");
  }

  bool open_next_part() override {
    rows_above_ += std::exchange(rows_cut_, 0);
    part_ = std::make_shared<Part>();
    part_->stream = stream_;
    require_success(stream_->get_next(stream_.get(), &part_->rows));
    const ArrowArray& rows = part_->rows;
    if (rows.release == nullptr) return false;
    // A count of -1 means that the nulls have not been counted.
    for (Index i = 0; rows.null_count != 0 && rows.n_buffers > 0 && i < rows.length; ++i) {
      if (is_null(rows, rows.offset + i)) {
        throw InputError(Location{name_}, "whole rows are null", "Drop those rows.");
      }
    }
    return true;
  }

  bool cut(Piece& piece) override {
    const std::size_t rows = part_ ? part_->rows.length : 0;
    piece.begin = rows_cut_;
    rows_cut_ = std::min(rows, rows_cut_ + std::max<std::size_t>(1, kCellsInChunk / types_.size()));
    piece.end = rows_cut_;
    piece.done = rows_above_ + rows_cut_;
    piece.total = rows_above_ + rows;
    return piece.begin < rows;
  }

  void decode(Piece& piece) const override {
    CellGrid& grid = piece.grid;
    const Index first = part_->rows.offset + static_cast<Index>(piece.begin);
    grid.start_copying();
    grid.line_count = static_cast<std::uint32_t>(piece.end - piece.begin);
    grid.lines.resize(grid.line_count);
    std::iota(grid.lines.begin(), grid.lines.end(), 1U);
    grid.typed.resize(types_.size());
    for (std::size_t i = 0; i < types_.size(); ++i) {
      const ArrowArray& column = *part_->rows.children[i];
      if (types_[i].load)
        load(types_[i], column, column.offset + first, grid.line_count, grid.typed[i]);
    }
    write_texts(first, grid);
  }

  void load(const ArrowType& type, const ArrowArray& column, Index first, std::size_t rows,
            TypedCells& cells) const {
    cells.model = type.model;
    cells.widened.resize(type.lies_ready ? 0 : rows);
    type.load(bytes_of(column, 1), first, cells.widened);
    cells.values = type.lies_ready ? bytes_of(column, 1) + 8 * first
                                   : reinterpret_cast<const char*>(cells.widened.data());
    cells.nulls.resize(column.null_count == 0 ? 0 : rows);
    for (Index i = first; std::uint8_t& null : cells.nulls) null = is_null(column, i++) ? 1 : 0;
    const bool is_aligned = std::bit_cast<std::uintptr_t>(column.buffers[1]) % alignof(double) == 0;
    cells.loan = {};
    if (type.lies_ready && type.model.type == Scalar::Type::kReal && is_aligned) {
      cells.loan = {{static_cast<const double*>(column.buffers[1]) + first, rows}, part_};
    }
  }

  /// The other columns get empty cells. With no text at all, every row has the first one's.
  void write_texts(Index first, CellGrid& grid) const {
    const bool has_text = std::ranges::any_of(types_, [](auto& type) { return bool(type.write); });
    grid.first_cells.assign(grid.line_count, 0);
    for (std::uint32_t row = 0; row < (has_text ? grid.line_count : 1); ++row) {
      grid.first_cells[row] = static_cast<std::uint32_t>(grid.starts.size() - 1);
      for (std::size_t k = 0; k < types_.size(); ++k) {
        const ArrowArray& column = *part_->rows.children[k];
        const Index i = column.offset + first + row;
        if (types_[k].write && !is_null(column, i)) types_[k].write(column, i, grid.storage);
        grid.copy_cell("");
      }
      if (grid.storage.size() > std::numeric_limits<std::uint32_t>::max()) {
        throw ChunkError(row + 1, "", "the rows hold too much text",
                         "Leave out the columns of long texts.");
      }
    }
    require_utf8(grid, types_.size(), "Correct the text.");
  }

  std::shared_ptr<ArrowStream> stream_;
  std::vector<ArrowType> types_;
  std::shared_ptr<Part> part_;
  std::size_t rows_above_ = 0;  ///< In earlier parts.
  std::size_t rows_cut_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> open_arrow(const std::string& name, std::shared_ptr<ArrowStream> stream) {
  return std::make_unique<ArrowDecoder>(name, std::move(stream));
}

}  // namespace forecheck::reading
