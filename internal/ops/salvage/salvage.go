// Package salvage makes a sound data directory from what can be read of a damaged one.
package salvage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/ops/verify"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// mends run in order, each in a commit of its own, and only on a store that
// was harmed. Any record may be lost, or be as it was at an earlier time. A new
// table needs an entry only if verify or a MustGet ties it to another, and then
// usually just a call of [dropUnless].
var mends = []func(*mender){
	(*mender).lostRuns, (*mender).slots, (*mender).unfinishedRuns, (*mender).triggers,
	(*mender).thinking, (*mender).lines, (*mender).rows, (*mender).turns, (*mender).attention,
	(*mender).handovers, (*mender).runs, (*mender).outbox,
	(*mender).lostItems, (*mender).holds, (*mender).needs, (*mender).obligations, (*mender).verifications, (*mender).reviews,
}

// Report says what a salvage found and did.
type Report struct {
	persistence.Harm
	// Mended lists what was found to be lost or out of date, and what was done about it.
	Mended []Mended `json:"mended"`
}

// Mended is one kind of change, with the time that the records it concerns are from.
type Mended struct {
	What  string    `json:"what"`
	Count int       `json:"count"`
	From  time.Time `json:"from,omitzero"`
	To    time.Time `json:"to,omitzero"`
}

// Store salvages the store in dir into newDir, which passes verify if there is no error.
func Store(dir, newDir string, options persistence.Options, now time.Time) (Report, error) {
	store, harm, err := persistence.Salvage(dir, newDir, options)
	if err != nil {
		return Report{}, err
	}
	report := Report{Harm: harm}
	if harm.Damage != "" || len(harm.Losses) > 0 || len(verify.Store(store)) > 0 {
		report.Mended, err = mend(store, now)
	}
	return report, errors.Join(err, store.Close())
}

type mender struct {
	*persistence.Batch
	now    time.Time
	mended []Mended
}

var everything = persistence.Range{}

func mend(store *persistence.Store, now time.Time) ([]Mended, error) {
	m := &mender{now: now}
	for _, next := range append(slices.Clip(mends), (*mender).tellOwner) {
		m.Batch = store.Batch()
		if err := errors.Join(persistence.Catch(func() { next(m) }), m.Commit()); err != nil {
			return nil, err
		}
	}
	if problems := verify.Store(store); len(problems) > 0 {
		return m.mended, fmt.Errorf("the copy could not be made sound, which is a fault in Pippa: %s", strings.Join(problems, "; "))
	}
	return m.mended, nil
}

// note counts records of one kind of change, and widens its time to take in theirs, earliest first.
// A zero time is one that is not known.
func (m *mender) note(what string, count int, times ...time.Time) {
	next := Mended{What: what, Count: count}
	if len(times) > 0 {
		next.From, next.To = times[0], times[len(times)-1]
	}
	at := slices.IndexFunc(m.mended, func(other Mended) bool { return other.What == what })
	if at < 0 {
		m.mended = append(m.mended, next)
		return
	}
	entry := &m.mended[at]
	entry.Count += count
	if next.From.Before(entry.From) {
		entry.From = next.From
	}
	if next.To.After(entry.To) {
		entry.To = next.To
	}
}

// dropUnless deletes the records that make no sense without another that is lost.
func dropUnless[V any](m *mender, table *persistence.Table[V], keep func(V) bool) {
	for record := range table.Scan(m, everything) {
		if !keep(record) {
			table.Remove(m.Batch, record)
			m.note("records of "+table.Name()+" were dropped with what they belonged to", 1)
		}
	}
}

func (m *mender) tellOwner() {
	m.Hand(messages.Report{
		Source: "engine:salvage", Name: "Salvage", Status: messages.Failed, Link: "/jobs", Standalone: true,
		Summary: "This store was salvaged on " + m.now.Format(time.DateOnly) + ". Records may be lost, and what you removed may be back: " +
			"check your jobs, keys and lasting approvals.",
	}.Handover())
}
