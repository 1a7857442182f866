import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.QueryStringEncoder;
import io.netty.handler.codec.http.cookie.*;
import java.util.*;

/** The steps of scenarios/http.txt that need no channel. cpp/http_values.cc is the counterpart. */
final class HttpValues {
  static boolean perform(Step step) {
    if (step.target().equals("cookies")) {
      performCookieStep(step.verb(), step.get(1).equals("strict"), step.slice(2));
      return true;
    }
    switch (step.get(0)) {
      case "query" -> traceQuery(new QueryStringDecoder(
          Notation.unescapeText(step.slice(4)), ISO_8859_1, step.flag(1), step.integer(2), step.flag(3)));
      case "encodeQuery" -> {
        QueryStringEncoder encoder = new QueryStringEncoder(step.get(1));
        for (String word : step.slice(2).words()) {
          String[] pair = word.split("=", 2);
          encoder.addParam(utf8(pair[0]), pair.length > 1 ? utf8(pair[1]) : null);
        }
        Driver.trace(encoder);
      }
      case "parseDate" -> {
        Date date = DateFormatter.parseHttpDate(Notation.unescapeText(step.slice(1)));
        Driver.trace(date == null ? "null" : date.getTime() / 1000);
      }
      case "formatDate" -> Driver.trace(DateFormatter.format(new Date(Long.parseLong(step.get(1)) * 1000)));
      default -> {
        return false;
      }
    }
    return true;
  }

  private static String utf8(String word) {
    return new String(Notation.unescapeBytes(word).getBytes(ISO_8859_1), UTF_8);
  }

  private static String text(String bytes) {
    return Notation.escapeText(bytes == null ? "" : bytes);
  }

  private static void traceQuery(QueryStringDecoder query) {
    Driver.trace("rawPath=[" + text(query.rawPath()) + "] rawQuery=[" + text(query.rawQuery()) + "]");
    Driver.attempt(() -> Driver.trace("path=[" + text(query.path()) + "]"));
    new TreeMap<>(query.parameters())
        .forEach((name, values) -> Driver.trace("[" + text(name) + "]=[" + text(String.join("] [", values)) + "]"));
  }

  private static void performCookieStep(String verb, boolean strict, Step words) {
    ServerCookieDecoder decoder = strict ? ServerCookieDecoder.STRICT : ServerCookieDecoder.LAX;
    switch (verb) {
      case "encodeForServer" ->
          Driver.trace(text((strict ? ClientCookieEncoder.STRICT : ClientCookieEncoder.LAX).encode(cookies(words))));
      case "encodeForClient" -> (strict ? ServerCookieEncoder.STRICT : ServerCookieEncoder.LAX)
          .encode(cookies(words))
          .forEach(header -> Driver.trace(text(withoutClock(header))));
      case "decodeSetCookie" ->
          trace((strict ? ClientCookieDecoder.STRICT : ClientCookieDecoder.LAX).decode(Notation.unescapeText(words)));
      case "decodeAll" -> decoder.decodeAll(Notation.unescapeText(words)).forEach(HttpValues::trace);
      default -> decoder.decode(Notation.unescapeText(words)).forEach(HttpValues::trace);
    }
  }

  private static List<Cookie> cookies(Step words) {
    return words.words().stream().map(HttpValues::cookieOf).toList();
  }

  private static Cookie cookieOf(String word) {
    List<String[]> fields = Arrays.stream(word.split(",")).map(field -> field.split("=", 2)).toList();
    DefaultCookie cookie =
        new DefaultCookie(Notation.unescapeBytes(fields.get(0)[0]), Notation.unescapeBytes(fields.get(0)[1]));
    for (String[] field : fields.subList(1, fields.size())) {
      switch (field[0]) {
        case "path" -> cookie.setPath(Notation.unescapeBytes(field[1]));
        case "domain" -> cookie.setDomain(Notation.unescapeBytes(field[1]));
        case "age" -> cookie.setMaxAge(Long.parseLong(field[1]));
        case "wrap" -> cookie.setWrap(true);
        case "secure" -> cookie.setSecure(true);
        case "httpOnly" -> cookie.setHttpOnly(true);
        case "partitioned" -> cookie.setPartitioned(true);
        default -> cookie.setSameSite(CookieHeaderNames.SameSite.values()[Integer.parseInt(field[1])]);
      }
    }
    return cookie;
  }

  private static String withoutClock(String header) {
    int start = header.indexOf("Expires=") + 8;
    if (start < 8) return header;
    long ahead = DateFormatter.parseHttpDate(header, start, start + 29).getTime() - System.currentTimeMillis();
    return header.substring(0, start) + Math.round(ahead / 60_000.0) + " minutes" + header.substring(start + 29);
  }

  private static String describeAge(long age) {
    if (age == Cookie.UNDEFINED_MAX_AGE) return "session";
    boolean isFar = Math.abs(age) > 100_000_000 && Math.abs(age) < 100_000_000_000L;
    return isFar ? "minute " + (System.currentTimeMillis() / 1000 + age + 30) / 60 : String.valueOf(age);
  }

  private static void trace(Cookie any) {
    if (!(any instanceof DefaultCookie cookie)) {
      Driver.trace("null");
      return;
    }
    Driver.trace(String.format(
        "[%s]=[%s] wrap=%s path=[%s] domain=[%s] age=%s secure=%s httpOnly=%s sameSite=%s partitioned=%s",
        text(cookie.name()), text(cookie.value()), cookie.wrap(), text(cookie.path()), text(cookie.domain()),
        describeAge(cookie.maxAge()), cookie.isSecure(), cookie.isHttpOnly(), cookie.sameSite(), cookie.isPartitioned()));
  }
}
