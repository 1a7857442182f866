#include "netty_cpp/handler/reverse_proxy/internal/forwarded_heads.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/http_exceptions.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http2/http_conversion_util.h"

namespace netty::internal {
namespace {

using http::spells;
using Names = HttpHeaderNames;
using Status = HttpResponseStatus;

constexpr HttpHeaderName kForwardedFor("x-forwarded-for"), kForwardedProto("x-forwarded-proto");

// Calls `visit(std::string)` for each element of the header's lists, in lower case.
template <class Visitor>
void forEachElement(const HttpHeaders& headers, std::string_view name, Visitor visit) {
  for (const std::string& list : headers.getAllAsString(name)) {
    for (const absl::string_view element : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
      visit(absl::AsciiStrToLower(absl::StripAsciiWhitespace(element)));
    }
  }
}

// No peer has been told that the proxy takes another transfer coding, and HTTP/2 could not carry one.
bool hasOtherCoding(const HttpHeaders& headers) {
  if (!headers.contains(Names::kTransferEncoding)) return false;
  int32_t others = -1;
  forEachElement(headers, Names::kTransferEncoding,
                 [&](const std::string& coding) { others += coding == "chunked" ? 1 : 2; });
  return others > 0;
}

// An upstream trusts these to come from the proxy. CGI and its heirs take an underscore for a hyphen.
bool isOnlyTheProxys(std::string_view name) {
  if (spells(name, "forwarded")) return true;
  if (name.size() < 9 || (name.front() | 0x20) != 'x') return false;
  const auto is = [name](std::string_view wanted) {
    return std::ranges::equal(name, wanted, {}, [](char c) { return c == '_' ? '-' : AsciiString::toLowerCase(c); });
  };
  using Extension = HttpConversionUtil::ExtensionHeaderNames;
  return is(kForwardedFor) || is(kForwardedProto) || is("x-forwarded-host") || is("x-real-ip") ||
         is(Extension::kStreamId) || is(Extension::kScheme);
}

const Status& statusForMalformed(const Throwable& cause) {
  if (cause.is<TooLongHttpHeaderException>()) return Status::kRequestHeaderFieldsTooLarge;
  return cause.is<TooLongHttpLineException>() ? Status::kRequestUriTooLong : Status::kBadRequest;
}

// With one of these, an upstream that makes a URL from the Host header would get another host or path.
bool hasUrlDelimiter(std::string_view host) {
  return std::ranges::any_of(
      host, [](char c) { return c == ' ' || c == '\t' || c == '/' || c == '\\' || c == '?' || c == '#' || c == '@'; });
}

const Status* refusalOf(const HttpRequest& request, bool isAbsolute) {
  if (request.decoderResult().isFailure()) return &statusForMalformed(request.decoderResult().cause());
  if (request.method() == HttpMethod::kConnect || hasOtherCoding(request.headers())) return &Status::kNotImplemented;
  const std::string_view target = request.uri();
  if (!isAbsolute && !target.starts_with('/') && !(target == "*" && request.method() == HttpMethod::kOptions)) {
    return &Status::kBadRequest;
  }
  const auto host = request.headers().get(Names::kHost);
  const bool isBad = host ? hasUrlDelimiter(*host) : request.protocolVersion() != HttpVersion::kHttp10;
  return isBad ? &Status::kBadRequest : nullptr;
}

// RFC 9110, section 9.2.2.
bool isIdempotentMethod(const HttpMethod& method) {
  return method == HttpMethod::kGet || method == HttpMethod::kHead || method == HttpMethod::kPut ||
         method == HttpMethod::kDelete || method == HttpMethod::kOptions || method == HttpMethod::kTrace;
}

bool upgradesToWebSocket(const HttpHeaders& headers) {
  return headers.containsValue(Names::kUpgrade, HttpHeaderValues::kWebsocket, true);
}

void addWebSocketUpgrade(HttpHeaders& headers) {
  headers.add(Names::kConnection, HttpHeaderValues::kUpgrade).add(Names::kUpgrade, HttpHeaderValues::kWebsocket);
}

}  // namespace

HopByHop::HopByHop(const HttpHeaders& headers) {
  if (!headers.summary().hasConnectionOptions()) return;
  forEachElement(headers, Names::kConnection, [this](const std::string& name) {
    if (name != "host" && name != "content-length") namedByConnection_.insert(name);
  });
}

bool HopByHop::has(std::string_view name) const {
  if (spells(name, "connection") || spells(name, "keep-alive") || spells(name, "transfer-encoding") ||
      spells(name, "upgrade") || spells(name, "proxy-connection") || spells(name, "proxy-authorization") ||
      spells(name, "proxy-authenticate") || AsciiString::contentEqualsIgnoreCase(name, "te")) {
    return true;
  }
  return !namedByConnection_.empty() && namedByConnection_.contains(absl::AsciiStrToLower(std::string(name)));
}

HttpHeaders HopByHop::cleanTrailers(const HttpHeaders& trailers) const {
  HttpHeaders kept;
  trailers.forEach([&](HttpHeaders::Entry field) {
    if (!has(field.name) && !isOnlyTheProxys(field.name) && !spells(field.name, "host")) kept.append(field);
  });
  return kept;
}

ForwardedRequest::ForwardedRequest(const HttpRequest& request, const ClientOrigin& origin)
    : isHttp10(request.protocolVersion() == HttpVersion::kHttp10), keepsAlive(HttpUtil::isKeepAlive(request)) {
  const std::optional<AbsoluteUri> absolute =
      request.uri().view().starts_with('/') ? std::nullopt : AbsoluteUri::tryParse(request.uri());
  refusal = refusalOf(request, absolute && !absolute->authority.empty() && !hasUrlDelimiter(absolute->authority));
  if (refusal != nullptr) return;

  const HttpHeaders& from = request.headers();
  const HttpMethod& method = request.method();
  const bool hasLength = HttpUtil::isContentLengthSet(request);
  // Over HTTP/2 a request may have both a length and trailers, which HTTP/1.1 can carry only after chunks.
  const bool endsLater = origin.isHttp2 && !request.is<FullHttpRequest>();
  const bool isChunked = HttpUtil::isTransferEncodingChunked(request) || (endsLater && from.contains(Names::kTrailer));
  hasBody = isChunked || endsLater || (hasLength && HttpUtil::getContentLength(request) > 0);
  hopByHop = HopByHop(from);
  isIdempotent = isIdempotentMethod(method);
  lacksContinue = awaitsContinue = hasBody && HttpUtil::is100ContinueExpected(request);
  lacksHost = !absolute && !from.contains(Names::kHost);
  asksForWebSocket = upgradesToWebSocket(from) && method == HttpMethod::kGet && !hasBody && !isHttp10 &&
                     from.containsValue(Names::kConnection, HttpHeaderValues::kUpgrade, true);

  AsciiString target(absolute ? std::string_view(absolute->target()) : request.uri().view());
  if (hasBody) {
    head = make<DefaultHttpRequest>(HttpVersion::kHttp11, method, std::move(target));
  } else {
    head = make<DefaultFullHttpRequest>(HttpVersion::kHttp11, method, std::move(target), Unpooled::emptyBuffer());
  }
  HttpHeaders& to = head->headers();
  if (absolute) to.add(Names::kHost, absolute->authority);
  from.forEach([&](HttpHeaders::Entry field) {
    const bool isReplaced = (absolute && spells(field.name, "host")) ||
                            (isChunked && spells(field.name, "content-length")) ||
                            (isHttp10 && spells(field.name, "expect"));
    if (!isReplaced && !hopByHop.has(field.name) && !isOnlyTheProxys(field.name)) to.append(field);
  });
  if (isChunked) {
    to.add(Names::kTransferEncoding, HttpHeaderValues::kChunked);
  } else if (!hasLength &&
             (method == HttpMethod::kPost || method == HttpMethod::kPut || method == HttpMethod::kPatch)) {
    to.addInt(Names::kContentLength, 0);
  }
  if (asksForWebSocket) addWebSocketUpgrade(to);
  if (!origin.address.empty()) to.add(kForwardedFor, origin.address);
  to.add(kForwardedProto, origin.isSecure ? "https" : "http");
}

bool isForwardable(const HttpResponse& response, const ForwardedRequest& request) {
  if (response.status() != Status::kSwitchingProtocols) return !hasOtherCoding(response.headers());
  return request.asksForWebSocket && response.headers().getAll(Names::kUpgrade).size() == 1 &&
         response.headers().contains(Names::kUpgrade, HttpHeaderValues::kWebsocket, true);
}

bool rewriteResponse(HttpResponse& response, const HopByHop& hopByHop, const ForwardedRequest& request) {
  HttpHeaders to;
  response.headers().forEach([&](HttpHeaders::Entry field) {
    if (!hopByHop.has(field.name)) to.append(field);
  });
  const Status& status = response.status();
  const bool lacksLength = !status.isContentAlwaysEmpty() && !to.contains(Names::kContentLength);
  if (status == Status::kSwitchingProtocols) addWebSocketUpgrade(to);
  if (lacksLength && !request.isHttp10) to.add(Names::kTransferEncoding, HttpHeaderValues::kChunked);
  if (request.isHttp10) {
    to.add(Names::kConnection, request.keepsAlive && !lacksLength ? HttpHeaderValues::kKeepAlive : "close");
  }
  response.headers() = std::move(to);
  response.setProtocolVersion(HttpVersion::kHttp11);
  return lacksLength && request.isHttp10;
}

}  // namespace netty::internal
