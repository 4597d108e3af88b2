// The public JSON API. The page has no other source of data.
import { createStore } from "./store.js";

const TOKEN_KEY = "whetstone.token";

/** The run of episodes played here, so that they stay out of a policy's figures. */
export const HAND_RUN = "web";

export const access = createStore({
  token: sessionStorage.getItem(TOKEN_KEY) ?? "",
  refusal: false,
});

export function setToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token);
  access.set({ token, refusal: false });
}

class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
    this.isOutage = status === 0 || status === 429 || status >= 500;
  }
}

export async function call(name, request = {}) {
  const { token } = access.value;
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(`/api/v1/${name}`, {
    method: "POST",
    headers,
    // An empty filter and an absent one are both left out.
    body: JSON.stringify(request, (_, value) => value ?? undefined),
  }).catch(() => {
    throw new ApiError("The server cannot be reached.", 0);
  });
  if (response.ok) return response.json();
  if (response.status === 401 && token === access.value.token) access.set({ token, refusal: true });
  const body = await response.json().catch(() => null);
  const message = body?.error?.message ?? `The server answered ${response.status}.`;
  throw new ApiError(message, response.status);
}

export function bytesOf(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** An episode's state, and its log: the reset, each step, and a finish if there was one. */
export async function readEpisode(episode_id) {
  const [{ state }, steps] = await Promise.all([
    call("GetState", { episode_id }),
    call("ListSteps", { episode_id }),
  ]);
  return { state, log: steps.map((step) => step.record) };
}

export async function readPatch(request) {
  const chunks = await call("GetPatch", request);
  return new Blob(chunks.map((chunk) => bytesOf(chunk.data)));
}
