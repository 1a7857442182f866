// The code that works on many bytes at once, against doing it byte by byte.
#include <random>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "gtest/gtest.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/websocket/internal/utf8_checker.h"
#include "netty_cpp/handler/codec/websocket/internal/web_socket_keys.h"
#include "netty_cpp/tests/support/raw_socket.h"

namespace netty::test {
namespace {

// Each piece is a block of exactly its size, so that a sanitizer sees a load that strays.
void expectRightVerdict(const std::string& text, size_t cut) {
  internal::Utf8Checker fast, plain;
  bool accepted = true;
  for (const std::string& piece : {text.substr(0, cut), text.substr(cut)}) {
    const std::vector<char> exact(piece.begin(), piece.end());
    accepted = fast.accept({exact.data(), exact.size()});
    ASSERT_EQ(accepted, plain.acceptByteByByte(piece)) << absl::BytesToHexString(text) << " cut at " << cut;
    if (!accepted) break;
  }
  ASSERT_EQ(accepted && !fast.isInCharacter(), CharsetUtil::isWellFormed(text, CharsetUtil::kUtf8))
      << absl::BytesToHexString(text) << " cut at " << cut;
}

TEST(Utf8CheckerTest, JudgesEveryEdgeOfTheGrammarAtEveryOffset) {
  const std::string edges = "\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff";
  for (size_t at = 0; at <= 21; ++at) {
    for (const char first : edges) {
      for (const char second : edges) {
        for (size_t followers = 0; followers <= 3; ++followers) {
          const std::string text = std::string(at, 'a') + first + second + std::string(followers, '\x80');
          expectRightVerdict(text, 0);
          expectRightVerdict(text + std::string(20, 'z'), followers % 2 == 0 ? 0 : at + 1);
          if (HasFatalFailure()) return;
        }
      }
    }
  }
}

TEST(Utf8CheckerTest, FindsOneBadByteAnywhereInAscii) {
  for (const size_t size : {15, 16, 17, 63, 64, 65, 80, 150}) {
    expectRightVerdict(std::string(size, 'a'), 0);
    for (size_t at = 0; at < size; ++at) expectRightVerdict(std::string(size, 'a').replace(at, 1, "\x80"), 0);
  }
}

TEST(Utf8CheckerTest, JudgesMixedTextWhereverItIsCut) {
  const std::string characters[] = {
      "a", "\xc3\xa9", "\xe2\x82\xac", "\xf0\x9f\x98\x80", "\xed\x9f\xbf", "\xf4\x8f\xbf\xbf"};
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    std::string text;
    while (text.size() < 70) text += characters[random() % std::size(characters)];
    if (round % 2 == 1) text[random() % text.size()] = static_cast<char>(random());
    for (size_t cut = 0; cut <= text.size() && !HasFatalFailure(); ++cut) expectRightVerdict(text, cut);
  }
}

TEST(MaskTest, MasksEveryLength) {
  const internal::WebSocketMask mask = {'\x01', '\x80', '\x7e', '\xff'};
  for (size_t size = 0; size <= 150; ++size) {
    const std::string text = randomBytes(size);
    std::string expected = "x" + text;
    for (size_t i = 0; i < size; ++i) expected[1 + i] = static_cast<char>(text[i] ^ mask[i % 4]);
    ByteBuf out = Unpooled::buffer(0).writeBytes("x");
    internal::writeMasked(out, text, mask);
    ASSERT_EQ(out.readableView(), expected) << size;
  }
}

}  // namespace
}  // namespace netty::test
