// The family of scenarios/dns.txt.
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/dns/dns_codec.h"
#include "netty_cpp/tests/conformance/cpp/embedded_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"

namespace netty::conformance {
namespace {

class DnsFamily final : public EmbeddedScript {
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    const std::string& kind = words[0];
    if (kind == "queries") return make<DatagramDnsQueryDecoder>();
    if (kind == "responses") return make<DatagramDnsResponseDecoder>();
    if (kind == "tcpQueries") return make<TcpDnsQueryDecoder>();
    if (kind == "tcpResponses") return make<TcpDnsResponseDecoder>();
    if (kind == "asker") return make<DatagramDnsQueryEncoder>();
    if (kind == "answerer") return make<DatagramDnsResponseEncoder>();
    if (kind == "tcpAsker") return make<TcpDnsQueryEncoder>();
    if (kind == "tcpAnswerer") return make<TcpDnsResponseEncoder>();
    throw BadStep{"unknown handler " + kind};
  }

  Message makeMessage(const std::string& word) override {
    if (word == "last" && last_) return last_.retain();
    if (!word.starts_with("udp:")) return EmbeddedScript::makeMessage(word);
    return make<DatagramPacket>(Unpooled::copiedBuffer(unescapeBytes(word.substr(4))),
                                InetSocketAddress("127.0.0.1", 1), InetSocketAddress("127.0.0.1", 2));
  }
  void onMessage(const Message& msg) override {
    last_ = msg.retain();
    EmbeddedScript::onMessage(msg);
  }
  // Netty reports a short message with the buffer's own exception.
  void onError(const Throwable& cause) override { note(cause.is<DecoderException>() ? "malformed" : nameOf(cause)); }

  std::string describe(const Message& msg) override {
    if (const auto* packet = msg.as<DatagramPacket>()) return "udp:" + escapeBytes(packet->content().readableView());
    const auto* message = msg.as<DnsMessage>();
    if (message == nullptr) return EmbeddedScript::describe(msg);
    std::string text = fmt::format("{} {} {} {}", message->id(), message->opCode().intValue(),
                                   message->isRecursionDesired(), message->z());
    if (const auto* response = msg.as<DnsResponse>()) {
      text += fmt::format(" {} {} {} {}", response->code(), response->isAuthoritativeAnswer(), response->isTruncated(),
                          response->isRecursionAvailable());
    }
    for (int section = 0; section < 4; ++section) {
      for (const Ref<DnsRecord>& record : message->records(static_cast<DnsSection>(section))) {
        text += fmt::format("; {} {} {} {} {}", section, escapeBytes(record->name()), record->type(),
                            record->dnsClass(), record->timeToLive());
        if (const auto* raw = record.as<DnsRawRecord>()) text += " " + escapeBytes(raw->content().readableView());
        if (const auto* pointer = record.as<DnsPtrRecord>()) text += " " + pointer->hostname();
      }
    }
    return text;
  }

  Message last_;
};

const bool dnsRegistered = registerFamily<DnsFamily>("dns");

}  // namespace

}  // namespace netty::conformance
