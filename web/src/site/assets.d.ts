// What the build script provides.

declare module "*.net" {
  const address: string;
  export default address;
}
declare module "*.wasm" {
  const address: string;
  export default address;
}
declare const WORKER_ADDRESS: string;
declare const SITE_VERSION: string;
