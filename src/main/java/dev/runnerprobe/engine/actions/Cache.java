package dev.runnerprobe.engine.actions;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * {@code actions/cache} and its two halves. As on GitHub, a failure of the store is only a warning.
 */
record Cache(Part part, ActionVersion release, CacheStore store, WorkingTree tree)
    implements Action {
  enum Part {
    BOTH,
    RESTORE,
    SAVE
  }

  private static final int KEY_LENGTH = 512;
  private static final int KEYS = 10;

  @Override
  public PathUse pathUse() {
    return part == Part.SAVE ? PathUse.READS : PathUse.WRITES;
  }

  @Override
  public void main(ActionCall call) throws IOException {
    Inputs inputs = new Inputs(call.inputs());
    release.warnIfBefore(3, call);
    if (part == Part.SAVE) {
      save(inputs.text("key"), call);
    } else {
      restore(inputs, call);
    }
  }

  @Override
  public @Nullable String postCondition() {
    return part == Part.BOTH ? "success()" : null;
  }

  @Override
  public void post(ActionCall call) throws IOException {
    // The key is the one of the restore, though hashFiles may give another by now.
    String key = call.state().getOrDefault("key", "");
    if (key.equalsIgnoreCase(call.state().get("matched"))) {
      call.log().accept("The cache " + key + " was a hit, so it is not saved again");
    } else {
      save(key, call);
    }
  }

  private void restore(Inputs inputs, ActionCall call) throws IOException {
    String key = inputs.required("key");
    List<String> keys = new ArrayList<>(List.of(key));
    keys.addAll(inputs.lines("restore-keys"));
    checkKeys(keys);
    String version = version(inputs, call);
    call.state().put("key", key);
    if (part == Part.RESTORE) {
      call.setOutput().accept("cache-primary-key", key);
    }
    boolean lookup = inputs.isTrue("lookup-only", false);
    Optional<CacheStore.Entry> found;
    try {
      found = store.find(version, keys);
      if (found.isPresent() && !lookup) {
        // Jobs share a home: one would make a folder read-only while another fills it.
        synchronized (store) {
          unpack(found.get(), call);
        }
      }
    } catch (IOException error) {
      Trees.stopIfInterrupted();
      call.warn().accept("The cache was not restored: " + ActionFailure.describe(error));
      found = Optional.empty();
    }
    if (found.isEmpty()) {
      String miss = "No cache for the keys " + String.join(", ", keys);
      if (inputs.isTrue("fail-on-cache-miss", false)) {
        throw new ActionFailure(miss + ", and fail-on-cache-miss is set");
      }
      call.log().accept(miss);
      return;
    }
    String matched = found.get().key();
    call.state().put("matched", matched);
    call.setOutput().accept("cache-hit", String.valueOf(matched.equalsIgnoreCase(key)));
    if (part == Part.RESTORE) {
      call.setOutput().accept("cache-matched-key", matched);
    }
    call.log().accept((lookup ? "Found the cache " : "Restored the cache ") + matched);
  }

  private void unpack(CacheStore.Entry entry, ActionCall call) throws IOException {
    store.markUsed(entry);
    CacheRoots anchors = new CacheRoots(call);
    ReplacedFiles replaced = new ReplacedFiles(store);
    for (int index = 0; index < entry.paths().size(); index++) {
      Path target = anchors.local(entry.paths().get(index));
      tree.keepOut(target, call);
      if (!target.startsWith(call.workspace())
          && Trees.real(tree.root()).startsWith(Trees.real(target))) {
        throw new ActionFailure(target + " holds your working tree, which is never changed");
      }
      Path source = entry.files(index);
      Files.createDirectories(Trees.real(requireNonNullElse(target.getParent(), target)));
      // The user's own link to a folder, such as ~/.cache on another disk, stays a link.
      boolean folder = Files.isDirectory(source, LinkOption.NOFOLLOW_LINKS);
      Trees.copy(
          source,
          folder ? Trees.real(target) : target,
          CacheRoots.isUsers(entry.paths().get(index)) ? replaced : (from, to) -> {});
    }
    replaced.report(call);
  }

  private void save(String key, ActionCall call) throws IOException {
    Inputs inputs = new Inputs(call.inputs());
    try {
      checkKeys(List.of(key.isEmpty() ? inputs.required("key") : key));
      String version = version(inputs, call);
      boolean saved;
      synchronized (store) {
        saved = store.save(version, key, paths(inputs, call));
      }
      if (saved) {
        call.log().accept("Saved the cache " + key);
      } else {
        call.log().accept("The cache " + key + " is there already, and a cache never changes");
      }
    } catch (IOException error) {
      Trees.stopIfInterrupted();
      call.warn().accept("The cache was not saved: " + ActionFailure.describe(error));
    }
  }

  /** A folder that matches is taken whole, so that a line with ! cannot take from it. */
  private static Map<Path, Path> paths(Inputs inputs, ActionCall call) throws IOException {
    CacheRoots anchors = new CacheRoots(call);
    Map<Path, Path> paths = new LinkedHashMap<>();
    Path last = null;
    for (Path path :
        new Glob(
                inputs.text("path"),
                call.workspace(),
                CacheRoots.home(call),
                Glob.Option.FOLLOW_LINKS)
            .find()) {
      if (last == null || !path.startsWith(last) || Files.isSymbolicLink(last)) {
        paths.put(path, anchors.portable(path));
        last = path;
      }
    }
    if (paths.isEmpty()) {
      throw new ActionFailure("nothing is at " + String.join(", ", inputs.lines("path")));
    }
    return paths;
  }

  /** An entry is found only with the paths that it was saved with, as they were written. */
  private static String version(Inputs inputs, ActionCall call) throws ActionFailure {
    inputs.required("path");
    return new CacheRoots(call).portable(String.join("\n", inputs.lines("path")));
  }

  private static void checkKeys(List<String> keys) throws ActionFailure {
    if (keys.size() > KEYS) {
      throw new ActionFailure("key and restore-keys may give " + KEYS + " keys at most");
    }
    for (String key : keys) {
      if (key.length() > KEY_LENGTH || key.contains(",")) {
        throw new ActionFailure(
            "a key may have %d characters at most and no comma: %s".formatted(KEY_LENGTH, key));
      }
    }
  }
}
