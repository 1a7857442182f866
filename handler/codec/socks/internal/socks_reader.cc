#include "netty_cpp/handler/codec/socks/internal/socks_reader.h"

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/net_util.h"

namespace netty::internal {

std::string_view SocksReader::take(size_t count) {
  hasRunOut_ |= at_ + count > bytes_.size();
  if (hasRunOut_) return {};
  at_ += count;
  return bytes_.substr(at_ - count, count);
}

uint8_t SocksReader::byte() {
  const std::string_view field = take(1);
  return field.empty() ? 0 : static_cast<uint8_t>(field.front());
}

int32_t SocksReader::port() {
  const int32_t high = byte();
  return high << 8 | byte();
}

void SocksReader::version(uint8_t expected) {
  const uint8_t found = byte();
  if (!hasRunOut_ && found != expected)
    throw DecoderException(fmt::format("the SOCKS message has version {}, not {}", found, expected));
}

std::string SocksReader::terminated(std::string_view what) {
  const std::string_view window = bytes_.substr(at_, 256);
  const size_t length = window.find('\0');
  if (hasRunOut_ || length == std::string_view::npos) {
    if (!hasRunOut_ && window.size() == 256)
      throw DecoderException(fmt::format("the {} is longer than 255 bytes", what));
    hasRunOut_ = true;
    return {};
  }
  return std::string(take(length + 1).substr(0, length));
}

std::string SocksReader::address(Socks5AddressType type) {
  if (hasRunOut_ || type == Socks5AddressType::kDomain) return counted();
  if (type != Socks5AddressType::kIpv4 && type != Socks5AddressType::kIpv6) {
    throw DecoderException("the SOCKS message has the address type " + type.toString());
  }
  const std::string_view field = take(type == Socks5AddressType::kIpv4 ? 4 : 16);
  if (hasRunOut_) return {};
  const InetAddress ip = InetAddress::getByAddress({reinterpret_cast<const uint8_t*>(field.data()), field.size()});
  // InetAddress has made an IPv4-mapped address the IPv4 one, and the text must still be of its type.
  return (ip.isIpv4() && field.size() == 16 ? "::ffff:" : "") + ip.getHostAddress();
}

}  // namespace netty::internal
