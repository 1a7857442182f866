import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.*;
import io.netty.handler.codec.*;
import io.netty.handler.codec.compression.StandardCompressionOptions;
import io.netty.handler.codec.http.*;
import java.io.*;
import java.nio.file.Files;
import java.util.*;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** The steps of scenarios/http.txt. cpp/http_script.h is the counterpart. */
class HttpFamily extends ClockedScript {
  private static File sample;
  private final StringBuilder written = new StringBuilder();
  private boolean detailed;
  private boolean hasAsked;

  static String abridged(CharSequence bytes) {
    if (bytes.length() <= 300) return Notation.escapeText(bytes);
    String start = Notation.escapeText(bytes.subSequence(0, 20));
    return start + "..." + bytes.length() + "#" + Integer.toHexString(bytes.toString().hashCode());
  }

  static File sampleFile() throws IOException {
    if (sample == null) {
      sample = File.createTempFile("netty_cpp_sample.", "");
      sample.deleteOnExit();
      Files.writeString(sample.toPath(), "f".repeat(1 << 16));
    }
    return sample;
  }

  @Override
  public void run(Step step) {
    hasAsked = false;
    super.run(step);
    while (embedded.hasPendingTasks()) embedded.runPendingTasks(); // Those that a timer has queued.
  }

  @Override
  ChannelHandler makeHandler(Step words) throws Exception {
    HttpDecoderConfig limits = new HttpDecoderConfig();
    if (words.size() > 3 && words.get(0).matches("server|client|.*Decoder")) {
      limits.setMaxInitialLineLength(words.integer(1)).setMaxHeaderSize(words.integer(2));
      limits.setMaxChunkSize(words.integer(3));
    }
    String option = words.get(words.size() - 1);
    return switch (words.get(0)) {
      case "server" -> new HttpServerCodec(limits);
      case "client" -> new HttpClientCodec(limits, option.equals("nested"), option.equals("counting"));
      case "requestDecoder" -> new HttpRequestDecoder(limits);
      case "responseDecoder" -> new HttpResponseDecoder(limits);
      case "requestEncoder" -> new HttpRequestEncoder();
      case "responseEncoder" -> new HttpResponseEncoder();
      case "aggregator" -> new HttpObjectAggregator(words.integer(1), option.equals("closing"));
      case "keepAlive" -> new HttpServerKeepAliveHandler();
      case "expect" -> new ChoosyExpectHandler();
      case "decompressor" -> new HttpContentDecompressor(option.equals("strict"), 0);
      case "inflatingReader" -> new InflatingReader();
      case "compressor" -> new HttpContentCompressor(
          words.integer(1), StandardCompressionOptions.gzip(), StandardCompressionOptions.deflate());
      case "serverUpgrade" -> new HttpServerUpgradeHandler(pipeline.get(HttpServerCodec.class),
          protocol -> "pairs".contentEquals(protocol) ? new Pairs() : null, words.integer(1));
      case "clientUpgrade" -> new HttpClientUpgradeHandler(pipeline.get(HttpClientCodec.class), new Pairs(), 100);
      default -> Codecs.create(words);
    };
  }

  @Override
  Object makeMessage(String word) throws Exception {
    if (word.startsWith("file:")) return new DefaultFileRegion(sampleFile(), 0, Integer.parseInt(word.substring(5)));
    return super.makeMessage(word);
  }

  final HttpObject makeHttpMessage(Step words) {
    String kind = words.get(0);
    String text = (kind.equals("last") ? "\r\n\r\n" : "") + Notation.unescapeText(words.slice(1));
    String[] parts = (text + "\r\n\r\n\r\n\r\n").split("\r\n\r\n", -1);
    if (kind.equals("content")) return new DefaultHttpContent(Notation.buffer(parts[0]));
    String[] lineAndFields = (parts[0] + "\r\n").split("\r\n", 2);
    String[] line = lineAndFields[0].split(" ", 3);

    HttpObject msg;
    ByteBuf body = Notation.buffer(parts[1]);
    if (kind.equals("last")) {
      msg = new DefaultLastHttpContent(body);
    } else if (line[0].startsWith("HTTP/")) {
      HttpVersion version = HttpVersion.valueOf(line[0]);
      int code = Integer.parseInt(line[1]);
      HttpResponseStatus status = line.length < 3 ? HttpResponseStatus.valueOf(code) : new HttpResponseStatus(code, line[2]);
      msg = kind.equals("full") ? new DefaultFullHttpResponse(version, status, body) : new DefaultHttpResponse(version, status);
    } else {
      HttpVersion version = HttpVersion.valueOf(line[2]);
      HttpMethod method = HttpMethod.valueOf(line[0]);
      msg = kind.equals("full")
          ? new DefaultFullHttpRequest(version, method, line[1], body)
          : new DefaultHttpRequest(version, method, line[1]);
    }
    if (msg instanceof HttpMessage head) addFields(head.headers(), lineAndFields[1]);
    if (msg instanceof LastHttpContent last) addFields(last.trailingHeaders(), parts[2]);
    return msg;
  }

  private static void addFields(HttpHeaders headers, String lines) {
    for (String line : lines.split("\r\n")) {
      if (!line.isEmpty()) headers.add(line.split(": ", 2)[0], line.split(": ", 2)[1]);
    }
  }

  private static String describeFields(HttpHeaders headers) {
    StringBuilder text = new StringBuilder();
    headers.forEach(field -> text.append(field.getKey()).append(": ").append(field.getValue()).append("\r\n"));
    return " {" + abridged(text) + "}";
  }

  private static String describeLine(HttpMessage head) {
    return abridged(head instanceof HttpRequest request
        ? request.method() + " " + request.uri() + " " + head.protocolVersion()
        : head.protocolVersion() + " " + ((HttpResponse) head).status());
  }

  private static String describeFault(Throwable cause) {
    boolean isNamed = cause instanceof TooLongFrameException || cause instanceof PrematureChannelClosureException;
    return isNamed ? Driver.nameOf(cause) : "malformed";
  }

  @Override
  String describe(Object msg) {
    if (msg instanceof ByteBuf bytes) return abridged(Notation.bytesOf(bytes));
    if (msg instanceof FileRegion file) return "(file:" + file.count() + ")";
    if (!(msg instanceof HttpObject object)) return super.describe(msg);
    Throwable fault = object.decoderResult().cause();
    boolean isLast = msg instanceof LastHttpContent;
    String text = isLast ? "last" : "content";
    if (msg instanceof HttpMessage head) {
      if (fault != null && !detailed) return "failed " + describeLine(head) + ": " + describeFault(fault);
      text = (isLast ? "full " : "head ") + describeLine(head) + describeFields(head.headers());
    }
    if (msg instanceof HttpContent content) text += " <" + abridged(Notation.bytesOf(content.content())) + ">";
    if (msg instanceof LastHttpContent last && !last.trailingHeaders().isEmpty()) {
      text += describeFields(last.trailingHeaders());
    }
    return fault == null ? text : text + " failed: " + (detailed ? Driver.nameOf(fault) : describeFault(fault));
  }

  @Override
  String describeEvent(Object event) {
    if (event instanceof HttpServerUpgradeHandler.UpgradeEvent upgrade) {
      return "upgraded to " + upgrade.protocol() + " by " + describeLine(upgrade.upgradeRequest());
    }
    return event instanceof Enum<?> stage ? stage.name() : event.getClass().getSimpleName();
  }

  @Override
  void onRead() {
    if (!hasAsked) super.onRead();
    hasAsked = true;
  }

  @Override
  void onWrite(Object msg) {
    written.append(msg instanceof ByteBuf bytes ? Notation.bytesOf(bytes) : describe(msg));
  }

  final String takeWritten() {
    String text = written.toString();
    written.setLength(0);
    return text;
  }

  @Override
  void onFlush() {
    String text = takeWritten();
    if (!text.isEmpty() && embedded.isOpen()) Driver.trace("flush [" + abridged(text) + "]");
  }

  @Override
  void perform(Step step) throws Exception {
    switch (step.get(0)) {
      case "recv", "part" -> {
        if (!embedded.isOpen()) return;
        pipeline.fireChannelRead(Notation.buffer(Notation.unescapeText(step.slice(1))));
        if (step.get(0).equals("recv")) pipeline.fireChannelReadComplete();
      }
      case "send", "queue" -> {
        write(makeHttpMessage(step.slice(1)));
        if (step.get(0).equals("send")) pipeline.flush();
      }
      case "object" -> pipeline.fireChannelRead(makeHttpMessage(step.slice(1))).fireChannelReadComplete();
      case "inspect" -> {
        HttpMessage head = (HttpMessage) makeHttpMessage(step.slice(1));
        Driver.trace(String.format("keepAlive=%s chunked=%s continue=%s length=%d type=%s charset=%s",
            HttpUtil.isKeepAlive(head), HttpUtil.isTransferEncodingChunked(head), HttpUtil.is100ContinueExpected(head),
            HttpUtil.getContentLength(head, -1L), HttpUtil.getMimeType(head), HttpUtil.getCharsetAsSequence(head)));
      }
      case "detailed" -> detailed = true;
      default -> {
        if (!HttpValues.perform(step)) super.perform(step);
      }
    }
  }

  private static final class Pairs
      implements HttpServerUpgradeHandler.UpgradeCodec, HttpClientUpgradeHandler.UpgradeCodec {
    @Override
    public Collection<CharSequence> requiredUpgradeHeaders() {
      return List.of("X-Key");
    }

    @Override
    public boolean prepareUpgradeResponse(ChannelHandlerContext ctx, FullHttpRequest request, HttpHeaders headers) {
      headers.add("X-Accept", "yes");
      return !request.headers().contains("X-Key", "wrong", false);
    }

    @Override
    public CharSequence protocol() {
      return "pairs";
    }

    @Override
    public Collection<CharSequence> setUpgradeHeaders(ChannelHandlerContext ctx, HttpRequest request) {
      request.headers().set("X-Key", "1");
      return List.of("X-Key");
    }

    @Override
    public void upgradeTo(ChannelHandlerContext ctx, FullHttpRequest request) {
      begin(ctx, request);
    }

    @Override
    public void upgradeTo(ChannelHandlerContext ctx, FullHttpResponse response) {
      begin(ctx, response);
    }

    private static void begin(ChannelHandlerContext ctx, HttpContent handshake) {
      Driver.trace("upgradeTo [" + abridged(Notation.bytesOf(handshake.content())) + "]");
      ctx.pipeline().addAfter(ctx.name(), "pairs", new FixedLengthFrameDecoder(2));
    }
  }

  private static final class ChoosyExpectHandler extends HttpServerExpectContinueHandler {
    @Override
    protected HttpResponse acceptMessage(HttpRequest request) {
      return request.uri().equals("/no") ? null : super.acceptMessage(request);
    }
  }

  private static final class InflatingReader extends ChannelOutboundHandlerAdapter {
    private HttpResponse head;
    private String body = "";

    @Override
    public void write(ChannelHandlerContext ctx, Object msg, ChannelPromise promise) throws IOException {
      if (msg instanceof HttpResponse response) head = response;
      if (msg instanceof HttpContent content) body += Notation.bytesOf(content.content());
      if (msg instanceof LastHttpContent last) report(last.trailingHeaders());
      promise.setSuccess();
    }

    private void report(HttpHeaders trailers) throws IOException {
      String coding = head.headers().get("content-encoding", "identity");
      boolean hasItsLength = head.headers().getInt("content-length", -1) == body.length();
      String framing = hasItsLength ? "length" : head.headers().get("transfer-encoding", "unframed");
      InputStream in = new ByteArrayInputStream(body.getBytes(ISO_8859_1));
      body = "";
      if (coding.equals("gzip")) in = new GZIPInputStream(in);
      if (coding.equals("deflate")) in = new InflaterInputStream(in);
      String text = abridged(new String(in.readAllBytes(), ISO_8859_1));
      Driver.trace("sent " + describeLine(head) + " " + coding + " " + framing + " [" + text + "]" + describeFields(trailers));
    }
  }
}
