package web

import (
	"cmp"

	"github.com/pippa-runtime/pippa/messages"
)

// itemStage is how an item stands, as a tag shows it.
type itemStage struct{ Words, Tone string }

var causeStages = map[messages.Cause]itemStage{
	messages.CauseSilence:     {"in progress", "ask"},
	messages.CauseLegacyTake:  {"in progress", "ask"},
	messages.CauseFinal:       {"in review", "ask"},
	messages.CauseBlocked:     {"blocked", "warn"},
	messages.CauseRevised:     {"edited since", "ask"},
	messages.CauseUndelivered: {"worker silent", "warn"},
	messages.CauseUnassigned:  {"ready", "quiet"},
	messages.CauseStranded:    {"cannot start", "warn"},
	messages.CauseCheckFailed: {"fails its check", "bad"},
	messages.CauseVerifying:   {"being checked", "ask"},
	messages.CauseProtected:   {"protected files", "warn"},
	messages.CauseLanding:     {"landing", "good"},
}

func stageOf(item messages.ItemDetail, onOwner bool) itemStage {
	switch owed := item.Obligation; {
	case item.State.Ended():
		return itemStage{string(item.State), tone(item.State)}
	case item.Hindrance == messages.AwaitsNeeds:
		return itemStage{"not ready", "quiet"}
	case item.Hindrance == messages.AwaitsOwner:
		return itemStage{"released too often", "warn"}
	case owed == nil:
		return causeStages[messages.CauseUnassigned]
	case owed.Cause == messages.CauseBlocked && !onOwner:
		return itemStage{"answered", "ask"}
	case owed.Cause == messages.CauseFinal && onOwner:
		return itemStage{"finished", "ask"}
	case owed.Cause != messages.CauseSilence || item.Binding == nil:
	case onOwner:
		return itemStage{"gone quiet", "warn"}
	case item.Binding.Reworking || item.Envelope != nil && item.Envelope.Returned != "":
		return itemStage{"sent back", "warn"}
	case item.Binding.Revision == 0:
		return itemStage{"not started yet", "quiet"}
	}
	return causeStages[item.Obligation.Cause]
}

// deedWords follow the name of whoever did it.
var deedWords = map[messages.Deed]string{
	messages.DeedAdd:          "added it",
	messages.DeedEdit:         "edited it",
	messages.DeedTake:         "took it",
	messages.DeedClaim:        "took it",
	messages.DeedAccept:       "started on it",
	messages.DeedExpire:       "could not reach its worker",
	messages.DeedVerify:       "checked it",
	messages.DeedAcceptChange: "accepted the change",
	messages.DeedOverride:     "overrode the check",
	messages.DeedLand:         "landed it",
	messages.DeedReturn:       "returned it",
	messages.DeedReopen:       "reopened it",
	messages.DeedMove:         "moved it",

	messages.Deed(messages.ActionDefer):    "put off its review",
	messages.Deed(messages.ActionEscalate): "told you",
	messages.Deed(messages.ActionPark):     "parked it",
	messages.Deed(messages.ActionClose):    "closed it",
	messages.Deed(messages.ActionRelease):  "released it",
	messages.Deed(messages.ActionAbandon):  "abandoned it",
	messages.Deed(messages.ActionAdopt):    "let its worker report",
	messages.Deed(messages.ActionAssign):   "assigned it",
	messages.Deed(messages.ActionResend):   "sent it again",
}

func didWords(deed messages.Deed) string { return cmp.Or(deedWords[deed], words(deed)) }

var reportWords = map[messages.WorkReportKind]string{
	messages.WorkProgress: "reported progress",
	messages.WorkBlocked:  "was blocked",
	messages.WorkFinal:    "said it was finished",
}

func actorName(actor messages.Sender) string {
	return cmp.Or(map[messages.Sender]string{messages.Owner: "You", messages.Engine: "Pippa"}[actor], string(actor))
}
