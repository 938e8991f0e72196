package messages

// Cancel stops a timer or a slow call. It may be called more than once, and
// a result that is already on its way may still arrive.
type Cancel func()

// Call starts something slow and returns at once; done gets the result later,
// on any goroutine.
type Call[Request, Result any] func(request Request, done func(Result)) Cancel

// World is everything slow that actors can ask for. The node runs each call in
// a goroutine. The simulator answers from fakes, at a seeded virtual time.
type World struct {
	Model   Call[ModelRequest, ModelReply]
	Tool    Call[ToolRequest, ToolResult]
	Command Call[Command, CommandResult]
	Queue   Call[Queue, Snapshot]
	Send    Call[Send, SendResult]
	Wake    Call[WakeCall, WakeAnswer]
	Check   Call[CheckRequest, CheckReply]
	Land    Call[LandRequest, LandReply]
	// Tidy removes the branch and the worktree of a hold that has ended.
	Tidy Call[Checkout, error]
	// Read runs a function that reads files or scans the store, outside any
	// actor's step. If it is nil, the actor runs the function itself.
	Read Call[func(), struct{}]
	// Briefing waits for no server, but it reads files, so actors call it through Read.
	Briefing func() Briefing
	// Starting is [Briefing.Starting] alone. It reads no file, and may be nil.
	Starting func() []string
}
