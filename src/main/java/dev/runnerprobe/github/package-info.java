/** Talks to GitHub and Gitea: one client, and the routes for runs, logs and comments. */
@NullMarked
package dev.runnerprobe.github;

import org.jspecify.annotations.NullMarked;
