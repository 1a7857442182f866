// The handlers that follow a RedisDecoder, in this order, and put its pieces together. Neither allocates anything for a
// length that has only been declared.
//
// Past a limit, each raises one TooLongFrameException. It then drops every later RedisMessage, which would otherwise
// take the place of the one that is missing, so close the channel.
#pragma once

#include <cstdint>
#include <vector>

#include "netty_cpp/handler/codec/internal/cumulation.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_messages.h"

namespace netty {

// Makes one FullBulkStringRedisMessage of each bulk string. If the channel closes in the middle of one, it fires
// PrematureChannelClosureException.
class RedisBulkStringAggregator final : public MessageToMessageDecoder<RedisMessage> {
 public:
  static constexpr int32_t kDefaultMaxContentLength = 64 * 1024 * 1024;

  explicit RedisBulkStringAggregator(int32_t maxContentLength = kDefaultMaxContentLength);

  int32_t maxContentLength() const { return maxContentLength_; }
  void channelInactive(ChannelHandlerContext& ctx) override;

 protected:
  void decode(ChannelHandlerContext& ctx, RedisMessage& msg, MessageList& out) override;

 private:
  enum class State : uint8_t { kBetween, kInString, kFailed };

  void checkLength(int64_t length);

  const int32_t maxContentLength_;
  State state_ = State::kBetween;
  internal::Cumulation content_;
};

// Makes one ArrayRedisMessage of each outermost array. It needs a RedisBulkStringAggregator before it.
class RedisArrayAggregator final : public MessageToMessageDecoder<RedisMessage> {
 public:
  static constexpr int32_t kDefaultMaxElements = 1024 * 1024;
  static constexpr int32_t kDefaultMaxDepth = 1024;
  static constexpr int32_t kDefaultMaxBytes = 64 * 1024 * 1024;

  // The elements, and the bytes of their strings, are counted over an array and all the arrays inside it. An array
  // without any inside it has a depth of 1.
  explicit RedisArrayAggregator(int32_t maxElements = kDefaultMaxElements, int32_t maxDepth = kDefaultMaxDepth,
                                int32_t maxBytes = kDefaultMaxBytes);

 protected:
  void decode(ChannelHandlerContext& ctx, RedisMessage& msg, MessageList& out) override;

 private:
  struct OpenArray {
    int64_t length;
    std::vector<Ref<RedisMessage>> children;
  };

  void open(int64_t length);
  void admit(ByteBufAllocator& alloc, RedisMessage& element);
  ByteBuf compactCopy(ByteBufAllocator& alloc, const ByteBuf& content);
  [[noreturn]] void fail(const Throwable& cause);

  const int32_t maxElements_;
  const int32_t maxDepth_;
  const int32_t maxBytes_;
  bool failed_ = false;
  // These describe the outermost array that is open.
  int64_t elements_ = 0;
  int64_t bytes_ = 0;
  std::vector<OpenArray> open_;
  ByteBuf block_;  // Short strings are packed into it.
};

}  // namespace netty
