// The framers, against models that see all of the input at once. Settings: the framer, its limit, and then its own.
#include <algorithm>
#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/delimiter_based_frame_decoder.h"
#include "netty_cpp/handler/codec/fixed_length_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_frame_decoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_length_field_prepender.h"
#include "netty_cpp/tests/fuzz/playback.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

constexpr const char* kTooLong = "too long";
constexpr const char* kCorrupt = "corrupt";

std::string frameStep(std::string_view frame) { return "frame " + std::string(frame); }

// An error's text may say how much had come, so only its kind counts.
Transcript describeFramer(Events& events) {
  Transcript steps;
  for (Event& event : events) {
    steps.push_back(event.kind == Event::Kind::kRead            ? frameStep(event.message.as<ByteBuf>()->readableView())
                    : event.error.is<TooLongFrameException>()   ? kTooLong
                    : event.error.is<CorruptedFrameException>() ? kCorrupt
                                                                : event.error.toString());
  }
  return steps;
}

void requireModel(const Setup& framer, const Input& input, const Transcript& model) {
  Events events = playEveryWay(framer, input, describeFramer);
  requireSameSteps(model, describeFramer(events), "a framer does what its model does");
}

void requireFramesReturn(const Setup& prepender, const Setup& framer, const Input& input) {
  std::vector<Message> frames;
  Transcript expected;
  for (const std::string_view frame : split(input.payload(), "\n")) {
    frames.emplace_back(Unpooled::copiedBuffer(frame.substr(0, 255)));
    expected.push_back(frameStep(frame.substr(0, 255)));
  }
  const std::string bytes = encodeAll(prepender, std::move(frames));
  Events events = play(framer, input.cut(bytes));
  requireSameSteps(expected, describeFramer(events), "a framer undoes its prepender");
}

void fuzzDelimited(Input& input, int32_t limit, bool isLineDecoder) {
  using Delimiters = std::vector<std::string>;
  const Delimiters lines = {"\r\n", "\n"};
  const bool strip = !input.flag(), failFast = input.flag();
  const Delimiters delimiters =
      isLineDecoder ? lines
                    : input.oneOf<Delimiters>(
                          {lines, {"$"}, {"\r\n", "\r"}, {"\r", "\r\n"}, {"aab", "ab", "ba"}, {"abab", "b$"}});
  Transcript model;
  std::string_view rest = input.payload();
  for (size_t length = 0; length < rest.size();) {
    const auto found =
        std::ranges::find_if(delimiters, [&](auto& end) { return rest.substr(length).starts_with(end); });
    if (found == delimiters.end()) {
      ++length;
      continue;
    }
    const size_t whole = length + found->size();
    model.push_back(std::cmp_greater(length, limit) ? kTooLong : frameStep(rest.substr(0, strip ? length : whole)));
    rest.remove_prefix(whole);
    length = 0;
  }
  if (delimiters == lines && rest.ends_with('\r')) rest.remove_suffix(1);
  if (failFast && std::ssize(rest) > limit) model.push_back(kTooLong);
  requireModel(isLineDecoder ? adding<LineBasedFrameDecoder>(limit, strip, failFast)
                             : adding<DelimiterBasedFrameDecoder>(limit, strip, failFast, delimiters),
               input, model);
}

void fuzzFixedLength(const Input& input, int32_t length) {
  Transcript model;
  for (std::string_view rest = input.payload(); std::ssize(rest) >= length; rest.remove_prefix(length)) {
    model.push_back(frameStep(rest.substr(0, length)));
  }
  requireModel(adding<FixedLengthFrameDecoder>(length), input, model);
}

void fuzzLengthField(Input& input, int32_t limit) {
  const int32_t width = input.oneOf({1, 2, 3, 4, 8}), offset = input.pick(4), header = offset + width;
  const int32_t adjustment = input.oneOf({0, 1, -1, -header, 5, INT32_MAX, INT32_MIN}), strip = input.pick(16);
  const std::endian order = input.oneOf({std::endian::big, std::endian::little});
  const bool failFast = !input.flag();
  limit = std::max(limit, header);

  Transcript model;
  for (std::string_view rest = input.payload(); std::ssize(rest) >= header;) {
    __int128 field = 0;
    for (int32_t i = 0; i < width; ++i) {
      field = field * 256 + static_cast<uint8_t>(rest[order == std::endian::big ? offset + i : header - 1 - i]);
    }
    const __int128 total = field + adjustment + header;
    if (field > INT64_MAX || total > INT64_MAX || total < header) {
      model.push_back(kCorrupt);
      rest.remove_prefix(header);
      continue;
    }
    const bool complete = total <= std::ssize(rest);
    if (total > limit && (complete || failFast)) model.push_back(kTooLong);
    if (!complete) break;
    if (total <= limit) model.push_back(total < strip ? kCorrupt : frameStep(rest.substr(strip, total - strip)));
    rest.remove_prefix(total);
  }
  requireModel(adding<LengthFieldBasedFrameDecoder>(order, limit, offset, width, adjustment, strip, failFast), input,
               model);
  requireFramesReturn(adding<LengthFieldPrepender>(order, width, 0, false),
                      adding<LengthFieldBasedFrameDecoder>(order, 255 + width, 0, width, 0, width, true), input);
}

void fuzzVarint(const Input& input, int32_t limit) {
  Transcript model;
  for (std::string_view rest = input.payload();;) {
    size_t last = 0;
    while (last < rest.size() && (rest[last] & 0x80) != 0 && last < 5) ++last;
    if (last < 5 && last == rest.size()) break;
    int64_t length = last == 5 ? INT64_MAX : 0;
    for (size_t i = 0; last < 5 && i <= last; ++i) length = length * 128 + (rest[last - i] & 0x7F);
    rest.remove_prefix(std::min<size_t>(last + 1, 5));
    if (length > limit) model.push_back(length > INT32_MAX ? kCorrupt : kTooLong);
    if (length > INT32_MAX) continue;
    if (length > std::ssize(rest)) break;
    if (length <= limit) model.push_back(frameStep(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  requireModel(adding<ProtobufVarint32FrameDecoder>(limit), input, model);
  requireFramesReturn(adding<ProtobufVarint32LengthFieldPrepender>(), adding<ProtobufVarint32FrameDecoder>(255), input);
}

}  // namespace

void fuzzFramers(Input input) {
  const int32_t framer = input.pick(5), limit = input.limit(1024);
  if (framer <= 1) fuzzDelimited(input, limit, framer == 0);
  if (framer == 2) fuzzFixedLength(input, limit);
  if (framer == 3) fuzzLengthField(input, limit);
  if (framer == 4) fuzzVarint(input, limit);
}

}  // namespace netty::fuzz
