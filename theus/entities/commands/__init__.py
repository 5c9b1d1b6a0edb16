"""Commands: those that a program offers, and those that a manifest or a build file names."""
