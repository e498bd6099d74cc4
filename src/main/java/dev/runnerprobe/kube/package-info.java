/** Runs a script, or a user's own Job, on the nodes of a Kubernetes cluster. */
@NullMarked
package dev.runnerprobe.kube;

import org.jspecify.annotations.NullMarked;
