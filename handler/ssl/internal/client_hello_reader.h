// ClientHelloReader finds the server name in a ClientHello, however that is cut into records and reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class ClientHelloReader {
 public:
  explicit ClientHelloReader(int32_t maxLength) : maxLength_(maxLength) {}

  // `input` is all that has come so far. Nothing while more is needed; then the name in lower case, which is empty if
  // there is none. What is TLS but no proper ClientHello has none, so that the handshake can answer with the right
  // alert. Throws NotSslRecordException, TooLongFrameException for a hello that is too long, or SSLHandshakeException
  // for a name that is not one.
  std::optional<std::string> read(std::span<const std::byte> input);

 private:
  const size_t maxLength_;
  size_t scanned_ = 0;
  std::string hello_;
};

}  // namespace netty::internal
