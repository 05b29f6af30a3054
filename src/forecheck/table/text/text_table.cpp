#include "forecheck/table/text/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/table/limits.hpp"
#include "forecheck/table/text/encoding.hpp"
#include "forecheck/table/text/json_format.hpp"

namespace forecheck::table {
namespace {

void check_names(const Layout& layout, const std::string& file) {
  if (layout.names.empty()) {
    throw InputError(Location{file}, "no header was found",
                     fmt::format("The file needs a row of column names, with at most {} rows above "
                                 "it, and rows of data under it.",
                                 with_commas(kMaxRowsAboveHeader)));
  }
  const Location header{file, layout.header_lines};
  if (layout.names.size() > kMaxColumns) {
    throw InputError(header, fmt::format("there are over {} columns", with_commas(kMaxColumns)),
                     "Keep only the columns that are needed.");
  }
  for (const std::string& name : layout.names) {
    if (valid_utf8_bytes(name) < name.size()) throw InputError(header, kNotUtf8, kNameTheEncoding);
  }
}

void check_utf8(const CellGrid& grid, std::size_t width) {
  if (grid.known_ascii || grid.rows() == 0 || valid_utf8_bytes(grid.text) == grid.text.size()) {
    return;
  }
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const std::string_view cells = grid.cells(row, 0, width - 1);
    if (valid_utf8_bytes(cells) < cells.size()) {
      throw ChunkError(grid.lines[row], "", kNotUtf8, kNameTheEncoding);
    }
  }
}

}  // namespace

struct TextTable::Chunk {
  std::string buffer;
  std::string_view rows;
  CellGrid grid;
  std::unique_ptr<ChunkWorker> worker;
  std::exception_ptr fault;  ///< Held back until every earlier chunk has passed.
};

TextTable::TextTable(const std::string& path, const RecordOptions& options,
                     const IsExpectedName& is_expected, const std::string& alias)
    : stream_(path, options.encoding, options.checksums, alias) {
  const std::string_view head = stream_.head();
  try {
    layout_ = looks_like_json(head) ? find_json_layout(head)
                                    : find_csv_layout(head, options.delimiter, is_expected);
  } catch (const ChunkError& error) {
    throw error.located(name(), 0);
  }
  check_names(layout_, name());
  stream_.skip(layout_.header_bytes);
}

bool TextTable::cut_chunk(Chunk& chunk) {
  std::size_t held = uncut_.size();
  const auto make_room = [&](std::size_t size) {
    if (chunk.buffer.size() < size) chunk.buffer.resize(size);
  };
  make_room(held);
  uncut_.copy(chunk.buffer.data(), held);
  while (true) {
    if (!stream_ended_) {
      const std::size_t wanted = std::min(kChunkBytes, kMaxRowBytes - held);
      make_room(held + wanted + 1);
      const std::size_t count = stream_.read(chunk.buffer.data() + held, wanted);
      held += count;
      stream_ended_ = count < wanted;
      if (stream_ended_) chunk.buffer[held++] = '\n';
    }
    const std::string_view text(chunk.buffer.data(), held);
    chunk.rows = text.substr(0, layout_.format->take_whole_rows(text));
    if (!chunk.rows.empty()) {
      uncut_ = text.substr(chunk.rows.size());
      return true;
    }
    if (stream_ended_) {
      layout_.format->check_end(text);
      return false;
    }
    if (held >= kMaxRowBytes) {
      throw ChunkError(1, "", fmt::format("the row is over {} bytes", with_commas(kMaxRowBytes)),
                       "Look for a quote or a brace that is never closed.");
    }
  }
}

void TextTable::convert(Chunk& chunk) const {
  if (chunk.fault) return;
  try {
    layout_.format->split(chunk.rows, chunk.grid);
    check_utf8(chunk.grid, layout_.names.size());
    chunk.worker->convert(chunk.grid);
  } catch (...) {
    chunk.fault = std::current_exception();
  }
}

std::uint64_t TextTable::read(const MakeWorker& make_worker, const Progress& progress) {
  std::vector<Chunk> ring(chunks_in_flight());
  bool faulty = false;
  const auto cut = [&](std::size_t slot) {
    Chunk& chunk = ring[slot];
    try {
      if (!chunk.worker) chunk.worker = make_worker();
      return !faulty && cut_chunk(chunk);
    } catch (...) {
      chunk.fault = std::current_exception();
      faulty = true;
      return true;
    }
  };
  std::uint64_t lines = layout_.header_lines;
  std::uint64_t bytes = layout_.header_bytes;
  const std::uint64_t size = stream_.size();
  const auto commit = [&](std::size_t slot) {
    const Chunk& chunk = ring[slot];
    bytes += chunk.rows.size();
    try {
      if (chunk.fault) std::rethrow_exception(chunk.fault);
      chunk.worker->commit(lines,
                           size == 0 ? 0 : static_cast<double>(bytes) / static_cast<double>(size));
    } catch (const ChunkError& error) {
      throw error.located(name(), lines);
    }
    lines += chunk.grid.line_count;
    progress.update("reading", size == 0 ? bytes : std::min(bytes, size), size);
  };
  run_pipeline(ring.size(), cut, [&](std::size_t slot) { convert(ring[slot]); }, commit);
  return lines;
}

}  // namespace forecheck::table
