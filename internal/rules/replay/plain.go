package replay

import "github.com/pippa-runtime/pippa/messages"

// Plain is a request that has nothing of the node's: no tools, persona, memory or history.
func Plain(model messages.Model, system string, conversation []messages.ModelMessage) messages.ModelRequest {
	request := messages.ModelRequest{
		Model: model, System: system, Messages: conversation, MaxTokens: maxOutput(model), Purpose: messages.ForAnswer,
		Estimate: Estimate(system) + messageOverhead,
	}
	for _, message := range conversation {
		request.Estimate += Estimate(message.Text) + len(message.Pictures)*PictureTokens + messageOverhead
	}
	return request
}
