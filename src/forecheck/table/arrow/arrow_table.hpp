#pragma once

#include <memory>
#include <string>

#include "forecheck/table/arrow/interface.hpp"
#include "forecheck/table/text/row_source.hpp"

namespace forecheck::table {

/// An Arrow stream as the cells that a file would hold, so that every rule about columns applies
/// to it unchanged. Its first row is row 1. Throws InputError if the stream is not of a table.
[[nodiscard]] std::unique_ptr<RowSource> open_arrow_table(std::string name,
                                                          std::shared_ptr<ArrowStream> stream);

}  // namespace forecheck::table
