// RedisEncoder writes the messages of redis_messages.h, whole or in pieces. Other messages pass on. It has no state,
// and moves no index of a message's content.
//
// A simple string, an error or an inline command with a CR or an LF would be read as several messages. So its write
// fails with EncoderException, and no part of an array around it is written.
#pragma once

#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/handler/codec/redis/redis_messages.h"

namespace netty {

class RedisEncoder : public MessageToMessageEncoder<RedisMessage> {
 protected:
  void encode(ChannelHandlerContext& ctx, RedisMessage& msg, MessageList& out) override;
};

}  // namespace netty
