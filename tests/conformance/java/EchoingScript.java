import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufHolder;
import java.util.ArrayList;
import java.util.List;

/** Adds the step `echo`, which writes the messages that have been read since the last. */
abstract class EchoingScript extends EmbeddedScript {
  private final List<Object> read = new ArrayList<>();

  @Override
  void perform(Step step) throws Exception {
    if (!step.get(0).equals("echo")) {
      super.perform(step);
      return;
    }
    read.forEach(this::write);
    read.clear();
    pipeline.flush();
  }

  @Override
  void onMessage(Object msg) {
    read.add(msg);
    super.onMessage(msg);
  }

  @Override
  void onReadComplete() {}

  static String bytesOf(ByteBufHolder holder) {
    return Notation.escapeBytes(Notation.bytesOf(holder.content()));
  }

  static String bytesOf(byte[] bytes) {
    return bytes == null ? "null" : Notation.escapeBytes(new String(bytes, ISO_8859_1));
  }

  static String bytesOf(CharSequence text) {
    return text == null ? "null" : bytesOf(text.toString().getBytes(UTF_8));
  }

  static String textOf(String word) {
    return new String(Notation.unescapeBytes(word).getBytes(ISO_8859_1), UTF_8);
  }
}
