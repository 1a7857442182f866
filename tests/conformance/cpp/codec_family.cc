// The handlers of scenarios/codec.txt.

#include "netty_cpp/tests/conformance/cpp/codec_family.h"

#include <map>

#include "netty_cpp/handler/codec/base64/base64_decoder.h"
#include "netty_cpp/handler/codec/base64/base64_encoder.h"
#include "netty_cpp/handler/codec/byte_to_message_codec.h"
#include "netty_cpp/handler/codec/delimiter_based_frame_decoder.h"
#include "netty_cpp/handler/codec/fixed_length_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/message_to_message_codec.h"
#include "netty_cpp/handler/codec/protobuf_varint32_frame_decoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_length_field_prepender.h"
#include "netty_cpp/handler/codec/replaying_decoder.h"
#include "netty_cpp/handler/codec/string_decoder.h"
#include "netty_cpp/handler/codec/string_encoder.h"
#include "netty_cpp/handler/flow/flow_control_handler.h"
#include "netty_cpp/handler/flush/flush_consolidation_handler.h"
#include "netty_cpp/tests/conformance/cpp/embedded_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/transport/combined_channel_duplex_handler.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

class Pairs final : public ByteToMessageDecoder {
 public:
  explicit Pairs(bool single) { setSingleDecode(single); }

 private:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override {
    const int32_t first = in.getUnsignedByte(in.readerIndex());
    if (first == '?') {
      out.add(0);
    } else if (first >= 'a') {
      if (in.readableBytes() >= 2) out.add(in.readRetainedSlice(2));
    } else {
      in.skipBytes(1);
      if (first == 'R') ctx.pipeline().remove(this);
      if (first != '_') out.add(first);
      if (first == '!') throw IllegalStateException("scripted");
    }
  }
  void decodeLast(ChannelHandlerContext&, ByteBuf& in, MessageList& out) override { out.add(in.readableBytes()); }
};

class Shorts final : public ByteToMessageCodec<int32_t> {
  void decode(ChannelHandlerContext&, ByteBuf& in, MessageList& out) override {
    if (in.readableBytes() >= 2) out.add(int32_t{in.readShort()});
  }
  void encode(ChannelHandlerContext&, int32_t& msg, ByteBuf& out) override {
    if (msg < 0) throw IllegalArgumentException("scripted");
    if (msg > 0) out.writeShort(msg);
  }
};

class Letters final : public MessageToMessageCodec<std::string, std::string> {
  void decode(ChannelHandlerContext&, std::string& msg, MessageList& out) override {
    for (const unsigned char letter : msg) {
      if (letter == '!') throw IllegalStateException("scripted");
      out.add(int32_t{letter});
    }
  }
  void encode(ChannelHandlerContext& ctx, std::string& msg, MessageList& out) override { decode(ctx, msg, out); }
};

class Replaying final : public ReplayingDecoder<bool> {
  void decode(ChannelHandlerContext&, ReplayingByteBuf& in, MessageList& out) override {
    if (!state()) {
      if (in.getByte(in.readerIndex()) == '?') return;
      const int32_t name = in.bytesBefore('=');
      length_ = in.skipBytes(name + 1).readUnsignedShort();
      trace(fmt::format("header {} {}", name, length_));
      checkpoint(true);
    }
    out.add(in.readRetainedSlice(length_));
    checkpoint(false);
  }

  int32_t length_ = 0;
};

std::endian byteOrderNamed(const std::string& word) {
  return word == "little" ? std::endian::little : std::endian::big;
}

Charset codecCharset(const std::string& word) {
  static const std::map<std::string, Charset> kByName = {
      {"UTF-8", Charset::kUtf8}, {"ISO-8859-1", Charset::kIso88591}, {"UTF-16LE", Charset::kUtf16Le}};
  return lookUp(kByName, word);
}

Base64Dialect dialectNamed(const std::string& word) {
  static const std::map<std::string, Base64Dialect> kByName = {{"STANDARD", Base64Dialect::kStandard},
                                                               {"URL_SAFE", Base64Dialect::kUrlSafe},
                                                               {"ORDERED", Base64Dialect::kOrdered}};
  return lookUp(kByName, word);
}

class CodecFamily final : public EmbeddedScript {
  Ref<ChannelHandler> makeHandler(const Step& words) override { return makeCodec(words); }
};

const bool kCodecRegistered = registerFamily<CodecFamily>("codec");

}  // namespace

Ref<ChannelHandler> makeCodec(const Step& step) {
  const std::string& kind = step[0];
  if (kind == "fixed") return make<FixedLengthFrameDecoder>(step.integer(1));
  if (kind == "line") return make<LineBasedFrameDecoder>(step.integer(1), step.flag(2), step.flag(3));
  if (kind == "delimiter") {
    std::vector<std::string> delimiters;
    for (size_t i = 4; i < step.size(); ++i) delimiters.push_back(unescapeBytes(step[i]));
    return make<DelimiterBasedFrameDecoder>(step.integer(1), step.flag(2), step.flag(3), delimiters);
  }
  if (kind == "length") {
    return make<LengthFieldBasedFrameDecoder>(byteOrderNamed(step[1]), step.integer(2), step.integer(3),
                                              step.integer(4), step.integer(5), step.integer(6), step.flag(7));
  }
  if (kind == "prepender") {
    return make<LengthFieldPrepender>(byteOrderNamed(step[1]), step.integer(2), step.integer(3), step.flag(4));
  }
  if (kind == "varint") return make<ProtobufVarint32FrameDecoder>();
  if (kind == "varintPrepender") return make<ProtobufVarint32LengthFieldPrepender>();
  if (kind == "stringDecoder") return make<StringDecoder>(codecCharset(step[1]));
  if (kind == "stringEncoder") return make<StringEncoder>(codecCharset(step[1]));
  if (kind == "base64Decoder") return make<Base64Decoder>(dialectNamed(step[1]));
  if (kind == "base64Encoder") return make<Base64Encoder>(step.flag(1), dialectNamed(step[2]));
  if (kind == "combined") {
    return make<CombinedChannelDuplexHandler<FixedLengthFrameDecoder, LengthFieldPrepender>>(
        make<FixedLengthFrameDecoder>(2), make<LengthFieldPrepender>(1));
  }
  if (kind == "flow" || kind == "flow2") return make<FlowControlHandler>();
  if (kind == "consolidate") return make<FlushConsolidationHandler>(step.integer(1), step.flag(2));
  if (kind == "pairs") return make<Pairs>(step.flag(1));
  if (kind == "shorts") return make<Shorts>();
  if (kind == "letters") return make<Letters>();
  if (kind == "replaying") return make<Replaying>();
  throw BadStep{"unknown handler " + kind};
}

}  // namespace netty::conformance
