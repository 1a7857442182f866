// One end of an HTTP/2 connection in an EmbeddedChannel, whose peer the scenario plays. scenarios/http2.txt describes
// the steps and the trace.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http2/cleartext_http2_server_upgrade_handler.h"
#include "netty_cpp/handler/codec/http2/http2_client_upgrade_codec.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_server_upgrade_codec.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/http2/http_to_http2_connection_handler.h"
#include "netty_cpp/handler/codec/http2/inbound_http2_to_http_adapter.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/tests/conformance/cpp/http2_notation.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/tests/handler/http2/raw_frames.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

using namespace http2;

std::string describeFailure(const Throwable& cause) {
  const auto* known = cause.as<Http2Exception>();
  return known != nullptr ? fmt::format("Http2Exception {}", static_cast<int>(known->error())) : nameOf(cause);
}

// What one channel has seen, or what the wire has carried for one stream, in the present step.
class Http2Lines {
 public:
  void add(std::string line) {
    endData("");
    lines_.push_back(std::move(line));
  }
  // Where a body is cut means nothing.
  void addData(std::string_view kind, std::string_view bytes, std::string_view ending) {
    kind_ = kind;
    data_ += bytes;
    if (!ending.empty()) endData(ending);
  }
  void traceAs(const std::string& prefix) {
    endData("");
    for (const std::string& line : std::exchange(lines_, {})) trace(prefix + line);
  }

 private:
  void endData(std::string_view ending) {
    if (!data_.empty() || !ending.empty()) {
      const std::string text = data_.size() > 40 ? fmt::format("{}B", data_.size()) : escapeBytes(data_);
      lines_.push_back(fmt::format("{} {}{}", kind_, text.empty() ? "-" : text, ending));
    }
    data_.clear();
  }

  std::vector<std::string> lines_;
  std::string kind_;
  std::string data_;
};

class Http2Family final : public Family {
 public:
  ~Http2Family() override {
    rules_.clear();
    channel_.unsafe().close(channel_.voidPromise());
  }

  void run(const Step& step) override {
    attempt([&] { perform(step); });
    runTasks();
    readWire();
    for (auto& [id, lines] : wire_) lines.traceAs(fmt::format("wire {} ", id));
    for (auto& [id, lines] : seen_) lines.traceAs(fmt::format("{} ", id));
    for (const int32_t id : std::exchange(inRead_, {})) trace(fmt::format("{} has no read-complete", id));
    std::erase_if(writes_, [](const auto& write) {
      const ChannelFuture& future = write.second;
      if (!future.isDone()) return false;
      trace(fmt::format("write {}: {}", write.first, future.isSuccess() ? "success" : describeFailure(future.cause())));
      return true;
    });
  }

 private:
  // The last handler of the connection, whose id is 0, or of a stream.
  class Tracer final : public ChannelHandler {
   public:
    Tracer(Http2Family& family, int32_t id) : family_(family), id_(id) {}

    void channelRead(ChannelHandlerContext&, Message msg) override {
      if (id_ != 0) family_.inRead_.insert(id_);
      family_.react(id_, describeMessage(msg));
    }
    void channelReadComplete(ChannelHandlerContext&) override { family_.inRead_.erase(id_); }
    void userEventTriggered(ChannelHandlerContext&, Message event) override {
      if (event.is<Http2Frame>()) return family_.react(id_, describeMessage(event));
      std::string name = event.is<std::string>() ? *event.as<std::string>() : "";
      if (event.is<ChannelInputShutdownEvent>()) name = "inputShutdown";
      if (event.is<ChannelInputShutdownReadComplete>()) name = "inputComplete";
      if (event.is<ChannelOutputShutdownEvent>()) name = "outputShutdown";
      if (const auto* tls = event.as<SslCloseCompletionEvent>())
        name = tls->isSuccess() ? "closeNotify" : "noCloseNotify";
      if (!name.empty()) lines().add("event " + name);
    }
    void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
      const bool isOfConnection = cause.is<IOException>() && cause.cause().is<Http2Exception>();
      if (!isOfConnection || !family_.has("coarse")) lines().add("error " + describeFailure(cause));
      if (id_ != 0 && family_.has("careless")) ctx.fireExceptionCaught(cause);
    }
    void channelInactive(ChannelHandlerContext&) override {
      family_.inRead_.erase(id_);
      lines().add("inactive");
    }

   private:
    Http2Lines& lines() { return family_.seen_[id_]; }

    // Gives the kind of message.
    std::string describeMessage(const Message& msg) {
      if (const auto* data = msg.as<Http2DataFrame>()) {
        lines().addData("data", data->content().readableView(), data->isEndStream() ? " end" : "");
        return data->isEndStream() ? "end" : "data";
      }
      std::string line;
      if (const auto* request = msg.as<HttpRequest>())
        line = fmt::format("request {} {}", request->method(), request->uri());
      if (const auto* response = msg.as<HttpResponse>()) line = fmt::format("response {}", response->status().code());
      if (const auto* head = msg.as<HttpMessage>()) line += spell(head->headers(), true);
      if (const auto* head = msg.as<Http2HeadersFrame>()) {
        line = (head->isEndStream() ? "headers end" : "headers") + spell(head->headers(), false);
      }
      if (const auto* reset = msg.as<Http2ResetFrame>()) line = fmt::format("reset {}", reset->errorCode());
      if (const auto* ping = msg.as<Http2PingFrame>())
        line = fmt::format("{} {}", ping->ack() ? "pong" : "ping", ping->content());
      if (const auto* away = msg.as<Http2GoAwayFrame>()) {
        const bool hidesLast = id_ != 0 && family_.has("coarse");
        line = fmt::format("goaway {} {}", hidesLast ? "-" : std::to_string(away->lastStreamId()), away->errorCode());
      }
      if (const auto* settings = msg.as<Http2SettingsFrame>()) {
        line = "settings";
        for (const auto& [key, value] : settings->settings().entries()) line += fmt::format(" {}={}", key, value);
      }
      if (msg.is<Http2SettingsAckFrame>()) line = "ack";
      if (!line.empty()) lines().add(line);
      if (const auto* content = msg.as<HttpContent>()) {
        const auto* last = msg.as<LastHttpContent>();
        lines().addData("content", content->content().readableView(),
                        last != nullptr ? " last" + spell(last->trailingHeaders(), true) : "");
        if (last != nullptr) return "end";
      }
      return line.starts_with("headers end") ? "end" : line.substr(0, line.find(' '));
    }

    Http2Family& family_;
    const int32_t id_;
  };

  // It stands for the streams' tracers if the scenario has an Http2ConnectionHandler.
  class FrameTracer final : public Http2EventAdapter {
   public:
    explicit FrameTracer(Http2Family& family) : family_(family) {}

    int32_t onDataRead(ChannelHandlerContext&, int32_t id, ByteBuf& data, int32_t, bool ends) override {
      family_.seen_[id].addData("data", data.readableView(), ends ? " end" : "");
      react(id, ends ? "end" : "data");
      return family_.has("manual") ? 0 : data.readableBytes();
    }
    using Http2EventAdapter::onHeadersRead;
    void onHeadersRead(ChannelHandlerContext&, int32_t id, Http2Headers& headers, int32_t, bool ends) override {
      add(id, (ends ? "headers end" : "headers") + spell(headers, false));
      react(id, ends ? "end" : "headers");
    }
    void onPriorityRead(ChannelHandlerContext&, int32_t id, int32_t parent, int16_t weight, bool exclusive) override {
      add(id, fmt::format("priority {} {} {}", parent, weight, exclusive));
    }
    void onRstStreamRead(ChannelHandlerContext&, int32_t id, Http2Error error) override {
      add(id, fmt::format("reset {}", static_cast<int>(error)));
    }
    void onSettingsRead(ChannelHandlerContext&, const Http2Settings&) override { add(0, "settings"); }
    void onSettingsAckRead(ChannelHandlerContext&) override { add(0, "ack"); }
    void onPingRead(ChannelHandlerContext&, int64_t data) override { add(0, fmt::format("ping {}", data)); }
    void onPingAckRead(ChannelHandlerContext&, int64_t data) override { add(0, fmt::format("pong {}", data)); }
    void onGoAwayRead(ChannelHandlerContext&, int32_t last, Http2Error error, ByteBuf&) override {
      add(0, fmt::format("goaway {} {}", last, static_cast<int>(error)));
    }
    void onWindowUpdateRead(ChannelHandlerContext&, int32_t id, int32_t increment) override {
      add(id, fmt::format("window {}", increment));
    }
    void onUnknownFrame(ChannelHandlerContext&, uint8_t type, int32_t id, Http2Flags flags, ByteBuf& payload) override {
      add(id, fmt::format("unknown {} {} {}", type, flags.value(), escapeBytes(payload.readableView())));
    }

    void onStreamAdded(Http2Stream& stream) override { add(stream.id(), "added"); }
    void onStreamActive(Http2Stream& stream) override { add(stream.id(), "active " + stateOf(&stream)); }
    void onStreamHalfClosed(Http2Stream& stream) override { add(stream.id(), "half " + stateOf(&stream)); }
    void onStreamClosed(Http2Stream& stream) override { add(stream.id(), "closed"); }
    void onStreamRemoved(Http2Stream& stream) override { add(stream.id(), "removed"); }
    void onGoAwaySent(int32_t last, Http2Error error, const ByteBuf&) override {
      const bool hidesLast = family_.has("coarse") && error != Http2Error::kNoError;
      add(0, fmt::format("goawaySent {} {}", hidesLast ? "-" : std::to_string(last), static_cast<int>(error)));
    }
    void onGoAwayReceived(int32_t last, Http2Error, const ByteBuf&) override {
      add(0, fmt::format("goawayReceived {}", last));
    }

   private:
    void add(int32_t id, std::string line) { family_.seen_[id].add(std::move(line)); }
    void react(int32_t id, const std::string& kind) {
      family_.react(id, kind);
      if (const Throwable cause = std::exchange(family_.toThrow_, {})) cause.rethrow();
    }

    Http2Family& family_;
  };

  static std::string stateOf(const Http2Stream* stream) {
    constexpr const char* kNames[] = {"IDLE", "OPEN", "HALF_CLOSED_LOCAL", "HALF_CLOSED_REMOTE", "CLOSED"};
    return stream != nullptr ? kNames[static_cast<int>(stream->state())] : "none";
  }

  bool has(std::string_view option) const { return hasWord(options_, option); }
  std::optional<int64_t> option(std::string_view name) const {
    for (const auto& [key, value] : fieldsOf(options_)) {
      if (key == name) return std::stoll(value);
    }
    return std::nullopt;
  }

  void start(const Step& step) {
    options_ = step;
    Http2Settings settings = Http2Settings::defaultSettings();
    if (const auto window = option("window")) settings.initialWindowSize(*window);
    if (const auto streams = option("streams")) settings.maxConcurrentStreams(*streams);
    if (const auto headers = option("headers")) settings.maxHeaderListSize(*headers);
    if (has("connect")) settings.connectProtocolEnabled(true);
    auto builder = has("server") ? Http2FrameCodecBuilder::forServer() : Http2FrameCodecBuilder::forClient();
    builder.initialSettings(settings).gracefulShutdownTimeoutMillis(option("graceful").value_or(0));
    if (const auto resets = option("resets"))
      builder.decoderEnforceMaxRstFramesPerWindow(static_cast<int32_t>(*resets), 30);
    cutState_ = option("cut").value_or(0);
    channel_.freezeTime();
    const bool hasChannels = !has("listener") && !has("adapters");
    handler_ = hasChannels ? builder.build() : newConnectionHandler(settings);
    const auto setUpStream = [this](Http2StreamChannel& stream) { setUp(stream, stream.stream().id()); };
    const auto multiplexer = hasChannels ? make<Http2MultiplexHandler>(setUpStream) : nullptr;
    if (has("upgrade")) {
      addUpgradeHandlers(multiplexer);
    } else {
      channel_.pipeline().addLast(handler_);
      if (multiplexer) channel_.pipeline().addLast(multiplexer);
    }
    channel_.pipeline().addLast(make<Tracer>(*this, 0));
    channel_.registerChannel();
    if (has("bare")) return;
    if (has("upgrade")) return exchangeUpgrade(has("POST") ? "POST" : has("HEAD") ? "HEAD" : "GET");
    receive((has("server") ? std::string(Http2CodecUtil::kConnectionPreface) : "") +
            test::frame(test::kSettings, 0, 0) + (has("unacked") ? "" : test::frame(test::kSettings, test::kAck, 0)));
    if (has("client") && !has("fresh") && hasChannels) {
      // Netty keeps stream 1 for an upgrade, so its client starts with stream 3.
      perform(Step({"open", "1"}));
      streams_[1]->writeAndFlush(messageOf(Step({"headers", "end", "GET"})));
      receive(bytesOfFrame(Step({"headers", "1", "end", ":status=204"})));
      streams_[1]->close();
      runTasks();
    }
    readWire();
    wire_.clear();
    seen_.clear();
  }

  Ref<Http2ConnectionHandler> newConnectionHandler(const Http2Settings& settings) {
    const auto connection = make<DefaultHttp2Connection>(has("server"));
    HttpToHttp2ConnectionHandlerBuilder builder;
    builder.connection(connection)
        .initialSettings(settings)
        .gracefulShutdownTimeoutMillis(option("graceful").value_or(0));
    if (has("adapters")) {
      return builder.frameListener(InboundHttp2ToHttpAdapterBuilder(connection).maxContentLength(20).build()).build();
    }
    const auto tracer = make<FrameTracer>(*this);
    connection->addListener(tracer);
    return builder.frameListener(tracer).build();
  }

  void addUpgradeHandlers(const Ref<Http2MultiplexHandler>& multiplexer) {
    if (has("client")) {
      const auto codec = make<HttpClientCodec>();
      const auto upgrade = make<Http2ClientUpgradeCodec>(handler_, multiplexer);
      channel_.pipeline().addLast(codec, make<HttpClientUpgradeHandler>(codec, upgrade, 100));
      return;
    }
    const auto codec = make<HttpServerCodec>();
    const auto upgrade =
        multiplexer ? make<Http2ServerUpgradeCodec>(handler_, multiplexer) : make<Http2ServerUpgradeCodec>(handler_);
    const auto upgrader = make<HttpServerUpgradeHandler>(
        codec, [upgrade](std::string_view) { return Ref<Http2ServerUpgradeCodec>(upgrade); }, 100);
    channel_.pipeline().addLast(make<CleartextHttp2ServerUpgradeHandler>(codec, upgrader, handler_));
  }

  // What stream 1 has seen stays in the trace.
  void exchangeUpgrade(const std::string& method) {
    std::string settings = test::frame(test::kSettings, 0, 0) + test::frame(test::kSettings, test::kAck, 0);
    if (has("server")) {
      // The header sets the streams' window to 5 bytes.
      receive(method + " /up HTTP/1.1\r\nHost: h\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n" +
              "HTTP2-Settings: AAQAAAAF\r\nContent-Length: " + (method == "POST" ? "2\r\n\r\nhi" : "0\r\n\r\n"));
      trace(std::string(channel_.readOutbound<ByteBuf>()->readableView().substr(0, 12)));
      receive(std::string(Http2CodecUtil::kConnectionPreface) + settings);
    } else {
      channel_.writeOutbound(messageOf(Step({"fullRequest", method, "/up", "-", "Host=h"})));
      while (channel_.readOutbound<ByteBuf>()) continue;
      receive("HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n" + settings);
    }
    runTasks();
    readWire();
    wire_.clear();
    seen_.erase(0);
  }

  void setUp(Http2StreamChannel& stream, int32_t id) {
    streams_[id] = stream;
    if (has("manual")) stream.config().setAutoRead(false);
    if (has("objects")) stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(has("server")));
    stream.pipeline().addLast(make<Tracer>(*this, id));
  }

  void receive(std::string_view bytes) {
    while (!bytes.empty() && channel_.isOpen()) {
      size_t size = bytes.size();
      if (cutState_ != 0) {
        cutState_ = cutState_ * 75 % 65'537;
        size = std::min<size_t>(size, 1 + cutState_ % (8 + size / 2));
      }
      channel_.writeInbound(Unpooled::copiedBuffer(bytes.substr(0, size)));
      bytes.remove_prefix(size);
    }
  }

  void runTasks() {
    for (int i = 0; i < 3; ++i) {
      channel_.runPendingTasks();
      channel_.runScheduledPendingTasks();
    }
  }

  void readWire() {
    while (const std::optional<ByteBuf> bytes = channel_.readOutbound<ByteBuf>()) {
      for (const test::RawFrame& frame : reader_.read(bytes->readableView())) noteSent(frame);
    }
  }

  void noteSent(const test::RawFrame& frame) {
    Http2Lines& lines = wire_[frame.stream];
    const bool isFlagged = (frame.flags & 1) != 0;
    if (frame.type == test::kData) {
      lines.addData("data", frame.payload, isFlagged ? " end" : "");
    } else if (frame.type == test::kHeaders) {
      lines.add((isFlagged ? "headers end" : "headers") + spell(frame.fields, false));
    } else if (frame.type == test::kReset) {
      lines.add(fmt::format("reset {}", frame.numberAt(0)));
    } else if (frame.type == test::kPing) {
      lines.add(fmt::format("{} {}", isFlagged ? "pong" : "ping", frame.numberAt(0, 8)));
    } else if (frame.type == test::kGoAway) {
      const bool hidesLast = has("coarse") && frame.numberAt(4) != 0;
      lines.add(fmt::format("goaway {} {}", hidesLast ? "-" : std::to_string(frame.numberAt(0)), frame.numberAt(4)));
    } else if (frame.type == test::kSettings) {
      std::set<std::string> entries = {""};
      for (size_t at = 0; at < frame.payload.size(); at += 6) {
        entries.insert(fmt::format("{}={}", frame.numberAt(at, 2), frame.numberAt(at + 2)));
      }
      lines.add(isFlagged ? "ack" : "settings" + absl::StrJoin(entries, " "));
    } else if (frame.type > test::kContinuation) {
      lines.add(fmt::format("unknown {} {} {}", frame.type, frame.flags, escapeBytes(frame.payload)));
    } else if (frame.stream == 0 ? has("credit") : option("window").has_value()) {
      lines.add(fmt::format("window {}", frame.numberAt(0)));
    }
  }

  void react(int32_t id, const std::string& kind) {
    if (auto rule = rules_.extract(fmt::format("{} {}", id, kind))) attempt([&] { perform(rule.mapped()); });
  }

  void perform(const Step& step) {
    const std::string verb = step.verb();
    if (!step.target().empty()) {
      const int32_t id = std::stoi(step.target());
      if (has("listener") && performOnConnection(id, step)) return;
      if (id != 0 && !streams_.contains(id)) return trace("no such stream");
      return performOn(id == 0 ? channel_.channel() : *streams_[id], id, step);
    }
    if (verb == "server" || verb == "client") return start(step);
    if (options_.size() == 0) throw BadStep{"neither server nor client"};
    if (verb == "peer") {
      std::string bytes;
      for (const Step& words : partsOf(step.slice(1))) bytes += bytesOfFrame(words);
      receive(bytes);
    } else if (verb == "open") {
      const auto init = [this, id = step.integer(1)](Http2StreamChannel& stream) { setUp(stream, id); };
      const auto opened = Http2StreamChannelBootstrap(channel_.channel()).handler(init).open();
      if (!opened.isSuccess()) trace(outcomeOf(opened));
    } else if (verb == "on") {
      rules_.insert_or_assign(step[1] + " " + step[2], step.slice(3));
    } else if (verb == "advance") {
      channel_.advanceTimeBy(std::chrono::milliseconds(step.integer(1)));
    } else if (verb == "hangUp") {
      channel_.unsafe().close(channel_.voidPromise());
    } else {
      throw BadStep{"unknown step " + verb};
    }
  }

  // False if the step is one for the channel.
  bool performOnConnection(int32_t id, const Step& step) {
    const std::string verb = step.verb();
    Http2Connection& connection = *handler_->connection();
    const Ref<Http2Stream> stream = connection.stream(id);
    if (verb == "write" || verb == "out") {
      for (const Step& words : partsOf(step.slice(1))) {
        const std::string name = fmt::format("{}.{}", id, ++writeCounts_[id]);
        writes_.emplace(name, encode(id, words));
      }
      if (verb == "out") channel_.flush();
    } else if (verb == "consume") {
      connection.local().flowController().consumeBytes(stream, step.integer(1));
      channel_.flush();
    } else if (verb == "throw") {
      toThrow_ = step[1] == "stream" ? Http2Exception::streamError(id, Http2Error::kCancel, "on purpose")
                                     : exceptionOf(step.slice(1));
    } else if (verb == "state" && id != 0) {
      trace(stateOf(stream.get()));
      if (!stream) return true;
      trace(fmt::format("unconsumed={} in={} out={}", connection.local().flowController().unconsumedBytes(stream),
                        connection.local().flowController().windowSize(stream),
                        connection.remote().flowController().windowSize(stream)));
    } else if (verb == "counts") {
      trace(fmt::format("active={} local={} remote={} sent={} received={}", connection.numActiveStreams(),
                        connection.local().lastStreamCreated(), connection.remote().lastStreamCreated(),
                        connection.goAwaySent(), connection.goAwayReceived()));
    } else {
      return false;
    }
    return true;
  }

  ChannelFuture encode(int32_t id, const Step& words) {
    Http2ConnectionEncoder& encoder = handler_->encoder();
    ChannelHandlerContext& ctx = *channel_.pipeline().firstContext();
    const ChannelPromise promise = ctx.newPromise();
    if (words[0] == "goaway") {
      const auto error = static_cast<Http2Error>(words.integer(2));
      return handler_->goAway(ctx, words.integer(1), error, Unpooled::emptyBuffer(), promise);
    }
    if (words[0] == "frame") {
      return encoder.writeFrame(ctx, words.integer(1), id, Http2Flags(words.integer(2)),
                                Unpooled::copiedBuffer(unescapeBytes(words[3])), promise);
    }
    Message msg = messageOf(words);
    if (const auto* head = msg.as<Http2HeadersFrame>()) {
      return encoder.writeHeaders(ctx, id, head->headers(), 0, head->isEndStream(), promise);
    }
    if (auto* data = msg.as<Http2DataFrame>()) {
      return encoder.writeData(ctx, id, std::move(data->content()), 0, data->isEndStream(), promise);
    }
    if (const auto* reset = msg.as<Http2ResetFrame>()) return encoder.writeRstStream(ctx, id, reset->error(), promise);
    if (const auto* ping = msg.as<Http2PingFrame>()) return encoder.writePing(ctx, false, ping->content(), promise);
    return encoder.writeSettings(ctx, msg.cast<Http2SettingsFrame>().settings(), promise);
  }

  void performOn(Channel& channel, int32_t id, const Step& step) {
    const std::string verb = step.verb();
    if (verb == "write" || verb == "out") {
      for (const Step& words : partsOf(step.slice(1))) {
        const std::string name = fmt::format("{}.{}", id, ++writeCounts_[id]);
        writes_.emplace(name, channel.pipeline().write(messageOf(words)));
      }
    }
    if (verb == "out" || verb == "flush") {
      channel.pipeline().flush();
    } else if (verb == "close") {
      channel.pipeline().close();
    } else if (verb == "read") {
      channel.read();
    } else if (verb == "autoRead") {
      channel.config().setAutoRead(step.flag(1));
    } else if (verb == "error") {
      channel.pipeline().fireExceptionCaught(exceptionOf(step.slice(1)));
    } else if (verb == "event") {
      channel.pipeline().fireUserEventTriggered(eventOf(step[1]));
    } else if (verb == "state") {
      trace(!channel.isOpen() ? "closed" : channel.isWritable() ? "writable" : "unwritable");
    } else if (verb != "write") {
      throw BadStep{"unknown step " + verb};
    }
  }

  Step options_{{}};
  int64_t cutState_ = 0;
  test::RawFrameReader reader_;
  std::map<int32_t, Http2Lines> wire_;
  std::map<int32_t, Http2Lines> seen_;
  std::set<int32_t> inRead_;
  std::map<int32_t, int32_t> writeCounts_;
  std::map<std::string, ChannelFuture> writes_;
  std::map<std::string, Step> rules_;
  std::map<int32_t, Ref<Channel>> streams_;
  Throwable toThrow_;
  Ref<Http2ConnectionHandler> handler_;
  EmbeddedChannel channel_{false, false};
};

const bool kHttp2Registered = registerFamily<Http2Family>("http2");

}  // namespace
}  // namespace netty::conformance
