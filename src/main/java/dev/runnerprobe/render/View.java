package dev.runnerprobe.render;

/** One kind of report, in the two forms that people read. */
interface View {
  String text(Screen screen);

  String markdownText();
}
