// ReplayingDecoder<State> is a ByteToMessageDecoder whose decode() reads as if all of the bytes were there. When they
// run out, the input goes back to the last checkpoint, and decode() is called again once there are more.
//
//   void decode(ChannelHandlerContext& ctx, ReplayingByteBuf& in, MessageList& out) override {
//     out.add(in.readSlice(in.readInt()));
//   }
//
// Running out costs an exception, and the work since the checkpoint is repeated: set one after each field of a long
// message. decode() must consume something or change state().
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <variant>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/replaying_byte_buf.h"

namespace netty {
namespace internal {

class ReplayingDecoderBase : public ByteToMessageDecoder {
 protected:
  virtual void decode(ChannelHandlerContext& ctx, ReplayingByteBuf& in, MessageList& out) = 0;
  virtual void decodeLast(ChannelHandlerContext& ctx, ReplayingByteBuf& in, MessageList& out);

  // What has been read so far will not be replayed.
  void checkpoint() { checkpoint_ = internalBuffer().readerIndex(); }

  // False if the bytes ran out.
  bool attempt(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out);

 private:
  // Override the forms that take a ReplayingByteBuf instead.
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final { attempt(ctx, in, out); }
  void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final;
  void onEndOfInput() final { ended_ = true; }

  int32_t checkpoint_ = 0;
  bool ended_ = false;
};

}  // namespace internal

// State is usually an enum. Leave it out, as Java's <Void>, if there is none.
template <class State = void>
class ReplayingDecoder : public internal::ReplayingDecoderBase {
  using Value = std::conditional_t<std::is_void_v<State>, std::monostate, State>;

 protected:
  explicit ReplayingDecoder(Value initialState = {}) : state_(std::move(initialState)) {}

  using ReplayingDecoderBase::checkpoint;
  void checkpoint(Value state) {
    checkpoint();
    state_ = std::move(state);
  }
  Value state() const { return state_; }
  // Returns the previous state.
  Value state(Value newState) { return std::exchange(state_, std::move(newState)); }

 private:
  internal::DecodeStep decodeStep(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final {
    using enum internal::DecodeStep;
    const int32_t bytesBefore = in.readableBytes();
    const Value stateBefore = state_;
    if (!attempt(ctx, in, out)) return kRanOut;
    return actualReadableBytes() == bytesBefore && state_ == stateBefore ? kChangedNothing : kAdvanced;
  }

  Value state_;
};

}  // namespace netty
