import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.socksx.SocksMessage;
import io.netty.handler.codec.socksx.SocksPortUnificationServerHandler;
import io.netty.handler.codec.socksx.v4.*;
import io.netty.handler.codec.socksx.v5.*;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** scenarios/socks.txt describes the steps. */
final class SocksFamily extends EmbeddedScript {
  private Object last;

  @Override
  ChannelHandler makeHandler(Step words) {
    return switch (words.get(0)) {
      case "request4" -> new Socks4ServerDecoder();
      case "response4" -> new Socks4ClientDecoder();
      case "offer" -> new Socks5InitialRequestDecoder();
      case "choice" -> new Socks5InitialResponseDecoder();
      case "login" -> new Socks5PasswordAuthRequestDecoder();
      case "verdict" -> new Socks5PasswordAuthResponseDecoder();
      case "request5" -> new Socks5CommandRequestDecoder();
      case "response5" -> new Socks5CommandResponseDecoder();
      case "client4" -> Socks4ClientEncoder.INSTANCE;
      case "server4" -> Socks4ServerEncoder.INSTANCE;
      case "client5" -> Socks5ClientEncoder.DEFAULT;
      case "server5" -> Socks5ServerEncoder.DEFAULT;
      case "unification" -> new SocksPortUnificationServerHandler();
      default -> throw new Step.Bad("unknown handler " + words.get(0));
    };
  }

  @Override
  Object makeMessage(String word) throws Exception {
    return word.equals("last") && last != null ? last : super.makeMessage(word);
  }

  @Override
  void onMessage(Object msg) {
    if (msg instanceof SocksMessage socks && socks.decoderResult().isSuccess()) last = msg;
    super.onMessage(msg);
  }

  @Override
  void onReadComplete() {}

  @Override
  String describe(Object msg) {
    if (!(msg instanceof SocksMessage socks)) return super.describe(msg);
    if (socks.decoderResult().isFailure()) return "failed " + Driver.nameOf(socks.decoderResult().cause());
    if (msg instanceof Socks4CommandRequest m) return words(m.type(), m.dstAddr(), m.dstPort(), m.userId());
    if (msg instanceof Socks4CommandResponse m) return words(m.status(), m.dstAddr(), m.dstPort());
    if (msg instanceof Socks5InitialResponse m) return words(m.authMethod());
    if (msg instanceof Socks5PasswordAuthRequest m) return words(m.username(), m.password());
    if (msg instanceof Socks5PasswordAuthResponse m) return words(m.status());
    if (msg instanceof Socks5CommandRequest m) return words(m.type(), m.dstAddrType(), m.dstAddr(), m.dstPort());
    if (msg instanceof Socks5CommandResponse m) return words(m.status(), m.bndAddrType(), m.bndAddr(), m.bndPort());
    return ((Socks5InitialRequest) msg).authMethods().stream().map(String::valueOf).collect(Collectors.joining());
  }

  private static String words(Object... fields) {
    return Stream.of(fields).map(each -> Notation.escapeBytes(each.toString())).collect(Collectors.joining(" "));
  }
}
