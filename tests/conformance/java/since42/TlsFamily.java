import io.netty.handler.ssl.SslContext;
import java.util.HashMap;
import java.util.Map;

/** The steps of scenarios/tls.txt. */
final class TlsFamily implements Family {
  private final Map<Map<String, String>, SslContext> clientContexts = new HashMap<>();
  private final Map<Map<String, String>, SslContext> serverContexts = new HashMap<>();
  private TlsSide client = new TlsSide("c", clientContexts);
  private TlsSide server = new TlsSide("s", serverContexts);

  @Override
  public void run(Step step) throws Exception {
    boolean isClient = step.target().equals("c");
    if (isClient || step.target().equals("s")) {
      TlsSide side = isClient ? client : server;
      if (step.verb().equals("carry")) {
        side.carryTo(isClient ? server : client, step.size() > 1 ? step.integer(1) : 0);
      } else {
        side.run(step);
      }
      return;
    }
    switch (step.get(0)) {
      case "start" -> {
        server.start();
        client.start();
      }
      case "exchange" -> {
        long seed = step.size() > 1 ? step.integer(1) : 0;
        while (client.carryTo(server, seed) | server.carryTo(client, seed)) {}
      }
      case "advance" -> {
        client.advance(step.integer(1));
        server.advance(step.integer(1));
      }
      case "reconnect" -> {
        client = new TlsSide("c", clientContexts);
        server = new TlsSide("s", serverContexts);
      }
      default -> throw new Step.Bad("unknown step " + step.get(0));
    }
  }
}
