import { html } from "../vendor/vendor.js";
import { readEpisode } from "../lib/api.js";
import { only } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { Loaded } from "../ui/states.js";
import { Bughunt } from "./bughunt.js";
import { Debug } from "./debug.js";
import { Review } from "./review.js";
import { useSession } from "./session.js";
import { Workspace } from "./workspace.js";

const BY_OBSERVATION = { workspace: Workspace, debug: Debug, bughunt: Bughunt, review: Review };

function Playing({ episode, query }) {
  const session = useSession(episode);
  const [kind, seen] = only(session.last.observation);
  return html`<${BY_OBSERVATION[kind]} session=${session} seen=${seen} query=${query} />`;
}

export function Play({ ids: [id], query }) {
  const loaded = useLoad(() => readEpisode(id), [id]);
  return html`<${Loaded} of=${loaded}>${(episode) => html`<${Playing} episode=${episode} query=${query} />`}<//>`;
}
