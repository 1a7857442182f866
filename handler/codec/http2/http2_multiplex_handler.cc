#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"

#include "netty_cpp/handler/codec/http2/internal/multiplexed_channel.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/channel_shutdown_events.h"

namespace netty {
namespace {

// A copy of one of the connection's events for a stream, or an empty message if streams do not get the event.
Message copyForStream(const Message& event) {
  if (event.is<ChannelInputShutdownReadComplete>()) return ChannelInputShutdownReadComplete();
  if (event.is<ChannelOutputShutdownEvent>()) return ChannelOutputShutdownEvent();
  const auto* closeNotify = event.as<SslCloseCompletionEvent>();
  return closeNotify != nullptr && closeNotify->isSuccess() ? Message(SslCloseCompletionEvent()) : Message();
}

// What the streams are told of an exception of their connection. It is null unless the connection has failed.
Throwable causeForStreams(const Throwable& cause) {
  if (cause.isOrIsCausedBy<IOException>()) return cause;
  // A bare Http2Exception would read as a fault of the stream itself.
  if (!internal::embeddedHttp2Exception(cause)) return {};
  return ClosedChannelException(std::string("the connection has failed: ") + cause.what(), cause);
}

}  // namespace

Http2MultiplexHandler::Http2MultiplexHandler() = default;
Http2MultiplexHandler::~Http2MultiplexHandler() = default;

void Http2MultiplexHandler::handlerAdded(ChannelHandlerContext& ctx) {
  const Ref<ChannelHandlerContext> codec = ctx.pipeline().context<Http2FrameCodec>();
  if (!codec) throw IllegalStateException("an Http2MultiplexHandler needs an Http2FrameCodec before it");
  const EventExecutor& loop = ctx.channel().eventLoop();
  if (&ctx.executor() != &loop || &codec->executor() != &loop) {
    throw IllegalStateException("an Http2MultiplexHandler and its codec must run on their channel's loop");
  }
  children_.attach(*codec->handler().as<Http2FrameCodec>());
  if (children_.isServer() && !inboundStreamHandler_)
    throw IllegalStateException("a server needs a handler for its streams");
  ChannelHandlerContext::PassingWritesOn::always(ctx);  // Each write has been tested against the limit on its stream.
}

void Http2MultiplexHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  completeReads();
  children_.closeAll();
}

void Http2MultiplexHandler::completeReads() {
  while (!reading_.empty()) reading_.takeFront()->connectionReadComplete();
}

void Http2MultiplexHandler::accept(ChannelHandlerContext& ctx, const Ref<Http2FrameStream>& stream) {
  if (!inboundStreamHandler_) {
    ctx.writeAndFlush(make<Http2ResetFrame>(Http2Error::kCancel)->stream(stream));
    throw IllegalStateException("a client's Http2MultiplexHandler needs a handler for the stream of its upgrade");
  }
  if (!children_.hasRoom()) {
    return void(ctx.writeAndFlush(make<Http2ResetFrame>(Http2Error::kRefusedStream)->stream(stream)));
  }
  Channel& child = children_.add(ctx, stream);
  const ChannelPromise registered = child.voidPromise();  // It also keeps the child alive.
  try {
    child.pipeline().addLast(inboundStreamHandler_);
  } catch (...) {
    child.unsafe().closeForcibly(registered);
    throw;
  }
  child.unsafe().registerChannel(ctx.channel().eventLoop(), registered);
}

void Http2MultiplexHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (const auto* frame = msg.as<Http2StreamFrame>()) {
    const Child child = children_.of(frame->stream());
    if (!child) return;
    if (const auto* reset = frame->as<Http2ResetFrame>()) {
      child->peerReset(reset->error());
      if (child->isOpen()) child->pipeline().fireUserEventTriggered(std::move(msg));
    } else if (child->frameArrived(msg.take<Http2StreamFrame>())) {
      reading_.add(child);
    }
    return;
  }
  if (const auto* goAway = msg.as<Http2GoAwayFrame>(); goAway != nullptr && !children_.isServer()) {
    for (const Child& child : children_.all()) {
      if (child->isOpen() && child->stream().id() > goAway->lastStreamId()) {
        child->pipeline().fireUserEventTriggered(msg.retain());
      }
    }
  }
  ctx.fireChannelRead(std::move(msg));
}

void Http2MultiplexHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  completeReads();
  ctx.fireChannelReadComplete();
}

void Http2MultiplexHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  const auto* change = event.as<Http2FrameStreamEvent>();
  if (change == nullptr) {
    if (event.is<ChannelDrainEvent>()) {
      for (const Child& child : children_.all()) {
        if (child->isOpen()) child->drain();
      }
    } else if (const auto* handshake = event.as<SslHandshakeCompletionEvent>(); handshake && !handshake->isSuccess()) {
      for (const Child& child : children_.all()) child->connectionFailed(handshake->cause());
    } else if (copyForStream(event)) {
      for (const Child& child : children_.all()) {
        if (child->hasLiveStream()) child->pipeline().fireUserEventTriggered(copyForStream(event));
      }
    }
    ctx.fireUserEventTriggered(std::move(event));
  } else if (change->type == Http2FrameStreamEvent::Type::kOpened) {
    accept(ctx, change->stream);
  } else if (change->type == Http2FrameStreamEvent::Type::kClosed) {
    const Child child = children_.of(change->stream);
    if (!child) return;
    // A failed write closes the connection with no exceptionCaught(), so only its own stream would hear of it.
    if (const Throwable cause = ctx.channel().unsafe().firstWriteError()) child->connectionFailed(cause);
    children_.streamClosed(child);
  }
}

// The codec has closed every stream by now, and nothing would ever close a child whose handlers do not read again.
void Http2MultiplexHandler::channelInactive(ChannelHandlerContext& ctx) {
  for (const Child& child : children_.all()) {
    if (child->awaitsReader()) child->stopAwaitingReader();
  }
  ctx.fireChannelInactive();
}

void Http2MultiplexHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (const auto* failure = cause.as<Http2FrameStreamException>()) {
    if (const Child child = children_.of(failure->stream())) child->streamFailed(cause, failure->error());
  } else if (cause.is<Http2MultiplexActiveStreamsException>()) {
    for (const Child& child : children_.all()) {
      if (child->hasLiveStream()) child->pipeline().fireExceptionCaught(cause.cause());
    }
  } else {
    if (const Throwable told = causeForStreams(cause)) {
      for (const Child& child : children_.all()) child->connectionFailed(told);
    }
    ctx.fireExceptionCaught(cause);
  }
}

}  // namespace netty
