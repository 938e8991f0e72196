package web

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// chat is a conversation with its place to write.
type chat struct {
	transcript
	Name string
	// Past is set when newer rows than those shown exist, and so it is not kept live.
	Past  bool
	Model modelNotice
}

// Writable reports whether the owner can start a turn here.
func (c chat) Writable() bool { return c.ID.Kind() != messages.KindReportLog && !c.Past }

func (s *site) chat(store persistence.Reader, id messages.ConversationID, target messages.Seq) (chat, error) {
	head := persistence.Conversations.GetOrZero(store, id)
	want := stretch{Pages: 1}
	if target > 0 && target <= head.Rows {
		want.Target = target
		if head.Rows-target > rowsPastTarget {
			want.Before = target + 1
		}
	}
	shown, err := s.transcript(store, id, want)
	return chat{transcript: shown, Name: conversationName(id), Past: want.Before > 0, Model: s.modelNotice(id)}, err
}

// modelNotice says when nothing can answer in a conversation.
type modelNotice struct {
	ID      messages.ConversationID
	Missing bool
}

func (s *site) modelNotice(id messages.ConversationID) modelNotice {
	_, hasModel := s.Settings().ModelFor(messages.TurnSpec{Conversation: id, Origin: messages.FromOwner})
	return modelNotice{id, !hasModel}
}

func (s *site) loadModelNotice(r *http.Request, _ persistence.Reader) (modelNotice, error) {
	return s.modelNotice(conversationOf(r)), nil
}

func conversationName(id messages.ConversationID) string {
	if job, ok := id.Job(); ok {
		return "Job " + string(job)
	}
	names := map[messages.ConversationID]string{messages.Master: "Master Chief", messages.CoopChief: "Coop chief"}
	return cmp.Or(names[id], string(id))
}

type masterPage struct {
	heading
	Chat  chat
	Needs needsList
}

func (s *site) loadMaster(r *http.Request, store persistence.Reader) (masterPage, error) {
	shown, err := s.chat(store, messages.Master, seqParam(r, "seq"))
	return masterPage{heading{"Master Chief", tabMaster}, shown, s.needs(store, "")}, err
}

type conversationPage struct {
	heading
	Chat chat
	Job  messages.JobID
}

// serveConversation picks the page that an address under /c/ stands for.
func (s *site) serveConversation(w http.ResponseWriter, r *http.Request) {
	switch id := conversationOf(r); {
	case id == messages.Master:
		page(s, "master", s.loadMaster)(w, r)
	case id.Kind() == messages.KindJob && r.URL.Query().Has("run"):
		page(s, "run", s.loadRun)(w, r)
	default:
		page(s, "conversation", s.loadConversation)(w, r)
	}
}

func (s *site) loadConversation(r *http.Request, store persistence.Reader) (conversationPage, error) {
	id := conversationOf(r)
	job, isJob := id.Job()
	isJob = isJob && persistence.Jobs.Has(store, job)
	if !isJob && !view.ConversationExists(store, id) {
		return conversationPage{}, messages.NotFound.Errorf("There is no conversation called %q.", brief(string(id)))
	}
	shown, err := s.chat(store, id, seqParam(r, "seq"))
	tabs := map[messages.ConversationKind]tab{messages.KindJob: tabJobs, messages.KindCoop: tabCoop}
	loaded := conversationPage{heading: heading{shown.Name, cmp.Or(tabs[id.Kind()], tabAll)}, Chat: shown}
	if isJob {
		loaded.Job = job
	}
	return loaded, err
}

// loadStretch reads the rows before one, or catches up from one.
func (s *site) loadStretch(r *http.Request, store persistence.Reader) (transcript, error) {
	want := stretch{From: seqParam(r, "from"), Before: seqParam(r, "before"), Pages: 1}
	if want.From > 0 {
		want.Pages = catchUpPages
	}
	return s.transcript(store, conversationOf(r), want)
}

type rowPage struct {
	heading
	Row messages.Row
}

// loadRow is one row, uncut.
func loadRow(r *http.Request, store persistence.Reader) (rowPage, error) {
	seq, _ := strconv.ParseUint(r.PathValue("seq"), 10, 64)
	row, ok := persistence.Rows.Get(store, conversationOf(r), seq)
	if !ok {
		return rowPage{}, messages.NotFound.Errorf("That conversation has no such row.")
	}
	return rowPage{heading{Title: conversationName(row.Conversation)}, row}, nil
}

type conversationsPage struct {
	heading
	List []messages.Conversation
	More int
}

const listedConversations = 200

// loadConversations lists those that no other page leads to, and so leaves out the jobs'.
func loadConversations(_ *http.Request, store persistence.Reader) (conversationsPage, error) {
	var all []messages.Conversation
	for conversation := range persistence.Conversations.Scan(store, persistence.Range{}) {
		if conversation.ID.Kind() != messages.KindJob {
			all = append(all, conversation)
		}
	}
	slices.SortStableFunc(all, func(a, b messages.Conversation) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	shown := min(len(all), listedConversations)
	return conversationsPage{heading{"Conversations", tabAll}, all[:shown], len(all) - shown}, nil
}

func conversationOf(r *http.Request) messages.ConversationID {
	return messages.ConversationID(r.PathValue("id"))
}

// seqParam is zero, which selects nothing special, when the parameter is missing or no number.
func seqParam(r *http.Request, name string) messages.Seq {
	seq, err := strconv.ParseUint(r.URL.Query().Get(name), 10, 63)
	if err != nil {
		return 0
	}
	return messages.Seq(seq)
}
