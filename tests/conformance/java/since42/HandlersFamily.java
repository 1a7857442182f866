import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.*;
import io.netty.channel.*;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpChunkedInput;
import io.netty.handler.logging.LoggingHandler;
import io.netty.handler.stream.*;
import io.netty.handler.timeout.*;
import io.netty.handler.traffic.*;
import java.io.*;
import java.util.*;

/** The steps of scenarios/handlers.txt. cpp/handlers_script.h is the counterpart. */
class HandlersFamily extends HttpFamily {
  private boolean stalled;
  private int resumes;
  private PoolSteps pool;

  HandlersFamily() {
    FrozenSystemTime.clock = embedded.eventLoop().ticker();
  }

  @Override
  ChannelHandler makeHandler(Step words) throws Exception {
    return switch (words.get(0)) {
      case "idle" -> new IdleStateHandler(words.size() > 4, words.integer(1), words.integer(2), words.integer(3), MILLISECONDS);
      case "readTimeout" -> new ReadTimeoutHandler(words.integer(1), MILLISECONDS);
      case "writeTimeout" -> new WriteTimeoutHandler(words.integer(1), MILLISECONDS);
      case "shaper" -> new ChannelTrafficShapingHandler(words.integer(1), words.integer(2), words.integer(3));
      case "globalShaper" ->
          new GlobalTrafficShapingHandler(embedded.eventLoop(), words.integer(1), words.integer(2), words.integer(3));
      case "chunked" -> new ChunkedWriteHandler();
      case "logging" -> new LoggingHandler();
      case "gunzip" -> new JdkZlibDecoder(ZlibWrapper.GZIP, 0);
      case "valve" -> new Valve();
      default -> super.makeHandler(words);
    };
  }

  @Override
  Object makeMessage(String word) throws Exception {
    String rest = word.substring(word.indexOf(':') + 1);
    return switch (word.substring(0, word.indexOf(':') + 1)) {
      case "holder:" -> new DefaultHttpContent(Notation.buffer(Notation.unescapeBytes(rest)));
      case "input:" -> new ListedInput(rest);
      case "httpInput:" -> new HttpChunkedInput(new ListedInput(rest));
      case "stream:" -> new ChunkedStream(new ByteArrayInputStream(Notation.unescapeBytes(rest).getBytes(ISO_8859_1)), 4);
      case "chunkedFile:" -> new ChunkedFile(new RandomAccessFile(sampleFile(), "r"), 1, Integer.parseInt(rest), 4);
      case "composite:" -> Unpooled.compositeBuffer().addComponents(
          true, Arrays.stream(rest.split(",")).map(Notation::unescapeBytes).map(Notation::buffer).toList());
      default -> super.makeMessage(word);
    };
  }

  @Override
  String describe(Object msg) {
    return msg instanceof ChunkedInput ? "(input)" : super.describe(msg);
  }

  @Override
  String describeEvent(Object event) {
    return event instanceof IdleStateEvent ? event.toString() : super.describeEvent(event);
  }

  @Override
  void onWritabilityChanged() {
    Driver.trace("writable " + embedded.isWritable());
  }

  @Override
  void perform(Step step) throws Exception {
    if (step.target().equals("pool")) {
      if (pool == null) pool = new PoolSteps(embedded.eventLoop());
      pool.run(step);
      return;
    }
    switch (step.get(0)) {
      case "ifOpen" -> {
        if (embedded.isOpen()) perform(step.slice(1));
      }
      case "stall" -> {
        stalled = step.flag(1);
        if (!stalled) pipeline.context("valve").flush();
      }
      case "resume" -> {
        resumes++;
        pipeline.get(ChunkedWriteHandler.class).resumeTransfer();
      }
      case "outVoid" -> pipeline.writeAndFlush(makeMessage(step.get(1)), embedded.voidPromise());
      case "outWithProgress" ->
          pipeline.writeAndFlush(makeMessage(step.get(1)), embedded.newProgressivePromise().addListener(new Progress()));
      case "writeCancelled" -> pipeline.write(makeMessage(step.get(1))).cancel(false);
      case "waterMarks" -> embedded.config().setWriteBufferWaterMark(new WriteBufferWaterMark(step.integer(1), step.integer(2)));
      case "resetRead" -> pipeline.get(IdleStateHandler.class).resetReadTimeout();
      case "resetWrite" -> pipeline.get(IdleStateHandler.class).resetWriteTimeout();
      case "traffic" -> {
        TrafficCounter counter = pipeline.get(AbstractTrafficShapingHandler.class).trafficCounter();
        Driver.trace("read " + counter.cumulativeReadBytes() + " written " + counter.cumulativeWrittenBytes()
            + " reading=" + embedded.config().isAutoRead());
      }
      default -> super.perform(step);
    }
  }

  private final class Valve extends ChannelOutboundHandlerAdapter {
    @Override
    public void flush(ChannelHandlerContext ctx) {
      if (!stalled) ctx.flush();
    }
  }

  private static final class Progress implements ChannelProgressiveFutureListener {
    @Override
    public void operationProgressed(ChannelProgressiveFuture future, long progress, long total) {
      Driver.trace("progress " + progress + " of " + total);
    }

    @Override
    public void operationComplete(ChannelProgressiveFuture future) {
      Driver.trace("written " + Driver.outcomeOf(future));
    }
  }

  private final class ListedInput implements ChunkedInput<ByteBuf> {
    private final Deque<String> chunks = new ArrayDeque<>();
    private int gapsPassed;
    private long progress;

    ListedInput(String list) {
      if (!list.isEmpty()) chunks.addAll(List.of(list.split(",")));
    }

    @Override
    public ByteBuf readChunk(ByteBufAllocator allocator) throws IOException {
      for (; "?".equals(chunks.peek()) && gapsPassed < resumes; gapsPassed++) chunks.remove();
      if (chunks.isEmpty() || chunks.peek().equals("?")) return null;
      if (chunks.peek().equals("!")) throw new IOException();
      String bytes = Notation.unescapeBytes(chunks.remove());
      progress += bytes.length();
      return Notation.buffer(bytes);
    }

    @Override
    @Deprecated
    public ByteBuf readChunk(ChannelHandlerContext ctx) throws IOException {
      return readChunk(ctx.alloc());
    }

    @Override
    public boolean isEndOfInput() {
      return chunks.isEmpty();
    }

    @Override
    public void close() {
      Driver.trace("input closed");
    }

    @Override
    public long length() {
      return -1;
    }

    @Override
    public long progress() {
      return progress;
    }
  }
}
