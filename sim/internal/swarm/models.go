package swarm

import "fmt"

// furnish gives half of the scenarios something to brief a model with.
func (a *author) furnish() {
	if a.oneIn(2) {
		return
	}
	a.workspace = fmt.Sprintf("persona: Dry and kind., memory: Sam likes tea., tokens: %s, "+
		"skills: [{name: brief, description: Write a brief., instructions: Five bullets at most.}], "+
		"servers: [{name: files, starts: %s, tools: [list], destructive: [delete], tokens: %s}]",
		a.pick("0", "0", "900"), a.pick("0s", "0s", "5s", "70s"), a.pick("0", "0", "1200"))
}

// serving returns some ways of a model's server, to follow an answer's other fields.
func (a *author) serving() string {
	return a.maybe(3, ", streams: true") + a.maybe(4, ", thinks: true") + a.maybe(6, ", uncounted: true") + a.maybe(12, ", window: 5000")
}

// reply returns one answer of the owner's model.
func (a *author) reply() string {
	switch a.IntN(10) {
	case 0, 1, 2:
		return a.toolUse() + a.maybe(4, ", calls: 2") + a.maybe(4, ", text: Let me see.") + a.serving()
	case 3, 4:
		return a.pick(
			"tool: files__list", `tool: files__delete, arguments: '{"path": "old.md"}'`, `tool: search, arguments: '{"query": "questions"}'`,
			`tool: fetch, arguments: '{"url": "https://news.invalid/today"}'`, `tool: fetch, arguments: '{"url": "https://news.invalid/other"}'`,
		) + a.maybe(3, ", call_id: same") + a.serving()
	case 5:
		return "fault: " + a.pick(
			"model_error, retry_after: "+a.pick("5s", "30s"), "model_error, times: 4", "model_refusal, of_request: true",
			"model_overflow", "model_overflow, window: 4000", "model_hang, text: I was about to say, streams: true",
		)
	default:
		return "text: Here you are., " + a.pick("tokens: 2500", "tokens: 900", "takes: 30s", "takes: 1s") + a.serving()
	}
}

// attachments now and then returns some files, to follow what the owner says.
func (a *author) attachments() string {
	return a.maybe(3, ", attach: [{"+a.pick(
		"name: bill.jpg", "name: page.png, times: 4", "name: notes.txt, text: Minutes., tokens: "+a.pick("20", "3000"),
		"name: scan.tiff, unread: its format is unknown}, {name: photo.jpg",
	)+"}]")
}
