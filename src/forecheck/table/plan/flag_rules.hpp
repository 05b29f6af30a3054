#pragma once

#include "forecheck/table/read_dataset.hpp"

namespace forecheck::table {

/// Throws InputError if the flags contradict each other, whatever the files hold.
void check_flags(const RecordOptions& options, ReadFor purpose);

}  // namespace forecheck::table
