// Package layout holds the tests of the source tree's own shape: which way
// imports point, what would stop the simulator from repeating a run, and what
// would hide a side effect from a reader.
package layout
