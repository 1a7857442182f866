#include "netty_cpp/handler/codec/http2/delegating_decompressor_frame_listener.h"

#include <memory>
#include <optional>

#include "netty_cpp/handler/codec/compression/compression_exceptions.h"
#include "netty_cpp/handler/codec/compression/internal/content_codings.h"
#include "netty_cpp/handler/codec/compression/internal/decompression.h"
#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

using internal::Decompression;
using internal::Http2ConnectionModel;

struct DelegatingDecompressorFrameListener::Body final : ReferenceCounted {
  Body(std::unique_ptr<internal::Decompressor> decompressor, int64_t allowance)
      : decompressor(std::move(decompressor)), allowance(allowance) {}

  // A message with no body at all, such as the answer to HEAD, is complete.
  void checkEnd(int32_t streamId) const {
    if (!decompressor->hasBegun() || decompressor->isFinished()) return;
    throw Http2Exception::streamError(streamId, Http2Error::kInternalError,
                                      "the body ends before its compressed stream does");
  }

  const std::unique_ptr<internal::Decompressor> decompressor;
  std::optional<Decompression> work;  // On the present frame.
  int64_t allowance;
};

DelegatingDecompressorFrameListener::DelegatingDecompressorFrameListener(Ref<Http2Connection> connection,
                                                                         Ref<Http2FrameListener> listener,
                                                                         int64_t maxInflatedSize)
    : Http2FrameListenerDecorator(std::move(listener)),
      connection_(connection ? std::move(connection) : throw NullPointerException("the listener needs a connection")),
      bodyKey_(connection_->newKey<Ref<Body>>()),
      maxInflatedSize_(internal::checkAtLeast(1, maxInflatedSize, "maxInflatedSize")) {}

void DelegatingDecompressorFrameListener::onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId,
                                                        Http2Headers& headers, int32_t padding, bool endOfStream) {
  noteHeaders(ctx, streamId, headers, endOfStream);
  listener_->onHeadersRead(ctx, streamId, headers, padding, endOfStream);
}

void DelegatingDecompressorFrameListener::onHeadersRead(ChannelHandlerContext& ctx, int32_t streamId,
                                                        Http2Headers& headers, int32_t streamDependency, int16_t weight,
                                                        bool exclusive, int32_t padding, bool endOfStream) {
  noteHeaders(ctx, streamId, headers, endOfStream);
  listener_->onHeadersRead(ctx, streamId, headers, streamDependency, weight, exclusive, padding, endOfStream);
}

void DelegatingDecompressorFrameListener::noteHeaders(ChannelHandlerContext& ctx, int32_t streamId,
                                                      Http2Headers& headers, bool endOfStream) {
  const Ref<Http2Stream> stream = connection_->stream(streamId);
  if (!stream) throw IllegalStateException("the listener and the handler must be given the same Http2Connection");
  if (const Ref<Body>* body = stream->getProperty(bodyKey_)) return (*body)->checkEnd(streamId);
  const std::vector<AsciiString> codings = headers.getAll("content-encoding");
  if (endOfStream || !stream->isHeadersReceived() || codings.size() != 1) return;
  std::unique_ptr<internal::Decompressor> decompressor = internal::decompressorFor(codings.front(), /*strict=*/false);
  if (!decompressor) return;
  decompressor->countWindowFor(ctx.channel());
  stream->setProperty(bodyKey_, make<Body>(std::move(decompressor), maxInflatedSize_));
  headers.remove("content-encoding").remove("content-length");
}

int32_t DelegatingDecompressorFrameListener::onDataRead(ChannelHandlerContext& ctx, int32_t streamId, ByteBuf& data,
                                                        int32_t padding, bool endOfStream) {
  const Ref<Http2Stream> stream = connection_->stream(streamId);
  const Ref<Body>* found = stream ? stream->getProperty(bodyKey_) : nullptr;
  if (found == nullptr) return listener_->onDataRead(ctx, streamId, data, padding, endOfStream);
  // The inflated bytes take the place of these as what there is to consume.
  Http2ConnectionModel::noteData(*stream, -data.readableBytes(), 0);
  const Ref<Body> body = *found;
  body->work.emplace(*body->decompressor, data, Decompression::Shape::kPieces);
  inflate(ctx, *stream, *body, endOfStream);
  return 0;
}

void DelegatingDecompressorFrameListener::inflate(ChannelHandlerContext& ctx, Http2Stream& stream, Body& body,
                                                  bool endOfStream) {
  constexpr int64_t kWorkInOneTurn = 1024 * 1024;
  const int32_t id = stream.id();
  Http2ConnectionModel& model = connection_->model();
  Decompression& work = *body.work;
  while (!work.isDone() && !stream.isResetSent()) {
    if (workSinceYield_ >= kWorkInOneTurn) {
      // A closed channel has no later turn, and all of its streams together could hold the loop for seconds.
      if (!ctx.channel().isActive()) {
        throw Http2Exception::streamError(id, Http2Error::kCancel,
                                          "the connection has closed before the body was inflated");
      }
      workSinceYield_ = 0;
      return model.continueNextTurn([self = Ref(*this), &ctx, stream = Ref(stream), body = Ref(body), endOfStream] {
        self->inflate(ctx, *stream, *body, endOfStream);
      });
    }
    try {
      workSinceYield_ += work.step(ctx.alloc(), body.allowance);
    } catch (const DecompressionException& corrupt) {
      throw Http2Exception::streamError(id, Http2Error::kInternalError, corrupt.what(), corrupt);
    }
    if (body.allowance < 0) {
      throw Http2Exception::streamError(id, Http2Error::kInternalError,
                                        fmt::format("the body inflates to more than {} bytes", maxInflatedSize_));
    }
    if (!work.isDone() && !work.hasFullPiece()) continue;
    const bool isLast = endOfStream && work.isDone();
    if (isLast) body.checkEnd(id);
    ByteBuf piece = work.takeOutput();
    if (!piece.isReadable() && !isLast) continue;
    Http2ConnectionModel::noteData(stream, piece.readableBytes(), 0);
    model.consume(stream, listener_->onDataRead(ctx, id, piece, 0, isLast));
  }
  body.work.reset();
  // Input that has given no output is consumed here, if the listener owes nothing.
  model.consume(stream, 0);
}

}  // namespace netty
