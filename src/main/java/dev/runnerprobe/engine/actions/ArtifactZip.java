package dev.runnerprobe.engine.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.HexFormat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * An artifact's folder as a zip file, and back. Names go by way of a URI, which keeps their bytes
 * in any locale.
 */
final class ArtifactZip {
  private ArtifactZip() {}

  /** Compresses nothing, as the file never leaves the machine. */
  static void pack(Path folder, Path zip) throws IOException {
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(zip)) {
      out.setMethod(ZipArchiveOutputStream.STORED);
      add(folder, folder.toUri().getPath().length(), out);
    }
  }

  private static void add(Path folder, int rootLength, ZipArchiveOutputStream out)
      throws IOException {
    for (Path child : Trees.children(folder)) {
      if (Files.isDirectory(child)) {
        add(child, rootLength, out);
      } else {
        out.putArchiveEntry(
            new ZipArchiveEntry(child, child.toUri().getPath().substring(rootLength)));
        Files.copy(child, out);
        out.closeArchiveEntry();
      }
    }
  }

  /** Makes only folders and plain files, so no entry can lead a later one out through a link. */
  static void unpack(Path zip, Path folder) throws IOException {
    try (ZipFile in = open(zip)) {
      for (ZipArchiveEntry entry : Collections.list(in.getEntriesInPhysicalOrder())) {
        Trees.stopIfInterrupted();
        Path target = place(folder, entry.getName());
        // The client writes a folder that it is given as an empty file, which must give way.
        Trees.makeParents(folder, target);
        if (entry.isDirectory()) {
          Trees.makeFolder(target);
        } else if (!Files.isDirectory(target)) {
          try (InputStream content = in.getInputStream(entry)) {
            Files.copy(content, target, StandardCopyOption.REPLACE_EXISTING);
          }
        }
      }
    }
  }

  private static ZipFile open(Path zip) throws ActionFailure {
    try {
      return ZipFile.builder().setPath(zip).get();
    } catch (IOException error) {
      throw new ActionFailure("what was uploaded is not a zip file");
    }
  }

  private static Path place(Path folder, String name) throws ActionFailure {
    Path place = folder;
    for (String part : name.split("/")) {
      if (part.equals("..") || part.contains("\0")) {
        throw new ActionFailure("the zip file has an entry outside the artifact: " + name);
      }
      if (!part.isEmpty()) {
        String encoded = HexFormat.of().withPrefix("%").formatHex(part.getBytes(UTF_8));
        place = place.resolve(Path.of(URI.create("file:///" + encoded)).getFileName());
      }
    }
    return place;
  }
}
