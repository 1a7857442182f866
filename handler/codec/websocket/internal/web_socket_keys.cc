#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"

#include <sys/random.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "absl/strings/escaping.h"
#include "netty_cpp/handler/codec/websocket/internal/byte_vector.h"
#include "netty_cpp/handler/codec/websocket/internal/sha1.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

constexpr size_t kKeyBytes = 16;
constexpr size_t kEncodedKeyLength = 24;

template <size_t kSize>
std::array<char, kSize> randomBytes() {
  // getentropy() gives up to 256 bytes in one call.
  static thread_local std::array<char, 256> pool;
  static thread_local size_t left = 0;
  if (left < kSize) {
    if (::getentropy(pool.data(), pool.size()) != 0) throw IOException("getentropy", {errno, std::generic_category()});
    left = pool.size();
  }
  left -= kSize;
  std::array<char, kSize> bytes;
  std::memcpy(bytes.data(), pool.data() + left, kSize);
  return bytes;
}

}  // namespace

WebSocketMask newWebSocketMask() { return randomBytes<sizeof(WebSocketMask)>(); }

std::string newWebSocketKey() {
  const auto bytes = randomBytes<kKeyBytes>();
  return absl::Base64Escape({bytes.data(), bytes.size()});
}

void writeMasked(ByteBuf& out, std::string_view bytes, WebSocketMask mask) {
  const auto size = static_cast<int32_t>(bytes.size());
  char* target = reinterpret_cast<char*>(out.ensureWritable(size).writableSpan().data());
  const auto word = std::bit_cast<uint32_t>(mask);
  const auto wideMask = std::bit_cast<ByteVector>(std::array{word, word, word, word});
  const auto maskVector = [&](size_t index) {
    storeVector(target + index, loadVector(bytes.data() + index) ^ wideMask);
  };
  size_t i = 0;
  for (; i + 4 * kVectorSize <= bytes.size(); i += 4 * kVectorSize) {
    maskVector(i);
    maskVector(i + kVectorSize);
    maskVector(i + 2 * kVectorSize);
    maskVector(i + 3 * kVectorSize);
  }
  for (; i + kVectorSize <= bytes.size(); i += kVectorSize) maskVector(i);
  for (; i < bytes.size(); ++i) target[i] = static_cast<char>(bytes[i] ^ mask[i % mask.size()]);
  out.writerIndex(out.writerIndex() + size);
}

bool isWebSocketKey(std::string_view key) {
  std::string bytes;
  return key.size() == kEncodedKeyLength && absl::Base64Unescape({key.data(), key.size()}, &bytes) &&
         bytes.size() == kKeyBytes;
}

std::string webSocketAccept(std::string_view key) {
  return absl::Base64Escape(sha1(std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"));
}

}  // namespace netty::internal
