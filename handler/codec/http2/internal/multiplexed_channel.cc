#include "netty_cpp/handler/codec/http2/internal/multiplexed_channel.h"

#include <cassert>
#include <memory>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/http2/internal/http2_children.h"

namespace netty::internal {
namespace {

// Each flush walks past those in flight, so this keeps many small flushes linear.
constexpr size_t kMaxInFlight = 64;
// Flow control bounds only data, and a server can send any number of interim responses.
constexpr size_t kMaxUnreadFrames = 128;
// A frame before a stream's headers or after its end leaves no hole, so only its own write fails. The limit stops a
// handler that answers each such failure with another write.
constexpr int32_t kMaxStrayWrites = 64;

bool endsStream(const Http2StreamFrame& frame) {
  const auto* data = frame.as<Http2DataFrame>();
  const auto* headers = frame.as<Http2HeadersFrame>();
  return (data != nullptr && data->isEndStream()) || (headers != nullptr && headers->isEndStream());
}

// The writer may keep a frame, and write it to streams on other loops, so only a frame with no other owner is changed.
Ref<Http2StreamFrame> unshared(Ref<Http2StreamFrame> frame) {
  if (frame->refCnt() == 1) return frame;
  if (const auto* headers = frame.as<Http2HeadersFrame>()) {
    return make<Http2HeadersFrame>(headers->headers(), headers->isEndStream());
  }
  if (const auto* data = frame.as<Http2DataFrame>()) {
    return make<Http2DataFrame>(data->content().slice(), data->isEndStream());
  }
  return make<Http2ResetFrame>(frame.as<Http2ResetFrame>()->error());
}

}  // namespace

// Hears what has become of a write to the connection. The channel keeps no future of that write, since a promise that
// is its state's only handle is completed without a locked instruction.
class MultiplexedChannel::SentListener final : public ListenerNode {
 public:
  SentListener(MultiplexedChannel& channel, size_t number) : channel_(channel), number_(number) {}

  // For a write that is leaving inFlight_ before it is done.
  void reportTo(ChannelPromise promise) { promise_ = std::move(promise); }

  void notify(FutureState& sent) override {
    Throwable failure = sent.cause();
    if (promise_) {
      failure ? promise_.tryFailure(failure) : promise_.trySuccess();
    } else {
      channel_->inFlight_[number_ - channel_->writesTaken_] = {nullptr, std::move(failure)};
    }
    channel_->completeWrites();
  }

 private:
  const Ref<MultiplexedChannel> channel_;
  const size_t number_;
  ChannelPromise promise_;
};

MultiplexedChannel::MultiplexedChannel(ChannelHandlerContext& connection, Http2Children& table,
                                       Ref<Http2FrameStream> stream, bool isServer)
    : StreamChannel(connection.channel(), Framing::kMessages),
      connection_(connection),
      table_(&table),
      stream_(std::move(stream)),
      isServer_(isServer) {
  config_.setAllocator(connection.alloc());
}

bool MultiplexedChannel::frameArrived(Ref<Http2StreamFrame> frame) {
  assert(connection_->executor().inEventLoop());
  const bool isFirst = joinConnectionRead();
  if (!isOpen()) return isFirst;
  gotEnd_ = endsStream(*frame);
  unread_.add(std::move(frame));
  deliver();
  if (!unread_.empty()) keepLastArrival();
  return isFirst;
}

// Data that must wait is copied together. As slices, each byte of the window could keep a whole read buffer alive.
void MultiplexedChannel::keepLastArrival() {
  const Ref<Http2DataFrame> last(unread_.back().as<Http2DataFrame>());
  if (last) {
    unread_.takeBack();
    auto* earlier = unread_.empty() ? nullptr : unread_.back().as<Http2DataFrame>();
    ByteBuf joined =
        earlier != nullptr ? std::move(earlier->content()) : alloc().buffer(last->content().readableBytes());
    if (earlier != nullptr) unread_.takeBack();
    joined.writeBytes(last->content().readableSpan());
    unread_.add(make<Http2DataFrame>(std::move(joined), last->isEndStream())->stream(stream_));
  } else if (unread_.size() > kMaxUnreadFrames) {
    constexpr Http2Error kError = Http2Error::kEnhanceYourCalm;
    streamFailed(Http2FrameStreamException(stream_, kError, "over 128 frames of a stream wait to be read"), kError);
  }
}

Message MultiplexedChannel::takeUnread() {
  Ref<Http2StreamFrame> frame = unread_.takeFront();
  if (const auto* data = frame.as<Http2DataFrame>()) consumed_ += data->initialFlowControlledBytes();
  return frame;
}

void MultiplexedChannel::afterDelivery() {
  const int32_t consumed = std::exchange(consumed_, 0);
  if (consumed == 0 || gotEnd_ || hasStreamEnded()) return;
  connection_->writeAndFlush(make<Http2WindowUpdateFrame>(consumed)->stream(stream_), connection_->voidPromise());
}

void MultiplexedChannel::filterOutboundMessage(Message& msg) {
  if (msg.is<Http2HeadersFrame>() || msg.is<Http2DataFrame>() || msg.is<Http2ResetFrame>()) return;
  // An empty buffer sends nothing, but its future says when what came before has been sent.
  if (const auto* bytes = msg.as<ByteBuf>(); bytes != nullptr && !bytes->isReadable()) return;
  throw UnsupportedMessageTypeException(
      "a stream writes HEADERS, DATA and RST_STREAM frames, and no encoder turned this " + typeName(msg.type()) +
      " into one");
}

Throwable MultiplexedChannel::doWrite(ChannelOutboundBuffer& in) {
  assert(connection_->executor().inEventLoop());
  passWrites(in, kMaxInFlight);
  closeIfDone();
  return {};
}

void MultiplexedChannel::doFinishWrites() {
  if (ChannelOutboundBuffer* in = unsafe().outboundBuffer()) passWrites(*in, SIZE_MAX);
  if (!isServer_ || !passedEnd_) return;
  // A whole response is still sent after the channel has closed, so its writes must not fail with the channel.
  writesToReset_ = 0;
  while (!inFlight_.empty() && unsafe().outboundBuffer() != nullptr) {
    const InFlight write = takeFirstInFlight();
    const ChannelPromise sent = newPromise();
    if (write.listener != nullptr) {
      write.listener->reportTo(sent);
    } else {
      write.failure ? sent.tryFailure(write.failure) : sent.trySuccess();
    }
    sent.addListener([promise = unsafe().outboundBuffer()->removeAndTakePromise()](const ChannelFuture& done) {
      done.isSuccess() ? promise.trySuccess() : promise.tryFailure(done.cause());
    });
  }
}

// Hands the newly flushed messages to the connection. Listeners may flush more on the way.
void MultiplexedChannel::passWrites(ChannelOutboundBuffer& in, size_t maxInFlight) {
  if (std::exchange(passing_, true)) return;
  while (isOpen() && !(holdsWritesBack_ = inFlight_.size() > maxInFlight)) {
    PooledVector<Message> messages;
    messages.reserve(4);
    in.forEachFlushedMessage([&, seen = size_t{0}](Message& msg) mutable {
      if (++seen > inFlight_.size()) messages.push_back(std::move(msg));
      return true;
    });
    if (messages.empty()) break;
    for (Message& msg : messages) pass(msg);
    connection_->flush();
  }
  passing_ = false;
}

void MultiplexedChannel::pass(Message& msg) {
  ChannelPromise sent = connection_->newPromise();
  auto listener = std::make_unique<SentListener>(*this, writesTaken_ + inFlight_.size());
  inFlight_.add(listener.get());
  sent.state()->watchUnshared(listener.release());
  if (!msg.is<Http2StreamFrame>()) return sent.state()->succeedOwned();
  Ref<Http2StreamFrame> frame = unshared(msg.take<Http2StreamFrame>());
  if (writesToReset_ == 0 && frame.is<Http2ResetFrame>()) writesToReset_ = inFlight_.size();
  passedEnd_ = passedEnd_ || endsStream(*frame);
  frame->setStream(stream_);
  connection_->write(std::move(frame), std::move(sent));
}

MultiplexedChannel::InFlight MultiplexedChannel::takeFirstInFlight() {
  ++writesTaken_;
  return inFlight_.takeFront();
}

void MultiplexedChannel::completeWrites() {
  while (!inFlight_.empty() && inFlight_.front().listener == nullptr) {
    const Throwable cause = takeFirstInFlight().failure;
    // A reset fails the writes before it, and closing for those would fail the reset's own write too.
    const bool precedesReset = writesToReset_ > 1;
    if (writesToReset_ > 0) --writesToReset_;
    ChannelOutboundBuffer* out = unsafe().outboundBuffer();
    if (out == nullptr) continue;
    cause ? out->remove(cause) : out->remove();
    if (cause && !precedesReset) writeFailed(cause);
  }
  if (holdsWritesBack_ && inFlight_.size() <= kMaxInFlight / 2) unsafe().forceFlush();
  closeIfDone();
}

// Writes after a failed one would leave a hole in the stream, so the output ends. But a whole response, such as the
// refusal of an upload, can still be read. So can what came before a reset.
void MultiplexedChannel::writeFailed(const Throwable& cause) {
  const bool isOutOfPlace =
      stream_->id() < 0 ? cause.is<IllegalArgumentException>() : passedEnd_ && cause.is<IllegalStateException>();
  if (isOutOfPlace && ++strayWrites_ <= kMaxStrayWrites) return;
  if (std::exchange(writeFailed_, true) || !isOpen()) return;
  const bool isReadable = stream_->state() == Http2FrameStream::State::kClosed || (gotEnd_ && !isServer_);
  if (!isReadable || (unread_.empty() && !owesReadComplete())) return unsafe().close(voidPromise());
  if (stream_->state() != Http2FrameStream::State::kClosed) {
    connection_->writeAndFlush(make<Http2ResetFrame>(Http2Error::kCancel)->stream(stream_));
  }
  unsafe().shutdownOutput(newPromise(), cause);
}

void MultiplexedChannel::streamClosed() {
  // A client can use a whole response however the stream ended. A server has nobody left to answer.
  const bool isConnected = connection_->channel().isActive();
  if (gotEnd_ && !(isServer_ && (ending_ == Ending::kReset || !isConnected))) return endStream(Input::kWhole);
  endStream(wasResetByPeer() && isConnected ? Input::kReadable : Input::kUseless);
}

void MultiplexedChannel::streamFailed(const Throwable& cause, Http2Error error) {
  if (!isOpen()) return;
  pipeline().fireExceptionCaught(cause);
  closeWithError(error);
}

void MultiplexedChannel::onUnhandledInboundException(const Throwable& cause) {
  // The connection's own pipeline has this failure too, and one line in the log is enough.
  if (isConnectionFailure(cause)) return;
  const Throwable embedded = embeddedHttp2Exception(cause);
  embedded ? closeWithError(embedded.as<Http2Exception>()->error())
           : AbstractChannel::onUnhandledInboundException(cause);
}

void MultiplexedChannel::closeWithError(Http2Error error) {
  closeError_ = error;
  unsafe().close(voidPromise());
}

void MultiplexedChannel::closeStream() {
  if (hasStreamEnded()) {
    if (table_ != nullptr) table_->forget(*this);
    return;
  }
  // A server that has answered may say that it needs no more of the request (RFC 9113, section 8.1).
  const bool answered = isServer_ && passedEnd_ && !writeFailed_;
  const Http2Error error = closeError_.value_or(answered ? Http2Error::kNoError : Http2Error::kCancel);
  connection_->writeAndFlush(make<Http2ResetFrame>(error)->stream(stream_));
}

}  // namespace netty::internal
