package command

import "io"

// openPipes keeps the two streams in the order in which they are read, since macOS tells no more.
func openPipes(stdout, stderr io.Writer) (pipes, error) { return openPlainPipes(stdout, stderr) }
