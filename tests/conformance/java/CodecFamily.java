import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.util.HashMap;
import java.util.Map;

/** The steps of scenarios/codec.txt. */
final class CodecFamily implements Family {
  private final Map<Integer, Step> rules = new HashMap<>();
  private final StringBuilder unflushed = new StringBuilder();
  private boolean inStep;
  private final EmbeddedChannel embedded =
      new EmbeddedChannel() {
        /** As on a real loop, tasks wait until the step has returned. */
        @Override
        public void runPendingTasks() {
          if (!inStep) super.runPendingTasks();
        }
      };
  private final ChannelPipeline pipeline = embedded.pipeline();
  private int messages;
  private int errors;

  CodecFamily() {
    pipeline.addLast("front", new Front()).addLast("back", new Back());
  }

  @Override
  public void run(Step step) {
    inStep = true;
    Driver.attempt(() -> perform(step));
    inStep = false;
    embedded.runPendingTasks();
  }

  static ByteBuf bytes(String word) {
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
    return Unpooled.copiedBuffer(text.toString().repeat(parts.length > 1 ? Integer.parseInt(parts[1]) : 1), ISO_8859_1);
  }

  private static Object message(String word) {
    if (word.startsWith("int:")) return Integer.valueOf(word.substring(4));
    return word.startsWith("text:") ? bytes(word.substring(5)).toString(UTF_8) : bytes(word);
  }

  private static String describe(Object msg) {
    if (msg instanceof Integer) return "(int:" + msg + ")";
    if (msg instanceof String text) return "(text:" + describe(Unpooled.copiedBuffer(text, UTF_8)) + ")";
    StringBuilder result = new StringBuilder();
    for (byte each : ByteBufUtil.getBytes((ByteBuf) msg)) {
      result.append(each > ' ' && each < 127 ? String.valueOf((char) each) : String.format("\\%02x", each));
    }
    return result.toString();
  }

  private void perform(Step step) {
    switch (step.get(0)) {
      case "add" -> pipeline.addBefore("back", step.get(1), Codecs.create(step.slice(1)));
      case "replace" -> pipeline.replace(step.get(1), step.get(2), Codecs.create(step.slice(2)));
      case "remove" -> pipeline.remove(step.get(1));
      case "on" -> rules.put(step.integer(1), step.slice(2));
      case "in", "fire" -> {
        for (String word : step.slice(1).words()) pipeline.fireChannelRead(message(word));
        if (step.get(0).equals("in")) pipeline.fireChannelReadComplete();
      }
      case "drain" -> {
        for (int before = -1; before != errors; ) {
          before = errors;
          pipeline.fireChannelRead(Unpooled.buffer());
        }
      }
      case "out", "write" -> {
        for (String word : step.slice(1).words()) {
          pipeline.write(message(word)).addListener(future -> Driver.trace("written " + Driver.outcomeOf(future)));
        }
        if (step.get(0).equals("out")) pipeline.flush();
      }
      case "flush" -> pipeline.flush();
      case "read" -> pipeline.read();
      case "close" -> pipeline.close();
      case "error" -> pipeline.fireExceptionCaught(new IllegalStateException());
      case "shutdown" -> pipeline.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
      case "autoRead" -> embedded.config().setAutoRead(step.flag(1));
      case "writable" -> embedded.unsafe().outboundBuffer().setUserDefinedWritability(1, step.flag(1));
      default -> throw new Step.Bad("unknown step " + step.get(0));
    }
  }

  private final class Front extends ChannelOutboundHandlerAdapter {
    @Override
    public void read(ChannelHandlerContext ctx) {
      if (!embedded.config().isAutoRead() && embedded.isOpen()) Driver.trace("read");
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object msg, ChannelPromise promise) {
      unflushed.append(describe(msg));
      ctx.write(msg, promise);
    }

    @Override
    public void flush(ChannelHandlerContext ctx) {
      if (embedded.isOpen()) Driver.trace("flush [" + unflushed + "]");
      unflushed.setLength(0);
      ctx.flush();
    }
  }

  private final class Back extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext ctx, Object msg) {
      Driver.trace("message [" + describe(msg) + "]");
      Step rule = rules.get(++messages);
      if (rule != null) Driver.attempt(() -> perform(rule));
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      Driver.trace("complete");
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
      Driver.trace("inactive");
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      Driver.trace("event");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      errors++;
      Driver.trace(Driver.nameOf(cause) + (cause.getCause() == null ? "" : " from " + Driver.nameOf(cause.getCause())));
    }
  }
}
