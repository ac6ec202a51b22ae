// Moving between memories, and acting on the one that has the focus, from the keyboard.

const cards = () => [...document.querySelectorAll("article")];
const notice = document.getElementById("notice");
let noticeTimer;

function say(text, failed = false) {
  notice.textContent = text;
  notice.classList.toggle("failed", failed);
  clearTimeout(noticeTimer);
  if (!failed) noticeTimer = setTimeout(() => notice.replaceChildren(), 6000);
}

notice.addEventListener("click", () => notice.replaceChildren());

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") notice.replaceChildren();
  const typing = event.target.matches("input:not([type=radio]), textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const card = event.target.closest("article");
  const step = { j: 1, k: -1 }[event.key];
  const search = document.querySelector("[type=search]");
  const control = card?.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (step) cards()[card ? cards().indexOf(card) + step : 0]?.focus();
  else if (event.key === "/" && search) search.focus();
  // A key that is held down must not decide the next proposal too.
  else if (control?.checkVisibility() && !event.repeat) control.click();
  else return;
  event.preventDefault();
});
