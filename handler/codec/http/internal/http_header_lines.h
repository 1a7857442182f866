// HttpHeaderLines, the text behind HttpHeaders: "name: value" lines, each with its CRLF. Internal.
//
// It is a value, whose copies share one counted block until they are changed. A few lines sit in that block itself, and
// more in a buffer that it holds.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/internal/object_pool.h"

namespace netty::internal {

class HttpHeaderLines {
 public:
  // Copying this much costs less than sharing a buffer does, and keeps no larger one alive.
  static constexpr int32_t kMaxInline = 336;

  HttpHeaderLines() = default;
  HttpHeaderLines(const HttpHeaderLines& other) noexcept : state_(other.state_) {
    if (state_.block != nullptr) state_.block->owners.fetch_add(1, std::memory_order_relaxed);
  }
  HttpHeaderLines(HttpHeaderLines&& other) noexcept : state_(std::exchange(other.state_, {})) {}
  HttpHeaderLines& operator=(HttpHeaderLines other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~HttpHeaderLines() {
    if (state_.block != nullptr) release(state_.block);
  }

  std::string_view view() const { return {state_.text, static_cast<size_t>(state_.size)}; }

  // Becomes `lines`, which are among the readable bytes of `in`.
  void assign(const ByteBuf& in, std::string_view lines);

  // The arguments are already checked, and may point into these lines.
  [[gnu::always_inline]] void append(std::string_view name, std::string_view value) {
    if (state_.block == nullptr) open();
    if (lineSize(name, value) <= state_.capacity - state_.size && state_.block->hasOneOwner()) [[likely]] {
      appendInPlace(name, value);
    } else {
      appendToCopy(name, value);
    }
  }

 private:
  struct Block : Pooled {
    bool hasOneOwner() const { return owners.load(std::memory_order_acquire) == 1; }

    std::atomic<int32_t> owners = 1;
    ByteBuf buffer;
    char text[kMaxInline];
  };
  struct State {
    Block* block = nullptr;
    char* text = nullptr;
    int32_t size = 0;
    int32_t capacity = 0;  // Zero for text that belongs to a decoder's input.
  };

  static int64_t lineSize(std::string_view name, std::string_view value) {
    return std::ssize(name) + std::ssize(value) + 4;
  }
  static void release(Block* block) noexcept;

  void open() {
    auto* block = new Block;
    state_ = {block, block->text, 0, kMaxInline};
  }
  [[gnu::always_inline]] void appendInPlace(std::string_view name, std::string_view value) {
    using http::put;
    char* end = state_.text + state_.size;
    state_.size += static_cast<int32_t>(lineSize(name, value));
    put(put(put(put(end, name), ": "), value), http::kCrlf);
  }
  void appendToCopy(std::string_view name, std::string_view value);

  State state_;
};

}  // namespace netty::internal
