// The steps of scenarios/tls.txt.

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <system_error>

#include "absl/strings/str_split.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/ssl/application_protocol_negotiation_handler.h"
#include "netty_cpp/handler/ssl/domain_wildcard_mapping_builder.h"
#include "netty_cpp/handler/ssl/self_signed_certificate.h"
#include "netty_cpp/handler/ssl/sni_handler.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::conformance {
namespace {

using std::chrono::milliseconds;
using TlsOptions = std::map<std::string, std::string>;

TlsOptions tlsOptionsOf(const Step& step) {
  TlsOptions options;
  for (size_t i = 1; i < step.size(); ++i) options.insert(absl::StrSplit(step[i], '='));
  return options;
}

std::string optionOr(const TlsOptions& options, const std::string& name, const std::string& otherwise) {
  return options.contains(name) ? options.at(name) : otherwise;
}

const SelfSignedCertificate& certificateFor(const std::string& name) {
  static std::map<std::string, SelfSignedCertificate> made;
  return made.try_emplace(name, name).first->second;
}

Ref<SslContext> newTlsContext(bool isClient, const TlsOptions& options) {
  const SelfSignedCertificate& own = certificateFor(optionOr(options, "cert", "localhost"));
  SslContextBuilder builder =
      isClient ? SslContextBuilder::forClient() : SslContextBuilder::forServer(own.certificate(), own.privateKey());
  if (isClient && options.contains("cert")) builder.keyManager(own.certificate(), own.privateKey());
  const std::string trusted = optionOr(options, "trust", isClient ? "localhost" : "client");
  trusted == "all" ? builder.trustManager(InsecureTrustManagerFactory::kInstance)
                   : builder.trustManager(certificateFor(trusted).certificate());
  if (options.contains("only")) builder.protocols({"TLSv" + options.at("only")});
  if (options.contains("cipher")) builder.ciphers({options.at("cipher")});
  if (options.contains("auth")) {
    builder.clientAuth(options.at("auth") == "require" ? ClientAuth::kRequire : ClientAuth::kOptional);
  }
  if (options.contains("alpn")) {
    using Config = ApplicationProtocolConfig;
    using OnMismatch = Config::SelectorFailureBehavior;
    builder.applicationProtocolConfig(
        Config(Config::Protocol::kAlpn, options.contains("fatal") ? OnMismatch::kFatalAlert : OnMismatch::kNoAdvertise,
               {}, absl::StrSplit(options.at("alpn"), ',')));
  }
  return builder.startTls(options.contains("startTls")).build();
}

bool beginsRecord(char byte) { return byte >= 20 && byte <= 23; }

// One of the two channels, with what it has sent and its peer has not yet received.
class TlsSide {
 public:
  using Contexts = std::map<TlsOptions, Ref<SslContext>>;

  TlsSide(std::string name, Contexts& contexts) : name_(std::move(name)), contexts_(contexts) {
    channel_.freezeTime();
    channel_.pipeline().addLast("front", make<Front>(*this)).addLast("back", make<Back>(*this));
  }
  ~TlsSide() {
    ended_ = true;
    if (channel_.isRegistered()) turn([&] { hangUp(); });
  }

  void start() { channel_.registerChannel(); }
  void run(const Step& step) {
    turn([&] { perform(step); });
  }
  void advance(int64_t millis) {
    channel_.advanceTimeBy(milliseconds(millis));
    channel_.runPendingTasks();
  }

  // Gives the peer what it will read, and says whether that was anything.
  bool carryTo(TlsSide& peer, int64_t seed) {
    bool moved = false;
    for (collect(); peer.isReading() && !wire_.empty(); moved = true) {
      std::string piece = std::move(wire_.front());
      wire_.pop_front();
      for (; seed == 0 && !wire_.empty(); wire_.pop_front()) piece += wire_.front();
      if (seed > 0) seed = seed * 48'271 % 2'147'483'647;
      if (const size_t size = 1 + seed / 3 % (seed % 3 == 0 ? 7 : piece.size()); seed > 0 && size < piece.size()) {
        wire_.push_front(piece.substr(size));
        piece.resize(size);
      }
      peer.receive(piece);
    }
    if (!wire_.empty() || channel_.isOpen() || !peer.isReading()) return moved;
    peer.turn([&] { peer.hangUp(); });
    return true;
  }

 private:
  // Stands for a socket: it can fail or keep back what is written, and knows whether a read has been asked for.
  class Front final : public ChannelHandler {
   public:
    explicit Front(TlsSide& side) : side_(side) {}

    void read(ChannelHandlerContext&) override { side_.readAsked_ = true; }
    void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
      if (side_.broken_) throw IOException("scripted");
      ctx.write(std::move(msg), promise);
    }
    void flush(ChannelHandlerContext& ctx) override {
      if (!side_.holding_) ctx.flush();
    }

   private:
    TlsSide& side_;
  };

  class Back final : public ChannelHandler {
   public:
    explicit Back(TlsSide& side) : side_(side) {}

    void channelActive(ChannelHandlerContext&) override { side_.happened("active", ""); }
    void channelInactive(ChannelHandlerContext&) override { side_.happened("inactive", ""); }
    void channelRead(ChannelHandlerContext&, Message msg) override { side_.onData(msg.as<ByteBuf>()->readableView()); }
    void exceptionCaught(ChannelHandlerContext&, const Throwable& cause) override {
      const bool wraps = cause.is<DecoderException>() && cause.cause();
      side_.happened("exception", nameOf(cause) + (wraps ? " from " + nameOf(cause.cause()) : ""));
    }
    void userEventTriggered(ChannelHandlerContext&, Message event) override {
      const auto* done = event.as<SslCompletionEvent>();
      if (done == nullptr) return side_.happened("event", "");
      const std::string outcome = done->isSuccess() ? "success" : "failure " + nameOf(done->cause());
      if (const auto* sni = event.as<SniCompletionEvent>()) {
        return side_.happened("sniEvent", "[" + sni->hostname() + "] " + outcome);
      }
      side_.happened(event.is<SslCloseCompletionEvent>() ? "closeEvent" : "handshakeEvent", outcome);
    }

   private:
    TlsSide& side_;
  };

  class Chooser final : public ApplicationProtocolNegotiationHandler {
   public:
    explicit Chooser(TlsSide& side) : ApplicationProtocolNegotiationHandler("fallback"), side_(side) {}

   private:
    void configurePipeline(ChannelHandlerContext&, const std::string& protocol) override {
      side_.happened("chosen", protocol);
      if (protocol == "throws") throw IllegalStateException("scripted");
    }
    void handshakeFailure(ChannelHandlerContext& ctx, const Throwable& cause) override {
      side_.happened("handshakeFailure", nameOf(cause));
      ApplicationProtocolNegotiationHandler::handshakeFailure(ctx, cause);
    }

    TlsSide& side_;
  };

  class WatchedSni final : public SniHandler {
   public:
    WatchedSni(TlsSide& side, AsyncMapping mapping, const TlsOptions& options)
        : SniHandler(std::move(mapping), std::stoi(optionOr(options, "limit", "65536")),
                     milliseconds(std::stoi(optionOr(options, "timeout", "10000")))),
          side_(side) {}

   private:
    Ref<SslHandler> newSslHandler(SslContext& context, ByteBufAllocator& alloc) override {
      return side_.watch(SniHandler::newSslHandler(context, alloc));
    }

    TlsSide& side_;
  };

  template <class Action>
  void turn(Action action) {
    if (!channel_.isRegistered()) return attempt(action);
    channel_.eventLoop().execute([&] { attempt(action); });
    channel_.runPendingTasks();
  }

  bool isReading() const { return channel_.isActive() && (readAsked_ || channel_.config().isAutoRead()); }
  void hangUp() { channel_.unsafe().close(channel_.voidPromise()); }

  void receive(const std::string& piece) {
    readAsked_ = false;
    turn([&] { channel_.pipeline().fireChannelRead(Unpooled::copiedBuffer(piece)).fireChannelReadComplete(); });
  }

  // Moves what has been flushed to the wire: one element for each record, and one for each run of plain text.
  void collect() {
    std::string sent;
    for (; !channel_.outboundMessages().empty(); channel_.outboundMessages().pop_front()) {
      sent += channel_.outboundMessages().front().as<ByteBuf>()->readableView();
    }
    for (std::string_view rest = sent; !rest.empty();) {
      const size_t size = beginsRecord(rest[0])
                              ? 5 + static_cast<uint8_t>(rest.at(3)) * 256 + static_cast<uint8_t>(rest.at(4))
                              : std::ranges::find_if(rest, beginsRecord) - rest.begin();
      rest.remove_prefix(wire_.emplace_back(rest.substr(0, size)).size());
    }
  }

  void happened(const std::string& what, const std::string& details) {
    if (ended_) return;
    trace(name_ + " " + what + " " + details);
    if (const auto rule = rules_.extract(what)) attempt([&] { perform(rule.mapped()); });
  }

  // Libraries cut a long message into records differently, so `expect` gathers it.
  void onData(std::string_view bytes) {
    if (expected_.empty()) return happened("data", "[" + escapeBytes(bytes) + "]");
    if ((gathered_ += bytes).size() < expected_.size()) return;
    const bool same = std::exchange(gathered_, {}) == std::exchange(expected_, {});
    happened("data", same ? "as expected" : "not as expected");
  }

  template <class AnyFuture>
  void report(const std::string& what, const AnyFuture& future) {
    future.addListener([this, what](const AnyFuture& done) { happened(what, outcomeOf(done)); });
  }

  Ref<SslHandler> watch(const Ref<SslHandler>& handler) { return ssl_ = handler; }

  Ref<SslContext> contextFor(const TlsOptions& options) {
    Ref<SslContext>& context = contexts_[options];
    if (!context) context = newTlsContext(name_ == "c", options);
    return context;
  }

  void addTls(const TlsOptions& options) {
    const Ref<SslContext> context = contextFor(options);
    watch(context->isClient() ? context->newHandler(channel_.alloc(), optionOr(options, "host", "localhost"), 443)
                              : context->newHandler(channel_.alloc()));
    for (const auto& [name, value] : options) {
      if (name == "timeout") ssl_->setHandshakeTimeout(milliseconds(std::stoi(value)));
      if (name == "flushTimeout") ssl_->setCloseNotifyFlushTimeout(milliseconds(std::stoi(value)));
      if (name == "readTimeout") ssl_->setCloseNotifyReadTimeout(milliseconds(std::stoi(value)));
    }
    channel_.pipeline().addAfter("front", "tls", ssl_);
  }

  void addSni(const TlsOptions& options) {
    const auto mapping = [this, options](const std::string& host, const Promise<Ref<SslContext>>& promise) {
      happened("lookup", "[" + host + "]");
      const auto names = DomainWildcardMappingBuilder<std::string>("localhost")
                             .add("a.test", "a.test")
                             .add("*.test", "b.test")
                             .build();
      TlsOptions chosen = options;
      chosen["cert"] = names(host);
      answer_ = [promise, context = contextFor(chosen), fails = options.contains("fails")] {
        fails ? promise.tryFailure(IllegalStateException("scripted")) : promise.trySuccess(context);
      };
      if (!options.contains("later")) std::exchange(answer_, {})();
    };
    channel_.pipeline().addAfter("front", "tls", make<WatchedSni>(*this, mapping, options));
  }

  void traceSession() {
    const SSLSession session = ssl_->engine().getSession();
    std::string peer = "nobody";
    try {
      peer = session.getPeerPrincipal();
    } catch (const SSLPeerUnverifiedException&) {  // NOLINT(bugprone-empty-catch): the peer stays nobody.
    }
    happened("session", session.getProtocol() + " " + peer + " [" + ssl_->applicationProtocol() + "]");
  }

  bool tamper(const std::string& verb, const Step& step) {
    collect();
    if (verb == "inject") {
      wire_.push_back(unescapeBytes(step[1]));
    } else if (verb == "wire") {
      std::string shown;
      for (const std::string& each : wire_) {
        if (!beginsRecord(each[0])) shown += "[" + escapeBytes(each) + "]";
        if (beginsRecord(each[0]) && !shown.ends_with("records")) shown += "records";
      }
      happened("wire", shown);
    } else if (verb != "damage" && verb != "truncate" && verb != "repeat" && verb != "lose") {
      return false;
    } else if (!wire_.empty()) {
      if (verb == "damage") wire_.back().back() ^= 1;
      if (verb == "truncate") wire_.back().pop_back();
      if (verb == "repeat") wire_.push_back(wire_.back());
      if (verb == "lose") wire_.pop_back();
    }
    return true;
  }

  bool useHandler(const std::string& verb) {
    if (verb != "watch" && verb != "closeOutbound" && verb != "remove" && verb != "session") return false;
    if (!ssl_) return true;
    if (verb == "watch") report("handshakeFuture", ssl_->handshakeFuture());
    if (verb == "watch") report("closeFuture", ssl_->sslCloseFuture());
    if (verb == "closeOutbound") report("closedOutbound", ssl_->closeOutbound());
    if (verb == "remove") channel_.pipeline().remove(ssl_);
    if (verb == "session") traceSession();
    return true;
  }

  void perform(const Step& step) {
    const std::string verb = step.verb();
    ChannelPipeline& pipeline = channel_.pipeline();
    if (verb == "tls") {
      addTls(tlsOptionsOf(step));
    } else if (verb == "sni") {
      addSni(tlsOptionsOf(step));
    } else if (verb == "map") {
      if (answer_) std::exchange(answer_, {})();
    } else if (verb == "alpn") {
      pipeline.addBefore("back", "alpn", make<Chooser>(*this));
    } else if (verb == "on") {
      rules_.insert_or_assign(step[1], step.slice(2));
    } else if (verb == "write" || verb == "out") {
      for (size_t i = 1; i < step.size(); ++i) {
        Message msg = step[i] == "int" ? Message(1) : Message(Unpooled::copiedBuffer(unescapeBytes(step[i])));
        report("written", pipeline.write(std::move(msg)));
      }
      if (verb == "out") pipeline.flush();
    } else if (verb == "flush") {
      pipeline.flush();
    } else if (verb == "expect") {
      expected_ = unescapeBytes(step[1]);
    } else if (verb == "read") {
      pipeline.read();
    } else if (verb == "autoRead") {
      channel_.config().setAutoRead(step.flag(1));
    } else if (verb == "close" || verb == "disconnect") {
      report("closed", verb == "close" ? pipeline.close() : pipeline.disconnect());
    } else if (verb == "hangUp") {
      hangUp();
    } else if (verb == "shutdown") {
      pipeline.fireUserEventTriggered(ChannelInputShutdownEvent());
    } else if (verb == "reset") {
      pipeline.fireExceptionCaught(IOException("read", std::make_error_code(std::errc::connection_reset)));
    } else if (verb == "hold") {
      holding_ = step.flag(1);
      if (const Ref<ChannelHandlerContext> front = pipeline.context("front"); front && !holding_) front->flush();
    } else if (verb == "break") {
      broken_ = true;
    } else if (verb == "state") {
      const char* writable = channel_.isWritable() ? " writable" : "";
      happened("state", channel_.isOpen() ? (isReading() ? "reading" : "idle") + std::string(writable) : "closed");
    } else if (!useHandler(verb) && !tamper(verb, step)) {
      throw BadStep{"unknown step " + verb};
    }
  }

  const std::string name_;
  Contexts& contexts_;
  std::map<std::string, Step> rules_;
  std::deque<std::string> wire_;
  std::string expected_;
  std::string gathered_;
  bool readAsked_ = false;
  bool holding_ = false;
  bool broken_ = false;
  bool ended_ = false;
  EmbeddedChannel channel_{false, true};
  std::function<void()> answer_;
  Ref<SslHandler> ssl_;
};

class TlsFamily final : public Family {
 public:
  TlsFamily() { connect(); }

  void run(const Step& step) override {
    if (step.target() == "c" || step.target() == "s") {
      TlsSide& side = step.target() == "c" ? *client_ : *server_;
      if (step.verb() != "carry") return side.run(step);
      side.carryTo(step.target() == "c" ? *server_ : *client_, step.size() > 1 ? step.number(1) : 0);
    } else if (step[0] == "start") {
      server_->start();
      client_->start();
    } else if (step[0] == "exchange") {
      const int64_t seed = step.size() > 1 ? step.number(1) : 0;
      for (bool moved = true; moved;) {
        moved = client_->carryTo(*server_, seed);
        moved |= server_->carryTo(*client_, seed);
      }
    } else if (step[0] == "advance") {
      client_->advance(step.number(1));
      server_->advance(step.number(1));
    } else if (step[0] == "reconnect") {
      connect();
    } else {
      throw BadStep{"unknown step " + step[0]};
    }
  }

 private:
  void connect() {
    client_ = std::make_unique<TlsSide>("c", clientContexts_);
    server_ = std::make_unique<TlsSide>("s", serverContexts_);
  }

  TlsSide::Contexts clientContexts_;
  TlsSide::Contexts serverContexts_;
  std::unique_ptr<TlsSide> client_;
  std::unique_ptr<TlsSide> server_;
};

const bool kTlsRegistered = registerFamily<TlsFamily>("tls");

}  // namespace
}  // namespace netty::conformance
