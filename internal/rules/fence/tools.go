package fence

import (
	"fmt"
	"sync"

	"github.com/pippa-runtime/pippa/messages"
)

var jobFields = messages.JobFields()

// builtIn goes into every request, so each word here is paid for on every turn.
// It is built at first use, when every channel has been registered.
var builtIn = sync.OnceValue(builtInTools)

func builtInTools() []messages.ToolSpec {
	return []messages.ToolSpec{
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
			`"action":{"type":"string","enum":["add","change","remove"]}`+jobProperties(), `"action"`),
		spec(messages.ToolCoop, "Hand work to AI workers: add an item (title, body, and a project or priority if the owner names one), or reply to one (id, text).",
			`"action":{"type":"string","enum":["add","reply"]},"title":{"type":"string"},"body":{"type":"string"},`+
				`"project":{"type":"string"},"priority":{"type":"string","enum":["urgent","high","normal","low"]},`+
				`"id":{"type":"string"},"text":{"type":"string"}`, `"action"`),
		spec(messages.ToolFetch, "Read a web page, feed or JSON. A URL that neither the owner nor a fetched page gave needs approval.",
			`"url":{"type":"string"},"part":{"type":"integer"},"whole":{"type":"boolean"}`, `"url"`),
		spec(messages.ToolShell, "Run a shell command in the workspace, once the owner approves it.",
			`"command":{"type":"string"}`, `"command"`),
	}
}

// jobProperties is the JSON Schema of each job field that chat lists, after a comma.
func jobProperties() (properties string) {
	for _, field := range jobFields {
		if !field.InChat {
			continue
		}
		var schema string
		switch field.Kind {
		case messages.FieldText, messages.FieldProse, messages.FieldShell, messages.FieldDuration:
			schema = `"type":"string"`
		case messages.FieldList:
			schema = `"type":"array","items":{"type":"string"}`
		case messages.FieldSwitch:
			schema = `"type":"boolean"`
		case messages.FieldNumber:
			schema = `"type":"integer"`
		}
		if field.ChatDoc != "" {
			schema += `,"description":` + canonical(field.ChatDoc)
		}
		properties += fmt.Sprintf(`,%q:{%s}`, field.Name, schema)
	}
	return properties
}

func spec(name, description, properties, required string) messages.ToolSpec {
	return messages.ToolSpec{
		Name: name, Description: description,
		Parameters: []byte(`{"type":"object","properties":{` + properties + `},"required":[` + required + `]}`),
	}
}
