#include "netty_cpp/handler/codec/compression/internal/content_codings.h"

#include "netty_cpp/handler/codec/compression/internal/inflater.h"
#include "netty_cpp/util/ascii_string.h"

namespace netty::internal {

std::unique_ptr<Decompressor> decompressorFor(std::string_view coding, bool strict) {
  const auto is = [coding](std::string_view name) { return AsciiString::contentEqualsIgnoreCase(coding, name); };
  if (is("gzip") || is("x-gzip")) return std::make_unique<Inflater>(ZlibWrapper::kGzip, true);
  if (is("deflate") || is("x-deflate")) {
    return std::make_unique<Inflater>(strict ? ZlibWrapper::kZlib : ZlibWrapper::kZlibOrNone, false);
  }
  return nullptr;
}

}  // namespace netty::internal
