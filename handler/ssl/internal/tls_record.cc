#include "netty_cpp/handler/ssl/internal/tls_record.h"

#include "netty_cpp/handler/ssl/ssl_exceptions.h"

namespace netty::internal {
namespace {

size_t bodySizeOf(std::span<const std::byte> header) {
  return std::to_integer<size_t>(header[3]) << 8 | std::to_integer<size_t>(header[4]);
}

}  // namespace

bool TlsRecord::canStartWith(std::span<const std::byte> bytes) {
  constexpr std::byte kFirstType{20}, kLastType{23}, kMajorVersion{3};
  constexpr size_t kMaxBody = kMaxPlainText + 2048;
  if (!bytes.empty() && (bytes[0] < kFirstType || bytes[0] > kLastType)) return false;
  if (bytes.size() > 1 && bytes[1] != kMajorVersion) return false;
  return bytes.size() < kHeaderSize || (bodySizeOf(bytes) > 0 && bodySizeOf(bytes) <= kMaxBody);
}

std::span<const std::byte> TlsRecord::first(std::span<const std::byte> bytes) {
  // The message leaves the bytes out, since plain text that was meant for TLS may hold a password.
  if (!canStartWith(bytes)) throw NotSslRecordException("not a TLS record: is the peer sending plain text?");
  if (bytes.size() < kHeaderSize || bytes.size() < kHeaderSize + bodySizeOf(bytes)) return {};
  return bytes.first(kHeaderSize + bodySizeOf(bytes));
}

}  // namespace netty::internal
