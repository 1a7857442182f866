// What an extension of WebSocket implements. A handshaker negotiates it, for a WebSocketServerExtensionHandler or a
// WebSocketClientExtensionHandler. What the handshaker gives is the agreement for one connection, which makes the two
// handlers that change its frames.
//
// Ownership: create them with make<T>(). Threads: they are called on the channel's executor, so a handshaker that
// several channels share must be thread-safe.
#pragma once

#include <cstdint>
#include <functional>

#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_extension_data.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame.h"

namespace netty {

// The usual bases of an extension's handlers. They see control frames too.
class WebSocketExtensionEncoder : public MessageToMessageEncoder<WebSocketFrame> {};
class WebSocketExtensionDecoder : public MessageToMessageDecoder<WebSocketFrame> {};

class WebSocketExtension : public ReferenceCounted {
 public:
  static constexpr int32_t kRsv1 = WebSocketFrame::kRsv1, kRsv2 = WebSocketFrame::kRsv2, kRsv3 = WebSocketFrame::kRsv3;

  // The reserved bits that it uses. No two extensions of a connection share one.
  virtual int32_t rsv() const = 0;
  virtual Ref<ChannelHandler> newExtensionEncoder() = 0;
  virtual Ref<ChannelHandler> newExtensionDecoder() = 0;
};

class WebSocketClientExtension : public WebSocketExtension {};

class WebSocketServerExtension : public WebSocketExtension {
 public:
  // Netty spells it so.
  virtual WebSocketExtensionData newReponseData() = 0;
};

class WebSocketServerExtensionHandshaker : public ReferenceCounted {
 public:
  // Null to decline an offer, which may be of any extension.
  virtual Ref<WebSocketServerExtension> handshakeExtension(const WebSocketExtensionData& extensionData) = 0;
};

class WebSocketClientExtensionHandshaker : public ReferenceCounted {
 public:
  virtual WebSocketExtensionData newRequestData() = 0;
  // Null unless the server's element answers this handshaker's offer.
  virtual Ref<WebSocketClientExtension> handshakeExtension(const WebSocketExtensionData& extensionData) = 0;
};

// Whether an extension must leave a frame as it is. An empty filter skips none.
using WebSocketExtensionFilter = std::function<bool(const WebSocketFrame&)>;

// An extension that works on whole messages asks about the first frame of each.
struct WebSocketExtensionFilterProvider {
  WebSocketExtensionFilter encoderFilter = nullptr;
  WebSocketExtensionFilter decoderFilter = nullptr;
};

}  // namespace netty
