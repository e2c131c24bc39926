// Keeps one whole release of the site for use offline. A later one takes over once every tab of
// this one is closed, so that no page mixes the two.

declare const self: ServiceWorkerGlobalScope;
declare const SITE_FILES: string[];
declare const SITE_VERSION: string;

/** Other sites may share the origin. */
const FAMILY = `kosumi ${self.registration.scope} `;
const CACHE = FAMILY + SITE_VERSION;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  // Only the page's own name says nothing of its contents.
  await cache.addAll([new Request("./", { cache: "reload" }), ...SITE_FILES]);
}

async function activate(): Promise<void> {
  const outdated = (await caches.keys()).filter(
    (name) => name.startsWith(FAMILY) && name !== CACHE,
  );
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const address = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  const kept = await caches.match(address, {
    cacheName: CACHE,
    ignoreSearch: true,
    ignoreVary: true,
  });
  return kept ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
