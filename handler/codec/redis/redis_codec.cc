// RESP2 on the wire, in both directions.
#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/redis/redis_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_encoder.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

using Type = RedisMessageType;

constexpr std::string_view kCrLf = "\r\n";
constexpr int32_t kLongestNumber = 20;  // That of INT64_MIN.

Type typeOpenedBy(char first) {
  return std::string_view("+-:$*").find(first) != std::string_view::npos ? Type{first} : Type::kInlineCommand;
}

int64_t parseNumber(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    throw RedisCodecException("a length or an integer is not a number of 64 bits");
  return number;
}

// Gathers what is short into one buffer, and passes long content on as it is.
class RespWriter {
 public:
  RespWriter(ByteBufAllocator& alloc, MessageList& out) : alloc_(alloc), out_(out) {}

  void write(const RedisMessage& msg) {
    if (const auto* piece = msg.as<BulkStringRedisContent>()) {
      const auto* whole = msg.as<FullBulkStringRedisMessage>();
      if (whole != nullptr && whole->isNull()) return number(Type::kBulkString, -1);
      if (whole != nullptr) number(Type::kBulkString, whole->content().readableBytes());
      content(piece->content());
      if (msg.is<LastBulkStringRedisContent>()) buffer().writeBytes(kCrLf);
    } else if (const auto* text = msg.as<AbstractStringRedisMessage>()) {
      line(typeOf(*text), text->content());
    } else if (const auto* integer = msg.as<IntegerRedisMessage>()) {
      number(Type::kInteger, integer->value());
    } else if (const auto* array = msg.as<ArrayRedisMessage>()) {
      number(Type::kArrayHeader, array->isNull() ? -1 : std::ssize(array->children()));
      for (const Ref<RedisMessage>& child : array->children()) {
        if (!child) throw NullPointerException("an element of an array is a null Ref");
        write(*child);
      }
    } else if (const auto* header = msg.as<ArrayHeaderRedisMessage>()) {
      number(Type::kArrayHeader, header->length());
    } else {
      number(Type::kBulkString, msg.cast<BulkStringHeaderRedisMessage>().bulkStringLength());
    }
  }

  void finish() {
    if (short_.isValid()) out_.add(std::exchange(short_, {}));
  }

 private:
  // Copying this much costs less than two more writes do.
  static constexpr int32_t kMaxCopied = 1024;

  static Type typeOf(const AbstractStringRedisMessage& text) {
    if (text.is<SimpleStringRedisMessage>()) return Type::kSimpleString;
    if (text.is<ErrorRedisMessage>()) return Type::kError;
    const std::string& command = text.cast<InlineCommandRedisMessage>().content();
    if (!command.empty() && typeOpenedBy(command.front()) != Type::kInlineCommand)
      throw RedisCodecException("an inline command must not open with one of +-:$*");
    return Type::kInlineCommand;
  }

  ByteBuf& buffer() {
    if (!short_.isValid()) short_ = alloc_.buffer();
    return short_;
  }

  void line(Type type, std::string_view text) {
    if (text.find_first_of(kCrLf) != text.npos)
      throw RedisCodecException("a line must not hold CR or LF; send such text as a bulk string");
    if (type != Type::kInlineCommand) buffer().writeByte(static_cast<char>(type));
    buffer().writeBytes(text).writeBytes(kCrLf);
  }

  void number(Type type, int64_t value) {
    char digits[kLongestNumber];
    line(type, {digits, std::to_chars(digits, digits + kLongestNumber, value).ptr});
  }

  void content(const ByteBuf& bytes) {
    if (bytes.readableBytes() <= kMaxCopied) return void(buffer().writeBytes(bytes.readableSpan()));
    finish();
    out_.add(bytes.slice());
  }

  ByteBufAllocator& alloc_;
  MessageList& out_;
  ByteBuf short_;
};

}  // namespace

void RedisEncoder::encode(ChannelHandlerContext& ctx, RedisMessage& msg, MessageList& out) {
  MessageList parts;  // What is in `out` would be written even after an exception.
  RespWriter writer(ctx.alloc(), parts);
  writer.write(msg);
  writer.finish();
  while (!parts.isEmpty()) out.add(parts.poll());
}

RedisDecoder::RedisDecoder(int32_t maxInlineMessageLength, bool decodeInlineCommands)
    : maxInlineMessageLength_(
          internal::checkInRange(1, kMaxBulkStringLength, maxInlineMessageLength, "maxInlineMessageLength")),
      decodeInlineCommands_(decodeInlineCommands) {
  setMaxBufferedBytes(std::max(maxInlineMessageLength + 2, kDefaultMaxBufferedBytes));  // With the type and the CR.
}

void RedisDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) {
  if (state_ == State::kFailed) return void(in.skipBytes(in.readableBytes()));
  try {
    state_ == State::kLine ? decodeLine(in, out) : decodeBulkString(in, out);
  } catch (...) {
    state_ = State::kFailed;
    in.skipBytes(in.readableBytes());
    throw;
  }
}

void RedisDecoder::decodeLine(ByteBuf& in, MessageList& out) {
  const Type type = typeOpenedBy(in.readableView().front());
  if (type == Type::kInlineCommand && !decodeInlineCommands_) {
    throw RedisCodecException(fmt::format("no RESP2 message opens with the byte 0x{:02x}, and inline commands are off",
                                          in.getUnsignedByte(in.readerIndex())));
  }
  const std::optional<std::string_view> line = readLine(in, type);
  if (!line) return;
  switch (type) {
    case Type::kInlineCommand:
      return out.add(make<InlineCommandRedisMessage>(std::string(*line)));
    case Type::kSimpleString:
      return out.add(make<SimpleStringRedisMessage>(std::string(*line)));
    case Type::kError:
      return out.add(make<ErrorRedisMessage>(std::string(*line)));
    case Type::kInteger:
      return out.add(make<IntegerRedisMessage>(parseNumber(*line)));
    case Type::kArrayHeader:
      return out.add(make<ArrayHeaderRedisMessage>(parseNumber(*line)));
    case Type::kBulkString:
      return beginBulkString(parseNumber(*line), out);
  }
}

// Consumes a line, and gives its text as a view of `in`. It gives nothing until the whole line has arrived.
std::optional<std::string_view> RedisDecoder::readLine(ByteBuf& in, Type type) {
  const bool isNumber = type == Type::kInteger || type == Type::kArrayHeader || type == Type::kBulkString;
  const size_t limit = isNumber ? kLongestNumber : maxInlineMessageLength_;
  const size_t start = type == Type::kInlineCommand ? 0 : 1;
  std::string_view line = in.readableView().substr(start, limit + kCrLf.size());
  const size_t end = line.find('\n', searched_);
  line = line.substr(0, end);
  searched_ = end == line.npos ? static_cast<int32_t>(line.size()) : 0;
  const bool hasCr = line.ends_with('\r');
  line.remove_suffix(hasCr);
  if (line.size() > limit) {
    throw RedisCodecException(fmt::format("a {} is over the limit of {} bytes", isNumber ? "number" : "line", limit));
  }
  if (end == line.npos) return std::nullopt;
  if (!hasCr && type != Type::kInlineCommand) throw RedisCodecException("a line ends in LF without CR");
  in.skipBytes(static_cast<int32_t>(start + end + 1));
  return line;
}

void RedisDecoder::beginBulkString(int64_t length, MessageList& out) {
  if (length == -1) return out.add(FullBulkStringRedisMessage::nullInstance());
  if (length < 0 || length > kMaxBulkStringLength)
    throw RedisCodecException(
        fmt::format("a bulk string must have 0 to {} bytes, not {}", kMaxBulkStringLength, length));
  bulkBytesLeft_ = static_cast<int32_t>(length);
  state_ = length == 0 ? State::kEmptyBulkString : State::kBulkString;
  if (length > 0) out.add(make<BulkStringHeaderRedisMessage>(bulkBytesLeft_));
}

void RedisDecoder::decodeBulkString(ByteBuf& in, MessageList& out) {
  if (in.readableBytes() < bulkBytesLeft_ + std::ssize(kCrLf)) {
    const int32_t size = std::min(bulkBytesLeft_, in.readableBytes());
    bulkBytesLeft_ -= size;
    if (size > 0) out.add(make<DefaultBulkStringRedisContent>(in.readSlice(size)));
    return;
  }
  if (!in.readableView().substr(bulkBytesLeft_).starts_with(kCrLf))
    throw RedisCodecException("a bulk string is not followed by CRLF");
  if (std::exchange(state_, State::kLine) == State::kEmptyBulkString) {
    out.add(FullBulkStringRedisMessage::emptyInstance());
  } else {
    out.add(make<DefaultLastBulkStringRedisContent>(in.readSlice(bulkBytesLeft_)));
  }
  in.skipBytes(kCrLf.size());
}

}  // namespace netty
