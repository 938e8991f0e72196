package terminal

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/messages"
)

// Call is a tool call's arguments for the owner to judge: a command as the shell gets it, or else
// the JSON. Each character that could not be seen, or could reorder those around it, is spelt out.
func Call(tool, arguments string) string { return spellOut(commandOr(tool, arguments), "\n\t") }

// CallOnOneLine is [Call] with line breaks and tabs spelt out too.
func CallOnOneLine(tool, arguments string) string { return spellOut(commandOr(tool, arguments), "") }

func commandOr(tool, arguments string) string {
	var fields map[string]string
	if tool == messages.ToolShell && json.Unmarshal([]byte(arguments), &fields) == nil && fields["command"] != "" {
		return fields["command"]
	}
	return arguments
}

func spellOut(text, except string) string {
	var shown strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) || strings.ContainsRune(except, r) {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, "⟨%U⟩", r)
		}
	}
	return shown.String()
}
