package dev.runnerprobe.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/**
 * A zip as upload-artifact streams it with {@code compression-level: 0}: the sizes follow the data.
 */
public final class StoredZip {
  private StoredZip() {}

  public static byte[] of(String text) {
    byte[] data = text.getBytes(UTF_8);
    CRC32 sum = new CRC32();
    sum.update(data);
    ByteBuffer zip = ByteBuffer.allocate(data.length + 116).order(java.nio.ByteOrder.LITTLE_ENDIAN);
    // The local header, with the flag for a data descriptor; the data; the descriptor.
    zip.putInt(0x04034b50)
        .putShort((short) 20)
        .putShort((short) 8)
        .put(new byte[18])
        .putInt(1)
        .put((byte) 'a')
        .put(data);
    zip.putInt(0x08074b50).putInt((int) sum.getValue()).putInt(data.length).putInt(data.length);
    int directory = zip.position();
    zip.putInt(0x02014b50)
        .putShort((short) 20)
        .putShort((short) 20)
        .putShort((short) 8)
        .put(new byte[6]);
    zip.putInt((int) sum.getValue())
        .putInt(data.length)
        .putInt(data.length)
        .putShort((short) 1)
        .put(new byte[16])
        .put((byte) 'a');
    zip.putInt(0x06054b50)
        .putInt(0)
        .putShort((short) 1)
        .putShort((short) 1)
        .putInt(47)
        .putInt(directory)
        .putShort((short) 0);
    return zip.array();
  }
}
