// The public JSON API. The page has no other source of data.
import { createContext } from "../vendor/vendor.js";
import { counted } from "./format.js";
import { createStore } from "./store.js";

const TOKEN_KEY = "whetstone.token";

/** The run of episodes played here, so that they stay out of a policy's figures. */
export const HAND_RUN = "web";

/** The reply to GetCapabilities, for any part of a view. */
export const Server = createContext();

/** `attempt` counts the tokens entered, so that the same one may be tried again. */
export const access = createStore({
  token: sessionStorage.getItem(TOKEN_KEY) ?? "",
  attempt: 0,
  refusal: false,
});

export function setToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token);
  access.set({ token, attempt: access.value.attempt + 1, refusal: false });
}

class ApiError extends Error {
  constructor(message, status, type) {
    super(message);
    this.status = status;
    this.type = type;
    this.isOutage = status === 0 || status === 429 || status >= 500;
  }
}

function unreachable() {
  throw new ApiError("The server cannot be reached.", 0);
}

export async function call(name, request = {}) {
  const { token, attempt } = access.value;
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(`/api/v1/${name}`, {
    method: "POST",
    headers,
    // An empty filter and an absent one are both left out.
    body: JSON.stringify(request, (_, value) => value ?? undefined),
  }).catch(unreachable);
  if (response.ok) return response.json().catch(unreachable);
  if (response.status === 401 && attempt === access.value.attempt)
    access.set({ ...access.value, refusal: true });
  const body = await response.json().catch(() => null);
  const message = body?.error?.message ?? `The server answered ${response.status}.`;
  throw new ApiError(message, response.status, body?.error?.type);
}

function bytesOf(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** An episode's state, and its log: the reset, each step, and a finish if there was one. */
export async function readEpisode(episode_id) {
  // In this order the log is never behind the state, and an end between the two shows in the log.
  const { state } = await call("GetState", { episode_id });
  const log = (await call("ListSteps", { episode_id })).map((step) => step.record);
  if (log.at(-1).result.done) state.status = "EPISODE_STATUS_FINISHED";
  return { state, log };
}

/** As `readEpisode`, with the model's `transcript` if one is stored. */
export async function readRollout(episode_id) {
  const parts = await Promise.all([readEpisode(episode_id), call("GetTranscript", { episode_id })]);
  return Object.assign(...parts);
}

/** A file's `text`, if it has any, and the `limit` that keeps it from being edited, if one does. */
export async function readFile(at, path) {
  const reply = await call("ReadFile", { ...at, path }).catch((error) => {
    if (error.status !== 400) throw error;
  });
  if (!reply) return { path, limit: `${path} does not exist at this step.` };
  const bytes = bytesOf(reply.data);
  if (bytes.includes(0)) return { path, limit: `A binary file of ${counted(reply.size, "byte")}.` };
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  // Saving either of these from the editor would change bytes that nobody touched.
  const limit =
    (bytes.length < reply.size && `Read-only: the start of ${counted(reply.size, "byte")}.`) ||
    (text.includes("\ufffd") && "Read-only: it has bytes that may not be UTF-8.");
  return { path, text, limit };
}

export async function readPatch(request) {
  const chunks = await call("GetPatch", request);
  return new Blob(chunks.map((chunk) => bytesOf(chunk.data)));
}
