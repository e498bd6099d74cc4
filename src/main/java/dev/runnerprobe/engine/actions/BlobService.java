package dev.runnerprobe.engine.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import okhttp3.HttpUrl;
import okio.ByteString;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * The part of Azure's Blob service that the toolkit uses: Put Blob, Put Block, Put Block List, Get
 * Blob and Get Blob Properties. An address is for reading or for writing, with its own signature.
 */
final class BlobService {
  /** On an IP address, Azure's client wants an account and a container before the blob's name. */
  static final String PATH = "blobs/run/";

  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{1,18})-(\\d{0,18})");

  /** Room for Azure's most blocks, 50,000, with its longest ids. */
  private static final int BLOCK_LIST_LIMIT = 8 << 20;

  private sealed interface Blob {}

  private record Download(Path file, String type, String name) implements Blob {}

  /** A blob that a client writes, in a folder of its own. */
  record Upload(Path folder) implements Blob {
    /** It is there only once it is whole. */
    Path file() {
      return folder.resolve("blob");
    }

    private Path block(String id) {
      return folder.resolve(ByteString.encodeUtf8(id).sha256().hex());
    }
  }

  private record Signed(String signature, Blob blob) {}

  private final String url;
  private final AtomicInteger lastId = new AtomicInteger();
  private final Map<String, Signed> byPath = new ConcurrentHashMap<>();
  private final Set<Path> folders = ConcurrentHashMap.newKeySet();

  BlobService(String url) {
    this.url = url;
  }

  /** 256 random bits, fit for a URL. A SecureRandom has the same source, and is slow to start. */
  static String signature() throws IOException {
    try (InputStream random = Files.newInputStream(Path.of("/dev/urandom"))) {
      return Base64.getUrlEncoder().withoutPadding().encodeToString(random.readNBytes(32));
    }
  }

  /** Takes over an empty folder, until {@link #discard} or the end of the run. */
  Upload upload(Path folder) {
    folders.add(folder);
    return new Upload(folder);
  }

  String uploadUrl(Upload upload) throws IOException {
    return sign(upload);
  }

  String downloadUrl(Path file, String type, String name) throws IOException {
    return sign(new Download(file, type, name));
  }

  /** Ends the address for writing, so that the blob no longer changes. */
  void seal(Upload upload) throws ActionFailure {
    byPath.values().removeIf(signed -> signed.blob().equals(upload));
    if (!Files.exists(upload.file())) {
      throw new ActionFailure("nothing was uploaded");
    }
  }

  void discard(Upload upload) throws IOException {
    Trees.delete(upload.folder());
    folders.remove(upload.folder());
  }

  void discardAll() {
    for (Path folder : folders) {
      try {
        Trees.delete(folder);
      } catch (IOException inUse) {
        // It goes with the run's folder, or when the cache next makes room.
      }
    }
  }

  private String sign(Blob blob) throws IOException {
    String path = PATH + lastId.incrementAndGet();
    Signed signed = new Signed(signature(), blob);
    byPath.put("/" + path, signed);
    return url + path + "?sig=" + signed.signature();
  }

  void handle(HttpExchange exchange) throws IOException {
    HttpUrl address =
        HttpUrl.get(url).newBuilder().encodedQuery(exchange.getRequestURI().getRawQuery()).build();
    Signed signed = byPath.get(exchange.getRequestURI().getPath());
    String method = exchange.getRequestMethod();
    try {
      if (signed == null
          || !MessageDigest.isEqual(
              parameter(address, "sig").getBytes(UTF_8), signed.signature().getBytes(UTF_8))) {
        refuse(exchange, 403, "AuthenticationFailed");
      } else if (signed.blob() instanceof Upload upload && method.equals("PUT")) {
        put(upload, address, exchange);
      } else if (signed.blob() instanceof Download download && method.matches("GET|HEAD")) {
        get(download, exchange);
      } else {
        refuse(exchange, 403, "AuthorizationPermissionMismatch");
      }
    } catch (NoSuchFileException gone) {
      refuse(exchange, 404, "BlobNotFound");
    }
  }

  private static String parameter(HttpUrl address, String name) {
    return requireNonNullElse(address.queryParameter(name), "");
  }

  private static void refuse(HttpExchange exchange, int status, String code) throws IOException {
    exchange.getResponseHeaders().set("x-ms-error-code", code);
    exchange.sendResponseHeaders(status, -1);
  }

  private static void put(Upload upload, HttpUrl address, HttpExchange exchange)
      throws IOException {
    String operation = parameter(address, "comp");
    if (!List.of("", "block", "blocklist").contains(operation)) {
      refuse(exchange, 400, "UnsupportedQueryParameter");
      return;
    }
    Path draft = Files.createTempFile(upload.folder(), "part", "");
    try {
      try (OutputStream out = Files.newOutputStream(draft)) {
        if (operation.equals("blocklist")) {
          join(upload, blockIds(exchange.getRequestBody()), out);
        } else {
          exchange.getRequestBody().transferTo(out);
        }
      }
      Path place =
          operation.equals("block") ? upload.block(parameter(address, "blockid")) : upload.file();
      Files.move(draft, place, StandardCopyOption.ATOMIC_MOVE);
    } catch (XMLStreamException | NoSuchFileException error) {
      refuse(exchange, 400, "InvalidBlockList");
      return;
    } finally {
      Files.deleteIfExists(draft);
    }
    exchange.sendResponseHeaders(201, -1);
  }

  private static List<String> blockIds(InputStream body) throws IOException, XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    XMLStreamReader list =
        factory.createXMLStreamReader(
            BoundedInputStream.builder().setInputStream(body).setMaxCount(BLOCK_LIST_LIMIT).get());
    List<String> ids = new ArrayList<>();
    list.nextTag();
    while (list.nextTag() == XMLStreamReader.START_ELEMENT) {
      ids.add(list.getElementText());
    }
    return ids;
  }

  private static void join(Upload upload, List<String> ids, OutputStream out) throws IOException {
    for (String id : ids) {
      Files.copy(upload.block(id), out);
    }
    for (String id : ids) {
      Files.deleteIfExists(upload.block(id));
    }
  }

  /** As HTTP allows, a range of a form that Azure lacks gets the whole blob. */
  private static void get(Download download, HttpExchange exchange) throws IOException {
    try (FileChannel file = FileChannel.open(download.file())) {
      long size = file.size();
      Headers request = exchange.getRequestHeaders();
      String asked = request.getFirst(request.containsKey("x-ms-range") ? "x-ms-range" : "Range");
      Matcher range = RANGE.matcher(requireNonNullElse(asked, ""));
      boolean partial = range.matches();
      long first = partial ? Long.parseLong(range.group(1)) : 0;
      long last =
          partial && !range.group(2).isEmpty()
              ? Math.min(Long.parseLong(range.group(2)), size - 1)
              : size - 1;
      Headers response = exchange.getResponseHeaders();
      if (partial && first > last) {
        response.set("Content-Range", "bytes */" + size);
        refuse(exchange, 416, "InvalidRange");
        return;
      }
      if (partial) {
        response.set("Content-Range", "bytes " + first + "-" + last + "/" + size);
      }
      long length = last - first + 1;
      describe(download, length, response);
      boolean body = length > 0 && exchange.getRequestMethod().equals("GET");
      exchange.sendResponseHeaders(partial ? 206 : 200, body ? length : -1);
      if (body) {
        IOUtils.copyLarge(
            Channels.newInputStream(file.position(first)), exchange.getResponseBody(), 0, length);
      }
    }
  }

  private static void describe(Download download, long length, Headers response) {
    String name = URLEncoder.encode(download.name(), UTF_8).replace("+", "%20");
    response.set("Content-Disposition", "attachment; filename*=UTF-8''" + name);
    response.set("Content-Type", download.type());
    response.set("Content-Length", String.valueOf(length));
    response.set("Accept-Ranges", "bytes");
    // Azure's client wants a tag, and what is at an address never changes.
    response.set("ETag", "\"1\"");
  }
}
