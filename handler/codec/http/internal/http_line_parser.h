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

// Requests are read strictly. In a response, what HttpResponseRepair can mend is no fault.
enum class HttpTolerance : bool { kStrict, kTolerant };

// The headers or the trailers of one message.
class HttpFieldsParser {
 public:
  // Checks lines up to the empty one, and is true once it has had that. Sets `error` at the first fault.
  bool parse(HttpLineScanner& scanner, std::string_view input, int32_t maxSize, HttpTolerance tolerance,
             Throwable& error) {
    return parseOrdinaryLines(scanner, input, maxSize) || parseAnyLines(scanner, input, maxSize, tolerance, error);
  }
  // Whether a line was only tolerated. If so, only linesIn() can be relied on.
  bool needsRepair() const { return needsRepair_; }
  // After parse() was true: the lines among the bytes of `in`, without the empty one.
  std::string_view linesIn(const ByteBuf& in, const HttpLineScanner& scanner) const {
    const int32_t length = size_ + 2 * count_;
    return {in.readableView().data() + scanner.position() - 2 - length, static_cast<size_t>(length)};
  }
  // After parse() was true: replaces `headers` with the fields, which may share the bytes of `in`.
  void copyTo(HttpHeaders& headers, const ByteBuf& in, const HttpLineScanner& scanner) const {
    headers.assign({in, linesIn(in, scanner), names_});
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
  bool parseAnyLines(HttpLineScanner& scanner, std::string_view input, int32_t maxSize, HttpTolerance tolerance,
                     Throwable& error);
  Throwable parseField(std::string_view line, HttpTolerance tolerance);
  void noteField(std::string_view line, size_t colon, http::NameBits nameBit);
  Throwable parseCodings(std::string_view list);

  int64_t contentLength_ = -1;
  http::NameBits names_ = 0;
  int32_t size_ = 0;
  int32_t count_ = 0;
  int32_t hosts_ = 0;
  bool chunked_ = false;
  bool needsRepair_ = false;
};

// These take the next Content-Length, and the next transfer coding, of a message. `length` is negative at first.
Throwable parseContentLength(std::string_view value, int64_t& length);
Throwable parseCoding(std::string_view coding, bool& chunked);

// The size that opens a chunk. Nothing if it is malformed or, when reading strictly, if an extension after it is.
std::optional<int64_t> parseChunkLine(std::string_view line, HttpTolerance tolerance);

Throwable bareLineFeedError();

}  // namespace netty::internal
