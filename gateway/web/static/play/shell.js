// A prompt, under the output of every step so far.
import { html, useLayoutEffect, useMemo, useRef } from "../vendor/vendor.js";
import { visible } from "../lib/unseen.js";
import { Reward } from "../ui/parts.js";
import { Summary } from "../ui/step.js";

const TIMEOUT_SECONDS = 120;

// An input cannot spell out unseen characters, so a command that has them is not recalled.
const isAsItLooks = (command) => visible(command) === command;

function Entry({ record, index }) {
  const { stdout, stderr, return_code, run_error } = record.result.observation.workspace.execution;
  const command = record.action?.run_shell?.command;
  const output = (text, tone) => text && html`<pre class=${tone}>${text}</pre>`;
  return html`
    <div class="entry">
      <header>
        <span class="grow">
          ${command ? html`<b>$ ${command}</b>` : html`<${Summary} record=${record} index=${index} />`}
        </span>
        ${command && return_code !== 0 && html`<span class="bad">exit ${return_code}</span>`}
        <${Reward} value=${record.result.reward} />
      </header>
      ${output(stdout)}${output(stderr, "warn")}${output(run_error, "bad")}
    </div>`;
}

export function Shell({ session: { log, open, act, fields } }) {
  const typed = () => fields.text("command") ?? "";
  const type = (text) => fields.type("command", text);
  const output = useRef();
  const back = useRef(0);
  const commands = log
    .flatMap((record) => record.action?.run_shell?.command ?? [])
    .filter(isAsItLooks);
  // Each key typed in the editor redraws this too, and a log may have a thousand steps.
  const entries = useMemo(
    () =>
      log.map((record, index) => index > 0 && html`<${Entry} record=${record} index=${index} />`),
    [log],
  );
  useLayoutEffect(() => output.current.scrollTo(0, output.current.scrollHeight), [log.length]);

  async function run(event) {
    event.preventDefault();
    const command = typed();
    if (!command.trim()) return;
    const run_shell = { command, timeout_sec: TIMEOUT_SECONDS };
    await act({ run_shell }, { fields: [["command", command]] });
    back.current = 0;
  }

  function recall(event) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    // Recalling would replace a command that is half typed.
    if (typed() && typed() !== commands[commands.length - back.current]) return;
    back.current = Math.max(0, Math.min(back.current + by, commands.length));
    type(commands[commands.length - back.current] ?? "");
  }

  const hint = open ? "A bash command. Each uses one step." : "Fork the episode to run commands.";
  return html`
    <div class="shell">
      <div class="scroll" role="log" aria-label="Output" ref=${output}>
        ${entries}
      </div>
      <form onSubmit=${run}>
        <span class="muted">$</span>
        <input aria-label="Shell command" data-main-input placeholder=${hint}
          value=${typed()} onInput=${(event) => type(event.target.value)} autocapitalize="off"
          disabled=${!open} autocomplete="off" spellcheck=${false} onKeyDown=${recall} />
      </form>
    </div>`;
}
