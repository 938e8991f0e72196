package api

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/attachments"
	"github.com/pippa-runtime/pippa/messages"
)

// chatRequest is what the node uses of a chat client's request.
type chatRequest struct {
	Model    chatModel     `json:"model"`
	Messages []chatMessage `json:"messages"`
	Stream   bool          `json:"stream"`
	Options  struct {
		Usage bool `json:"include_usage"`
	} `json:"stream_options"`
}

type chatMessage struct {
	Role    string    `json:"role"`
	Content chatParts `json:"content"`
}

// chatParts is a list of parts, or a string that stands for one.
type chatParts []chatPart

type chatPart struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url"`
	File struct {
		Name string `json:"filename"`
		Data string `json:"file_data"`
	} `json:"file"`
}

func (p *chatParts) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]chatPart)(p))
	}
	*p = chatParts{{Type: "text"}}
	return json.Unmarshal(data, &(*p)[0].Text)
}

func readChatRequest(body []byte) (chatRequest, error) {
	var asked chatRequest
	if err := json.Unmarshal(body, &asked); err != nil {
		return asked, messages.Invalid.Errorf("the body is not a chat completion request: %v", err)
	}
	if asked.newestUserMessage().Role == "" {
		return asked, messages.Invalid.Errorf("messages has none with the role user")
	}
	return asked, nil
}

func (r chatRequest) newestUserMessage() chatMessage {
	for _, message := range slices.Backward(r.Messages) {
		if message.Role == "user" {
			return message
		}
	}
	return chatMessage{}
}

func (m chatMessage) text() string {
	var texts []string
	for _, part := range m.Content {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}

func (m chatMessage) files() ([]attachments.File, error) {
	var files []attachments.File
	for _, part := range m.Content {
		if part.Type == "text" {
			continue
		}
		header, encoded, inline := strings.Cut(cmp.Or(part.Image.URL, part.File.Data), ";base64,")
		data, err := base64.StdEncoding.DecodeString(encoded)
		if !inline || err != nil || !strings.HasPrefix(header, "data:") {
			return nil, messages.Invalid.Errorf("a part of type %.40q cannot be read: send text, or an image_url or a file "+
				"as a data: address in base64; the node fetches none", part.Type)
		}
		_, ending, _ := strings.Cut(header, "/")
		files = append(files, attachments.File{Name: cmp.Or(part.File.Name, "picture."+ending), Data: data})
	}
	return files, nil
}

// conversation is the request in the order that servers demand: one system text, and speakers that alternate from a user to a user.
func (r chatRequest) conversation() (system string, said []messages.ModelMessage, err error) {
	for _, message := range r.Messages {
		next := messages.ModelMessage{Speaker: messages.SpeakerUser, Text: message.text()}
		next.Pictures, err = message.pictures()
		if err != nil {
			return "", nil, err
		}
		if message.Role == "assistant" {
			next.Speaker, next.Pictures = messages.SpeakerAssistant, nil
		}
		switch last := len(said) - 1; {
		case strings.TrimSpace(next.Text) == "" && len(next.Pictures) == 0:
		case message.Role == "system", message.Role == "developer", last < 0 && next.Speaker == messages.SpeakerAssistant:
			system = strings.TrimSpace(system + "\n\n" + next.Text)
		case last >= 0 && said[last].Speaker == next.Speaker:
			said[last].Text, said[last].Pictures = said[last].Text+"\n\n"+next.Text, append(said[last].Pictures, next.Pictures...)
		default:
			next.Text = cmp.Or(next.Text, "(A picture.)")
			said = append(said, next)
		}
	}
	switch {
	case len(said) == 0:
		return "", nil, messages.Invalid.Errorf("the messages are empty; say something")
	case said[len(said)-1].Speaker == messages.SpeakerAssistant:
		said = append(said, messages.ModelMessage{Speaker: messages.SpeakerUser, Text: "Go on."})
	}
	return system, said, nil
}

func (m chatMessage) pictures() ([]messages.Picture, error) {
	files, err := m.files()
	if err := cmp.Or(err, attachments.CheckCount(len(files))); err != nil {
		return nil, err
	}
	var pictures []messages.Picture
	for _, file := range files {
		if !attachments.IsPicture(file.Data) {
			return nil, messages.Invalid.Errorf("%s takes only text and pictures; send other files to %s", plainModel, masterModel)
		}
		fitted, err := attachments.FitPicture(file.Data)
		if err != nil {
			return nil, messages.Invalid.Errorf("%v", err)
		}
		pictures = append(pictures, messages.Picture{Data: fitted})
	}
	return pictures, nil
}
