import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.Version;
import java.io.File;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;

/**
 * Java Netty's side of the benchmarks. "NettyServer PROTOCOL TRANSPORT [CERTIFICATE KEY]" serves on a free loopback
 * port, on one thread. "NettyServer describe" prints Netty's version, its TLS provider and the transports that work.
 */
public final class NettyServer {
  private static final ApplicationProtocolConfig ONLY_HTTP2 =
      new ApplicationProtocolConfig(
          ApplicationProtocolConfig.Protocol.ALPN,
          ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
          ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
          ApplicationProtocolNames.HTTP_2);

  private static SslProvider tlsProvider() {
    // The counted form spares each connection a finalizer.
    return OpenSsl.isAvailable() ? SslProvider.OPENSSL_REFCNT : SslProvider.JDK;
  }

  private static SslContext tlsContext(String protocol, String certificate, String key) throws SSLException {
    return SslContextBuilder.forServer(new File(certificate), new File(key))
        .sslProvider(tlsProvider())
        .protocols("TLSv1.3")
        .applicationProtocolConfig(protocol.equals("http2") ? ONLY_HTTP2 : null)
        .build();
  }

  private static void describe() throws ReflectiveOperationException {
    Version version = Version.identify().get("netty-transport");
    System.out.println(version == null ? "unknown" : version.artifactVersion());
    System.out.println(tlsProvider() == SslProvider.JDK ? "the JDK" : "tcnative, " + OpenSsl.versionString());
    for (Transport transport : Transport.ALL) {
      if (transport.isAvailable()) {
        System.out.println(transport.name());
      }
    }
  }

  private static void serve(Consumer<ChannelPipeline> protocol, Transport transport, SslContext tls) throws Exception {
    Channel server =
        new ServerBootstrap()
            .group(transport.newGroup(1))
            .channel(transport.serverChannel())
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    if (tls != null) {
                      channel.pipeline().addLast(tls.newHandler(channel.alloc()));
                    }
                    protocol.accept(channel.pipeline());
                  }
                })
            .bind("127.0.0.1", 0)
            .sync()
            .channel();
    System.out.println("listening on 127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
    server.closeFuture().sync();
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "describe" -> describe();
      case "handoff" -> Handoff.takeTurns(Transport.named(args[1]).newGroup(2));
      default -> {
        SslContext tls = args.length > 2 ? tlsContext(args[0], args[2], args[3]) : null;
        serve(Pipelines.named(args[0]), Transport.named(args[1]), tls);
      }
    }
  }
}
