// Decompression: the work of inflating one buffer, which is done in steps of bounded size. Internal. One thread at a
// time.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/concurrent/event_executor.h"
#include "netty_cpp/handler/codec/compression/internal/decompressor.h"

namespace netty::internal {

class Decompression {
 public:
  // The most that a step takes in or gives out, and the size of a full piece.
  static constexpr int32_t kPieceSize = 64 * 1024;
  enum class Shape : uint8_t { kPieces, kWhole };

  // The decompressor must outlive this.
  Decompression(Decompressor& decompressor, const ByteBuf& input, Shape shape)
      : decompressor_(decompressor), owner_(input.slice()), input_(owner_.readableView()), shape_(shape) {}

  // Takes what it adds to the output off `allowance`, and stops one byte past it. Gives the bytes that it has read and
  // written.
  int64_t step(ByteBufAllocator& alloc, int64_t& allowance);
  // Goes on with more input once it is done. The bytes must outlive this.
  void extend(std::string_view input);

  bool isDone() const { return done_; }
  bool hasFullPiece() const { return shape_ == Shape::kPieces && outputSize() == kPieceSize; }
  bool isAmidWhole() const { return shape_ == Shape::kWhole && output_.isValid(); }
  // After a step that has thrown: whether there are pieces from before the fault that are still worth passing on.
  bool hasSoundOutput() const {
    return shape_ == Shape::kPieces && outputSize() > 0 && decompressor_.keepsOutputOnFailure();
  }
  // After a step.
  ByteBuf takeOutput();

  // False while the output is large and another large one is being built on this executor. Taking steps in turn, the
  // connections of a loop would otherwise all have their largest messages in memory at once.
  bool mayGrow(const EventExecutor& executor);

 private:
  int32_t outputSize() const { return output_.isValid() ? output_.readableBytes() : 0; }

  Decompressor& decompressor_;
  const ByteBuf owner_;
  std::string_view input_;
  ByteBuf output_;
  std::shared_ptr<const EventExecutor*> turn_;  // While this is the large one.
  const Shape shape_;
  bool gaveOutput_ = false;
  bool done_ = false;
};

}  // namespace netty::internal
