#include "netty_cpp/handler/codec/http2/http2_frame_codec.h"

#include "netty_cpp/handler/codec/http/http_server_upgrade_handler.h"
#include "netty_cpp/handler/codec/http2/http_conversion_util.h"
#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session.h"
#include "netty_cpp/transport/internal/handler_timer.h"

namespace netty {

Ref<Http2FrameStream> Http2FrameCodec::newStream() const { return session().newStream(); }

int64_t Http2FrameCodec::maxConcurrentStreams() const { return session().maxConcurrentStreams(); }

void Http2FrameCodec::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (const auto* upgrade = event.as<HttpServerUpgradeHandler::UpgradeEvent>()) {
    readUpgradeRequest(ctx, upgrade->upgradeRequest());
  }
  Http2ConnectionHandler::userEventTriggered(ctx, std::move(event));
}

void Http2FrameCodec::readUpgradeRequest(ChannelHandlerContext& ctx, FullHttpRequest& request) {
  internal::Http2SessionState& state = session().state();
  internal::Http2SessionStream* stream = state.streams.find(Http2CodecUtil::kHttpUpgradeStreamId);
  if (stream == nullptr || !session().awaitsPreface()) return;
  const auto add = [&](const Ref<Http2StreamFrame>& frame) { state.events.addFrame(frame->stream(*stream)); };
  const bool hasData = request.content().isReadable();
  const bool hasTrailers = !request.trailingHeaders().isEmpty();
  add(make<Http2HeadersFrame>(HttpConversionUtil::toHttp2Headers(request), !hasData && !hasTrailers));
  if (hasData) add(make<Http2DataFrame>(request.content().slice(), !hasTrailers));
  if (hasTrailers) add(make<Http2HeadersFrame>(HttpConversionUtil::toHttp2Headers(request.trailingHeaders()), true));
  fireEvents(ctx);
}

// An earlier handler ends the connection with an error code by raising an Http2Exception.
void Http2FrameCodec::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  const Throwable embedded = internal::embeddedHttp2Exception(cause);
  if (!embedded || embedded.is<Http2FrameStreamException>() || embedded.is<Http2Exception::StreamException>() ||
      cause.is<Http2MultiplexActiveStreamsException>() || session().hasFailed()) {
    return void(ctx.fireExceptionCaught(cause));
  }
  fail(ctx, embedded.as<Http2Exception>()->error(), cause);
}

void Http2FrameCodec::write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) {
  auto* frame = msg.as<Http2Frame>();
  if (frame == nullptr) return Http2ConnectionHandler::write(ctx, std::move(msg), promise);
  if (submit(ctx, *frame, promise) && model() != nullptr) model()->noteWritten(*frame);
  fireEvents(ctx);
}

void Http2FrameCodec::takeFrame(ChannelHandlerContext& ctx, Ref<Http2Frame>&& frame) {
  if (model() == nullptr) [[likely]]
    return void(ctx.fireChannelRead(std::move(frame)));
  auto* ofStream = frame.as<Http2StreamFrame>();
  const Ref<Http2Stream> stream = ofStream != nullptr ? model()->beforeFrame(*ofStream) : nullptr;
  if (ofStream == nullptr) model()->noteConnectionFrame(*frame);
  if (stream) model()->afterFrame(*stream, *ofStream);
  ctx.fireChannelRead(std::move(frame));
}

void Http2FrameCodec::takeStreamEvent(ChannelHandlerContext& ctx, Http2FrameStreamEvent&& event) {
  if (model() != nullptr) model()->noteStreamEvent(event);
  ctx.fireUserEventTriggered(std::move(event));
}

void Http2FrameCodec::takeFailure(ChannelHandlerContext& ctx, const Throwable& cause) {
  ctx.fireExceptionCaught(cause);
}

// The event waits a turn, so that the handlers which are being added together with the codec get it too.
void Http2FrameCodec::announcePreface(ChannelHandlerContext& ctx) {
  internal::runNextTurn(ctx,
                        [&ctx] { ctx.fireUserEventTriggered(Http2ConnectionPrefaceAndSettingsFrameWrittenEvent()); });
}

}  // namespace netty
