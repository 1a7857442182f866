#include "netty_cpp/handler/codec/http3/internal/http3_request_codec.h"

#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

void Http3RequestCodec::handlerAdded(ChannelHandlerContext& ctx) {
  ctx_ = &ctx;
  stream_ = &ctx.channel().cast<QuicStreamChannel>();
  stream_->config().setCloseErrorCode(codeOf(Http3ErrorCode::kH3RequestCancelled));
  session_->addRequest(stream_->streamId(), *this);
}

void Http3RequestCodec::handlerRemoved0(ChannelHandlerContext& /*ctx*/) {
  if (std::exchange(ctx_, nullptr) == nullptr) return;
  const QuicStreamChannel& stream = *std::exchange(stream_, nullptr);
  // That is how a client cancels a request which it has sent whole.
  if (stream.isStoppedByPeer() && !hasGivenUp_) session_->noteReset();
  session_->removeRequest(stream.streamId(), isBusy_);
}

void Http3RequestCodec::decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in, MessageList& out) {
  try {
    if (Message frame = fault_ || hasGivenUp_ ? Message() : reader_.read(in)) out.add(std::move(frame));
  } catch (const Http3Exception&) {
    fault_ = Throwable::current();
  }
  if (fault_ || hasGivenUp_) in.skipBytes(in.readableBytes());
  if (reader_.hasHead() && !std::exchange(isBusy_, true)) session_->noteBusy();
}

void Http3RequestCodec::channelRead(ChannelHandlerContext& ctx, Message msg) {
  ByteToMessageDecoder::channelRead(ctx, std::move(msg));
  if (fault_ && !hasGivenUp_ && ctx_ != nullptr) refuseInput(fault_);
}

void Http3RequestCodec::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (event.is<ChannelInputShutdownEvent>()) {
    if (hasGivenUp_) return;
    try {
      reader_.finish(actualReadableBytes() > 0);
    } catch (const Http3Exception&) {
      return refuseInput(Throwable::current());
    }
  }
  ctx.fireUserEventTriggered(std::move(event));
}

// From here on, a close resets the stream with this code.
void Http3RequestCodec::giveUp(Http3ErrorCode error) {
  if (!std::exchange(hasGivenUp_, true)) stream_->config().setCloseErrorCode(codeOf(error));
}

void Http3RequestCodec::refuseInput(const Throwable& fault) {
  ChannelHandlerContext& ctx = *ctx_;
  const Http3Exception& error = *fault.as<Http3Exception>();
  const bool isOfStream = fault.is<Http3HeadersValidationException>();
  const bool isUnheardOf = session_->isServer() && !reader_.hasHead();
  if (isOfStream && isUnheardOf && error.errorCode() == Http3ErrorCode::kH3ExcessiveLoad) {
    giveUp(Http3ErrorCode::kH3NoError);
    ctx.writeAndFlush(make<QuicStreamFrame>(session_->qpack().encode(Http3Headers().status("431"), ctx.alloc()), true));
  } else {
    giveUp(error.errorCode());
  }
  isOfStream ? session_->noteReset() : session_->fail(error);
  // A server's handlers have had no request, so they have nothing to clean up.
  static constexpr InternalLogger kLogger("netty.Http3RequestCodec");
  isUnheardOf ? kLogger.debug("{} has refused a request: {}", ctx.channel(), fault)
              : void(ctx.fireExceptionCaught(fault));
  ctx.close();
}

void Http3RequestCodec::rejectedByGoAway() {
  if (ctx_ == nullptr || hasGivenUp_ || !stream_->isOpen()) return;
  const Ref<ChannelHandlerContext> ctx = *ctx_;
  giveUp(Http3ErrorCode::kH3RequestCancelled);
  ctx->fireExceptionCaught(
      Http3Exception(Http3ErrorCode::kH3RequestRejected, "the server is going away, and will not process the request"));
  ctx->close();
}

void Http3RequestCodec::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (!cause.is<QuicStreamResetException>()) return void(ctx.fireExceptionCaught(cause));
  const bool isAnswered = stream_->isOutputShutdown();
  giveUp(Http3ErrorCode::kH3RequestCancelled);
  if (!isAnswered) session_->noteReset();
  ctx.fireExceptionCaught(cause);
  ctx.close();
}

void Http3RequestCodec::write(ChannelHandlerContext& /*ctx*/, Message msg, const ChannelPromise& promise) {
  if (const auto* data = msg.as<Http3DataFrame>()) return writeData(data->content(), promise);
  if (const auto* block = msg.as<Http3HeadersFrame>()) return writeHeaders(block->headers(), promise);
  const auto* end = msg.as<QuicStreamFrame>();
  if (const ByteBuf* bytes = end != nullptr ? &end->content() : msg.as<ByteBuf>();
      bytes == nullptr || bytes->isReadable()) {
    throw UnsupportedMessageTypeException(
        "a request stream writes Http3HeadersFrames and Http3DataFrames, and no encoder turned this " +
        typeName(msg.type()) + " into one");
  }
  send(std::move(msg), {}, promise);
}

// The first may make a handler write again, and nothing must come between a frame's header and its payload.
void Http3RequestCodec::send(Message first, Message second, const ChannelPromise& promise) {
  MessageList parts;
  parts.add(std::move(first));
  if (second) parts.add(std::move(second));
  writeParts(*this, *ctx_, parts, promise);
}

void Http3RequestCodec::writeHeaders(const Http3Headers& headers, const ChannelPromise& promise) {
  if (written_ == Http3Stage::kAfterTrailers) {
    throw Http3Exception(Http3ErrorCode::kH3FrameUnexpected, "the trailers have been written");
  }
  const bool isRequest = !session_->isServer() && written_ == Http3Stage::kBeforeHead;
  if (isRequest && !session_->allowsNewRequest()) {
    return refuseHeaders(
        Http3Exception(Http3ErrorCode::kH3RequestRejected, "the connection is going away, and takes no new request"),
        promise);
  }
  if (const int64_t size = Http3Qpack::sizeOf(headers), limit = session_->peerMaxFieldSectionSize(); size > limit) {
    return refuseHeaders(
        IllegalArgumentException(fmt::format("the headers have {} bytes, over the peer's limit of {}", size, limit)),
        promise);
  }
  if (!promise.setUncancellable()) return;
  ByteBuf frame = session_->qpack().encode(headers, ctx_->alloc());
  if (isRequest) reader_.noteRequest(headers);
  written_ = stageAfter(written_, headers);
  send(std::move(frame), {}, promise);
}

// The rest of the message may be on its way already, and must not pass for all of it.
void Http3RequestCodec::refuseHeaders(const Throwable& cause, const ChannelPromise& promise) {
  ChannelHandlerContext& ctx = *ctx_;
  giveUp(Http3ErrorCode::kH3RequestCancelled);
  // A write of several frames reports only its first failure, which may be that of the close.
  if (!promise.isVoid()) promise.tryFailure(cause);
  ctx.fireExceptionCaught(cause);
  ctx.close();
}

void Http3RequestCodec::writeData(const ByteBuf& content, const ChannelPromise& promise) {
  const int32_t size = content.readableBytes();
  if (size == 0) return send(Unpooled::emptyBuffer(), {}, promise);
  if (written_ != Http3Stage::kInBody) {
    throw Http3Exception(Http3ErrorCode::kH3FrameUnexpected,
                         "a body must come after the head, and before the trailers");
  }
  constexpr int32_t kLargestCopy = 1024;
  const bool copies = size <= kLargestCopy;
  ByteBuf start = ctx_->alloc().buffer(kLongestHttp3FrameHeader + (copies ? size : 0));
  writeHttp3FrameHeader(start, Http3DataFrame::kType, size);
  if (copies) start.writeBytes(content.readableView());
  if (promise.setUncancellable()) send(std::move(start), copies ? Message() : Message(content.slice()), promise);
}

void Http3RequestCodec::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  QuicStreamChannel& stream = *stream_;
  if (!hasGivenUp_ && written_ != Http3Stage::kBeforeHead) {
    // If writes are still queued, they fail with the close, and so does this.
    stream.shutdownOutput().addListener([](const ChannelFuture& /*ended*/) {});
    // This code tells a client that it may keep the response, although the rest of its request is not wanted.
    if (session_->isServer() && stream.isOutputShutdown())
      stream.config().setCloseErrorCode(codeOf(Http3ErrorCode::kH3NoError));
  }
  ctx.close(promise);
}

}  // namespace netty::internal
