#include "netty_cpp/handler/ssl/internal/client_hello_reader.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/ssl/internal/tls_record.h"
#include "netty_cpp/handler/ssl/ssl_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// Reading past the end gives nothing, and leaves nothing.
class Fields {
 public:
  explicit Fields(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }
  std::string_view take(size_t size) {
    const std::string_view taken = size <= rest_.size() ? rest_.substr(0, size) : std::string_view();
    rest_.remove_prefix(std::min(size, rest_.size()));
    return taken;
  }
  size_t number(size_t width) {
    size_t value = 0;
    for (const char byte : take(width)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
  }
  Fields vector(size_t lengthWidth) { return Fields(take(number(lengthWidth))); }

 private:
  std::string_view rest_;
};

// RFC 6066 asks for a DNS name. Some clients send one with an underscore, or an IP literal.
bool isHostNameChar(char c) {
  return absl::ascii_isalnum(c) || std::string_view("-._:[]%").find(c) != std::string_view::npos;
}

// RFC 8446, section 4.1.2, and RFC 6066, section 3.
std::string serverNameIn(Fields hello) {
  constexpr size_t kServerNameExtension = 0, kHostName = 0, kMaxName = 255;
  hello.take(2 + 32);  // The version and the random bytes.
  hello.vector(1);     // The session's id.
  hello.vector(2);     // The ciphers.
  hello.vector(1);     // The compression methods.
  for (Fields extensions = hello.vector(2); !extensions.rest().empty();) {
    const size_t type = extensions.number(2);
    Fields names = extensions.vector(2).vector(2);
    if (type != kServerNameExtension || names.number(1) != kHostName) continue;
    std::string name(names.vector(2).rest());
    if (name.size() > kMaxName || !std::ranges::all_of(name, isHostNameChar)) {
      throw SSLHandshakeException("the server name that the client asks for is not a host name");
    }
    absl::AsciiStrToLower(&name);
    return name;
  }
  return "";
}

}  // namespace

std::optional<std::string> ClientHelloReader::read(std::span<const std::byte> input) {
  constexpr size_t kClientHello = 1, kMessageHeaderSize = 4;
  while (true) {
    const std::span<const std::byte> record = TlsRecord::first(input.subspan(scanned_));
    if (record.empty()) return std::nullopt;
    if (record[0] != TlsRecord::kHandshake) return "";
    scanned_ += record.size();
    const std::span<const std::byte> body = record.subspan(TlsRecord::kHeaderSize);
    hello_.append(reinterpret_cast<const char*>(body.data()), body.size());
    if (hello_.size() < kMessageHeaderSize) continue;

    Fields message(hello_);
    if (message.number(1) != kClientHello) return "";
    const size_t length = message.number(3);
    if (length > maxLength_) {
      throw TooLongFrameException(
          fmt::format("the ClientHello has {} bytes, over the limit of {}", length, maxLength_));
    }
    if (message.rest().size() >= length) return serverNameIn(Fields(message.take(length)));
  }
}

}  // namespace netty::internal
