// The browser's storage, which may be full or forbidden. Nothing here throws.

export const THEME_KEY = "grundy.theme";
export const LANGUAGE_KEY = "grundy.language";

function guarded(storage: () => Storage) {
  function attempt<T>(action: (storage: Storage) => T, otherwise: T): T {
    try {
      return action(storage());
    } catch {
      return otherwise;
    }
  }
  return {
    keys: () => attempt(Object.keys, []),
    get: (key: string) => attempt((storage) => storage.getItem(key), null),
    remove: (key: string) => attempt((storage) => storage.removeItem(key), undefined),
    /** Says whether the text was stored. */
    set: (key: string, text: string) =>
      attempt((storage) => {
        storage.setItem(key, text);
        return true;
      }, false),
  };
}

/** Shared by the browser's tabs, and lasting. */
export const local = guarded(() => localStorage);
/** This tab's own, kept over a reload. */
export const session = guarded(() => sessionStorage);
