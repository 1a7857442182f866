// WebSocketFrame, the base of the six kinds of frame. A message is a text or binary frame and, unless that is final,
// continuation frames up to a final one. Ping, pong and close frames may come in between.
//
// Create them with make<...>(). They may move between threads, but only one may use them at a time. Writing one leaves
// its content as it is.
#pragma once

#include <cstdint>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/unpooled.h"

namespace netty {

enum class WebSocketOpcode : uint8_t { kContinuation = 0, kText = 1, kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };

class WebSocketFrame : public DefaultByteBufHolder {
 public:
  static constexpr int32_t kMaxControlPayloadLength = 125;
  static constexpr int32_t kRsv1 = 4, kRsv2 = 2, kRsv3 = 1;

  // A frame of the class that goes with `opcode`.
  static Ref<WebSocketFrame> create(WebSocketOpcode opcode, bool finalFragment, int32_t rsv, ByteBuf data);

  WebSocketOpcode opcode() const { return opcode_; }
  bool isControl() const { return opcode_ >= WebSocketOpcode::kClose; }
  bool isFinalFragment() const { return finalFragment_; }
  // The three bits that are reserved for extensions.
  int32_t rsv() const { return rsv_; }

  Ref<ByteBufHolder> replace(ByteBuf content) const override;

 protected:
  // Throws IllegalArgumentException unless `rsv` is 0 to 7.
  WebSocketFrame(WebSocketOpcode opcode, bool finalFragment, int32_t rsv, ByteBuf&& data);

 private:
  const WebSocketOpcode opcode_;
  const bool finalFragment_;
  const uint8_t rsv_;
};

}  // namespace netty
