#pragma once

#include <cstdint>
#include <vector>

#include "forecheck/table/arrow/interface.hpp"

namespace forecheck {

/// A column without nulls, laid out as Arrow does. All that it points to stays the caller's.
struct LentColumn {
  const char* name;
  const char* format;
  std::vector<const void*> buffers;  ///< Those after the bitmap of nulls.
};

/// Columns as a stream of one batch, so that plain arrays need no Arrow library.
class LentColumns : public ArrowStream {
 public:
  LentColumns(std::int64_t rows, std::vector<LentColumn> columns);
  LentColumns(const LentColumns&) = delete;
  LentColumns& operator=(const LentColumns&) = delete;
  ~LentColumns() = default;

 private:
  std::int64_t rows_;
  std::vector<LentColumn> columns_;
  std::vector<ArrowSchema> types_;
  std::vector<ArrowArray> values_;
  std::vector<ArrowSchema*> type_pointers_;
  std::vector<ArrowArray*> value_pointers_;
  bool was_read_ = false;
};

}  // namespace forecheck
