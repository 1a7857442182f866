// The steps of scenarios/stacks.txt.

#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"
#include "netty_cpp/handler/ssl/self_signed_certificate.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/tests/conformance/cpp/handlers_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/transport/read_pause.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

// Plays the socket at one end of the pipeline, and an application that paces its reading at the other.
class StacksFamily final : public HandlersScript {
 public:
  ~StacksFamily() override { end(); }

  void run(const Step& step) override {
    if (step[0] != "run" && step[0] != "finish") return HandlersScript::run(step);
    // Five quiet seconds outlast every wait that a scenario sets up.
    for (int32_t quiet = 0; quiet < 5;) {
      HandlersScript::run(Step({"advance", "1000"}));
      quiet = std::exchange(moved_, false) ? 0 : quiet + 1;
      while (hasInput() && isReading()) HandlersScript::run(Step({"deliver"}));
    }
    trace(fmt::format("unread {}", arrivals_.size() + (records_.empty() ? 0 : 1)));
    for (const std::string& line : std::exchange(received_, {})) trace(line);
    std::string written = takeWritten();
    const int continues = absl::StrReplaceAll({{"HTTP/1.1 100 Continue\r\n\r\n", ""}}, &written);
    trace(fmt::format("sent [{}] and {} times 100", abridged(written), continues));
  }

 private:
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    if (words[0] == "tls") return startTls();
    if (words[0] == "webSocket") return make<WebSocketServerProtocolHandler>("/ws", "", true);
    if (words[0] == "webSocketDeflate") return make<WebSocketServerCompressionHandler>();
    if (words[0] == "frameAggregator") return make<WebSocketFrameAggregator>(1 << 20);
    return HandlersScript::makeHandler(words);
  }

  void perform(const Step& step) override {
    if (step[0] == "pace") {
      pace_ = step[1];
      embedded().config().setAutoRead(!asksForEach());
      if (asksForEach()) pipeline().read();
    } else if (step[0] == "arrive") {
      arrivals_.push_back(unescapeText(step.slice(1)));
    } else if (step[0] == "deliver") {
      readRequested_ = false;
      moved_ = true;
      pipeline().fireChannelRead(takeArrival()).fireChannelReadComplete();
    } else {
      HandlersScript::perform(step);
    }
  }

  Ref<ChannelHandler> startTls() {
    static const SelfSignedCertificate certificate("localhost");
    static const auto server =
        SslContextBuilder::forServer(certificate.certificate(), certificate.privateKey()).build();
    static const auto client = SslContextBuilder::forClient().trustManager(certificate.certificate()).build();
    tlsPeer_.emplace(client->newHandler(embedded().alloc(), "localhost", 443));
    return server->newHandler(embedded().alloc());
  }

  // Behind TLS, this also moves the next arrival into a record, once the handshake has nothing more to send.
  bool hasInput() {
    if (!tlsPeer_) return !arrivals_.empty();
    while (auto bytes = embedded().readOutbound<ByteBuf>()) tlsPeer_->writeInbound(std::move(*bytes));
    while (const auto plain = tlsPeer_->readInbound<ByteBuf>()) HandlersScript::onWrite(plain->slice());
    if (records_.empty() && tlsPeer_->outboundMessages().empty() && !arrivals_.empty() &&
        tlsPeer_->pipeline().get<SslHandler>()->handshakeFuture().isSuccess()) {
      tlsPeer_->writeOutbound(Unpooled::copiedBuffer(arrivals_.front()));
      arrivals_.pop_front();
    }
    while (const auto bytes = tlsPeer_->readOutbound<ByteBuf>()) records_ += bytes->readableView();
    return !records_.empty();
  }

  // Every other read of TLS stops short of the end of its records.
  ByteBuf takeArrival() {
    if (tlsPeer_) {
      const size_t size = ++tlsReads_ % 2 == 0 ? records_.size() : (records_.size() + 1) / 2;
      ByteBuf bytes = Unpooled::copiedBuffer(records_.substr(0, size));
      records_.erase(0, size);
      return bytes;
    }
    ByteBuf bytes = Unpooled::copiedBuffer(arrivals_.front());
    arrivals_.pop_front();
    return bytes;
  }

  bool asksForEach() const { return pace_ == "inside" || pace_ == "later" || pace_ == "atComplete"; }

  bool isReading() {
    // As a transport does, this hands a read that a pause has stopped back to the channel, which repeats it later.
    if (embedded().channel().isReadPaused() && std::exchange(readRequested_, false)) embedded().unsafe().beginRead();
    return embedded().isOpen() && (readRequested_ || embedded().channel().isAutoReading());
  }

  void onRead() override {
    readRequested_ = true;
    isReading();
  }
  void onWrite(const Message& msg) override {
    if (!tlsPeer_) HandlersScript::onWrite(msg);
  }
  void onFlush() override {}
  void onWritabilityChanged() override {}
  std::string describeEvent(const Message&) override { return ""; }

  void onReadComplete() override {
    pipeline().flush();
    if (pace_ == "atComplete" && std::exchange(hadMessage_, false)) pipeline().read();
  }

  void onMessage(const Message& msg) override {
    moved_ = hadMessage_ = true;
    record(msg);
    if (msg.is<LastHttpContent>() && pipeline().get("server")) {
      pipeline().write(
          makeHttpMessage(Step({"full", "HTTP/1.1", fmt::format("200|content-length: 1||{}", ++answers_ % 10)})));
    }
    EventLoop& loop = embedded().eventLoop();
    constexpr std::chrono::milliseconds kSoon(1);
    if (pace_ == "inside") pipeline().read();
    if (pace_ == "later") loop.schedule([this] { pipeline().read(); }, kSoon);
    if (pace_ == "pause") loop.schedule([pause = embedded().channel().pauseReading()] {}, kSoon);
    if (pace_ != "toggle") return;
    embedded().config().setAutoRead(false);
    readRequested_ = false;
    loop.schedule([this] { embedded().config().setAutoRead(true); }, kSoon);
  }

  // Where a body or a fragmented message is cut means nothing, so its pieces are joined.
  void record(const Message& msg) {
    const auto* holder = msg.as<ByteBufHolder>();
    if (holder == nullptr || msg.is<HttpMessage>()) return received_.push_back(describe(msg));
    pieces_ += holder->content().readableView();
    const auto* frame = msg.as<WebSocketFrame>();
    if (frame != nullptr ? frame->isFinalFragment() : msg.is<LastHttpContent>()) {
      received_.push_back("joined <" + abridged(std::exchange(pieces_, {})) + ">");
    }
  }

  std::string pace_ = "auto";
  std::deque<std::string> arrivals_;
  std::optional<EmbeddedChannel> tlsPeer_;
  std::string records_;  // What the TLS peer has sent, and the channel has not read.
  int32_t tlsReads_ = 0;
  std::vector<std::string> received_;
  std::string pieces_;
  int32_t answers_ = 0;
  bool readRequested_ = false;
  bool hadMessage_ = false;
  bool moved_ = false;
};

const bool kStacksRegistered = registerFamily<StacksFamily>("stacks");

}  // namespace
}  // namespace netty::conformance
