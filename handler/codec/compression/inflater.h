// Inflater: one zlib stream that decompresses, for the handlers of this library. Internal.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/compression/zlib_wrapper.h"

struct z_stream_s;

namespace netty::internal {

inline constexpr int32_t kDefaultMaxInflatedSize = 64 * 1024 * 1024;

class Inflater {
 public:
  // With `concatenated`, a gzip stream may be followed by another. Otherwise what follows the end is ignored.
  Inflater(ZlibWrapper wrapper, bool concatenated, std::string_view dictionary = {})
      : wrapper_(wrapper), concatenated_(concatenated && wrapper == ZlibWrapper::kGzip), dictionary_(dictionary) {}

  // Takes all of `input`, and gives what that adds to the output, or nothing if that is more than `limit` bytes. Throws
  // DecompressionException for corrupt data. After either, it must not be called again.
  std::optional<ByteBuf> inflate(ByteBufAllocator& alloc, std::string_view input, int64_t limit);

  // Lets a stream of any wrapper be followed by another.
  void continueAfterEnd() { concatenated_ = true; }

  // It has had some input, and the end of a stream.
  bool hasBegun() const { return stream_ || !firstByte_.empty(); }
  bool isFinished() const { return finished_; }

 private:
  struct End {
    void operator()(z_stream_s* stream) const;
  };

  void begin(std::string_view start);
  void step(ByteBuf& out, int32_t room);

  ZlibWrapper wrapper_;
  bool concatenated_;
  bool finished_ = false;
  std::string dictionary_;
  std::string firstByte_;  // While kZlibOrNone waits for a second.
  std::unique_ptr<z_stream_s, End> stream_;
};

}  // namespace netty::internal
