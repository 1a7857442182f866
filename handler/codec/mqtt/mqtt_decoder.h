// MqttDecoder turns bytes into MqttMessages, of versions 3.1, 3.1.1 and 5.
//
//   pipeline.addLast(make<MqttDecoder>(), MqttEncoder::instance(), make<MyHandler>());
//
// The CONNECT that the channel reads or writes sets the version for the decoder and the encoder. Until then it
// is 3.1.1.
//
// Malformed input gives one plain MqttMessage whose decoderResult() is a failure, with whichever headers had been read.
// All that follows is dropped, so test each message, and close the channel.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_messages.h"

namespace netty {
namespace internal::mqtt {

struct ChannelVersion;

}  // namespace internal::mqtt

// The version that the channel's decoder and encoder use. Set it where they see no CONNECT. Any thread may call these.
MqttVersion getMqttVersion(Channel& channel);
void setMqttVersion(Channel& channel, MqttVersion version);

class MqttDecoder final : public ByteToMessageDecoder {
 public:
  // A packet that declares more than `maxBytesInMessage` after its fixed header fails at once, with
  // TooLongFrameException. `maxClientIdLength` holds only in version 3.1.
  explicit MqttDecoder(int32_t maxBytesInMessage = MqttConstant::kDefaultMaxBytesInMessage,
                       int32_t maxClientIdLength = MqttConstant::kDefaultMaxClientIdLength);
  ~MqttDecoder() override;

  void channelRead(ChannelHandlerContext& ctx, Message msg) override;

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;

 private:
  // Gives the message for a whole packet that is no PUBLISH.
  Message decodeOther(MqttFixedHeader fixed, std::string_view body);
  // Gives the message that reports the exception being handled, and drops all further input.
  Message giveUp(std::optional<MqttFixedHeader> fixed, Message variableHeader);

  const int32_t maxBytesInMessage_;
  const int32_t maxClientIdLength_;
  Ref<internal::mqtt::ChannelVersion> shared_;  // Null until the first input.
  bool failed_ = false;
};

}  // namespace netty
