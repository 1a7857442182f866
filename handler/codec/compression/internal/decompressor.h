// Decompressor: one compressed stream of some coding, which gives its output a bounded amount at a time. A
// DecompressingHandler drives it. Internal.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
class Channel;
}

namespace netty::internal {

// The default limit on what one message or buffer may inflate to.
inline constexpr int32_t kDefaultMaxInflatedSize = 64 * 1024 * 1024;
// The default limit on the output that a decompressor keeps. Every Brotli stream fits, and so does what Zstandard makes
// at its ordinary levels.
inline constexpr int32_t kDefaultMaxWindowSize = 16 * 1024 * 1024;
// The limit on the windows of all the streams of one connection. A few bytes can fill a window.
inline constexpr int64_t kMaxWindowsOfConnection = 128 * 1024 * 1024;

inline int32_t checkMaxWindowSize(int32_t size) { return checkInRange(1 << 10, 1 << 30, size, "maxWindowSize"); }

class Decompressor {
 public:
  Decompressor();
  Decompressor(const Decompressor&) = delete;
  virtual ~Decompressor();

  // Counts its window against the limit of this connection, which has several streams.
  void countWindowFor(Channel& connection);

  // Takes bytes off the front of `input`, and adds up to `room` bytes to `out`, which has that much space. If it adds
  // fewer, it has taken all of `input` and has no more output for it. Throws DecompressionException for corrupt data,
  // after which it must not be called again.
  virtual void decompress(std::string_view& input, ByteBuf& out, int32_t room) = 0;

  // Whether it has had some input.
  virtual bool hasBegun() const = 0;
  // Whether the input so far ends with the end of a stream.
  virtual bool isFinished() const = 0;
  // Whether what it has added before it throws is sound, because it checks each block before it adds any of that.
  virtual bool keepsOutputOnFailure() const { return false; }

 protected:
  // Tells how much of its window has been filled. Throws DecompressionException if that passes the connection's limit.
  void noteWindowInUse(int64_t bytes);

 private:
  struct Windows;

  Ref<Windows> windows_;
  int64_t windowInUse_ = 0;
};

}  // namespace netty::internal
