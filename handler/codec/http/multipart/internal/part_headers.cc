#include "netty_cpp/handler/codec/http/multipart/internal/part_headers.h"

#include <utility>

#include "absl/strings/str_replace.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/multipart/multipart_exceptions.h"

namespace netty::internal {

using namespace http;

namespace {

// The first of each is the one that is written.
constexpr std::pair<std::string_view, Charset> kCharsets[] = {
    {"UTF-8", Charset::kUtf8},   {"ISO-8859-1", Charset::kIso88591}, {"US-ASCII", Charset::kUsAscii},
    {"UTF-16", Charset::kUtf16}, {"UTF-16BE", Charset::kUtf16Be},    {"UTF-16LE", Charset::kUtf16Le},
    {"utf8", Charset::kUtf8},    {"latin1", Charset::kIso88591}};
constexpr std::string_view kEscapedBackslash = "%5C";

bool isSpelled(std::string_view text, std::string_view word) {
  return AsciiString::contentEqualsIgnoreCase(text, word);
}

// Whether this could follow a parameter: nothing, or another parameter that does not have half of a pair of quotes.
bool followsParameter(std::string_view rest) {
  rest = skipBlanks(rest);
  if (!rest.starts_with(';')) return rest.empty();
  rest = skipBlanks(rest.substr(1));
  if (rest.empty()) return true;
  rest = skipBlanks(rest.substr(tokenLength(rest)));
  if (!rest.starts_with('=')) return false;
  rest = skipBlanks(rest.substr(1));
  if (rest.starts_with('"')) return rest.find('"', 1) != rest.npos;
  const size_t end = rest.find_first_of("\";");
  return end == rest.npos || rest[end] == ';';
}

// Browsers leave a backslash as it is, even at the end of a name or in a Windows path, and older libraries escape a
// quote with one. So a quote after a backslash ends the string only where the header goes on as it would after a
// string. Only a string with an escaped quote is taken to have escaped backslashes.
std::string takeQuotedString(std::string_view& rest) {
  size_t end = rest.find('"', 1);
  bool hasEscapes = false;
  while (end != rest.npos && rest[end - 1] == '\\' && !followsParameter(rest.substr(end + 1))) {
    hasEscapes = true;
    end = rest.find('"', end + 1);
  }
  if (end == rest.npos) throw ErrorDataDecoderException(excerpt(rest) + " has no closing quote");
  std::string value(rest.substr(1, end - 1));
  rest = skipBlanks(rest.substr(end + 1));
  if (!rest.empty() && !rest.starts_with(';'))
    throw ErrorDataDecoderException(excerpt(rest) + " follows a closing quote");
  if (hasEscapes) absl::StrReplaceAll({{"\\\"", "\""}, {"\\\\", "\\"}}, &value);
  return value;
}

// Calls `slotFor(name)` for each parameter of a header, and puts the value where that points, unless it is null.
template <class SlotFor>
void readParameters(std::string_view rest, SlotFor slotFor) {
  while (!rest.empty()) {
    const size_t end = std::ranges::find_if(rest, [](char c) { return c == '=' || c == ';'; }) - rest.begin();
    const std::string_view name = trim(rest.substr(0, end));
    const bool hasValue = end < rest.size() && rest[end] == '=';
    rest = skipBlanks(rest.substr(std::min(end + 1, rest.size())));
    if (!hasValue) continue;
    std::string value = rest.starts_with('"') ? takeQuotedString(rest) : std::string(takeElement(rest, ';'));
    std::optional<std::string>* slot = slotFor(name);
    if (slot == nullptr) continue;
    // Readers disagree on which of two counts.
    if (slot->has_value() && **slot != value)
      throw ErrorDataDecoderException("the parameter " + excerpt(name) + " is repeated");
    *slot = std::move(value);
  }
}

// Undoes what browsers and quoteName() do.
std::string plainName(std::string name, Charset charset) {
  if (name.find('%') != name.npos) {
    absl::StrReplaceAll({{"%22", "\""}, {"%0D", "\r"}, {"%0A", "\n"}}, &name);
    if (name.ends_with(kEscapedBackslash)) name.replace(name.size() - kEscapedBackslash.size(), name.npos, "\\");
  }
  return CharsetUtil::decode(name, charsetOfNames(charset));
}

// RFC 8187's "charset'language'text". Nothing if it is malformed.
std::optional<std::string> extendedName(std::string_view value) {
  if (std::ranges::count(value, '\'') < 2) return std::nullopt;
  const std::optional<Charset> charset = charsetNamed(takeElement(value, '\''));
  takeElement(value, '\'');
  std::string bytes;
  try {
    appendPercentDecoded(bytes, value, '+');
  } catch (const IllegalArgumentException&) {
    return std::nullopt;
  }
  return charset ? std::optional(CharsetUtil::decode(bytes, *charset)) : std::nullopt;
}

void readDisposition(std::string_view value, Charset charset, PartHeaders& part) {
  std::optional<std::string> extended;
  takeElement(value, ';');
  readParameters(value, [&](std::string_view name) {
    return isSpelled(name, HttpHeaderValues::kName)       ? &part.name
           : isSpelled(name, HttpHeaderValues::kFilename) ? &part.filename
           : isSpelled(name, "filename*")                 ? &extended
                                                          : nullptr;
  });
  if (part.name) part.name = plainName(std::move(*part.name), charset);
  if (std::optional<std::string> filename = extended ? extendedName(*extended) : std::nullopt) {
    part.filename = std::move(filename);
  } else if (part.filename) {
    part.filename = plainName(std::move(*part.filename), charset);
  } else if (extended) {
    throw ErrorDataDecoderException("filename* " + excerpt(*extended) +
                                    " is not CHARSET'LANGUAGE'TEXT in a known charset");
  }
}

// The other encodings change the content, and RFC 7578 forbids them.
std::string_view checkedTransferEncoding(std::string_view value) {
  for (const std::string_view known : {"binary", "8bit", "7bit"}) {
    if (isSpelled(value, known)) return known;
  }
  throw ErrorDataDecoderException("the Content-Transfer-Encoding " + excerpt(value) + " is not supported");
}

std::string_view takePartLine(std::string_view& lines) {
  const std::string_view line = lines.substr(0, lines.find('\n'));
  lines.remove_prefix(line.size() + 1);
  return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

}  // namespace

std::optional<Charset> charsetNamed(std::string_view name) {
  for (const auto& [known, charset] : kCharsets) {
    if (isSpelled(name, known)) return charset;
  }
  return std::nullopt;
}

std::string_view nameOfCharset(Charset charset) {
  return std::ranges::find_if(kCharsets, [charset](const auto& each) { return each.second == charset; })->first;
}

// These are the HTML standard's escapes. A backslash at the end would also hide the closing quote from many readers.
std::string quoteName(std::string_view name) {
  std::string text = absl::StrReplaceAll({name.data(), name.size()}, {{"\"", "%22"}, {"\r", "%0D"}, {"\n", "%0A"}});
  if (text.ends_with('\\')) text.replace(text.size() - 1, 1, kEscapedBackslash);
  return '"' + text + '"';
}

ContentType::ContentType(std::string_view value) : name(takeElement(value, ';')) {
  std::optional<std::string> namedCharset, namedBoundary;
  readParameters(value, [&](std::string_view parameter) {
    return isSpelled(parameter, HttpHeaderValues::kCharset)    ? &namedCharset
           : isSpelled(parameter, HttpHeaderValues::kBoundary) ? &namedBoundary
                                                               : nullptr;
  });
  charset = std::move(namedCharset).value_or("");
  boundary = std::move(namedBoundary).value_or("");
}

PartHeaders::PartHeaders(std::string_view lines, Charset charset) {
  bool hasDisposition = false;
  for (std::string unfolded; !lines.empty();) {
    std::string_view line = takePartLine(lines);
    if (!lines.empty() && isBlank(lines.front())) {
      unfolded = line;
      while (!lines.empty() && isBlank(lines.front())) unfolded += takePartLine(lines);
      line = unfolded;
    }
    const size_t colon = line.find(':');
    if (colon == line.npos) throw ErrorDataDecoderException("a part's header has no colon: " + excerpt(line));
    const std::string_view header = trim(line.substr(0, colon)), value = trim(line.substr(colon + 1));
    if (isSpelled(header, HttpHeaderNames::kContentDisposition)) {
      if (std::exchange(hasDisposition, true)) throw ErrorDataDecoderException("a part has two Content-Dispositions");
      readDisposition(value, charset, *this);
    } else if (isSpelled(header, HttpHeaderNames::kContentType)) {
      if (!isFieldText(value)) throw ErrorDataDecoderException("a part's Content-Type has a control character");
      type = ContentType(value);
    } else if (isSpelled(header, HttpHeaderNames::kContentTransferEncoding)) {
      transferEncoding = checkedTransferEncoding(value);
    } else if (isSpelled(header, HttpHeaderNames::kContentLength)) {
      length = parseUnsigned(value).value_or(0);
    }
  }
}

}  // namespace netty::internal
