import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.proxy.*;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** scenarios/proxy.txt describes the steps. */
final class ProxyFamily extends ClockedScript {
  @Override
  ProxyHandler makeHandler(Step words) {
    InetSocketAddress proxy = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1080);
    String user = words.size() > 3 ? words.get(3) : "";
    String password = words.size() > 4 ? words.get(4) : "";
    return switch (words.get(0)) {
      case "socks4" -> new Socks4ProxyHandler(proxy, user);
      case "socks5" -> new Socks5ProxyHandler(proxy, user, password);
      case "shortHost" -> new HttpProxyHandler(proxy, new DefaultHttpHeaders().add("x-more", "1"), true);
      default -> user.isEmpty() ? new HttpProxyHandler(proxy) : new HttpProxyHandler(proxy, user, password);
    };
  }

  @Override
  void perform(Step step) throws Exception {
    if (!step.get(0).equals("open")) {
      super.perform(step);
      return;
    }
    ProxyHandler handler = makeHandler(step.slice(1));
    InetAddress ip = NetUtil.createInetAddressFromIpAddressString(step.get(2));
    InetSocketAddress destination =
        ip == null
            ? InetSocketAddress.createUnresolved(step.get(2), step.integer(3))
            : new InetSocketAddress(ip, step.integer(3));
    // On an active channel the handshake begins as the handler is added, so the destination must be known before.
    handler.connect(pipeline.firstContext(), destination, null, pipeline.newPromise());
    pipeline.addBefore("back", step.get(1), handler);
    handler.connectFuture().addListener(done -> Driver.trace("tunnel " + Driver.outcomeOf(done)));
  }

  @Override
  String describeEvent(Object event) {
    return event instanceof ProxyConnectionEvent opened
        ? "opened " + opened.protocol() + " " + opened.authScheme()
        : "event";
  }

  @Override
  void onError(Throwable cause) {
    Driver.trace(Driver.nameOf(cause));
  }

  @Override
  void onReadComplete() {}
}
