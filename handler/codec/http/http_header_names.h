// Common header names, in lower case as HTTP/2 needs them.
#pragma once

#include <string_view>

namespace netty {

struct HttpHeaderNames {
  static constexpr std::string_view kAccept = "accept";
  static constexpr std::string_view kAcceptCharset = "accept-charset";
  static constexpr std::string_view kAcceptEncoding = "accept-encoding";
  static constexpr std::string_view kAcceptLanguage = "accept-language";
  static constexpr std::string_view kAcceptPatch = "accept-patch";
  static constexpr std::string_view kAcceptRanges = "accept-ranges";
  static constexpr std::string_view kAccessControlAllowCredentials = "access-control-allow-credentials";
  static constexpr std::string_view kAccessControlAllowHeaders = "access-control-allow-headers";
  static constexpr std::string_view kAccessControlAllowMethods = "access-control-allow-methods";
  static constexpr std::string_view kAccessControlAllowOrigin = "access-control-allow-origin";
  static constexpr std::string_view kAccessControlExposeHeaders = "access-control-expose-headers";
  static constexpr std::string_view kAccessControlMaxAge = "access-control-max-age";
  static constexpr std::string_view kAccessControlRequestHeaders = "access-control-request-headers";
  static constexpr std::string_view kAccessControlRequestMethod = "access-control-request-method";
  static constexpr std::string_view kAge = "age";
  static constexpr std::string_view kAllow = "allow";
  static constexpr std::string_view kAltSvc = "alt-svc";
  static constexpr std::string_view kAuthorization = "authorization";
  static constexpr std::string_view kCacheControl = "cache-control";
  static constexpr std::string_view kConnection = "connection";
  static constexpr std::string_view kContentDisposition = "content-disposition";
  static constexpr std::string_view kContentEncoding = "content-encoding";
  static constexpr std::string_view kContentLanguage = "content-language";
  static constexpr std::string_view kContentLength = "content-length";
  static constexpr std::string_view kContentLocation = "content-location";
  static constexpr std::string_view kContentRange = "content-range";
  static constexpr std::string_view kContentSecurityPolicy = "content-security-policy";
  static constexpr std::string_view kContentType = "content-type";
  static constexpr std::string_view kCookie = "cookie";
  static constexpr std::string_view kDate = "date";
  static constexpr std::string_view kEtag = "etag";
  static constexpr std::string_view kExpect = "expect";
  static constexpr std::string_view kExpires = "expires";
  static constexpr std::string_view kFrom = "from";
  static constexpr std::string_view kHost = "host";
  static constexpr std::string_view kIfMatch = "if-match";
  static constexpr std::string_view kIfModifiedSince = "if-modified-since";
  static constexpr std::string_view kIfNoneMatch = "if-none-match";
  static constexpr std::string_view kIfRange = "if-range";
  static constexpr std::string_view kIfUnmodifiedSince = "if-unmodified-since";
  static constexpr std::string_view kKeepAlive = "keep-alive";
  static constexpr std::string_view kLastModified = "last-modified";
  static constexpr std::string_view kLocation = "location";
  static constexpr std::string_view kMaxForwards = "max-forwards";
  static constexpr std::string_view kOrigin = "origin";
  static constexpr std::string_view kPragma = "pragma";
  static constexpr std::string_view kProxyAuthenticate = "proxy-authenticate";
  static constexpr std::string_view kProxyAuthorization = "proxy-authorization";
  static constexpr std::string_view kProxyConnection = "proxy-connection";
  static constexpr std::string_view kRange = "range";
  static constexpr std::string_view kReferer = "referer";
  static constexpr std::string_view kRetryAfter = "retry-after";
  static constexpr std::string_view kSecWebsocketAccept = "sec-websocket-accept";
  static constexpr std::string_view kSecWebsocketExtensions = "sec-websocket-extensions";
  static constexpr std::string_view kSecWebsocketKey = "sec-websocket-key";
  static constexpr std::string_view kSecWebsocketProtocol = "sec-websocket-protocol";
  static constexpr std::string_view kSecWebsocketVersion = "sec-websocket-version";
  static constexpr std::string_view kServer = "server";
  static constexpr std::string_view kSetCookie = "set-cookie";
  static constexpr std::string_view kTe = "te";
  static constexpr std::string_view kTrailer = "trailer";
  static constexpr std::string_view kTransferEncoding = "transfer-encoding";
  static constexpr std::string_view kUpgrade = "upgrade";
  static constexpr std::string_view kUserAgent = "user-agent";
  static constexpr std::string_view kVary = "vary";
  static constexpr std::string_view kVia = "via";
  static constexpr std::string_view kWarning = "warning";
  static constexpr std::string_view kWwwAuthenticate = "www-authenticate";
  static constexpr std::string_view kXFrameOptions = "x-frame-options";
  static constexpr std::string_view kXRequestedWith = "x-requested-with";
};

}  // namespace netty
