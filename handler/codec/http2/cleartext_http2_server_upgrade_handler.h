// CleartextHttp2ServerUpgradeHandler serves HTTP/1.1, "Upgrade: h2c" and HTTP/2 by prior knowledge on one port. It adds
// the codec and the upgrade handler after itself, and looks at the first bytes. If they are HTTP/2's preface, it swaps
// those two for the third handler, and fires a PriorKnowledgeUpgradeEvent. Either way it then removes itself. The
// handlers of HTTP/1.1 that follow stay, unless they remove themselves on that event and on the UpgradeEvent.
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/transport/bootstrap/abstract_bootstrap.h"

namespace netty {

class CleartextHttp2ServerUpgradeHandler final : public ByteToMessageDecoder {
 public:
  struct PriorKnowledgeUpgradeEvent {};

  // The last is a handler, or a callable that initializes the channel. A callable's handlers go where it puts them.
  template <class H>
  CleartextHttp2ServerUpgradeHandler(Ref<HttpServerCodec> httpServerCodec,
                                     Ref<HttpServerUpgradeHandler> httpServerUpgradeHandler, H http2ServerHandler)
      : codec_(std::move(httpServerCodec)),
        upgradeHandler_(std::move(httpServerUpgradeHandler)),
        http2Handler_(internal::toHandler(std::move(http2ServerHandler))) {
    if (!codec_ || !upgradeHandler_ || !http2Handler_) throw NullPointerException("a handler is null");
  }

  void handlerAdded(ChannelHandlerContext& ctx) override;

 private:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;

  const Ref<HttpServerCodec> codec_;
  const Ref<HttpServerUpgradeHandler> upgradeHandler_;
  const Ref<ChannelHandler> http2Handler_;
};

}  // namespace netty
