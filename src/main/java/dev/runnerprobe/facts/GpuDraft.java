package dev.runnerprobe.facts;

import dev.runnerprobe.text.Version;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Gpu} while it is being read. */
final class GpuDraft {
  int index;
  @Nullable String name;
  @Nullable String busId;

  /** Only ever used to tell machines apart; it is not reported. */
  @Nullable String uuid;

  @Nullable Long totalMib;

  /** The total is rounded or is a program's own measure, so a tool's figure replaces it. */
  boolean roughTotal;

  @Nullable Long usedMib;
  @Nullable Long freeMib;
  @Nullable Version capability;
  @Nullable String gfx;
  final Map<Reading, String> readings = new EnumMap<>(Reading.class);

  GpuDraft(int index) {
    this.index = index;
  }

  /** Keeps a health value, unless it is missing or says that it could not be read. */
  void put(Reading reading, @Nullable String printed) {
    String value = printed == null ? null : Readings.value(reading, printed);
    if (value != null) {
      readings.put(reading, value);
    }
  }

  /** Whether both name a place or an id, and it is the same. */
  boolean isSameDevice(GpuDraft other) {
    return (uuid != null && uuid.equals(other.uuid)) || Values.sameBus(busId, other.busId);
  }

  /** Whether nothing that is fixed for a device differs. */
  boolean mayBe(GpuDraft other) {
    return Names.agree(name, other.name)
        && (busId == null || other.busId == null || Values.sameBus(busId, other.busId))
        && Values.agree(uuid, other.uuid)
        && Values.agree(capability, other.capability)
        && Values.agree(gfx, other.gfx)
        && AmdGpus.mayBeOne(this, other)
        && (roughTotal || other.roughTotal || Values.agree(totalMib, other.totalMib));
  }

  /** Adds a later view of the same device. */
  void absorb(GpuDraft later) {
    name = Names.fuller(name, later.name);
    busId = Values.either(busId, later.busId);
    uuid = Values.either(uuid, later.uuid);
    if (later.totalMib != null && (totalMib == null || roughTotal)) {
      totalMib = later.totalMib;
      roughTotal = later.roughTotal;
    }
    usedMib = Values.either(later.usedMib, usedMib);
    freeMib = Values.either(later.freeMib, freeMib);
    capability = Values.either(capability, later.capability);
    gfx = Values.either(gfx, later.gfx);
    readings.putAll(later.readings);
  }

  Gpu gpu() {
    Map<Reading, String> copy = Collections.unmodifiableMap(new EnumMap<>(readings));
    return new Gpu(index, name, busId, totalMib, usedMib, freeMib, capability, gfx, copy);
  }
}
