// Deflater, the Compressor for zlib's formats. Internal.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "netty_cpp/handler/codec/compression/compression_options.h"
#include "netty_cpp/handler/codec/compression/internal/compressor.h"

struct z_stream_s;

namespace netty::internal {

class Deflater final : public Compressor {
 public:
  explicit Deflater(const CompressionOptions& options, std::string_view dictionary = {});

  ByteBuf compress(ByteBufAllocator& alloc, std::string_view input) override;
  ByteBuf finish(ByteBufAllocator& alloc, std::string_view input) override;

 private:
  struct End {
    void operator()(z_stream_s* stream) const;
  };

  ByteBuf run(ByteBufAllocator& alloc, std::string_view input, int flush);

  std::unique_ptr<z_stream_s, End> stream_;
};

}  // namespace netty::internal
