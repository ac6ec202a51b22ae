
// The server renders everything. This sends decisions, and swaps in the parts that changed.

const search = document.getElementById("search");
let loading, typingTimer;
let deciding = false;

async function request(url, options) {
  try {
    return await fetch(url, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Run fingerprint serve again.");
  }
}

async function show(url) {
  loading?.abort();
  loading = new AbortController();
  const response = await request(url, { signal: loading.signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error((page.getElementById("problem") ?? page.body).textContent);
  const unfinished = cards().filter((card) => card.querySelector("[data-form]:not([hidden])"));
  for (const part of document.querySelectorAll("#bar, [data-live]")) {
    part.replaceChildren(...page.getElementById(part.id).childNodes);
  }
  for (const card of unfinished) cardOf(card.dataset.id)?.replaceWith(card);
  history.replaceState(null, "", url);
}

const cardOf = (id) => cards().find((card) => card.dataset.id === id);

function complain(error) {
  if (error.name !== "AbortError") say(error.message, true);
}

async function find() {
  clearTimeout(typingTimer);
  const results = document.getElementById("results");
  const shown = show(`/?${new URLSearchParams(new FormData(search))}`).catch(complain);
  const { signal } = loading;
  results.ariaBusy = "true";
  await shown;
  if (!signal.aborted) results.ariaBusy = null;
}

async function decide(form, button) {
  const card = form.closest("article");
  const place = cards().indexOf(card);
  const response = await request(form.getAttribute("action"), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(Object.fromEntries(new FormData(form, button))),
  });
  const said = await response.text();
  if (!response.ok) throw new Error(said);
  if (form.dataset.form) form.hidden = true;
  // A memory's own page follows it to another shelf.
  await show(location.pathname === "/memory" ? response.headers.get("Location") : location.href);
  say(said);
  const next = cardOf(card.dataset.id) ?? cards()[place] ?? cards().at(-1);
  (next ?? document.getElementById("main")).focus();
}

search?.addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(find, 200);
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (event.target === search) {
    await find();
    cards()[0]?.focus();
  } else if (!deciding) {
    deciding = true;
    event.target.ariaBusy = "true";
    await decide(event.target, event.submitter).catch(complain);
    event.target.ariaBusy = null;
    deciding = false;
  }
});

document.addEventListener("click", (event) => {
  // By a double click's second half, the next proposal's button may lie under the pointer.
  if (event.detail > 1 && event.target.name === "action") event.preventDefault();
  const name = event.target.dataset.opens;
  if (!name) return;
  const form = event.target.closest("article").querySelector(`[data-form=${name}]`);
  form.hidden = false;
  form.querySelector("label input").focus();
});

document.addEventListener("reset", (event) => {
  event.target.hidden = true;
  event.target.closest("article").focus();
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest("[data-form]");
  if (form && event.key === "Escape") {
    // Unlike Cancel, this keeps what was typed.
    form.hidden = true;
    form.closest("article").focus();
  } else if (form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    form.querySelector(".primary").click();
  }
});
