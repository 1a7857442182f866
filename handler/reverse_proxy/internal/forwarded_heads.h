// What a reverse proxy makes of the heads that it passes on. The proxy writes each message's framing by itself, from
// what the decoder has found, so that both of its peers agree with it on where the message ends.
#pragma once

#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"

namespace netty::internal {

// The fields of one message that are only for the connection that it came on (RFC 9110, section 7.6.1).
class HopByHop {
 public:
  HopByHop() = default;
  explicit HopByHop(const HttpHeaders& headers);

  bool has(std::string_view name) const;
  // Also leaves out the fields that only the proxy may set.
  HttpHeaders cleanTrailers(const HttpHeaders& trailers) const;

 private:
  absl::flat_hash_set<std::string> namedByConnection_;  // In lower case.
};

struct ClientOrigin {
  std::string address;
  bool isSecure = false;
  bool isHttp2 = false;
};

struct ForwardedRequest {
  ForwardedRequest() = default;
  ForwardedRequest(const HttpRequest& request, const ClientOrigin& origin);

  // Null unless the request cannot be forwarded.
  const HttpResponseStatus* refusal = nullptr;
  // It is a FullHttpRequest unless `hasBody`.
  Ref<HttpRequest> head;
  HopByHop hopByHop;
  bool hasBody = false;
  bool isHttp10 = false;
  bool keepsAlive = false;
  bool lacksHost = false;
  bool isIdempotent = false;
  bool asksForWebSocket = false;
  bool awaitsContinue = false;
  bool lacksContinue = false;  // It has asked for a 100, and none has come, whether or not the client still waits.
};

// Whether a response that the decoder has accepted can be passed on as an answer to the request.
bool isForwardable(const HttpResponse& response, const ForwardedRequest& request);
// Returns true if nothing but the end of the connection will tell the client where the body ends.
bool rewriteResponse(HttpResponse& response, const HopByHop& hopByHop, const ForwardedRequest& request);

}  // namespace netty::internal
