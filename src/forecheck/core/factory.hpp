#pragma once

#include <functional>
#include <memory>

namespace forecheck {

/// Makes a fresh instance: checks, natures and forecasters hold state, so each thread needs its
/// own.
template <class T>
using Factory = std::function<std::unique_ptr<T>()>;

}  // namespace forecheck
