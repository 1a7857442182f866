#include "netty_cpp/handler/codec/http/http_chunked_input.h"

#include <utility>

namespace netty {

HttpChunkedInput::HttpChunkedInput(Ref<ChunkedInput> input, Ref<LastHttpContent> lastHttpContent)
    : input_(std::move(input)), last_(std::move(lastHttpContent)) {
  if (!input_ || !last_) throw NullPointerException("HttpChunkedInput needs an input and a LastHttpContent");
}

Message HttpChunkedInput::readChunk(ByteBufAllocator& allocator) {
  if (!input_->isEndOfInput()) {
    if (Message chunk = input_->readChunk(allocator)) return make<DefaultHttpContent>(chunk.take<ByteBuf>());
  }
  // An input may find its end only by trying to read.
  return input_->isEndOfInput() ? std::exchange(last_, nullptr) : nullptr;
}

}  // namespace netty
