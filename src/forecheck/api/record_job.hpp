#pragma once

#include "forecheck/api/audit.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/table/read_dataset.hpp"

namespace forecheck {

/// Reads a record and runs `job` on its dataset, both on the threads that `run` allows.
template <class Job>
auto run_on_record(const RecordOptions& record, ReadFor purpose, const RunOptions& run,
                   const Job& job) {
  decltype(job(Dataset())) result;
  run_on_threads(run.threads, [&] { result = job(read_dataset(record, purpose, run.progress)); });
  result.overview.files = record.files;
  return result;
}

}  // namespace forecheck
