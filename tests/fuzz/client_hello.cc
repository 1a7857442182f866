// ClientHelloReader and TlsRecord against OpenSSL, and SniHandler. Settings: the limit of a hello; 1 if the payload is
// a bare handshake message, which is then put in records; and 1 if the name has a certificate.
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <memory>

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/ssl/self_signed_certificate.h"
#include "netty_cpp/handler/ssl/sni_handler.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/tests/fuzz/playback.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

constexpr const char* kUndecided = "undecided";
constexpr const char* kNameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-._:[]%";

// The reader's verdict when it is given one piece more each time.
std::string readHello(const Pieces& pieces, int32_t limit) {
  internal::ClientHelloReader reader(limit);
  std::string input;
  try {
    for (const std::string_view piece : pieces) {
      if (const std::optional<std::string> name = reader.read(std::as_bytes(std::span(input.append(piece))))) {
        require(name->size() <= 255 && name->find_first_not_of(kNameCharacters) == name->npos,
                "a name is short, and has only the characters that a mapping is promised");
        return "name " + *name;
      }
    }
  } catch (const SSLException& refusal) {
    return refusal.what();
  } catch (const TooLongFrameException& refusal) {
    return refusal.what();
  }
  return kUndecided;
}

std::string inRecords(const Pieces& pieces) {
  std::string bytes;
  for (const std::string_view piece : pieces) {
    bytes.append({22, 3, 1, static_cast<char>(piece.size() >> 8), static_cast<char>(piece.size())}).append(piece);
  }
  return bytes;
}

int noteServerName(SSL* ssl, int* /*alert*/, void* /*argument*/) {
  const char* name = SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name);
  *static_cast<std::optional<std::string>*>(SSL_get_app_data(ssl)) = name != nullptr ? name : "";
  return SSL_TLSEXT_ERR_ALERT_FATAL;
}

// Nothing unless OpenSSL takes the hello.
std::optional<std::string> nameAccordingToOpenSsl(std::string_view bytes) {
  static SSL_CTX* const context = [] {
    SSL_CTX* made = SSL_CTX_new(TLS_server_method());
    SSL_CTX_set_tlsext_servername_callback(made, noteServerName);
    return made;
  }();
  std::optional<std::string> name;
  const std::unique_ptr<SSL, decltype(&SSL_free)> ssl(SSL_new(context), SSL_free);
  SSL_set_app_data(ssl.get(), &name);
  SSL_set_bio(ssl.get(), BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size())), BIO_new(BIO_s_null()));
  SSL_accept(ssl.get());
  ERR_clear_error();
  return name;
}

Ref<SslContext> serverContext() {
  static const Ref<SslContext> context = [] {
    const SelfSignedCertificate certificate;
    return SslContextBuilder::forServer(certificate.certificate(), certificate.privateKey()).build();
  }();
  return context;
}

// What follows the event is OpenSSL's work, and random.
Transcript describeSni(Events& events) {
  Transcript steps;
  for (Event& event : events) {
    require(event.kind != Event::Kind::kRead, "nothing is read before a handshake has ended");
    if (const auto* done = event.message.as<SniCompletionEvent>()) steps.push_back(done->hostname() + done->toString());
  }
  require(steps.size() == 1, "there is one SniCompletionEvent");
  return steps;
}

}  // namespace

void fuzzClientHello(Input input) {
  const int32_t limit = input.limit(SniHandler::kDefaultMaxClientHelloLength);
  const bool isBare = input.flag(), hasCertificate = input.pick(8) == 1;
  const std::string bytes = isBare ? inRecords(input.pieces()) : std::string(input.payload());

  const std::string verdict = readHello({bytes}, limit);
  requireSame(verdict, readHello(singleBytes(bytes), limit), "a hello reads the same byte by byte");
  requireSame(verdict, readHello(input.cut(bytes), limit), "a hello reads the same in pieces");
  if (isBare) {
    requireSame(verdict, readHello({inRecords(singleBytes(input.payload()))}, limit), "records may be cut anywhere");
  }
  const std::optional<std::string> name = nameAccordingToOpenSsl(bytes);
  if (name && (verdict == kUndecided || verdict.starts_with("name "))) {
    requireSame("name " + absl::AsciiStrToLower(*name), verdict, "the name is the one that OpenSSL sees");
  }

  const SniHandler::Mapping mapping = [&](const std::string&) { return hasCertificate ? serverContext() : nullptr; };
  Events events = playEveryWay(adding<SniHandler>(mapping, limit), input.withPayload(bytes), describeSni);
  if (verdict.starts_with("name ")) {
    require(describeSni(events).front().starts_with(verdict.substr(5) + "SniCompletionEvent"),
            "the event has the name");
  }
}

}  // namespace netty::fuzz
