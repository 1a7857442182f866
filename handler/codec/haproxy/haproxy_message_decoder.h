// HAProxyMessageDecoder reads the PROXY header, of version 1 or 2, with which a connection opens. It passes on one
// HAProxyMessage, removes itself, and passes on the bytes that followed the header.
//
//   ch.pipeline().addLast(make<HAProxyMessageDecoder>(), make<HttpServerCodec>(), make<MyHandler>());
//
// Anything else closes the channel and raises one HAProxyProtocolException, and no byte is passed on. Whoever can
// connect can claim any address, so use it only on a port that the proxy alone can reach.
#pragma once

#include <concepts>
#include <cstdint>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/haproxy/haproxy_message.h"
#include "netty_cpp/handler/codec/protocol_detection_result.h"

namespace netty {

class HAProxyMessageDecoder : public ByteToMessageDecoder {
 public:
  // A version 2 header may have 232 bytes plus `maxTlvSize`, and a version 1 line 108 bytes before its CRLF.
  explicit HAProxyMessageDecoder(int32_t maxTlvSize = 65535);
  // There is no `failFast`: a header that is too long always fails at once.
  explicit HAProxyMessageDecoder(std::same_as<bool> auto failFast) = delete;

  // It needs 12 bytes, and consumes none.
  static ProtocolDetectionResult<HAProxyProtocolVersion> detectProtocol(const ByteBuf& buffer);

  void channelRead(ChannelHandlerContext& ctx, Message msg) override;

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final;

 private:
  enum class State : uint8_t { kReading, kDone, kFailed };

  const int32_t maxBinaryBytes_;
  State state_ = State::kReading;
};

}  // namespace netty
