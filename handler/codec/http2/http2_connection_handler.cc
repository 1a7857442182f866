#include "netty_cpp/handler/codec/http2/http2_connection_handler.h"

#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

using internal::Http2ConnectionModel;

constexpr InternalLogger kHandlerLogger("netty.Http2ConnectionHandler");

const internal::Http2Options& optionsOf(const Ref<Http2ConnectionDecoder>& decoder,
                                        const Ref<Http2ConnectionEncoder>& encoder, const Http2Settings& settings) {
  if (!decoder || !encoder) throw NullPointerException("a handler needs a decoder and an encoder");
  if (decoder->connection() != encoder->connection()) {
    throw IllegalArgumentException("the decoder and the encoder have different connections");
  }
  internal::Http2Options& options = encoder->connection()->model().options;
  options.settings.copyFrom(settings);
  return options;
}

void deliverConnectionFrame(ChannelHandlerContext& ctx, Http2Frame& frame, Http2FrameListener& listener) {
  if (const auto* settings = frame.as<Http2SettingsFrame>()) {
    listener.onSettingsRead(ctx, settings->settings());
  } else if (const auto* ping = frame.as<Http2PingFrame>()) {
    ping->ack() ? listener.onPingAckRead(ctx, ping->content()) : listener.onPingRead(ctx, ping->content());
  } else if (auto* goAway = frame.as<Http2GoAwayFrame>()) {
    listener.onGoAwayRead(ctx, goAway->lastStreamId(), goAway->error(), goAway->content());
  } else {
    listener.onSettingsAckRead(ctx);
  }
}

void deliverRawFrame(ChannelHandlerContext& ctx, internal::Http2Notice& frame, bool hasStream,
                     Http2FrameListener& listener) {
  if (frame.frameType > NGHTTP2_CONTINUATION) {
    return listener.onUnknownFrame(ctx, frame.frameType, frame.streamId, Http2Flags(frame.flags), frame.payload);
  }
  const int32_t word = frame.payload.readInt();
  const int32_t number = word & INT32_MAX;
  if (frame.frameType == NGHTTP2_PRIORITY) {
    const auto weight = static_cast<int16_t>(frame.payload.readUnsignedByte() + 1);
    listener.onPriorityRead(ctx, frame.streamId, number, weight, word < 0);
  } else if (hasStream && number != 0) {
    listener.onWindowUpdateRead(ctx, frame.streamId, number);
  }
}

}  // namespace

Http2ConnectionHandler::Http2ConnectionHandler(Ref<Http2ConnectionDecoder> decoder, Ref<Http2ConnectionEncoder> encoder,
                                               const Http2Settings& initialSettings)
    : Http2SessionHandler(optionsOf(decoder, encoder, initialSettings)),
      decoder_(std::move(decoder)),
      encoder_(std::move(encoder)) {
  model()->attach(*this);
}

Http2ConnectionHandler::~Http2ConnectionHandler() {
  if (encoder_) model()->detach();
}

Http2ConnectionDecoder& Http2ConnectionHandler::decoder() {
  if (!decoder_) decoder_ = make<Http2ConnectionDecoder>(connection());
  return *decoder_;
}

Http2ConnectionEncoder& Http2ConnectionHandler::encoder() {
  if (!encoder_) {
    const internal::Http2Options& options = session().state().options;
    encoder_ = make<Http2ConnectionEncoder>(make<Http2Connection>(options.isServer));
    model()->options = options;
    model()->attach(*this);
    if (hasEnded()) model()->end();
  }
  return *encoder_;
}

ChannelFuture Http2ConnectionHandler::resetStream(ChannelHandlerContext& ctx, int32_t streamId, Http2Error error,
                                                  const ChannelPromise& promise) {
  return encoder().writeRstStream(ctx, streamId, error, promise);
}

ChannelFuture Http2ConnectionHandler::goAway(ChannelHandlerContext& ctx, int32_t lastStreamId, Http2Error error,
                                             ByteBuf debugData, const ChannelPromise& promise) {
  return encoder().writeGoAway(ctx, lastStreamId, error, std::move(debugData), promise);
}

void Http2ConnectionHandler::onError(ChannelHandlerContext& ctx, bool outbound, const Throwable& cause) {
  const Throwable embedded = internal::embeddedHttp2Exception(cause);
  if (embedded && Http2Exception::isStreamError(*embedded.as<Http2Exception>())) {
    onStreamError(ctx, outbound, cause, *embedded.as<Http2Exception::StreamException>());
  } else {
    onConnectionError(ctx, outbound, cause, embedded.as<Http2Exception>());
  }
  Http2SessionHandler::flush(ctx);
}

void Http2ConnectionHandler::onConnectionError(ChannelHandlerContext& ctx, bool /*outbound*/, const Throwable& cause,
                                               const Http2Exception* http2Ex) {
  // Peers misbehave every day, but any other exception is a fault of the program, which would otherwise go unseen.
  kHandlerLogger.log(http2Ex != nullptr ? LogLevel::kDebug : LogLevel::kWarn, "{} ends its HTTP/2 connection: {}",
                     ctx.channel(), cause);
  hasGivenUp_ = true;
  fail(ctx, http2Ex != nullptr ? http2Ex->error() : Http2Error::kInternalError, {});
}

void Http2ConnectionHandler::onStreamError(ChannelHandlerContext& ctx, bool /*outbound*/, const Throwable& cause,
                                           const Http2Exception::StreamException& http2Ex) {
  kHandlerLogger.debug("{} resets stream {}: {}", ctx.channel(), http2Ex.streamId(), cause);
  if (connection()->stream(http2Ex.streamId()))
    resetStream(ctx, http2Ex.streamId(), http2Ex.error(), ctx.voidPromise());
}

void Http2ConnectionHandler::onHttpClientUpgrade(bool isHeadRequest) { upgrade(false, {}, isHeadRequest); }

void Http2ConnectionHandler::onHttpServerUpgrade(const Http2Settings& settings) { upgrade(true, settings, false); }

void Http2ConnectionHandler::upgrade(bool isServer, const Http2Settings& peerSettings, bool isHeadRequest) {
  if (ctx_ == nullptr || isServer != session().state().options.isServer) {
    throw Http2Exception(Http2Error::kProtocolError, "an upgrade needs a handler of its own side, in a pipeline");
  }
  ChannelHandlerContext& ctx = *ctx_;
  const Ref<internal::Http2SessionStream> stream = session().upgrade(peerSettings);
  if (isHeadRequest) stream->inbound.noteRequest(Http2Headers().method("HEAD"));
  if (encoder_) model()->noteUpgrade(*stream);
  fireEvents(ctx);
}

void Http2ConnectionHandler::handlerAdded(ChannelHandlerContext& ctx) {
  ctx_ = &ctx;
  Http2SessionHandler::handlerAdded(ctx);
  notePreface(ctx);
}

void Http2ConnectionHandler::channelActive(ChannelHandlerContext& ctx) {
  sendWhatWaits(ctx);
  notePreface(ctx);
  ctx.fireChannelActive();
}

void Http2ConnectionHandler::notePreface(ChannelHandlerContext& ctx) {
  if (session().state().options.isServer || !ctx.channel().isActive()) return;
  if (!std::exchange(hasAnnouncedPreface_, true)) announcePreface(ctx);
}

void Http2ConnectionHandler::announcePreface(ChannelHandlerContext& ctx) {
  userEventTriggered(ctx, Http2ConnectionPrefaceAndSettingsFrameWrittenEvent());
}

void Http2ConnectionHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  internal::embeddedHttp2Exception(cause) ? onError(ctx, false, cause) : void(ctx.fireExceptionCaught(cause));
}

void Http2ConnectionHandler::takeFrame(ChannelHandlerContext& ctx, Ref<Http2Frame>&& frame) {
  if (hasGivenUp_) return;
  try {
    if (auto* ofStream = frame.as<Http2StreamFrame>()) return deliver(ctx, *ofStream);
    // As in Netty, the frame's listener hears of a GOAWAY before the connection's listeners do.
    if (frame.is<Http2SettingsFrame>()) model()->noteConnectionFrame(*frame);
    const auto* goAway = frame.as<Http2GoAwayFrame>();
    const Ref<ByteBufHolder> intact = goAway != nullptr ? goAway->replace(goAway->content().slice()) : nullptr;
    if (const Ref<Http2FrameListener> listener = model()->frameListener())
      deliverConnectionFrame(ctx, *frame, *listener);
    if (intact) model()->noteConnectionFrame(*intact.as<Http2Frame>());
  } catch (...) {
    reportError(ctx, Throwable::current());
  }
}

void Http2ConnectionHandler::deliver(ChannelHandlerContext& ctx, Http2StreamFrame& frame) {
  const Ref<Http2Stream> stream = model()->beforeFrame(frame);
  if (!stream) return;
  const int32_t id = stream->id();
  const Ref<Http2FrameListener> listener = model()->frameListener();
  if (auto* data = frame.as<Http2DataFrame>()) {
    const int32_t size = data->content().readableBytes();
    Http2ConnectionModel::noteData(*stream, size, size);
    model()->consume(*stream, listener ? listener->onDataRead(ctx, id, data->content(), 0, data->isEndStream()) : size);
  } else if (auto* headers = frame.as<Http2HeadersFrame>(); headers != nullptr && listener) {
    listener->onHeadersRead(ctx, id, headers->headers(), 0, Http2CodecUtil::kDefaultPriorityWeight, false, 0,
                            headers->isEndStream());
  } else if (const auto* reset = frame.as<Http2ResetFrame>(); reset != nullptr && listener) {
    listener->onRstStreamRead(ctx, id, reset->error());
  }
  model()->afterFrame(*stream, frame);
}

void Http2ConnectionHandler::takeStreamEvent(ChannelHandlerContext& /*ctx*/, Http2FrameStreamEvent&& event) {
  model()->noteStreamEvent(event);
}

void Http2ConnectionHandler::takeNotice(ChannelHandlerContext& ctx, internal::Http2Notice& notice) {
  if (notice.kind != internal::Http2Notice::Kind::kRawFrame) return model()->noteNotice(notice);
  const Ref<Http2FrameListener> listener = model()->frameListener();
  if (!listener || hasGivenUp_) return;
  try {
    deliverRawFrame(ctx, notice, static_cast<bool>(model()->find(notice.streamId)), *listener);
  } catch (...) {
    reportError(ctx, Throwable::current());
  }
}

void Http2ConnectionHandler::takeFailure(ChannelHandlerContext& ctx, const Throwable& cause) {
  const auto* ofStream = cause.as<Http2FrameStreamException>();
  if (ofStream == nullptr) return onError(ctx, false, cause);
  onError(ctx, false, Http2Exception::streamError(ofStream->stream()->id(), ofStream->error(), ofStream->what()));
}

void Http2ConnectionHandler::reportError(ChannelHandlerContext& ctx, const Throwable& cause) {
  try {
    onError(ctx, false, cause);
  } catch (...) {
    ctx.fireExceptionCaught(Throwable::current());
  }
}

void Http2ConnectionHandler::takeEnd() {
  ctx_ = nullptr;
  if (encoder_) model()->end();
}

}  // namespace netty
