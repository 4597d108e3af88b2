import { useLayoutEffect, useState } from "../vendor/vendor.js";

/** A value that lives outside any component. */
export function createStore(value) {
  const store = {
    value,
    listeners: new Set(),
    set(next) {
      store.value = next;
      store.listeners.forEach((listener) => listener(next));
    },
  };
  return store;
}

export function useStore(store) {
  const [, changed] = useState(store.value);
  useLayoutEffect(() => {
    store.listeners.add(changed);
    return () => store.listeners.delete(changed);
  }, [store]);
  return store.value;
}
