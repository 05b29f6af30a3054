#include "forecheck/core/checksum.hpp"

#include <sha2.h>

#include <array>
#include <cstdint>

namespace forecheck {

Sha256::Sha256() : state_(std::make_unique<SHA2_CTX>()) { SHA256Init(state_.get()); }

Sha256::~Sha256() = default;

void Sha256::add(std::string_view bytes) {
  SHA256Update(state_.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

std::string Sha256::hex() const {
  SHA2_CTX finished = *state_;
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  return SHA256End(&finished, digits.data());
}

}  // namespace forecheck
