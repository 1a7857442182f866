#include "netty_cpp/handler/codec/http3/internal/http3_readers.h"

#include "netty_cpp/handler/codec/http2/internal/http2_fields.h"
#include "netty_cpp/handler/codec/http3/http3_exception.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

using enum Http3ErrorCode;

void refuseIfAny(std::string fault) {
  if (!fault.empty()) throw Http3HeadersValidationException(kH3MessageError, std::move(fault));
}

int64_t numberIn(ByteBuf& payload) {
  if (const std::optional<int64_t> number = readQuicVarint(payload)) return *number;
  throw Http3Exception(kH3FrameError, "a frame ends inside a number");
}

Ref<Http3SettingsFrame> settingsIn(ByteBuf& payload) {
  auto settings = make<Http3SettingsFrame>();
  while (payload.isReadable()) {
    const int64_t key = numberIn(payload), value = numberIn(payload);
    try {
      if (settings->put(key, value))
        throw Http3Exception(kH3SettingsError, fmt::format("the setting {} comes twice", key));
    } catch (const IllegalArgumentException& refusal) {
      throw Http3Exception(kH3SettingsError, refusal.what());
    }
  }
  return settings;
}

}  // namespace

Http3Stage stageAfter(Http3Stage stage, const Http3Headers& headers) {
  if (stage != Http3Stage::kBeforeHead) return Http3Stage::kAfterTrailers;
  const AsciiString* status = findField(headers, ":status");
  return status != nullptr && status->view().starts_with('1') ? stage : Http3Stage::kInBody;
}

Message Http3MessageReader::read(ByteBuf& in) {
  while (frames_.findFrame(in)) {
    const int64_t type = frames_.type();
    if (type == Http3HeadersFrame::kType && stage_ != Http3Stage::kAfterTrailers) return readHeaders(in);
    if (type == kHttp3PushPromise && !rules_.isServer) throw Http3Exception(kH3IdError, "we have allowed no push");
    if (type != Http3DataFrame::kType || stage_ != Http3Stage::kInBody) {
      throw Http3Exception(kH3FrameUnexpected, fmt::format("a frame of type {} has no place here in a message", type));
    }
    ByteBuf piece = frames_.takeSome(in);
    refuseIfAny(message_.checkData(piece.readableBytes(), false));
    if (piece.isReadable()) return make<Http3DataFrame>(std::move(piece));
    if (frames_.isInFrame()) break;
  }
  return {};
}

Message Http3MessageReader::readHeaders(ByteBuf& in) {
  const int64_t limit = rules_.maxFieldSectionSize;
  Http2BlockCheck check(message_, rules_.isServer, rules_.allowsProtocol);
  std::optional<Http3Headers> headers;
  // No sensible encoder makes a section longer than its size, so a long one need not be awaited.
  if (frames_.bytesLeft() <= limit) {
    const std::optional<ByteBuf> section = frames_.takeAll(in);
    if (!section) return {};
    headers = qpack_.decode(section->readableView(), limit, check);
  }
  if (!headers) {
    throw Http3HeadersValidationException(
        kH3ExcessiveLoad, fmt::format("the headers are over the limit of {} bytes, or one of them is too long", limit));
  }
  refuseIfAny(check.finish(/*endStream=*/hasHead()));
  message_ = check.message();
  stage_ = stageAfter(stage_, *headers);
  return make<Http3HeadersFrame>(std::move(*headers));
}

void Http3MessageReader::finish(bool hasUnreadBytes) {
  if (hasUnreadBytes || frames_.isInFrame()) throw Http3Exception(kH3FrameError, "a stream ends inside a frame");
  if (hasHead()) return refuseIfAny(message_.checkData(0, true));
  throw Http3HeadersValidationException(rules_.isServer ? kH3RequestIncomplete : kH3MessageError,
                                        "a stream ends before its headers");
}

void Http3ControlReader::checkType() const {
  const int64_t type = frames_.type();
  if (type == kHttp3CancelPush) throw Http3Exception(kH3IdError, "there is no push to cancel");
  const bool hasPlace = type == Http3GoAwayFrame::kType || (type == Http3SettingsFrame::kType && !hasSettings_) ||
                        (type == kHttp3MaxPushId && isServer_);
  if (!hasPlace) {
    throw Http3Exception(kH3FrameUnexpected,
                         fmt::format("a frame of type {} has no place here on the control stream", type));
  }
  if (frames_.bytesLeft() > kLongestFrame) {
    throw Http3Exception(kH3ExcessiveLoad,
                         fmt::format("a frame of the control stream is over {} bytes", kLongestFrame));
  }
}

Message Http3ControlReader::read(ByteBuf& in) {
  // The cursor would skip a first frame of an unknown type, and might find some other fault behind it.
  if (!hasSettings_ && !frames_.isInFrame()) {
    ByteBuf start = in.slice();
    if (readQuicVarint(start).value_or(Http3SettingsFrame::kType) != Http3SettingsFrame::kType) {
      throw Http3Exception(kH3MissingSettings, "the control stream does not start with SETTINGS");
    }
  }
  while (frames_.findFrame(in)) {
    checkType();
    std::optional<ByteBuf> payload = frames_.takeAll(in);
    if (!payload) return {};
    if (!std::exchange(hasSettings_, true)) return settingsIn(*payload);
    const int64_t id = numberIn(*payload);
    if (payload->isReadable()) throw Http3Exception(kH3FrameError, "a frame goes on after its id");
    if (frames_.type() == kHttp3MaxPushId) {
      if (id < std::exchange(maxPushId_, id)) throw Http3Exception(kH3IdError, "MAX_PUSH_ID has fallen");
    } else if (id > std::exchange(goAwayId_, id) || (!isServer_ && id % 4 != 0)) {
      throw Http3Exception(kH3IdError, "the id of a GOAWAY has risen, or is not that of a request");
    } else {
      return make<Http3GoAwayFrame>(id);
    }
  }
  return {};
}

}  // namespace netty::internal
