import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.stream.Collectors;

/** How scenarios and traces spell bytes: see cpp/notation.h. A String here has one character for each byte. */
final class Notation {
  static String unescapeBytes(String word) {
    String[] parts = word.split("\\*");
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < parts[0].length() && !word.equals("-"); i++) {
      char next = parts[0].charAt(i);
      if (next == '\\') {
        char kind = parts[0].charAt(++i);
        next = kind == 'n' ? '\n' : kind == 'r' ? '\r' : (char) Integer.parseInt(parts[0], i++, i + 1, 16);
      }
      text.append(next);
    }
    return text.toString().repeat(parts.length > 1 ? Integer.parseInt(parts[1]) : 1);
  }

  static String escapeBytes(CharSequence bytes) {
    StringBuilder word = new StringBuilder();
    for (int i = 0; i < bytes.length(); i++) {
      char each = bytes.charAt(i);
      if (each > ' ' && each < 127) {
        word.append(each);
      } else {
        word.append(each < 16 ? "\\0" : "\\").append(Integer.toHexString(each));
      }
    }
    return word.toString();
  }

  static String unescapeText(Step words) {
    return words.words().stream()
        .map(word -> unescapeBytes(word.replace("|", "\\r\\n")))
        .collect(Collectors.joining(" "));
  }

  static String escapeText(CharSequence bytes) {
    String text = escapeBytes(bytes).replace("|", "\\7c").replace("\\0d\\0a", "|");
    return text.replace("\\20\\20", "\0").replace("\\20", " ").replace("\0", "\\20\\20");
  }

  static ByteBuf buffer(String bytes) {
    return Unpooled.copiedBuffer(bytes, ISO_8859_1);
  }

  static String bytesOf(ByteBuf buffer) {
    return buffer.toString(ISO_8859_1);
  }
}
