// Keeps a session's page current. The socket always starts from the last event that the page
// holds, so a dropped connection loses and repeats nothing.

const page = document.getElementById("session");
const offline = document.getElementById("offline");
const thinking = document.getElementById("thinking");
const RECONNECT_MS = 1000;
const REST_MS = 300;
let last = Number(page.dataset.last);
let refreshing = Promise.resolve();
let refreshIsQueued = false;

function connect() {
  const url = new URL(`${page.dataset.url}events/${last}/`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  url.searchParams.set("language", document.documentElement.lang);
  const socket = new WebSocket(url);
  socket.onopen = () => {
    offline.hidden = true;
    queueRefresh();
  };
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    const isAtEnd = thinking.scrollHeight - thinking.scrollTop - thinking.clientHeight < 40;
    last = news.last;
    document.getElementById("timeline").insertAdjacentHTML("beforeend", news.html);
    if (isAtEnd) thinking.scrollTop = thinking.scrollHeight;
    queueRefresh();
  };
  socket.onclose = () => {
    offline.hidden = false;
    setTimeout(connect, RECONNECT_MS);
  };
}

// One at a time, so that an older state never lands on a newer one.
function queueRefresh() {
  if (refreshIsQueued) return;
  refreshIsQueued = true;
  refreshing = refreshing
    .then(() => {
      refreshIsQueued = false;
      return refresh();
    })
    .catch(() => {
      offline.hidden = false;
      setTimeout(queueRefresh, RECONNECT_MS);
    })
    .then(() => new Promise((resolve) => setTimeout(resolve, REST_MS)));
}

async function refresh() {
  const chosen = location.search;
  const response = await fetch(`${page.dataset.url}state/${chosen}`);
  if (response.redirected || response.status === 404) return reload();
  if (!response.ok) throw new Error(response.statusText);
  offline.hidden = true;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const reported = (within) => within.getElementById("controls").dataset.reported;
  if (reported(fresh) !== reported(document)) return reload();
  const isApproved = fresh.getElementById("plan").dataset.approved === "yes";
  document.getElementById("add-task")?.toggleAttribute("hidden", !isApproved);
  for (const id of ["controls", "plan", "decisions"]) renew(fresh.getElementById(id));
  if (chosen === location.search) renew(fresh.getElementById("work"));
  mergeCheckpoints(fresh);
}

// A true reload keeps the reader's place, but would repeat a refused form's POST.
function reload() {
  return location.hash ? location.reload() : location.assign(page.dataset.url + location.search);
}

function renew(part) {
  const shown = document.getElementById(part.id);
  // Not while someone is typing a higher cap.
  if (shown.textContent === part.textContent || shown.querySelector("input:focus")) return;
  const focused = shown.contains(document.activeElement) && document.activeElement.outerHTML;
  shown.replaceWith(part);
  htmx.process(part);
  [...part.querySelectorAll("a, button")].find((one) => one.outerHTML === focused)?.focus();
}

// A form that someone has typed in stays, so that they hear who was quicker and keep their text.
function mergeCheckpoints(fresh) {
  const shown = document.getElementById("checkpoints");
  for (const form of [...shown.children]) {
    const twin = fresh.getElementById(form.id);
    const isCurrent = twin && twin.dataset.revision === form.dataset.revision;
    if (!isCurrent && !form.dataset.touched && !form.querySelector(".problem")) form.remove();
  }
  for (const form of [...fresh.getElementById("checkpoints").children]) {
    if (!document.getElementById(form.id)) shown.append(form);
  }
}

page.addEventListener("click", ({ target }) => {
  const { mark, only = "" } = target.dataset;
  if (mark === undefined) return;
  for (const radio of target.form.querySelectorAll(`${only} [type=radio][value="${mark}"]`)) radio.click();
});

thinking.scrollTop = thinking.scrollHeight;
if (document.getElementById("controls").dataset.status !== "completed") connect();
