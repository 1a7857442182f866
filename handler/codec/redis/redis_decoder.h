// RedisDecoder turns bytes into the messages of redis_messages.h. It passes bulk strings and arrays on in pieces, and
// the handlers of redis_aggregators.h put them together.
//
//   pipeline.addLast(make<RedisDecoder>(), make<RedisBulkStringAggregator>(), make<RedisArrayAggregator>(),
//                    make<RedisEncoder>(), make<MyHandler>());
//
// Malformed input raises one DecoderException, whose cause is a RedisCodecException. All that follows is dropped, since
// the inside of a string could otherwise pass for commands, so close the channel.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_messages.h"

namespace netty {

class RedisDecoder final : public ByteToMessageDecoder {
 public:
  static constexpr int32_t kDefaultMaxInlineMessageLength = 64 * 1024;
  static constexpr int32_t kMaxBulkStringLength = 512 * 1024 * 1024;

  // The limit is on the text of a simple string, an error or an inline command. An inline command may end in LF alone.
  explicit RedisDecoder(int32_t maxInlineMessageLength = kDefaultMaxInlineMessageLength,
                        bool decodeInlineCommands = false);
  explicit RedisDecoder(std::same_as<bool> auto decodeInlineCommands)
      : RedisDecoder(kDefaultMaxInlineMessageLength, decodeInlineCommands) {}

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;

 private:
  enum class State : uint8_t { kLine, kBulkString, kEmptyBulkString, kFailed };

  void decodeLine(ByteBuf& in, MessageList& out);
  void beginBulkString(int64_t length, MessageList& out);
  void decodeBulkString(ByteBuf& in, MessageList& out);
  std::optional<std::string_view> readLine(ByteBuf& in, RedisMessageType type);

  const int32_t maxInlineMessageLength_;
  const bool decodeInlineCommands_;
  State state_ = State::kLine;
  int32_t bulkBytesLeft_ = 0;
  int32_t searched_ = 0;  // How much of the present line is known to have no line feed.
};

}  // namespace netty
