#pragma once

#include <cstdint>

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

}  // namespace forecheck
