// The exceptions of the WebSocket codecs and handshakes.
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/websocket/web_socket_close_status.h"

namespace netty {

class CorruptedWebSocketFrameException : public CorruptedFrameException {
 public:
  CorruptedWebSocketFrameException(WebSocketCloseStatus status, std::string message)
      : CorruptedFrameException(std::move(message)), status_(std::move(status)) {}

  const WebSocketCloseStatus& closeStatus() const { return status_; }

 private:
  WebSocketCloseStatus status_;
};

class WebSocketHandshakeException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class WebSocketServerHandshakeException : public WebSocketHandshakeException {
 public:
  WebSocketServerHandshakeException(std::string message, Ref<HttpRequest> request)
      : WebSocketHandshakeException(std::move(message)), request_(std::move(request)) {}

  const HttpRequest& request() const { return *request_; }

 private:
  Ref<HttpRequest> request_;
};

// The request is from a page that allowedOrigins does not name. The answer is 403.
class WebSocketOriginException : public WebSocketServerHandshakeException {
 public:
  using WebSocketServerHandshakeException::WebSocketServerHandshakeException;
};

class WebSocketClientHandshakeException : public WebSocketHandshakeException {
 public:
  WebSocketClientHandshakeException(std::string message, Ref<HttpResponse> response)
      : WebSocketHandshakeException(std::move(message)), response_(std::move(response)) {}

  // Such as a 401 or a redirect.
  const HttpResponse& response() const { return *response_; }

 private:
  Ref<HttpResponse> response_;
};

}  // namespace netty
