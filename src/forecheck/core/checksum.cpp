#include "forecheck/core/checksum.hpp"

#include <sha2.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <utility>

namespace forecheck {
namespace {

using Digits = std::array<char, SHA256_DIGEST_STRING_LENGTH>;
using OpenLog = ThreadScope<InputLog>;

}  // namespace

Sha256::Sha256() : state_(std::make_unique<SHA2_CTX>()) { SHA256Init(state_.get()); }

Sha256::~Sha256() = default;

void Sha256::add(std::string_view bytes) {
  SHA256Update(state_.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

std::string Sha256::hex() const {
  SHA2_CTX finished = *state_;
  Digits digits{};
  return SHA256End(&finished, digits.data());
}

void InputLog::note(const std::string& file, std::string_view bytes) {
  if (OpenLog::current() == nullptr) return;
  Sha256 sum;
  sum.add(bytes);
  OpenLog::current()->add({file, sum.hex()});
}

void InputLog::note_file(const std::string& file) {
  if (OpenLog::current() == nullptr || !std::filesystem::is_regular_file(file)) return;
  Digits digits{};
  if (SHA256File(file.c_str(), digits.data()) != nullptr)
    OpenLog::current()->add({file, digits.data()});
}

void InputLog::add(Checksum checksum) {
  if (std::ranges::count(checksums_, checksum) == 0) checksums_.push_back(std::move(checksum));
}

}  // namespace forecheck
