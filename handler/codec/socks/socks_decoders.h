// The decoders of SOCKS. Each reads one message, and then passes all bytes on as they are. For the next step of a
// handshake, replace() the decoder with the next one, which then gets the bytes that have come early.
//
// Malformed input gives one message with a failed decoderResult(), and all later input is dropped, so close the
// connection. No message is longer than 520 bytes.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/socks/socks_messages.h"

namespace netty {

namespace internal {

class SocksReader;

class SocksDecoder : public ByteToMessageDecoder {
 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) final;

 private:
  enum class State : uint8_t { kReading, kDone, kFailed };

  // Gives null if the reader has run out, and throws for malformed input.
  virtual Ref<SocksMessage> readMessage(SocksReader& in) const = 0;
  virtual Ref<SocksMessage> placeholder() const = 0;

  State state_ = State::kReading;
};

template <class T>
class SocksDecoderOf : public SocksDecoder {
 private:
  Ref<SocksMessage> readMessage(SocksReader& in) const override;
  Ref<SocksMessage> placeholder() const override;
};

}  // namespace internal

using Socks4ServerDecoder = internal::SocksDecoderOf<Socks4CommandRequest>;
using Socks4ClientDecoder = internal::SocksDecoderOf<Socks4CommandResponse>;
using Socks5InitialRequestDecoder = internal::SocksDecoderOf<Socks5InitialRequest>;
using Socks5InitialResponseDecoder = internal::SocksDecoderOf<Socks5InitialResponse>;
using Socks5PasswordAuthRequestDecoder = internal::SocksDecoderOf<Socks5PasswordAuthRequest>;
using Socks5PasswordAuthResponseDecoder = internal::SocksDecoderOf<Socks5PasswordAuthResponse>;
using Socks5CommandRequestDecoder = internal::SocksDecoderOf<Socks5CommandRequest>;
using Socks5CommandResponseDecoder = internal::SocksDecoderOf<Socks5CommandResponse>;

}  // namespace netty
