// Deflater: one zlib stream that compresses, for the handlers of this library. Internal.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/compression/compression_options.h"

struct z_stream_s;

namespace netty::internal {

class Deflater {
 public:
  explicit Deflater(const CompressionOptions& options, std::string_view dictionary = {});

  // All of `input` can be recovered from what these give. After finish(), neither may be called.
  ByteBuf deflate(ByteBufAllocator& alloc, std::string_view input);
  ByteBuf finish(ByteBufAllocator& alloc, std::string_view input = {});

 private:
  struct End {
    void operator()(z_stream_s* stream) const;
  };

  ByteBuf run(ByteBufAllocator& alloc, std::string_view input, int flush);

  std::unique_ptr<z_stream_s, End> stream_;
};

}  // namespace netty::internal
