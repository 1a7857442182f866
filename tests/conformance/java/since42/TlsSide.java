import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.ApplicationProtocolNegotiationHandler;
import io.netty.handler.ssl.SniCompletionEvent;
import io.netty.handler.ssl.SniHandler;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslCompletionEvent;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.AsyncMapping;
import io.netty.util.DomainWildcardMappingBuilder;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** One of the two channels of the tls family. cpp/tls_family.cc explains its parts. */
final class TlsSide {
  private final String name;
  private final Map<Map<String, String>, SslContext> contexts;
  private final Map<String, Step> rules = new HashMap<>();
  private final Deque<String> wire = new ArrayDeque<>();
  private String expected = "";
  private String gathered = "";
  private boolean readAsked;
  private boolean holding;
  private boolean broken;
  private boolean inTurn;
  private Driver.Action answer;
  private SslHandler ssl;
  private final EmbeddedChannel channel =
      new EmbeddedChannel(false, true) {
        /** As on a real loop, tasks wait until the step, or the running task, has returned. */
        @Override
        public void runPendingTasks() {
          if (inTurn) return;
          inTurn = true;
          do {
            super.runPendingTasks();
          } while (hasPendingTasks());
          inTurn = false;
        }
      };
  private final ChannelPipeline pipeline = channel.pipeline();

  TlsSide(String name, Map<Map<String, String>, SslContext> contexts) {
    this.name = name;
    this.contexts = contexts;
    pipeline.addLast("front", new Front()).addLast("back", new Back());
  }

  void start() {
    turn(channel::register);
  }

  void run(Step step) {
    turn(() -> perform(step));
  }

  void advance(long millis) {
    channel.advanceTimeBy(millis, MILLISECONDS);
    channel.runPendingTasks();
  }

  boolean carryTo(TlsSide peer, long seed) {
    boolean moved = false;
    for (collect(); peer.isReading() && !wire.isEmpty(); moved = true) {
      String piece = wire.poll();
      while (seed == 0 && !wire.isEmpty()) piece += wire.poll();
      if (seed > 0) {
        seed = seed * 48_271 % 2_147_483_647;
        int size = (int) (1 + seed / 3 % (seed % 3 == 0 ? 7 : piece.length()));
        if (size < piece.length()) {
          wire.push(piece.substring(size));
          piece = piece.substring(0, size);
        }
      }
      peer.receive(piece);
    }
    if (!wire.isEmpty() || channel.isOpen() || !peer.isReading()) return moved;
    peer.turn(peer::hangUp);
    return true;
  }

  private void turn(Driver.Action action) {
    inTurn = true;
    Driver.attempt(action);
    inTurn = false;
    channel.runPendingTasks();
  }

  private boolean isReading() {
    return channel.isActive() && (readAsked || channel.config().isAutoRead());
  }

  private void hangUp() {
    channel.unsafe().close(channel.unsafe().voidPromise());
  }

  private void receive(String piece) {
    readAsked = false;
    turn(() -> pipeline.fireChannelRead(Notation.buffer(piece)).fireChannelReadComplete());
  }

  private static boolean beginsRecord(char first) {
    return first >= 20 && first <= 23;
  }

  private void collect() {
    StringBuilder sent = new StringBuilder();
    for (ByteBuf each; (each = (ByteBuf) channel.outboundMessages().poll()) != null; each.release()) {
      sent.append(Notation.bytesOf(each));
    }
    for (int start = 0, end = 0; start < sent.length(); start = end) {
      if (beginsRecord(sent.charAt(start))) {
        end = start + 5 + sent.charAt(start + 3) * 256 + sent.charAt(start + 4);
      } else {
        while (end < sent.length() && !beginsRecord(sent.charAt(end))) end++;
      }
      wire.add(sent.substring(start, end));
    }
  }

  private void happened(String what, String details) {
    Driver.trace(name + " " + what + " " + details);
    Step rule = rules.remove(what);
    if (rule != null) Driver.attempt(() -> perform(rule));
  }

  private void onData(String bytes) {
    if (expected.isEmpty()) {
      happened("data", "[" + Notation.escapeBytes(bytes) + "]");
    } else if ((gathered += bytes).length() >= expected.length()) {
      boolean same = gathered.equals(expected);
      gathered = expected = "";
      happened("data", same ? "as expected" : "not as expected");
    }
  }

  private void report(String what, Future<?> future) {
    future.addListener(done -> happened(what, Driver.outcomeOf(done)));
  }

  private static Map<String, String> optionsOf(Step step) {
    Map<String, String> options = new HashMap<>();
    for (String word : step.slice(1).words()) options.put(word.split("=")[0], word.substring(word.indexOf('=') + 1));
    return options;
  }

  private SslContext contextFor(Map<String, String> options) {
    try {
      if (!contexts.containsKey(options)) contexts.put(options, TlsContexts.create(name.equals("c"), options));
    } catch (Exception failure) {
      throw new Step.Bad(failure.toString());
    }
    return contexts.get(options);
  }

  private void addTls(Map<String, String> options) {
    SslContext context = contextFor(options);
    String host = options.getOrDefault("host", "localhost");
    ssl = context.isClient() ? context.newHandler(channel.alloc(), host, 443) : context.newHandler(channel.alloc());
    options.forEach(
        (option, value) -> {
          if (option.equals("timeout")) ssl.setHandshakeTimeoutMillis(Long.parseLong(value));
          if (option.equals("flushTimeout")) ssl.setCloseNotifyFlushTimeoutMillis(Long.parseLong(value));
          if (option.equals("readTimeout")) ssl.setCloseNotifyReadTimeoutMillis(Long.parseLong(value));
        });
    pipeline.addAfter("front", "tls", ssl);
  }

  private void addSni(Map<String, String> options) {
    AsyncMapping<String, SslContext> mapping =
        (host, promise) -> {
          happened("lookup", "[" + Objects.toString(host, "") + "]");
          var names = new DomainWildcardMappingBuilder<>("localhost").add("a.test", "a.test").add("*.test", "b.test");
          Map<String, String> chosen = new HashMap<>(options);
          chosen.put("cert", names.build().map(host));
          SslContext context = contextFor(chosen);
          answer =
              options.containsKey("fails")
                  ? () -> promise.tryFailure(new IllegalStateException())
                  : () -> promise.trySuccess(context);
          if (!options.containsKey("later")) map();
          return promise;
        };
    int limit = Integer.parseInt(options.getOrDefault("limit", "65536"));
    pipeline.addAfter(
        "front",
        "tls",
        new SniHandler(mapping, limit, Long.parseLong(options.getOrDefault("timeout", "10000"))) {
          @Override
          protected SslHandler newSslHandler(SslContext context, ByteBufAllocator alloc) {
            return ssl = super.newSslHandler(context, alloc);
          }
        });
  }

  private void map() {
    Driver.Action due = answer;
    answer = null;
    if (due != null) Driver.attempt(due);
  }

  private void traceSession() {
    SSLSession session = ssl.engine().getSession();
    String peer;
    try {
      peer = session.getPeerPrincipal().getName();
    } catch (SSLPeerUnverifiedException none) {
      peer = "nobody";
    }
    String chosen = Objects.toString(ssl.applicationProtocol(), "");
    happened("session", session.getProtocol() + " " + peer + " [" + chosen + "]");
  }

  private void tamper(String verb, Step step) {
    collect();
    if (verb.equals("inject")) {
      wire.add(Notation.unescapeBytes(step.get(1)));
    } else if (verb.equals("wire")) {
      String shown = "";
      for (String each : wire) {
        if (!beginsRecord(each.charAt(0))) shown += "[" + Notation.escapeBytes(each) + "]";
        if (beginsRecord(each.charAt(0)) && !shown.endsWith("records")) shown += "records";
      }
      happened("wire", shown);
    } else if (!wire.isEmpty()) {
      String last = wire.pollLast();
      String shorter = last.substring(0, last.length() - 1);
      if (verb.equals("damage")) wire.add(shorter + (char) (last.charAt(shorter.length()) ^ 1));
      if (verb.equals("truncate")) wire.add(shorter);
      for (int copies = verb.equals("repeat") ? 2 : 0; copies > 0; copies--) wire.add(last);
    }
  }

  private void useHandler(String verb) {
    if (ssl == null) return;
    if (verb.equals("watch")) report("handshakeFuture", ssl.handshakeFuture());
    if (verb.equals("watch")) report("closeFuture", ssl.sslCloseFuture());
    if (verb.equals("closeOutbound")) report("closedOutbound", ssl.closeOutbound());
    if (verb.equals("remove")) pipeline.remove(ssl);
    if (verb.equals("session")) traceSession();
  }

  private void perform(Step step) {
    String verb = step.verb();
    switch (verb) {
      case "tls" -> addTls(optionsOf(step));
      case "sni" -> addSni(optionsOf(step));
      case "map" -> map();
      case "alpn" -> pipeline.addBefore("back", "alpn", new Chooser());
      case "on" -> rules.put(step.get(1), step.slice(2));
      case "write", "out" -> {
        for (String word : step.slice(1).words()) {
          report("written", pipeline.write(word.equals("int") ? 1 : Notation.buffer(Notation.unescapeBytes(word))));
        }
        if (verb.equals("out")) pipeline.flush();
      }
      case "flush" -> pipeline.flush();
      case "expect" -> expected = Notation.unescapeBytes(step.get(1));
      case "read" -> pipeline.read();
      case "autoRead" -> channel.config().setAutoRead(step.flag(1));
      case "close" -> report("closed", pipeline.close());
      case "disconnect" -> report("closed", pipeline.disconnect());
      case "hangUp" -> hangUp();
      case "shutdown" -> pipeline.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
      case "reset" -> pipeline.fireExceptionCaught(new IOException("Connection reset by peer"));
      case "hold" -> {
        holding = step.flag(1);
        if (!holding && pipeline.context("front") != null) pipeline.context("front").flush();
      }
      case "break" -> broken = true;
      case "state" -> {
        String writable = channel.isWritable() ? " writable" : "";
        happened("state", channel.isOpen() ? (isReading() ? "reading" : "idle") + writable : "closed");
      }
      case "watch", "closeOutbound", "remove", "session" -> useHandler(verb);
      case "inject", "wire", "damage", "truncate", "repeat", "lose" -> tamper(verb, step);
      default -> throw new Step.Bad("unknown step " + verb);
    }
  }

  private final class Front extends ChannelOutboundHandlerAdapter {
    /** The channel has no clock until it is registered. */
    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
      channel.freezeTime();
    }

    @Override
    public void read(ChannelHandlerContext ctx) {
      readAsked = true;
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object msg, ChannelPromise promise) throws IOException {
      if (broken) throw new IOException("scripted");
      ctx.write(msg, promise);
    }

    @Override
    public void flush(ChannelHandlerContext ctx) {
      if (!holding) ctx.flush();
    }
  }

  private final class Back extends ChannelInboundHandlerAdapter {
    @Override
    public void channelActive(ChannelHandlerContext ctx) {
      happened("active", "");
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
      happened("inactive", "");
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object msg) {
      String bytes = Notation.bytesOf((ByteBuf) msg);
      ((ByteBuf) msg).release();
      onData(bytes);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      boolean wraps = cause instanceof DecoderException && cause.getCause() != null;
      happened("exception", Driver.nameOf(cause) + (wraps ? " from " + Driver.nameOf(cause.getCause()) : ""));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      if (!(event instanceof SslCompletionEvent done)) {
        happened("event", "");
        return;
      }
      String outcome = done.isSuccess() ? "success" : "failure " + Driver.nameOf(done.cause());
      if (event instanceof SniCompletionEvent sni) {
        happened("sniEvent", "[" + Objects.toString(sni.hostname(), "") + "] " + outcome);
      } else {
        happened(event instanceof SslCloseCompletionEvent ? "closeEvent" : "handshakeEvent", outcome);
      }
    }
  }

  private final class Chooser extends ApplicationProtocolNegotiationHandler {
    Chooser() {
      super("fallback");
    }

    @Override
    protected void configurePipeline(ChannelHandlerContext ctx, String protocol) {
      happened("chosen", protocol);
      if (protocol.equals("throws")) throw new IllegalStateException();
    }

    @Override
    protected void handshakeFailure(ChannelHandlerContext ctx, Throwable cause) throws Exception {
      happened("handshakeFailure", Driver.nameOf(cause));
      super.handshakeFailure(ctx, cause);
    }
  }
}
