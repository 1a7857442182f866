#include "netty_cpp/handler/codec/websocket/per_message_deflate_negotiation.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/argument_checks.h"
#include "netty_cpp/handler/codec/compression/deflater.h"
#include "netty_cpp/handler/codec/http/http_syntax.h"

namespace netty::internal {
namespace {

constexpr int32_t kWidestWindow = 15;
constexpr std::string_view kExtensionName = "permessage-deflate";

// The two parameters that limit what one side sends.
struct SideParameters {
  static constexpr int32_t kAbsent = 0, kNoValue = -1;

  // False if the parameter is unknown, repeated or malformed. Its name comes without the side.
  bool add(std::string_view name, std::optional<std::string_view> value) {
    if (name == "no_context_takeover") return !value && !std::exchange(noContextTakeover, true);
    if (name != "max_window_bits" || windowBits != kAbsent) return false;
    if (!value) windowBits = kNoValue;
    for (int32_t bits = 8; bits <= kWidestWindow; ++bits) {
      if (value == std::to_string(bits)) windowBits = bits;
    }
    return windowBits != kAbsent;
  }

  std::string toString(const std::string& side) const {
    std::string text = noContextTakeover ? "; " + side + "_no_context_takeover" : "";
    if (windowBits != kAbsent) text += "; " + side + "_max_window_bits";
    if (windowBits > 0) text += "=" + std::to_string(windowBits);
    return text;
  }

  int32_t window() const { return windowBits > 0 ? windowBits : kWidestWindow; }

  bool noContextTakeover = false;
  int32_t windowBits = kAbsent;
};

struct DeflateParameters {
  static std::optional<DeflateParameters> parse(std::string_view extension) {
    constexpr size_t kSideLength = std::string_view("server_").size();
    if (http::takeElement(extension, ';') != kExtensionName) return std::nullopt;
    DeflateParameters parsed;
    while (!extension.empty()) {
      std::string_view parameter = http::takeElement(extension, ';');
      const bool hasValue = parameter.find('=') != parameter.npos;
      const std::string_view name = http::takeElement(parameter, '=');
      SideParameters* side = name.starts_with("server_")   ? &parsed.server
                             : name.starts_with("client_") ? &parsed.client
                                                           : nullptr;
      const auto value = hasValue ? std::optional(http::unquote(http::trim(parameter))) : std::nullopt;
      if (side == nullptr || !side->add(name.substr(kSideLength), value)) return std::nullopt;
    }
    if (parsed.server.windowBits == SideParameters::kNoValue) return std::nullopt;
    return parsed;
  }

  std::string toString() const {
    return std::string(kExtensionName) + server.toString("server") + client.toString("client");
  }

  SideParameters server;
  SideParameters client;
};

}  // namespace

WebSocketCompressionConfig checked(const WebSocketCompressionConfig& config) {
  DeflateOptions{config.compressionLevel, config.maxWindowBits}.checked();
  DeflateOptions{config.compressionLevel, config.peerMaxWindowBits}.checked();
  checkAtLeast(1, config.maxInflatedSize, "maxInflatedSize");
  return config;
}

std::optional<DeflateAcceptance> acceptDeflateOffer(std::string_view offers, const WebSocketCompressionConfig& config) {
  while (!offers.empty()) {
    const std::optional<DeflateParameters> offer = DeflateParameters::parse(http::takeElement(offers));
    if (!offer) continue;
    const DeflateTerms terms = {std::min(offer->server.window(), config.maxWindowBits),
                                offer->server.noContextTakeover || config.noContextTakeover,
                                config.peerNoContextTakeover};
    DeflateParameters response = {{terms.noContextTakeover}, {terms.peerNoContextTakeover}};
    if (offer->server.windowBits != SideParameters::kAbsent) response.server.windowBits = terms.windowBits;
    if (offer->client.windowBits != SideParameters::kAbsent && config.peerMaxWindowBits < kWidestWindow) {
      response.client.windowBits = std::min(offer->client.window(), config.peerMaxWindowBits);
    }
    return DeflateAcceptance{terms, response.toString()};
  }
  return std::nullopt;
}

std::string deflateOffer(const WebSocketCompressionConfig& config) {
  DeflateParameters offer = {{config.peerNoContextTakeover}, {config.noContextTakeover, SideParameters::kNoValue}};
  if (config.peerMaxWindowBits < kWidestWindow) offer.server.windowBits = config.peerMaxWindowBits;
  return offer.toString();
}

std::optional<DeflateTerms> checkDeflateResponse(std::string_view response, const WebSocketCompressionConfig& config) {
  const std::optional<DeflateParameters> answer = DeflateParameters::parse(response);
  if (!answer || answer->client.windowBits == SideParameters::kNoValue ||
      answer->server.window() > config.peerMaxWindowBits ||
      (config.peerNoContextTakeover && !answer->server.noContextTakeover)) {
    return std::nullopt;
  }
  return DeflateTerms{std::min(answer->client.window(), config.maxWindowBits),
                      answer->client.noContextTakeover || config.noContextTakeover, answer->server.noContextTakeover};
}

}  // namespace netty::internal
