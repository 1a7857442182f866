#include "netty_cpp/handler/codec/http3/http3.h"

#include "netty_cpp/handler/codec/http3/internal/http3_request_codec.h"

namespace netty {
namespace {

constexpr const char* kNoClientHandler = "the connection has no Http3ClientConnectionHandler";

class AddingInitializer final : public Http3RequestStreamInitializer {
 public:
  explicit AddingInitializer(Ref<ChannelHandler> handler) : handler_(std::move(handler)) {}

 private:
  void initRequestStream(QuicStreamChannel& stream) override {
    if (handler_) stream.pipeline().addLast(handler_);
  }

  const Ref<ChannelHandler> handler_;
};

}  // namespace

void Http3RequestStreamInitializer::initChannel(QuicStreamChannel& stream) {
  const auto handler = stream.connection().pipeline().get<Http3ClientConnectionHandler>();
  if (!handler) throw IllegalStateException(kNoClientHandler);
  stream.pipeline().addLast(make<internal::Http3RequestCodec>(*handler->session_));
  initRequestStream(stream);
}

QuicStreamChannelBootstrap Http3::bootstrapFor(QuicChannel& connection, Ref<ChannelHandler> handler) {
  if (!connection.pipeline().get<Http3ClientConnectionHandler>() && connection.isOpen())
    throw IllegalStateException(kNoClientHandler);
  if (!handler.is<Http3RequestStreamInitializer>()) handler = make<AddingInitializer>(std::move(handler));
  return connection.newStreamBootstrap().handler(std::move(handler));
}

Ref<QuicStreamChannel> Http3::getLocalControlStream(Channel& connection) {
  return connection.attr(internal::http3ControlStreamKey()).get();
}

}  // namespace netty
