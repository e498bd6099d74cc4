package dev.runnerprobe.workflow;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;
import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Expression;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.ExpressionParser;
import dev.runnerprobe.workflow.expression.ExpressionToken;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import dev.runnerprobe.yaml.YamlNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reading of one file: it turns YAML into templates, and gathers what is wrong on the way. */
final class ParseContext {
  private static final String OPEN = "${{";
  private static final Pattern INSERT = Pattern.compile("(?U)\\$\\{\\{\\s*insert\\s*}}");
  private static final Pattern BOOLEAN = Pattern.compile("true|True|TRUE|false|False|FALSE");

  private final Source source;
  private final List<Problem> problems = new ArrayList<>();

  ParseContext(Source source) {
    this.source = source;
  }

  boolean isForGitea() {
    return source.name().contains(".gitea");
  }

  List<Problem> problems() {
    return problems;
  }

  void error(Position position, FindingKind kind, String message) {
    problems.add(new Problem(position, true, kind, message));
  }

  void warn(Position position, FindingKind kind, String message) {
    problems.add(new Problem(position, false, kind, message));
  }

  /** A mapping's entries. A key that is not known may be newer than we are, so it only warns. */
  Map<String, YamlNode> fields(YamlNode node, String what, List<String> known) {
    Map<String, YamlNode> fields = new LinkedHashMap<>();
    for (YamlNode.Entry entry : entries(node, what)) {
      if (known.contains(entry.key())) {
        fields.put(entry.key(), entry.value());
      } else if (!entry.key().contains(OPEN)) {
        warn(
            entry.position(),
            FindingKind.UNKNOWN_KEY,
            "\""
                + entry.key()
                + "\" is not a known key of "
                + what
                + Spelling.choices(entry.key(), known));
      }
    }
    return fields;
  }

  List<YamlNode.Entry> entries(@Nullable YamlNode node, String what) {
    if (node instanceof YamlNode.Mapping mapping) {
      return mapping.entries();
    }
    if (node != null && !(node instanceof YamlNode.Null)) {
      error(node.position(), FindingKind.SYNTAX, what + " must be a mapping of keys to values");
    }
    return List.of();
  }

  /** One value or a list of them. */
  List<YamlNode.Scalar> scalars(@Nullable YamlNode node, String what) {
    List<YamlNode.Scalar> scalars = new ArrayList<>();
    for (YamlNode item :
        node instanceof YamlNode.Sequence list ? list.items() : Stream.ofNullable(node).toList()) {
      if (item instanceof YamlNode.Scalar scalar) {
        scalars.add(scalar);
      } else if (!(item instanceof YamlNode.Null)) {
        error(item.position(), FindingKind.SYNTAX, what + " must be a name or a list of names");
      }
    }
    return scalars;
  }

  /** As {@link #optional}, for what must be a mapping or an expression that gives one. */
  @Nullable Template mapping(@Nullable YamlNode node, String what, ExpressionSite place) {
    if (!(node instanceof YamlNode.Scalar scalar && scalar.value().contains(OPEN))) {
      entries(node, what);
    }
    return optional(node, place);
  }

  @Nullable Template optional(@Nullable YamlNode node, ExpressionSite place) {
    return node == null || node instanceof YamlNode.Null ? null : template(node, place);
  }

  /** For each entry of a mapping, what it holds under a key; null where it lacks the key. */
  Map<String, Template> under(@Nullable YamlNode node, String key, ExpressionSite place) {
    Map<String, Template> found = new LinkedHashMap<>();
    if (node instanceof YamlNode.Mapping mapping) {
      for (YamlNode.Entry entry : mapping.entries()) {
        YamlNode value = entry.value().get(key);
        found.put(
            entry.key(),
            template(value == null ? new YamlNode.Null(entry.position()) : value, place));
      }
    }
    return found;
  }

  /** An {@code if}, which is an expression with or without its marks. */
  @Nullable Template condition(@Nullable YamlNode node, ExpressionSite place) {
    if (node instanceof YamlNode.Scalar scalar && !scalar.value().contains(OPEN)) {
      Value constant = constant(scalar);
      Expression expression =
          constant instanceof Value.Str
              ? parse(scalar, 0, scalar.value().length(), place)
              : new Expression.Literal(constant);
      return ExpressionToken.trim(scalar.value()).isEmpty()
          ? null
          : new Template.Text(
              node.position(), List.of(new Template.Part(scalar.value(), expression)));
    }
    Template template = optional(node, place);
    if (template instanceof Template.Text text && text.parts().size() > 1) {
      warn(
          text.position(),
          FindingKind.ALWAYS_TRUE,
          "this condition has text outside ${{ }}, a final line break included, so it is always true; remove the marks");
    }
    return template;
  }

  Template template(YamlNode node, ExpressionSite place) {
    if (node instanceof YamlNode.Sequence list) {
      return new Template.Sequence(
          node.position(), list.items().stream().map(item -> template(item, place)).toList());
    }
    if (node instanceof YamlNode.Mapping mapping) {
      return new Template.Mapping(
          node.position(), mapping.entries().stream().map(entry -> entry(entry, place)).toList());
    }
    if (node instanceof YamlNode.Scalar scalar) {
      return scalar.value().contains(OPEN)
          ? text(scalar, place)
          : new Template.Constant(node.position(), constant(scalar));
    }
    return new Template.Constant(node.position(), NULL);
  }

  private Template.Entry entry(YamlNode.Entry entry, ExpressionSite place) {
    boolean insert = entry.key().contains(OPEN) && INSERT.matcher(entry.key()).matches();
    return new Template.Entry(
        insert ? null : template(new YamlNode.Scalar(entry.position(), entry.key(), true), place),
        template(entry.value(), place));
  }

  /** As in YAML 1.2, where a bare 12.10 is the number 12.1. */
  private static Value constant(YamlNode.Scalar scalar) {
    String text = scalar.value();
    if (!scalar.quoted() && BOOLEAN.matcher(text).matches()) {
      return Value.of(Boolean.parseBoolean(text));
    }
    double number = scalar.quoted() ? Double.NaN : Coercion.parseNumber(text);
    Value.Str written = new Value.Str(text, scalar.position());
    return Double.isFinite(number) ? new Value.Num(number, written) : written;
  }

  private Template text(YamlNode.Scalar scalar, ExpressionSite place) {
    String text = scalar.value();
    List<Template.Part> parts = new ArrayList<>();
    int at = 0;
    for (int open = text.indexOf(OPEN); open >= 0; open = text.indexOf(OPEN, at)) {
      int close = closing(text, open + OPEN.length());
      if (close < 0) {
        error(
            source.locate(scalar.position(), text, open, OPEN),
            FindingKind.EXPRESSION,
            "the expression is not closed; end it, and any string in it, before }}");
        break;
      }
      if (open > at) {
        parts.add(new Template.Part(text.substring(at, open), null));
      }
      at = close + 2;
      if (ExpressionToken.trim(text.substring(open + OPEN.length(), close)).isEmpty()) {
        error(
            source.locate(scalar.position(), text, open, OPEN),
            FindingKind.EXPRESSION,
            "the expression is empty; remove it");
      }
      parts.add(
          new Template.Part(
              text.substring(open, at), parse(scalar, open + OPEN.length(), close, place)));
    }
    if (at < text.length()) {
      parts.add(new Template.Part(text.substring(at), null));
    }
    return new Template.Text(scalar.position(), parts);
  }

  private static int closing(String text, int from) {
    boolean inString = false;
    for (int i = from; i < text.length(); i++) {
      inString ^= text.charAt(i) == '\'';
      if (!inString && text.startsWith("}}", i)) {
        return i;
      }
    }
    return -1;
  }

  private Expression parse(YamlNode.Scalar scalar, int from, int to, ExpressionSite place) {
    String text = scalar.value();
    try {
      return ExpressionParser.parse(text.substring(from, to), place.contexts(isForGitea()));
    } catch (ExpressionException e) {
      int offset = from + e.offset();
      String piece = text.substring(offset).split("[\\s'\"]", 2)[0];
      error(
          source.locate(
              scalar.position(),
              text,
              offset,
              piece.isEmpty() && offset < text.length()
                  ? text.substring(offset, offset + 1)
                  : piece),
          FindingKind.EXPRESSION,
          e.reason());
      return new Expression.Literal(UNKNOWN);
    }
  }
}
