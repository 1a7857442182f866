import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import io.netty.handler.codec.haproxy.HAProxySSLTLV;
import io.netty.handler.codec.haproxy.HAProxyTLV;
import java.util.Objects;

/** scenarios/haproxy.txt describes the steps. */
final class HaproxyFamily extends EmbeddedScript {
  @Override
  ChannelHandler makeHandler(Step words) {
    return words.size() > 1 ? new HAProxyMessageDecoder(words.integer(1)) : new HAProxyMessageDecoder();
  }

  @Override
  void perform(Step step) throws Exception {
    if (!step.get(0).equals("detect")) {
      super.perform(step);
      return;
    }
    var result = HAProxyMessageDecoder.detectProtocol(Notation.buffer(Notation.unescapeBytes(step.get(1))));
    var version = result.detectedProtocol();
    Driver.trace(result.state().ordinal() + " " + (version == null ? 0 : version.byteValue()));
  }

  @Override
  void onError(Throwable cause) {
    Driver.trace(Driver.nameOf(cause));
  }

  @Override
  void onReadComplete() {}

  @Override
  String describe(Object msg) {
    if (!(msg instanceof HAProxyMessage header)) return super.describe(msg);
    String text =
        "%d %d %d %s %d %s %d"
            .formatted(
                header.protocolVersion().byteValue(), header.command().byteValue(),
                header.proxiedProtocol().byteValue(),
                Objects.toString(header.sourceAddress(), ""), header.sourcePort(),
                Objects.toString(header.destinationAddress(), ""), header.destinationPort());
    for (HAProxyTLV tlv : header.tlvs()) {
      text += " " + (tlv.typeByteValue() & 255) + (tlv.type() == HAProxyTLV.Type.OTHER ? "?=" : "=");
      text += super.describe(tlv.content());
      if (tlv instanceof HAProxySSLTLV ssl) {
        text += "(%b %b %b".formatted(ssl.isPP2ClientSSL(), ssl.isPP2ClientCertConn(), ssl.isPP2ClientCertSess());
        text += " %d %d)".formatted(ssl.verify(), ssl.encapsulatedTLVs().size());
      }
    }
    return text;
  }
}
