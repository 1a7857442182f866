// WebSocketServerProtocolConfig: the settings of a WebSocketServerProtocolHandler.
//
//   WebSocketServerProtocolConfig{.websocketPath = "/ws", .decoderConfig = {.allowExtensions = true}}
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "netty_cpp/handler/codec/websocket/web_socket_close_status.h"
#include "netty_cpp/handler/codec/websocket/web_socket_decoder_config.h"
#include "netty_cpp/util/durations.h"

namespace netty {

struct WebSocketServerProtocolConfig {
  std::string websocketPath = "/";
  // Comma-separated. "*" takes the client's first choice.
  std::string subprotocols = {};
  // Also takes a URI that goes on from the path with "/" or "?".
  bool checkStartsWith = false;
  // From the request until the response has been sent.
  Duration handshakeTimeout = std::chrono::seconds(10);
  // How long close() waits for its close frame to be sent. The answer to a peer's close frame waits as long, or 10 s
  // if this is zero. std::nullopt lifts both bounds.
  std::optional<Duration> forceCloseTimeout = Duration();
  // Answers a close frame and closes, instead of passing it on.
  bool handleCloseFrames = true;
  // What close() sends, if anything.
  std::optional<WebSocketCloseStatus> sendCloseFrame = WebSocketCloseStatus::kNormalClosure;
  bool dropPongFrames = true;
  WebSocketDecoderConfig decoderConfig = {};
  // The pages that may connect, as "SCHEME://HOST[:PORT]", or "self" for those of the host and port in the request's
  // Host. Others get 403. With none, every page may. A request without an Origin is from no page, and always may.
  std::vector<std::string> allowedOrigins = {};
};

}  // namespace netty
