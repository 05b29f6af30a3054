#pragma once

#include "forecheck/api/jobs.hpp"
#include "forecheck/library/forecheck.hpp"

namespace forecheck {

/// Sets the files to read. Arrays stay the caller's, and have to outlive the job.
void point_at(const Data& data, Request& request);

}  // namespace forecheck
