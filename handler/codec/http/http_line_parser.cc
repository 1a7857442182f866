#include "netty_cpp/handler/codec/http/http_line_parser.h"

#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/http_object.h"
#include "netty_cpp/handler/codec/http/http_syntax.h"

namespace netty::internal {

using namespace http;

namespace {

// Says what is wrong with a line whose token, of that length, is not followed by a colon.
Throwable badNameError(std::string_view line, size_t length) {
  if (isBlank(line.front())) return CorruptedFrameException("a header line starts with a blank (obsolete folding)");
  if (skipBlanks(line.substr(length)).starts_with(':') && length > 0) {
    return CorruptedFrameException("the header " + excerpt(line.substr(0, length)) + " has a blank before its colon");
  }
  return CorruptedFrameException("a header line has no name and colon: " + excerpt(line.substr(0, length + 1)));
}

// These remove what they name from the start of `text`, and are false if it is not there.
bool skipToken(std::string_view& text) {
  const size_t length = tokenLength(text);
  text.remove_prefix(length);
  return length > 0;
}

bool skipQuotedString(std::string_view& text) {
  if (!text.starts_with('"')) return false;
  for (size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] != '"') continue;
    text.remove_prefix(i + 1);
    return true;
  }
  return false;
}

// With the blanks on either side.
bool skipSeparator(std::string_view& text, char separator) {
  const std::string_view rest = skipBlanks(text);
  if (!rest.starts_with(separator)) return false;
  text = skipBlanks(rest.substr(1));
  return true;
}

}  // namespace

Throwable bareLineFeedError() { return CorruptedFrameException("a line ends with a bare LF instead of CRLF"); }

bool HttpFieldsParser::parse(HttpLineScanner& scanner, std::string_view input, int32_t maxSize, Throwable& error) {
  for (std::string_view line;;) {
    switch (scanner.next(input, maxSize - size_, line)) {
      case HttpScan::kIncomplete:
        return false;
      case HttpScan::kTooLong:
        error = TooLongHttpHeaderException("the headers are longer than " + std::to_string(maxSize) + " bytes");
        return false;
      case HttpScan::kBareLf:
        error = bareLineFeedError();
        return false;
      case HttpScan::kDone:
        if (line.empty()) return true;
        if (Throwable fault = parseField(line)) {
          error = std::move(fault);
          return false;
        }
    }
  }
}

Throwable HttpFieldsParser::parseField(std::string_view line) {
  const size_t colon = tokenLength(line);
  if (colon == 0 || colon == line.size() || line[colon] != ':') return badNameError(line, colon);
  const std::string_view name = line.substr(0, colon);
  const std::string_view value = line.substr(colon + 1);
  if (!isFieldText(value)) return CorruptedFrameException("the value of " + excerpt(name) + " has a control character");
  size_ += static_cast<int32_t>(line.size());
  ++count_;
  const HttpHeaders::Known known = HttpHeaders::recognize(name);
  names_ |= HttpHeaders::bitOf(name) | known;

  if (known == HttpHeaders::kContentLength) return parseContentLength(value);
  if (known == HttpHeaders::kTransferEncoding) return parseCodings(value);
  if (known == HttpHeaders::kHost) ++hosts_;
  return {};
}

Throwable HttpFieldsParser::parseContentLength(std::string_view value) {
  if (contentLength_ >= 0) return CorruptedFrameException("there is more than one Content-Length");
  contentLength_ = parseUnsigned(trim(value)).value_or(-1);
  if (contentLength_ < 0) return CorruptedFrameException("Content-Length " + excerpt(trim(value)) + " is not a length");
  return {};
}

Throwable HttpFieldsParser::parseCodings(std::string_view list) {
  hasTransferEncoding_ = true;
  while (!list.empty()) {
    const std::string_view coding = takeElement(list);
    if (coding.empty()) continue;
    if (chunked_) return CorruptedFrameException("Transfer-Encoding has a coding after chunked");
    if (!isToken(coding)) return CorruptedFrameException(excerpt(coding) + " is not a transfer coding");
    chunked_ = AsciiString::contentEqualsIgnoreCase(coding, HttpHeaderValues::kChunked);
  }
  return {};
}

HttpHeaders HttpFieldsParser::headers(const ByteBuf& in, const HttpLineScanner& scanner) const {
  HttpHeaders headers;
  const int32_t length = size_ + 2 * count_;
  if (length > 0) headers.lines_ = in.slice(in.readerIndex() + scanner.position() - 2 - length, length);
  headers.names_ = names_;
  return headers;
}

std::optional<int64_t> parseChunkLine(std::string_view line) {
  const std::string_view digits = line.substr(0, tokenLength(line));
  std::string_view extensions = line.substr(digits.size());
  if (!isFieldText(extensions)) return std::nullopt;
  while (!extensions.empty()) {
    if (!skipSeparator(extensions, ';') || !skipToken(extensions)) return std::nullopt;
    if (skipSeparator(extensions, '=') && !skipToken(extensions) && !skipQuotedString(extensions)) return std::nullopt;
  }
  return parseUnsigned(digits, 16);
}

}  // namespace netty::internal
