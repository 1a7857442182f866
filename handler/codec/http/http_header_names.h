// Common header names, in lower case as HTTP/2 needs them.
#pragma once

#include "netty_cpp/handler/codec/http/http_header_name.h"

namespace netty {

struct HttpHeaderNames {
  static constexpr HttpHeaderName kAccept{"accept"};
  static constexpr HttpHeaderName kAcceptCharset{"accept-charset"};
  static constexpr HttpHeaderName kAcceptEncoding{"accept-encoding"};
  static constexpr HttpHeaderName kAcceptLanguage{"accept-language"};
  static constexpr HttpHeaderName kAcceptPatch{"accept-patch"};
  static constexpr HttpHeaderName kAcceptRanges{"accept-ranges"};
  static constexpr HttpHeaderName kAccessControlAllowCredentials{"access-control-allow-credentials"};
  static constexpr HttpHeaderName kAccessControlAllowHeaders{"access-control-allow-headers"};
  static constexpr HttpHeaderName kAccessControlAllowMethods{"access-control-allow-methods"};
  static constexpr HttpHeaderName kAccessControlAllowOrigin{"access-control-allow-origin"};
  static constexpr HttpHeaderName kAccessControlAllowPrivateNetwork{"access-control-allow-private-network"};
  static constexpr HttpHeaderName kAccessControlExposeHeaders{"access-control-expose-headers"};
  static constexpr HttpHeaderName kAccessControlMaxAge{"access-control-max-age"};
  static constexpr HttpHeaderName kAccessControlRequestHeaders{"access-control-request-headers"};
  static constexpr HttpHeaderName kAccessControlRequestMethod{"access-control-request-method"};
  static constexpr HttpHeaderName kAccessControlRequestPrivateNetwork{"access-control-request-private-network"};
  static constexpr HttpHeaderName kAge{"age"};
  static constexpr HttpHeaderName kAllow{"allow"};
  static constexpr HttpHeaderName kAltSvc{"alt-svc"};
  static constexpr HttpHeaderName kAuthorization{"authorization"};
  static constexpr HttpHeaderName kCacheControl{"cache-control"};
  static constexpr HttpHeaderName kConnection{"connection"};
  static constexpr HttpHeaderName kContentDisposition{"content-disposition"};
  static constexpr HttpHeaderName kContentEncoding{"content-encoding"};
  static constexpr HttpHeaderName kContentLanguage{"content-language"};
  static constexpr HttpHeaderName kContentLength{"content-length"};
  static constexpr HttpHeaderName kContentLocation{"content-location"};
  static constexpr HttpHeaderName kContentRange{"content-range"};
  static constexpr HttpHeaderName kContentSecurityPolicy{"content-security-policy"};
  static constexpr HttpHeaderName kContentTransferEncoding{"content-transfer-encoding"};
  static constexpr HttpHeaderName kContentType{"content-type"};
  static constexpr HttpHeaderName kCookie{"cookie"};
  static constexpr HttpHeaderName kDate{"date"};
  static constexpr HttpHeaderName kEtag{"etag"};
  static constexpr HttpHeaderName kExpect{"expect"};
  static constexpr HttpHeaderName kExpires{"expires"};
  static constexpr HttpHeaderName kFrom{"from"};
  static constexpr HttpHeaderName kHost{"host"};
  static constexpr HttpHeaderName kIfMatch{"if-match"};
  static constexpr HttpHeaderName kIfModifiedSince{"if-modified-since"};
  static constexpr HttpHeaderName kIfNoneMatch{"if-none-match"};
  static constexpr HttpHeaderName kIfRange{"if-range"};
  static constexpr HttpHeaderName kIfUnmodifiedSince{"if-unmodified-since"};
  static constexpr HttpHeaderName kKeepAlive{"keep-alive"};
  static constexpr HttpHeaderName kLastModified{"last-modified"};
  static constexpr HttpHeaderName kLocation{"location"};
  static constexpr HttpHeaderName kMaxForwards{"max-forwards"};
  static constexpr HttpHeaderName kOrigin{"origin"};
  static constexpr HttpHeaderName kPragma{"pragma"};
  static constexpr HttpHeaderName kProxyAuthenticate{"proxy-authenticate"};
  static constexpr HttpHeaderName kProxyAuthorization{"proxy-authorization"};
  static constexpr HttpHeaderName kProxyConnection{"proxy-connection"};
  static constexpr HttpHeaderName kRange{"range"};
  static constexpr HttpHeaderName kReferer{"referer"};
  static constexpr HttpHeaderName kRetryAfter{"retry-after"};
  static constexpr HttpHeaderName kSecWebsocketAccept{"sec-websocket-accept"};
  static constexpr HttpHeaderName kSecWebsocketExtensions{"sec-websocket-extensions"};
  static constexpr HttpHeaderName kSecWebsocketKey{"sec-websocket-key"};
  static constexpr HttpHeaderName kSecWebsocketProtocol{"sec-websocket-protocol"};
  static constexpr HttpHeaderName kSecWebsocketVersion{"sec-websocket-version"};
  static constexpr HttpHeaderName kServer{"server"};
  static constexpr HttpHeaderName kSetCookie{"set-cookie"};
  static constexpr HttpHeaderName kTe{"te"};
  static constexpr HttpHeaderName kTrailer{"trailer"};
  static constexpr HttpHeaderName kTransferEncoding{"transfer-encoding"};
  static constexpr HttpHeaderName kUpgrade{"upgrade"};
  static constexpr HttpHeaderName kUserAgent{"user-agent"};
  static constexpr HttpHeaderName kVary{"vary"};
  static constexpr HttpHeaderName kVia{"via"};
  static constexpr HttpHeaderName kWarning{"warning"};
  static constexpr HttpHeaderName kWwwAuthenticate{"www-authenticate"};
  static constexpr HttpHeaderName kXFrameOptions{"x-frame-options"};
  static constexpr HttpHeaderName kXRequestedWith{"x-requested-with"};
};

}  // namespace netty
