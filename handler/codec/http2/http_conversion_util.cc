#include "netty_cpp/handler/codec/http2/http_conversion_util.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <string>

#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/http2/internal/http2_fields.h"
#include "netty_cpp/handler/codec/http2/internal/http2_stream_messages.h"

namespace netty {
namespace {

using Extension = HttpConversionUtil::ExtensionHeaderNames;

bool isExtension(std::string_view name) {
  return (name.starts_with('x') || name.starts_with('X')) &&
         (AsciiString::contentEqualsIgnoreCase(name, Extension::kStreamId) ||
          AsciiString::contentEqualsIgnoreCase(name, Extension::kScheme) ||
          AsciiString::contentEqualsIgnoreCase(name, Extension::kProtocol));
}

template <class T>
Ref<T> headOf(int32_t streamId, const Http2Headers& headers) {
  constexpr bool kIsRequest = std::derived_from<T, HttpRequest>;
  const Ref<HttpMessage> head =
      internal::httpHeadOf(headers, kIsRequest, std::derived_from<T, FullHttpMessage>, streamId);
  if (!head) throw IllegalArgumentException(kIsRequest ? "a request needs a :method" : "a response needs a :status");
  return head.cast<T>();
}

void addRequestLine(const HttpRequest& request, std::string_view defaultScheme, Http2Headers& to) {
  to.method(request.method().asciiName());
  std::string_view target = request.uri();
  if (request.method() == HttpMethod::kConnect) {
    const std::optional<AsciiString> protocol = request.headers().get(Extension::kProtocol);
    if (!protocol) return void(to.authority(target));
    to.protocol(*protocol);
  }
  if (const std::optional<AbsoluteUri> uri = AbsoluteUri::tryParse(target)) {
    to.scheme(uri->scheme).authority(uri->authority).path(uri->target());
    return;
  }
  const std::optional<AsciiString> host = request.headers().get(HttpHeaderNames::kHost);
  if (!host) throw IllegalArgumentException("a request needs a Host header, or a URI with a host");
  to.scheme(request.headers().get(Extension::kScheme, defaultScheme)).authority(*host);
  target = target.substr(0, target.find('#'));
  to.path(target.empty() || target.starts_with('?') ? "/" + std::string(target) : std::string(target));
}

// A field for each cookie lets HPACK index those that do not change (RFC 9113, section 8.2.3). The peer joins the
// fields with "; ", so a value is cut only where that restores it.
void addCookies(std::string_view list, Http2Headers& to) {
  const auto add = [&](std::string_view text) { to.append({.name = "cookie", .value = text, .nameLasts = true}); };
  for (size_t at = list.find(';'); at != list.npos; at = list.find(';', at + 1)) {
    const bool isClean = at > 0 && at + 2 < list.size() && list[at + 1] == ' ' &&
                         !internal::http::isBlank(list[at - 1]) && !internal::http::isBlank(list[at + 2]);
    if (!isClean) return add(list);
  }
  do {
    add(internal::http::takeElement(list, ';'));
  } while (!list.empty());
}

// Transfer-Encoding is left out, so the peer would take a body that is still coded for the plain one.
void checkTransferCodings(const HttpHeaders& headers) {
  if (!headers.contains(HttpHeaderNames::kTransferEncoding)) return;
  for (const AsciiString& value : headers.getAll(HttpHeaderNames::kTransferEncoding)) {
    for (std::string_view list = value; !list.empty();) {
      const std::string_view coding = internal::http::takeElement(list);
      if (!coding.empty() && !AsciiString::contentEqualsIgnoreCase(coding, HttpHeaderValues::kChunked) &&
          !AsciiString::contentEqualsIgnoreCase(coding, HttpHeaderValues::kIdentity)) {
        throw IllegalArgumentException("HTTP/2 cannot carry the transfer coding " + internal::http::excerpt(coding) +
                                       ", so the body must be decoded first");
      }
    }
  }
}

// HttpHeaders has checked the characters already.
void addRegularHeader(const HttpHeaders& from, std::string_view name, std::string_view value, Http2Headers& to) {
  using internal::http::spells;
  if (name.size() == 2 && AsciiString::contentEqualsIgnoreCase(name, "te")) {
    if (from.containsValue(name, "trailers", true)) to.set(name, "trailers");
  } else if (from.containsValue(HttpHeaderNames::kConnection, name, true)) {
    return;
  } else if (spells(name, "content-length")) {
    to.append({.name = HttpHeaderNames::kContentLength, .value = value, .nameLasts = true});
  } else if (spells(name, "content-type")) {
    to.append({.name = HttpHeaderNames::kContentType, .value = value, .nameLasts = true});
  } else if (spells(name, "cookie")) {
    addCookies(value, to);
  } else if (!Http2Headers::isConnectionSpecific(name, value) && !isExtension(name) && !spells(name, "host")) {
    internal::hasCapitals(name) ? to.append({internal::lowerCaseOf(name), value}) : to.append({name, value});
  }
}

void addRegularHeaders(const HttpHeaders& from, Http2Headers& to) {
  from.forEach([&](HttpHeaders::Entry entry) { addRegularHeader(from, entry.name, entry.value, to); });
}

}  // namespace

Http2Headers HttpConversionUtil::toHttp2Headers(const HttpMessage& message, std::string_view defaultScheme) {
  Http2Headers headers;
  if (const auto* request = message.as<HttpRequest>()) addRequestLine(*request, defaultScheme, headers);
  const auto* response = message.as<HttpResponse>();
  if (response != nullptr) {
    if (response->status() == HttpResponseStatus::kSwitchingProtocols) {
      throw IllegalArgumentException("HTTP/2 cannot switch protocols");
    }
    char digits[16];
    const char* end = std::to_chars(digits, std::end(digits), response->status().code()).ptr;
    headers.append({.name = ":status", .value = {digits, end}, .nameLasts = true});
  }
  if (response == nullptr || !response->status().isContentAlwaysEmpty()) checkTransferCodings(message.headers());
  addRegularHeaders(message.headers(), headers);
  // RFC 9110, section 8.6, forbids these lengths, and clients on nghttp2 refuse the response for them.
  if (response != nullptr && (response->status().isInterim() || response->status() == HttpResponseStatus::kNoContent)) {
    headers.remove(HttpHeaderNames::kContentLength);
  }
  return headers;
}

Http2Headers HttpConversionUtil::toHttp2Headers(const HttpHeaders& headers) {
  Http2Headers converted;
  addRegularHeaders(headers, converted);
  return converted;
}

// Http2Headers has checked the characters already.
void HttpConversionUtil::addHttp2ToHttpHeaders(const Http2Headers& from, HttpHeaders& to) {
  const internal::PseudoHeaders pseudo(from);
  if (pseudo.authority != nullptr) to.append({HttpHeaderNames::kHost, *pseudo.authority});
  std::string cookies;
  for (const auto& [name, value] : pseudo.regularFields) {
    if (name == "cookie") {
      cookies.append(cookies.empty() ? "" : "; ").append(value);
    } else if (!isExtension(name) && !(pseudo.authority != nullptr && name == "host")) {
      to.append({name, value});
    }
  }
  if (!cookies.empty()) to.add(HttpHeaderNames::kCookie, cookies);
  if (pseudo.scheme != nullptr) to.append({Extension::kScheme, *pseudo.scheme});
  if (pseudo.protocol != nullptr) to.append({Extension::kProtocol, *pseudo.protocol});
}

Ref<HttpRequest> HttpConversionUtil::toHttpRequest(int32_t streamId, const Http2Headers& headers) {
  return headOf<HttpRequest>(streamId, headers);
}

Ref<HttpResponse> HttpConversionUtil::toHttpResponse(int32_t streamId, const Http2Headers& headers) {
  return headOf<HttpResponse>(streamId, headers);
}

Ref<FullHttpRequest> HttpConversionUtil::toFullHttpRequest(int32_t streamId, const Http2Headers& headers,
                                                           ByteBuf content) {
  Ref<FullHttpRequest> request = headOf<FullHttpRequest>(streamId, headers);
  request->content() = std::move(content);
  return request;
}

Ref<FullHttpResponse> HttpConversionUtil::toFullHttpResponse(int32_t streamId, const Http2Headers& headers,
                                                             ByteBuf content) {
  Ref<FullHttpResponse> response = headOf<FullHttpResponse>(streamId, headers);
  response->content() = std::move(content);
  return response;
}

HttpResponseStatus HttpConversionUtil::parseStatus(std::string_view status) {
  const int64_t code = status.size() == 3 ? internal::http::parseUnsigned(status).value_or(0) : 0;
  if (code < 100) throw IllegalArgumentException(internal::http::excerpt(status) + " is not a status");
  return HttpResponseStatus::valueOf(static_cast<int32_t>(code));
}

}  // namespace netty
