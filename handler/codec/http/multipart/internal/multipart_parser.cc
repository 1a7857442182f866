#include "netty_cpp/handler/codec/http/multipart/internal/multipart_parser.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/multipart/multipart_exceptions.h"

namespace netty::internal {
namespace {

// RFC 2046 allows 70 characters, which some senders exceed.
constexpr size_t kMaxBoundaryLength = 200;
constexpr size_t kMaxPadding = 200;

std::string delimiterFor(std::string_view boundary) {
  if (boundary.empty() || boundary.size() > kMaxBoundaryLength) {
    throw ErrorDataDecoderException("a multipart Content-Type needs a boundary of 1 to " +
                                    std::to_string(kMaxBoundaryLength) + " bytes");
  }
  return std::string("\r\n--").append(boundary);
}

}  // namespace

struct MultipartParser::Match {
  enum Kind : uint8_t { kNone, kUndecided, kNextPart, kClosing };

  Kind kind;
  size_t start = 0;  // All before it is content.
  size_t end = 0;
};

MultipartParser::MultipartParser(FormEntries&& entries, std::string_view boundary)
    : FormParser(std::move(entries)), delimiter_(delimiterFor(boundary)) {}

void MultipartParser::parse(std::string_view& input, bool atEnd) {
  while (state_ != State::kEpilogue &&
         (state_ == State::kHeaders ? readHeaders(input) : readToDelimiter(input, atEnd))) {
  }
  if (state_ == State::kEpilogue) {
    input.remove_prefix(input.size());
  } else if (atEnd) {
    throw ErrorDataDecoderException("the form ends without its closing delimiter " +
                                    http::excerpt(delimiter_.substr(2) + "--"));
  }
}

// A delimiter fills its line, but for blanks. Text that only starts like one is content.
MultipartParser::Match MultipartParser::matchAt(std::string_view input, size_t start, std::string_view delimiter,
                                                bool atEnd) {
  const Match cut = {atEnd ? Match::kNone : Match::kUndecided, start};
  std::string_view rest = input.substr(start);
  if (!rest.starts_with(delimiter)) return delimiter.starts_with(rest) ? cut : Match{Match::kNone};
  rest.remove_prefix(delimiter.size());
  if (rest == "-") return cut;
  const bool closes = rest.starts_with("--");
  if (closes) rest.remove_prefix(2);
  const size_t padded = rest.size();
  rest = http::skipBlanks(rest);
  if (padded - rest.size() > kMaxPadding) {
    throw ErrorDataDecoderException("more than " + std::to_string(kMaxPadding) + " blanks follow a boundary");
  }
  const bool isCut = rest.empty() || rest == "\r";
  if (isCut && !(closes && atEnd)) return cut;
  if (!isCut && !rest.starts_with('\n') && !rest.starts_with(http::kCrlf)) return {Match::kNone};
  // The line ending after a nested part's last delimiter opens the form's next one, so it stays.
  const size_t end = input.size() - rest.size();
  return closes ? Match{Match::kClosing, start, end} : Match{Match::kNextPart, start, end + rest.find('\n') + 1};
}

MultipartParser::Match MultipartParser::findDelimiter(std::string_view input, bool atEnd) {
  const std::string_view whole = delimiter_;
  if (atStartOfLine_) {
    const Match match = matchAt(input, 0, whole.substr(2), atEnd);
    if (match.kind != Match::kNone) return match;
    atStartOfLine_ = false;
  }
  const std::string_view delimiter = whole.substr(hasCr_ && state_ == State::kContent ? 0 : 1);
  size_t from = 0;
  while (input.size() - from >= delimiter.size()) {
    const void* found = ::memmem(input.data() + from, input.size() - from, delimiter.data(), delimiter.size());
    if (found == nullptr) {
      from = input.size() - delimiter.size() + 1;
      break;
    }
    const size_t start = static_cast<const char*>(found) - input.data();
    if (const Match match = matchAt(input, start, delimiter, atEnd); match.kind != Match::kNone) return match;
    from = start + delimiter.size();
  }
  for (; (from = input.find(delimiter.front(), from)) != input.npos; ++from) {
    if (delimiter.starts_with(input.substr(from))) return {Match::kUndecided, from};
  }
  return {Match::kUndecided, input.size()};
}

bool MultipartParser::readToDelimiter(std::string_view& input, bool atEnd) {
  const Match match = findDelimiter(input, atEnd);
  const bool isFound = match.kind != Match::kUndecided;
  if (state_ == State::kContent) addContent(input.substr(0, match.start), isFound);
  if (match.kind == Match::kNextPart && state_ == State::kSkipping) hasCr_ = input[match.end - 2] == '\r';
  input.remove_prefix(isFound ? match.end : match.start);
  if (match.kind == Match::kNextPart) {
    state_ = State::kHeaders;
  } else if (match.kind == Match::kClosing) {
    state_ = outerDelimiter_.empty() ? State::kEpilogue : State::kSkipping;
    delimiter_ = std::exchange(outerDelimiter_, {});
    atStartOfLine_ = false;
  }
  return isFound;
}

bool MultipartParser::readHeaders(std::string_view& input) {
  const HttpPostDecoderConfig& config = entries().config();
  const std::string_view window = input.substr(0, config.maxPartHeaderSize);
  for (size_t lineFeed = 0; (lineFeed = window.find('\n', searched_)) != window.npos; searched_ = lineFeed + 1) {
    std::string_view lines = window.substr(0, lineFeed);
    if (lines.ends_with('\r')) lines.remove_suffix(1);
    if (!lines.empty() && !lines.ends_with('\n')) continue;
    // Nobody could then tell whether a CR before the next delimiter belongs to the content.
    if (!hasCr_ && window.substr(0, lineFeed + 1).find(http::kCrlf) != window.npos) {
      throw ErrorDataDecoderException("the form mixes LF and CRLF as its line endings");
    }
    input.remove_prefix(lineFeed + 1);
    searched_ = 0;
    beginPart(PartHeaders(lines, config.charset));
    return true;
  }
  searched_ = window.size();
  if (input.size() == window.size()) return false;
  throw TooLongFormFieldException("a part's headers are over the limit of " + std::to_string(config.maxPartHeaderSize) +
                                  " bytes that maxPartHeaderSize sets");
}

void MultipartParser::beginPart(PartHeaders&& part) {
  const bool isNested = !outerDelimiter_.empty();
  if (isNested) part.name = nestedName_;
  if (!part.name) throw ErrorDataDecoderException("a part has no Content-Disposition with a name");
  atStartOfLine_ = true;
  state_ = State::kContent;
  if (isNested || part.filename) {
    entries().beginFile(std::move(part));
  } else if (AsciiString::contentEqualsIgnoreCase(part.type.name, HttpHeaderValues::kMultipartMixed)) {
    entries().checkCount(++nestedCount_);
    outerDelimiter_ = std::exchange(delimiter_, delimiterFor(part.type.boundary));
    nestedName_ = std::move(*part.name);
    state_ = State::kSkipping;
  } else {
    entries().beginField(std::move(*part.name), part.type.charset, part.length);
  }
}

}  // namespace netty::internal
