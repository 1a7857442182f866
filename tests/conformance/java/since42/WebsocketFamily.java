import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http.websocketx.*;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler.ClientHandshakeStateEvent;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler.HandshakeComplete;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler.ServerHandshakeStateEvent;
import io.netty.handler.codec.http.websocketx.extensions.compression.WebSocketClientCompressionHandler;
import io.netty.handler.codec.http.websocketx.extensions.compression.WebSocketServerCompressionHandler;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The steps of scenarios/websocket.txt. cpp/websocket_family.cc explains its parts. */
final class WebsocketFamily extends ClockedScript {
  private static final List<String> OPCODES =
      List.of("more", "text", "binary", "", "", "", "", "", "close", "ping", "pong");
  private static final Pattern FRAME = Pattern.compile("(more|text|binary|close|ping|pong)(\\+?)([1-7]?):(.*)");

  private final StringBuilder unsent = new StringBuilder();
  private WebSocketClientProtocolHandler client;
  private String input = "";
  private String key = "";
  private long seed;
  private boolean readAsked;
  private boolean holding;
  private boolean quiet;

  WebsocketFamily() {
    pipeline.addFirst(
        "socket",
        new ChannelOutboundHandlerAdapter() {
          @Override
          public void flush(ChannelHandlerContext ctx) {
            if (!holding) ctx.flush();
          }
        });
  }

  @Override
  ChannelHandler makeHandler(Step words) {
    Map<String, String> options = new HashMap<>();
    for (String word : words.slice(1).words()) {
      options.put(word.split("=")[0], Notation.unescapeBytes(word.substring(word.indexOf('=') + 1)));
    }
    int max = Integer.parseInt(options.getOrDefault("max", "65536"));
    WebSocketDecoderConfig decoder =
        WebSocketDecoderConfig.newBuilder()
            .maxFramePayloadLength(max)
            .expectMaskedFrames(!options.containsKey("unmasked"))
            .allowMaskMismatch(options.containsKey("anyMask"))
            .allowExtensions(options.containsKey("extensions"))
            .closeOnProtocolViolation(!options.containsKey("stayOpen"))
            .withUTF8Validator(!options.containsKey("anyText"))
            .build();
    return switch (words.get(0)) {
      case "serverCodec" -> new HttpServerCodec();
      case "clientCodec" -> new HttpClientCodec();
      case "requestDecoder" -> new HttpRequestDecoder();
      case "responseEncoder" -> new HttpResponseEncoder();
      case "httpAggregator" -> new HttpObjectAggregator(8192);
      case "decoder" -> new WebSocket13FrameDecoder(decoder);
      case "encoder" -> new WebSocket13FrameEncoder(options.containsKey("mask"));
      case "validator" -> new Utf8FrameValidator(!options.containsKey("stayOpen"));
      case "aggregator" -> new WebSocketFrameAggregator(max);
      case "serverDeflate" -> new WebSocketServerCompressionHandler(max);
      case "clientDeflate" -> new WebSocketClientCompressionHandler(max);
      case "serverExtensions" -> WebsocketExtensions.forServer(options, max);
      case "clientExtensions" -> WebsocketExtensions.forClient(options, max);
      case "server" -> newServer(options, decoder);
      case "client" -> client = newClient(options, decoder);
      default -> throw new Step.Bad("unknown handler " + words.get(0));
    };
  }

  private static ChannelHandler newServer(Map<String, String> options, WebSocketDecoderConfig decoder) {
    var config = WebSocketServerProtocolConfig.newBuilder().decoderConfig(decoder);
    config.websocketPath(options.getOrDefault("path", "/ws")).subprotocols(options.get("protocols"));
    config.checkStartsWith(options.containsKey("prefix"));
    config.handleCloseFrames(!options.containsKey("passClose")).dropPongFrames(!options.containsKey("passPong"));
    if (options.containsKey("timeout")) config.handshakeTimeoutMillis(Long.parseLong(options.get("timeout")));
    if (options.containsKey("force")) config.forceCloseTimeoutMillis(Long.parseLong(options.get("force")));
    if (options.containsKey("bye")) config.sendCloseFrame(byeOf(options));
    if (options.containsKey("silent")) config.sendCloseFrame(null);
    return new WebSocketServerProtocolHandler(config.build());
  }

  private static WebSocketClientProtocolHandler newClient(Map<String, String> options, WebSocketDecoderConfig decoder) {
    var config = WebSocketClientProtocolConfig.newBuilder();
    config.webSocketUri(options.getOrDefault("uri", "ws://host/ws")).subprotocol(options.get("protocols"));
    config.allowExtensions(decoder.allowExtensions()).maxFramePayloadLength(decoder.maxFramePayloadLength());
    config.performMasking(decoder.expectMaskedFrames()).allowMaskMismatch(decoder.allowMaskMismatch());
    config.absoluteUpgradeUrl(options.containsKey("absolute")).generateOriginHeader(!options.containsKey("noOrigin"));
    config.withUTF8Validator(decoder.withUTF8Validator());
    config.handleCloseFrames(!options.containsKey("passClose")).dropPongFrames(!options.containsKey("passPong"));
    if (options.containsKey("timeout")) config.handshakeTimeoutMillis(Long.parseLong(options.get("timeout")));
    if (options.containsKey("force")) config.forceCloseTimeoutMillis(Long.parseLong(options.get("force")));
    if (options.containsKey("bye")) config.sendCloseFrame(byeOf(options));
    if (options.containsKey("silent")) config.sendCloseFrame(null);
    if (options.containsKey("header")) {
      String[] field = options.get("header").split(":", 2);
      config.customHeaders(new DefaultHttpHeaders().add(field[0], field[1]));
    }
    return new WebSocketClientProtocolHandler(config.build());
  }

  private static WebSocketCloseStatus byeOf(Map<String, String> options) {
    return WebSocketCloseStatus.valueOf(Integer.parseInt(options.get("bye")));
  }

  @Override
  Object makeMessage(String word) throws Exception {
    Matcher parts = FRAME.matcher(word);
    if (!parts.matches()) return super.makeMessage(word);
    boolean isFinal = parts.group(2).isEmpty();
    int rsv = Integer.parseInt("0" + parts.group(3));
    ByteBuf payload = Notation.buffer(Notation.unescapeBytes(parts.group(4)));
    return switch (parts.group(1)) {
      case "more" -> new ContinuationWebSocketFrame(isFinal, rsv, payload);
      case "text" -> new TextWebSocketFrame(isFinal, rsv, payload);
      case "binary" -> new BinaryWebSocketFrame(isFinal, rsv, payload);
      case "close" -> new CloseWebSocketFrame(isFinal, rsv, payload);
      case "ping" -> new PingWebSocketFrame(isFinal, rsv, payload);
      default -> new PongWebSocketFrame(isFinal, rsv, payload);
    };
  }

  private static String spell(String kind, boolean isFinal, int rsv, String payload) {
    String shown =
        payload.length() > 200
            ? payload.length() + "-bytes-" + Integer.toHexString(payload.hashCode())
            : Notation.escapeBytes(payload);
    return kind + (isFinal ? "" : "+") + (rsv != 0 ? rsv : "") + ":" + shown;
  }

  @Override
  String describe(Object msg) {
    if (msg instanceof WebSocketFrame frame) {
      String kind = frame.getClass().getSimpleName().replace("WebSocketFrame", "").replace("Continuation", "more");
      return spell(kind.toLowerCase(), frame.isFinalFragment(), frame.rsv(), Notation.bytesOf(frame.content()));
    }
    if (msg instanceof HttpRequest request) return "request " + request.uri();
    return msg instanceof HttpObject ? "http" : super.describe(msg);
  }

  @Override
  String describeEvent(Object event) {
    if (event instanceof HandshakeComplete done) {
      return "upgraded " + done.requestUri() + " [" + Objects.toString(done.selectedSubprotocol(), "") + "]";
    }
    if (event instanceof ClientHandshakeStateEvent) {
      return event + " [" + Objects.toString(client.handshaker().actualSubprotocol(), "") + "]";
    }
    return event instanceof ServerHandshakeStateEvent ? event.toString() : "event";
  }

  @Override
  void onReadComplete() {}

  @Override
  void onRead() {
    readAsked = true;
  }

  @Override
  void onWrite(Object msg) {
    if (msg instanceof ByteBuf bytes) unsent.append(Notation.bytesOf(bytes));
  }

  @Override
  void onFlush() {
    ByteBuf rest = Notation.buffer(unsent.toString());
    unsent.setLength(0);
    while (rest.isReadable() && embedded.isOpen()) {
      String text = Notation.bytesOf(rest);
      String shown = text.startsWith("GET ") || text.startsWith("HTTP/") ? takeHead(rest) : takeFrame(rest);
      if (!quiet) Driver.trace("sent " + shown);
      quiet = false;
    }
  }

  private String takeHead(ByteBuf rest) {
    String text = Notation.bytesOf(rest);
    int end = text.indexOf("\r\n\r\n");
    String[] lines = text.substring(0, end).split("\r\n");
    boolean refuses = text.startsWith("HTTP/1.1 400");
    rest.skipBytes(refuses ? text.length() : end + 4);
    for (int i = 1; i < lines.length; i++) {
      if (lines[i].startsWith("content-length: ") && refuses) lines[i] = "content-length: N";
      if (!lines[i].startsWith("sec-websocket-key: ")) continue;
      key = lines[i].substring(lines[i].indexOf(' ') + 1);
      if (Base64.getDecoder().decode(key).length == 16) lines[i] = "sec-websocket-key: KEY";
    }
    Arrays.sort(lines, 1, lines.length);
    return String.join("|", lines);
  }

  private static String takeFrame(ByteBuf rest) {
    int first = rest.readUnsignedByte();
    int second = rest.readUnsignedByte();
    int form = second % 128;
    byte[] bytes = new byte[form < 126 ? form : form == 126 ? rest.readUnsignedShort() : (int) rest.readLong()];
    int mask = second >= 128 ? rest.readInt() : 0;
    for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (rest.readByte() ^ mask >> (24 - i % 4 * 8));
    String payload = new String(bytes, ISO_8859_1);
    if (first == 0x88 && payload.matches("(?s)\\x03[\\xea\\xef\\xf1].*")) payload = payload.substring(0, 2);
    String width = form < 126 ? "" : form == 126 ? " length16" : " length64";
    String frame = spell(OPCODES.get(first & 15), first >= 128, first >> 4 & 7, payload);
    return frame + (second >= 128 ? " masked" : "") + width;
  }

  @Override
  public void run(Step step) {
    super.run(step);
    while (!input.isEmpty() && embedded.isOpen() && (readAsked || embedded.config().isAutoRead())) {
      readAsked = false;
      if (seed > 0) seed = seed * 48_271 % 2_147_483_647;
      long size = seed == 0 ? input.length() : 1 + seed / 3 % (seed % 3 == 0 ? 4 : input.length());
      super.run(new Step(List.of("feed", String.valueOf(Math.min(size, input.length())))));
    }
  }

  @Override
  void perform(Step step) throws Exception {
    switch (step.get(0)) {
      case "feed" -> {
        ByteBuf piece = Notation.buffer(input.substring(0, step.integer(1)));
        input = input.substring(step.integer(1));
        pipeline.fireChannelRead(piece).fireChannelReadComplete();
      }
      case "peer" -> {
        byte[] proof = (key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(ISO_8859_1);
        String accept = Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-1").digest(proof));
        input += Notation.unescapeText(step.slice(1)).replace("ACCEPT", accept);
      }
      case "bytes" -> step.slice(1).words().forEach(word -> input += Notation.unescapeBytes(word));
      case "cut" -> seed = step.integer(1);
      case "active" -> {
        quiet = step.size() > 1;
        pipeline.fireChannelActive();
      }
      case "respond" -> {
        write(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.NO_CONTENT));
        pipeline.flush();
      }
      case "goodbye" ->
          client.handshaker().close(embedded, new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
      case "hold" -> {
        holding = step.flag(1);
        if (!holding && pipeline.context("socket") != null) pipeline.context("socket").flush();
      }
      case "close" -> pipeline.close().addListener(done -> Driver.trace("closed " + Driver.outcomeOf(done)));
      case "unread" -> Driver.trace(input.length() + " bytes unread");
      default -> super.perform(step);
    }
  }
}
