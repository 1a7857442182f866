import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolConfig.Protocol;
import io.netty.handler.ssl.ApplicationProtocolConfig.SelectedListenerFailureBehavior;
import io.netty.handler.ssl.ApplicationProtocolConfig.SelectorFailureBehavior;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;

/** Makes the contexts of the tls family, from self-signed certificates that the openssl command makes for each run. */
final class TlsContexts {
  private record Identity(KeyManagerFactory keys, TrustManagerFactory trust) {}

  private static final Map<String, Identity> identities = new HashMap<>();

  static SslContext create(boolean isClient, Map<String, String> options) throws Exception {
    KeyManagerFactory own = identity(options.getOrDefault("cert", "localhost")).keys();
    SslContextBuilder builder = isClient ? SslContextBuilder.forClient() : SslContextBuilder.forServer(own);
    if (isClient && options.containsKey("cert")) builder.keyManager(own);
    String trusted = options.getOrDefault("trust", isClient ? "localhost" : "client");
    builder.trustManager(trusted.equals("all") ? InsecureTrustManagerFactory.INSTANCE : identity(trusted).trust());
    if (options.containsKey("only")) builder.protocols("TLSv" + options.get("only"));
    if (options.containsKey("cipher")) builder.ciphers(List.of(options.get("cipher")));
    if (options.containsKey("auth")) {
      builder.clientAuth(options.get("auth").equals("require") ? ClientAuth.REQUIRE : ClientAuth.OPTIONAL);
    }
    if (options.containsKey("alpn")) {
      builder.applicationProtocolConfig(
          new ApplicationProtocolConfig(
              Protocol.ALPN,
              options.containsKey("fatal") ? SelectorFailureBehavior.FATAL_ALERT : SelectorFailureBehavior.NO_ADVERTISE,
              SelectedListenerFailureBehavior.ACCEPT,
              options.get("alpn").split(",")));
    }
    return builder.sslProvider(SslProvider.JDK).startTls(options.containsKey("startTls")).build();
  }

  private static Identity identity(String name) throws Exception {
    if (identities.containsKey(name)) return identities.get(name);
    String command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=" + name;
    Process openssl = new ProcessBuilder((command + " -addext subjectAltName=DNS:" + name).split(" ")).start();
    String[] blocks = new String(openssl.getInputStream().readAllBytes(), StandardCharsets.US_ASCII).split("-----");
    if (openssl.waitFor() != 0) throw new Step.Bad("openssl could not make a certificate");
    Base64.Decoder base64 = Base64.getMimeDecoder();
    Certificate certificate =
        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(base64.decode(blocks[6])));
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null);
    store.setKeyEntry(
        name,
        KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(base64.decode(blocks[2]))),
        new char[0],
        new Certificate[] {certificate});
    Identity made = new Identity(KeyManagerFactory.getInstance("SunX509"), TrustManagerFactory.getInstance("PKIX"));
    made.keys().init(store, new char[0]);
    made.trust().init(store);
    identities.put(name, made);
    return made;
  }
}
