#pragma once

#include "forecheck/io/supplied_table.hpp"

namespace forecheck::cli {

/// The whole command line: returns the exit status. `supplier` opens the files that are not text.
[[nodiscard]] int run_program(int argc, const char* const* argv, TableSupplier supplier = {});

}  // namespace forecheck::cli
