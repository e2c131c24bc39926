// The start of the one-file page that `kosumi review --html` writes.

import type { Review } from "./data";
import { ReviewView } from "./view";

const review = JSON.parse(document.getElementById("data")?.textContent ?? "") as Review;
const view = new ReviewView(review, {
  address: location.hash.slice(1),
  keepAddress: (address) => history.replaceState(null, "", `#${address}`),
});
document.body.append(view.element);
addEventListener("keydown", (event) => view.press(event));
