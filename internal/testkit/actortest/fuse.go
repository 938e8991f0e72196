package actortest

import (
	"errors"

	"github.com/pippa-runtime/pippa/messages"
)

// Fuse counts a store's commits, and can kill the node at one of them.
type Fuse struct {
	Commits int
	left    *int
}

// DieAfter lets so many more commits reach the disk, and fails the rest.
func (f *Fuse) DieAfter(commits int) { f.left = &commits }

// Mend lets every commit through again.
func (f *Fuse) Mend() { f.left = nil }

// Around is for the store's options.
func (f *Fuse) Around(_ *messages.Commit, write func() error) error {
	if f.left != nil {
		if *f.left == 0 {
			return errors.New("the node died")
		}
		*f.left--
	}
	f.Commits++
	return write()
}
