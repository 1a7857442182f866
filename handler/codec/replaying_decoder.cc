#include "netty_cpp/handler/codec/replaying_decoder.h"

namespace netty::internal {

bool ReplayingDecoderBase::attempt(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  checkpoint();
  try {
    ReplayingByteBuf input(in, ended_);
    decode(ctx, input, out);
    return true;
  } catch (const ReplaySignal&) {
    in.readerIndex(checkpoint_);
    return false;
  }
}

void ReplayingDecoderBase::decodeLast(ChannelHandlerContext& ctx, ReplayingByteBuf& in, MessageList& out) {
  if (in.isReadable()) decode(ctx, in, out);
}

void ReplayingDecoderBase::decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  try {
    ReplayingByteBuf input(in, true);
    decodeLast(ctx, input, out);
  } catch (const ReplaySignal&) {
    // The last message was cut short, and is dropped as with any decoder.
  }
}

}  // namespace netty::internal
