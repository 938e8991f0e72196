// Talks to a node through OpenAI's own library, and prints what it got, a line for each call.
const { OpenAI } = require("openai");

const [baseURL, apiKey, wrongKey] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey, maxRetries: 0 });
const user = (content) => ({ role: "user", content });
const refusal = (call) => call.then(() => "accepted", (error) => `${error.constructor.name}: ${error.message}`);

async function main() {
  console.log("models:", (await client.models.list()).data.map((model) => model.id).join(" "));

  const history = [{ role: "system", content: "A client's prompt" }, user("An old copy"), { role: "assistant", content: "Yes" }];
  const whole = await client.chat.completions.create({ model: "pippa", temperature: 0.2, messages: [...history, user("First")] });
  console.log("whole:", whole.choices[0].message.content, whole.choices[0].finish_reason);
  console.log("usage:", whole.usage.prompt_tokens, whole.usage.completion_tokens, whole.usage.total_tokens);

  const stream = client.chat.completions.stream({
    model: "pippa", stream_options: { include_usage: true }, messages: [user([{ type: "text", text: "Second" }])],
  });
  let pieces = "";
  stream.on("content", (piece) => (pieces += piece));
  console.log("streamed:", (await stream.finalChatCompletion()).choices[0].finish_reason, pieces);

  const title = await client.chat.completions.create({ model: "pippa-plain", messages: [user("A title")] });
  console.log("plain:", title.choices[0].message.content);

  console.log("unknown:", await refusal(client.chat.completions.create({ model: "gpt", messages: [user("Lost")] })));
  console.log("failed:", await refusal(client.chat.completions.stream({ model: "pippa", messages: [user("Break")] }).finalContent()));
  console.log("wrong key:", await refusal(new OpenAI({ baseURL, apiKey: wrongKey }).models.list()));
}

main();
