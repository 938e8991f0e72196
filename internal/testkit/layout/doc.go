// Package layout holds the tests of the source tree's own shape: which way
// imports point, and what would stop the simulator from repeating a run.
package layout
