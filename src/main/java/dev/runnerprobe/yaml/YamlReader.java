package dev.runnerprobe.yaml;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns SnakeYAML's graph into a tree, refusing one that aliases make endless or enormous. */
final class YamlReader {
  /** How many characters may be parsed again while tabs are replaced. */
  private static final long REPARSE_BUDGET = 20_000_000;

  private static final Pattern FALSE_SPACE = Pattern.compile("(?:^ *-?|:)[\\u00a0\\u202f\\u3000]");

  /** An anchor's name, or an alias's, as YAML 1.2 has it. */
  private static final Pattern ANCHOR = Pattern.compile("[&*]([^\\s,\\[\\]{}]+)");

  /** Replaces a question mark while SnakeYAML reads; it is for private use. */
  private static final char QUESTION = '\ue03f';

  private final String file;
  private final Set<String> repairedAnchors = new HashSet<>();
  private boolean repairedQuestion;
  private String text;
  private final IdentityHashMap<Node, Position> open = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Measured> anchored = new IdentityHashMap<>();
  private long values;
  private int deepest;

  /** An anchored value, with what each alias of it adds to the count and the depth. */
  private record Measured(YamlNode node, long values, int height) {}

  YamlReader(String file, String text) {
    this.file = file;
    this.text = text;
  }

  YamlNode read() {
    Node root = compose();
    return root == null ? new YamlNode.Null(new Position(file, 1, 1)) : convert(root, 1);
  }

  private @Nullable Node compose() {
    for (long parsed = 0; ; parsed += text.length()) {
      try {
        return composeOnce();
      } catch (MarkedYAMLException e) {
        if (parsed > REPARSE_BUDGET || !repair(e)) {
          throw new InputException(position(e.getProblemMark()), "not valid YAML: " + reason(e));
        }
      }
    }
  }

  /**
   * Rewrites what YAML 1.2 allows and SnakeYAML stopped at, with every character kept in its place.
   */
  private boolean repair(MarkedYAMLException e) {
    if (isTab(e)) {
      return repairTab(e.getProblemMark());
    }
    if (e.getProblem().endsWith("but got ?") && String.valueOf(e.getContext()).contains("flow")) {
      return repairQuestion(index(e.getProblemMark()));
    }
    return String.valueOf(e.getContext()).matches("while scanning an (?:anchor|alias)")
        && repairAnchor(index(e.getContextMark()));
  }

  private int index(Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }

  /** In a flow collection, a plain value may hold a question mark. */
  private boolean repairQuestion(int at) {
    if (!text.startsWith("?", at) || (!repairedQuestion && text.indexOf(QUESTION) >= 0)) {
      return false;
    }
    repairedQuestion = true;
    text = text.substring(0, at) + QUESTION + text.substring(at + 1);
    return true;
  }

  private String value(ScalarNode scalar) {
    return repairedQuestion ? scalar.getValue().replace(QUESTION, '?') : scalar.getValue();
  }

  /**
   * An anchor's name may hold dots and slashes. With no such anchor, {@code *.txt} stays refused.
   */
  private boolean repairAnchor(int at) {
    Matcher anchor = ANCHOR.matcher(text).region(at, text.length());
    if (!anchor.lookingAt()) {
      return false;
    }
    String name = anchor.group(1);
    String repaired = name.replace('.', '·').replace('/', '∕');
    if (text.charAt(at) == '&' && !repaired.equals(name)) {
      repairedAnchors.add(name);
    }
    if (!repairedAnchors.contains(name)) {
      return false;
    }
    text = text.substring(0, at + 1) + repaired + text.substring(anchor.end());
    return true;
  }

  /**
   * YAML allows a tab wherever it does not indent, but SnakeYAML stops at one between tokens. Only
   * the tab that it stopped at is replaced, as those inside values must stay.
   */
  private boolean repairTab(Mark mark) {
    int tab = index(mark);
    int end = text.indexOf('\n', tab);
    String before = text.substring(text.lastIndexOf('\n', tab) + 1, tab);
    String after = text.substring(tab, end < 0 ? text.length() : end).strip();
    if (before.isBlank() && !after.isEmpty() && !after.startsWith("#")) {
      return false;
    }
    text = text.substring(0, tab) + ' ' + text.substring(tab + 1);
    return true;
  }

  static {
    // YAML 1.2 has this escape, for the sake of JSON; SnakeYAML reads 1.1.
    org.yaml.snakeyaml.scanner.ScannerImpl.ESCAPE_REPLACEMENTS.put('/', "/");
  }

  private static boolean isTab(MarkedYAMLException e) {
    return e.getProblem().contains("(TAB)");
  }

  private @Nullable Node composeOnce() {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    options.setNestingDepthLimit(Yaml.MAX_DEPTH);
    // No object is ever built from a tag, so each one is harmless.
    options.setTagInspector(tag -> true);
    StreamReader reader = new StreamReader(text);
    try {
      return onlyDocument(new Composer(new ParserImpl(reader, options), new Resolver(), options));
    } catch (MarkedYAMLException e) {
      throw e;
    } catch (ReaderException e) {
      throw controlCharacter(e.getCodePoint());
    } catch (YAMLException | IllegalArgumentException e) {
      Position at = position(reader.getMark());
      throw String.valueOf(e.getMessage()).startsWith("Nesting Depth")
          ? Yaml.tooDeep(at)
          : new InputException(at, "not valid YAML: " + e.getMessage());
    }
  }

  /** A stray {@code ---} opens an empty document, which is not a second one. */
  private @Nullable Node onlyDocument(Composer composer) {
    Node only = null;
    while (composer.checkNode()) {
      Node document = composer.getNode();
      if (isNull(document)) {
        continue;
      }
      if (only != null) {
        throw new InputException(
            position(document.getStartMark()), "a second YAML document starts; keep one in a file");
      }
      only = document;
    }
    return only;
  }

  private String reason(MarkedYAMLException e) {
    String problem = e.getProblem();
    if (isTab(e)) {
      return "indent with spaces, not tabs";
    }
    int line = position(e.getProblemMark()).line();
    List<String> lines = text.lines().limit(line).toList();
    // The parser trips a line later, having read both lines as one value.
    for (int at = lines.size(); at >= Math.max(1, line - 1); at--) {
      if (FALSE_SPACE.matcher(lines.get(at - 1)).find()) {
        return "line " + at + " has a no-break or wide space, as pasted text can; type a plain one";
      }
    }
    if (problem.startsWith("mapping values are not allowed")) {
      return "unexpected \":\"; check the indentation, or quote a value that holds \": \"";
    }
    if (problem.startsWith("expected <block end>")) {
      problem = "this does not line up with what is above it; check the indentation and quotes";
    }
    return e.getContext() == null || e.getContextMark() == null
        ? problem
        : "%s (%s from line %d)"
            .formatted(problem, e.getContext(), e.getContextMark().getLine() + 1);
  }

  private InputException controlCharacter(int codePoint) {
    int index = Math.max(0, text.indexOf(codePoint));
    int line = 1 + (int) text.chars().limit(index).filter(c -> c == '\n').count();
    return new InputException(
        new Position(file, line, index - text.lastIndexOf('\n', index)),
        "not valid YAML: the character U+%04X is not allowed; is this a text file in UTF-8?"
            .formatted(codePoint));
  }

  private YamlNode convert(Node node, int depth) {
    Position at = position(node.getStartMark());
    Measured known = anchored.get(node);
    if (known != null) {
      count(at, known.values(), depth + known.height());
      return known.node();
    }
    if (open.put(node, at) != null) {
      throw new InputException(at, "the anchor &" + node.getAnchor() + " contains its own alias");
    }
    long valuesBefore = values;
    int deepestBefore = deepest;
    deepest = depth;
    count(at, 1, depth);
    YamlNode converted = build(node, at, depth);
    if (node.getAnchor() != null) {
      anchored.put(node, new Measured(converted, values - valuesBefore, deepest - depth));
    }
    deepest = Math.max(deepest, deepestBefore);
    open.remove(node);
    return converted;
  }

  private void count(Position at, long added, int depth) {
    values += added;
    deepest = Math.max(deepest, depth);
    if (depth > Yaml.MAX_DEPTH) {
      throw Yaml.tooDeep(at);
    }
    if (values > Yaml.MAX_VALUES) {
      throw new InputException(
          at,
          String.format(
              Locale.ROOT, "aliases expand past the limit of %,d values", Yaml.MAX_VALUES));
    }
  }

  private YamlNode build(Node node, Position at, int depth) {
    if (node instanceof SequenceNode list) {
      List<YamlNode> items = new ArrayList<>();
      for (Node item : list.getValue()) {
        items.add(convert(item, depth + 1));
      }
      return new YamlNode.Sequence(at, List.copyOf(items));
    }
    if (node instanceof MappingNode mapping) {
      return new YamlNode.Mapping(at, entries(mapping, depth));
    }
    ScalarNode scalar = (ScalarNode) node;
    // As in "if: !cancelled()", which would otherwise read as no condition at all.
    if (scalar.getTag().getValue().matches("![^!].*[.(].*")) {
      throw new InputException(
          at, "a value that starts with ! is a YAML tag; put it in quotes, or in ${{ }}");
    }
    return isNull(scalar)
        ? new YamlNode.Null(at)
        : new YamlNode.Scalar(at, value(scalar), !scalar.isPlain());
  }

  /**
   * A mapping's own keys take precedence over merged ones, and an earlier merge takes precedence
   * over a later one.
   */
  private List<YamlNode.Entry> entries(MappingNode mapping, int depth) {
    Map<String, YamlNode.Entry> own = new HashMap<>();
    Map<String, YamlNode.Entry> all = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      Position at = position(tuple.getKeyNode().getStartMark());
      if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
        throw new InputException(
            at, "a key must be a single value; quote text that opens with { or [");
      }
      YamlNode value = convert(tuple.getValueNode(), depth + 1);
      if (key.getTag().equals(Tag.MERGE)) {
        for (YamlNode source :
            value instanceof YamlNode.Sequence list ? list.items() : List.of(value)) {
          source.asEntries("what << merges").forEach(entry -> all.putIfAbsent(entry.key(), entry));
        }
      } else {
        YamlNode.Entry entry = new YamlNode.Entry(at, value(key), value);
        Yaml.addUnique(own, entry);
        all.put(entry.key(), entry);
      }
    }
    return List.copyOf(all.values());
  }

  private static boolean isNull(Node node) {
    return node instanceof ScalarNode && node.getTag().equals(Tag.NULL);
  }

  private Position position(@Nullable Mark mark) {
    return mark == null
        ? new Position(file, 1, 1)
        : new Position(file, mark.getLine() + 1, mark.getColumn() + 1);
  }
}
