package conversations

import (
	"cmp"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// changeItem applies the owner's request to one item, and answers once that is on disk.
func (m *masterChief) changeItem(
	id messages.AttentionID, reply *messages.Reply[messages.Need], change func(messages.Attention) (messages.Attention, error),
) {
	was, found := persistence.Attention.Get(m.Store, id)
	if !found && persistence.Approvals.Has(m.Store, id) {
		reply.Refuse(messages.Invalid.Errorf("%s is a tool call, and its turn cannot wait; `pippa approve %[1]s` or `pippa ack %[1]s`", id))
		return
	}
	if whole, entry := id.Split(); entry != 0 && persistence.Attention.Has(m.Store, whole) {
		reply.Refuse(messages.Invalid.Errorf("%s is one entry; only the whole item, %s, can be snoozed or reopened", id, whole))
		return
	}
	if !found {
		reply.Refuse(messages.NotFound.Errorf("there is no item %q; `pippa needs` lists them", id))
		return
	}
	item, err := change(was.Filled())
	if err == nil && (item.State != was.State || item.Count != was.Count || !item.SnoozedUntil.Equal(was.SnoozedUntil)) {
		b := m.Batch()
		m.save(b, item)
		m.Commit(b)
	}
	reply.Respond(messages.Need{Attention: item}, err)
}

// acknowledge closes an item, or declines the call that this conversation's turn waits on.
func (m *masterChief) acknowledge(request *messages.Acknowledge) {
	id, entry := request.ID.Split()
	if !persistence.Attention.Has(m.Store, id) {
		m.decline(request)
		return
	}
	m.changeItem(id, &request.Reply, func(item messages.Attention) (messages.Attention, error) {
		return attention.Acknowledge(item, cmp.Or(request.Entry, entry), request.Answered, m.Now())
	})
}

func (m *masterChief) snooze(request *messages.Snooze) {
	m.changeItem(request.ID, &request.Reply, func(item messages.Attention) (messages.Attention, error) {
		until, err := attention.SnoozeEnd(request.For, request.Until, m.Now(), m.Settings().Zone)
		if err != nil {
			return item, err
		}
		return attention.Snooze(item, until, m.Now())
	})
}

func (m *masterChief) reopen(request *messages.Reopen) {
	m.changeItem(request.ID, &request.Reply, func(item messages.Attention) (messages.Attention, error) {
		if item.Source == messages.StormSource {
			if last := lastStorm(m.Store); last.ID != item.ID {
				return item, messages.Conflict.Errorf("%s is about an earlier storm; %s has taken its place", item.ID, last.ID)
			}
		}
		return attention.Reopen(item, liveItems(m.Store, item.Source), m.Now())
	})
}

// acknowledgeAll closes what is open at this moment. What opens while it works is left for the owner to see.
func (m *masterChief) acknowledgeAll(request *messages.AcknowledgeAll) {
	if request.Job != "" && !persistence.Jobs.Has(m.Store, request.Job) && !persistence.HasRuns(m.Store, request.Job) {
		request.Refuse(messages.NotFound.Errorf("there is no job %q; `pippa job list` shows them", request.Job))
		return
	}
	newest, _ := persistence.First(persistence.OpenAttention.Scan(m.Store, persistence.Range{Reverse: true, Limit: 1}))
	m.acknowledgeRange(request, persistence.Range{Through: persistence.Key{newest.ID}, Limit: itemsPerCommit}, 0)
}

func (m *masterChief) acknowledgeRange(request *messages.AcknowledgeAll, open persistence.Range, closed int) {
	b := m.Batch()
	page := slices.Collect(persistence.OpenAttention.Scan(m.Store, open))
	var ended []messages.Attention
	for _, item := range page {
		if request.Job == "" || attention.OnlyAbout(item, request.Job) {
			// Only an entry's number can be refused.
			item, _ = attention.Acknowledge(item, 0, false, m.Now())
			ended = append(ended, item)
		}
	}
	m.save(b, ended...)
	m.Commit(b)
	if len(page) < open.Limit {
		request.Answer(closed + len(ended))
		return
	}
	open.After = persistence.Key{page[len(page)-1].ID}
	m.closingAll++
	m.Later(func() {
		m.closingAll--
		m.acknowledgeRange(request, open, closed+len(ended))
	})
}
