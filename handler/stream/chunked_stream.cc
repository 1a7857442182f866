#include "netty_cpp/handler/stream/chunked_stream.h"

#include <istream>
#include <utility>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

ChunkedStream::ChunkedStream(std::unique_ptr<std::istream> in, int32_t chunkSize)
    : in_(std::move(in)), chunkSize_(chunkSize) {
  if (!in_) throw NullPointerException("the stream is null");
  internal::checkAtLeast(1, chunkSize, "chunkSize");
}

ChunkedStream::~ChunkedStream() = default;

void ChunkedStream::close() { in_.reset(); }

bool ChunkedStream::isEndOfInput() {
  if (!in_) return true;
  if (in_->peek() != std::istream::traits_type::eof()) return false;
  if (in_->bad() || !in_->eof()) throw IOException(fmt::format("the stream failed after {} bytes", transferred_));
  return true;
}

Message ChunkedStream::readChunk(ByteBufAllocator& allocator) {
  if (isEndOfInput()) return {};
  ByteBuf chunk = allocator.buffer(chunkSize_);
  in_->read(reinterpret_cast<char*>(chunk.writableSpan().data()), chunkSize_);
  transferred_ += in_->gcount();
  return std::move(chunk.writerIndex(static_cast<int32_t>(in_->gcount())));
}

}  // namespace netty
