// The server's side of RESP2, the protocol of Redis: commands come in, and replies go out.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/message_to_byte_encoder.h"
#include "netty_cpp/netty.h"

namespace resp {

constexpr int32_t kMaxInlineBytes = 64 << 10;  // With the line's end.
constexpr int32_t kMaxArguments = 10'000;      // With the command's name.
constexpr int32_t kMaxCommandBytes = 8 << 20;  // All of a command's arguments together.

// The name and then the arguments, so never empty.
using Command = std::vector<std::string>;

struct Reply {
  enum Type : char { kStatus = '+', kError = '-', kInteger = ':', kBulk = '$', kNull = '_' };

  Type type;
  std::string text = {};
};

// As strict as Redis: no blanks, plus sign or leading zeros.
inline std::optional<int64_t> parseInteger(std::string_view text) {
  int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text ? std::optional(number) : std::nullopt;
}

// Makes a Command of each array of bulk strings, and of each line of words, in which quotes mean nothing. Bad input
// gives one CorruptedFrameException, and whatever follows it is dropped.
class CommandDecoder : public netty::ByteToMessageDecoder {
  enum class State { kStart, kLength, kArgument, kFailed };

  static constexpr int32_t kMaxHeaderBytes = 32;

  // Takes one step. It is called again for as long as it consumes input, and what it has consumed is never read twice.
  void decode(netty::ChannelHandlerContext&, netty::ByteBuf& in, netty::MessageList& out) override {
    switch (state_) {
      case State::kStart:
        return in.readableView().starts_with('*') ? readCount(in) : readInline(in, out);
      case State::kLength:
        return readLength(in);
      case State::kArgument:
        return readArgument(in, out);
      case State::kFailed:
        in.skipBytes(in.readableBytes());
    }
  }

  void readInline(netty::ByteBuf& in, netty::MessageList& out) {
    const auto line = readLine(in, kMaxInlineBytes, "too big inline request");
    if (!line) return;
    Command command = absl::StrSplit(std::string(*line), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (std::ssize(command) > kMaxArguments) fail("too many arguments");
    if (!command.empty()) out.add(std::move(command));
  }

  // *COUNT\r\n
  void readCount(netty::ByteBuf& in) {
    const auto line = readLine(in, kMaxHeaderBytes, "too big mbulk count string");
    if (!line) return;
    const auto count = numberIn(*line);
    if (!count || *count > kMaxArguments) fail("invalid multibulk length");
    if (*count <= 0) return;  // Redis skips these too.
    count_ = *count;
    bytesLeft_ = kMaxCommandBytes;
    state_ = State::kLength;
  }

  // $LENGTH\r\n
  void readLength(netty::ByteBuf& in) {
    if (const char first = in.readableView().front(); first != '$') fail(fmt::format("expected '$', got '{}'", first));
    const auto line = readLine(in, kMaxHeaderBytes, "too big bulk count string");
    if (!line) return;
    const auto length = numberIn(*line);
    if (!length || *length < 0 || *length > bytesLeft_) fail("invalid bulk length");
    length_ = static_cast<int32_t>(*length);
    bytesLeft_ -= length_;
    state_ = State::kArgument;
  }

  // BYTES\r\n
  void readArgument(netty::ByteBuf& in, netty::MessageList& out) {
    if (in.readableBytes() < length_ + 2) return;
    if (in.readableView().substr(length_, 2) != "\r\n") fail("expected CRLF after bulk data");
    command_.emplace_back(in.readableView().substr(0, length_));  // Not toString(), which would mend it into UTF-8.
    in.skipBytes(length_ + 2);
    state_ = std::ssize(command_) < count_ ? State::kLength : State::kStart;
    if (state_ == State::kStart) out.add(std::exchange(command_, {}));
  }

  // Gives what comes before the next line feed, as a view of `in`, or nothing until that has arrived.
  std::optional<std::string_view> readLine(netty::ByteBuf& in, size_t limit, std::string_view tooLong) {
    const std::string_view text = in.readableView().substr(0, limit);
    const size_t end = text.find('\n', searched_);
    if (end == std::string_view::npos) {
      if (text.size() == limit) fail(tooLong);
      searched_ = text.size();  // Starting over each time would make a trickled line cost quadratic time.
      return std::nullopt;
    }
    searched_ = 0;
    in.skipBytes(static_cast<int32_t>(end + 1));
    return text.substr(0, end);
  }

  static std::optional<int64_t> numberIn(std::string_view header) {
    return header.ends_with('\r') ? parseInteger(header.substr(1, header.size() - 2)) : std::nullopt;
  }

  [[noreturn]] void fail(std::string_view reason) {
    state_ = State::kFailed;
    throw netty::CorruptedFrameException(std::string(reason));
  }

  State state_ = State::kStart;
  Command command_;
  int64_t count_ = 0;
  int32_t length_ = 0;
  int32_t bytesLeft_ = 0;
  size_t searched_ = 0;
};

class ReplyEncoder : public netty::MessageToByteEncoder<Reply> {
  void encode(netty::ChannelHandlerContext&, Reply& reply, netty::ByteBuf& out) override {
    if (reply.type == Reply::kNull) {
      out.writeBytes("$-1");
    } else if (reply.type == Reply::kBulk) {
      out.writeBytes(fmt::format("${}\r\n", reply.text.size())).writeBytes(reply.text);
    } else {
      // An error may quote the peer, whose text must not end the line, or cut it short for a client in C.
      std::ranges::replace_if(reply.text, [](char c) { return c == '\r' || c == '\n' || c == '\0'; }, ' ');
      out.writeByte(reply.type).writeBytes(reply.text);
    }
    out.writeBytes("\r\n");
  }
};

}  // namespace resp
