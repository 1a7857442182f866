import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBufHolder;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.websocketx.*;
import io.netty.handler.codec.http.websocketx.extensions.compression.WebSocketServerCompressionHandler;
import java.util.*;

/** The steps of scenarios/stacks.txt. cpp/stacks_family.cc is the counterpart. */
final class StacksFamily extends HandlersFamily {
  private static final String CONTINUE = "HTTP/1.1 100 Continue\r\n\r\n";

  private final Deque<String> arrivals = new ArrayDeque<>();
  private final List<String> received = new ArrayList<>();
  private final StringBuilder pieces = new StringBuilder();
  private String pace = "auto";
  private int answers;
  private boolean readRequested;
  private boolean hadMessage;
  private boolean moved;

  @Override
  public void run(Step step) {
    if (!step.get(0).matches("run|finish")) {
      super.run(step);
      return;
    }
    runUntilQuiet();
    if (step.get(0).equals("finish")) {
      // Some of Netty's stacks lose a read(). With autoRead on, they still tell what should have arrived.
      super.run(new Step(List.of("pace", "auto")));
      runUntilQuiet();
      pipeline.flush();
    }
    Driver.trace("unread " + arrivals.size());
    received.forEach(Driver::trace);
    received.clear();
    String written = takeWritten();
    String rest = written.replace(CONTINUE, "");
    Driver.trace("sent [" + abridged(rest) + "] and " + (written.length() - rest.length()) / CONTINUE.length() + " times 100");
  }

  private void runUntilQuiet() {
    for (int quiet = 0; quiet < 5; ) {
      super.run(new Step(List.of("advance", "1000")));
      quiet = moved ? 0 : quiet + 1;
      moved = false;
      while (embedded.isOpen() && (readRequested || embedded.config().isAutoRead()) && !arrivals.isEmpty()) {
        super.run(new Step(List.of("deliver")));
      }
    }
  }

  @Override
  ChannelHandler makeHandler(Step words) throws Exception {
    return switch (words.get(0)) {
      case "tls" -> new ChannelInboundHandlerAdapter(); // TLS must change nothing in what arrives.
      case "webSocket" -> new WebSocketServerProtocolHandler("/ws", null, true);
      case "webSocketDeflate" -> new WebSocketServerCompressionHandler(0);
      case "frameAggregator" -> new WebSocketFrameAggregator(1 << 20);
      default -> super.makeHandler(words);
    };
  }

  @Override
  void perform(Step step) throws Exception {
    switch (step.get(0)) {
      case "pace" -> {
        pace = step.get(1);
        boolean asksForEach = pace.matches("inside|later|atComplete");
        embedded.config().setAutoRead(!asksForEach);
        if (asksForEach) pipeline.read();
      }
      case "arrive" -> arrivals.add(Notation.unescapeText(step.slice(1)));
      case "deliver" -> {
        readRequested = false;
        moved = true;
        pipeline.fireChannelRead(Notation.buffer(arrivals.remove())).fireChannelReadComplete();
      }
      default -> super.perform(step);
    }
  }

  @Override
  void onRead() {
    readRequested = true;
  }

  @Override
  void onFlush() {}

  @Override
  void onWritabilityChanged() {}

  @Override
  String describeEvent(Object event) {
    return "";
  }

  @Override
  void onReadComplete() {
    pipeline.flush();
    if (pace.equals("atComplete") && hadMessage) {
      hadMessage = false;
      pipeline.read();
    }
  }

  @Override
  void onMessage(Object msg) {
    moved = hadMessage = true;
    record(msg);
    if (msg instanceof LastHttpContent && pipeline.get("server") != null) {
      pipeline.write(makeHttpMessage(new Step(List.of("full", "HTTP/1.1", "200|content-length: 1||" + ++answers % 10))));
    }
    if (pace.equals("inside")) pipeline.read();
    if (pace.equals("later")) embedded.eventLoop().schedule(pipeline::read, 1, MILLISECONDS);
    if (!pace.matches("toggle|pause")) return;
    embedded.config().setAutoRead(false);
    readRequested = false;
    embedded.eventLoop().schedule(() -> embedded.config().setAutoRead(true), 1, MILLISECONDS);
  }

  private void record(Object msg) {
    if (!(msg instanceof ByteBufHolder holder) || msg instanceof HttpMessage) {
      received.add(describe(msg));
      return;
    }
    pieces.append(Notation.bytesOf(holder.content()));
    if (msg instanceof WebSocketFrame frame ? frame.isFinalFragment() : msg instanceof LastHttpContent) {
      received.add("joined <" + abridged(pieces) + ">");
      pieces.setLength(0);
    }
  }
}
