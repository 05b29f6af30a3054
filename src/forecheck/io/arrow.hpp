#pragma once

#include <cstdint>
#include <vector>

// The memory layout that the Arrow C data and C stream interfaces fix
// (arrow.apache.org/docs/format/CDataInterface.html). A struct whose `release` is null is empty.

namespace forecheck {

struct ArrowSchema {
  const char* format = nullptr;
  const char* name = nullptr;
  const char* metadata = nullptr;
  std::int64_t flags = 0;
  std::int64_t n_children = 0;
  ArrowSchema** children = nullptr;
  ArrowSchema* dictionary = nullptr;
  void (*release)(ArrowSchema*) = nullptr;
  void* private_data = nullptr;
};

struct ArrowArray {
  std::int64_t length = 0;
  std::int64_t null_count = 0;
  std::int64_t offset = 0;
  std::int64_t n_buffers = 0;
  std::int64_t n_children = 0;
  const void** buffers = nullptr;
  ArrowArray** children = nullptr;
  ArrowArray* dictionary = nullptr;
  void (*release)(ArrowArray*) = nullptr;
  void* private_data = nullptr;
};

struct ArrowStream {
  int (*get_schema)(ArrowStream*, ArrowSchema*) = nullptr;
  int (*get_next)(ArrowStream*, ArrowArray*) = nullptr;
  const char* (*get_last_error)(ArrowStream*) = nullptr;
  void (*release)(ArrowStream*) = nullptr;
  void* private_data = nullptr;
};

/// Owns one of the three.
template <class Struct>
struct Released : Struct {
  Released() = default;
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released() {
    if (this->release != nullptr) this->release(this);
  }
};

/// A column laid out as Arrow does. All that it points to stays the caller's.
struct LentColumn {
  const char* name;
  const char* format;
  std::vector<const void*> buffers;  ///< Those after the bitmap of nulls.
  const void* present = nullptr;     ///< That bitmap, if there are nulls.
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
