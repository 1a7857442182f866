#include "netty_cpp/handler/codec/quic/quic_stream_channel.h"

#include "netty_cpp/handler/codec/quic/internal/quic_options.h"

namespace netty {

bool QuicStreamChannelConfig::setOptionValue(std::string_view name, const Message& value) {
  if (name == ChannelOption::kAllowHalfClosure.name()) {
    setAllowHalfClosure(ChannelOption::kAllowHalfClosure.unwrap(value));
  } else if (name == QuicChannelOption::kReadFrames.name()) {
    setReadFrames(QuicChannelOption::kReadFrames.unwrap(value));
  } else {
    return ChannelConfig::setOptionValue(name, value);
  }
  return true;
}

Message QuicStreamChannelConfig::getOptionValue(std::string_view name) const {
  if (name == ChannelOption::kAllowHalfClosure.name()) return ChannelOption::kAllowHalfClosure.wrap(allowHalfClosure_);
  if (name == QuicChannelOption::kReadFrames.name()) return QuicChannelOption::kReadFrames.wrap(readFrames_);
  return ChannelConfig::getOptionValue(name);
}

QuicStreamChannelConfig& QuicStreamChannelConfig::setAllowHalfClosure(bool allow) {
  allowHalfClosure_ = allow;
  return *this;
}

QuicStreamChannelConfig& QuicStreamChannelConfig::setReadFrames(bool readFrames) {
  readFrames_ = readFrames;
  return *this;
}

std::optional<int64_t> QuicStreamChannelConfig::getCloseErrorCode() const {
  const int64_t code = closeErrorCode_;
  return code >= 0 ? std::optional(code) : std::nullopt;
}

QuicStreamChannelConfig& QuicStreamChannelConfig::setCloseErrorCode(int64_t error) {
  closeErrorCode_ = internal::checkVarint(error, "an error code");
  return *this;
}

void QuicStreamChannel::kShutdownOutput(const ChannelFuture& future) {
  auto& stream = future.channel().cast<QuicStreamChannel>();
  // After a failed write, FIN would make a stream with a hole in it look whole.
  if (stream.isOutputShutdown()) return;
  future.isSuccess() ? stream.shutdownOutput() : stream.shutdownOutput(stream.config().getCloseErrorCode().value_or(0));
}

ChannelFuture QuicStreamChannel::shutdown() {
  ChannelFuture output = shutdownOutput();
  shutdownInput();
  return output;
}

ChannelFuture QuicStreamChannel::shutdown(int64_t error) {
  shutdownInput(error);
  return shutdownOutput(error);
}

}  // namespace netty
