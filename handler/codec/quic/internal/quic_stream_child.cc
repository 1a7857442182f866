#include "netty_cpp/handler/codec/quic/internal/quic_stream_child.h"

#include "absl/cleanup/cleanup.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"

namespace netty::internal {

QuicStreamChild::QuicStreamChild(QuicChannel& parent, QuicConnection& connection, QuicStream& stream)
    : StreamChannel(parent, Framing::kMessages),
      parent_(parent),
      connection_(connection),
      stream_(stream),
      isLocal_(stream.isLocal),
      inputEnded_(isLocal_ && type() == QuicStreamType::kUnidirectional),
      outputEnded_(!isLocal_ && type() == QuicStreamType::kUnidirectional) {
  config_.setAllocator(parent.alloc());
  stream.channel = *this;
}

void QuicStreamChild::takeNews() {
  if (!isOpen() || unsafe().loopOrNull() == nullptr) return;
  if (stream_->resetCode && !inputEnded_) {
    inputEnded_ = true;
    pipeline().fireExceptionCaught(QuicStreamResetException(*stream_->resetCode));
  }
  if (stream_->output == QuicStream::Output::kStopped && !outputEnded_ && isOpen()) {
    stoppedByPeer_ = true;
    unsafe().shutdownOutput(newPromise(), ChannelOutputShutdownException("the peer has asked us to stop sending"));
  }
  if (isOpen()) unsafe().forceFlush();
  endIfBothHave();
  deliver();
}

void QuicStreamChild::endIfBothHave() {
  if (hasStreamEnded() || !isOpen() || !outputEnded_ || !(inputEnded_ || stream_->gotFin)) return;
  endStream(stream_->gotFin && stream_->wantsInput ? Input::kWhole : Input::kUseless);
}

Message QuicStreamChild::takeUnread() {
  ByteBuf bytes = stream_->input.empty() ? ByteBuf() : streams().takeInput(*stream_);
  const bool isLast = stream_->input.empty() && stream_->gotFin;
  if (isLast) inputEnded_ = owesInputShutdown_ = true;
  // The peer is owed credit for these bytes.
  if (bytes.isValid()) connection_->sendSoon();
  if (config_.isReadFrames())
    return make<QuicStreamFrame>(bytes.isValid() ? std::move(bytes) : Unpooled::emptyBuffer(), isLast);
  return bytes.isValid() ? Message(std::move(bytes)) : Message();
}

void QuicStreamChild::dropUnread() {
  inputEnded_ = true;
  streams().dropInput(*stream_);
}

void QuicStreamChild::afterDelivery() {
  if (!std::exchange(owesInputShutdown_, false) || !isOpen()) return;
  constexpr std::chrono::seconds kFlushTimeout{30};
  if (!config_.isAllowHalfClosure()) return unsafe().closeAfterFlush(kFlushTimeout);
  pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete());
}

// Afterwards a message is a ByteBuf, or a QuicStreamFrame that has FIN and no other owner.
void QuicStreamChild::filterOutboundMessage(Message& msg) {
  if (!isLocal_ && type() == QuicStreamType::kUnidirectional) {
    throw UnsupportedOperationException("only the peer can write to a unidirectional stream that it has opened");
  }
  if (msg.is<ByteBuf>()) return;
  const auto* frame = msg.as<QuicStreamFrame>();
  if (frame == nullptr) {
    throw UnsupportedMessageTypeException(
        "a QUIC stream writes ByteBufs and QuicStreamFrames, and no encoder turned this " + typeName(msg.type()) +
        " into one");
  }
  if (!frame->hasFin()) {
    msg = frame->content().slice();
  } else if (frame->refCnt() > 1) {
    msg = make<QuicStreamFrame>(frame->content().slice(), true);
  }
}

Throwable QuicStreamChild::doWrite(ChannelOutboundBuffer& in) {
  while (Message* msg = in.current()) {
    const bool hasFin = !msg->is<ByteBuf>();
    ByteBuf& bytes = hasFin ? msg->cast<QuicStreamFrame>().content() : *msg->as<ByteBuf>();
    if (outputEnded_ && bytes.isReadable()) {
      refuseLateWrite(in.removeAndTakePromise(), ChannelOutputShutdownException("the stream's FIN has been written"));
      continue;
    }
    // The write stays queued, and fails when the news or the close comes.
    if (!outputEnded_ && (stream_->output != QuicStream::Output::kOpen || stream_->isClosedInQuic)) break;
    const int32_t taken = streams().queue(*stream_, bytes.readableSpan(), in.totalPendingWriteBytes());
    const int32_t left = bytes.skipBytes(taken).readableBytes();
    if (left == 0 && hasFin) {
      streams().queueFin(*stream_);
      outputEnded_ = true;
    }
    connection_->sendSoon();
    if (left > 0) unsafe().awaitWritable();
    in.progress(taken, left);
    if (left > 0) break;
  }
  endIfBothHave();
  return {};
}

template <class Step>
ChannelFuture QuicStreamChild::runOnLoop(Step step) {
  const ChannelPromise promise = newPromise();
  auto run = [this, promise, step] {
    try {
      // A stream closes by itself, so a caller cannot know whether it is too late, and then has what it wanted.
      isOpen() ? step(promise) : void(promise.trySuccess());
    } catch (...) {
      promise.tryFailure(Throwable::current());
    }
  };
  eventLoop().inEventLoop() ? run() : unsafe().invokeLater(std::move(run));
  return promise;
}

ChannelFuture QuicStreamChild::shutdownOutput() {
  return runOnLoop([this](const ChannelPromise& promise) {
    if (!outputEnded_ && (lacksBytes() || stream_->output != QuicStream::Output::kOpen)) {
      unsafe().write(QuicStreamFrame::emptyFin(), promise);
      return unsafe().flush();
    }
    // A write's listener may call this and then close, and a FIN that waited for the flush to go on would be too late.
    streams().queueFin(*stream_);
    outputEnded_ = true;
    connection_->sendSoon();
    promise.trySuccess();
    endIfBothHave();
  });
}

ChannelFuture QuicStreamChild::shutdownOutput(int64_t error) {
  return runOnLoop([this, error = checkVarint(error, "an error code")](const ChannelPromise& promise) {
    streams().resetOutput(*stream_, error);
    connection_->sendSoon();
    unsafe().isOutputClosed() ? void(promise.trySuccess()) : unsafe().shutdownOutput(promise);
    endIfBothHave();
  });
}

void QuicStreamChild::doShutdownOutput() {
  streams().resetOutput(*stream_, config_.getCloseErrorCode().value_or(0));
  connection_->sendSoon();
  outputEnded_ = true;
}

ChannelFuture QuicStreamChild::shutdownInput(int64_t error) {
  return runOnLoop([this, error = checkVarint(error, "an error code")](const ChannelPromise& promise) {
    inputEnded_ = true;
    streams().stopInput(*stream_, error);
    connection_->sendSoon();
    promise.trySuccess();
    endIfBothHave();
    closeIfDone();
  });
}

ChannelFuture QuicStreamChild::updatePriority(QuicStreamPriority priority) {
  return runOnLoop([this, priority](const ChannelPromise& promise) {
    priority_ = stream_->priority = priority;
    promise.trySuccess();
  });
}

void QuicStreamChild::connectionClosed() {
  if (!isOpen()) return;
  isCutOff_ = true;
  if (unsafe().loopOrNull() == nullptr) return unsafe().closeForcibly(voidPromise());
  if (!stream_->gotFin || !stream_->wantsInput) return unsafe().close(voidPromise());
  if (!hasStreamEnded()) endStream(Input::kWhole);
  stopAwaitingReader();
}

// The buffer's total would not do, since it still has a write whose listener is running.
bool QuicStreamChild::lacksBytes() {
  ChannelOutboundBuffer& queued = unsafe().pendingWrites();
  // A limit that has refused a write has no room even for nothing.
  bool lacks = queued.hasUnflushed() || !unsafe().writeLimit().hasRoomFor(queued, 0);
  queued.forEachFlushedMessage([&](Message& msg) {
    lacks = lacks || ChannelOutboundBuffer::knownSizeOf(msg) != 0;
    return !lacks;
  });
  return lacks;
}

void QuicStreamChild::closeStream() {
  const absl::Cleanup release = [this] { streams().release(*stream_); };
  if (isCutOff_) return;
  const std::optional<int64_t> error = config_.getCloseErrorCode();
  if (!outputEnded_)
    error || lacksBytes() ? streams().resetOutput(*stream_, error.value_or(0)) : streams().queueFin(*stream_);
  streams().stopInput(*stream_, error.value_or(0));
  connection_->sendSoon();
}

void QuicStreamChild::onUnhandledInboundException(const Throwable& cause) {
  // The connection's own pipeline has its failure too. Any peer can spoil a stream, so that gets no warning.
  if (isConnectionFailure(cause)) return;
  if (!cause.is<IOException>()) return AbstractChannel::onUnhandledInboundException(cause);
  if (!outputEnded_) streams().resetOutput(*stream_, config_.getCloseErrorCode().value_or(0));
  unsafe().close(voidPromise());
}

}  // namespace netty::internal
