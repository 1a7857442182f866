// What a WebSocket peer sends, made without the code under test.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace netty::test {

// The handshake of RFC 6455, section 1.2. `more` is whole header lines.
inline std::string upgradeRequest(const std::string& path = "/ws", const std::string& more = "") {
  return "GET " + path +
         " HTTP/1.1\r\nHost: h\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
         "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n" +
         more + "\r\n";
}

inline std::string upgradeResponse(const std::string& more = "",
                                   const std::string& accept = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=") {
  return "HTTP/1.1 101 Switching Protocols\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: " +
         accept + "\r\n" + more + "\r\n";
}

// `first` is the byte with FIN, the reserved bits and the opcode.
inline std::string serverFrame(int first, std::string_view payload = "") {
  const uint64_t size = payload.size();
  int lengthBytes = size < 126 ? 0 : size < 65'536 ? 2 : 8;
  std::string bytes = {static_cast<char>(first), static_cast<char>(size < 126 ? size : size < 65'536 ? 126 : 127)};
  while (lengthBytes-- > 0) bytes += static_cast<char>(size >> (8 * lengthBytes));
  return bytes.append(payload);
}

inline std::string clientFrame(int first, std::string payload = "") {
  const std::string mask = "\x37\xfa\x21\x3d";
  for (size_t i = 0; i < payload.size(); ++i) payload[i] = static_cast<char>(payload[i] ^ mask[i % 4]);
  std::string bytes = serverFrame(first, payload);
  bytes[1] = static_cast<char>(bytes[1] | 0x80);
  return bytes.insert(bytes.size() - payload.size(), mask);
}

inline std::string closePayload(int code, const std::string& reason = "") {
  return std::string{static_cast<char>(code >> 8), static_cast<char>(code)} + reason;
}

}  // namespace netty::test
