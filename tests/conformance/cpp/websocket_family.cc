// The steps of scenarios/websocket.txt.

#include <algorithm>
#include <array>
#include <chrono>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"
#include "netty_cpp/handler/codec/websocket/utf8_frame_validator.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_protocol_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"
#include "netty_cpp/tests/conformance/cpp/embedded_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

constexpr std::array<std::string_view, 11> kOpcodeNames = {"more", "text", "binary", "",     "",    "",
                                                           "",     "",     "close",  "ping", "pong"};

// As in "text+4:hi", for a frame that is not final and has RSV1 set.
std::string spellFrame(int32_t opcode, bool isFinal, int32_t rsv, std::string_view payload) {
  std::string shown = escapeBytes(payload.substr(0, 200));
  if (payload.size() > 200) {
    uint32_t hash = 0;
    for (const unsigned char byte : payload) hash = hash * 31 + byte;
    shown = fmt::format("{}-bytes-{:x}", payload.size(), hash);
  }
  return fmt::format("{}{}{}:{}", kOpcodeNames.at(opcode), isFinal ? "" : "+", rsv != 0 ? std::to_string(rsv) : "",
                     shown);
}

class WebSocketOptions {
 public:
  explicit WebSocketOptions(const Step& words) {
    for (size_t i = 1; i < words.size(); ++i) values_.insert(absl::StrSplit(words[i], absl::MaxSplits('=', 1)));
  }

  bool has(const std::string& name) const { return values_.contains(name); }
  std::string text(const std::string& name, const std::string& otherwise = "") const {
    return has(name) ? unescapeBytes(values_.at(name)) : otherwise;
  }
  int32_t max() const { return std::stoi(text("max", "65536")); }
  WebSocketDecoderConfig decoder() const {
    return {max(), !has("unmasked"), has("anyMask"), has("extensions"), !has("stayOpen"), !has("anyText")};
  }

  // Sets what the two sides' configs have in common.
  template <class Config>
  Config complete(Config config) const {
    config.handleCloseFrames = !has("passClose");
    config.dropPongFrames = !has("passPong");
    if (has("timeout")) config.handshakeTimeout = std::chrono::milliseconds(std::stoi(text("timeout")));
    if (has("force")) config.forceCloseTimeout = std::chrono::milliseconds(std::stoi(text("force")));
    if (has("bye")) config.sendCloseFrame = WebSocketCloseStatus::valueOf(std::stoi(text("bye")));
    if (has("silent")) config.sendCloseFrame.reset();
    return config;
  }

 private:
  std::map<std::string, std::string> values_;
};

// The extension x-flip, as a user would write it. It inverts the case of letters, and marks such frames with RSV2.
Ref<WebSocketFrame> flipped(const WebSocketFrame& frame) {
  std::string bytes(frame.content().readableView());
  for (char& byte : bytes) byte = static_cast<char>(byte ^ 0x20);
  return WebSocketFrame::create(frame.opcode(), frame.isFinalFragment(), frame.rsv() ^ WebSocketExtension::kRsv2,
                                Unpooled::copiedBuffer(bytes));
}

template <class Side>
class Flip : public Side {
  struct Encoder : WebSocketExtensionEncoder {
    void encode(ChannelHandlerContext&, WebSocketFrame& frame, MessageList& out) override {
      out.add(frame.isControl() ? Ref(frame) : flipped(frame));
    }
  };
  struct Decoder : WebSocketExtensionDecoder {
    void decode(ChannelHandlerContext&, WebSocketFrame& frame, MessageList& out) override {
      out.add((frame.rsv() & WebSocketExtension::kRsv2) != 0 ? flipped(frame) : Ref(frame));
    }
  };

  int32_t rsv() const override { return WebSocketExtension::kRsv2; }
  Ref<ChannelHandler> newExtensionEncoder() override { return make<Encoder>(); }
  Ref<ChannelHandler> newExtensionDecoder() override { return make<Decoder>(); }
};

class ServerFlipHandshaker final : public WebSocketServerExtensionHandshaker {
  struct Agreed : Flip<WebSocketServerExtension> {
    WebSocketExtensionData newReponseData() override { return WebSocketExtensionData("x-flip", {{"by", "32"}}); }
  };
  Ref<WebSocketServerExtension> handshakeExtension(const WebSocketExtensionData& data) override {
    return data.name() == "x-flip" && data.parameter("by") == "32" ? make<Agreed>() : nullptr;
  }
};

class ClientFlipHandshaker final : public WebSocketClientExtensionHandshaker {
  WebSocketExtensionData newRequestData() override { return WebSocketExtensionData("x-flip", {{"by", "32"}}); }
  Ref<WebSocketClientExtension> handshakeExtension(const WebSocketExtensionData& data) override {
    return data == newRequestData() ? make<Flip<WebSocketClientExtension>>() : nullptr;
  }
};

Ref<ChannelHandler> newExtensionHandler(bool isServer, const WebSocketOptions& options) {
  WebSocketExtensionFilterProvider filters;
  if (options.has("skipShort"))
    filters.encoderFilter = [](const WebSocketFrame& frame) { return frame.content().readableBytes() < 4; };
  if (options.has("keepCompressed")) filters.decoderFilter = [](const WebSocketFrame&) { return true; };
  const int32_t window = std::stoi(options.text("peerWindow", "15"));
  const bool grantsWindow = options.has("window"), grantsAfresh = options.has("afresh"),
             asksAfresh = options.has("peerAfresh");
  if (isServer) {
    return make<WebSocketServerExtensionHandler>(
        make<ServerFlipHandshaker>(),
        make<PerMessageDeflateServerExtensionHandshaker>(6, grantsWindow, window, grantsAfresh, asksAfresh, filters,
                                                         options.max()),
        make<DeflateFrameServerExtensionHandshaker>(6, filters, options.max()));
  }
  return make<WebSocketClientExtensionHandler>(
      make<ClientFlipHandshaker>(),
      make<PerMessageDeflateClientExtensionHandshaker>(6, grantsWindow, window, grantsAfresh, asksAfresh, filters,
                                                       options.max()),
      make<DeflateFrameClientExtensionHandshaker>(6, options.has("webkit"), filters, options.max()));
}

class WebsocketFamily final : public EmbeddedScript {
 public:
  WebsocketFamily() { pipeline().addFirst("socket", make<Socket>(*this)); }
  ~WebsocketFamily() override { end(); }

 private:
  // Keeps back what is flushed, as a full socket does.
  class Socket final : public ChannelHandler {
   public:
    explicit Socket(WebsocketFamily& family) : family_(family) {}

    void flush(ChannelHandlerContext& ctx) override {
      if (!family_.holding_) ctx.flush();
    }

   private:
    WebsocketFamily& family_;
  };

  Ref<ChannelHandler> makeHandler(const Step& words) override {
    const std::string& kind = words[0];
    const WebSocketOptions options(words);
    if (kind == "serverCodec") return make<HttpServerCodec>();
    if (kind == "clientCodec") return make<HttpClientCodec>();
    if (kind == "requestDecoder") return make<HttpRequestDecoder>();
    if (kind == "responseEncoder") return make<HttpResponseEncoder>();
    if (kind == "httpAggregator") return make<HttpObjectAggregator>(8192);
    if (kind == "decoder") return make<WebSocket13FrameDecoder>(options.decoder());
    if (kind == "encoder") return make<WebSocket13FrameEncoder>(options.has("mask"));
    if (kind == "validator") return make<Utf8FrameValidator>(!options.has("stayOpen"));
    if (kind == "aggregator") return make<WebSocketFrameAggregator>(options.max());
    if (kind == "serverDeflate")
      return make<WebSocketServerCompressionHandler>(WebSocketCompressionConfig{.maxInflatedSize = options.max()});
    if (kind == "clientDeflate")
      return make<WebSocketClientCompressionHandler>(WebSocketCompressionConfig{.maxInflatedSize = options.max()});
    if (kind.ends_with("Extensions")) return newExtensionHandler(kind == "serverExtensions", options);
    if (kind == "server") {
      return make<WebSocketServerProtocolHandler>(
          options.complete(WebSocketServerProtocolConfig{.websocketPath = options.text("path", "/ws"),
                                                         .subprotocols = options.text("protocols"),
                                                         .checkStartsWith = options.has("prefix"),
                                                         .decoderConfig = options.decoder()}));
    }
    if (kind != "client") throw BadStep{"unknown handler " + kind};
    WebSocketClientProtocolConfig config = {.webSocketUri = options.text("uri", "ws://host/ws"),
                                            .subprotocol = options.text("protocols"),
                                            .allowExtensions = options.has("extensions"),
                                            .maxFramePayloadLength = options.max(),
                                            .performMasking = !options.has("unmasked"),
                                            .allowMaskMismatch = options.has("anyMask"),
                                            .absoluteUpgradeUrl = options.has("absolute"),
                                            .generateOriginHeader = !options.has("noOrigin"),
                                            .withUTF8Validator = !options.has("anyText")};
    if (options.has("header")) {
      const std::pair<std::string, std::string> field = absl::StrSplit(options.text("header"), absl::MaxSplits(':', 1));
      config.customHeaders.add(field.first, field.second);
    }
    return client_ = make<WebSocketClientProtocolHandler>(options.complete(config));
  }

  Message makeMessage(const std::string& word) override {
    const std::string head = word.substr(0, word.find(':'));
    const std::string kind = head.substr(0, head.find_first_of("+1234567"));
    const auto* found = std::ranges::find(kOpcodeNames, kind);
    if (head == word || kind.empty() || found == kOpcodeNames.end()) return EmbeddedScript::makeMessage(word);
    return WebSocketFrame::create(static_cast<WebSocketOpcode>(found - kOpcodeNames.begin()),
                                  head.find('+') == head.npos, absl::ascii_isdigit(head.back()) ? head.back() - '0' : 0,
                                  Unpooled::copiedBuffer(unescapeBytes(word.substr(head.size() + 1))));
  }

  std::string describe(const Message& msg) override {
    if (const auto* frame = msg.as<WebSocketFrame>()) {
      return spellFrame(static_cast<int32_t>(frame->opcode()), frame->isFinalFragment(), frame->rsv(),
                        frame->content().readableView());
    }
    if (const auto* request = msg.as<HttpRequest>()) return "request " + request->uri().toString();
    return msg.is<HttpObject>() ? "http" : EmbeddedScript::describe(msg);
  }

  std::string describeEvent(const Message& event) override {
    using Server = WebSocketServerProtocolHandler;
    if (const auto* done = event.as<Server::HandshakeComplete>()) {
      return fmt::format("upgraded {} [{}]", done->requestUri().view(), done->selectedSubprotocol().value_or(""));
    }
    if (const auto* state = event.as<Server::ServerHandshakeStateEvent>()) {
      return *state == Server::ServerHandshakeStateEvent::kHandshakeComplete ? "HANDSHAKE_COMPLETE"
                                                                             : "HANDSHAKE_TIMEOUT";
    }
    const auto* state = event.as<WebSocketClientProtocolHandler::ClientHandshakeStateEvent>();
    if (state == nullptr) return "event";
    constexpr std::array kNames = {"HANDSHAKE_TIMEOUT", "HANDSHAKE_ISSUED", "HANDSHAKE_COMPLETE"};
    return fmt::format("{} [{}]", kNames.at(static_cast<size_t>(*state)),
                       client_->handshaker().actualSubprotocol().value_or(""));
  }

  void onReadComplete() override {}
  void onRead() override { readAsked_ = true; }
  void onWrite(const Message& msg) override {
    if (const auto* bytes = msg.as<ByteBuf>()) unsent_ += bytes->readableView();
  }
  void onFlush() override {
    const std::string sent = std::exchange(unsent_, {});
    for (std::string_view rest = sent; !rest.empty() && embedded().isOpen();) {
      const std::string shown =
          rest.starts_with("GET ") || rest.starts_with("HTTP/") ? takeHead(rest) : takeFrame(rest);
      if (!std::exchange(quiet_, false)) trace("sent " + shown);
    }
  }

  // The fields come out sorted and a client's random key as KEY, and extensions without blanks. A refusal's body is a
  // message, so it is left out.
  std::string takeHead(std::string_view& rest) {
    const size_t end = rest.find("\r\n\r\n");
    std::vector<std::string> lines = absl::StrSplit(std::string(rest.substr(0, end)), "\r\n");
    rest.remove_prefix(lines[0].starts_with("HTTP/1.1 400") ? rest.size() : end + 4);
    for (std::string& line : lines) {
      if (line.starts_with("content-length: ") && lines[0].starts_with("HTTP/1.1 400")) line = "content-length: N";
      if (line.starts_with("sec-websocket-extensions: ")) absl::StrReplaceAll({{"; ", ";"}, {", ", ","}}, &line);
      if (!line.starts_with("sec-websocket-key: ")) continue;
      key_ = line.substr(line.find(' ') + 1);
      if (internal::isWebSocketKey(key_)) line = "sec-websocket-key: KEY";
    }
    std::sort(lines.begin() + 1, lines.end());
    return absl::StrJoin(lines, "|");
  }

  // The reason for a violation is a message, so it is left out.
  static std::string takeFrame(std::string_view& rest) {
    const auto take = [&rest](size_t count) {
      size_t value = 0;
      for (; count > 0; --count, rest.remove_prefix(1)) value = value << 8 | static_cast<uint8_t>(rest.at(0));
      return value;
    };
    const auto first = static_cast<int32_t>(take(1));
    const size_t second = take(1), form = second % 128;
    std::string payload(form < 126 ? form : take(form == 126 ? 2 : 8), ' ');
    const size_t mask = take(second >= 128 ? 4 : 0);
    for (size_t i = 0; i < payload.size(); ++i) payload[i] = static_cast<char>(take(1) ^ mask >> (24 - i % 4 * 8));
    for (const char* status : {"\x03\xea", "\x03\xef", "\x03\xf1"}) {
      if (first == 0x88 && payload.starts_with(status)) payload = status;
    }
    const char* width = form < 126 ? "" : form == 126 ? " length16" : " length64";
    return spellFrame(first & 15, first >= 128, first >> 4 & 7, payload) + (second >= 128 ? " masked" : "") + width;
  }

  // Gives the channel the waiting input for as long as it reads.
  void feed() {
    while (!input_.empty() && embedded().isOpen() &&
           (std::exchange(readAsked_, false) || embedded().config().isAutoRead())) {
      if (seed_ > 0) seed_ = seed_ * 48'271 % 2'147'483'647;
      const size_t size = seed_ == 0 ? input_.size() : 1 + seed_ / 3 % (seed_ % 3 == 0 ? 4 : input_.size());
      EmbeddedScript::run(Step({"feed", std::to_string(std::min(size, input_.size()))}));
    }
  }

  void run(const Step& step) override {
    EmbeddedScript::run(step);
    feed();
  }

  void perform(const Step& step) override {
    const std::string& verb = step[0];
    if (verb == "feed") {
      ByteBuf piece = Unpooled::copiedBuffer(std::string_view(input_).substr(0, step.number(1)));
      input_.erase(0, step.number(1));
      pipeline().fireChannelRead(std::move(piece)).fireChannelReadComplete();
    } else if (verb == "peer") {
      input_ += absl::StrReplaceAll(unescapeText(step.slice(1)), {{"ACCEPT", internal::webSocketAccept(key_)}});
    } else if (verb == "bytes") {
      for (size_t i = 1; i < step.size(); ++i) input_ += unescapeBytes(step[i]);
    } else if (verb == "cut") {
      seed_ = step.number(1);
    } else if (verb == "active") {
      quiet_ = step.size() > 1;
      pipeline().fireChannelActive();
    } else if (verb == "respond") {
      write(make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kNoContent));
      pipeline().flush();
    } else if (verb == "goodbye") {
      client_->handshaker().close(embedded().channel(),
                                  make<CloseWebSocketFrame>(WebSocketCloseStatus::kNormalClosure));
    } else if (verb == "hold") {
      holding_ = step.flag(1);
      if (const Ref<ChannelHandlerContext> socket = pipeline().context("socket"); socket && !holding_) socket->flush();
    } else if (verb == "close") {
      pipeline().close().addListener([this](const ChannelFuture& done) { note("closed " + outcomeOf(done)); });
    } else if (verb == "unread") {
      trace(fmt::format("{} bytes unread", input_.size()));
    } else {
      EmbeddedScript::perform(step);
    }
  }

  Ref<WebSocketClientProtocolHandler> client_;
  std::string input_;
  std::string unsent_;
  std::string key_;
  int64_t seed_ = 0;
  bool readAsked_ = false;
  bool holding_ = false;
  bool quiet_ = false;
};

const bool kWebsocketRegistered = registerFamily<WebsocketFamily>("websocket");

}  // namespace
}  // namespace netty::conformance
