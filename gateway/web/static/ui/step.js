// One record of an episode's log.
import { html } from "../vendor/vendor.js";
import { enumName, only, words } from "../lib/format.js";
import { Changes } from "./changes.js";
import { Editor } from "./editor.js";
import { Facts, Section, Text } from "./parts.js";
import { Words } from "./transcript.js";

const ENUMS = new Set(["bug_category", "security_category", "severity", "reviewer_role"]);
const CODE = new Set(["fixed_code", "new_code", "new_content", "file_text"]);
const SUBJECTS = [
  "command",
  "path",
  "query",
  "function_name",
  "test_id",
  "reviewer_role",
  "reason",
];

/** The parameters that were given, as [name, text]. */
function parameters(values) {
  return Object.entries(values).flatMap(([name, value]) => {
    if (name === "patch") return parameters(value);
    if (name === "patches") return value.flatMap(parameters);
    if (name === "command" && "old_str" in values) return [[name, words(enumName(value))]];
    if (name === "insert_line" || name === "file_text") return [[name, String(value)]];
    if (name === "new_str" && !values.old_str) return [];
    const text = ENUMS.has(name) ? words(enumName(value)) : String(value || "");
    // An empty replacement is the whole of some edits.
    const given = name.startsWith("new_") || (text && !(ENUMS.has(name) && text === "unspecified"));
    return given ? [[name, text]] : [];
  });
}

export const actionName = (record, index) => only(record.action)[0] || (index ? "finish" : "reset");

export function Summary({ record, index }) {
  const given = new Map(parameters(only(record.action)[1]));
  const flagged =
    given.has("line_number") && `${given.get("file") ?? "line"}:${given.get("line_number")}`;
  const subject = flagged || given.get(SUBJECTS.find((name) => given.has(name))) || "";
  const name = actionName(record, index);
  return html`
    <span class="summary">
      <span class=${name === "invalid" ? "bad" : ""}>${name}</span>
      <span class="muted"> ${subject.slice(0, 200)}</span>
    </span>`;
}

function Action({ action }) {
  const given = parameters(only(action)[1]);
  const isLong = ([name, text]) => CODE.has(name) || text.includes("\n");
  const pathBefore = (index) => given.slice(0, index).findLast(([name]) => name === "path")?.[1];
  const part = ([name, text], index) => {
    if (!isLong([name, text])) return html`<${Facts} rows=${[[name, text || "(empty)"]]} />`;
    const body = CODE.has(name)
      ? html`<${Editor} label=${name} path=${pathBefore(index)} text=${text} />`
      : html`<${Text}>${text}<//>`;
    return html`<h3>${name}</h3>${body}`;
  };
  return html`<${Section} title="Action" note=${only(action)[0]} class="action">${given.map(part)}<//>`;
}

export function Step({ episode, index }) {
  const { state, log } = episode;
  const { action, result, files } = log[index];
  const changed = index > 0 && files !== log[index - 1].files;
  return html`
    <${Words} episode=${episode} index=${index} />
    ${action && html`<${Action} action=${action} />`}
    <${Section} title="Observation" note="the text that a model sees"><${Text}>${result.text}<//><//>
    ${
      changed &&
      html`
      <${Section} title="Changed by this step">
        <${Changes} episodeId=${state.episode_id} from=${result.step - 1} step=${result.step} version=${files} />
      <//>`
    }`;
}
