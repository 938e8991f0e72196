package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// pool is a fixed half of the sites. Checks that were written while looking at
// what the practice half missed can be measured fairly only on the other.
type pool string

const (
	practice pool = "practice"
	reserve  pool = "reserve"
)

func (p *pool) set(name string) error {
	*p = pool(name)
	if *p != practice && *p != reserve {
		return errors.New("write practice or reserve")
	}
	return nil
}

func (p pool) has(s site) bool { return p == "" || (s.rank("pool")%2 == 0) == (p == practice) }

// rank leaves out the line, so that an edit elsewhere in the file does not change a sample.
func (s site) rank(by any) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, by, s.file, s.text, s.repeat))
	return binary.BigEndian.Uint64(sum[:])
}

// sample returns the sites in the order of the source.
func sample(sites []site, seed uint64, size int) []site {
	ranked := slices.SortedFunc(slices.Values(sites), func(a, b site) int { return cmp.Compare(a.rank(seed), b.rank(seed)) })
	chosen := ranked[:min(max(size, 1), len(ranked))]
	slices.SortFunc(chosen, func(a, b site) int { return cmp.Or(cmp.Compare(a.file, b.file), a.from-b.from) })
	return chosen
}
