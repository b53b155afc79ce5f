// A link is used only once a person sees its page. A card's code may come after the #.
const form = document.querySelector("main form");
function takeCode() {
  if (!form.code || !location.hash) return;
  form.code.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
}
addEventListener("hashchange", takeCode);
takeCode();

function useLink() {
  if (form.link && !document.hidden && !document.prerendering && !form.dataset.sent) {
    form.dataset.sent = "yes";
    form.submit();
  }
}
document.addEventListener("visibilitychange", useLink);
document.addEventListener("prerenderingchange", useLink);
useLink();
