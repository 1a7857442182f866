// HttpChunkedInput writes a ChunkedInput of bytes as a message's body, and then its LastHttpContent. The pipeline needs
// a ChunkedWriteHandler after the codec. The head decides whether the body is chunked on the wire.
//
//   ctx.write(std::move(head));
//   ctx.writeAndFlush(make<HttpChunkedInput>(make<ChunkedFile>("video.mkv")));
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http/last_http_content.h"
#include "netty_cpp/handler/stream/chunked_input.h"

namespace netty {

class HttpChunkedInput : public ChunkedInput {
 public:
  explicit HttpChunkedInput(Ref<ChunkedInput> input,
                            Ref<LastHttpContent> lastHttpContent = LastHttpContent::emptyLastContent());

  bool isEndOfInput() override { return !last_; }
  Message readChunk(ByteBufAllocator& allocator) override;
  void close() override { input_->close(); }
  int64_t length() const override { return input_->length(); }
  int64_t progress() const override { return input_->progress(); }

 private:
  const Ref<ChunkedInput> input_;
  Ref<LastHttpContent> last_;  // Until it has been given.
};

}  // namespace netty
