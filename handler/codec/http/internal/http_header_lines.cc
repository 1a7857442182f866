#include "netty_cpp/handler/codec/http/internal/http_header_lines.h"

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

void HttpHeaderLines::release(Block* block) noexcept {
  if (block->hasOneOwner() || block->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete block;
}

void HttpHeaderLines::assign(const ByteBuf& in, std::string_view lines) {
  if (state_.block != nullptr) release(std::exchange(state_, {}).block);
  if (lines.empty()) return;
  open();
  state_.size = static_cast<int32_t>(lines.size());
  if (state_.size <= kMaxInline) {
    http::put(state_.text, lines);
  } else {
    state_.block->buffer = in.retain();
    state_.text = const_cast<char*>(lines.data());
    state_.capacity = 0;
  }
}

void HttpHeaderLines::appendToCopy(std::string_view name, std::string_view value) {
  HttpHeaderLines copy;
  copy.open();
  if (const int64_t needed = state_.size + lineSize(name, value); needed > kMaxInline) {
    if (needed + state_.size > INT32_MAX) throw IllegalArgumentException("the headers do not fit in a buffer");
    ByteBuf& buffer = copy.state_.block->buffer;
    buffer = ByteBufAllocator::defaultAllocator().buffer(static_cast<int32_t>(needed + state_.size));
    copy.state_.text = reinterpret_cast<char*>(buffer.writableSpan().data());
    copy.state_.capacity = buffer.capacity();
  }
  http::put(copy.state_.text, view());
  copy.state_.size = state_.size;
  copy.appendInPlace(name, value);
  *this = std::move(copy);
}

}  // namespace netty::internal
