#include "netty_cpp/handler/codec/redis/redis_aggregators.h"

#include <utility>

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

RedisBulkStringAggregator::RedisBulkStringAggregator(int32_t maxContentLength)
    : maxContentLength_(internal::checkAtLeast(0, maxContentLength, "maxContentLength")) {}

void RedisBulkStringAggregator::decode(ChannelHandlerContext& ctx, RedisMessage& msg, MessageList& out) {
  if (state_ == State::kFailed) return;
  if (const auto* header = msg.as<BulkStringHeaderRedisMessage>()) {
    checkLength(header->bulkStringLength());
    content_.clear();
    state_ = State::kInString;
    return;
  }
  const auto* piece = msg.as<BulkStringRedisContent>();
  if (piece == nullptr || state_ != State::kInString || msg.is<FullBulkStringRedisMessage>()) return out.add(msg);
  checkLength(int64_t{content_.size()} + piece->content().readableBytes());
  content_.append(ctx.alloc(), piece->content().slice());
  if (!msg.is<LastBulkStringRedisContent>()) return;
  state_ = State::kBetween;
  out.add(make<FullBulkStringRedisMessage>(std::move(content_.bytes())));
}

void RedisBulkStringAggregator::checkLength(int64_t length) {
  if (length <= maxContentLength_) return;
  state_ = State::kFailed;
  content_.clear();
  throw TooLongFrameException(
      fmt::format("a bulk string of {} bytes is over the limit of {}", length, maxContentLength_));
}

void RedisBulkStringAggregator::channelInactive(ChannelHandlerContext& ctx) {
  if (state_ == State::kInString) {
    state_ = State::kBetween;
    content_.clear();
    ctx.fireExceptionCaught(PrematureChannelClosureException("the connection ended in the middle of a bulk string"));
  }
  ctx.fireChannelInactive();
}

RedisArrayAggregator::RedisArrayAggregator(int32_t maxElements, int32_t maxDepth, int32_t maxBytes)
    : maxElements_(internal::checkAtLeast(1, maxElements, "maxElements")),
      maxDepth_(internal::checkAtLeast(1, maxDepth, "maxDepth")),
      maxBytes_(internal::checkAtLeast(0, maxBytes, "maxBytes")) {}

void RedisArrayAggregator::decode(ChannelHandlerContext& ctx, RedisMessage& msg, MessageList& out) {
  if (failed_) return;
  Ref<RedisMessage> complete = msg;
  if (const auto* header = msg.as<ArrayHeaderRedisMessage>()) {
    if (header->length() > 0) return open(header->length());
    complete = header->isNull() ? ArrayRedisMessage::nullInstance() : ArrayRedisMessage::emptyInstance();
  } else if (!open_.empty()) {
    admit(ctx.alloc(), msg);
  }
  for (; !open_.empty(); open_.pop_back()) {
    OpenArray& array = open_.back();
    array.children.push_back(std::move(complete));
    if (std::ssize(array.children) < array.length) return;
    complete = make<ArrayRedisMessage>(std::move(array.children));
  }
  elements_ = bytes_ = 0;
  block_ = {};
  out.add(std::move(complete));
}

void RedisArrayAggregator::open(int64_t length) {
  if (length > maxElements_ - elements_)
    fail(TooLongFrameException(fmt::format("an array is over the limit of {} elements", maxElements_)));
  if (std::ssize(open_) == maxDepth_)
    fail(TooLongFrameException(fmt::format("arrays are nested deeper than the limit of {}", maxDepth_)));
  elements_ += length;
  open_.push_back({length, {}});
}

// Counts an element that is about to be kept.
void RedisArrayAggregator::admit(ByteBufAllocator& alloc, RedisMessage& element) {
  auto* string = element.as<FullBulkStringRedisMessage>();
  if (string != nullptr) {
    bytes_ += string->content().readableBytes();
  } else if (const auto* line = element.as<AbstractStringRedisMessage>()) {
    bytes_ += std::ssize(line->content());
  } else if (element.is<BulkStringHeaderRedisMessage>()) {
    fail(IllegalStateException("a RedisArrayAggregator needs a RedisBulkStringAggregator before it"));
  }
  if (bytes_ > maxBytes_)
    fail(TooLongFrameException(fmt::format("the strings of an array are over the limit of {} bytes", maxBytes_)));
  // A slice would keep the whole buffer that it was read into, which the limit does not count.
  if (string != nullptr && string->content().isReadable() && string->content().isShared())
    string->content() = compactCopy(alloc, string->content());
}

ByteBuf RedisArrayAggregator::compactCopy(ByteBufAllocator& alloc, const ByteBuf& content) {
  constexpr int32_t kBlockSize = 1024;
  const int32_t size = content.readableBytes();
  if (size > kBlockSize / 4) return std::move(alloc.buffer(size).writeBytes(content.readableSpan()));
  if (!block_.isValid() || !block_.isWritable(size)) block_ = alloc.buffer(kBlockSize);
  return block_.writeBytes(content.readableSpan()).readSlice(size);
}

void RedisArrayAggregator::fail(const Throwable& cause) {
  failed_ = true;
  open_.clear();
  block_ = {};
  cause.rethrow();
}

}  // namespace netty
