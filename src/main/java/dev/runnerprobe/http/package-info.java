/** What the clients for GitHub and Kubernetes share. */
@NullMarked
package dev.runnerprobe.http;

import org.jspecify.annotations.NullMarked;
