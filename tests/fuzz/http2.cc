// Http2FrameCodec, Http2MultiplexHandler and the conversion to HTTP objects, between a peer and an application.
// Settings: whether we are the client; objects; autoRead off; our window; our limit on streams.
// The payload is a list of moves, each of three bytes: a letter, a stream from 0 to 7, and an argument.
//   The peer:        H headers, D data, R reset, W window update, S initial window, G GOAWAY, P ping, X any bytes
//   The application: h headers, d data, r reset, f flush, c close, a autoRead, n read, p pause, e exception, g GOAWAY,
//                    q drain, z close the connection; ! makes the next move inside the next read
//   The wire:        b holds our bytes back or lets them go, t lets time pass, and anything else ends the peer's read
#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_channel_bootstrap.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/tests/fuzz/targets.h"
#include "netty_cpp/tests/handler/http2/raw_frames.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::fuzz {
namespace {

using test::bigEndian;
using test::field;

constexpr std::array<std::pair<std::string_view, std::string_view>, 16> kFields = {{{"a", "b"},
                                                                                    {"content-length", "3"},
                                                                                    {"content-length", "0"},
                                                                                    {"cookie", "k=v"},
                                                                                    {"a", " b\t"},
                                                                                    {"te", "trailers"},
                                                                                    {"host", "h"},
                                                                                    {"a", "b\r\nc: d"},
                                                                                    {"A", "b"},
                                                                                    {"transfer-encoding", "chunked"},
                                                                                    {":path", "/"},
                                                                                    {"", ""},
                                                                                    {"content-length", "+3"},
                                                                                    {"a:", "b"},
                                                                                    {"x-http2-stream-id", "9"},
                                                                                    {"connection", "close"}}};

// A body in which every byte depends on its place.
std::string bodyPart(size_t offset, size_t size) {
  std::string bytes(size, ' ');
  for (char& byte : bytes) byte = static_cast<char>(offset++ % 251);
  return bytes;
}

// What is known of one stream, from outside.
struct StreamRecord {
  Ref<Http2StreamChannel> channel;
  ReadPause pause;
  // From the peer to the application.
  size_t bytesSent = 0, bytesRead = 0;
  std::optional<size_t> lengthRead;
  bool peerHead = false, peerEnd = false, endRead = false;
  // From the application to the peer.
  size_t bytesWritten = 0, bytesOnWire = 0;
  int64_t credit = 0;
  bool ownHead = false, isOnWire = false, endOnWire = false, resetOnWire = false;
  std::vector<std::pair<ChannelFuture, size_t>> writes;  // Each with the size of the body up to its end.
  bool isDisturbed = false;  // By a reset, a close or an error, after which input may be lost.
  bool isInactive = false;
};

class Http2Game {
 public:
  explicit Http2Game(Input& input) : isClient_(input.flag()), hasObjects_(input.flag()), isManual_(input.flag()) {
    auto builder = isClient_ ? Http2FrameCodecBuilder::forClient() : Http2FrameCodecBuilder::forServer();
    Http2Settings settings;
    settings.initialWindowSize(input.oneOf({65'535, 0, 8})).maxConcurrentStreams(input.oneOf({100, 2}));
    builder.initialSettings(settings).gracefulShutdownTimeoutMillis(5000);
    input_ = input;
    channel_.freezeTime();
    channel_.config().setWriteBufferWaterMark({50, 100});
    const auto accept = [this](Http2StreamChannel& stream) { adopt(stream, recordOf(stream.stream().id())); };
    channel_.pipeline().addLast(make<Wire>(*this), builder.build(), make<Http2MultiplexHandler>(accept), make<Sink>());
    channel_.registerChannel();
    unsent_ = (isClient_ ? "" : std::string(Http2CodecUtil::kConnectionPreface)) + test::frame(test::kSettings, 0, 0) +
              test::frame(test::kSettings, test::kAck, 0);
    deliver();
  }
  ~Http2Game() { channel_.unsafe().close(channel_.voidPromise()); }

  void play() {
    for (std::string_view moves = input_.payload(); moves.size() >= 3; moves.remove_prefix(3)) {
      if (std::exchange(defersNext_, false)) {
        deferred_ = moves.substr(0, 3);
      } else if (!peerMoves(moves[0], numberOf(moves[1]) % 8, numberOf(moves[2]))) {
        deliver();
        applicationMoves(moves.substr(0, 3));
        settle();
      }
    }
    deliver();
    checkNothingIsStuck();
    channel_.unsafe().close(channel_.voidPromise());
    settle();
    for (StreamRecord& record : records_) {
      record.pause.release();
      if (!record.channel) continue;
      require(record.isInactive && !record.channel->isOpen(), "every stream closes with its connection");
      for (const auto& [future, end] : record.writes) require(future.isDone(), "every write ends");
      record.writes.clear();
      require(record.channel->refCnt() == 1, "nothing keeps a closed stream alive");
    }
  }

 private:
  struct Wire final : ChannelHandler {
    explicit Wire(Http2Game& game) : game(game) {}
    void flush(ChannelHandlerContext& ctx) override {
      if (!game.holdsBytes_) ctx.flush();
    }
    Http2Game& game;
  };

  struct Sink final : ChannelHandler {
    void channelRead(ChannelHandlerContext&, Message) override {}
    void exceptionCaught(ChannelHandlerContext&, const Throwable&) override {}
  };

  struct Application final : ChannelHandler {
    Application(Http2Game& game, StreamRecord& record) : game(game), record(record) {}

    void channelRead(ChannelHandlerContext&, Message msg) override {
      game.expect(!record.isInactive && !record.endRead, "nothing is read after the end");
      if (const auto* head = msg.as<Http2HeadersFrame>()) {
        for (const auto& [name, value] : head->headers()) readField(name, value);
        if (head->isEndStream()) readEnd();
      } else if (const auto* data = msg.as<Http2DataFrame>()) {
        readBody(data->content());
        if (data->isEndStream()) readEnd();
      }
      const auto* response = msg.as<HttpResponse>();
      if (const auto* head = msg.as<HttpMessage>()) {
        for (const auto [name, value] : head->headers()) {
          if (name != "transfer-encoding" || head->headers().contains("content-length")) readField(name, value);
        }
      }
      if (const auto* content = msg.as<HttpContent>()) readBody(content->content());
      if (msg.is<LastHttpContent>() && (response == nullptr || !response->status().isInterim())) readEnd();
      hasRead = true;
      if (!game.deferred_.empty()) game.applicationMoves(std::exchange(game.deferred_, {}));
    }
    void userEventTriggered(ChannelHandlerContext&, Message event) override {
      record.isDisturbed |= event.is<Http2Frame>();
    }
    void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
      game.expect(cause.is<Http2Exception>() || cause.is<IOException>(), "a stream gets no stray " + cause.toString());
      record.isDisturbed = true;
      if (cause.is<Http2Exception>()) ctx.fireExceptionCaught(cause);
    }
    void channelInactive(ChannelHandlerContext&) override {
      game.expect(!std::exchange(record.isInactive, true), "a stream closes once");
    }

    void readField(std::string_view name, std::string_view value) {
      game.expect(value.find_first_of("\r\n") == value.npos && name.find_first_of("A:", 1) == name.npos &&
                      !name.empty() && name != "A" && !Http2Headers::isConnectionSpecific(name, value),
                  "a header that is read is safe to pass on over HTTP/1");
      // Only the first block of a request surely has the length of the body.
      if (name == "content-length" && !game.isClient_ && !hasRead) record.lengthRead = std::stoul(std::string(value));
    }
    void readBody(const ByteBuf& bytes) {
      const size_t size = bytes.readableBytes();
      game.expectOfTamePeer(bytes.readableView() == bodyPart(record.bytesRead, size), "a body is read as it was sent");
      record.bytesRead += size;
      game.expectOfTamePeer(record.bytesRead <= record.lengthRead.value_or(SIZE_MAX), "no body passes its length");
    }
    void readEnd() {
      record.endRead = true;
      game.expectOfTamePeer(record.peerEnd && record.bytesRead == record.bytesSent, "the end follows the whole body");
      game.expectOfTamePeer(record.bytesRead == record.lengthRead.value_or(record.bytesRead), "a body has its length");
    }

    Http2Game& game;
    StreamRecord& record;
    bool hasRead = false;
  };

  static int32_t numberOf(char byte) { return static_cast<uint8_t>(byte - '0'); }
  // The last record stands for the streams that only raw bytes can open.
  StreamRecord& recordOf(int32_t id) { return records_[id % 2 == 1 && id < 16 ? id / 2 : 8]; }

  // A handler must not throw, so the first broken rule waits for settle().
  void expect(bool holds, const std::string& rule) {
    if (!holds && brokenRule_.empty()) brokenRule_ = rule;
  }
  void expectOfTamePeer(bool holds, const std::string& rule) { expect(holds || isWild_, rule); }

  void adopt(Http2StreamChannel& stream, StreamRecord& record) {
    if (&record == &records_.back()) return void(stream.close());
    expect(!record.channel, "an id has one stream");
    record.channel = stream;
    stream.config().setAutoRead(!isManual_);
    if (hasObjects_) stream.pipeline().addLast(make<Http2StreamFrameToHttpObjectCodec>(!isClient_));
    stream.pipeline().addLast(make<Application>(*this, record));
  }

  bool peerMoves(char move, int32_t index, int32_t argument) {
    StreamRecord& record = records_[index];
    const int32_t id = 2 * index + 1;
    const uint8_t end = argument % 2;
    if (move == 'H') {
      const bool isInterim = isClient_ && !record.peerHead && argument / 64 == 1;
      std::string block = isClient_ ? field(":status", isInterim ? "103" : "200") : "\x83\x86\x84\x01\x01h";
      if (std::exchange(record.peerHead, !isInterim)) block.clear();
      if (argument / 2 % 32 < 16) block += field(kFields[argument / 2 % 16].first, kFields[argument / 2 % 16].second);
      const size_t cut = argument >= 128 ? block.size() / 2 : block.size();
      unsent_ +=
          test::frame(test::kHeaders, end | (cut == block.size() ? test::kEndHeaders : 0), id, block.substr(0, cut));
      if (cut < block.size()) unsent_ += test::frame(test::kContinuation, test::kEndHeaders, id, block.substr(cut));
      record.peerEnd |= end;
    } else if (move == 'D') {
      const size_t size = argument >= 250 ? 16'000 : argument / 2 % 16;
      const std::string body = bodyPart(record.bytesSent, size);
      const bool pads = argument / 32 == 1;
      unsent_ += test::frame(test::kData, end | (pads ? test::kPadded : 0), id, pads ? "\1" + body + '\0' : body);
      if (!record.peerEnd) record.bytesSent += size;
      record.peerEnd |= end;
    } else if (move == 'R') {
      unsent_ += test::frame(test::kReset, 0, id, bigEndian(argument % 16));
    } else if (move == 'W') {
      const int64_t increment = argument == 255 ? INT32_MAX : argument;
      unsent_ += test::frame(test::kWindowUpdate, 0, id, bigEndian(increment));
      record.credit += increment;
    } else if (move == 'S') {
      unsent_ += test::frame(test::kSettings, 0, 0, bigEndian(4, 2) + bigEndian(argument));
      pendingWindows_.push_back(argument);
    } else if (move == 'G') {
      unsent_ += test::frame(test::kGoAway, 0, 0, bigEndian(isClient_ ? id : 0) + bigEndian(argument % 4));
    } else if (move == 'P') {
      unsent_ += test::frame(test::kPing, end, 0, "draining");
    } else if (move == 'X') {
      unsent_ += bigEndian(argument, 1) + std::string(index, '\0');
      isWild_ = true;
    } else {
      return false;
    }
    return true;
  }

  void applicationMoves(std::string_view move) {
    const int32_t argument = numberOf(move[2]);
    if (move[0] == '!') defersNext_ = true;
    if (move[0] == 'g')
      channel_.pipeline().writeAndFlush(make<Http2GoAwayFrame>(static_cast<Http2Error>(argument % 2))).cause();
    if (move[0] == 'q') channel_.channel().drain();
    if (move[0] == 'z') channel_.pipeline().close();
    if (move[0] == 't') channel_.advanceTimeBy(std::chrono::seconds(argument));
    if (move[0] == 'b') holdBytes(argument % 2 == 1);
    // A client's streams get their ids in the order of their headers.
    if (move[0] == 'h' && isClient_ && numberOf(move[1]) % 8 == opened_ && channel_.isOpen()) {
      StreamRecord& record = records_[opened_++];
      const auto init = [&](Http2StreamChannel& stream) { adopt(stream, record); };
      Http2StreamChannelBootstrap(channel_.channel()).handler(init).open().cause();
    }
    StreamRecord& record = records_[numberOf(move[1]) % 8];
    if (!record.channel) return;
    Channel& stream = *record.channel;
    const auto error = static_cast<Http2Error>(argument % 16);
    if (move[0] == 'h' || move[0] == 'd')
      write(record, move[0] == 'h' ? headersFor(record, argument) : dataFor(record, argument));
    if (move[0] == 'r') write(record, make<Http2ResetFrame>(error));
    if (move[0] == 'f' || move[0] == 'h' || move[0] == 'r' || (move[0] == 'd' && argument / 32 != 1)) stream.flush();
    if (move[0] == 'c') stream.close();
    if (move[0] == 'a') stream.config().setAutoRead(argument % 2 == 1);
    if (move[0] == 'n') stream.read();
    if (move[0] == 'p') record.pause = argument % 2 == 1 ? stream.pauseReading() : ReadPause();
    if (move[0] == 'e') stream.pipeline().fireExceptionCaught(Http2Exception(error, "on purpose"));
    record.isDisturbed |= move[0] == 'r' || move[0] == 'c';
  }

  Message headersFor(StreamRecord& record, int32_t argument) const {
    const bool ends = argument % 2 == 1, isInterim = !isClient_ && argument / 2 == 1;
    if (record.ownHead) return make<Http2HeadersFrame>(Http2Headers().add("sum", "1"), true);
    record.ownHead = !isInterim;
    if (!hasObjects_) {
      const Http2Headers request = Http2Headers().method("PUT").scheme("http").authority("h").path("/");
      return make<Http2HeadersFrame>(isClient_ ? request : Http2Headers().status(isInterim ? "103" : "200"),
                                     ends && !isInterim);
    }
    const HttpResponseStatus status = HttpResponseStatus::valueOf(isInterim ? 103 : 200);
    if (isClient_ && ends) return make<DefaultFullHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPut, "http://h/");
    if (isClient_) return make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPut, "http://h/");
    if (ends || isInterim) return make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status);
    return make<DefaultHttpResponse>(HttpVersion::kHttp11, status);
  }

  Message dataFor(StreamRecord& record, int32_t argument) const {
    const size_t size = argument >= 250 ? 40'000 : argument / 2 % 16;
    ByteBuf body = Unpooled::copiedBuffer(bodyPart(record.bytesWritten, size));
    record.bytesWritten += size;
    if (!hasObjects_) return make<Http2DataFrame>(std::move(body), argument % 2 == 1);
    if (argument % 2 == 1) return make<DefaultLastHttpContent>(std::move(body));
    return make<DefaultHttpContent>(std::move(body));
  }

  static void write(StreamRecord& record, Message msg) {
    const size_t end =
        msg.is<ByteBufHolder>() && msg.as<ByteBufHolder>()->content().isReadable() ? record.bytesWritten : 0;
    const ChannelFuture future = record.channel->write(std::move(msg));
    future.addListener([&record](const ChannelFuture& done) { record.isDisturbed |= !done.isSuccess(); });
    record.writes.emplace_back(future, end);
  }

  void holdBytes(bool holds) {
    holdsBytes_ = holds;
    if (!holds && channel_.isOpen()) channel_.flushOutbound();
  }

  void deliver() {
    const std::string bytes = std::exchange(unsent_, {});
    for (const std::string_view piece : bytes.size() < 1000 ? input_.cut(bytes) : Pieces{bytes}) {
      if (channel_.isOpen()) channel_.writeInbound(Unpooled::copiedBuffer(piece));
    }
    settle();
  }

  void settle() {
    channel_.runScheduledPendingTasks();
    channel_.runPendingTasks();
    while (const std::optional<ByteBuf> bytes = channel_.readOutbound<ByteBuf>()) {
      for (const test::RawFrame& frame : reader_.read(bytes->readableView())) checkSent(frame);
    }
    require(brokenRule_.empty(), brokenRule_);
    for (const StreamRecord& record : records_) {
      for (const auto& [future, end] : record.writes) {
        require(!future.isSuccess() || end <= record.bytesOnWire, "a write succeeds only when its bytes have gone");
      }
    }
  }

  void checkSent(const test::RawFrame& frame) {
    if (frame.type == test::kGoAway) {
      require(frame.numberAt(0) <= std::exchange(lastServed_, frame.numberAt(0)), "a GOAWAY takes no promise back");
    } else if (frame.type == test::kSettings && frame.flags == test::kAck && acknowledged_ < pendingWindows_.size()) {
      initialWindow_ = pendingWindows_[acknowledged_++];
    }
    StreamRecord& record = recordOf(frame.stream);
    if (&record == &records_.back()) return;
    record.resetOnWire |= frame.type == test::kReset;
    if (frame.type != test::kHeaders && frame.type != test::kData) return;
    require(!record.endOnWire && !record.resetOnWire, "nothing is sent after a stream's end or reset");
    require(std::exchange(record.isOnWire, true) || frame.type == test::kHeaders, "a stream starts with headers");
    record.endOnWire = (frame.flags & test::kEndStream) != 0;
    if (frame.type == test::kHeaders || frame.payload.empty()) return;
    require(frame.payload == bodyPart(record.bytesOnWire, frame.payload.size()), "a body is sent as it was written");
    record.bytesOnWire += frame.payload.size();
    require(isWild_ || std::cmp_less_equal(record.bytesOnWire, initialWindow_ + record.credit), "data fits its window");
  }

  // Once nothing holds a stream up, all of its input must be read, and all of its writes must end.
  void checkNothingIsStuck() {
    deferred_ = {};
    holdBytes(false);
    for (StreamRecord& record : records_) {
      record.pause.release();
      if (record.channel) record.channel->flush().config().setAutoRead(true);
    }
    pendingWindows_.push_back(1 << 30);
    unsent_ = test::frame(test::kSettings, 0, 0, bigEndian(4, 2) + bigEndian(1 << 30)) +
              test::frame(test::kWindowUpdate, 0, 0, bigEndian(1 << 30));
    deliver();
    if (isWild_ || !channel_.isOpen()) return;
    for (const StreamRecord& record : records_) {
      for (const auto& [future, end] : record.writes) require(future.isDone(), "no write is stuck");
      if (!record.channel || record.isDisturbed) continue;
      require(record.bytesRead == record.bytesSent && record.endRead == record.peerEnd, "no input is stuck or lost");
      require(record.isInactive == (record.endRead && record.endOnWire), "a stream closes when both sides have ended");
    }
  }

  const bool isClient_, hasObjects_, isManual_;
  Input input_{""};
  std::array<StreamRecord, 9> records_;
  test::RawFrameReader reader_;
  std::string unsent_;
  std::string brokenRule_;
  std::string_view deferred_;
  std::vector<int64_t> pendingWindows_ = {65'535};
  size_t acknowledged_ = 0;
  int64_t initialWindow_ = 65'535;
  int64_t lastServed_ = INT32_MAX;
  int32_t opened_ = 0;
  bool defersNext_ = false;
  bool holdsBytes_ = false;
  bool isWild_ = false;  // Whether the peer has sent bytes whose meaning the records do not know.
  EmbeddedChannel channel_{false, false};
};

}  // namespace

void fuzzHttp2(Input input) { Http2Game(input).play(); }

}  // namespace netty::fuzz
