#include "netty_cpp/handler/codec/http2/internal/http2_message_check.h"

#include <nghttp2/nghttp2.h>

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/http/http_header_name.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/http2/internal/http2_fields.h"
#include "netty_cpp/handler/codec/http2/internal/nghttp2_session.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty::internal {
namespace {

constexpr uint8_t kMethod = 1, kScheme = 2, kAuthority = 4, kPath = 8, kProtocol = 16, kStatus = 32, kHost = 64,
                  kLength = 128;

bool isScheme(std::string_view text) {
  const auto isLetter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto isAllowed = [&](char c) { return isLetter(c) || http::isDigit(c) || c == '+' || c == '-' || c == '.'; };
  return !text.empty() && isLetter(text.front()) && std::ranges::all_of(text, isAllowed);
}

// Section 8.3.1 forbids the user's name, which nghttp2's function allows.
bool isAuthority(std::string_view text) {
  return !text.empty() && nghttp2_check_authority(bytesOf(text), text.size()) != 0 && text.find('@') == text.npos;
}

}  // namespace

Http2InboundMessage::Method Http2InboundMessage::methodOf(std::string_view name) {
  if (name == "HEAD") return Method::kHead;
  if (name == "CONNECT") return Method::kConnect;
  return name == "OPTIONS" ? Method::kOptions : Method::kOther;
}

void Http2InboundMessage::noteRequest(const Http2Headers& request) {
  if (const AsciiString* name = findField(request, ":method")) method_ = methodOf(*name);
}

std::string Http2InboundMessage::checkData(int64_t size, bool endStream) {
  if (!hasHead_) return "DATA came before the headers of the response";
  if (bytesLeft_ < 0) return {};
  if (size > bytesLeft_) return "the body is longer than its content-length, status or method allows";
  bytesLeft_ -= size;
  if (!endStream || bytesLeft_ == 0) return {};
  return fmt::format("the body is {} bytes shorter than its content-length", bytesLeft_);
}

Http2BlockCheck::Http2BlockCheck(const Http2InboundMessage& message, bool isServer, bool allowsProtocol)
    : message_(message), kind_(isServer ? Kind::kRequest : Kind::kResponse), allowsProtocol_(allowsProtocol) {
  if (message.hasHead_) kind_ = Kind::kTrailers;
}

bool Http2BlockCheck::refuse(std::string_view name, std::string_view problem) {
  if (fault_.empty()) fault_ = fmt::format("the header {} {}", http::excerpt(name), problem);
  return false;
}

bool Http2BlockCheck::markOnce(uint8_t field, std::string_view name) {
  return (std::exchange(seen_, seen_ | field) & field) == 0 || refuse(name, "comes twice");
}

bool Http2BlockCheck::add(std::string_view name, bool isStaticName, std::string_view& value) {
  if (name.starts_with(':')) return addPseudoHeader(name, value);
  hasRegularField_ = true;
  if (!isStaticName && nghttp2_check_header_name(bytesOf(name), name.size()) == 0) {
    return refuse(name, "has a name that is not a token in lower case");
  }
  // Section 8.2.1 forbids these blanks, but proxies leave them in, and in HTTP/1 they mean nothing.
  value = http::trim(value);
  if (!http::isFieldText(value)) return refuse(name, "has a control character in its value");
  if (Http2Headers::isConnectionSpecific(name, value)) return refuse(name, "is forbidden in HTTP/2");
  if (kind_ != Kind::kTrailers && name == "content-length") return addLength(value);
  if (kind_ == Kind::kRequest && name == "host") {
    return markOnce(kHost, name) && (isAuthority(value) || refuse(name, "has an invalid value"));
  }
  return true;
}

bool Http2BlockCheck::addPseudoHeader(std::string_view name, std::string_view value) {
  if (kind_ == Kind::kTrailers) return refuse(name, "is among the trailers");
  if (hasRegularField_) return refuse(name, "comes after a regular header");
  const bool isRequest = kind_ == Kind::kRequest;
  uint8_t field = 0;
  bool isValid = false;
  if (!isRequest && name == ":status") {
    field = kStatus;
    status_ = value.size() == 3 ? static_cast<int32_t>(http::parseUnsigned(value).value_or(0)) : 0;
    isValid = status_ >= 100 && status_ != 101;
  } else if (isRequest && name == ":method") {
    field = kMethod;
    message_.method_ = Http2InboundMessage::methodOf(value);
    isValid = http::isToken(value);
  } else if (isRequest && name == ":scheme") {
    field = kScheme;
    hasHttpScheme_ = http::spells(value, "https") || http::spells(value, "http");
    isValid = isScheme(value);
  } else if (isRequest && name == ":authority") {
    field = kAuthority;
    isValid = isAuthority(value);
  } else if (isRequest && name == ":path") {
    field = kPath;
    isValid = !value.empty() && http::isTargetText(value);
    if (value == "*" || value.starts_with('/')) pathStart_ = value.front();
  } else if (isRequest && allowsProtocol_ && name == ":protocol") {
    field = kProtocol;
    isValid = !value.empty() && http::isTargetText(value);
  } else {
    return refuse(name, isRequest ? "has no place in a request" : "has no place in a response");
  }
  return markOnce(field, name) && (isValid || refuse(name, "has an invalid value"));
}

bool Http2BlockCheck::addLength(std::string_view value) {
  // RFC 9110, section 9.3.6, has a client ignore the length of a tunnel.
  if (message_.method_ == Http2InboundMessage::Method::kConnect && status_ / 100 == 2) return false;
  length_ = http::parseUnsigned(value).value_or(-1);
  return markOnce(kLength, "content-length") && (length_ >= 0 || refuse("content-length", "is not a number"));
}

std::string Http2BlockCheck::finishRequest() {
  using Method = Http2InboundMessage::Method;
  const auto has = [this](uint8_t fields) { return (seen_ & fields) != 0; };
  if (!has(kMethod)) return "the request has no :method";
  const bool isConnect = message_.method_ == Method::kConnect;
  if (isConnect && !has(kAuthority)) return "CONNECT has no :authority";
  if (isConnect && !has(kProtocol)) {
    length_ = -1;
    return has(kScheme | kPath) ? "CONNECT has a :scheme or a :path" : "";
  }
  if (!isConnect && has(kProtocol)) return "only CONNECT may have a :protocol";
  if (!has(kScheme)) return "the request has no :scheme";
  if (!has(kPath)) return "the request has no :path";
  if (!has(kAuthority | kHost)) return "the request has neither :authority nor host";
  const bool isPathValid = pathStart_ == '/' || (pathStart_ == '*' && message_.method_ == Method::kOptions);
  if (hasHttpScheme_ && !isPathValid) return "the :path does not start with a slash";
  return {};
}

std::string Http2BlockCheck::finish(bool endStream) {
  if (fault_.empty() && kind_ == Kind::kRequest) fault_ = finishRequest();
  if (!fault_.empty()) return std::move(fault_);
  if (kind_ == Kind::kTrailers) return endStream ? message_.checkData(0, true) : "the trailers do not end the stream";
  if (kind_ == Kind::kResponse) {
    if ((seen_ & kStatus) == 0) return "the response has no :status";
    if (status_ < 200) return endStream ? "an interim response ends the stream" : "";
    const bool isTunnel = message_.method_ == Http2InboundMessage::Method::kConnect && status_ < 300;
    if (message_.method_ == Http2InboundMessage::Method::kHead || (status_ == 204 && !isTunnel) || status_ == 304) {
      length_ = 0;
    }
  }
  message_.hasHead_ = true;
  message_.bytesLeft_ = length_;
  return message_.checkData(0, endStream);
}

}  // namespace netty::internal
