import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.ByteProcessor;
import io.netty.util.CharsetUtil;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Calls the methods that scenarios/buffer.txt names, by reflection. */
final class BufferFamily implements Family {
  private static final Pattern RELATIVE = Pattern.compile("(reader|writer|capacity|readable|writable|half)([+-]\\d+)?");
  private static final Map<String, Class<?>> STATICS = Map.of("Unpooled", Unpooled.class, "Util", ByteBufUtil.class);
  private static final Map<Class<?>, Method[]> METHODS = new HashMap<>();

  private final Map<String, ByteBuf> buffers = new TreeMap<>();
  private final Map<String, String> shown = new HashMap<>();

  @Override
  public void run(Step step) {
    boolean assigns = step.size() > 2 && step.get(1).equals("=");
    Driver.attempt(() -> call(assigns ? step.slice(2) : step, assigns ? step.get(0) : null));
    buffers.forEach(
        (name, buffer) -> {
          String state = describe(buffer);
          if (!state.equals(shown.put(name, state))) Driver.trace(name + ": " + state);
        });
  }

  private void call(Step step, String resultName) throws Exception {
    ByteBuf self = STATICS.containsKey(step.target()) ? null : Driver.lookUp(buffers, step.target());
    Class<?> type = self instanceof CompositeByteBuf ? CompositeByteBuf.class : ByteBuf.class;
    List<Object> given = new ArrayList<>();
    for (String word : step.slice(1).words()) given.add(parse(word, self));
    for (Method method : METHODS.computeIfAbsent(STATICS.getOrDefault(step.target(), type), Class::getMethods)) {
      Object[] arguments = method.getName().equals(step.verb()) ? convert(given, method.getParameterTypes()) : null;
      if (arguments == null) continue;
      Object result = method.invoke(self, arguments);
      if (step.verb().equals("addComponent")) buffers.remove(step.get(step.size() - 1));
      if (step.verb().matches("(get|read)Bytes") && given.get(given.size() - 1) instanceof byte[] filled) {
        result = filled;
      }
      if (step.verb().startsWith("compare")) result = Integer.signum((Integer) result);
      if (resultName != null) {
        buffers.put(resultName, (ByteBuf) result);
      } else if (result != self || step.verb().equals("asReadOnly")) {
        Driver.trace(describe(result));
      }
      return;
    }
    throw new Step.Bad("unknown call " + step.get(0));
  }

  private Object parse(String word, ByteBuf self) throws ReflectiveOperationException {
    if (word.startsWith("\"")) return word.substring(1, word.length() - 1);
    if (word.startsWith("0x")) return ByteBufUtil.decodeHexDump(word.substring(2));
    if (word.startsWith("FIND_")) return ByteProcessor.class.getField(word).get(null);
    if (word.matches("(UTF|US|ISO)_.*")) return CharsetUtil.class.getField(word).get(null);
    if (word.matches("true|false")) return Boolean.valueOf(word);
    if (word.matches("-?\\d+")) return Long.valueOf(word);
    Matcher relative = RELATIVE.matcher(word);
    if (!relative.matches()) return Driver.lookUp(buffers, word);
    long offset = relative.group(2) == null ? 0 : Long.parseLong(relative.group(2));
    return offset
        + switch (relative.group(1)) {
          case "reader" -> self.readerIndex();
          case "writer" -> self.writerIndex();
          case "capacity" -> self.capacity();
          case "readable" -> self.readableBytes();
          case "writable" -> self.writableBytes();
          default -> self.readableBytes() / 2;
        };
  }

  /** Null unless the arguments fit the parameters. */
  private static Object[] convert(List<Object> given, Class<?>[] types) {
    if (types.length != given.size()) return null;
    Object[] arguments = given.toArray();
    for (int i = 0; i < types.length; i++) {
      if (arguments[i] instanceof Long number && types[i].isPrimitive() && types[i] != boolean.class) {
        if (types[i] == byte.class) arguments[i] = number.byteValue();
        if (types[i] == int.class) arguments[i] = number.intValue();
      } else if (!(types[i] == boolean.class ? Boolean.class : types[i]).isInstance(arguments[i])) {
        return null;
      }
    }
    return arguments;
  }

  private static String describe(Object value) {
    if (value instanceof Float number) return String.valueOf(Float.floatToRawIntBits(number));
    if (value instanceof Double number) return String.valueOf(Double.doubleToRawLongBits(number));
    if (value instanceof Character unit) return String.valueOf((int) unit);
    if (value instanceof byte[] bytes) return "0x" + ByteBufUtil.hexDump(bytes);
    if (value instanceof CharSequence text) return describe(text.toString().getBytes(StandardCharsets.UTF_8));
    if (!(value instanceof ByteBuf buffer)) return String.valueOf(value);
    if (buffer.refCnt() == 0) return "released";
    byte[] start = new byte[Math.min(buffer.capacity(), 256)];
    buffer.getBytes(0, start);
    return "r=" + buffer.readerIndex() + " w=" + buffer.writerIndex() + " cap=" + buffer.capacity() + "/"
        + buffer.maxCapacity() + " " + describe(start);
  }
}
