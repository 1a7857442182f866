#include "netty_cpp/handler/codec/quic/internal/quic_secrets.h"

#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <chrono>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/quic/quic_connection_id_generator.h"
#include "netty_cpp/handler/codec/quic/quic_token_handler.h"
#include "netty_cpp/handler/ssl/internal/open_ssl_support.h"

namespace netty {
namespace internal {

void fillRandomly(uint8_t* bytes, size_t size) {
  checkOpenSsl(RAND_bytes(bytes, static_cast<int>(size)) == 1, "random bytes");
}

std::string randomBytes(size_t size) {
  std::string bytes(size, '\0');
  fillRandomly(reinterpret_cast<uint8_t*>(bytes.data()), size);
  return bytes;
}

QuicSigner::Signature QuicSigner::sign(std::string_view bytes) const {
  std::array<uint8_t, EVP_MAX_MD_SIZE> digest;
  checkOpenSsl(HMAC(EVP_sha256(), secret_.data(), static_cast<int>(secret_.size()),
                    reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), digest.data(), nullptr),
               "cannot sign");
  Signature signature;
  std::copy_n(digest.begin(), signature.size(), signature.begin());
  return signature;
}

}  // namespace internal
namespace {

class RandomIds final : public QuicConnectionIdGenerator {
 public:
  std::string newId(int32_t length) override { return internal::randomBytes(length); }
};

// A token is the time at which it ends, a signature, and the id. The signature also covers the client's address.
class SignedTokens final : public QuicTokenHandler {
 public:
  bool writeToken(ByteBuf& out, const ByteBuf& dcid, const InetSocketAddress& address) override {
    constexpr std::chrono::milliseconds kLifetime = std::chrono::seconds(10);
    const int64_t end = nowInMillis() + kLifetime.count();
    out.writeLong(end).writeBytes(std::span<const uint8_t>(signatureOf(end, dcid.readableView(), address)));
    out.writeBytes(dcid.readableSpan());
    return true;
  }

  int32_t validateToken(const ByteBuf& token, const InetSocketAddress& address) override {
    if (token.readableBytes() < kIdOffset) return -1;
    const int64_t end = token.getLong(token.readerIndex());
    const std::string_view bytes = token.readableView();
    const Signature expected = signatureOf(end, bytes.substr(kIdOffset), address);
    const bool isOurs = CRYPTO_memcmp(expected.data(), bytes.data() + sizeof(end), expected.size()) == 0;
    return isOurs && nowInMillis() <= end ? kIdOffset : -1;
  }

  int32_t maxTokenLength() const override { return kIdOffset + 20; }

 private:
  using Signature = internal::QuicSigner::Signature;
  static constexpr int32_t kIdOffset = sizeof(int64_t) + sizeof(Signature);

  // The clock starts with the handler, so that a token does not tell how long the host has been up.
  int64_t nowInMillis() const { return (std::chrono::steady_clock::now() - start_) / std::chrono::milliseconds(1); }

  Signature signatureOf(int64_t end, std::string_view dcid, const InetSocketAddress& address) const {
    const InetAddress ip = address.getAddress().value_or(InetAddress());
    ByteBuf text = Unpooled::buffer(64);
    text.writeLong(end)
        .writeInt(address.getPort())
        .writeBoolean(ip.isIpv6())
        .writeBytes(ip.getAddress())
        .writeBytes(dcid);
    return signer_.sign(text.readableView());
  }

  const internal::QuicSigner signer_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

// Both are never destroyed, since loops may still use them while the process exits.
Ref<QuicConnectionIdGenerator> QuicConnectionIdGenerator::randomGenerator() {
  static QuicConnectionIdGenerator* const generator = make<RandomIds>().detach();
  return *generator;
}

Ref<QuicTokenHandler> QuicTokenHandler::signing() {
  static QuicTokenHandler* const handler = make<SignedTokens>().detach();
  return *handler;
}

}  // namespace netty
