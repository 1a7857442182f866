import io.netty.channel.ChannelHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.dns.*;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** scenarios/dns.txt describes the steps. */
final class DnsFamily extends EmbeddedScript {
  private DnsMessage last;

  @Override
  ChannelHandler makeHandler(Step words) {
    return switch (words.get(0)) {
      case "queries" -> new DatagramDnsQueryDecoder();
      case "responses" -> new DatagramDnsResponseDecoder();
      case "tcpQueries" -> new TcpDnsQueryDecoder();
      case "tcpResponses" -> new TcpDnsResponseDecoder();
      case "asker" -> new DatagramDnsQueryEncoder();
      case "answerer" -> new DatagramDnsResponseEncoder();
      case "tcpAsker" -> new TcpDnsQueryEncoder();
      case "tcpAnswerer" -> new TcpDnsResponseEncoder();
      default -> throw new Step.Bad("unknown handler " + words.get(0));
    };
  }

  @Override
  Object makeMessage(String word) throws Exception {
    if (word.equals("last") && last != null) return last.retain();
    if (!word.startsWith("udp:")) return super.makeMessage(word);
    InetAddress host = InetAddress.getLoopbackAddress();
    var bytes = Notation.buffer(Notation.unescapeBytes(word.substring(4)));
    return new DatagramPacket(bytes, new InetSocketAddress(host, 1), new InetSocketAddress(host, 2));
  }

  @Override
  void onMessage(Object msg) {
    last = (DnsMessage) msg;
    super.onMessage(msg);
  }

  @Override
  void onError(Throwable cause) {
    Driver.trace(cause instanceof DecoderException ? "malformed" : Driver.nameOf(cause));
  }

  @Override
  String describe(Object msg) {
    if (msg instanceof DatagramPacket packet) return "udp:" + super.describe(packet.content());
    if (!(msg instanceof DnsMessage m)) return super.describe(msg);
    String text = "%d %d %b %d".formatted(m.id(), m.opCode().byteValue(), m.isRecursionDesired(), m.z());
    if (msg instanceof DnsResponse r) {
      text += " %s %b %b %b".formatted(r.code(), r.isAuthoritativeAnswer(), r.isTruncated(), r.isRecursionAvailable());
    }
    for (DnsSection section : DnsSection.values()) {
      for (int i = 0; i < m.count(section); i++) {
        DnsRecord record = m.recordAt(section, i);
        text += "; %d %s %s".formatted(section.ordinal(), Notation.escapeBytes(record.name()), record.type());
        text += " %d %d".formatted(record.dnsClass(), record.timeToLive());
        if (record instanceof DnsRawRecord raw) text += " " + super.describe(raw.content());
        if (record instanceof DnsPtrRecord pointer) text += " " + pointer.hostname();
      }
    }
    return text;
  }
}
