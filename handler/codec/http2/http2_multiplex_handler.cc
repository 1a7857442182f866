#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"

#include "netty_cpp/handler/codec/http2/internal/multiplexed_channel.h"
#include "netty_cpp/transport/channel_shutdown_events.h"

namespace netty {

namespace {

// A stream that has ended no longer counts against the peer's limit of concurrent streams, so these need their own.
constexpr size_t kMaxAwaitingReader = 100;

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
  codec_ = *codec->handler().as<Http2FrameCodec>();
  if (codec_->isServer() && !inboundStreamHandler_)
    throw IllegalStateException("a server needs a handler for its streams");
  ChannelHandlerContext::PassingWritesOn::always(ctx);  // Each write has been tested against the limit on its stream.
}

void Http2MultiplexHandler::handlerRemoved(ChannelHandlerContext& ctx) {
  for (const Child& child : std::exchange(reading_, {})) child->connectionReadComplete();
  awaitingReader_.clear();
  for (const auto& [stream, child] : std::exchange(children_, {})) {
    if (child->awaitsReader()) child->stopAwaitingReader();
    child->unsafe().close(child->voidPromise());
  }
  codec_ = nullptr;
}

Ref<Http2StreamChannel> Http2MultiplexHandler::newChild(ChannelHandlerContext& ctx, Ref<Http2FrameStream> stream) {
  if (!codec_) throw IllegalStateException("the Http2MultiplexHandler is not in its pipeline");
  if (!stream) stream = codec_->newStream();
  const Child child = children_[stream.get()] = make<internal::MultiplexedChannel>(ctx, stream, codec_->isServer());
  if (ctx.channel().isDraining()) child->drain();
  return child;
}

Http2MultiplexHandler::Child Http2MultiplexHandler::childOf(const Ref<Http2FrameStream>& stream) const {
  const auto found = children_.find(stream.get());
  return found == children_.end() ? nullptr : found->second;
}

// A copy, since whatever is done to one may add or close others.
std::vector<Http2MultiplexHandler::Child> Http2MultiplexHandler::children() const {
  std::vector<Child> all;
  all.reserve(children_.size());
  for (const auto& [stream, child] : children_) all.push_back(child);
  return all;
}

void Http2MultiplexHandler::accept(ChannelHandlerContext& ctx, const Ref<Http2FrameStream>& stream) {
  const Ref<Channel> child = newChild(ctx, stream);
  try {
    child->pipeline().addLast(inboundStreamHandler_);
  } catch (...) {
    child->unsafe().closeForcibly(child->voidPromise());
    throw;
  }
  ctx.channel().eventLoop().registerChannel(*child);
}

void Http2MultiplexHandler::channelRead(ChannelHandlerContext& ctx, Message msg) {
  if (const auto* frame = msg.as<Http2StreamFrame>()) {
    const Child child = childOf(frame->stream());
    if (!child) return;
    if (const auto* reset = frame->as<Http2ResetFrame>()) {
      if (reset->error() != Http2Error::kNoError) child->streamFailed();
      if (child->isOpen()) child->pipeline().fireUserEventTriggered(std::move(msg));
    } else if (child->frameArrived(msg.take<Http2StreamFrame>())) {
      reading_.push_back(child);
    }
    return;
  }
  if (const auto* goAway = msg.as<Http2GoAwayFrame>(); goAway != nullptr && !codec_->isServer()) {
    for (const Child& child : children()) {
      if (child->isOpen() && child->stream().id() > goAway->lastStreamId()) {
        child->pipeline().fireUserEventTriggered(msg.retain());
      }
    }
  }
  ctx.fireChannelRead(std::move(msg));
}

void Http2MultiplexHandler::channelReadComplete(ChannelHandlerContext& ctx) {
  for (const Child& child : std::exchange(reading_, {})) child->connectionReadComplete();
  ctx.fireChannelReadComplete();
}

void Http2MultiplexHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  const auto* change = event.as<Http2FrameStreamEvent>();
  if (change == nullptr) {
    if (event.is<ChannelDrainEvent>()) {
      for (const Child& child : children()) {
        if (child->isOpen()) child->drain();
      }
    }
    ctx.fireUserEventTriggered(std::move(event));
  } else if (change->type == Http2FrameStreamEvent::Type::kOpened) {
    accept(ctx, change->stream);
  } else if (change->type == Http2FrameStreamEvent::Type::kClosed) {
    if (const Child child = childOf(change->stream)) streamClosed(child);
  }
}

void Http2MultiplexHandler::streamClosed(const Child& child) {
  child->streamClosed();
  if (!child->isOpen()) return void(children_.erase(&child->stream()));
  if (!child->awaitsReader() || !codec_ || !codec_->isServer()) return;
  awaitingReader_.push_back(child);
  if (awaitingReader_.size() <= kMaxAwaitingReader) return;
  const Child oldest = awaitingReader_.front();
  awaitingReader_.erase(awaitingReader_.begin());
  oldest->stopAwaitingReader();
}

void Http2MultiplexHandler::forget(const internal::MultiplexedChannel& child) {
  std::erase_if(awaitingReader_, [&](const Child& each) { return each.get() == &child; });
  children_.erase(&child.stream());
}

// The codec has closed every stream by now, and nothing would ever close a child whose handlers do not read again.
void Http2MultiplexHandler::channelInactive(ChannelHandlerContext& ctx) {
  for (const Child& child : children()) {
    if (child->awaitsReader()) child->stopAwaitingReader();
  }
  ctx.fireChannelInactive();
}

void Http2MultiplexHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  const auto* failure = cause.as<Http2FrameStreamException>();
  if (failure == nullptr) {
    ctx.fireExceptionCaught(cause);
  } else if (const Child child = childOf(failure->stream()); child && child->isOpen()) {
    child->streamFailed();
    child->pipeline().fireExceptionCaught(cause);
  }
}

}  // namespace netty
