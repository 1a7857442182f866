#include "netty_cpp/handler/codec/http2/http2_connection_encoder.h"

#include "absl/cleanup/cleanup.h"
#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"
#include "netty_cpp/handler/codec/http2/internal/http2_session.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

using Model = internal::Http2ConnectionModel;

[[noreturn]] void refuseMissingStream(const Http2Connection& connection, int32_t id) {
  if (connection.streamMayHaveExisted(id)) throw ClosedChannelException(fmt::format("stream {} is closed", id));
  throw IllegalArgumentException(fmt::format("there is no stream {}", id));
}

void writeOnStream(Model& model, Http2Stream& stream, Ref<Http2StreamFrame> frame, const ChannelPromise& promise) {
  frame->setStream(Model::sessionStreamOf(stream));
  model.submit(*frame, promise);
}

}  // namespace

Http2ConnectionEncoder::Http2ConnectionEncoder(Ref<Http2Connection> connection) : connection_(std::move(connection)) {
  if (!connection_) throw NullPointerException("an encoder needs a connection");
}

ChannelFuture Http2ConnectionEncoder::writeHeaders(ChannelHandlerContext& /*ctx*/, int32_t streamId,
                                                   Http2Headers headers, int32_t /*padding*/, bool endStream,
                                                   const ChannelPromise& promise) {
  return connection_->model().write(promise, [&, promise](Model& model) {
    Ref<Http2Stream> stream = streamId != 0 ? model.find(streamId) : nullptr;
    if (!stream && (connection_->isServer() || connection_->streamMayHaveExisted(streamId))) {
      refuseMissingStream(*connection_, streamId);
    }
    if (!stream) stream = model.createOwn(streamId);
    // A stream whose first headers fail will never open, and would otherwise stay active for good.
    const absl::Cleanup closeIfUnopened = [&] { model.closeIfIdle(*stream); };
    writeOnStream(model, *stream, make<Http2HeadersFrame>(std::move(headers), endStream), promise);
  });
}

ChannelFuture Http2ConnectionEncoder::writeData(ChannelHandlerContext& /*ctx*/, int32_t streamId, ByteBuf data,
                                                int32_t /*padding*/, bool endStream, const ChannelPromise& promise) {
  return connection_->model().write(promise, [&, promise](Model& model) {
    const Ref<Http2Stream> stream = streamId != 0 ? model.find(streamId) : nullptr;
    if (!stream) refuseMissingStream(*connection_, streamId);
    writeOnStream(model, *stream, make<Http2DataFrame>(std::move(data), endStream), promise);
  });
}

ChannelFuture Http2ConnectionEncoder::writeRstStream(ChannelHandlerContext& /*ctx*/, int32_t streamId, Http2Error error,
                                                     const ChannelPromise& promise) {
  return connection_->model().write(promise, [&, promise](Model& model) {
    const Ref<Http2Stream> stream = streamId != 0 ? model.find(streamId) : nullptr;
    if (!stream && !connection_->streamMayHaveExisted(streamId)) refuseMissingStream(*connection_, streamId);
    if (!stream) return void(promise.trySuccess());
    writeOnStream(model, *stream, make<Http2ResetFrame>(error), promise);
  });
}

ChannelFuture Http2ConnectionEncoder::writeSettings(ChannelHandlerContext& /*ctx*/, const Http2Settings& settings,
                                                    const ChannelPromise& promise) {
  return connection_->model().write(
      promise, [&, promise](Model& model) { model.submit(*make<Http2SettingsFrame>(settings), promise); });
}

ChannelFuture Http2ConnectionEncoder::writePing(ChannelHandlerContext& /*ctx*/, bool ack, int64_t data,
                                                const ChannelPromise& promise) {
  return connection_->model().write(
      promise, [&, promise](Model& model) { model.submit(*make<Http2PingFrame>(data, ack), promise); });
}

ChannelFuture Http2ConnectionEncoder::writeGoAway(ChannelHandlerContext& /*ctx*/, int32_t lastStreamId,
                                                  Http2Error error, ByteBuf debugData, const ChannelPromise& promise) {
  return connection_->model().write(promise, [&, promise](Model& model) {
    if (!promise.setUncancellable()) return;
    model.writer().writeGoAway(lastStreamId, error, debugData.readableView(), promise);
    model.noteGoAwayWritten(lastStreamId);
  });
}

ChannelFuture Http2ConnectionEncoder::writeFrame(ChannelHandlerContext& /*ctx*/, uint8_t frameType, int32_t streamId,
                                                 Http2Flags flags, ByteBuf payload, const ChannelPromise& promise) {
  return connection_->model().write(promise, [&, promise](Model& model) {
    if (promise.setUncancellable()) {
      model.writer().writeExtension(frameType, flags.value(), streamId, std::move(payload), promise);
    }
  });
}

}  // namespace netty
