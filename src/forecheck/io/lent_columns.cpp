#include <utility>

#include "forecheck/io/arrow.hpp"

namespace forecheck {
namespace {

template <class Struct>
void release_nothing(Struct* lent) {
  lent->release = nullptr;
}

}  // namespace

LentColumns::LentColumns(std::int64_t rows, std::vector<LentColumn> columns)
    : rows_(rows), columns_(std::move(columns)), types_(columns_.size()), values_(columns_.size()) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    auto& [name, format, buffers, present] = columns_[i];
    buffers.insert(buffers.begin(), present);
    types_[i] = {.format = format, .name = name};
    values_[i] = {.length = rows,
                  .null_count = present == nullptr ? 0 : -1,
                  .n_buffers = std::ssize(buffers),
                  .buffers = buffers.data()};
    type_pointers_.push_back(&types_[i]);
    value_pointers_.push_back(&values_[i]);
  }
  get_schema = [](ArrowStream* stream, ArrowSchema* out) {
    auto& self = *static_cast<LentColumns*>(stream);
    *out = {.format = "+s",
            .n_children = std::ssize(self.types_),
            .children = self.type_pointers_.data(),
            .release = release_nothing};
    return 0;
  };
  get_next = [](ArrowStream* stream, ArrowArray* out) {
    auto& self = *static_cast<LentColumns*>(stream);
    if (std::exchange(self.was_read_, true)) return 0;
    *out = {.length = self.rows_,
            .n_children = std::ssize(self.values_),
            .children = self.value_pointers_.data(),
            .release = release_nothing};
    return 0;
  };
}

}  // namespace forecheck
