package model

import (
	"encoding/base64"
	"net/http"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

const noPicturesPrompt = "[From the engine: you cannot see this message's pictures. Say so, and never guess what they show.]\n"

func withoutPictures(conversation []messages.ModelMessage) []messages.ModelMessage {
	conversation = slices.Clone(conversation)
	for i, message := range conversation {
		if len(message.Pictures) > 0 {
			conversation[i].Text, conversation[i].Pictures = noPicturesPrompt+message.Text, nil
		}
	}
	return conversation
}

func dataURL(picture messages.Picture) string {
	return "data:" + http.DetectContentType(picture.Data) + ";base64," + base64.StdEncoding.EncodeToString(picture.Data)
}

type (
	openAIPart struct {
		Type  string       `json:"type"`
		Text  string       `json:"text,omitempty"`
		Image *openAIImage `json:"image_url,omitempty"`
	}
	openAIImage struct {
		URL string `json:"url"`
	}
	responsesPart struct {
		Type   string `json:"type"`
		Text   string `json:"text,omitempty"`
		Image  string `json:"image_url,omitempty"`
		Detail string `json:"detail,omitempty"`
	}
	responsesParts struct {
		Type    string          `json:"type"`
		Role    string          `json:"role"`
		Content []responsesPart `json:"content"`
	}
	anthropicSource struct {
		Type      string `json:"type"`
		MediaType string `json:"media_type"`
		Data      []byte `json:"data"`
	}
)

// openAIUser is a plain string wherever it can be, since some servers take nothing else.
func openAIUser(message messages.ModelMessage) openAIMessage {
	if len(message.Pictures) == 0 {
		return openAIMessage{Role: "user", Content: message.Text}
	}
	parts := make([]openAIPart, len(message.Pictures), len(message.Pictures)+1)
	for i, picture := range message.Pictures {
		parts[i] = openAIPart{Type: "image_url", Image: &openAIImage{dataURL(picture)}}
	}
	return openAIMessage{Role: "user", Content: append(parts, openAIPart{Type: "text", Text: message.Text})}
}

func responsesUser(message messages.ModelMessage) any {
	if len(message.Pictures) == 0 {
		return responsesItem{Type: "message", Role: "user", Content: contentText(message.Text)}
	}
	var parts []responsesPart
	for _, picture := range message.Pictures {
		parts = append(parts, responsesPart{Type: "input_image", Image: dataURL(picture), Detail: "auto"})
	}
	return responsesParts{"message", "user", append(parts, responsesPart{Type: "input_text", Text: message.Text})}
}

func anthropicUser(message messages.ModelMessage) []anthropicBlock {
	var content []anthropicBlock
	for _, picture := range message.Pictures {
		content = append(content, anthropicBlock{Type: "image", Source: &anthropicSource{"base64", http.DetectContentType(picture.Data), picture.Data}})
	}
	return appendText(content, message.Text)
}

func ollamaImages(message messages.ModelMessage) [][]byte {
	var images [][]byte
	for _, picture := range message.Pictures {
		images = append(images, picture.Data)
	}
	return images
}
