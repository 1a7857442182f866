// The line-based parts of HTTP/1.1 (RFC 9112). Internal.
//
// Nothing here consumes input. Each call is given the same bytes as the last and perhaps more, and resumes where that
// one stopped. Every verdict depends only on the bytes, never on how they were cut.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/util/throwable.h"

namespace netty::internal {

enum class HttpScan : uint8_t { kDone, kIncomplete, kTooLong, kBareLf };

class HttpLineScanner {
 public:
  // On kDone, `line` is the next line without its CRLF.
  HttpScan next(std::string_view input, int32_t maxLength, std::string_view& line) {
    const size_t limit = size_t{2} + start_ + maxLength;
    const std::string_view window = input.substr(0, limit);
    const size_t lineFeed = window.find('\n', searched_);
    if (lineFeed == window.npos) {
      searched_ = static_cast<int32_t>(window.size());
      return window.size() == limit ? HttpScan::kTooLong : HttpScan::kIncomplete;
    }
    if (lineFeed == static_cast<size_t>(start_) || input[lineFeed - 1] != '\r') return HttpScan::kBareLf;
    line = {input.data() + start_, lineFeed - 1 - start_};
    start_ = searched_ = static_cast<int32_t>(lineFeed + 1);
    return HttpScan::kDone;
  }

  // The bytes of the lines given so far, and whether anything at all has been looked at.
  int32_t position() const { return start_; }
  bool hasBegun() const { return searched_ > 0; }

 private:
  int32_t start_ = 0;
  int32_t searched_ = 0;
};

// The headers or the trailers of one message.
class HttpFieldsParser {
 public:
  // Checks lines up to the empty one, and is true once it has had that. Sets `error` at the first fault.
  bool parse(HttpLineScanner& scanner, std::string_view input, int32_t maxSize, Throwable& error);
  // After parse() was true: the fields, which share the bytes of `in`.
  HttpHeaders headers(const ByteBuf& in, const HttpLineScanner& scanner) const;

  // What the fields say about the body.
  std::optional<int64_t> contentLength() const {
    return contentLength_ >= 0 ? std::optional(contentLength_) : std::nullopt;
  }
  bool hasTransferEncoding() const { return hasTransferEncoding_; }
  bool isChunked() const { return chunked_; }
  bool hasSeveralHosts() const { return hosts_ > 1; }

 private:
  Throwable parseField(std::string_view line);
  Throwable parseContentLength(std::string_view value);
  Throwable parseCodings(std::string_view list);

  int64_t contentLength_ = -1;
  uint64_t names_ = 0;
  int32_t size_ = 0;
  int32_t count_ = 0;
  int32_t hosts_ = 0;
  bool hasTransferEncoding_ = false;
  bool chunked_ = false;
};

// The size that opens a chunk. Nothing if it, or an extension after it, is malformed.
std::optional<int64_t> parseChunkLine(std::string_view line);

Throwable bareLineFeedError();

}  // namespace netty::internal
