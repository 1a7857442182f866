// The readers of HTTP/3's streams. The first setting chooses the side and the kind of stream, and the second the limit.
// What is read must not depend on how the input is cut, and headers must come back unchanged from the encoder.
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http3/http3_exception.h"
#include "netty_cpp/handler/codec/http3/internal/http3_readers.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

void requireReturns(internal::Http3Qpack& qpack, const Http3Headers& headers, bool isServer) {
  ByteBuf frame = qpack.encode(headers, ByteBufAllocator::defaultAllocator());
  internal::Http3FrameCursor cursor;
  require(cursor.findFrame(frame) && cursor.bytesLeft() == frame.readableBytes(), "the encoder gives one frame");
  internal::Http2BlockCheck check({}, isServer, true);
  // nghttp3 limits the length of an encoded name, which may differ from that in the input.
  const std::optional<Http3Headers> again = qpack.decode(frame.readableView(), INT64_MAX, check);
  if (again) requireSame(headers.toString(), again->toString(), "headers come back unchanged");
}

std::string transcriptOf(const Pieces& pieces, bool isControl, const internal::Http3MessageRules& rules) {
  internal::Http3Qpack qpack;
  internal::Http3MessageReader message(rules, qpack);
  internal::Http3ControlReader control(rules.isServer);
  std::string text, body;
  ByteBuf unread = Unpooled::buffer();
  try {
    for (const std::string_view piece : pieces) {
      unread.writeBytes(piece);
      for (bool hadHead = message.hasHead(); Message frame = isControl ? control.read(unread) : message.read(unread);) {
        if (const auto* data = frame.as<Http3DataFrame>()) body += data->content().readableView();
        if (const auto* goAway = frame.as<Http3GoAwayFrame>()) text += std::to_string(goAway->id()) + "\n";
        if (const auto* block = frame.as<Http3HeadersFrame>()) {
          require(internal::Http3Qpack::sizeOf(block->headers()) <= rules.maxFieldSectionSize,
                  "headers keep their limit");
          if (!std::exchange(hadHead, message.hasHead())) requireReturns(qpack, block->headers(), rules.isServer);
          text += block->headers().toString() + "\n";
        }
      }
      require(
          unread.readableBytes() <= std::max(rules.maxFieldSectionSize, internal::Http3ControlReader::kLongestFrame),
          "no more than one limited frame waits");
    }
    if (!isControl) message.finish(unread.isReadable());
  } catch (const Http3Exception& error) {
    // How much of a body has been passed on before its fault depends on the cuts.
    return text + error.what();
  }
  return text + body;
}

}  // namespace

void fuzzHttp3(Input input) {
  const int32_t kind = input.pick(4);
  const internal::Http3MessageRules rules{kind % 2 == 0, true, input.limit(8192)};
  const std::string whole = transcriptOf({input.payload()}, kind >= 2, rules);
  requireSame(whole, transcriptOf(input.pieces(), kind >= 2, rules), "the cuts do not matter");
  requireSame(whole, transcriptOf(singleBytes(input.payload()), kind >= 2, rules), "single bytes give the same");
}

}  // namespace netty::fuzz
