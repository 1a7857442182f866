import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.http.*;
import io.netty.handler.codec.http.multipart.*;
import io.netty.handler.codec.http.multipart.HttpPostRequestEncoder.EncoderMode;
import java.io.IOException;
import java.util.List;

/** The steps of scenarios/forms.txt. cpp/browser_families.cc is the counterpart. */
final class FormsFamily implements Family {
  private HttpDataFactory factory = new DefaultHttpDataFactory();
  private String type = "multipart/form-data; boundary=XyZ";
  private int pieceSize = Integer.MAX_VALUE;
  private int maxFields = 128;

  @Override
  public void run(Step step) throws Exception {
    HttpRequest request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/");
    try {
      switch (step.get(0)) {
        case "type" -> type = Notation.unescapeText(step.slice(1));
        case "pieces" -> pieceSize = step.integer(1);
        case "maxFields" -> maxFields = step.integer(1);
        case "minSize" -> factory = new DefaultHttpDataFactory(step.integer(1));
        case "maxLimit" -> factory.setMaxLimit(step.integer(1));
        case "body" -> decode(request, Notation.unescapeText(step.slice(1)));
        case "encode" -> encode(request, step.get(1), step.slice(2));
        default -> throw new Step.Bad("unknown step " + step.get(0));
      }
    } finally {
      factory.cleanAllHttpData();
    }
  }

  private static String bytesOf(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  private static String textOf(String word) {
    return new String(Notation.unescapeBytes(word).getBytes(ISO_8859_1), UTF_8);
  }

  private void decode(HttpRequest request, String body) throws IOException {
    request.headers().add("content-type", type);
    var decoder = new HttpPostRequestDecoder(factory, request, UTF_8, maxFields, 1024);
    for (; body.length() > pieceSize; body = body.substring(pieceSize)) {
      decoder.offer(new DefaultHttpContent(Notation.buffer(body.substring(0, pieceSize))));
    }
    decoder.offer(new DefaultLastHttpContent(Notation.buffer(body)));
    for (InterfaceHttpData entry : decoder.getBodyHttpDatas()) {
      String rest = entry instanceof FileUpload upload
          ? String.format("[%s] %s %s [%s]", Notation.escapeBytes(bytesOf(upload.getFilename())),
              upload.getContentType(), upload.getContentTransferEncoding(),
              HttpFamily.abridged(new String(upload.get(), ISO_8859_1)))
          : "= [" + HttpFamily.abridged(bytesOf(((Attribute) entry).getValue())) + "]";
      String place = ((HttpData) entry).isInMemory() ? "memory" : "disk";
      Driver.trace("[" + Notation.escapeBytes(bytesOf(entry.getName())) + "] " + place + " " + rest);
    }
  }

  private void encode(HttpRequest request, String kind, Step entries) throws Exception {
    EncoderMode mode = kind.equals("strict") ? EncoderMode.RFC3986 : EncoderMode.RFC1738;
    var encoder = new HttpPostRequestEncoder(factory, request, kind.equals("multipart"), UTF_8, mode);
    for (String entry : entries.words()) {
      String[] parts = entry.split("=");
      if (parts.length == 2) {
        encoder.addBodyAttribute(textOf(parts[0]), textOf(parts[1]));
        continue;
      }
      var upload = new MemoryFileUpload(textOf(parts[0]), textOf(parts[2]), "a/b", "binary", UTF_8, 0);
      upload.setContent(Notation.buffer(Notation.unescapeBytes(parts[1])));
      encoder.addBodyHttpData(upload);
    }
    HttpRequest head = encoder.finalizeRequest();
    String body = head instanceof HttpContent content ? Notation.bytesOf(content.content()) : "";
    while (encoder.isChunked() && !encoder.isEndOfInput()) {
      body += Notation.bytesOf(encoder.readChunk(ByteBufAllocator.DEFAULT).content());
    }
    StringBuilder fields = new StringBuilder();
    head.headers().forEach(field -> fields.append(field.getKey() + ": " + field.getValue() + "\r\n"));
    String boundary = encoder.isMultipart() ? head.headers().get("content-type").split("=")[1] : "BOUNDARY";
    for (String text : List.of(fields.toString(), body)) {
      Driver.trace("[" + HttpFamily.abridged(text.replace(boundary, "BOUNDARY")) + "]");
    }
  }
}
