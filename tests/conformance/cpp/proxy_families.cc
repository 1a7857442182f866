// The families of scenarios/haproxy.txt, socks.txt and proxy.txt.
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/haproxy/haproxy_message_decoder.h"
#include "netty_cpp/handler/codec/socks/socks_port_unification_server_handler.h"
#include "netty_cpp/handler/proxy/http_proxy_handler.h"
#include "netty_cpp/handler/proxy/socks4_proxy_handler.h"
#include "netty_cpp/handler/proxy/socks5_proxy_handler.h"
#include "netty_cpp/tests/conformance/cpp/embedded_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"

namespace netty::conformance {
namespace {

class HaproxyFamily final : public EmbeddedScript {
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    return words.size() > 1 ? make<HAProxyMessageDecoder>(words.integer(1)) : make<HAProxyMessageDecoder>();
  }

  void perform(const Step& step) override {
    if (step[0] != "detect") return EmbeddedScript::perform(step);
    const auto result = HAProxyMessageDecoder::detectProtocol(Unpooled::copiedBuffer(unescapeBytes(step[1])));
    trace(fmt::format("{} {}", static_cast<int>(result.state()),
                      static_cast<int>(result.detectedProtocol().value_or(HAProxyProtocolVersion{}))));
  }

  // Netty's decoder gives its exceptions causes of no interest, and ends a batch when it removes itself.
  void onError(const Throwable& cause) override { note(nameOf(cause)); }
  void onReadComplete() override {}

  std::string describe(const Message& msg) override {
    const auto* header = msg.as<HAProxyMessage>();
    if (header == nullptr) return EmbeddedScript::describe(msg);
    std::string text = fmt::format("{} {} {} {} {} {} {}", static_cast<int>(header->protocolVersion()),
                                   static_cast<int>(header->command()), static_cast<int>(header->proxiedProtocol()),
                                   header->sourceAddress(), header->sourcePort(), header->destinationAddress(),
                                   header->destinationPort());
    for (const Ref<HAProxyTLV>& tlv : header->tlvs()) {
      text += fmt::format(" {}{}={}", tlv->typeByteValue(), tlv->type() == HAProxyTLV::Type::kOther ? "?" : "",
                          escapeBytes(tlv->content().readableView()));
      if (const auto* ssl = tlv.as<HAProxySSLTLV>()) {
        text += fmt::format("({} {} {} {} {})", ssl->isPP2ClientSSL(), ssl->isPP2ClientCertConn(),
                            ssl->isPP2ClientCertSess(), ssl->verify(), ssl->encapsulatedTLVs().size());
      }
    }
    return text;
  }
};

class SocksFamily final : public EmbeddedScript {
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    const std::string& kind = words[0];
    if (kind == "request4") return make<Socks4ServerDecoder>();
    if (kind == "response4") return make<Socks4ClientDecoder>();
    if (kind == "offer") return make<Socks5InitialRequestDecoder>();
    if (kind == "choice") return make<Socks5InitialResponseDecoder>();
    if (kind == "login") return make<Socks5PasswordAuthRequestDecoder>();
    if (kind == "verdict") return make<Socks5PasswordAuthResponseDecoder>();
    if (kind == "request5") return make<Socks5CommandRequestDecoder>();
    if (kind == "response5") return make<Socks5CommandResponseDecoder>();
    if (kind == "client4") return Socks4ClientEncoder::instance();
    if (kind == "server4") return Socks4ServerEncoder::instance();
    if (kind == "client5") return Socks5ClientEncoder::instance();
    if (kind == "server5") return Socks5ServerEncoder::instance();
    if (kind == "unification") return make<SocksPortUnificationServerHandler>();
    throw BadStep{"unknown handler " + kind};
  }

  Message makeMessage(const std::string& word) override {
    return word == "last" && last_ ? last_.retain() : EmbeddedScript::makeMessage(word);
  }
  void onMessage(const Message& msg) override {
    if (const auto* socks = msg.as<SocksMessage>(); socks != nullptr && socks->decoderResult().isSuccess())
      last_ = msg.retain();
    EmbeddedScript::onMessage(msg);
  }
  void onReadComplete() override {}

  std::string describe(const Message& msg) override {
    const auto* socks = msg.as<SocksMessage>();
    if (socks == nullptr) return EmbeddedScript::describe(msg);
    if (socks->decoderResult().isFailure()) return "failed " + nameOf(socks->decoderResult().cause());
    if (const auto* m = msg.as<Socks4CommandRequest>())
      return fmt::format("{} {} {} {}", m->type(), m->dstAddr(), m->dstPort(), escapeBytes(m->userId()));
    if (const auto* m = msg.as<Socks4CommandResponse>())
      return fmt::format("{} {} {}", m->status(), m->dstAddr(), m->dstPort());
    if (const auto* m = msg.as<Socks5InitialResponse>()) return m->authMethod().toString();
    if (const auto* m = msg.as<Socks5PasswordAuthRequest>())
      return escapeBytes(m->username()) + " " + escapeBytes(m->password());
    if (const auto* m = msg.as<Socks5PasswordAuthResponse>()) return m->status().toString();
    if (const auto* m = msg.as<Socks5CommandRequest>())
      return fmt::format("{} {} {} {}", m->type(), m->dstAddrType(), m->dstAddr(), m->dstPort());
    if (const auto* m = msg.as<Socks5CommandResponse>())
      return fmt::format("{} {} {} {}", m->status(), m->bndAddrType(), m->bndAddr(), m->bndPort());
    std::string text;
    for (const Socks5AuthMethod method : socks->cast<Socks5InitialRequest>().authMethods()) text += method.toString();
    return text;
  }

  Message last_;
};

class ProxyFamily final : public EmbeddedScript {
 public:
  ~ProxyFamily() override { end(); }

 private:
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    const InetSocketAddress proxy("127.0.0.1", 1080);
    const std::string user = words.size() > 3 ? words[3] : "", password = words.size() > 4 ? words[4] : "";
    if (words[0] == "socks4") return make<Socks4ProxyHandler>(proxy, user);
    if (words[0] == "socks5") return make<Socks5ProxyHandler>(proxy, user, password);
    if (words[0] == "shortHost") return make<HttpProxyHandler>(proxy, HttpHeaders().add("x-more", "1"), true);
    return user.empty() ? make<HttpProxyHandler>(proxy) : make<HttpProxyHandler>(proxy, user, password);
  }

  void perform(const Step& step) override {
    if (step[0] != "open") return EmbeddedScript::perform(step);
    const Ref<ChannelHandler> handler = makeHandler(step.slice(1));
    pipeline().addBefore("back", step[1], handler).connect(InetSocketAddress(step[2], step.integer(3)));
    handler.cast<ProxyHandler>().connectFuture().addListener(
        [this](const auto& done) { note("tunnel " + outcomeOf(done)); });
  }

  std::string describeEvent(const Message& event) override {
    const auto* opened = event.as<ProxyConnectionEvent>();
    return opened != nullptr ? "opened " + opened->protocol() + " " + opened->authScheme() : "event";
  }
  void onError(const Throwable& cause) override { note(nameOf(cause)); }
  void onReadComplete() override {}
};

const bool proxiesRegistered = registerFamily<HaproxyFamily>("haproxy") && registerFamily<SocksFamily>("socks") &&
                               registerFamily<ProxyFamily>("proxy");

}  // namespace

}  // namespace netty::conformance
