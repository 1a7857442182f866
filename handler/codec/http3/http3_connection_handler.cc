#include "netty_cpp/handler/codec/http3/http3_connection_handler.h"

#include "netty_cpp/handler/codec/http3/http3_server_connection_handler.h"
#include "netty_cpp/handler/codec/http3/internal/http3_request_codec.h"
#include "netty_cpp/handler/codec/http3/internal/http3_unidirectional.h"

namespace netty {

Http3ConnectionHandler::Http3ConnectionHandler(Ref<ChannelHandler> requestStreamHandler,
                                               Ref<ChannelHandler> inboundControlStreamHandler,
                                               UnknownStreamHandlerFactory unknownStreams,
                                               const Ref<Http3SettingsFrame>& localSettings)
    : session_(make<internal::Http3Session>(static_cast<bool>(requestStreamHandler), localSettings.get())),
      requestStreamHandler_(std::move(requestStreamHandler)),
      controlStreamHandler_(std::move(inboundControlStreamHandler)),
      unknownStreams_(std::move(unknownStreams)) {}

Http3ConnectionHandler::~Http3ConnectionHandler() = default;

bool Http3ConnectionHandler::isGoAwayReceived() const { return session_->isGoAwayReceived(); }

void Http3ConnectionHandler::handlerAdded(ChannelHandlerContext& ctx) {
  auto* connection = ctx.channel().as<QuicChannel>();
  if (connection == nullptr || &ctx.executor() != &connection->eventLoop()) {
    throw IllegalStateException("an Http3ConnectionHandler must be on a QuicChannel, and run on its loop");
  }
  session_->attach(*connection);
  session_->start();
}

void Http3ConnectionHandler::handlerRemoved(ChannelHandlerContext& /*ctx*/) { session_->detach(); }

void Http3ConnectionHandler::channelActive(ChannelHandlerContext& ctx) {
  session_->start();
  ctx.fireChannelActive();
}

void Http3ConnectionHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  const Ref stream(msg.as<QuicStreamChannel>());
  if (!stream) return void(ctx.fireChannelRead(std::move(msg)));
  const bool isRequest = stream->type() == QuicStreamType::kBidirectional;
  if (isRequest && !session_->isServer()) {
    return session_->fail({Http3ErrorCode::kH3StreamCreationError, "a server must open no bidirectional stream"});
  }
  if (isRequest && !session_->accept(stream->streamId())) {
    stream->config().setCloseErrorCode(codeOf(Http3ErrorCode::kH3RequestRejected));
    return stream->unsafe().closeForcibly(stream->voidPromise());
  }
  if (isRequest) {
    stream->pipeline().addLast(make<internal::Http3RequestCodec>(*session_), requestStreamHandler_);
  } else {
    stream->pipeline().addLast(make<internal::Http3UnidirectionalDecoder>(*session_, [self = Ref(*this)](int64_t type) {
      if (type == static_cast<int64_t>(internal::Http3StreamType::kControl)) return self->controlStreamHandler_;
      return self->unknownStreams_ ? self->unknownStreams_(type) : nullptr;
    }));
    // A setting of the application's for its requests must not stall the connection.
    stream->config().setAutoRead(true);
  }
  stream->config().setAllowHalfClosure(true).setReadFrames(false);
  ctx.fireChannelRead(std::move(msg));
}

void Http3ConnectionHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (event.is<ChannelDrainEvent>()) session_->drain();
  ctx.fireUserEventTriggered(std::move(event));
}

Ref<ChannelHandler> Http3ServerConnectionHandler::required(Ref<ChannelHandler> handler) {
  if (!handler) throw NullPointerException("the handler of request streams is null");
  if (!handler->isSharable()) throw IllegalArgumentException("the handler of request streams must be sharable");
  return handler;
}

void Http3ServerConnectionHandler::setIdleTimeout(Duration timeout) {
  if (timeout < Duration()) throw IllegalArgumentException("the idle timeout must not be negative");
  session().setIdleTimeout(timeout);
}

}  // namespace netty
