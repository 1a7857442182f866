// MqttEncoder writes each MqttMessage as one buffer, in the version that mqtt_decoder.h describes. It leaves out what
// that version lacks. Other messages pass on. It has no state, and is sharable.
//
// The write fails with EncoderException if a packet cannot hold the message: a string over 65,535 bytes, or one that is
// not UTF-8 or holds U+0000; a number out of its range; or parts that do not belong to the message's type.
#pragma once

#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_messages.h"

namespace netty {

class MqttEncoder final : public MessageToMessageEncoder<MqttMessage> {
 public:
  static MqttEncoder& instance();

  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, MqttMessage& msg, MessageList& out) override;
};

}  // namespace netty
