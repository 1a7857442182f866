// Inflater, the Decompressor for zlib's formats. Internal.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/compression/internal/decompressor.h"
#include "netty_cpp/handler/codec/compression/zlib_wrapper.h"

struct z_stream_s;

namespace netty::internal {

class Inflater final : public Decompressor {
 public:
  // With `concatenated`, a gzip stream may be followed by padding and by another. Otherwise what follows the end is
  // ignored.
  Inflater(ZlibWrapper wrapper, bool concatenated, std::string_view dictionary = {})
      : wrapper_(wrapper), concatenated_(concatenated && wrapper == ZlibWrapper::kGzip), dictionary_(dictionary) {}

  void decompress(std::string_view& input, ByteBuf& out, int32_t room) override;
  bool hasBegun() const override { return stream_ || firstByte_; }
  bool isFinished() const override { return finished_; }

  // Lets a stream of any wrapper be followed by another.
  void continueAfterEnd() { concatenated_ = true; }

 private:
  struct End {
    void operator()(z_stream_s* stream) const;
  };

  // False if it cannot tell the wrapper yet.
  bool begin(std::string_view& input, ByteBuf& out, int32_t room);
  void step(ByteBuf& out, int32_t room);

  ZlibWrapper wrapper_;
  bool concatenated_;
  bool finished_ = false;
  std::optional<char> firstByte_;  // If it came alone, since kZlibOrNone needs two.
  std::string dictionary_;
  std::unique_ptr<z_stream_s, End> stream_;
};

}  // namespace netty::internal
