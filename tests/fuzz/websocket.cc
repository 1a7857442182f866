// WebSocket's parsers. The first setting says what the payload is: frames, a message to compress, a compressed message,
// or text for the UTF-8 checker and the parsers of the handshake.
#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/websocket/internal/deflate_codec.h"
#include "netty_cpp/handler/codec/websocket/utf8_frame_validator.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_decoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket13_frame_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket_uri.h"
#include "netty_cpp/tests/fuzz/playback.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

using internal::DeflateTerms;
using internal::FrameDeflater;
using internal::FrameInflater;

constexpr int32_t kRoomy = 1 << 16;

std::string describeFrame(const WebSocketFrame& frame) {
  return std::to_string(static_cast<int>(frame.opcode())) + (frame.isFinalFragment() ? " final " : " more ") +
         std::to_string(frame.rsv()) + " " + std::string(frame.content().readableView());
}

Transcript describeFrames(Events& events, int32_t limit) {
  Transcript steps;
  for (Event& event : events) {
    const auto* frame = event.message.as<WebSocketFrame>();
    if (frame == nullptr) {
      require(!event.error || event.error.is<DecoderException>() || event.error.is<PrematureChannelClosureException>(),
              "bad input raises a DecoderException, or is reported as cut short");
      steps.push_back(event.error ? event.error.toString() : "close");
      continue;
    }
    const bool isWithinLimit = frame->content().readableBytes() <= (frame->isControl() ? 125 : limit);
    require(isWithinLimit, "a frame is within its limit");
    steps.push_back((event.kind == Event::Kind::kRead ? "read " : "wrote ") + describeFrame(*frame));
  }
  return steps;
}

void fuzzBareFrames(const Input& input, const WebSocketDecoderConfig& config) {
  const Setup decoder = adding<WebSocket13FrameDecoder>(config);
  const auto describe = [&](Events& events) { return describeFrames(events, config.maxFramePayloadLength); };
  Events events = playEveryWay(decoder, input, describe);
  std::erase_if(events, [](const Event& event) { return event.kind != Event::Kind::kRead; });
  const Transcript expected = describe(events);
  const std::string bytes = encodeAll(adding<WebSocket13FrameEncoder>(config.expectMaskedFrames), takeReads(events));
  Events again = play(decoder, {bytes});
  requireSameSteps(expected, describe(again), "encoded frames decode to what they were");
  if (!config.expectMaskedFrames && !config.allowMaskMismatch) {
    requireSame(input.payload().substr(0, bytes.size()), bytes, "an unmasked frame has only one form");
  }
}

// Settings: 1 for a client; whether either masking will do; reserved bits; the frame's limit; 1 for the handlers that
// follow the decoder, and their two limits.
void fuzzFrames(Input& input) {
  WebSocketDecoderConfig config;
  config.expectMaskedFrames = !input.flag();
  config.allowMaskMismatch = input.flag();
  config.allowExtensions = input.flag();
  config.maxFramePayloadLength = input.limit(kRoomy);
  if (!input.flag()) return fuzzBareFrames(input, config);

  const int32_t maxMessage = input.limit(kRoomy), maxInflated = input.limit(kRoomy);
  const DeflateTerms terms = {15, false, input.flag()};
  const auto setup = [&](ChannelPipeline& pipeline) {
    pipeline.addLast(make<WebSocket13FrameDecoder>(config), make<FrameInflater>(maxInflated, terms),
                     make<Utf8FrameValidator>(), make<WebSocketFrameAggregator>(maxMessage));
  };
  Events events = playEveryWay(setup, input, [&](Events& run) { return describeFrames(run, maxMessage); });
  for (Message& message : takeReads(events)) {
    const WebSocketFrame& frame = *message.as<WebSocketFrame>();
    require(frame.isFinalFragment() && (frame.rsv() & WebSocketFrame::kRsv1) == 0, "a message arrives whole and plain");
    require(frame.opcode() != WebSocketOpcode::kText ||
                CharsetUtil::isWellFormed(frame.content().readableView(), CharsetUtil::kUtf8),
            "text that arrives is UTF-8");
  }
}

// The same binary message twice, so that the second may refer to the first.
std::vector<Message> twiceInFragments(Pieces pieces, int32_t rsv) {
  if (pieces.empty()) pieces.emplace_back();
  std::vector<Message> frames;
  for (size_t i = 0; i < 2 * pieces.size(); ++i) {
    const size_t index = i % pieces.size();
    frames.emplace_back(WebSocketFrame::create(index == 0 ? WebSocketOpcode::kBinary : WebSocketOpcode::kContinuation,
                                               index + 1 == pieces.size(), index == 0 ? rsv : 0,
                                               Unpooled::copiedBuffer(pieces[index])));
  }
  return frames;
}

// Which fault zlib meets first depends on the fragments, so faults are not told apart.
Transcript inflateMessages(std::string_view frames, const DeflateTerms& terms, int32_t limit) {
  const auto setup = [&](ChannelPipeline& pipeline) {
    pipeline.addLast(make<WebSocket13FrameDecoder>(false, true, INT32_MAX), make<FrameInflater>(limit, terms),
                     make<WebSocketFrameAggregator>(INT32_MAX));
  };
  Events events = play(setup, {frames});
  Transcript steps = describeFrames(events, limit);
  std::erase_if(steps, [](const std::string& step) { return !step.starts_with("read "); });
  return steps;
}

// Settings: the window, no context takeover, the level.
void fuzzDeflating(Input& input) {
  const int32_t windowBits = 15 - input.pick(8);
  const bool afresh = input.flag();
  const DeflateTerms terms = {windowBits, afresh, afresh};
  const int32_t level = input.oneOf({6, 0, 1, 9});
  const auto sender = [&](ChannelPipeline& pipeline) {
    pipeline.addLast(make<WebSocket13FrameEncoder>(false), make<FrameDeflater>(level, terms));
  };
  requireSameSteps(Transcript(2, "read 2 final 0 " + std::string(input.payload())),
                   inflateMessages(encodeAll(sender, twiceInFragments(input.pieces(), 0)), terms, INT32_MAX),
                   "a compressed message inflates to what it was");
}

// Settings: the limit, no context takeover.
void fuzzInflating(Input& input) {
  const int32_t limit = input.limit(kRoomy);
  const DeflateTerms terms = {15, false, input.flag()};
  const auto inflate = [&](const Pieces& fragments) {
    const Setup encoder = adding<WebSocket13FrameEncoder>(false);
    return inflateMessages(encodeAll(encoder, twiceInFragments(fragments, WebSocketFrame::kRsv1)), terms, limit);
  };
  requireSameSteps(inflate({input.payload()}), inflate(input.pieces()), "a message inflates the same in fragments");
}

void checkUtf8(const Input& input) {
  for (const Pieces& pieces : {Pieces{input.payload()}, input.pieces(), singleBytes(input.payload())}) {
    internal::Utf8Checker checker;
    const bool accepted = std::ranges::all_of(pieces, [&](std::string_view piece) { return checker.accept(piece); });
    require((accepted && !checker.isInCharacter()) == CharsetUtil::isWellFormed(input.payload(), CharsetUtil::kUtf8),
            "the UTF-8 checker agrees with CharsetUtil");
  }
}

void checkExtensions(std::string_view header, const WebSocketCompressionConfig& config) {
  const auto fitsConfig = [&](const DeflateTerms& terms) {
    return terms.windowBits >= 8 && terms.windowBits <= config.maxWindowBits &&
           terms.noContextTakeover >= config.noContextTakeover &&
           terms.peerNoContextTakeover >= config.peerNoContextTakeover;
  };
  for (const WebSocketExtensionData& data : WebSocketExtensionUtil::extractExtensions(header)) {
    require(WebSocketExtensionData::tryParse(data.toString()) == data, "an extension is read as it is written");
    if (const auto accepted = internal::acceptDeflateOffer(data, config)) {
      require(fitsConfig(accepted->terms), "a server's terms fit its settings");
      const std::optional<DeflateTerms> client = internal::checkDeflateResponse(accepted->response, {});
      require(client && client->peerNoContextTakeover == accepted->terms.noContextTakeover &&
                  client->noContextTakeover == accepted->terms.peerNoContextTakeover,
              "a client reads the same terms in the response");
    }
    if (const auto terms = internal::checkDeflateResponse(data, config)) {
      require(fitsConfig(*terms), "a client's terms fit its settings");
    }
  }
  std::string quoted = "other; text=\"";
  for (const char c : header) quoted.append(c == '"' || c == '\\' ? "\\" : "") += c;
  for (const WebSocketExtensionData& data : WebSocketExtensionUtil::extractExtensions(quoted + '"')) {
    require(data.name() == "other", "a quoted string holds no offer");
  }
}

void checkWebSocketUri(std::string_view text) {
  const std::optional<WebSocketUri> uri = unlessRefused([&] { return WebSocketUri(text); });
  if (!uri) return;
  const WebSocketUri again(uri->toString());
  require(again.getHost() == uri->getHost() && again.getPort() == uri->getPort() && again.target() == uri->target() &&
              again.isSecure() == uri->isSecure(),
          "a URI reads back");
  // These throw for text that would break out of its place in the handshake.
  make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kGet, uri->target())
      ->headers()
      .add("host", uri->authority());
}

// Settings: the window and no context takeover, for this side and for the peer.
void fuzzTexts(Input& input) {
  checkExtensions(input.payload(), {6, 15 - input.pick(7), input.flag(), 15 - input.pick(7), input.flag()});
  checkWebSocketUri(input.payload());
  checkUtf8(input);
}

}  // namespace

void fuzzWebSocket(Input input) { input.oneOf({fuzzFrames, fuzzDeflating, fuzzInflating, fuzzTexts})(input); }

}  // namespace netty::fuzz
