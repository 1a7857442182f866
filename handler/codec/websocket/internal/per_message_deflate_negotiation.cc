#include "netty_cpp/handler/codec/websocket/internal/per_message_deflate_negotiation.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/compression/internal/deflater.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty::internal {
namespace {

constexpr int32_t kWidestWindow = 15;
constexpr std::string_view kExtensionName = "permessage-deflate";

// The two parameters that limit what one side sends.
struct SideParameters {
  static constexpr int32_t kAbsent = 0, kNoValue = -1;

  // False if the parameter is unknown, repeated or malformed. Its name comes without the side.
  bool add(std::string_view name, const std::optional<std::string>& value) {
    if (name == "no_context_takeover") return !value && !std::exchange(noContextTakeover, true);
    if (name != "max_window_bits" || windowBits != kAbsent) return false;
    if (!value) windowBits = kNoValue;
    for (int32_t bits = 8; bits <= kWidestWindow; ++bits) {
      if (value == std::to_string(bits)) windowBits = bits;
    }
    return windowBits != kAbsent;
  }

  void appendTo(WebSocketExtensionData::Parameters& parameters, const std::string& side) const {
    if (noContextTakeover) parameters.emplace_back(side + "_no_context_takeover", std::nullopt);
    if (windowBits == kAbsent) return;
    parameters.emplace_back(side + "_max_window_bits",
                            windowBits > 0 ? std::optional(std::to_string(windowBits)) : std::nullopt);
  }

  int32_t window() const { return windowBits > 0 ? windowBits : kWidestWindow; }

  bool noContextTakeover = false;
  int32_t windowBits = kAbsent;
};

struct DeflateParameters {
  static std::optional<DeflateParameters> parse(const WebSocketExtensionData& data) {
    constexpr size_t kSideLength = std::string_view("server_").size();
    if (data.name() != kExtensionName) return std::nullopt;
    DeflateParameters parsed;
    for (const auto& [name, value] : data.parameters()) {
      SideParameters* side = name.starts_with("server_")   ? &parsed.server
                             : name.starts_with("client_") ? &parsed.client
                                                           : nullptr;
      if (side == nullptr || !side->add(name.substr(kSideLength), value)) return std::nullopt;
    }
    if (parsed.server.windowBits == SideParameters::kNoValue) return std::nullopt;
    return parsed;
  }

  WebSocketExtensionData toData() const {
    WebSocketExtensionData::Parameters parameters;
    server.appendTo(parameters, "server");
    client.appendTo(parameters, "client");
    return WebSocketExtensionData(std::string(kExtensionName), std::move(parameters));
  }

  SideParameters server;
  SideParameters client;
};

}  // namespace

WebSocketCompressionConfig checked(const WebSocketCompressionConfig& config) {
  // Making this checks the ranges.
  static_cast<void>(StandardCompressionOptions::deflate(config.compressionLevel, config.maxWindowBits));
  checkInRange(8, kWidestWindow, config.peerMaxWindowBits, "peerMaxWindowBits");
  checkAtLeast(1, config.maxInflatedSize, "maxInflatedSize");
  return config;
}

std::optional<DeflateAcceptance> acceptDeflateOffer(const WebSocketExtensionData& data,
                                                    const WebSocketCompressionConfig& config,
                                                    const DeflateLeeway& leeway) {
  const std::optional<DeflateParameters> offer = DeflateParameters::parse(data);
  if (!offer || (offer->server.windowBits != SideParameters::kAbsent && !leeway.grantsWindow) ||
      (offer->server.noContextTakeover && !leeway.grantsNoContext)) {
    return std::nullopt;
  }
  const DeflateTerms terms = {
      std::min(offer->server.window(), config.maxWindowBits),
      offer->server.noContextTakeover || config.noContextTakeover,
      config.peerNoContextTakeover && (leeway.asksUnoffered || offer->client.noContextTakeover)};
  DeflateParameters response = {{terms.noContextTakeover}, {terms.peerNoContextTakeover}};
  if (offer->server.windowBits != SideParameters::kAbsent) response.server.windowBits = terms.windowBits;
  if (offer->client.windowBits != SideParameters::kAbsent && config.peerMaxWindowBits < kWidestWindow) {
    response.client.windowBits = std::min(offer->client.window(), config.peerMaxWindowBits);
  }
  return DeflateAcceptance{terms, response.toData()};
}

WebSocketExtensionData deflateOffer(const WebSocketCompressionConfig& config, const DeflateLeeway& leeway) {
  DeflateParameters offer = {{config.peerNoContextTakeover}, {config.noContextTakeover}};
  if (leeway.grantsWindow) offer.client.windowBits = SideParameters::kNoValue;
  if (config.peerMaxWindowBits < kWidestWindow) offer.server.windowBits = config.peerMaxWindowBits;
  return offer.toData();
}

std::optional<DeflateTerms> checkDeflateResponse(const WebSocketExtensionData& data,
                                                 const WebSocketCompressionConfig& config,
                                                 const DeflateLeeway& leeway) {
  const std::optional<DeflateParameters> answer = DeflateParameters::parse(data);
  if (!answer || answer->client.windowBits == SideParameters::kNoValue ||
      (answer->client.windowBits != SideParameters::kAbsent && !leeway.grantsWindow) ||
      answer->server.window() > config.peerMaxWindowBits ||
      (config.peerNoContextTakeover && !answer->server.noContextTakeover)) {
    return std::nullopt;
  }
  return DeflateTerms{std::min(answer->client.window(), config.maxWindowBits),
                      answer->client.noContextTakeover || config.noContextTakeover, answer->server.noContextTakeover};
}

}  // namespace netty::internal
