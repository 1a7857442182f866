// Http3Qpack compresses the fields of one connection with nghttp3. It uses no dynamic table in either direction, so no
// stream ever waits for another, and a connection keeps no fields. For the connection's loop.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/http2/internal/http2_message_check.h"

namespace netty::internal {

class Http3Qpack {
 public:
  Http3Qpack();
  Http3Qpack(const Http3Qpack&) = delete;
  ~Http3Qpack();

  // The size that the limits are about (RFC 9114, section 4.2.2).
  static int64_t sizeOf(const Http2Headers& headers);
  // Gives a whole HEADERS frame.
  ByteBuf encode(const Http2Headers& headers, ByteBufAllocator& alloc);

  // These three throw Http3Exception for bytes that make no sense. The first gives nothing if the size is over `limit`.
  std::optional<Http2Headers> decode(std::string_view section, int64_t limit, Http2BlockCheck& check);
  void readEncoderStream(std::string_view bytes);
  void readDecoderStream(std::string_view bytes);

 private:
  struct Native;
  const std::unique_ptr<Native> native_;
};

}  // namespace netty::internal
