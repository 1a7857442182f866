// The PROXY header, SOCKS, and the handlers that connect through proxies. The first setting picks the limit, the
// decoder or the handler.
#include <algorithm>

#include "netty_cpp/handler/codec/haproxy/haproxy_message_decoder.h"
#include "netty_cpp/handler/codec/haproxy/haproxy_message_encoder.h"
#include "netty_cpp/handler/codec/socks/socks_decoders.h"
#include "netty_cpp/handler/codec/socks/socks_encoders.h"
#include "netty_cpp/handler/proxy/http_proxy_handler.h"
#include "netty_cpp/handler/proxy/socks4_proxy_handler.h"
#include "netty_cpp/handler/proxy/socks5_proxy_handler.h"
#include "netty_cpp/tests/fuzz/playback.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

std::string fieldsOf(const Message& message) {
  std::string text = message.toString();
  if (const auto* header = message.as<HAProxyMessage>()) {
    for (const Ref<HAProxyTLV>& tlv : header->tlvs()) {
      text += tlv.is<HAProxySSLTLV>() ? "SSL" : tlv->toString() + std::string(tlv->content().readableView());
    }
  }
  if (const auto* login = message.as<Socks5PasswordAuthRequest>()) text += login->username() + "/" + login->password();
  if (const auto* request = message.as<Socks4CommandRequest>()) text += request->userId();
  return text;
}

// Bytes are joined, since their pieces follow the cuts.
Transcript describeHandshake(Events& events) {
  Transcript steps;
  std::string read, written;
  for (const Event& event : events) {
    if (const auto* bytes = event.message.as<ByteBuf>()) {
      (event.kind == Event::Kind::kRead ? read : written) += bytes->readableView();
    } else if (event.kind != Event::Kind::kClose) {
      require(read.empty(), "bytes pass only after the handshake");
      steps.push_back(event.error ? internal::simpleTypeName(event.error.type()) : fieldsOf(event.message));
    }
  }
  steps.insert(steps.end(), {written, read});
  return steps;
}

void checkHandshakeCodec(const Input& input, const Setup& decoder, const Setup& encoder) {
  Events events = playEveryWay(decoder, input, describeHandshake);
  std::vector<Message> reads = takeReads(events);
  if (reads.empty()) return;
  require(!reads[0].is<ByteBuf>(), "no byte passes without a message");
  if (const auto* socks = reads[0].as<SocksMessage>(); socks != nullptr && socks->decoderResult().isFailure()) {
    return require(reads.size() == 1, "nothing follows a failure");
  }
  const std::string expected = fieldsOf(reads[0]);
  reads.resize(1);
  Events again = play(decoder, {encodeAll(encoder, std::move(reads))});
  reads = takeReads(again);
  require(reads.size() == 1, "an encoded message is one message");
  requireSame(expected, fieldsOf(reads[0]), "a message returns unchanged");
}

}  // namespace

void fuzzHAProxy(Input input) {
  const int32_t maxTlvSize = input.limit(65535);
  checkHandshakeCodec(input, adding<HAProxyMessageDecoder>(maxTlvSize), adding<HAProxyMessageEncoder>());
}

void fuzzSocks(Input input) {
  const std::pair<Setup, Setup> codecs[] = {
      {adding<Socks4ServerDecoder>(), adding<Socks4ClientEncoder>()},
      {adding<Socks4ClientDecoder>(), adding<Socks4ServerEncoder>()},
      {adding<Socks5InitialRequestDecoder>(), adding<Socks5ClientEncoder>()},
      {adding<Socks5InitialResponseDecoder>(), adding<Socks5ServerEncoder>()},
      {adding<Socks5PasswordAuthRequestDecoder>(), adding<Socks5ClientEncoder>()},
      {adding<Socks5PasswordAuthResponseDecoder>(), adding<Socks5ServerEncoder>()},
      {adding<Socks5CommandRequestDecoder>(), adding<Socks5ClientEncoder>()},
      {adding<Socks5CommandResponseDecoder>(), adding<Socks5ServerEncoder>()}};
  const auto& [decoder, encoder] = codecs[input.pick(std::size(codecs))];
  checkHandshakeCodec(input, decoder, encoder);
}

void fuzzProxy(Input input) {
  const InetSocketAddress proxy("127.0.0.1", 1080);
  const Setup handlers[] = {adding<HttpProxyHandler>(proxy), adding<Socks4ProxyHandler>(proxy),
                            adding<Socks5ProxyHandler>(proxy, "u", "p")};
  const Setup& addHandler = handlers[input.pick(std::size(handlers))];
  const auto setup = [&](ChannelPipeline& pipeline) {
    addHandler(pipeline);
    pipeline.connect(InetSocketAddress("host.test", 80));
    pipeline.writeAndFlush(pipeline.channel().alloc().buffer().writeBytes("secret")).addListener([](const auto&) {});
  };
  Events events = playEveryWay(setup, input, describeHandshake);
  const Transcript steps = describeHandshake(events);
  require(steps.size() == 3, "a handshake has one outcome");
  const bool isOpen = steps[0].starts_with("ProxyConnectionEvent");
  require(steps[1].ends_with("secret") == isOpen && (isOpen || steps[2].empty()),
          "bytes pass only through an open tunnel");
}

}  // namespace netty::fuzz
