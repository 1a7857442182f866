// Http2DataChunkedInput writes a ChunkedInput of bytes as a stream's data, and ends the stream. The pipeline needs a
// ChunkedWriteHandler: in the stream's channel or, without an Http2MultiplexHandler, after the codec.
//
//   ctx.write(make<DefaultHttp2HeadersFrame>(Http2Headers().status("200")));
//   ctx.writeAndFlush(make<Http2DataChunkedInput>(make<ChunkedFile>("video.mkv")));
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/stream/chunked_input.h"

namespace netty {

class Http2DataChunkedInput final : public ChunkedInput {
 public:
  // On an Http2StreamChannel it needs no stream.
  explicit Http2DataChunkedInput(Ref<ChunkedInput> input, Ref<Http2FrameStream> stream = nullptr)
      : input_(std::move(input)), stream_(std::move(stream)) {
    if (!input_) throw NullPointerException("the input is null");
  }

  bool isEndOfInput() override { return hasEnded_; }
  Message readChunk(ByteBufAllocator& allocator) override {
    if (hasEnded_) return {};
    Message chunk = input_->isEndOfInput() ? Unpooled::emptyBuffer() : input_->readChunk(allocator);
    hasEnded_ = input_->isEndOfInput();
    if (!chunk && !hasEnded_) return {};
    return make<Http2DataFrame>(chunk ? chunk.take<ByteBuf>() : Unpooled::emptyBuffer(), hasEnded_)->stream(stream_);
  }
  void close() override { input_->close(); }
  int64_t length() const override { return input_->length(); }
  int64_t progress() const override { return input_->progress(); }

 private:
  const Ref<ChunkedInput> input_;
  const Ref<Http2FrameStream> stream_;
  bool hasEnded_ = false;
};

}  // namespace netty
