// Keeps the dashboard current. The server renders every part; this only swaps in those that changed.

const POLL_MS = 2000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Null if the server is away, or has signed us out.
async function fetchPage(address) {
  const response = await fetch(address, { redirect: "error" }).catch(() => null);
  return response?.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
}

// The CSRF token is masked anew each time, and is no change.
const content = (section) => section.innerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");

async function keepCurrent(live) {
  for (let took = 0; ; ) {
    await pause(Math.max(POLL_MS, 10 * took)); // a huge study is counted less often
    if (document.hidden) continue;
    const began = performance.now();
    const page = await fetchPage(live.dataset.live);
    took = performance.now() - began;
    live.classList.toggle("stale", !page);
    for (const section of page?.querySelectorAll("section") ?? []) {
      const shown = document.getElementById(section.id);
      if (content(shown) !== content(section)) shown.replaceChildren(...section.childNodes);
    }
  }
}

async function reloadWhenDone() {
  for (;;) {
    await pause(500);
    const page = await fetchPage("?poll");
    if (page && !page.querySelector("[data-waiting]")) return location.reload();
  }
}

document.querySelector("[data-largest]")?.addEventListener("change", ({ target }) => {
  const { largest } = target.dataset;
  target.setCustomValidity(target.files[0]?.size > largest * 2 ** 20 ? `This file is over ${largest} MB.` : "");
});
document.querySelectorAll("[data-live]").forEach(keepCurrent);
if (document.querySelector("[data-waiting]")) reloadWhenDone();
