// The rules of RFC 9113, section 8, for the messages that a peer sends. nghttp2 has such checks too, but they are
// turned off: what they refuse differs from version to version, they name no header, and from 1.67 to 1.68.1 they end
// the whole connection for one message. A fault is given as text for an error message, and an empty text means none.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/http2/http2_headers.h"

namespace netty::internal {

// What the peer may still send on one stream.
class Http2InboundMessage {
 public:
  // A client calls this with its request, whose method decides whether the response has a body.
  void noteRequest(const Http2Headers& request);
  bool isHeadRequest() const { return method_ == Method::kHead; }
  bool isConnectRequest() const { return method_ == Method::kConnect; }
  // `size` leaves out the padding.
  std::string checkData(int64_t size, bool endStream);

 private:
  friend class Http2BlockCheck;
  enum class Method : uint8_t { kOther, kHead, kConnect, kOptions };

  static Method methodOf(std::string_view name);

  int64_t bytesLeft_ = -1;  // Negative if the body may have any length.
  Method method_ = Method::kOther;
  bool hasHead_ = false;  // Interim responses do not count.
};

// Checks one block of headers, field by field.
class Http2BlockCheck {
 public:
  Http2BlockCheck() = default;
  Http2BlockCheck(const Http2InboundMessage& message, bool isServer, bool allowsProtocol);

  // Returns whether to keep the field, and removes the blanks around its value. The characters of a name from HPACK's
  // static table need no check.
  bool add(std::string_view name, bool isStaticName, std::string_view& value);
  // Gives the block's first fault.
  std::string finish(bool endStream);
  // After finish(), the state in which the block leaves its message.
  const Http2InboundMessage& message() const { return message_; }

 private:
  enum class Kind : uint8_t { kRequest, kResponse, kTrailers };

  bool addPseudoHeader(std::string_view name, std::string_view value);
  bool addLength(std::string_view value);
  bool markOnce(uint8_t field, std::string_view name);
  bool refuse(std::string_view name, std::string_view problem);
  std::string finishRequest();

  Http2InboundMessage message_;
  std::string fault_;
  int64_t length_ = -1;
  int32_t status_ = 0;
  Kind kind_ = Kind::kRequest;
  uint8_t seen_ = 0;  // A bit for each field that may come only once.
  char pathStart_ = 0;
  bool allowsProtocol_ = false;
  bool hasHttpScheme_ = false;
  bool hasRegularField_ = false;
};

}  // namespace netty::internal
