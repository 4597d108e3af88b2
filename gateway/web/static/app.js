// The frame around every view, and which view a URL names.
import { html, render, useErrorBoundary, useLayoutEffect, useState } from "./vendor/vendor.js";
import { access, call, Server, setToken } from "./lib/api.js";
import { moveFocus, useKeys } from "./lib/keys.js";
import { useLoad } from "./lib/load.js";
import { navigate, place } from "./lib/router.js";
import { useStore } from "./lib/store.js";
import { theme, toggleTheme } from "./lib/theme.js";
import "./lib/unseen.js";
import { Play } from "./play/play.js";
import { Empty, Failure, Loaded } from "./ui/states.js";
import { Compare } from "./views/compare.js";
import { Episode } from "./views/episode.js";
import { Episodes } from "./views/episodes.js";
import { Group } from "./views/group.js";
import { Groups } from "./views/groups.js";
import { Help } from "./views/help.js";
import { Run } from "./views/run.js";
import { Runs } from "./views/runs.js";
import { Tasks } from "./views/tasks.js";
import { TokenForm } from "./views/token.js";

const NotFound = () => html`
  <${Empty} title="There is no such page"><a href="/web">See the tasks</a><//>`;

const ROUTES = [
  [/^\/web(?:\/tasks)?\/?$/, "Tasks", Tasks],
  [/^\/web\/play\/([^/]+)$/, "Tasks", Play],
  [/^\/web\/episodes\/?$/, "Episodes", Episodes],
  [/^\/web\/episodes\/([^/]+)$/, "Episodes", Episode],
  [/^\/web\/compare\/([^/]+)\/([^/]+)$/, "Episodes", Compare],
  [/^\/web\/runs\/?$/, "Runs", Runs],
  [/^\/web\/run$/, "Runs", Run],
  [/^\/web\/groups$/, "Runs", Groups],
  [/^\/web\/group$/, "Runs", Group],
  [/^/, "Not found", NotFound],
];
const SECTIONS = { Tasks: "/web/tasks", Episodes: "/web/episodes", Runs: "/web/runs" };

function Guarded({ View, ...props }) {
  const [crash, retry] = useErrorBoundary((error) => console.error(error));
  if (crash) return html`<${Failure} error=${crash} retry=${retry} />`;
  return html`<${View} ...${props} />`;
}

function App() {
  const { path, query } = useStore(place);
  const { token, attempt, refusal } = useStore(access);
  const dark = useStore(theme) === "dark";
  const [helping, setHelping] = useState(false);
  const server = useLoad(async () => (await call("GetCapabilities")).capabilities, [attempt]);
  const [pattern, section, View] = ROUTES.find(([candidate]) => candidate.test(path));
  const ids = path.match(pattern).slice(1);

  // This runs before a view's own `useTitle`.
  useLayoutEffect(() => void (document.title = `${section} · Whetstone`), [path]);
  useKeys({
    t: () => navigate(SECTIONS.Tasks),
    e: () => navigate(SECTIONS.Episodes),
    r: () => navigate(SECTIONS.Runs),
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
    "/": () => document.querySelector("[data-main-input]")?.focus(),
    "?": () => setHelping(true),
  });

  const view = (capabilities) => html`
    <${Server.Provider} value=${capabilities}>
      <${Guarded} key=${path} View=${View} ids=${ids} query=${query} />
    <//>`;
  return html`
    <header class="top">
      <a class="brand" href="/web"><img src="/web/static/icon.svg" alt="" />Whetstone</a>
      <nav>
        ${Object.entries(SECTIONS).map(
          ([name, href]) => html`<a href=${href} aria-current=${name === section}>${name}</a>`,
        )}
      </nav>
      <span class="grow muted"><span class="roomy">${server.data?.version}</span></span>
      ${token && html`<button class="quiet" onClick=${() => setToken("")}>Forget token</button>`}
      <button class="quiet" onClick=${toggleTheme}>${dark ? "Light" : "Dark"} theme</button>
      <button class="quiet roomy" onClick=${() => setHelping(true)}>Keys <kbd>?</kbd></button>
    </header>
    <main key=${attempt}>
      ${refusal ? html`<${TokenForm} refused=${!!token} />` : html`<${Loaded} of=${server}>${view}<//>`}
    </main>
    ${helping && html`<${Help} close=${() => setHelping(false)} />`}`;
}

render(html`<${App} />`, document.getElementById("app"));
