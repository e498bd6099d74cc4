package dev.runnerprobe.report;

/** A job that ran on this machine, with its steps and outputs. */
public record LocalJob(RanJob job, LocalWork work) {}
