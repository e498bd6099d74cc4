/** YAML as positioned nodes whose scalars stay as they were typed. */
@NullMarked
package dev.runnerprobe.yaml;

import org.jspecify.annotations.NullMarked;
