// Refactor and repair: files, an editor, a diff and a shell.
import { html } from "../vendor/vendor.js";
import { call } from "../lib/api.js";
import { counted } from "../lib/format.js";
import { adjust } from "../lib/router.js";
import { Changes } from "../ui/changes.js";
import { FileView, useFiles } from "../ui/files.js";
import { Tabs } from "../ui/parts.js";
import { Graders } from "../ui/score.js";
import { FileTree } from "../ui/tree.js";
import { Conflicts, inConflict, readSaved } from "./conflicts.js";
import { Discard, Frame } from "./frame.js";
import { Shell } from "./shell.js";

const goTo = (file, line) => adjust({ file, line, tab: null });

export function Workspace({ session, seen, query }) {
  const { state, log, open, blocked, command, drafts, take } = session;
  const files = useFiles(state, log.at(-1), query.file);
  const tab = query.tab === "diff" ? "diff" : "file";
  const unsent = drafts.all.length;

  // A step is taken only if it follows the one that was checked, so nothing can change in between.
  async function saveAll() {
    const sent = drafts.all;
    const [conflict] = inConflict(sent, await readSaved(files.at, sent));
    if (conflict) {
      goTo(conflict[0]);
      throw new Error(`Nothing was saved. First choose what to keep of ${conflict[0]}.`);
    }
    const patches = sent.map(([path, new_content]) => ({ path, new_content }));
    await take({ edit_files: { patches } }, { drafts: sent.map(([path, text]) => [path, text]) });
  }
  const save = () => drafts.all.length > 0 && command.run(saveAll);

  async function create() {
    const typed = prompt("Path of the new file. Making it uses a step.")?.trim();
    if (!typed) return;
    const { path, exists } = await call("ResolvePath", { ...files.at, path: typed });
    if (exists || (await take({ edit_file: { patch: { path, new_content: "" } } }))) goTo(path);
  }

  const graders = html`<${Graders} feedback=${seen.grader} open=${goTo} />`;
  return html`
    <${Frame} session=${session} task=${seen.description} side=${graders}>
      <${FileTree} files=${files} drafts=${drafts} also=${{ tab: null }} />
      <div class="centre">
        <div class="bar small">
          <${Tabs} value=${tab} options=${{ file: "Editor", diff: "Diff" }} />
          <span class="grow mono muted">${tab === "file" && files.path}</span>
          <${Discard} drafts=${drafts} name=${files.path} />
          <button disabled=${blocked} onClick=${() => command.run(create)}>New file</button>
          <button disabled=${blocked || !unsent} onClick=${save} title="Ctrl+S. It uses one step.">
            ${unsent > 1 ? `Save ${counted(unsent, "file")}` : "Save"}
          </button>
        </div>
        ${open && html`<${Conflicts} files=${files} drafts=${drafts} />`}
        ${
          tab === "file"
            ? html`<div class="fill">
              <${FileView} files=${files} line=${Number(query.line)} session=${session} onSend=${save} />
            </div>`
            : html`<div class="scroll padded">
              <${Changes} episodeId=${state.episode_id} step=${files.at.step} version=${files.version} unsaved=${drafts.all} />
            </div>`
        }
        <${Shell} session=${session} />
      </div>
    <//>`;
}
