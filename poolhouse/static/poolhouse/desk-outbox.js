// Actions that the server has not yet confirmed. Each has a storage key of its own, so tabs share
// one list without overwriting each other, and ids sort in the order that actions were made.
export class Outbox {
  // Where storage is full or forbidden, actions live only as long as the page.
  unstored = new Map();

  constructor(name) {
    this.prefix = `poolhouse:${name}:`;
  }

  get actions() {
    const stored = attempt(() =>
      Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix))
        .map((key) => JSON.parse(localStorage.getItem(key)))
        // Format 1 stored an action's pair as `card`.
        .map((action) => action && { pair: action.card, ...action }),
    );
    const actions = [...(stored ?? []), ...this.unstored.values()].filter(Boolean);
    return actions.sort((one, other) => (one.id < other.id ? -1 : 1));
  }

  add(fields) {
    const time = Math.max(Date.now(), parseInt(this.actions.at(-1)?.id ?? 0) + 1);
    const action = { ...fields, id: `${time}-${crypto.getRandomValues(new Uint32Array(2)).join("")}` };
    this.unstored.set(action.id, action);
    attempt(() => {
      localStorage.setItem(this.prefix + action.id, JSON.stringify(action));
      this.unstored.delete(action.id);
    });
    return action;
  }

  forget(actions) {
    for (const { id } of actions) {
      if (!this.unstored.delete(id)) attempt(() => localStorage.removeItem(this.prefix + id));
    }
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
