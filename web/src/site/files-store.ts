// What is too large for `localStorage`: the user's network, and the last review.

import type { Side } from "../review/view";
import type { Reviewed } from "./protocol";

const [DATABASE, STORE, FORMAT] = ["kosumi", "files", 1];

export interface Files {
  network: { name: string; file: ArrayBuffer };
  /** `reviewed` is of the release named in `site`, since its shape is no stable format. */
  review: { name: string; file: ArrayBuffer; side: Side; site?: string; reviewed?: Reviewed };
}

let database: Promise<IDBDatabase> | undefined;

async function transact<T>(
  mode: IDBTransactionMode,
  act: (store: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, FORMAT);
    opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore(STORE));
    opening.addEventListener("success", () => resolve(opening.result));
    opening.addEventListener("error", () => reject(opening.error));
  });
  const transaction = (await database).transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.addEventListener("complete", () => resolve(request.result));
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
}

export function load<Key extends keyof Files>(key: Key): Promise<Files[Key] | undefined> {
  return transact<Files[Key] | undefined>("readonly", (store) => store.get(key)).catch(
    () => undefined,
  );
}

/** Says whether the browser took it. */
export function save<Key extends keyof Files>(
  key: Key,
  value: Files[Key] | undefined,
): Promise<boolean> {
  return transact("readwrite", (store) => store.put(value, key)).then(
    () => true,
    () => false,
  );
}
