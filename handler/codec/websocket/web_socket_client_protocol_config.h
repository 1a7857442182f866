// WebSocketClientProtocolConfig: the settings of a WebSocketClientProtocolHandler and its handshaker.
//
//   WebSocketClientProtocolConfig{.webSocketUri = "ws://127.0.0.1:8007/echo", .allowExtensions = true}
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/handler/codec/websocket/web_socket_close_status.h"
#include "netty_cpp/handler/codec/websocket/web_socket_decoder_config.h"
#include "netty_cpp/util/durations.h"

namespace netty {

struct WebSocketClientProtocolConfig {
  std::string webSocketUri = {};
  // Comma-separated, the favourite first. If there are any, the server must choose one.
  std::string subprotocol = {};
  bool allowExtensions = false;
  // Sent with the request. They may replace Host and Origin.
  HttpHeaders customHeaders = {};
  int32_t maxFramePayloadLength = WebSocketDecoderConfig::kDefaultMaxFramePayloadLength;
  bool performMasking = true;
  bool allowMaskMismatch = false;
  // Answers a close frame and closes, instead of passing it on.
  bool handleCloseFrames = true;
  // What close() sends, if anything.
  std::optional<WebSocketCloseStatus> sendCloseFrame = WebSocketCloseStatus::kNormalClosure;
  bool dropPongFrames = true;
  // From channelActive() until the response has come.
  Duration handshakeTimeout = std::chrono::seconds(10);
  // How long close() waits for its close frame to be sent, and the handshaker's close() for the server to close.
  // std::nullopt lifts the bound.
  std::optional<Duration> forceCloseTimeout = std::chrono::seconds(10);
  // Puts the whole URI in the request line, as a proxy needs.
  bool absoluteUpgradeUrl = false;
  bool generateOriginHeader = true;
  bool withUTF8Validator = true;
};

}  // namespace netty
