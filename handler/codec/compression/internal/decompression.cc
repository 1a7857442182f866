#include "netty_cpp/handler/codec/compression/internal/decompression.h"

#include <algorithm>
#include <utility>

namespace netty::internal {

int64_t Decompression::step(ByteBufAllocator& alloc, int64_t& allowance) {
  constexpr int64_t kLeastRoom = 1024;
  // One byte more than the allowance shows that the limit has been passed.
  const int64_t most = std::min<int64_t>(allowance, INT32_MAX - 1) + 1;
  if (!output_.isValid()) {
    const int64_t likely =
        gaveOutput_ ? kPieceSize : std::clamp<int64_t>(4 * std::ssize(input_), kLeastRoom, kPieceSize);
    output_ = alloc.buffer(static_cast<int32_t>(std::min(likely, most)));
  } else if (!output_.isWritable()) {
    const int32_t largest = shape_ == Shape::kPieces ? kPieceSize : INT32_MAX;
    output_.ensureWritable(static_cast<int32_t>(std::min<int64_t>({outputSize(), largest - outputSize(), most})));
  }
  const int32_t before = outputSize();
  const auto room = static_cast<int32_t>(
      std::min<int64_t>({output_.writableBytes(), shape_ == Shape::kPieces ? kPieceSize - before : kPieceSize, most}));

  // The input of a step is bounded too, since any amount of it may give no output.
  const std::string_view offered = input_.substr(0, kPieceSize);
  std::string_view rest = offered;
  decompressor_.decompress(rest, output_, room);
  const int64_t taken = std::ssize(offered) - std::ssize(rest), added = outputSize() - before;
  input_.remove_prefix(taken);
  allowance -= added;
  done_ = input_.empty() && added < room;
  return taken + added;
}

void Decompression::extend(std::string_view input) {
  input_ = input;
  done_ = input.empty();
}

ByteBuf Decompression::takeOutput() {
  gaveOutput_ = true;
  return std::move(output_);
}

bool Decompression::mayGrow(const EventExecutor& executor) {
  constexpr int32_t kLarge = 1024 * 1024;
  if (turn_ || outputSize() < kLarge) return true;
  thread_local std::weak_ptr<const EventExecutor*> latestTurn;
  // An EmbeddedChannel inside a handler shares the thread, but would wait for ever for a channel of the outer loop.
  if (const auto taken = latestTurn.lock()) return *taken != &executor;
  latestTurn = turn_ = std::make_shared<const EventExecutor*>(&executor);
  return true;
}

}  // namespace netty::internal
