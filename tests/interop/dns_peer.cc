// Our end of dns_test.py. With --server it asks for --name, through the resolver or the bare codec, and prints what it
// gets; otherwise it serves a few records.
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/strings/escaping.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/dns/dns_codec.h"
#include "netty_cpp/transport/resolver/dns/dns_name_resolver_builder.h"

ABSL_FLAG(std::string, server, "", "IP:PORT");
ABSL_FLAG(std::string, name, "", "What to ask for; the search domain is `test`");
ABSL_FLAG(int32_t, type, 0, "The record type, or 0 for the resolver's addresses");
ABSL_FLAG(std::string, codec, "", "udp or tcp, to serve or to ask without the resolver");

using namespace netty;

namespace {

class Answerer final : public SimpleChannelInboundHandler<DnsQuery> {
 public:
  void channelRead0(ChannelHandlerContext& ctx, DnsQuery& query) override {
    const Ref<DnsRecord> question = query.recordAt(DnsSection::kQuestion);
    const auto* datagram = query.as<DatagramDnsQuery>();
    const auto response = make<DatagramDnsResponse>(
        SocketAddress(), datagram != nullptr ? datagram->sender() : SocketAddress(), query.id());
    response->setAuthoritativeAnswer(true).addRecord(DnsSection::kQuestion, question);

    ByteBuf data = Unpooled::buffer().writeShort(1).writeShort(2).writeShort(80);
    DnsRecordEncoder::encodeName("web.test", data);
    response
        ->addRecord(DnsSection::kAnswer,
                    make<DnsRawRecord>(question->name(), DnsRecordType::kA, 60, Unpooled::copyInt(0x0a000001)))
        .addRecord(DnsSection::kAnswer, make<DnsRawRecord>(question->name(), DnsRecordType::kSrv, 60, std::move(data)))
        .addRecord(DnsSection::kAuthority, make<DnsPtrRecord>("ptr.test", DnsRecord::kClassIn, 5, "web.test"))
        .addRecord(DnsSection::kAdditional,
                   make<DnsOptEcsRecord>(1232, 20, InetAddress::parseLiteral("192.0.255.1").value()));
    ctx.writeAndFlush(response);
  }
};

class Receiver final : public SimpleChannelInboundHandler<DnsResponse> {
 public:
  explicit Receiver(Promise<Ref<DnsResponse>> response) : response_(std::move(response)) {}
  void channelRead0(ChannelHandlerContext& ctx, DnsResponse& response) override { response_.trySuccess(Ref(response)); }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override { response_.tryFailure(cause); }

 private:
  const Promise<Ref<DnsResponse>> response_;
};

void print(const DnsMessage::Records& records) {
  for (const Ref<DnsRecord>& record : records) {
    const auto* raw = record.as<DnsRawRecord>();
    fmt::print("{} {} {} {}\n", record->name(), record->timeToLive(), record->type().name(),
               raw != nullptr ? absl::BytesToHexString(std::string(raw->content().readableView()))
                              : record.cast<DnsPtrRecord>().hostname());
  }
}

void askWithCodec(example::Transport& transport, const InetSocketAddress& server, const Ref<DnsQuestion>& question,
                  bool overTcp) {
  const auto response = transport.group().next().newPromise<Ref<DnsResponse>>();
  Bootstrap b = overTcp ? transport.client() : transport.datagram();
  b.handler([=](Channel& ch) {
    if (overTcp) ch.pipeline().addLast(make<TcpDnsQueryEncoder>(), make<TcpDnsResponseDecoder>());
    ch.pipeline().addLast(make<DatagramDnsResponseDecoder>(), make<Receiver>(response));
    if (!overTcp) ch.pipeline().addLast(make<DatagramDnsQueryEncoder>());
  });
  const auto query = make<DatagramDnsQuery>(SocketAddress(), server, 7);
  query->setRecursionDesired(true).addRecord(DnsSection::kQuestion, question);
  b.connect(server).sync().channel()->writeAndFlush(query).sync();
  fmt::print("{}{}\n", response.get()->code().name(), response.get()->isTruncated() ? " truncated" : "");
  print(response.get()->records(DnsSection::kAnswer));
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "A client or a server of DNS.", [] {
    example::Transport transport;
    const std::string codec = absl::GetFlag(FLAGS_codec), name = absl::GetFlag(FLAGS_name);
    if (absl::GetFlag(FLAGS_server).empty()) {
      if (codec == "tcp") {
        return transport.serve(transport.server().childHandler([](Channel& ch) {
          ch.pipeline().addLast(make<TcpDnsQueryDecoder>(), make<TcpDnsResponseEncoder>(), make<Answerer>());
        }));
      }
      return transport.serve(transport.datagram().handler([](Channel& ch) {
        ch.pipeline().addLast(make<DatagramDnsQueryDecoder>(), make<DatagramDnsResponseEncoder>(), make<Answerer>());
      }));
    }
    const InetSocketAddress server = InetSocketAddress::parse(absl::GetFlag(FLAGS_server));
    const auto question = make<DnsQuestion>(name, DnsRecordType::valueOf(absl::GetFlag(FLAGS_type)));
    if (!codec.empty()) return askWithCodec(transport, server, question, codec == "tcp"), 0;
    DnsNameResolverBuilder builder(transport.group().next());
    builder.datagramChannelFactory(transport.datagram().config().channelFactory())
        .socketChannelFactory(transport.client().config().channelFactory());
    const auto resolver = builder.nameServerProvider(DnsServerAddresses::singleton(server))
                              .searchDomains({"test"})
                              .ndots(1)
                              .maxPayloadSize(512)
                              .build();
    if (question->type().intValue() != 0) return print(resolver->resolveAll(question).get()), 0;
    for (const InetAddress& address : resolver->resolveAll(name).get()) fmt::print("{}\n", address);
    return 0;
  });
}
