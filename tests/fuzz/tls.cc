// SslHandler and SniHandler, as a client and a server whose wire and users follow a script; and the PEM parser.
#include <algorithm>
#include <deque>
#include <optional>

#include "absl/strings/str_replace.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/ssl/internal/pem_parser.h"
#include "netty_cpp/handler/ssl/self_signed_certificate.h"
#include "netty_cpp/handler/ssl/sni_handler.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/tests/fuzz/targets.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::fuzz {
namespace {

constexpr std::string_view kSecret = "a secret ";

const SelfSignedCertificate& ownCertificate() {
  static const SelfSignedCertificate certificate;
  return certificate;
}

// One channel, with what its user has written and seen, and the records that are on their way to its peer.
class ScriptedEnd {
 public:
  ScriptedEnd(const Ref<ChannelHandler>& tls, bool& undisturbed) : undisturbed_(undisturbed) {
    channel_.freezeTime();
    channel_.pipeline().addLast("socket", make<Socket>(*this)).addLast(tls).addLast("user", make<User>(*this));
    channel_.registerChannel();
  }
  ~ScriptedEnd() { hangUp(); }

  void run(char verb, uint8_t amount) {
    channel_.eventLoop().execute([=, this] { act(verb, amount); });
    channel_.runPendingTasks();
  }

  // Gives the peer one read of at most `size` bytes, and says whether it took any.
  bool carryTo(ScriptedEnd& peer, size_t size) {
    collect();
    if (wire_.empty() || !peer.channel_.isOpen() || peer.pause_) return false;
    if (!std::exchange(peer.readAsked_, false) && !peer.channel_.config().isAutoRead()) return false;
    std::string piece;
    while (!wire_.empty() && piece.size() < size) {
      const size_t count = std::min(size - piece.size(), wire_.front().size());
      piece.append(wire_.front(), 0, count);
      if (wire_.front().erase(0, count).empty()) wire_.pop_front();
    }
    peer.channel_.eventLoop().execute(
        [&] { peer.channel_.pipeline().fireChannelRead(Unpooled::copiedBuffer(piece)).fireChannelReadComplete(); });
    peer.channel_.runPendingTasks();
    return true;
  }

  // Ends all that keeps data back.
  void letGo() {
    reactions_.clear();
    pause_.release();
    holding_ = false;
    channel_.config().setAutoRead(true);
    channel_.flush();
  }

  void hangUp() {
    reactions_.clear();
    channel_.unsafe().close(channel_.voidPromise());
    channel_.runPendingTasks();
  }

  // Call it once both channels have closed. `complete` says that nothing was damaged, closed or removed before that.
  void check(const ScriptedEnd& peer, bool complete) const {
    std::string written, sent;
    for (const auto& [text, future] : peer.writes_) {
      require(future.isDone(), "every write has ended once its channel has closed");
      if (!future.isCancelled()) written += text;
      if (future.isSuccess()) sent += text;
    }
    require(brokenRule_.empty(), brokenRule_);
    require(written.starts_with(received_), "what is read is what the peer wrote, from its start and in order");
    require(!sawCloseNotify_ || received_.starts_with(sent), "close_notify comes after all that was sent");
    require(handshakeEvents_ == 1 || (removed_ && handshakeEvents_ == 0), "there is one SslHandshakeCompletionEvent");
    require(closeEvents_ <= 1, "there is at most one SslCloseCompletionEvent");
    require(std::ranges::all_of(closes_, &ChannelFuture::isDone), "every close has ended");
    if (complete) require(established_ && received_ == written, "an undisturbed connection delivers everything");
  }

 private:
  class Socket final : public ChannelHandler {
   public:
    explicit Socket(ScriptedEnd& end) : end_(end) {}

    void read(ChannelHandlerContext&) override { end_.readAsked_ = true; }
    void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
      end_.expect(msg.as<ByteBuf>()->readableView().find(kSecret) == kSecret.npos, "no plain text is sent");
      if (end_.broken_) throw IOException("broken on purpose");
      ctx.write(std::move(msg), promise);
    }
    void flush(ChannelHandlerContext& ctx) override {
      if (!end_.holding_) ctx.flush();
    }

   private:
    ScriptedEnd& end_;
  };

  class User final : public ChannelHandler {
   public:
    explicit User(ScriptedEnd& end) : end_(end) {}

    void channelRead(ChannelHandlerContext&, Message msg) override {
      if (end_.removed_) return;
      end_.expect(end_.established_ && !end_.sawCloseNotify_, "data comes between the handshake and close_notify");
      end_.received_ += msg.as<ByteBuf>()->readableView();
      end_.react();
    }
    void userEventTriggered(ChannelHandlerContext&, Message event) override {
      if (const auto* handshake = event.as<SslHandshakeCompletionEvent>()) {
        ++end_.handshakeEvents_;
        end_.established_ = handshake->isSuccess();
      } else if (const auto* closed = event.as<SslCloseCompletionEvent>()) {
        ++end_.closeEvents_;
        end_.sawCloseNotify_ = closed->isSuccess();
      }
      end_.react();
    }
    void exceptionCaught(ChannelHandlerContext&, const Throwable& cause) override {
      end_.expect(cause.is<DecoderException>() && !end_.undisturbed_, "only bad input raises an exception");
      end_.react();
    }

   private:
    ScriptedEnd& end_;
  };

  // A handler cannot throw the verdict, so it waits for check().
  void expect(bool holds, const char* rule) {
    if (!holds && brokenRule_.empty()) brokenRule_ = rule;
  }

  void react() {
    if (reactions_.empty()) return;
    const char verb = reactions_.front();
    reactions_.erase(0, 1);
    act(verb, 3);
  }

  void collect() {
    for (; !channel_.outboundMessages().empty(); channel_.outboundMessages().pop_front()) {
      for (std::string_view rest = channel_.outboundMessages().front().as<ByteBuf>()->readableView(); !rest.empty();) {
        const size_t size = 5 + static_cast<uint8_t>(rest.at(3)) * 256 + static_cast<uint8_t>(rest.at(4));
        rest.remove_prefix(wire_.emplace_back(rest.substr(0, size)).size());
      }
    }
  }

  void write(size_t size) {
    if (removed_ || !channel_.isOpen()) return;
    const std::string text =
        size == 0 ? "" : std::string(kSecret) + std::to_string(writes_.size()) + std::string(size, '.');
    const ChannelPromise promise = channel_.newPromise();
    writes_.emplace_back(text, promise);
    promise.addListener([this](const ChannelFuture&) { react(); });
    channel_.pipeline().write(Unpooled::copiedBuffer(text), promise);
  }

  // What a user may do on a sound connection.
  void act(char verb, uint8_t amount) {
    ChannelPipeline& pipeline = channel_.pipeline();
    const Ref<ChannelHandlerContext> user = pipeline.context("user");
    if (verb == 'w' || verb == 'o') write(size_t{amount} * amount);
    if (verb == 'f' || verb == 'o') pipeline.flush();
    if (verb == 'x' && !writes_.empty()) ChannelFuture(writes_.back().second).cancel();
    if (verb == 'r') pipeline.read();
    if (verb == 'a') channel_.config().setAutoRead(!channel_.config().isAutoRead());
    if (verb == 'p' && user) pause_ = pause_ ? ReadPause() : user->pauseReading();
    if (verb == 'h') holding_ = !holding_;
    if (verb == 'n') reactions_ += static_cast<char>('0' + amount);
    if (std::string_view("cquezbt").find(verb) != std::string_view::npos) disturb(verb, amount);
    if (std::string_view("dlsy").find(verb) != std::string_view::npos) tamper(verb, amount);
  }

  void disturb(char verb, uint8_t amount) {
    undisturbed_ = false;
    ChannelPipeline& pipeline = channel_.pipeline();
    const Ref<SslHandler> ssl = pipeline.get<SslHandler>();
    if (verb == 'c') closes_.push_back(pipeline.close());
    if (verb == 'q' && ssl) closes_.push_back(ssl->closeOutbound().addListener([](const ChannelFuture&) {}));
    if (verb == 'u') channel_.unsafe().close(channel_.voidPromise());
    if (verb == 'e') pipeline.fireUserEventTriggered(ChannelInputShutdownEvent());
    if (verb == 'b') broken_ = true;
    if (verb == 't') channel_.advanceTimeBy(std::chrono::seconds(amount));
    if (verb != 'z') return;
    removed_ = true;
    pipeline.removeIfExists<SslHandler>();
    pipeline.removeIfExists<SniHandler>();
  }

  void tamper(char verb, uint8_t amount) {
    collect();
    if (wire_.empty()) return;
    undisturbed_ = false;
    const auto record = wire_.begin() + amount % std::ssize(wire_);
    if (verb == 'd') (*record)[amount % record->size()] ^= static_cast<char>(1 << amount % 7);
    if (verb == 's') std::swap(*record, wire_.back());
    if (verb == 'y') wire_.push_back(*record);
    if (verb == 'l') wire_.erase(record);
  }

  bool& undisturbed_;
  std::deque<std::string> wire_;
  std::string reactions_;
  std::string received_;
  std::string brokenRule_;
  int32_t handshakeEvents_ = 0;
  int32_t closeEvents_ = 0;
  bool established_ = false;
  bool sawCloseNotify_ = false;
  bool readAsked_ = false;
  bool holding_ = false;
  bool broken_ = false;
  bool removed_ = false;
  EmbeddedChannel channel_{false, false};
  std::vector<std::pair<std::string, ChannelFuture>> writes_;
  std::vector<ChannelFuture> closes_;
  ReadPause pause_;
};

// A client that names no host keeps no session, so one input leaves nothing behind for the next.
Ref<SslHandler> newClient(bool tls12) {
  const auto contextFor = [](const char* protocol) {
    return SslContextBuilder::forClient()
        .trustManager(InsecureTrustManagerFactory::kInstance)
        .protocols({protocol})
        .build();
  };
  static const Ref<SslContext> older = contextFor("TLSv1.2"), newer = contextFor("TLSv1.3");
  return (tls12 ? older : newer)->newHandler(ByteBufAllocator::defaultAllocator());
}

}  // namespace

// Settings: 1 for TLS 1.2; 1 for an SniHandler, or 2 for one whose mapping answers at `m`; 1 if the client's close()
// waits for close_notify. The payload is pairs of a letter and an amount, which is counted from '0'. A small letter is
// the client's, and a capital the server's. corpus/tls.txt lists them.
void fuzzTls(Input input) {
  static const Ref<SslContext> context =
      SslContextBuilder::forServer(ownCertificate().certificate(), ownCertificate().privateKey()).build();
  const Ref<SslHandler> clientHandler = newClient(input.flag());
  const int32_t sni = input.pick(3);
  if (input.flag()) clientHandler->setCloseNotifyReadTimeout(std::chrono::seconds(2));
  std::optional<Promise<Ref<SslContext>>> lookup;
  const auto answer = [&] {
    if (lookup) std::exchange(lookup, std::nullopt)->trySuccess(context);
  };
  const SniHandler::AsyncMapping mapping = [&](const std::string&, const Promise<Ref<SslContext>>& promise) {
    lookup = promise;
    if (sni == 1) answer();
  };
  Ref<ChannelHandler> serverHandler = make<SniHandler>(mapping);
  if (sni == 0) serverHandler = context->newHandler(ByteBufAllocator::defaultAllocator());

  bool undisturbed = true;
  ScriptedEnd client(clientHandler, undisturbed), server(serverHandler, undisturbed);
  const auto exchange = [&] {
    for (bool moved = true; moved;) {
      moved = client.carryTo(server, SIZE_MAX);
      moved |= server.carryTo(client, SIZE_MAX);
    }
  };
  const std::string_view script = input.payload().substr(0, 200);
  for (size_t i = 0; i + 1 < script.size(); i += 2) {
    const bool isClients = (script[i] & 0x20) != 0;
    const char verb = static_cast<char>(script[i] | 0x20);
    const auto amount = static_cast<uint8_t>(script[i + 1] - '0');
    ScriptedEnd& end = isClients ? client : server;
    if (verb == 'g') end.carryTo(isClients ? server : client, amount == 0 ? SIZE_MAX : amount);
    if (verb == 'i') exchange();
    if (verb == 'm') answer();
    end.run(verb, amount);
  }
  client.letGo();
  server.letGo();
  exchange();
  answer();
  exchange();
  const bool complete = std::exchange(undisturbed, false);
  client.hangUp();
  server.hangUp();
  client.check(server, complete);
  server.check(client, complete);
}

// The payload is a file, in which <C> stands for a certificate and <K> for its key, each without its last newline.
// Settings: what is put before, and what after, each newline of a sound file.
void fuzzPem(Input input) {
  const std::string certificate = ownCertificate().certificate().text(), key = ownCertificate().privateKey().text();
  const auto expand = [&](std::string_view text) {
    return absl::StrReplaceAll(std::string(text), {{"<C>", certificate.substr(0, certificate.size() - 1)},
                                                   {"<K>", key.substr(0, key.size() - 1)}});
  };
  const auto countCertificates = [](const std::string& text) {
    return unlessRefused([&] { return internal::parseCertificates(PemSource::ofText(text)).size(); });
  };
  const auto hasKey = [](const std::string& text) {
    return unlessRefused([&] { return internal::parsePrivateKey(PemSource::ofText(text), "secret"); }).has_value();
  };

  std::string payload(input.payload());
  const std::optional<size_t> count = countCertificates(expand(payload));
  hasKey(expand(payload));
  require(ERR_peek_error() == 0, "no error is left in the library's queue, where a later handshake would find it");
  const int32_t written = absl::StrReplaceAll({{"<C>", ""}}, &payload);
  require(!count || std::cmp_greater_equal(*count, written), "no certificate is lost silently");

  std::erase_if(payload, [](char c) { return c == '-' || c == '<'; });
  std::string lineEnd = input.oneOf({"", "\r", " \t", "\r\r", "\n"});
  lineEnd.append("\n").append(input.oneOf({"", "  ", "\t", "\xEF\xBB\xBF"}));
  const std::string sound = absl::StrReplaceAll(expand("<C><K>" + payload + "\n<C>"), {{"\n", lineEnd}});
  require(countCertificates(sound) == 2 && hasKey(sound), "layout, and text between blocks, do not matter");
}

}  // namespace netty::fuzz
