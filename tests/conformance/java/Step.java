import java.util.List;

/** The words of one line. */
record Step(List<String> words) {
  /** A fault of the scenario, not of Netty. */
  static final class Bad extends RuntimeException {
    Bad(String message) {
      super(message);
    }
  }

  int size() {
    return words.size();
  }

  String get(int index) {
    if (index >= size()) throw new Bad("too few words");
    return words.get(index);
  }

  int integer(int index) {
    if (!get(index).matches("-?\\d+")) throw new Bad("not a number: " + get(index));
    return Integer.parseInt(get(index));
  }

  boolean flag(int index) {
    return get(index).equals("true");
  }

  Step slice(int begin) {
    return slice(begin, size());
  }

  Step slice(int begin, int end) {
    return new Step(words.subList(Math.min(begin, end), end));
  }

  /** What comes before the dot of a first word such as "pipeline.addLast", if it has one. */
  String target() {
    return get(0).substring(0, Math.max(get(0).indexOf('.'), 0));
  }

  String verb() {
    return get(0).substring(get(0).indexOf('.') + 1);
  }
}
