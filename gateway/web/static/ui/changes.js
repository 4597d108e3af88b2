// What an episode has changed in its files.
import { html, useState } from "../vendor/vendor.js";
import { readFile, readPatch } from "../lib/api.js";
import { useLoad } from "../lib/load.js";
import { compared, parseFiles } from "../lib/patches.js";
import { FileDiff } from "./diff.js";
import { More } from "./parts.js";
import { Empty, Loaded } from "./states.js";

const FILES_AT_ONCE = 20;

/** The changes up to `step`, since `from` or else the start. Drafts stand in for their files. */
export async function readChanges(episode_id, { step, from = 0, unsaved = [] }) {
  const textAt = async (number, path) => (await readFile({ episode_id, step: number }, path)).text;
  const sidesOf = ({ name, note }) =>
    Promise.all([note !== "new" && textAt(from, name), note !== "deleted" && textAt(step, name)]);
  const drafted = async ([path, text]) =>
    compared(path, (await textAt(from, path)) ?? "", text, "unsaved");

  const [patch, ...drafts] = await Promise.all([
    readPatch({ episode_id, step, from_step: from }).then((blob) => blob.text()),
    ...unsaved.map(drafted),
  ]);
  const saved = (patch ? parseFiles(patch) : [])
    .filter(({ name }) => !unsaved.some(([path]) => path === name))
    .map((file) => ({ ...file, sides: () => sidesOf(file) }));
  return [...drafts, ...saved];
}

export function FileDiffs({ files }) {
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  if (!files.length) return html`<${Empty} title="No changes" />`;
  return html`
    ${files.slice(0, limit).map((file) => html`<${FileDiff} file=${file} />`)}
    <${More} left=${files.length - limit} noun="file" show=${() => setLimit(limit + FILES_AT_ONCE)} />`;
}

/** `version` names the files at `step`. The other options are those of `readChanges`. */
export function Changes({ episodeId, version, ...options }) {
  const inputs = [episodeId, version, options.from, options.unsaved];
  const changes = useLoad(() => readChanges(episodeId, options), inputs);
  return html`<${Loaded} of=${changes}>${(files) => html`<${FileDiffs} files=${files} />`}<//>`;
}
