import io.netty.buffer.ByteBuf;
import io.netty.channel.socket.*;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http2.*;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;

/** How the http2 family spells frames, messages, exceptions and events: see cpp/http2_notation.h. */
final class Http2Notation {
  record Field(String name, String value) {}

  static final Map<String, Object> EVENTS = Map.of("inputShutdown", ChannelInputShutdownEvent.INSTANCE, "inputComplete",
      ChannelInputShutdownReadComplete.INSTANCE, "outputShutdown", ChannelOutputShutdownEvent.INSTANCE, "closeNotify",
      SslCloseCompletionEvent.SUCCESS, "noCloseNotify", new SslCloseCompletionEvent(new IOException()));

  static List<Step> partsOf(Step step) {
    List<Step> parts = new ArrayList<>();
    for (int begin = 0, end = 0; end <= step.size(); end++) {
      if (end < step.size() && !step.get(end).equals("+"))
        continue;
      parts.add(step.slice(begin, end));
      begin = end + 1;
    }
    return parts;
  }

  static List<Field> fieldsOf(Step words) {
    List<Field> fields = new ArrayList<>();
    for (String word : words.words()) {
      String[] sides = word.split("=", 2);
      if (sides.length == 2) {
        fields.add(new Field(Notation.unescapeBytes(sides[0]), Notation.unescapeBytes(sides[1])));
      } else if (List.of("GET", "POST", "HEAD").contains(word)) {
        fields.addAll(fieldsOf(new Step(List.of(":method=" + word, ":scheme=http", ":authority=h", ":path=/"))));
      }
    }
    return fields;
  }

  static String spell(
      Iterable<? extends Map.Entry<? extends CharSequence, ? extends CharSequence>> headers, boolean sortsAll) {
    List<Field> fields = new ArrayList<>();
    headers.forEach(each -> fields.add(new Field(each.getKey().toString(), each.getValue().toString())));
    fields.sort(Comparator.comparing(each -> sortsAll || each.name.startsWith(":") ? each.name : "~"));
    StringBuilder text = new StringBuilder();
    for (Field each : fields) text.append(" " + each.name + "=" + brief(each.value, 60));
    return text.toString();
  }

  static String brief(CharSequence bytes, int longest) {
    return bytes.length() > longest ? bytes.length() + "B" : Notation.escapeBytes(bytes);
  }

  private static String bigEndian(long number, int size) {
    StringBuilder bytes = new StringBuilder();
    while (size-- > 0) bytes.append((char) (number >> 8 * size & 0xff));
    return bytes.toString();
  }

  private static String literal(String text) {
    if (text.length() < 127)
      return (char) text.length() + text;
    String bytes = "\177";
    int rest = text.length() - 127;
    for (; rest >= 128; rest /= 128) bytes += (char) (rest % 128 + 128);
    return bytes + (char) rest + text;
  }

  static String frame(int type, int flags, int stream, String payload) {
    return bigEndian(payload.length(), 3) + (char) type + (char) flags + bigEndian(stream, 4) + payload;
  }

  static String bytesOfFrame(Step words) {
    String kind = words.get(0);
    int end = words.words().contains("end") ? 1 : 0;
    StringBuilder payload = new StringBuilder();
    switch (kind) {
      case "headers", "continuation":
        for (Field each : fieldsOf(words)) payload.append('\0' + literal(each.name) + literal(each.value));
        int flags = end | (words.words().contains("more") ? 0 : 4);
        return frame(kind.equals("headers") ? 1 : 9, flags, words.integer(1), payload.toString());
      case "data":
        String data = Notation.unescapeBytes(words.get(2));
        boolean padded = words.words().contains("padded");
        return frame(0, end | (padded ? 8 : 0), words.integer(1), padded ? "\3" + data + "\0\0\0" : data);
      case "settings":
        for (Field each : fieldsOf(words)) {
          payload.append(bigEndian(Long.parseLong(each.name), 2) + bigEndian(Long.parseLong(each.value), 4));
        }
        return frame(4, 0, 0, payload.toString());
      case "ack":
        return frame(4, 1, 0, "");
      case "reset", "window":
        return frame(kind.equals("reset") ? 3 : 8, 0, words.integer(1), bigEndian(words.integer(2), 4));
      case "ping", "pong":
        return frame(6, kind.equals("pong") ? 1 : 0, 0, bigEndian(words.integer(1), 8));
      case "goaway":
        return frame(7, 0, 0, bigEndian(words.integer(1), 4) + bigEndian(words.integer(2), 4));
      case "frame":
        return frame(words.integer(1), words.integer(2), words.integer(3), Notation.unescapeBytes(words.get(4)));
      case "bytes":
        return Notation.unescapeBytes(words.get(1));
      default:
        throw new Step.Bad("unknown frame " + kind);
    }
  }

  private static ByteBuf body(Step words, int index) {
    return Notation.buffer(Notation.unescapeBytes(words.get(index)));
  }

  static Object messageOf(Step words) {
    HttpVersion version = HttpVersion.HTTP_1_1;
    boolean end = words.words().contains("end");
    Object message = switch (words.get(0)) {
      case "headers" -> new DefaultHttp2HeadersFrame(new DefaultHttp2Headers(), end);
      case "settings" -> new DefaultHttp2SettingsFrame(new Http2Settings());
      case "data" -> new DefaultHttp2DataFrame(body(words, 1), end);
      case "reset" -> new DefaultHttp2ResetFrame(words.integer(1));
      case "goaway" -> new DefaultHttp2GoAwayFrame(words.integer(1));
      case "window" -> new DefaultHttp2WindowUpdateFrame(words.integer(1));
      case "ping" -> new DefaultHttp2PingFrame(words.integer(1));
      case "text" -> "text";
      case "content" -> new DefaultHttpContent(body(words, 1));
      case "last" -> new DefaultLastHttpContent(body(words, 1));
      case "response" -> new DefaultHttpResponse(version, HttpResponseStatus.valueOf(words.integer(1)));
      case "fullResponse" ->
        new DefaultFullHttpResponse(version, HttpResponseStatus.valueOf(words.integer(1)), body(words, 2));
      case "request" -> new DefaultHttpRequest(version, HttpMethod.valueOf(words.get(1)), words.get(2));
      case "fullRequest" ->
        new DefaultFullHttpRequest(version, HttpMethod.valueOf(words.get(1)), words.get(2), body(words, 3));
      default -> throw new Step.Bad("unknown message " + words.get(0));
    };
    for (Field each : fieldsOf(words.slice(message instanceof HttpObject ? 2 : 1))) {
      if (message instanceof Http2HeadersFrame frame) {
        frame.headers().add(each.name, each.value);
      } else if (message instanceof Http2SettingsFrame frame) {
        frame.settings().put((char) Integer.parseInt(each.name), Long.valueOf(each.value));
      } else if (message instanceof HttpMessage head) {
        head.headers().add(each.name, each.value);
      } else if (message instanceof LastHttpContent last) {
        last.trailingHeaders().add(each.name, each.value);
      }
    }
    return message;
  }

  static Throwable exceptionOf(Step words) {
    return switch (words.get(0)) {
      case "io" -> new IOException();
      case "tls" -> new DecoderException(new SSLHandshakeException("on purpose"));
      case "state" -> new IllegalStateException();
      case "http2" -> new Http2Exception(Http2Error.valueOf(words.integer(1)));
      case "wrapped" -> new DecoderException(exceptionOf(words.slice(1)));
      case "streams" -> new Http2MultiplexActiveStreamsException(exceptionOf(words.slice(1)));
      default -> throw new Step.Bad("unknown exception " + words.get(0));
    };
  }
}
