#include "netty_cpp/handler/codec/http/internal/http_line_parser.h"

#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/http_object.h"
#include "netty_cpp/handler/codec/http/internal/http_scan.h"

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

bool hasCrlfAt(std::string_view text, size_t index) {
  return index + kCrlf.size() <= text.size() && std::memcmp(text.data() + index, kCrlf.data(), kCrlf.size()) == 0;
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

HttpScan HttpLineScanner::next(std::string_view input, int32_t maxLength, std::string_view& line) {
  const size_t limit = size_t{2} + start_ + maxLength;
  const std::string_view window = input.substr(0, limit);
  const size_t lineFeed = findFirst<LineFeed>(window, searched_);
  if (lineFeed == window.size()) {
    searched_ = static_cast<int32_t>(window.size());
    return window.size() == limit ? HttpScan::kTooLong : HttpScan::kIncomplete;
  }
  if (lineFeed == static_cast<size_t>(start_) || input[lineFeed - 1] != '\r') return HttpScan::kBareLf;
  line = {input.data() + start_, lineFeed - 1 - start_};
  skipTo(lineFeed + 1);
  return HttpScan::kDone;
}

[[gnu::always_inline]] inline void HttpFieldsParser::noteField(std::string_view line, size_t colon, NameBits nameBit) {
  size_ += static_cast<int32_t>(line.size());
  ++count_;
  names_ |= nameBit;
  if (nameBit == kHostBit) ++hosts_;
  if (nameBit == kConnectionBit) names_ |= bitsOfField(nameBit, trim(line.substr(colon + 1)));
}

// Checks each line in the same pass that finds its end, and is true if it reaches the empty one. It stops before a line
// that is cut, odd or faulty, and leaves every such verdict to parseAnyLines(). No line is tried here twice.
bool HttpFieldsParser::parseOrdinaryLines(HttpLineScanner& scanner, std::string_view input, int32_t maxSize) {
  if (!scanner.isAtStartOfLine()) return false;
  size_t start = scanner.position();
  while (!hasCrlfAt(input, start)) {
    const size_t end = findFirst<Control>(input, start);
    if (!hasCrlfAt(input, end) || end - start > static_cast<size_t>(maxSize - size_)) break;
    const std::string_view line(input.data() + start, end - start);
    size_t colon = findFirst<NotLetterOrHyphen>(input, start) - start;
    while (isTokenChar(input[start + colon])) ++colon;  // The CR stops it.
    if (colon == 0 || input[start + colon] != ':') break;
    const NameBits nameBit = bitOfName({line.begin(), line.begin() + colon});
    if (nameBit == kTransferEncodingBit) break;
    if (nameBit == kContentLengthBit && parseContentLength(line.substr(colon + 1), contentLength_)) break;
    noteField(line, colon, nameBit);
    start = end + kCrlf.size();
  }
  const bool isAtEnd = hasCrlfAt(input, start);
  scanner.skipTo(isAtEnd ? start + kCrlf.size() : start);
  return isAtEnd;
}

bool HttpFieldsParser::parseAnyLines(HttpLineScanner& scanner, std::string_view input, int32_t maxSize,
                                     HttpTolerance tolerance, Throwable& error) {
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
        if (Throwable fault = parseField(line, tolerance)) {
          error = std::move(fault);
          return false;
        }
    }
  }
}

Throwable HttpFieldsParser::parseField(std::string_view line, HttpTolerance tolerance) {
  const bool isTolerant = tolerance == HttpTolerance::kTolerant;
  const std::string_view name = line.substr(0, tokenLength(line));
  const std::string_view rest = line.substr(name.size());
  const bool isRegular = !name.empty() && rest.starts_with(':');
  const bool isFolded = isBlank(line.front()) && count_ > 0;
  if (!isRegular && !(isTolerant && (isFolded || (!name.empty() && skipBlanks(rest).starts_with(':'))))) {
    return badNameError(line, name.size());
  }
  if (!isFieldText(rest)) return CorruptedFrameException("the value of " + excerpt(name) + " has a control character");
  const NameBits nameBit = bitOfName(name);
  noteField(line, name.size(), nameBit);
  Throwable fault;
  if (isRegular && nameBit == kContentLengthBit) fault = parseContentLength(rest.substr(1), contentLength_);
  if (isRegular && nameBit == kTransferEncodingBit) fault = parseCodings(rest.substr(1));
  if (!isTolerant) return fault;
  // The value may go on in a folded line, so the repair gives the verdict on it. The repair also drops `identity`.
  needsRepair_ |= !isRegular || fault || (nameBit == kTransferEncodingBit && !spells(trim(rest.substr(1)), "chunked"));
  return {};
}

Throwable HttpFieldsParser::parseCodings(std::string_view list) {
  while (!list.empty()) {
    const std::string_view coding = takeElement(list);
    if (coding.empty()) continue;
    if (Throwable fault = parseCoding(coding, chunked_)) return fault;
  }
  return {};
}

Throwable parseContentLength(std::string_view value, int64_t& length) {
  if (length >= 0) return CorruptedFrameException("there is more than one Content-Length");
  length = parseUnsigned(trim(value)).value_or(-1);
  if (length < 0) return CorruptedFrameException("Content-Length " + excerpt(trim(value)) + " is not a length");
  return {};
}

Throwable parseCoding(std::string_view coding, bool& chunked) {
  if (chunked) return CorruptedFrameException("Transfer-Encoding has a coding after chunked");
  if (!isToken(coding)) return CorruptedFrameException(excerpt(coding) + " is not a transfer coding");
  chunked = AsciiString::contentEqualsIgnoreCase(coding, HttpHeaderValues::kChunked);
  return {};
}

std::optional<int64_t> parseChunkLine(std::string_view line, HttpTolerance tolerance) {
  if (!isFieldText(line)) return std::nullopt;
  if (tolerance == HttpTolerance::kTolerant) return parseUnsigned(takeElement(line, ';'), 16);
  const std::string_view digits = line.substr(0, tokenLength(line));
  std::string_view extensions = line.substr(digits.size());
  while (!extensions.empty()) {
    if (!skipSeparator(extensions, ';') || !skipToken(extensions)) return std::nullopt;
    if (skipSeparator(extensions, '=') && !skipToken(extensions) && !skipQuotedString(extensions)) return std::nullopt;
  }
  return parseUnsigned(digits, 16);
}

}  // namespace netty::internal
