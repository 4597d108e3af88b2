// Refactor and repair: files, an editor, a diff and a shell.
import { html } from "../vendor/vendor.js";
import { useDrafts } from "../lib/drafts.js";
import { counted, visible } from "../lib/format.js";
import { adjust } from "../lib/router.js";
import { Changes } from "../ui/diff.js";
import { FileTree, FileView, useFiles } from "../ui/files.js";
import { Tabs } from "../ui/parts.js";
import { Graders } from "../ui/score.js";
import { Frame } from "./frame.js";
import { Shell } from "./shell.js";

export function Workspace({ session, seen, query }) {
  const { state, log, open, blocked, act } = session;
  const drafts = useDrafts(state.episode_id);
  const files = useFiles(state.episode_id, log.at(-1), query.file);
  const tab = query.tab === "diff" ? "diff" : "file";
  const unsent = open ? drafts.all.size : 0;

  async function save() {
    const sent = [...drafts.all];
    if (!sent.length) return;
    const patches = sent.map(([path, new_content]) => ({ path, new_content }));
    const result = await act({ edit_files: { patches } });
    if (result && !result.observation.workspace.execution.run_error) drafts.drop(sent);
  }

  async function create() {
    const path = prompt("Path of the new file. Making it uses a step.")
      ?.trim()
      .replace(/^\.\//, "");
    if (!path) return;
    const exists = files.listing.data.files.some((file) => file.path === path);
    if (exists || (await act({ edit_file: { patch: { path, new_content: "" } } }))) goTo(path);
  }

  const goTo = (file, line) => adjust({ file, line, tab: null });
  const discard = () => drafts.drop([[files.path, drafts.all.get(files.path)]]);
  const graders = html`<${Graders} feedback=${seen.grader} open=${goTo} />`;
  return html`
    <${Frame} session=${session} task=${seen.description} unsent=${unsent} side=${graders}>
      <${FileTree} files=${files} drafts=${open ? drafts.all : null} also=${{ tab: null }} />
      <div class="centre">
        <div class="bar small">
          <${Tabs} value=${tab} options=${{ file: "Editor", diff: "Diff" }} />
          <span class="grow mono muted">${tab === "file" && visible(files.path ?? "")}</span>
          ${open && drafts.all.has(files.path) && html`<button class="quiet" onClick=${discard}>Discard</button>`}
          <button disabled=${blocked || !files.listing.data} onClick=${create}>New file</button>
          <button disabled=${blocked || !unsent} onClick=${save} title="Ctrl+S. It uses one step.">
            ${unsent > 1 ? `Save ${counted(unsent, "file")}` : "Save"}
          </button>
        </div>
        ${
          tab === "file"
            ? html`<div class="fill">
              <${FileView} files=${files} line=${Number(query.line)} drafts=${open ? drafts : null} onSend=${save} />
            </div>`
            : html`<div class="scroll padded">
              <${Changes} episodeId=${state.episode_id} version=${files.version} />
            </div>`
        }
        <${Shell} session=${session} />
      </div>
    <//>`;
}
