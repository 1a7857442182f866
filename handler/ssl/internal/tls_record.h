// The outer framing of TLS (RFC 8446, section 5.1).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

struct TlsRecord {
  static constexpr int32_t kHeaderSize = 5;
  static constexpr int32_t kMaxPlainText = 16 * 1024;
  static constexpr std::byte kHandshake{22};

  // False as soon as one of the bytes rules that out.
  static bool canStartWith(std::span<const std::byte> bytes);
  // The record at the start of the bytes, with its header; empty if it has not all come. Throws NotSslRecordException.
  static std::span<const std::byte> first(std::span<const std::byte> bytes);
};

}  // namespace netty::internal
