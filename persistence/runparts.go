package persistence

import (
	"encoding/json"
	"fmt"

	"github.com/pippa-runtime/pippa/messages"
)

// A run's job definition and its queue snapshots are mostly those of the run
// before it. So each distinct one is stored once, under its digest, and a
// stored run names it. Whoever reads [Runs] gets them put back in.

// partID is the digest of a part's JSON.
type partID string

type runPart struct {
	ID    partID          `json:"id"`
	Value json.RawMessage `json:"value"`
}

// snapshotUse says that a run names a snapshot or, once released, that it did.
type snapshotUse struct {
	Part     partID         `json:"part"`
	Run      messages.RunID `json:"run_id"`
	Released bool           `json:"released,omitempty"`
}

var (
	runParts     = newTable("run_part", byScheduler, func(p runPart) Key { return Key{p.ID} })
	snapshotUses = newTable("run_part_use", byAnyWriter, func(u snapshotUse) Key { return Key{u.Part, u.Run} })
	releasedUses = newIndex(snapshotUses, "released", func(u snapshotUse) (Key, bool) { return nil, u.Released })
)

type partIDs struct {
	DefinitionPart partID `json:"def,omitempty"`
	BeforePart     partID `json:"before,omitempty"`
	AfterPart      partID `json:"after,omitempty"`
}

type storedRun struct {
	messages.Run
	partIDs
}

// runCodec is how [Runs] are stored.
type runCodec struct{}

func (runCodec) pack(b *Batch, key []byte, record any) any {
	run := *record.(*messages.Run)
	stored := storedRun{Run: run}
	if run.Definition != nil {
		stored.Definition, stored.DefinitionPart = nil, share(b, run.Definition)
	}
	if run.Queue == nil {
		return stored
	}
	stored.Queue = new(*run.Queue)
	stored.Queue.Before, stored.BeforePart = shareDrafts(b, run.Queue.Before)
	if run.Queue.After != nil {
		stored.Queue.After = new(messages.Snapshot)
		*stored.Queue.After, stored.AfterPart = shareDrafts(b, *run.Queue.After)
	}
	var old partIDs
	lookup(b, key, func(value []byte) { unmarshal("run", value, &old) })
	if old.BeforePart != stored.BeforePart || old.AfterPart != stored.AfterPart {
		old.recordUses(b, run.ID, true)
		stored.recordUses(b, run.ID, false)
	}
	return stored
}

func (ids partIDs) recordUses(b *Batch, run messages.RunID, released bool) {
	for _, id := range []partID{ids.BeforePart, ids.AfterPart} {
		if id != "" {
			snapshotUses.Put(b, snapshotUse{id, run, released})
		}
	}
}

func shareDrafts(b *Batch, snapshot messages.Snapshot) (messages.Snapshot, partID) {
	if len(snapshot.Drafts) == 0 {
		return snapshot, ""
	}
	id := share(b, snapshot.Drafts)
	snapshot.Drafts = nil
	return snapshot, id
}

func share(b *Batch, part any) partID {
	value := marshal("run_part", part)
	id := partID(messages.Digest(string(value)))
	if !runParts.Has(b, id) {
		runParts.Insert(b, runPart{id, value})
	}
	return id
}

func (runCodec) unpack(r Reader, value []byte) any {
	var stored storedRun
	unmarshal("run", value, &stored)
	fill := func(id partID, into any) {
		if id == "" {
			return
		}
		part, found := runParts.Get(r, id)
		switch {
		case found:
			unmarshal("run_part", part.Value, into)
		// The snapshots of a run that expired after a scan began may be gone by now.
		case id == stored.DefinitionPart || snapshotUses.Has(r, id, stored.ID):
			check(fmt.Errorf("%s is %w: a part of it is missing", stored.ID, ErrDamaged))
		}
	}
	fill(stored.DefinitionPart, &stored.Definition)
	if stored.Queue != nil {
		fill(stored.BeforePart, &stored.Queue.Before.Drafts)
	}
	if stored.Queue != nil && stored.Queue.After != nil {
		fill(stored.AfterPart, &stored.Queue.After.Drafts)
	}
	return &stored.Run
}

// DropUnusedSnapshots deletes some of the queue snapshots that no run names any
// more. Only the scheduler may call it, since only it can come to name one again.
func DropUnusedSnapshots(b *Batch) {
	const perCommit = 500
	for use := range releasedUses.Scan(b, Range{Limit: perCommit}) {
		snapshotUses.Delete(b, use.Part, use.Run)
		if snapshotUses.Count(b, Range{Prefix: Key{use.Part}, Limit: 1}) == 0 {
			runParts.Delete(b, use.Part)
		}
	}
}

// shareRunParts is the step for runs that hold their parts themselves.
func shareRunParts(s *Store) { Runs.forEach(Runs.put)(s) }

// mendRunParts lets a salvaged run be read without the parts that were lost.
func mendRunParts(s *Store) {
	out := bulk{s.Batch()}
	for key, value := range Runs.entries(s, Range{}) {
		var stored storedRun
		unmarshal("run", value, &stored)
		b, named := out.next(), stored.partIDs
		for _, id := range []*partID{&stored.DefinitionPart, &stored.BeforePart, &stored.AfterPart} {
			if *id != "" && !runParts.Has(s, *id) {
				*id = ""
			}
		}
		if stored.DefinitionPart != named.DefinitionPart {
			stored.Definition = &messages.Job{ID: stored.Job}
		}
		if stored.partIDs != named {
			check(b.batch().Set(key, marshal("run", stored), nil))
		}
		stored.recordUses(b, stored.ID, false)
	}
	out.finish()
}
