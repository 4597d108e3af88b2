// A prompt, under the output of every step so far.
import { html, useLayoutEffect, useMemo, useRef } from "../vendor/vendor.js";
import { visible } from "../lib/format.js";
import { Reward } from "../ui/parts.js";
import { Summary } from "../ui/step.js";

const TIMEOUT_SECONDS = 120;

function Entry({ record, index }) {
  const { stdout, stderr, return_code, run_error } = record.result.observation.workspace.execution;
  const command = record.action?.run_shell?.command;
  const output = (text, tone) => text && html`<pre class=${tone}>${visible(text)}</pre>`;
  return html`
    <div class="entry">
      <header>
        <span class="grow">
          ${command ? html`<b>$ ${visible(command)}</b>` : html`<${Summary} record=${record} index=${index} />`}
        </span>
        ${command && return_code !== 0 && html`<span class="bad">exit ${return_code}</span>`}
        <${Reward} value=${record.result.reward} />
      </header>
      ${output(stdout)}${output(stderr, "warn")}${output(run_error, "bad")}
    </div>`;
}

export function Shell({ session: { log, open, act } }) {
  const output = useRef();
  const back = useRef(0);
  const commands = log.flatMap((record) => record.action?.run_shell?.command ?? []);
  // Each key typed in the editor redraws this too, and a log may have a thousand steps.
  const entries = useMemo(
    () =>
      log.map((record, index) => index > 0 && html`<${Entry} record=${record} index=${index} />`),
    [log],
  );
  useLayoutEffect(() => output.current.scrollTo(0, output.current.scrollHeight), [log.length]);

  async function run(event) {
    event.preventDefault();
    const input = event.target.elements.command;
    const command = input.value;
    if (!command.trim()) return;
    const result = await act({ run_shell: { command, timeout_sec: TIMEOUT_SECONDS } });
    if (result && input.value === command) input.value = "";
    back.current = 0;
  }

  function recall(event) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    back.current = Math.max(0, Math.min(back.current + by, commands.length));
    event.target.value = commands[commands.length - back.current] ?? "";
  }

  const hint = open ? "A bash command. Each uses one step." : "The episode is over.";
  return html`
    <div class="shell">
      <div class="scroll" role="log" aria-label="Output" ref=${output}>
        ${entries}
      </div>
      <form onSubmit=${run}>
        <span class="muted">$</span>
        <input name="command" aria-label="Shell command" data-main-input placeholder=${hint}
          disabled=${!open} autocomplete="off" spellcheck=${false} onKeyDown=${recall} />
      </form>
    </div>`;
}
