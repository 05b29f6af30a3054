#include "forecheck/io/decoder.hpp"

#include <exception>

#include "forecheck/core/parallel.hpp"

namespace forecheck::reading {

std::uint64_t Decoder::read(const std::function<std::unique_ptr<ChunkWorker>()>& make_worker,
                            const MissingValues& missing, const Progress& progress) {
  struct Slot {
    Piece piece;
    std::unique_ptr<ChunkWorker> worker;
    std::exception_ptr fault;  ///< Held back until every earlier chunk has passed.
  };
  std::vector<Slot> ring(is_small() ? 1 : chunks_in_flight());
  bool faulty = false;
  const auto cut_next = [&](std::size_t slot) {
    try {
      return !faulty && cut(ring[slot].piece);
    } catch (...) {
      ring[slot].fault = std::current_exception();
      faulty = true;
      return true;
    }
  };
  const auto convert = [&](std::size_t slot) {
    auto& [piece, worker, fault] = ring[slot];
    if (fault) return;
    try {
      decode(piece);
      if (!worker) worker = make_worker();
      Chunk chunk(piece.grid, layout_, missing);
      worker->convert(chunk);
    } catch (...) {
      fault = std::current_exception();
    }
  };
  std::uint64_t lines = layout_.header_lines;
  const auto commit = [&](std::size_t slot) {
    auto& [piece, worker, fault] = ring[slot];
    const auto total = static_cast<double>(piece.total);
    try {
      if (fault) std::rethrow_exception(fault);
      Chunk chunk(piece.grid, layout_, missing);
      worker->commit(chunk, lines, total == 0 ? 0 : static_cast<double>(piece.done) / total);
    } catch (const ChunkError& error) {
      throw error.located(name_, lines);
    }
    lines += piece.grid.line_count;
    progress.update("reading", piece.done, piece.done > piece.total ? 0 : piece.total);
  };
  for (bool more = true; more; more = open_next_part()) {
    run_pipeline(ring.size(), cut_next, convert, commit);
  }
  return lines;
}

}  // namespace forecheck::reading
