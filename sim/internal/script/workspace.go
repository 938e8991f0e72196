package script

import "github.com/pippa-runtime/pippa/messages"

// Workspace is what a model is briefed with.
type Workspace struct {
	Persona, Memory string
	// Tokens pads each of the two to about this size.
	Tokens  int
	Skills  []Skill
	Servers []Server
}

// Skill is a folder of instructions. In its name, {n} is the number of the copy.
type Skill struct {
	Name, Description, Instructions string
	// Tokens pads the description and the instructions, and Times is how many copies there are.
	Tokens, Times int
}

// Server is an MCP server.
type Server struct {
	Name string
	// Starts is how long it takes to connect, each time that the node starts.
	Starts messages.Duration
	// Tools are harmless, and Destructive are those that say otherwise. Tokens pads their descriptions.
	Tools, Destructive []string
	Tokens             int
}

// Attachment is a file that comes with what the owner says. With no text, and no reason why it is unread, it is a picture.
type Attachment struct {
	Name, Text, Unread string
	// Tokens pads the text, and Times is how many such files there are.
	Tokens, Times int
	// Partial means that the text is only the file's start, and Lost that its channel could not hand it over.
	Partial, Lost bool
}

// Serving is how a model's server gives an answer.
type Serving struct {
	// Calls makes so many calls of the tool in one reply, and CallID gives each this id in place of a fresh one.
	Calls  int
	CallID string
	// Streams sends half of the text at once. If the call is given up, the rest still arrives.
	Streams bool
	// Thinks adds reasoning that the server wants back, and Uncounted leaves out the usage.
	Thinks, Uncounted bool

	// Window is one that the server states.
	Window int
	// NoTools and NoPictures are what it says that the model lacks. RefusesPictures is for this request alone.
	NoTools, NoPictures, RefusesPictures bool
	// RetryAfter is the wait that an error asks for, and OfRequest marks a refusal of this request alone.
	RetryAfter messages.Duration
	OfRequest  bool
}
