#include "netty_cpp/handler/codec/websocket/deflate_extension_handshakers.h"

#include <optional>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/websocket/internal/deflate_codec.h"

namespace netty {
namespace {

using internal::DeflateTerms;

constexpr std::string_view kFrameName = "deflate-frame", kWebkitFrameName = "x-webkit-deflate-frame";
constexpr DeflateTerms kFrameTerms = {
    .windowBits = 15, .noContextTakeover = false, .peerNoContextTakeover = false, .isPerFrame = true};

template <class Side>
class DeflateExtension : public Side {
 public:
  DeflateExtension(const WebSocketCompressionConfig& config, const DeflateTerms& terms,
                   WebSocketExtensionFilterProvider filters)
      : config_(config), terms_(terms), filters_(std::move(filters)) {}

  int32_t rsv() const final { return WebSocketExtension::kRsv1; }
  Ref<ChannelHandler> newExtensionEncoder() final {
    return make<internal::FrameDeflater>(config_.compressionLevel, terms_, filters_.encoderFilter);
  }
  Ref<ChannelHandler> newExtensionDecoder() final {
    return make<internal::FrameInflater>(config_.maxInflatedSize, terms_, filters_.decoderFilter);
  }

 private:
  const WebSocketCompressionConfig config_;
  const DeflateTerms terms_;
  const WebSocketExtensionFilterProvider filters_;
};

using ClientDeflateExtension = DeflateExtension<WebSocketClientExtension>;

class ServerDeflateExtension final : public DeflateExtension<WebSocketServerExtension> {
 public:
  ServerDeflateExtension(const WebSocketCompressionConfig& config, internal::DeflateAcceptance acceptance,
                         WebSocketExtensionFilterProvider filters)
      : DeflateExtension(config, acceptance.terms, std::move(filters)), response_(std::move(acceptance.response)) {}

  WebSocketExtensionData newReponseData() override { return response_; }

 private:
  const WebSocketExtensionData response_;
};

WebSocketCompressionConfig withLimit(int32_t maxAllocation, WebSocketCompressionConfig config = {}) {
  if (maxAllocation != 0) config.maxInflatedSize = maxAllocation;
  return internal::checked(config);
}

bool isDeflateFrame(const WebSocketExtensionData& data) {
  return (data.name() == kFrameName || data.name() == kWebkitFrameName) && data.parameters().empty();
}

}  // namespace

PerMessageDeflateServerExtensionHandshaker::PerMessageDeflateServerExtensionHandshaker(
    const WebSocketCompressionConfig& config, WebSocketExtensionFilterProvider filters)
    : config_(internal::checked(config)), leeway_(), filters_(std::move(filters)) {}

PerMessageDeflateServerExtensionHandshaker::PerMessageDeflateServerExtensionHandshaker(int32_t maxAllocation)
    : PerMessageDeflateServerExtensionHandshaker(withLimit(maxAllocation)) {}

PerMessageDeflateServerExtensionHandshaker::PerMessageDeflateServerExtensionHandshaker(
    int32_t compressionLevel, bool allowServerWindowSize, int32_t preferredClientWindowSize, bool allowServerNoContext,
    bool preferredClientNoContext, WebSocketExtensionFilterProvider filters, int32_t maxAllocation)
    : config_(withLimit(maxAllocation, {.compressionLevel = compressionLevel,
                                        .peerMaxWindowBits = preferredClientWindowSize,
                                        .peerNoContextTakeover = preferredClientNoContext})),
      leeway_{.grantsWindow = allowServerWindowSize, .grantsNoContext = allowServerNoContext, .asksUnoffered = false},
      filters_(std::move(filters)) {}

Ref<WebSocketServerExtension> PerMessageDeflateServerExtensionHandshaker::handshakeExtension(
    const WebSocketExtensionData& extensionData) {
  std::optional<internal::DeflateAcceptance> acceptance = internal::acceptDeflateOffer(extensionData, config_, leeway_);
  return acceptance ? make<ServerDeflateExtension>(config_, std::move(*acceptance), filters_) : nullptr;
}

PerMessageDeflateClientExtensionHandshaker::PerMessageDeflateClientExtensionHandshaker(
    const WebSocketCompressionConfig& config, WebSocketExtensionFilterProvider filters)
    : config_(internal::checked(config)), leeway_(), filters_(std::move(filters)) {}

PerMessageDeflateClientExtensionHandshaker::PerMessageDeflateClientExtensionHandshaker(int32_t maxAllocation)
    : PerMessageDeflateClientExtensionHandshaker(withLimit(maxAllocation)) {}

PerMessageDeflateClientExtensionHandshaker::PerMessageDeflateClientExtensionHandshaker(
    int32_t compressionLevel, bool allowClientWindowSize, int32_t requestedServerWindowSize, bool allowClientNoContext,
    bool requestedServerNoContext, WebSocketExtensionFilterProvider filters, int32_t maxAllocation)
    : config_(withLimit(maxAllocation, {.compressionLevel = compressionLevel,
                                        .noContextTakeover = allowClientNoContext,
                                        .peerMaxWindowBits = requestedServerWindowSize,
                                        .peerNoContextTakeover = requestedServerNoContext})),
      leeway_{.grantsWindow = allowClientWindowSize},
      filters_(std::move(filters)) {}

WebSocketExtensionData PerMessageDeflateClientExtensionHandshaker::newRequestData() {
  return internal::deflateOffer(config_, leeway_);
}

Ref<WebSocketClientExtension> PerMessageDeflateClientExtensionHandshaker::handshakeExtension(
    const WebSocketExtensionData& extensionData) {
  const std::optional<DeflateTerms> terms = internal::checkDeflateResponse(extensionData, config_, leeway_);
  return terms ? make<ClientDeflateExtension>(config_, *terms, filters_) : nullptr;
}

DeflateFrameServerExtensionHandshaker::DeflateFrameServerExtensionHandshaker(int32_t compressionLevel,
                                                                             WebSocketExtensionFilterProvider filters,
                                                                             int32_t maxAllocation)
    : config_(withLimit(maxAllocation, {.compressionLevel = compressionLevel})), filters_(std::move(filters)) {}

Ref<WebSocketServerExtension> DeflateFrameServerExtensionHandshaker::handshakeExtension(
    const WebSocketExtensionData& extensionData) {
  if (!isDeflateFrame(extensionData)) return nullptr;
  return make<ServerDeflateExtension>(config_, internal::DeflateAcceptance{kFrameTerms, extensionData}, filters_);
}

DeflateFrameClientExtensionHandshaker::DeflateFrameClientExtensionHandshaker(int32_t compressionLevel,
                                                                             bool useWebkitExtensionName,
                                                                             WebSocketExtensionFilterProvider filters,
                                                                             int32_t maxAllocation)
    : config_(withLimit(maxAllocation, {.compressionLevel = compressionLevel})),
      filters_(std::move(filters)),
      usesWebkitName_(useWebkitExtensionName) {}

WebSocketExtensionData DeflateFrameClientExtensionHandshaker::newRequestData() {
  return WebSocketExtensionData(std::string(usesWebkitName_ ? kWebkitFrameName : kFrameName));
}

Ref<WebSocketClientExtension> DeflateFrameClientExtensionHandshaker::handshakeExtension(
    const WebSocketExtensionData& extensionData) {
  return isDeflateFrame(extensionData) ? make<ClientDeflateExtension>(config_, kFrameTerms, filters_) : nullptr;
}

}  // namespace netty
