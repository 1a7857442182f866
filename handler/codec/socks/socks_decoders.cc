#include "netty_cpp/handler/codec/socks/socks_decoders.h"

#include <type_traits>
#include <utility>

#include "netty_cpp/handler/codec/socks/internal/socks_reader.h"

namespace netty::internal {
namespace {

template <class T>
using Kind = std::type_identity<T>;

template <class T, class... Fields>
Ref<SocksMessage> ifWhole(const SocksReader& in, Fields&&... fields) {
  if (in.hasRunOut()) return nullptr;
  return make<T>(std::forward<Fields>(fields)...);
}

Ref<SocksMessage> readSocks(Kind<Socks4CommandRequest>, SocksReader& in) {
  in.version(4);
  const Socks4CommandType type(in.byte());
  const int32_t port = in.port();
  std::string address = in.address(Socks5AddressType::kIpv4);
  const std::string userId = in.terminated("user ID");
  // Version 4a announces a host name with an address that no host has.
  if (address.starts_with("0.0.0.") && address != "0.0.0.0") address = in.terminated("host name");
  return ifWhole<Socks4CommandRequest>(in, type, address, port, userId);
}

Ref<SocksMessage> readSocks(Kind<Socks4CommandResponse>, SocksReader& in) {
  in.version(0);
  const Socks4CommandStatus status(in.byte());
  const int32_t port = in.port();
  return ifWhole<Socks4CommandResponse>(in, status, in.address(Socks5AddressType::kIpv4), port);
}

Ref<SocksMessage> readSocks(Kind<Socks5InitialRequest>, SocksReader& in) {
  in.version(5);
  std::vector<Socks5AuthMethod> methods;
  for (const char method : in.counted()) methods.emplace_back(static_cast<uint8_t>(method));
  return ifWhole<Socks5InitialRequest>(in, std::move(methods));
}

Ref<SocksMessage> readSocks(Kind<Socks5InitialResponse>, SocksReader& in) {
  in.version(5);
  return ifWhole<Socks5InitialResponse>(in, Socks5AuthMethod(in.byte()));
}

Ref<SocksMessage> readSocks(Kind<Socks5PasswordAuthRequest>, SocksReader& in) {
  in.version(1);
  const std::string username = in.counted();
  return ifWhole<Socks5PasswordAuthRequest>(in, username, in.counted());
}

Ref<SocksMessage> readSocks(Kind<Socks5PasswordAuthResponse>, SocksReader& in) {
  in.version(1);
  return ifWhole<Socks5PasswordAuthResponse>(in, Socks5PasswordAuthStatus(in.byte()));
}

// A command and its response have the same form.
template <class T, class Code>
Ref<SocksMessage> readSocks5Command(SocksReader& in) {
  in.version(5);
  const Code code(in.byte());
  in.byte();  // Reserved.
  const Socks5AddressType type(in.byte());
  const std::string address = in.address(type);
  return ifWhole<T>(in, code, type, address, in.port());
}

Ref<SocksMessage> readSocks(Kind<Socks5CommandRequest>, SocksReader& in) {
  return readSocks5Command<Socks5CommandRequest, Socks5CommandType>(in);
}
Ref<SocksMessage> readSocks(Kind<Socks5CommandResponse>, SocksReader& in) {
  return readSocks5Command<Socks5CommandResponse, Socks5CommandStatus>(in);
}

auto placeholderOf(Kind<Socks4CommandRequest>) {
  return make<Socks4CommandRequest>(Socks4CommandType::kConnect, "", 65535);
}
auto placeholderOf(Kind<Socks4CommandResponse>) {
  return make<Socks4CommandResponse>(Socks4CommandStatus::kRejectedOrFailed);
}
auto placeholderOf(Kind<Socks5InitialRequest>) { return make<Socks5InitialRequest>(Socks5AuthMethod::kNoAuth); }
auto placeholderOf(Kind<Socks5InitialResponse>) { return make<Socks5InitialResponse>(Socks5AuthMethod::kUnaccepted); }
auto placeholderOf(Kind<Socks5PasswordAuthRequest>) { return make<Socks5PasswordAuthRequest>("", ""); }
auto placeholderOf(Kind<Socks5PasswordAuthResponse>) {
  return make<Socks5PasswordAuthResponse>(Socks5PasswordAuthStatus::kFailure);
}
auto placeholderOf(Kind<Socks5CommandRequest>) {
  return make<Socks5CommandRequest>(Socks5CommandType::kConnect, Socks5AddressType::kIpv4, "0.0.0.0", 1);
}
auto placeholderOf(Kind<Socks5CommandResponse>) {
  return make<Socks5CommandResponse>(Socks5CommandStatus::kFailure, Socks5AddressType::kIpv4);
}

}  // namespace

void SocksDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  if (state_ != State::kReading) {
    ByteBuf rest = in.readSlice(in.readableBytes());
    if (state_ == State::kDone) out.add(std::move(rest));
    return;
  }
  Ref<SocksMessage> message;
  try {
    SocksReader reader(in.readableView());
    message = readMessage(reader);
    if (!message) return;
    in.skipBytes(reader.consumed());
    state_ = State::kDone;
  } catch (const RuntimeException&) {
    message = placeholder();
    message->setDecoderResult(DecoderResult::failure(currentAs<DecoderException>()));
    in.skipBytes(in.readableBytes());
    state_ = State::kFailed;
  }
  out.add(std::move(message));
}

template <class T>
Ref<SocksMessage> SocksDecoderOf<T>::readMessage(SocksReader& in) const {
  return readSocks(Kind<T>(), in);
}

template <class T>
Ref<SocksMessage> SocksDecoderOf<T>::placeholder() const {
  return placeholderOf(Kind<T>());
}

template class SocksDecoderOf<Socks4CommandRequest>;
template class SocksDecoderOf<Socks4CommandResponse>;
template class SocksDecoderOf<Socks5InitialRequest>;
template class SocksDecoderOf<Socks5InitialResponse>;
template class SocksDecoderOf<Socks5PasswordAuthRequest>;
template class SocksDecoderOf<Socks5PasswordAuthResponse>;
template class SocksDecoderOf<Socks5CommandRequest>;
template class SocksDecoderOf<Socks5CommandResponse>;

}  // namespace netty::internal
