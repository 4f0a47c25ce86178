// Requests to the server. A refusal comes back as {error}, and is thrown as a Refusal.

const TIMEOUT_MS = 120_000;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function post(route, body, timeout = TIMEOUT_MS) {
  const response = await fetch(`/api/${route}`, {
    method: "POST",
    body: body instanceof FormData ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(timeout),
  });
  if (response.headers.get("Content-Type") === "application/json") {
    const reply = await response.json();
    if (reply.error) throw new Refusal(reply.error, response.status);
    return reply;
  }
  if (response.status === 403) throw new Refusal(await response.text(), response.status);
  if (!response.ok) throw new Refusal(`The server answered ${response.status}.`, response.status);
  return response;
}

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
