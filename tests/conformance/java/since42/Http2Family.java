import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.local.LocalServerChannel;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http2.*;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import io.netty.util.internal.PlatformDependent;
import java.util.*;
import java.util.concurrent.TimeUnit;

/** One end of an HTTP/2 connection, whose peer the scenario plays. cpp/http2_family.cc is the counterpart. */
public final class Http2Family implements Family {
  /** What one channel has seen, or what the wire has carried for one stream, in the present step. */
  private static final class Lines {
    private final List<String> lines = new ArrayList<>();
    private final StringBuilder data = new StringBuilder();
    private String kind;

    void add(String line) {
      endData("");
      lines.add(line);
    }

    void addData(String kind, ByteBuf bytes, String ending) {
      this.kind = kind;
      data.append(Notation.bytesOf(bytes));
      if (!ending.isEmpty())
        endData(ending);
    }

    void traceAs(String prefix) {
      endData("");
      lines.forEach(line -> Driver.trace(prefix + line));
      lines.clear();
    }

    private void endData(String ending) {
      if (data.isEmpty() && ending.isEmpty())
        return;
      lines.add(kind + " " + (data.isEmpty() ? "-" : Http2Notation.brief(data, 40)) + ending);
      data.setLength(0);
    }
  }

  /** The last handler of the connection, whose id is 0, or of a stream. */
  private final class Tracer extends ChannelInboundHandlerAdapter {
    private final int id;

    Tracer(int id) {
      this.id = id;
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object msg) {
      if (id != 0)
        inRead.add(id);
      react(id, describeMessage(msg));
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      inRead.remove(id);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      if (event instanceof Http2Frame)
        react(id, describeMessage(event));
      if (event instanceof String)
        lines().add("event " + event);
      Http2Notation.EVENTS.forEach((name, known) -> {
        if (known == event)
          lines().add("event " + name);
      });
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      lines().add("error " + describeFailure(cause));
      if (id != 0 && has("careless"))
        ctx.fireExceptionCaught(cause);
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
      inRead.remove(id);
      lines().add("inactive");
    }

    private Lines lines() {
      return seen.computeIfAbsent(id, key -> new Lines());
    }

    /** Releases the message, and gives its kind. */
    private String describeMessage(Object msg) {
      String line = msg instanceof HttpContent ? "" : String.valueOf(msg);
      boolean ends = false;
      if (msg instanceof HttpRequest request)
        line = "request " + request.method() + " " + request.uri();
      if (msg instanceof HttpResponse response)
        line = "response " + response.status().code();
      if (msg instanceof HttpMessage head)
        line += Http2Notation.spell(head.headers().remove("x-http2-stream-weight"), true);
      if (msg instanceof Http2HeadersFrame head) {
        ends = head.isEndStream();
        line = (ends ? "headers end" : "headers") + Http2Notation.spell(head.headers(), false);
      }
      if (msg instanceof Http2ResetFrame reset)
        line = "reset " + reset.errorCode();
      if (msg instanceof Http2PingFrame ping)
        line = (ping.ack() ? "pong " : "ping ") + ping.content();
      if (msg instanceof Http2GoAwayFrame away) {
        line = "goaway " + (id != 0 && has("coarse") ? "-" : away.lastStreamId()) + " " + away.errorCode();
      }
      if (msg instanceof Http2SettingsFrame frame) {
        line = "settings";
        for (var each : new TreeMap<>(frame.settings()).entrySet())
          line += " " + (int) each.getKey() + "=" + each.getValue();
      }
      if (msg instanceof Http2SettingsAckFrame)
        line = "ack";
      if (msg instanceof Http2PriorityFrame)
        line = "priority";
      if (msg instanceof Http2UnknownFrame)
        line = "unknown";
      if (msg instanceof Http2DataFrame data) {
        ends = data.isEndStream();
        lines().addData("data", data.content(), ends ? " end" : "");
        line = "data";
      } else if (!line.isEmpty()) {
        lines().add(line);
      }
      if (msg instanceof HttpContent content) {
        ends = msg instanceof LastHttpContent;
        String ending =
            msg instanceof LastHttpContent last ? " last" + Http2Notation.spell(last.trailingHeaders(), true) : "";
        lines().addData("content", content.content(), ending);
      }
      ReferenceCountUtil.release(msg);
      return ends ? "end" : line.split(" ")[0];
    }
  }

  /** It stands for the streams' tracers if the scenario has an Http2ConnectionHandler. */
  private final class FrameTracer extends Http2EventAdapter {
    @Override
    public int onDataRead(ChannelHandlerContext ctx, int id, ByteBuf data, int padding, boolean ends) {
      seen.computeIfAbsent(id, key -> new Lines()).addData("data", data, ends ? " end" : "");
      reactAndThrow(id, ends ? "end" : "data");
      return padding + (has("manual") ? 0 : data.readableBytes());
    }

    @Override
    public void onHeadersRead(ChannelHandlerContext ctx, int id, Http2Headers headers, int parent, short weight,
        boolean exclusive, int padding, boolean ends) {
      add(id, (ends ? "headers end" : "headers") + Http2Notation.spell(headers, false));
      reactAndThrow(id, ends ? "end" : "headers");
    }

    @Override
    public void onPriorityRead(ChannelHandlerContext ctx, int id, int parent, short weight, boolean exclusive) {
      add(id, "priority " + parent + " " + weight + " " + exclusive);
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext ctx, int id, long code) {
      add(id, "reset " + code);
    }

    @Override
    public void onSettingsRead(ChannelHandlerContext ctx, Http2Settings settings) {
      add(0, "settings");
    }

    @Override
    public void onSettingsAckRead(ChannelHandlerContext ctx) {
      add(0, "ack");
    }

    @Override
    public void onPingRead(ChannelHandlerContext ctx, long data) {
      add(0, "ping " + data);
    }

    @Override
    public void onPingAckRead(ChannelHandlerContext ctx, long data) {
      add(0, "pong " + data);
    }

    @Override
    public void onGoAwayRead(ChannelHandlerContext ctx, int last, long code, ByteBuf debugData) {
      add(0, "goaway " + last + " " + code);
    }

    @Override
    public void onWindowUpdateRead(ChannelHandlerContext ctx, int id, int increment) {
      add(id, "window " + increment);
    }

    @Override
    public void onUnknownFrame(ChannelHandlerContext ctx, byte type, int id, Http2Flags flags, ByteBuf payload) {
      add(id, describeUnknown(type, flags.value(), payload));
    }

    @Override
    public void onStreamAdded(Http2Stream stream) {
      add(stream.id(), "added");
    }

    @Override
    public void onStreamActive(Http2Stream stream) {
      add(stream.id(), "active " + stream.state());
    }

    @Override
    public void onStreamHalfClosed(Http2Stream stream) {
      add(stream.id(), "half " + stream.state());
    }

    @Override
    public void onStreamClosed(Http2Stream stream) {
      add(stream.id(), "closed");
    }

    @Override
    public void onStreamRemoved(Http2Stream stream) {
      add(stream.id(), "removed");
    }

    @Override
    public void onGoAwaySent(int last, long code, ByteBuf debugData) {
      add(0, "goawaySent " + (has("coarse") && code != 0 ? "-" : last) + " " + code);
    }

    @Override
    public void onGoAwayReceived(int last, long code, ByteBuf debugData) {
      add(0, "goawayReceived " + last);
    }

    private void add(int id, String line) {
      seen.computeIfAbsent(id, key -> new Lines()).add(line);
    }

    private void reactAndThrow(int id, String kind) {
      react(id, kind);
      Throwable cause = toThrow;
      toThrow = null;
      if (cause != null)
        PlatformDependent.throwException(cause);
    }
  }

  private static String describeUnknown(int type, int flags, ByteBuf payload) {
    return "unknown " + (type & 0xff) + " " + (flags & 0xff) + " " + Http2Notation.brief(Notation.bytesOf(payload), 40);
  }

  private Throwable toThrow;
  private Http2ConnectionHandler handler;
  private Step options;
  private long cutState;
  private EmbeddedChannel channel;
  private final ByteBuf unread = Unpooled.buffer();
  private final ByteBuf block = Unpooled.buffer();
  private boolean blockEndsStream;
  private final Http2HeadersDecoder decoder = new DefaultHttp2HeadersDecoder(false, 1 << 20);
  private final Map<Integer, Lines> wire = new TreeMap<>();
  private final Map<Integer, Lines> seen = new TreeMap<>();
  private final Set<Integer> inRead = new TreeSet<>();
  private final Map<Integer, Integer> writeCounts = new HashMap<>();
  private final Map<String, ChannelFuture> writes = new TreeMap<>();
  private final Map<String, Step> rules = new HashMap<>();
  private final Map<Integer, Channel> streams = new HashMap<>();

  @Override
  public void run(Step step) throws Throwable {
    Driver.attempt(() -> perform(step));
    if (channel == null)
      return;
    for (int i = 0; i < 3; i++) channel.runPendingTasks();
    readWire();
    wire.forEach((id, lines) -> lines.traceAs("wire " + id + " "));
    seen.forEach((id, lines) -> lines.traceAs(id + " "));
    inRead.forEach(id -> Driver.trace(id + " has no read-complete"));
    inRead.clear();
    writes.forEach((name, future) -> {
      if (future.isDone())
        Driver.trace("write " + name + ": " + (future.isSuccess() ? "success" : describeFailure(future.cause())));
    });
    writes.values().removeIf(Future::isDone);
  }

  @Override
  public void close() {
    rules.clear();
    if (channel != null)
      channel.unsafe().close(channel.voidPromise());
  }

  private static String describeFailure(Throwable cause) {
    return cause instanceof Http2Exception known ? "Http2Exception " + known.error().code() : Driver.nameOf(cause);
  }

  private boolean has(String option) {
    return options.words().contains(option);
  }

  private int option(String name, int usual) {
    for (Http2Notation.Field each : Http2Notation.fieldsOf(options)) {
      if (each.name().equals(name))
        return Integer.parseInt(each.value());
    }
    return usual;
  }

  private void start(Step step) throws Exception {
    options = step;
    Http2Settings settings = Http2Settings.defaultSettings();
    if (option("window", -1) >= 0)
      settings.initialWindowSize(option("window", 0));
    if (option("streams", -1) >= 0)
      settings.maxConcurrentStreams(option("streams", 0));
    if (option("headers", -1) >= 0)
      settings.maxHeaderListSize(option("headers", 0));
    if (has("connect"))
      settings.connectProtocolEnabled(true);
    Http2FrameCodecBuilder builder =
        has("server") ? Http2FrameCodecBuilder.forServer() : Http2FrameCodecBuilder.forClient();
    builder.initialSettings(settings).gracefulShutdownTimeoutMillis(option("graceful", 0));
    if (option("resets", -1) >= 0)
      builder.decoderEnforceMaxRstFramesPerWindow(option("resets", 0), 30);
    cutState = option("cut", 0);
    // Netty's multiplexer tells a server by its channel's parent.
    channel = new EmbeddedChannel(
        has("server") ? new LocalServerChannel() : null, DefaultChannelId.newInstance(), false, false);
    boolean hasChannels = !has("listener") && !has("adapters");
    handler = hasChannels ? builder.build() : newConnectionHandler(settings);
    Http2MultiplexHandler multiplexer = hasChannels ? new Http2MultiplexHandler(initializer(0), initializer(1)) : null;
    if (has("upgrade"))
      addUpgradeHandlers(multiplexer);
    else
      channel.pipeline().addLast(handler, multiplexer);
    channel.pipeline().addLast(new Tracer(0));
    channel.register();
    channel.freezeTime();
    if (has("bare"))
      return;
    if (has("upgrade")) {
      exchangeUpgrade(has("POST") ? "POST" : has("HEAD") ? "HEAD" : "GET");
      return;
    }
    receive((has("server") ? "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" : "") + Http2Notation.frame(4, 0, 0, "")
        + (has("unacked") ? "" : Http2Notation.frame(4, 1, 0, "")));
    readWire();
    wire.clear();
    seen.clear();
  }

  private Http2ConnectionHandler newConnectionHandler(Http2Settings settings) {
    Http2Connection connection = new DefaultHttp2Connection(has("server"));
    var builder = new HttpToHttp2ConnectionHandlerBuilder().connection(connection).initialSettings(settings);
    builder.gracefulShutdownTimeoutMillis(option("graceful", 0)).httpScheme(HttpScheme.HTTP);
    if (has("adapters"))
      builder.frameListener(new InboundHttp2ToHttpAdapterBuilder(connection).maxContentLength(20).build());
    else
      builder.frameListener(new FrameTracer());
    Http2ConnectionHandler built = builder.build();
    if (has("listener"))
      connection.addListener(new FrameTracer());
    return built;
  }

  private void addUpgradeHandlers(Http2MultiplexHandler multiplexer) {
    if (has("client")) {
      var codec = new HttpClientCodec();
      var upgrade = new Http2ClientUpgradeCodec(handler, multiplexer);
      channel.pipeline().addLast(codec, new HttpClientUpgradeHandler(codec, upgrade, 100));
      return;
    }
    var codec = new HttpServerCodec();
    var upgrade = multiplexer != null ? new Http2ServerUpgradeCodec("h2", handler, multiplexer)
                                      : new Http2ServerUpgradeCodec(handler);
    var upgrader = new HttpServerUpgradeHandler(codec, protocol -> upgrade, 100);
    channel.pipeline().addLast(new CleartextHttp2ServerUpgradeHandler(codec, upgrader, handler));
  }

  /** What stream 1 has seen stays in the trace. */
  private void exchangeUpgrade(String method) throws Exception {
    String settings = Http2Notation.frame(4, 0, 0, "") + Http2Notation.frame(4, 1, 0, "");
    if (has("server")) {
      receive(method + " /up HTTP/1.1\r\nHost: h\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n"
          + "HTTP2-Settings: AAQAAAAF\r\nContent-Length: " + (method.equals("POST") ? "2\r\n\r\nhi" : "0\r\n\r\n"));
      ByteBuf head = channel.readOutbound();
      Driver.trace(Notation.bytesOf(head).substring(0, 12));
      head.release();
      receive("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + settings);
    } else {
      channel.writeOutbound(Http2Notation.messageOf(new Step(List.of("fullRequest", method, "/up", "-", "Host=h"))));
      channel.releaseOutbound();
      receive("HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n" + settings);
    }
    channel.runPendingTasks();
    readWire();
    wire.clear();
    seen.remove(0);
  }

  /** A stream that the peer opens has no label, and goes by its id. */
  private ChannelHandler initializer(int label) {
    return new ChannelInitializer<Http2StreamChannel>() {
      @Override
      protected void initChannel(Http2StreamChannel stream) {
        int id = label != 0 ? label : stream.stream().id();
        streams.put(id, stream);
        if (has("manual"))
          stream.config().setAutoRead(false);
        if (has("objects"))
          stream.pipeline().addLast(new Http2StreamFrameToHttpObjectCodec(has("server")));
        stream.pipeline().addLast(new Tracer(id));
      }
    };
  }

  private void receive(String bytes) {
    while (!bytes.isEmpty() && channel.isOpen()) {
      int size = bytes.length();
      if (cutState != 0) {
        cutState = cutState * 75 % 65_537;
        size = (int) Math.min(size, 1 + cutState % (8 + size / 2));
      }
      channel.writeInbound(Notation.buffer(bytes.substring(0, size)));
      bytes = bytes.substring(size);
    }
  }

  private void readWire() throws Http2Exception {
    for (ByteBuf bytes; (bytes = channel.readOutbound()) != null; bytes.release()) {
      if (!bytes.equals(Http2CodecUtil.connectionPrefaceBuf()))
        unread.writeBytes(bytes);
    }
    while (
        unread.readableBytes() >= 9 && unread.readableBytes() >= 9 + unread.getUnsignedMedium(unread.readerIndex())) {
      int size = unread.readUnsignedMedium();
      noteSent(unread.readByte(), unread.readByte(), unread.readInt(), unread.readSlice(size));
    }
  }

  private void noteSent(int type, int flags, int stream, ByteBuf payload) throws Http2Exception {
    Lines lines = wire.computeIfAbsent(stream, key -> new Lines());
    boolean isFlagged = (flags & 1) != 0;
    switch (type) {
      case 0 -> lines.addData("data", payload, isFlagged ? " end" : "");
      case 1, 9 -> {
        if (type == 1)
          blockEndsStream = isFlagged;
        block.writeBytes(payload.skipBytes((flags & 0x20) != 0 ? 5 : 0));
        if ((flags & 4) == 0)
          return;
        lines.add((blockEndsStream ? "headers end" : "headers")
            + Http2Notation.spell(decoder.decodeHeaders(stream, block), false));
      }
      case 3 -> lines.add("reset " + payload.readInt());
      case 6 -> lines.add((isFlagged ? "pong " : "ping ") + payload.readLong());
      case 7 ->
        lines.add(
            "goaway " + (has("coarse") && payload.getInt(4) != 0 ? "-" : payload.getInt(0)) + " " + payload.getInt(4));
      case 4 -> {
        Set<String> entries = new TreeSet<>(List.of(""));
        while (payload.isReadable()) entries.add(payload.readUnsignedShort() + "=" + payload.readUnsignedInt());
        lines.add(isFlagged ? "ack" : "settings" + String.join(" ", entries));
      }
      default -> {
        if ((type & 0xff) > 9)
          lines.add(describeUnknown(type, flags, payload));
        else if (stream == 0 ? has("credit") : option("window", -1) >= 0)
          lines.add("window " + payload.readInt());
      }
    }
  }

  private void react(int id, String kind) {
    Step rule = rules.remove(id + " " + kind);
    if (rule != null)
      Driver.attempt(() -> perform(rule));
  }

  private void perform(Step step) throws Exception {
    String verb = step.verb();
    if (verb.equals("server") || verb.equals("client")) {
      start(step);
    } else if (channel == null) {
      throw new Step.Bad("neither server nor client");
    } else if (!step.target().isEmpty()) {
      int id = Integer.parseInt(step.target());
      if (has("listener") && performOnConnection(id, step))
        return;
      if (id != 0 && !streams.containsKey(id)) {
        Driver.trace("no such stream");
      } else {
        performOn(id == 0 ? channel : streams.get(id), id, step);
      }
    } else {
      switch (verb) {
        case "peer" ->
          receive(
              String.join("", Http2Notation.partsOf(step.slice(1)).stream().map(Http2Notation::bytesOfFrame).toList()));
        case "open" -> {
          Future<?> opened = new Http2StreamChannelBootstrap(channel).handler(initializer(step.integer(1))).open();
          if (!opened.isSuccess())
            Driver.trace(Driver.outcomeOf(opened));
        }
        case "on" -> rules.put(step.get(1) + " " + step.get(2), step.slice(3));
        case "advance" -> channel.advanceTimeBy(step.integer(1), TimeUnit.MILLISECONDS);
        case "hangUp" -> channel.unsafe().close(channel.voidPromise());
        default -> throw new Step.Bad("unknown step " + verb);
      }
    }
  }

  /** False if the step is one for the channel. */
  private boolean performOnConnection(int id, Step step) throws Exception {
    Http2Connection connection = handler.connection();
    Http2Stream stream = connection.stream(id);
    Http2LocalFlowController local = connection.local().flowController();
    String verb = step.verb();
    if (verb.equals("write") || verb.equals("out")) {
      for (Step words : Http2Notation.partsOf(step.slice(1))) {
        String name = id + "." + writeCounts.merge(id, 1, Integer::sum);
        writes.put(name, encode(id, words));
      }
      if (verb.equals("out"))
        channel.flush();
    } else if (verb.equals("consume")) {
      local.consumeBytes(stream, step.integer(1));
      channel.flush();
    } else if (verb.equals("throw")) {
      toThrow = step.get(1).equals("stream") ? Http2Exception.streamError(id, Http2Error.CANCEL, "on purpose")
                                             : Http2Notation.exceptionOf(step.slice(1));
    } else if (verb.equals("state") && id != 0) {
      Driver.trace(stream == null ? "none" : stream.state().toString());
      if (stream != null)
        Driver.trace("unconsumed=" + local.unconsumedBytes(stream) + " in=" + local.windowSize(stream)
            + " out=" + connection.remote().flowController().windowSize(stream));
    } else if (verb.equals("counts")) {
      Driver.trace("active=" + connection.numActiveStreams() + " local=" + connection.local().lastStreamCreated()
          + " remote=" + connection.remote().lastStreamCreated() + " sent=" + connection.goAwaySent()
          + " received=" + connection.goAwayReceived());
    } else {
      return false;
    }
    return true;
  }

  private ChannelFuture encode(int id, Step words) {
    Http2ConnectionEncoder encoder = handler.encoder();
    ChannelHandlerContext ctx = channel.pipeline().firstContext();
    ChannelPromise promise = ctx.newPromise();
    if (words.get(0).equals("goaway"))
      return handler.goAway(ctx, words.integer(1), words.integer(2), Unpooled.EMPTY_BUFFER, promise);
    if (words.get(0).equals("frame")) {
      ByteBuf payload = ((Http2DataFrame) Http2Notation.messageOf(new Step(List.of("data", words.get(3))))).content();
      Http2Flags flags = new Http2Flags((short) words.integer(2));
      return encoder.writeFrame(ctx, (byte) words.integer(1), id, flags, payload, promise);
    }
    Object msg = Http2Notation.messageOf(words);
    if (msg instanceof Http2HeadersFrame head)
      return encoder.writeHeaders(ctx, id, head.headers(), 0, head.isEndStream(), promise);
    if (msg instanceof Http2DataFrame data)
      return encoder.writeData(ctx, id, data.content(), 0, data.isEndStream(), promise);
    if (msg instanceof Http2ResetFrame reset)
      return encoder.writeRstStream(ctx, id, reset.errorCode(), promise);
    if (msg instanceof Http2PingFrame ping)
      return encoder.writePing(ctx, false, ping.content(), promise);
    return encoder.writeSettings(ctx, ((Http2SettingsFrame) msg).settings(), promise);
  }

  private void performOn(Channel target, int id, Step step) {
    switch (step.verb()) {
      case "write", "out" -> {
        for (Step words : Http2Notation.partsOf(step.slice(1))) {
          String name = id + "." + writeCounts.merge(id, 1, Integer::sum);
          writes.put(name, target.pipeline().write(Http2Notation.messageOf(words)));
        }
        if (step.verb().equals("out"))
          target.pipeline().flush();
      }
      case "flush" -> target.pipeline().flush();
      case "close" -> target.pipeline().close();
      case "read" -> target.read();
      case "autoRead" -> target.config().setAutoRead(step.flag(1));
      case "error" -> target.pipeline().fireExceptionCaught(Http2Notation.exceptionOf(step.slice(1)));
      case "event" ->
        target.pipeline().fireUserEventTriggered(Http2Notation.EVENTS.getOrDefault(step.get(1), step.get(1)));
      case "state" -> Driver.trace(!target.isOpen() ? "closed" : target.isWritable() ? "writable" : "unwritable");
      default -> throw new Step.Bad("unknown step " + step.verb());
    }
  }
}
