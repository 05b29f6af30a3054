#include "forecheck/table/arrow/arrow_table.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/table/arrow/cell_writer.hpp"
#include "forecheck/table/limits.hpp"
#include "forecheck/table/text/encoding.hpp"

namespace forecheck::table {
namespace {

constexpr std::size_t kCellsInChunk = 16'384;

class ArrowTable final : public RowSource {
 public:
  ArrowTable(std::string name, std::shared_ptr<ArrowStream> stream)
      : name_(std::move(name)), stream_(std::move(stream)) {
    Released<ArrowSchema> schema;
    require_success(stream_->get_schema(stream_.get(), &schema));
    if (std::string_view(schema.format) != "+s" || schema.n_children == 0 ||
        std::cmp_greater(schema.n_children, kMaxColumns)) {
      throw InputError(Location{name_},
                       "this is not a table of 1 to " + count_of(kMaxColumns, "column"),
                       "Give a table that holds the forecasts and the outcomes.");
    }
    for (const ArrowSchema* column : std::span(schema.children, schema.n_children)) {
      refuse_periods(*column);
      writers_.push_back(cell_writer(*column));
      copiers_.push_back(number_copier(*column));
      // Under its own name, it could be taken for an empty column.
      layout_.names.push_back(std::string(trimmed(column->name == nullptr ? "" : column->name)) +
                              (writers_.back() ? "" : " [a type that is not read]"));
    }
  }

  [[nodiscard]] const std::string& name() const noexcept override { return name_; }
  [[nodiscard]] const Layout& layout() const noexcept override { return layout_; }
  [[nodiscard]] std::optional<Checksum> checksum() const override { return std::nullopt; }

  std::uint64_t read(const MakeWorker& make_worker, const Progress& progress) override {
    std::vector<Chunk> ring(chunks_in_flight());
    for (Chunk& chunk : ring) chunk.worker = make_worker();
    while (true) {
      Released<ArrowArray> batch;
      require_success(stream_->get_next(stream_.get(), &batch));
      if (batch.release == nullptr) return rows_read_;
      if (batch.null_count > 0) {
        throw InputError(Location{name_}, "whole rows are null", "Drop those rows.");
      }
      read_batch(batch, ring, progress);
    }
  }

 private:
  struct Chunk {
    std::size_t from = 0;
    std::size_t to = 0;
    CellGrid grid;
    std::unique_ptr<ChunkWorker> worker;
    std::exception_ptr fault;  ///< Held back until every earlier chunk has passed.
  };

  void read_batch(const ArrowArray& batch, std::vector<Chunk>& ring, const Progress& progress) {
    const std::size_t chunk_rows = std::max<std::size_t>(1, kCellsInChunk / writers_.size());
    const auto rows = static_cast<std::size_t>(batch.length);
    const auto known_rows = static_cast<double>(rows_read_ + rows);
    std::size_t next = 0;
    const auto cut = [&](std::size_t slot) {
      ring[slot].from = next;
      ring[slot].to = next = std::min(rows, next + chunk_rows);
      return ring[slot].from < rows;
    };
    const auto take = [&](std::size_t slot) {
      commit(ring[slot], known_rows);
      progress.update("reading", rows_read_, 0);
    };
    run_pipeline(ring.size(), cut, [&](std::size_t slot) { convert(batch, ring[slot]); }, take);
  }

  void require_success(int status) const {
    if (status == 0) return;
    const char* const why = stream_->get_last_error(stream_.get());
    throw InputError(Location{name_}, "cannot be read: " + printable(why == nullptr ? "" : why),
                     "Check that the table is whole, and that its parts have the same columns.");
  }

  /// Its dates are stored as counts, which would pass unseen by every guard on dates.
  void refuse_periods(const ArrowSchema& column) const {
    if (extension_name(column) != "pandas.period") return;
    throw InputError({name_, 0, column.name}, "pandas periods cannot be read from Arrow or Parquet",
                     "Store them as dates, with to_timestamp(), or pass the pandas table itself.");
  }

  void fill(const ArrowArray& batch, std::size_t from, std::size_t to, CellGrid& grid) const {
    grid.start_copying();
    grid.line_count = static_cast<std::uint32_t>(to - from);
    grid.lines.resize(to - from);
    std::iota(grid.lines.begin(), grid.lines.end(), 1U);
    grid.first_cells.resize(to - from);
    // With no text at all, the rows can share the first one's empty cells.
    const bool has_text = std::ranges::any_of(grid.numbers, &std::vector<double>::empty);
    const std::uint32_t rows = has_text ? grid.line_count : 1;
    grid.starts.resize(1 + rows * writers_.size());
    std::uint32_t cells = 0;
    for (std::uint32_t row = 0; row < rows; ++row) {
      grid.first_cells[row] = cells;
      const auto index = batch.offset + static_cast<std::int64_t>(from + row);
      for (std::size_t column = 0; column < writers_.size(); ++column) {
        if (grid.numbers[column].empty() && writers_[column]) {
          writers_[column](*batch.children[column], index, grid.storage);
        }
        grid.storage.push_back('\n');
        grid.starts[++cells] = static_cast<std::uint32_t>(grid.storage.size());
      }
      if (grid.storage.size() > std::numeric_limits<std::uint32_t>::max()) {
        throw ChunkError(row + 1, "", "the rows hold too much text",
                         "Leave out the columns of long texts.");
      }
    }
    grid.text = grid.storage;
    if (const std::size_t valid = valid_utf8_bytes(grid.text); valid < grid.text.size()) {
      const std::size_t cell = std::ranges::upper_bound(grid.starts, valid) - grid.starts.begin();
      throw ChunkError((cell - 1) / writers_.size() + 1, "", kNotUtf8, "Correct the text.");
    }
  }

  /// Leaves `numbers` empty if the column has to come as text.
  void copy(const ArrowArray& batch, std::size_t column, const Chunk& chunk, AsNumbers taken,
            std::vector<double>& numbers) const {
    numbers.resize(taken != AsNumbers::kNone && copiers_[column] ? chunk.to - chunk.from : 0);
    if (numbers.empty()) return;
    copiers_[column](*batch.children[column], batch.offset + static_cast<std::int64_t>(chunk.from),
                     numbers);
    const bool fits = taken == AsNumbers::kAny
                          ? std::ranges::none_of(numbers, [](double x) { return std::isinf(x); })
                          : std::ranges::all_of(numbers, [](double x) { return x * (x - 1) == 0; });
    if (!fits) numbers.clear();
  }

  /// Spelling a number costs more than all else that is done with it, so forecasts and outcomes
  /// are spelled only for a message.
  void convert(const ArrowArray& batch, Chunk& chunk, bool as_text = false) const {
    try {
      chunk.grid.numbers.resize(writers_.size());
      for (std::size_t column = 0; column < writers_.size(); ++column) {
        copy(batch, column, chunk, as_text ? AsNumbers::kNone : chunk.worker->takes(column),
             chunk.grid.numbers[column]);
      }
      fill(batch, chunk.from, chunk.to, chunk.grid);
      chunk.worker->convert(chunk.grid);
    } catch (...) {
      chunk.fault = std::current_exception();
      if (!as_text) convert(batch, chunk, true);
    }
  }

  void commit(Chunk& chunk, double known_rows) {
    try {
      if (chunk.fault) std::rethrow_exception(chunk.fault);
      chunk.worker->commit(rows_read_,
                           static_cast<double>(rows_read_ + chunk.grid.line_count) / known_rows);
    } catch (const ChunkError& error) {
      throw error.located(name_, rows_read_);
    }
    rows_read_ += chunk.grid.line_count;
  }

  std::string name_;
  std::shared_ptr<ArrowStream> stream_;
  Layout layout_;
  std::vector<CellWriter> writers_;
  std::vector<NumberCopier> copiers_;
  std::uint64_t rows_read_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> open_arrow_table(std::string name, std::shared_ptr<ArrowStream> stream) {
  return std::make_unique<ArrowTable>(std::move(name), std::move(stream));
}

}  // namespace forecheck::table
