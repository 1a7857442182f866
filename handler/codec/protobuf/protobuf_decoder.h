// ProtobufDecoder parses each inbound buffer as one protobuf message. Put a framer before it. Sharable.
//
//   pipeline.addLast(make<ProtobufVarint32FrameDecoder>(), make<ProtobufDecoder>(Request::default_instance()));
//
// The next handler gets a Request by value. Bytes that are not one raise DecoderException.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "netty_cpp/handler/codec/message_to_message_decoder.h"

namespace google::protobuf {
class MessageLite;
}  // namespace google::protobuf

namespace netty {

class ProtobufDecoder : public MessageToMessageDecoder<ByteBuf> {
 public:
  // Only the prototype's class matters, which must be a generated one.
  template <std::derived_from<google::protobuf::MessageLite> M>
    requires(!std::is_abstract_v<M>)
  explicit ProtobufDecoder(const M& prototype)
      : read_([](const ByteBuf& bytes) {
          M value;
          parse(bytes, value);
          return Message(std::move(value));
        }) {}

  bool isSharable() const override { return true; }

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& msg, MessageList& out) override { out.add(read_(msg)); }

 private:
  static void parse(const ByteBuf& bytes, google::protobuf::MessageLite& value);

  Message (*const read_)(const ByteBuf& bytes);
};

}  // namespace netty
