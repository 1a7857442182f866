// How HTTP/3 writes numbers and frames (RFC 9000, section 16, and RFC 9114, section 7.1).
#pragma once

#include <cstdint>
#include <optional>

#include "netty_cpp/buffer/byte_buf.h"

namespace netty::internal {

// The first number of a unidirectional stream.
enum class Http3StreamType : int64_t { kControl, kPush, kQpackEncoder, kQpackDecoder };

// The types of frame that have no class.
inline constexpr int64_t kHttp3CancelPush = 3, kHttp3PushPromise = 5, kHttp3MaxPushId = 13;
inline constexpr int32_t kLongestHttp3FrameHeader = 16;

// Reads nothing unless the whole number is there.
std::optional<int64_t> readQuicVarint(ByteBuf& in);
void writeQuicVarint(ByteBuf& out, int64_t value);
void writeHttp3FrameHeader(ByteBuf& out, int64_t type, int64_t length);

// Finds the frames of one stream. It passes over those of a type that nobody has defined, and keeps nothing of them.
class Http3FrameCursor {
 public:
  // Gives whether a frame has begun. Throws Http3Exception for a type that is HTTP/2's alone.
  bool findFrame(ByteBuf& in);
  bool isInFrame() const { return left_ >= 0; }

  // These are for the frame that has begun.
  int64_t type() const { return type_; }
  int64_t bytesLeft() const { return left_; }
  ByteBuf takeSome(ByteBuf& in);
  std::optional<ByteBuf> takeAll(ByteBuf& in);

 private:
  int64_t type_ = 0;
  int64_t left_ = -1;
};

}  // namespace netty::internal
