// The readers of a request stream and of a control stream. They do no I/O. read() gives the next frame, or null if it
// needs more bytes. It throws Http3Exception for a peer's fault, and must not be called after that.
#pragma once

#include "netty_cpp/handler/codec/http3/http3_frames.h"
#include "netty_cpp/handler/codec/http3/internal/http3_qpack.h"
#include "netty_cpp/handler/codec/http3/internal/http3_wire.h"
#include "netty_cpp/transport/message.h"

namespace netty::internal {

// Where a message stands, in either direction.
enum class Http3Stage : uint8_t { kBeforeHead, kInBody, kAfterTrailers };

// The stage that these fields lead to. An interim response leads nowhere.
Http3Stage stageAfter(Http3Stage stage, const Http3Headers& headers);

struct Http3MessageRules {
  bool isServer = false;
  bool allowsProtocol = false;
  int64_t maxFieldSectionSize = 8192;
};

class Http3MessageReader {
 public:
  // Both must outlive the reader.
  Http3MessageReader(const Http3MessageRules& rules, Http3Qpack& qpack) : rules_(rules), qpack_(qpack) {}

  // A client calls this, since the method decides whether the response has a body.
  void noteRequest(const Http3Headers& request) { message_.noteRequest(request); }
  Message read(ByteBuf& in);
  // The stream's FIN has come.
  void finish(bool hasUnreadBytes);
  bool hasHead() const { return stage_ != Http3Stage::kBeforeHead; }

 private:
  Message readHeaders(ByteBuf& in);

  const Http3MessageRules& rules_;
  Http3Qpack& qpack_;
  Http3FrameCursor frames_;
  Http2InboundMessage message_;
  Http3Stage stage_ = Http3Stage::kBeforeHead;
};

class Http3ControlReader {
 public:
  static constexpr int64_t kLongestFrame = 4096;

  explicit Http3ControlReader(bool isServer) : isServer_(isServer) {}

  Message read(ByteBuf& in);

 private:
  void checkType() const;

  Http3FrameCursor frames_;
  int64_t goAwayId_ = INT64_MAX;
  int64_t maxPushId_ = 0;
  const bool isServer_;
  bool hasSettings_ = false;
};

}  // namespace netty::internal
