// StompSubframeEncoder writes each frame or subframe as one buffer. Other messages pass on. It has no state, and moves
// no index of a frame's content.
//
// It escapes the headers of every frame but CONNECT and CONNECTED, and adds a content-length to a StompFrame whose body
// holds a NUL. A body that is written in pieces and may hold one needs that header from you. The write fails with
// EncoderException if the peer would read something else: for an empty name, a NUL in a header, a line break or a
// name's colon that cannot be escaped, or a StompFrame's wrong content-length.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_frames.h"

namespace netty {

class StompSubframeEncoder : public MessageToMessageEncoder<StompSubframe> {
 protected:
  void encode(ChannelHandlerContext& ctx, StompSubframe& msg, MessageList& out) override;

  // Override these to wrap the bytes, as in WebSocket frames.
  virtual Message convertFullFrame(StompFrame& original, ByteBuf encoded) { return {std::move(encoded)}; }
  virtual Message convertHeadersSubFrame(StompHeadersSubframe& original, ByteBuf encoded) {
    return {std::move(encoded)};
  }
  virtual Message convertContentSubFrame(StompContentSubframe& original, ByteBuf encoded) {
    return {std::move(encoded)};
  }
  // How much room to allocate at first for the command and the headers.
  virtual int32_t headersSubFrameSize(const StompHeadersSubframe& subframe);
};

}  // namespace netty
