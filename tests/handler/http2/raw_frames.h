// HTTP/2's frames as bytes, for a test that plays the peer itself.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct nghttp2_hd_inflater;

namespace netty::test {

enum FrameType : uint8_t {
  kData,
  kHeaders,
  kPriority,
  kReset,
  kSettings,
  kPing = 6,
  kGoAway,
  kWindowUpdate,
  kContinuation
};
inline constexpr uint8_t kEndStream = 1, kAck = 1, kEndHeaders = 4, kPadded = 8;

std::string frame(uint8_t type, uint8_t flags, int32_t stream, std::string_view payload = "");
// A header as an HPACK literal that no table keeps.
std::string field(std::string_view name, std::string_view value);
// The number in that many bytes, with the highest first.
std::string bigEndian(int64_t number, int size = 4);

struct RawFrame {
  int64_t numberAt(size_t offset, size_t size = 4) const;

  uint8_t type = 0;
  uint8_t flags = 0;
  int32_t stream = 0;
  std::string payload;
  std::vector<std::pair<std::string, std::string>> fields;  // Of HEADERS, with those of its CONTINUATION frames.
};

// Parses all that one side of a connection sends, and skips a client's preface.
class RawFrameReader {
 public:
  RawFrameReader();

  // Gives the frames that these bytes complete. Throws std::logic_error for a block of headers that is broken.
  std::vector<RawFrame> read(std::string_view bytes);

 private:
  void decodeBlock();

  std::unique_ptr<nghttp2_hd_inflater, void (*)(nghttp2_hd_inflater*)> inflater_;
  std::string unread_;
  RawFrame block_;
  bool isInBlock_ = false;
};

}  // namespace netty::test
