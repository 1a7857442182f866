// DNS messages, whose first setting says whether the payload is a query, and the resolver's two files.
#include <algorithm>
#include <sstream>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/dns/dns_codec.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/tests/fuzz/targets.h"
#include "netty_cpp/transport/resolver/dns/internal/system_dns_config.h"
#include "netty_cpp/transport/resolver/hosts_file_entries_resolver.h"

namespace netty::fuzz {
namespace {

Ref<DnsMessage> decodeDns(std::string_view bytes, bool isQuery) {
  const Ref<DnsMessage> message = isQuery ? Ref<DnsMessage>(make<DnsQuery>(0)) : make<DnsResponse>(0);
  DnsRecordDecoder::defaultDecoder().decodeMessage(
      Unpooled::wrappedBuffer(std::vector<uint8_t>(bytes.begin(), bytes.end())), *message);
  return message;
}

std::string encodeDns(const DnsMessage& message) {
  ByteBuf bytes = Unpooled::buffer();
  DnsRecordEncoder::defaultEncoder().encodeMessage(message, bytes);
  return std::string(bytes.readableView());
}

}  // namespace

void fuzzDns(Input input) {
  const bool isQuery = input.flag();
  // Any text that a record takes as its name must be the same name on the wire.
  if (const auto question = unlessRefused([&] { return make<DnsQuestion>(input.payload(), DnsRecordType::kA); })) {
    ByteBuf wire = Unpooled::buffer();
    DnsRecordEncoder::encodeName(input.payload(), wire);
    requireSame((*question)->name(), DnsRecordDecoder::decodeName(wire), "a name returns unchanged");
  }
  Ref<DnsMessage> message;
  std::string plain;
  try {
    message = decodeDns(input.payload(), isQuery);
    plain = encodeDns(*message);
  } catch (const CorruptedFrameException&) {
    return;
  } catch (const EncoderException&) {
    return require(message && message->count() > 65535 / 1024, "only many records outgrow a message");
  }
  const std::string text = message->toString();
  require(std::ranges::all_of(text, [](char c) { return c == '\n' || c == '\t' || (c >= ' ' && c <= '~'); }) &&
              std::ranges::count(text, '\n') == message->count(),
          "names stay text");
  const Ref<DnsMessage> again = decodeDns(plain, isQuery);
  requireSame(text, again->toString(), "a message keeps its records");
  requireSame(plain, encodeDns(*again), "a message keeps its data");
}

void fuzzResolverFiles(Input input) {
  std::istringstream text{std::string(input.payload())}, sameText(text.str());
  internal::ConfigLines lines;
  try {
    lines = internal::readConfigLines(text);
  } catch (const IOException&) {
    return;
  }
  const auto config = internal::SystemDnsConfig::parse(lines);
  require(config.provider()->stream().size() > 0 && config.ndots >= 0 && config.ndots <= 15,
          "the settings can be used");
  const auto hosts = make<DefaultHostsFileEntriesResolver>(sameText);
  for (const std::vector<std::string>& words : lines) {
    const std::optional<InetAddress> ip = InetAddress::parseLiteral(words[0]);
    if (!ip || words.size() < 2) continue;
    require(std::ranges::count(hosts->addresses(words.back(), ResolvedAddressTypes::kIpv4Preferred), *ip) == 1,
            "a host has each of its addresses once");
  }
}

}  // namespace netty::fuzz
