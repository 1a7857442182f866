#include "netty_cpp/handler/codec/websocket/internal/sha1.h"

#include <array>
#include <bit>
#include <cstdint>

namespace netty::internal {
namespace {

constexpr size_t kBlockSize = 64;
using Sha1State = std::array<uint32_t, 5>;

void appendBigEndian(std::string& out, uint64_t value, int bytes) {
  while (bytes-- > 0) out += static_cast<char>(value >> (8 * bytes));
}

uint32_t roundValue(size_t round, uint32_t b, uint32_t c, uint32_t d) {
  if (round < 20) return ((b & c) | (~b & d)) + 0x5A827999;
  if (round < 40) return (b ^ c ^ d) + 0x6ED9EBA1;
  if (round < 60) return ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
  return (b ^ c ^ d) + 0xCA62C1D6;
}

void absorb(Sha1State& state, std::string_view block) {
  std::array<uint32_t, 80> words = {};
  for (size_t i = 0; i < kBlockSize; ++i) words[i / 4] = words[i / 4] << 8 | static_cast<uint8_t>(block[i]);
  Sha1State next = state;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i >= 16) words[i] = std::rotl(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);
    const auto [a, b, c, d, e] = next;
    next = {std::rotl(a, 5) + roundValue(i, b, c, d) + e + words[i], a, std::rotl(b, 30), c, d};
  }
  for (size_t i = 0; i < state.size(); ++i) state[i] += next[i];
}

}  // namespace

std::string sha1(std::string_view message) {
  std::string padded = std::string(message) + '\x80';
  while (padded.size() % kBlockSize != kBlockSize - 8) padded += '\0';
  appendBigEndian(padded, uint64_t{message.size()} * 8, 8);

  Sha1State state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
  for (std::string_view rest = padded; !rest.empty(); rest.remove_prefix(kBlockSize)) absorb(state, rest);
  std::string digest;
  for (const uint32_t word : state) appendBigEndian(digest, word, 4);
  return digest;
}

}  // namespace netty::internal
