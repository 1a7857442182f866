// The codings that HTTP names in Content-Encoding and Transfer-Encoding. Internal.
#pragma once

#include <memory>
#include <string_view>

#include "netty_cpp/handler/codec/compression/internal/decompressor.h"

namespace netty::internal {

// Null for a coding that is not known. Unless `strict`, "deflate" may also lack its zlib wrapper.
std::unique_ptr<Decompressor> decompressorFor(std::string_view coding, bool strict);

}  // namespace netty::internal
