package llamatest

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

const chatTemplate = `{% if tools %}<|im_start|>system
Tools:
{% for t in tools %}{{ t | tojson }}
{% endfor %}<|im_end|>
{% endif %}{% for m in messages %}<|im_start|>{{ m.role }}
{{ m.content or '' }}{% if m.tool_calls %}{% for c in m.tool_calls %}<tool_call>
{"name": "{{ c.function.name }}", "arguments": {{ c.function.arguments | tojson }}}
</tool_call>{% endfor %}{% endif %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`

// GGUF's codes for the type of a value.
const (
	typeUint32 = 4
	typeInt32  = 5
	typeFloat  = 6
	typeBool   = 7
	typeString = 8
	typeArray  = 9
)

// GGUF's codes for the type of a token.
const (
	tokenNormal  = 1
	tokenUnknown = 2
	tokenControl = 3
	tokenByte    = 6
)

const (
	width      = 64
	alignment  = 32
	startToken = 1
	endToken   = 2
)

type token struct {
	text string
	kind uint32
}

// vocabulary has a token for every byte, so one character is one token.
func vocabulary() []token {
	tokens := []token{{"<unk>", tokenUnknown}, {"<|im_start|>", tokenControl}, {"<|im_end|>", tokenControl}}
	for b := range 256 {
		tokens = append(tokens, token{fmt.Sprintf("<0x%02X>", b), tokenByte})
	}
	tokens = append(tokens, token{"▁", tokenNormal})
	for r := '!'; r <= '~'; r++ {
		tokens = append(tokens, token{string(r), tokenNormal})
	}
	return tokens
}

// section is a part of the file, with a count of its entries.
type section struct {
	bytes   []byte
	entries uint64
}

func (s *section) put(values ...any) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			s.bytes = append(binary.LittleEndian.AppendUint64(s.bytes, uint64(len(text))), text...)
			continue
		}
		// Every other value here has a fixed size, which is all that can fail.
		s.bytes, _ = binary.Append(s.bytes, binary.LittleEndian, value)
	}
}

func (s *section) entry(name string, code uint32, values ...any) {
	s.entries++
	s.put(name, code)
	s.put(values...)
}

func metadata(tokens []token) (s section) {
	s.entry("general.architecture", typeString, "llama")
	for name, value := range map[string]uint32{
		"llama.context_length": ContextTokens, "llama.embedding_length": width, "llama.block_count": 1,
		"llama.feed_forward_length": width, "llama.attention.head_count": 2, "llama.attention.head_count_kv": 2,
		"tokenizer.ggml.unknown_token_id": 0, "tokenizer.ggml.bos_token_id": startToken, "tokenizer.ggml.eos_token_id": endToken,
	} {
		s.entry(name, typeUint32, value)
	}
	s.entry("llama.attention.layer_norm_rms_epsilon", typeFloat, float32(1e-5))
	s.entry("tokenizer.ggml.model", typeString, "llama")
	s.entry("tokenizer.ggml.add_space_prefix", typeBool, false)
	s.entry("tokenizer.chat_template", typeString, chatTemplate)
	count := uint64(len(tokens))
	s.entry("tokenizer.ggml.scores", typeArray, uint32(typeFloat), count, make([]float32, count))
	s.entry("tokenizer.ggml.tokens", typeArray, uint32(typeString), count)
	for _, t := range tokens {
		s.put(t.text)
	}
	s.entry("tokenizer.ggml.token_type", typeArray, uint32(typeInt32), count)
	for _, t := range tokens {
		s.put(t.kind)
	}
	return s
}

// speech gives weights under which the model says [Answer] and stops. The
// layers add nothing, so each token alone decides the next.
func speech(tokens []token) (embedding, output []float32) {
	random := rand.New(rand.NewPCG(1, 1))
	embedding, output = make([]float32, len(tokens)*width), make([]float32, len(tokens)*width)
	for i := range embedding {
		embedding[i] = float32(random.NormFloat64() / math.Sqrt(width))
	}
	id := func(text string) int { return slices.IndexFunc(tokens, func(t token) bool { return t.text == text }) }
	// A prompt ends in a line break.
	chain := []int{id("<0x0A>")}
	for _, r := range Answer {
		chain = append(chain, id(string(r)))
	}
	chain = append(chain, endToken)
	for i, next := range chain[1:] {
		for d := range width {
			output[next*width+d] = 20 * embedding[chain[i]*width+d]
		}
	}
	return embedding, output
}

// tinyModel is a one-layer llama model in GGUF, version 3.
func tinyModel() []byte {
	tokens := vocabulary()
	var index, weights section
	tensor := func(name string, values []float32) {
		shape := []uint64{width, uint64(len(values) / width)}
		if len(values) == width {
			shape = shape[:1]
		}
		const float32Tensor = uint32(0)
		index.entry(name+".weight", uint32(len(shape)), shape, float32Tensor, uint64(len(weights.bytes)))
		weights.put(values)
	}
	embedding, output := speech(tokens)
	tensor("token_embd", embedding)
	tensor("output", output)
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		tensor(name, slices.Repeat([]float32{1}, width))
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		tensor("blk.0."+name, make([]float32, width*width))
	}
	facts := metadata(tokens)
	var file section
	file.put([]byte("GGUF"), uint32(3), index.entries, facts.entries, facts.bytes, index.bytes)
	file.put(make([]byte, -len(file.bytes)&(alignment-1)), weights.bytes)
	return file.bytes
}
