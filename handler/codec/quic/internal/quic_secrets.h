// Random bytes, and signatures under a secret that nobody else has.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// Both use OpenSSL's generator, and throw SSLException if it fails.
void fillRandomly(uint8_t* bytes, size_t size);
std::string randomBytes(size_t size);

// Any thread may use it.
class QuicSigner {
 public:
  using Signature = std::array<uint8_t, 16>;

  QuicSigner() : secret_(randomBytes(32)) {}

  Signature sign(std::string_view bytes) const;

 private:
  const std::string secret_;
};

}  // namespace netty::internal
