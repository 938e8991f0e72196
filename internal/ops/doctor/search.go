package doctor

import "github.com/pippa-runtime/pippa/persistence"

func (e *exam) searchIndex() {
	if state := persistence.SearchStateOf(e.Store); state.Built {
		e.fine(topicStore, "the search index holds %d rows", state.Rows)
	} else {
		e.fine(topicStore, "the search index has %d rows so far; a running node builds the rest", state.Rows)
	}
}
