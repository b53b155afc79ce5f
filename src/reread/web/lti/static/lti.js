// Carries a login's proof from the login to the launch, also where a frame's cookies are blocked:
// in the frame itself, else in the LMS's platform storage, else by way of a window of its own.
const step = document.querySelector("[data-step]");
const { state, proof, url, lms, storage } = step?.dataset ?? {};
const key = `reread-${state}`;

// Gives the LMS's reply, or null. Nobody but its login origin is told, or believed.
function ask(subject, more) {
  return new Promise((resolve) => {
    const host = parent === window ? opener : parent;
    if (!storage || !host) return resolve(null);
    const id = `${subject}-${state}`;
    addEventListener("message", ({ origin, data }) => {
      if (origin === lms && data?.message_id === id && data.subject === `${subject}.response`) {
        resolve(data.error ? null : data);
      }
    });
    setTimeout(resolve, 2000, null);
    const frame = storage === "_parent" ? host : host.frames[storage];
    frame.postMessage({ subject, message_id: id, key, ...more }, lms);
  }).catch(() => null);
}

// Of a partitioned cookie and session storage, most browsers allow a frame one or the other.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

function keep(value) {
  const rules = `Max-Age=${value ? 600 : 0}; Path=/; Secure; SameSite=None; Partitioned`;
  attempt(() => (document.cookie = `__Host-${key}=${value}; ${rules}`));
  attempt(() => sessionStorage.setItem(key, value));
}

const kept = () =>
  attempt(() => document.cookie.match(`(?:^|; )__Host-${key}=([^;]+)`)[1]) ||
  attempt(() => sessionStorage.getItem(key));

const steps = {
  async login() {
    keep(proof);
    if (kept() || (await ask("lti.put_data", { value: proof }))) return location.replace(url);
    document.getElementById("waiting").hidden = true;
    step.hidden = false;
  },
  async launch() {
    step.elements.proof.value = kept() || (await ask("lti.get_data"))?.value || "";
    if (!kept()) ask("lti.put_data", { value: null }); // its room for each tool is small
    keep("");
    step.submit();
  },
  chosen: () => step.submit(),
  registered: () => (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*"),
};
steps[step?.dataset.step]?.();

// A form's ticket works once, so a second click would replace the first one's page with an error.
for (const form of document.forms) {
  form.addEventListener("submit", (event) => {
    if (form.dataset.sent) event.preventDefault();
    form.dataset.sent = "yes";
    setTimeout(() => delete form.dataset.sent, 10_000); // after a lost reply, they may try again
  });
}
