import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http.cors.*;
import java.util.*;

/** The steps of scenarios/cors.txt. cpp/browser_families.cc is the counterpart. */
final class CorsFamily extends HttpFamily {
  private static CorsConfig configOf(String word) {
    List<String> options = List.of(word.split(","));
    CorsConfigBuilder builder = CorsConfigBuilder.forOrigin(options.get(0).equals("any") ? "*" : options.get(0));
    if (options.contains("null")) builder.allowNullOrigin();
    if (options.contains("credentials")) builder.allowCredentials();
    if (options.contains("private")) builder.allowPrivateNetwork();
    if (options.contains("short")) builder.shortCircuit();
    if (options.contains("disabled")) builder.disable();
    if (options.contains("bare")) builder.noPreflightResponseHeaders();
    if (options.contains("extra")) builder.preflightResponseHeader("x-extra", "1", "2");
    if (options.contains("lists")) {
      builder.allowedRequestMethods(HttpMethod.PUT, HttpMethod.DELETE).allowedRequestHeaders("x-a", "x-b");
      builder.exposeHeaders("x-c", "x-d").maxAge(60);
    }
    return builder.build();
  }

  @Override
  ChannelHandler makeHandler(Step words) {
    CorsConfig first = configOf(words.get(1));
    if (words.size() == 2) return new CorsHandler(first);
    return new CorsHandler(List.of(first, configOf(words.get(2))), first.isShortCircuit());
  }

  @Override
  void onReadComplete() {}

  @Override
  void onWrite(Object msg) {
    if (!(msg instanceof HttpResponse response)) return;
    Map<String, Set<String>> fields = new TreeMap<>();
    for (Map.Entry<String, String> field : response.headers()) {
      String value = field.getKey().equals("date") ? "DATE" : field.getValue();
      if (value.isEmpty()) continue;
      fields.computeIfAbsent(field.getKey(), name -> new TreeSet<>()).addAll(List.of(value.split(",")));
    }
    StringBuilder line = new StringBuilder("sent " + response.protocolVersion() + " " + response.status().code());
    fields.forEach((name, elements) -> line.append("|" + name + ": " + String.join(",", elements)));
    Driver.trace(line.toString().replace("access-control-", ""));
  }
}
