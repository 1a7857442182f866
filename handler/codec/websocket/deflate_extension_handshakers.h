// The handshakers of permessage-deflate (RFC 7692), and of deflate-frame, a draft that old versions of Safari and
// Chrome had. They never change, so any number of channels may share one.
//
//   const WebSocketExtensionFilterProvider filters = {.encoderFilter = [](const WebSocketFrame& frame) {
//     return frame.content().readableBytes() < 100;
//   }};
//   make<WebSocketServerExtensionHandler>(make<PerMessageDeflateServerExtensionHandshaker>(config, filters))
//
// Each has Netty's constructors too, whose `maxAllocation` is the config's maxInflatedSize, or 0 for the default. A
// setting that is out of range throws IllegalArgumentException.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/websocket/internal/per_message_deflate_negotiation.h"
#include "netty_cpp/handler/codec/websocket/web_socket_compression_config.h"
#include "netty_cpp/handler/codec/websocket/web_socket_extension.h"

namespace netty {

class PerMessageDeflateServerExtensionHandshaker final : public WebSocketServerExtensionHandshaker {
 public:
  static constexpr int32_t kMinWindowSize = 8, kMaxWindowSize = 15;

  // These two grant whatever a valid offer asks.
  explicit PerMessageDeflateServerExtensionHandshaker(const WebSocketCompressionConfig& config = {},
                                                      WebSocketExtensionFilterProvider filters = {});
  explicit PerMessageDeflateServerExtensionHandshaker(int32_t maxAllocation);
  // These decline an offer that asks for what is not allowed. What is preferred is asked only of a client that offers
  // it.
  PerMessageDeflateServerExtensionHandshaker(int32_t compressionLevel, bool allowServerWindowSize,
                                             int32_t preferredClientWindowSize, bool allowServerNoContext,
                                             bool preferredClientNoContext, WebSocketExtensionFilterProvider filters,
                                             int32_t maxAllocation = 0);
  PerMessageDeflateServerExtensionHandshaker(int32_t compressionLevel, bool allowServerWindowSize,
                                             int32_t preferredClientWindowSize, bool allowServerNoContext,
                                             bool preferredClientNoContext, int32_t maxAllocation = 0)
      : PerMessageDeflateServerExtensionHandshaker(compressionLevel, allowServerWindowSize, preferredClientWindowSize,
                                                   allowServerNoContext, preferredClientNoContext, {}, maxAllocation) {}

  Ref<WebSocketServerExtension> handshakeExtension(const WebSocketExtensionData& extensionData) override;

 private:
  const WebSocketCompressionConfig config_;
  const internal::DeflateLeeway leeway_;
  const WebSocketExtensionFilterProvider filters_;
};

class PerMessageDeflateClientExtensionHandshaker final : public WebSocketClientExtensionHandshaker {
 public:
  explicit PerMessageDeflateClientExtensionHandshaker(const WebSocketCompressionConfig& config = {},
                                                      WebSocketExtensionFilterProvider filters = {});
  explicit PerMessageDeflateClientExtensionHandshaker(int32_t maxAllocation);
  // `allowClientNoContext` is the config's noContextTakeover. A server may ask for that of any client.
  PerMessageDeflateClientExtensionHandshaker(int32_t compressionLevel, bool allowClientWindowSize,
                                             int32_t requestedServerWindowSize, bool allowClientNoContext,
                                             bool requestedServerNoContext, WebSocketExtensionFilterProvider filters,
                                             int32_t maxAllocation = 0);
  PerMessageDeflateClientExtensionHandshaker(int32_t compressionLevel, bool allowClientWindowSize,
                                             int32_t requestedServerWindowSize, bool allowClientNoContext,
                                             bool requestedServerNoContext, int32_t maxAllocation = 0)
      : PerMessageDeflateClientExtensionHandshaker(compressionLevel, allowClientWindowSize, requestedServerWindowSize,
                                                   allowClientNoContext, requestedServerNoContext, {}, maxAllocation) {}

  WebSocketExtensionData newRequestData() override;
  Ref<WebSocketClientExtension> handshakeExtension(const WebSocketExtensionData& extensionData) override;

 private:
  const WebSocketCompressionConfig config_;
  const internal::DeflateLeeway leeway_;
  const WebSocketExtensionFilterProvider filters_;
};

// It takes "deflate-frame" and "x-webkit-deflate-frame", without parameters.
class DeflateFrameServerExtensionHandshaker final : public WebSocketServerExtensionHandshaker {
 public:
  static constexpr int32_t kDefaultCompressionLevel = 6;

  explicit DeflateFrameServerExtensionHandshaker(int32_t compressionLevel = kDefaultCompressionLevel,
                                                 int32_t maxAllocation = 0)
      : DeflateFrameServerExtensionHandshaker(compressionLevel, {}, maxAllocation) {}
  DeflateFrameServerExtensionHandshaker(int32_t compressionLevel, WebSocketExtensionFilterProvider filters,
                                        int32_t maxAllocation = 0);

  Ref<WebSocketServerExtension> handshakeExtension(const WebSocketExtensionData& extensionData) override;

 private:
  const WebSocketCompressionConfig config_;
  const WebSocketExtensionFilterProvider filters_;
};

class DeflateFrameClientExtensionHandshaker final : public WebSocketClientExtensionHandshaker {
 public:
  explicit DeflateFrameClientExtensionHandshaker(bool useWebkitExtensionName, int32_t maxAllocation = 0)
      : DeflateFrameClientExtensionHandshaker(DeflateFrameServerExtensionHandshaker::kDefaultCompressionLevel,
                                              useWebkitExtensionName, maxAllocation) {}
  DeflateFrameClientExtensionHandshaker(int32_t compressionLevel, bool useWebkitExtensionName,
                                        int32_t maxAllocation = 0)
      : DeflateFrameClientExtensionHandshaker(compressionLevel, useWebkitExtensionName, {}, maxAllocation) {}
  DeflateFrameClientExtensionHandshaker(int32_t compressionLevel, bool useWebkitExtensionName,
                                        WebSocketExtensionFilterProvider filters, int32_t maxAllocation = 0);

  WebSocketExtensionData newRequestData() override;
  Ref<WebSocketClientExtension> handshakeExtension(const WebSocketExtensionData& extensionData) override;

 private:
  const WebSocketCompressionConfig config_;
  const WebSocketExtensionFilterProvider filters_;
  const bool usesWebkitName_;
};

}  // namespace netty
