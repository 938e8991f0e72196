// Package confine starts a shell that cannot reach the node's own files. It uses Landlock, so elsewhere than on Linux it confines nothing.
package confine

// Failed starts the standard error of a shell that could not be confined, and so did not run.
const Failed = "Pippa could not confine the check: "

// Limits lists the paths, with all below them, that differ from the rest, which stay as the user has them.
type Limits struct {
	Hidden   []string
	ReadOnly []string
}
