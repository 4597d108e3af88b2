// What a model read and said, as its client reported it.
import { html, useMemo, useState } from "../vendor/vendor.js";
import { counted } from "../lib/format.js";
import { More, Section, Text } from "./parts.js";

const MESSAGES_AT_ONCE = 50;

/**
 * The model's replies, each with the first and last step that it took. Where the client did not say,
 * they are counted: a step for each tool call, or one for a reply that has none.
 */
function repliesOf({ messages }) {
  let used = 0;
  const replies = messages.filter(({ role }) => role === "assistant");
  return replies.map((message) => {
    const first = (message.after_step ?? used) + 1;
    used = first - 1 + Math.max(1, message.tool_calls.length);
    return { message, first, last: used };
  });
}

/** The replies behind a record of the log. Those after the last action go with the last record. */
function repliesAt(replies, log, index) {
  const { action, result } = log[index];
  const isLast = index === log.length - 1;
  const own = action ? replies.filter(({ first }) => first === result.step) : [];
  const shared =
    action && replies.findLast(({ first, last }) => first < result.step && result.step <= last);
  return [
    ...(shared && !own.length ? [shared] : own),
    ...replies.filter(({ first }) => isLast && first > result.step),
  ];
}

const Said = ({ message: { reasoning, content } }) => html`
  ${reasoning && html`<div class="thoughts"><h3>Thoughts</h3><${Text}>${reasoning}<//></div>`}
  ${content && html`<${Text}>${content}<//>`}`;

export function Words({ episode: { transcript, log }, index }) {
  const replies = useMemo(() => (transcript ? repliesOf(transcript) : []), [transcript]);
  const { step } = log[index].result;
  return repliesAt(replies, log, index).map(({ message, first }) => {
    const remarks = [
      transcript.model,
      first < step && `the reply that began at step ${first}`,
      first > step && "after the last action",
      message.after_step == null && "placed by counting replies",
      message.completion_tokens && counted(message.completion_tokens, "token"),
      message.finish_reason === "length" && "cut off",
    ];
    return html`
      <${Section} title="The model's words" note=${remarks.filter(Boolean).join(" · ")}>
        <${Said} message=${message} />
        ${!message.reasoning && !message.content && html`<p class="muted">It only called a tool.</p>`}
      <//>`;
  });
}

export function Transcript({ transcript: { messages } }) {
  const [limit, setLimit] = useState(MESSAGES_AT_ONCE);
  const section = (message) => html`
    <${Section} title=${message.role}>
      <${Said} message=${message} />
      ${message.tool_calls.map((call) => html`<${Text}>${`${call.name} ${call.arguments}`}<//>`)}
    <//>`;
  return html`
    ${messages.slice(0, limit).map(section)}
    <${More} left=${messages.length - limit} noun="message" show=${() => setLimit(limit + MESSAGES_AT_ONCE)} />`;
}
