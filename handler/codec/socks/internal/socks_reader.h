// SocksReader reads the fields of one SOCKS message from bytes that may end early. Once it has run out, it gives empty
// fields and finds no fault, so that a parser need ask only at its end. It borrows the bytes. Internal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/socks/socks_codes.h"

namespace netty::internal {

class SocksReader {
 public:
  explicit SocksReader(std::string_view bytes) : bytes_(bytes) {}

  bool hasRunOut() const { return hasRunOut_; }
  int32_t consumed() const { return static_cast<int32_t>(at_); }

  uint8_t byte();
  int32_t port();
  // A field after its length.
  std::string counted() { return std::string(take(byte())); }
  // These throw DecoderException for what is malformed.
  void version(uint8_t expected);
  std::string terminated(std::string_view what);
  std::string address(Socks5AddressType type);

 private:
  std::string_view take(size_t count);

  const std::string_view bytes_;
  size_t at_ = 0;
  bool hasRunOut_ = false;
};

}  // namespace netty::internal
