#pragma once

#include <vector>

#include "forecheck/api/audit.hpp"
#include "forecheck/cli/flags.hpp"

namespace forecheck::cli {

/// What every command that reads a record takes.
struct RecordArguments {
  RecordOptions record;
  RunOptions run;
  bool json = false;
};

/// For the commands that are declared after this call.
void set_table_supplier(TableSupplier supplier);

/// The command's own flags come first in its help.
[[nodiscard]] std::vector<FlagGroup> record_flags(RecordArguments& arguments,
                                                  std::vector<Flag> own);

}  // namespace forecheck::cli
