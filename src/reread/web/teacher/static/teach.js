// Comforts for the teacher's pages. Each of them also works without this file.
const each = (selector, use) => document.querySelectorAll(selector).forEach(use);

// Files that are dropped anywhere on the page join those already chosen.
each("form.drop", (form) => {
  const input = form.elements.files;
  const list = () => {
    const item = (file) => Object.assign(document.createElement("li"), { textContent: file.name });
    form.querySelector(".chosen").replaceChildren(...[...input.files].map(item));
  };
  input.addEventListener("change", list);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  addEventListener("dragleave", () => form.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    const all = new DataTransfer();
    const byName = new Map([...input.files, ...event.dataTransfer.files].map((f) => [f.name, f]));
    for (const file of byName.values()) all.items.add(file);
    input.files = all.files;
    list();
  });
});

each("[data-progress]", async (box) => {
  const [task, bar] = box.children;
  for (;;) {
    await new Promise((wake) => setTimeout(wake, 400));
    const reply = await fetch(box.dataset.progress).catch(() => null);
    if (!reply || reply.status >= 500) continue; // the server may be starting again
    const job = reply.ok && !reply.redirected ? await reply.json() : {};
    if (job.state !== "running") return location.reload();
    if (task.textContent !== job.task) task.textContent = job.task;
    if (job.share) bar.value = job.share;
    else bar.removeAttribute("value");
  }
});

// One-letter keys act only while the focus is in the form, as WCAG 2.1.4 asks.
each("[data-keys]", (form) => {
  form.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || event.repeat) return;
    form.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
  });
});

each("[data-print]", (button) => {
  button.hidden = false;
  button.addEventListener("click", () => print());
});
