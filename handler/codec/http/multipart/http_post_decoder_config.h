// The settings of an HttpPostRequestDecoder. Sizes are in bytes, and each limit must be positive.
//
//   HttpPostRequestDecoder decoder(factory, request, {.maxBodySize = 10 << 20});
#pragma once

#include <cstdint>

#include "netty_cpp/util/charset_util.h"

namespace netty {

struct HttpPostDecoderConfig {
  // Fields and files together. Past it: TooManyFormFieldsException.
  int32_t maxFields = 128;
  // A URL-encoded name. Past this and the next two: TooLongFormFieldException.
  int32_t maxBufferedBytes = 1024;
  // The headers of one part.
  int32_t maxPartHeaderSize = 8192;
  // The value of one field that is no file.
  int64_t maxFieldSize = 2 << 20;
  // What all the entries keep in memory. Past this and the next: TooLongHttpContentException.
  int64_t maxMemorySize = 64 << 20;
  // The whole body. A Content-Length that is past it is refused by the constructor.
  int64_t maxBodySize = int64_t{2} << 30;
  // Of names and values, unless a Content-Type names another.
  Charset charset = Charset::kUtf8;
};

}  // namespace netty
