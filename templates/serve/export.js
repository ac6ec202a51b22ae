
// Gathers the command of each decision.

const commands = document.getElementById("commands");
const copy = document.getElementById("copy");

function gather() {
  const chosen = [...document.querySelectorAll(":checked")].map((choice) => choice.value);
  commands.value = chosen.filter(Boolean).join("\n");
  copy.disabled = !commands.value;
}

if (commands) {
  document.addEventListener("change", gather);
  addEventListener("pageshow", gather); // a reload may bring the choices back
  copy.addEventListener("click", async () => {
    commands.select();
    try {
      await navigator.clipboard.writeText(commands.value);
      say("Copied.");
    } catch {
      say("The commands are selected: copy them with the keyboard.");
    }
  });
}
