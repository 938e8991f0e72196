package api

import (
	"cmp"
	"context"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

// NeedIDs is exported for huma to fill.
type NeedIDs struct {
	IDs []messages.AttentionID `json:"ids,omitempty" maxItems:"2000" doc:"The items, which are taken in this order"`
}

// ChangedNeeds is what came of a request that names its items.
type ChangedNeeds struct {
	Changed []messages.AttentionID `json:"changed,omitempty"`
	Refused []refusedNeed          `json:"refused,omitempty"`
}

type refusedNeed struct {
	ID     messages.AttentionID `json:"id"`
	Detail string               `json:"detail"`
}

// changeEach goes on past an item that is refused, as one that has just ended may be. If all are, so is the request.
func (n NeedIDs) changeEach(change func(NeedPath) (messages.Need, error)) (ChangedNeeds, error) {
	var result ChangedNeeds
	var firstRefusal error
	for _, id := range n.IDs {
		switch _, err := change(NeedPath{id}); {
		case err == nil:
			result.Changed = append(result.Changed, id)
		case messages.RefusalOf(err) == "":
			return result, err
		default:
			result.Refused, firstRefusal = append(result.Refused, refusedNeed{id, err.Error()}), cmp.Or(firstRefusal, err)
		}
	}
	if len(result.Changed) == 0 {
		return result, cmp.Or(firstRefusal, messages.Invalid.Errorf("ids: name at least one item"))
	}
	return result, nil
}

type acknowledgeAllRequest struct {
	Body struct {
		NeedIDs
		All bool           `json:"all,omitempty" doc:"Every open item. Tool calls that wait, and snoozed items, are left"`
		Job messages.JobID `json:"job,omitempty" maxLength:"200" doc:"Only this job's"`
	}
}

type acknowledgedCount struct {
	ChangedNeeds
	Acknowledged int `json:"acknowledged"`
}

func (s *server) acknowledgeAll(ctx context.Context, in *acknowledgeAllRequest) (acknowledgedCount, error) {
	named := len(in.Body.IDs) > 0
	if named == (in.Body.All || in.Body.Job != "") {
		return acknowledgedCount{}, messages.Invalid.Errorf("give all: true, or a job, or ids")
	}
	if named {
		result, err := in.Body.changeEach(func(item NeedPath) (messages.Need, error) { return s.acknowledge(ctx, &item) })
		return acknowledgedCount{result, len(result.Changed)}, err
	}
	count, err := kit.Request(ctx, s, messages.Conversations, &messages.AcknowledgeAll{Job: in.Body.Job})
	return acknowledgedCount{Acknowledged: count}, err
}

type snoozeSeveralRequest struct {
	Body struct {
		NeedIDs
		SnoozeEnd
	}
}

func (s *server) snoozeSeveral(ctx context.Context, in *snoozeSeveralRequest) (ChangedNeeds, error) {
	return in.Body.changeEach(func(item NeedPath) (messages.Need, error) {
		return s.snooze(ctx, &snoozeRequest{item, in.Body.SnoozeEnd})
	})
}

func (s *server) reopenSeveral(ctx context.Context, in *struct{ Body NeedIDs }) (ChangedNeeds, error) {
	return in.Body.changeEach(func(item NeedPath) (messages.Need, error) { return s.reopen(ctx, &item) })
}
