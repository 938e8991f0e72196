package fence

import "github.com/pippa-runtime/pippa/messages"

// builtIn goes into every request, so each word here is paid for on every turn.
var builtIn = []messages.ToolSpec{
	spec(messages.ToolRead, `Read a workspace file, or list a folder ("." is the top).`,
		`"path":{"type":"string"}`, `"path"`),
	spec(messages.ToolSearch, "Find words in workspace files and past conversations.",
		`"query":{"type":"string"}`, `"query"`),
	spec(messages.ToolStatus, "Show jobs, what needs the owner, and Coop items. With the id of a run, job or item, show it in full.",
		`"id":{"type":"string"}`, ``),
	spec(messages.ToolWrite, "Write a workspace file, replacing it.",
		`"path":{"type":"string"},"text":{"type":"string"}`, `"path","text"`),
	spec(messages.ToolRemember, "Add one lasting fact to your memory file.",
		`"text":{"type":"string"}`, `"text"`),
	spec(messages.ToolSchedule, "Add, change or remove a job. A job has one of prompt, command and remind. "+
		"Tell the owner the next run that comes back, with its zone.",
		`"action":{"type":"string","enum":["add","change","remove"]},"id":{"type":"string"},"name":{"type":"string"},`+
			`"schedule":{"type":"string","description":"0 8 * * 1-5, every 15m, or at 2027-03-01T09:00"},`+
			`"timezone":{"type":"string"},"prompt":{"type":"string","description":"A model's task"},`+
			`"command":{"type":"string"},"remind":{"type":"string","description":"Fixed text"},"precheck":{"type":"string"},`+
			`"notify":{"type":"string","description":"chief (default: only what needs the owner), telegram, email, webhook or none"},`+
			`"tools":{"type":"array","items":{"type":"string"}},"paused":{"type":"boolean"}`, `"action"`),
	spec(messages.ToolCoop, "Hand work to AI workers: add an item (title, body), or reply to one (id, text).",
		`"action":{"type":"string","enum":["add","reply"]},"title":{"type":"string"},"body":{"type":"string"},`+
			`"id":{"type":"string"},"text":{"type":"string"}`, `"action"`),
	spec(messages.ToolShell, "Run a shell command in the workspace, once the owner approves it.",
		`"command":{"type":"string"}`, `"command"`),
}

func spec(name, description, properties, required string) messages.ToolSpec {
	return messages.ToolSpec{
		Name: name, Description: description,
		Parameters: []byte(`{"type":"object","properties":{` + properties + `},"required":[` + required + `]}`),
	}
}
