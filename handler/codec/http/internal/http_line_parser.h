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
  HttpScan next(std::string_view input, int32_t maxLength, std::string_view& line);
  // For whole lines that the caller has found by itself, from the start of a line.
  void skipTo(size_t position) { start_ = searched_ = static_cast<int32_t>(position); }
  bool isAtStartOfLine() const { return searched_ == start_; }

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
  bool parse(HttpLineScanner& scanner, std::string_view input, int32_t maxSize, Throwable& error) {
    return parseOrdinaryLines(scanner, input, maxSize) || parseAnyLines(scanner, input, maxSize, error);
  }
  // After parse() was true: replaces `headers` with the fields, which may share the bytes of `in`.
  void copyTo(HttpHeaders& headers, const ByteBuf& in, const HttpLineScanner& scanner) const {
    const int32_t length = size_ + 2 * count_;
    const char* start = in.readableView().data() + scanner.position() - 2 - length;
    headers.assign({in, {start, static_cast<size_t>(length)}, names_});
  }

  // What the fields say about the body.
  std::optional<int64_t> contentLength() const {
    return contentLength_ >= 0 ? std::optional(contentLength_) : std::nullopt;
  }
  bool hasTransferEncoding() const { return (names_ & http::kTransferEncodingBit) != 0; }
  bool isChunked() const { return chunked_; }
  bool hasSeveralHosts() const { return hosts_ > 1; }

 private:
  bool parseOrdinaryLines(HttpLineScanner& scanner, std::string_view input, int32_t maxSize);
  bool parseAnyLines(HttpLineScanner& scanner, std::string_view input, int32_t maxSize, Throwable& error);
  Throwable parseField(std::string_view line);
  void noteField(std::string_view line, size_t colon, http::NameBits nameBit);
  Throwable parseContentLength(std::string_view value);
  Throwable parseCodings(std::string_view list);

  int64_t contentLength_ = -1;
  http::NameBits names_ = 0;
  int32_t size_ = 0;
  int32_t count_ = 0;
  int32_t hosts_ = 0;
  bool chunked_ = false;
};

// The size that opens a chunk. Nothing if it, or an extension after it, is malformed.
std::optional<int64_t> parseChunkLine(std::string_view line);

Throwable bareLineFeedError();

}  // namespace netty::internal
