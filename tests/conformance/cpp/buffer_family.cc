// Calls the methods that scenarios/buffer.txt names.

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <optional>
#include <variant>

#include "netty_cpp/buffer/byte_buf_util.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/tests/conformance/cpp/family.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

using Buffer = std::variant<ByteBuf, CompositeByteBuf>;
using Bytes = std::vector<uint8_t>;

const std::map<std::string, Charset> kCharsets = {{"UTF_8", Charset::kUtf8},          {"US_ASCII", Charset::kUsAscii},
                                                  {"ISO_8859_1", Charset::kIso88591}, {"UTF_16", Charset::kUtf16},
                                                  {"UTF_16BE", Charset::kUtf16Be},    {"UTF_16LE", Charset::kUtf16Le}};
const std::map<std::string, internal::ByteFinder> kFinders = {
    {"FIND_NUL", ByteProcessor::kFindNul},   {"FIND_NON_NUL", ByteProcessor::kFindNonNul},
    {"FIND_LF", ByteProcessor::kFindLf},     {"FIND_NON_CRLF", ByteProcessor::kFindNonCrlf},
    {"FIND_CRLF", ByteProcessor::kFindCrlf}, {"FIND_LINEAR_WHITESPACE", ByteProcessor::kFindLinearWhitespace}};

std::string describe(bool value) { return value ? "true" : "false"; }
std::string describe(std::integral auto value) { return std::to_string(int64_t{value}); }
std::string describe(float value) { return describe(std::bit_cast<int32_t>(value)); }
std::string describe(double value) { return describe(std::bit_cast<int64_t>(value)); }
std::string describe(ConstBytes bytes) { return "0x" + ByteBufUtil::hexDump(bytes); }
std::string describe(const AnyByteBuf auto& buffer) {
  if (!buffer.isValid()) return "released";
  Bytes start(std::min(buffer.capacity(), 256));
  buffer.getBytes(0, start);
  return fmt::format("r={} w={} cap={}/{} {}", buffer.readerIndex(), buffer.writerIndex(), buffer.capacity(),
                     buffer.maxCapacity(), describe(start));
}

// Runs `expression` if the step calls `name` with arguments of these kinds (see parse()). SHOW traces the result.
#define DO(name, kinds, ...) \
  if (signature_ == #name " " kinds) return static_cast<void>(__VA_ARGS__)
#define SHOW(name, kinds, ...) DO(name, kinds, give(self.name(__VA_ARGS__)))
#define CHAIN(name, kinds, ...) DO(name, kinds, self.name(__VA_ARGS__))
#define READERS(Name)         \
  SHOW(get##Name, "i", i(0)); \
  SHOW(read##Name, "")
#define ACCESSORS(Name, Type, kind)                                 \
  READERS(Name);                                                    \
  CHAIN(set##Name, "i" kind, i(0), static_cast<Type>(numbers_[1])); \
  CHAIN(write##Name, kind, static_cast<Type>(numbers_[0]))
#define BOTH_ORDERS(Name, Type) \
  ACCESSORS(Name, Type, "i");   \
  ACCESSORS(Name##LE, Type, "i")

class BufferFamily final : public Family {
 public:
  void run(const Step& step) override {
    const bool assigns = step.size() > 2 && step[1] == "=";
    resultName_ = assigns ? step[0] : "";
    attempt([&] { call(step.slice(assigns ? 2 : 0)); });
    for (const auto& [name, buffer] : buffers_) {
      const std::string state = std::visit([](const auto& each) { return describe(each); }, buffer);
      if (std::exchange(shown_[name], state) != state) trace(fmt::format("{}: {}", name, state));
    }
  }

 private:
  void call(const Step& step) {
    const bool isStatic = step.target() == "Unpooled" || step.target() == "Util";
    Buffer* self = isStatic ? nullptr : &lookUp(buffers_, step.target());
    signature_ = step.verb() + " ";
    numbers_.assign(step.size(), 0);
    others_.clear();
    for (size_t index = 1; index < step.size(); ++index) signature_ += parse(step[index], self, numbers_[index - 1]);
    if (isStatic) return callStatic();
    if (others_.empty()) return std::visit([&](auto& buffer) { callNumbers(buffer); }, *self);
    std::visit([&](auto& buffer, auto& other) { callWith(buffer, other); }, *self, lookUp(buffers_, others_[0]));
  }

  // Stores an argument, and returns the letter of its kind.
  char parse(const std::string& word, const Buffer* self, int64_t& number) {
    if (word[0] == '"') return text_ = word.substr(1, word.size() - 2), 's';
    if (word.starts_with("0x")) return bytes_ = ByteBufUtil::decodeHexDump(word.substr(2)), 'x';
    if (kFinders.contains(word)) return finder_ = kFinders.at(word), 'p';
    if (kCharsets.contains(word)) return charset_ = kCharsets.at(word), 'c';
    if (word == "true" || word == "false") return number = word == "true" ? 1 : 0, 'z';
    if (word[0] == '-' || std::isdigit(word[0]) != 0) return number = Step({word}).number(0), 'i';
    const size_t sign = std::min(word.find_first_of("+-"), word.size());
    const auto base = [&](const auto& buffer) { return measure(buffer, word.substr(0, sign)); };
    if (const std::optional<int64_t> value = self == nullptr ? std::nullopt : std::visit(base, *self)) {
      return number = *value + (sign < word.size() ? std::stoi(word.substr(sign)) : 0), 'i';
    }
    return others_.push_back(word), 'b';
  }

  static std::optional<int64_t> measure(const auto& buffer, const std::string& name) {
    if (name == "reader") return buffer.readerIndex();
    if (name == "writer") return buffer.writerIndex();
    if (name == "capacity") return buffer.capacity();
    if (name == "readable") return buffer.readableBytes();
    if (name == "writable") return buffer.writableBytes();
    if (name == "half") return buffer.readableBytes() / 2;
    return std::nullopt;
  }

  int32_t i(size_t index) const { return static_cast<int32_t>(numbers_[index]); }
  ByteBuf& b(size_t index) { return std::get<ByteBuf>(lookUp(buffers_, others_[index])); }

  template <class T>
  void give(T result) {
    if constexpr (AnyByteBuf<T>) {
      if (!resultName_.empty()) return static_cast<void>(buffers_[resultName_] = std::move(result));
    }
    trace(describe(result));
  }

  void callStatic() {
    DO(buffer, "", give(Unpooled::buffer()));
    DO(buffer, "i", give(Unpooled::buffer(i(0))));
    DO(buffer, "ii", give(Unpooled::buffer(i(0), i(1))));
    DO(compositeBuffer, "i", give(Unpooled::compositeBuffer(i(0))));
    DO(wrappedBuffer, "x", give(Unpooled::wrappedBuffer(bytes_)));
    DO(copiedBuffer, "x", give(Unpooled::copiedBuffer(bytes_)));
    DO(hexDump, "b", give(ByteBufUtil::hexDump(b(0))));
    DO(prettyHexDump, "b", give(ByteBufUtil::prettyHexDump(b(0))));
    DO(decodeHexDump, "s", give(ByteBufUtil::decodeHexDump(text_)));
    DO(isText, "bc", give(ByteBufUtil::isText(b(0), charset_)));
    DO(indexOf, "bb", give(ByteBufUtil::indexOf(b(0), b(1))));
    DO(equals, "bibii", give(ByteBufUtil::equals(b(0), i(1), b(1), i(3), i(4))));
    DO(swapMedium, "i", give(ByteBufUtil::swapMedium(i(0))));
    throw BadStep{"unknown call " + signature_};
  }

  // These tables read better with several entries on a line.
  // clang-format off
  void callNumbers(auto& self) {
    ACCESSORS(Boolean, bool, "z"); ACCESSORS(Byte, int32_t, "i"); ACCESSORS(Char, int32_t, "i");
    BOTH_ORDERS(Short, int32_t); BOTH_ORDERS(Medium, int32_t); BOTH_ORDERS(Int, int32_t); BOTH_ORDERS(Long, int64_t);
    BOTH_ORDERS(Float, float); BOTH_ORDERS(Double, double);
    READERS(UnsignedByte); READERS(UnsignedShort); READERS(UnsignedShortLE); READERS(UnsignedMedium);
    READERS(UnsignedMediumLE); READERS(UnsignedInt); READERS(UnsignedIntLE);
    callOthers(self);
  }

  void callOthers(auto& self) {
    SHOW(readableBytes, ""); SHOW(writableBytes, ""); SHOW(maxWritableBytes, ""); SHOW(isReadOnly, "");
    SHOW(isReadable, ""); SHOW(isReadable, "i", i(0)); SHOW(isWritable, ""); SHOW(isWritable, "i", i(0));
    SHOW(hashCode, ""); SHOW(refCnt, ""); SHOW(release, "");
    CHAIN(capacity, "i", i(0)); CHAIN(ensureWritable, "i", i(0)); SHOW(ensureWritable, "iz", i(0), i(1) != 0);
    CHAIN(readerIndex, "i", i(0)); CHAIN(writerIndex, "i", i(0)); CHAIN(setIndex, "ii", i(0), i(1));
    CHAIN(clear, ""); CHAIN(skipBytes, "i", i(0)); CHAIN(discardReadBytes, ""); CHAIN(discardSomeReadBytes, "");
    CHAIN(markReaderIndex, ""); CHAIN(markWriterIndex, ""); CHAIN(resetReaderIndex, ""); CHAIN(resetWriterIndex, "");
    DO(getBytes, "ix", self.getBytes(i(0), bytes_), give(bytes_));
    DO(readBytes, "x", self.readBytes(bytes_), give(bytes_));
    CHAIN(setBytes, "ix", i(0), bytes_); CHAIN(writeBytes, "x", bytes_);
    CHAIN(setZero, "ii", i(0), i(1)); CHAIN(writeZero, "i", i(0));
    SHOW(getCharSequence, "iic", i(0), i(1), charset_); SHOW(readCharSequence, "ic", i(0), charset_);
    SHOW(setCharSequence, "isc", i(0), text_, charset_); SHOW(writeCharSequence, "sc", text_, charset_);
    SHOW(toString, "c", charset_); SHOW(toString, "iic", i(0), i(1), charset_);
    SHOW(indexOf, "iii", i(0), i(1), i(2));
    SHOW(bytesBefore, "i", i(0)); SHOW(bytesBefore, "ii", i(0), i(1)); SHOW(bytesBefore, "iii", i(0), i(1), i(2));
    SHOW(forEachByte, "p", finder_); SHOW(forEachByte, "iip", i(0), i(1), finder_);
    SHOW(forEachByteDesc, "p", finder_); SHOW(forEachByteDesc, "iip", i(0), i(1), finder_);
    SHOW(slice, ""); SHOW(slice, "ii", i(0), i(1)); SHOW(readSlice, "i", i(0)); SHOW(duplicate, "");
    SHOW(retainedSlice, ""); SHOW(readRetainedSlice, "i", i(0)); SHOW(retainedDuplicate, ""); SHOW(asReadOnly, "");
    SHOW(copy, ""); SHOW(copy, "ii", i(0), i(1)); SHOW(readBytes, "i", i(0));
    if constexpr (requires { self.numComponents(); }) {
      SHOW(numComponents, ""); SHOW(toComponentIndex, "i", i(0)); SHOW(toByteIndex, "i", i(0));
      CHAIN(removeComponent, "i", i(0)); CHAIN(removeComponents, "ii", i(0), i(1));
      CHAIN(consolidate, ""); CHAIN(consolidate, "ii", i(0), i(1)); CHAIN(discardReadComponents, "");
      SHOW(component, "i", i(0));
    }
    throw BadStep{"unknown call " + signature_};
  }

  void callWith(auto& self, auto& other) {
    CHAIN(getBytes, "ib", i(0), other); CHAIN(getBytes, "ibi", i(0), other, i(2));
    CHAIN(setBytes, "ib", i(0), other); CHAIN(setBytes, "ibi", i(0), other, i(2));
    CHAIN(getBytes, "ibii", i(0), other, i(2), i(3)); CHAIN(setBytes, "ibii", i(0), other, i(2), i(3));
    CHAIN(readBytes, "b", other); CHAIN(readBytes, "bi", other, i(1)); CHAIN(readBytes, "bii", other, i(1), i(2));
    CHAIN(writeBytes, "b", other); CHAIN(writeBytes, "bi", other, i(1)); CHAIN(writeBytes, "bii", other, i(1), i(2));
    SHOW(compareTo, "b", other); SHOW(equals, "b", other);
    if constexpr (requires { self.numComponents(); }) {
      DO(addComponent, "zb", self.addComponent(i(0) != 0, std::move(b(0))), buffers_.erase(others_[0]));
      DO(addComponent, "zib", self.addComponent(i(0) != 0, i(1), std::move(b(0))), buffers_.erase(others_[0]));
    }
    throw BadStep{"unknown call " + signature_};
  }
  // clang-format on

  std::map<std::string, Buffer> buffers_;
  std::map<std::string, std::string> shown_;

  // The current call.
  std::string resultName_;
  std::string signature_;
  std::vector<int64_t> numbers_;  // By position.
  std::vector<std::string> others_;
  std::string text_;
  Bytes bytes_;
  Charset charset_ = Charset::kUtf8;
  internal::ByteFinder finder_{};
};

#undef BOTH_ORDERS
#undef ACCESSORS
#undef READERS
#undef CHAIN
#undef SHOW
#undef DO

const bool kBufferRegistered = registerFamily<BufferFamily>("buffer");

}  // namespace
}  // namespace netty::conformance
