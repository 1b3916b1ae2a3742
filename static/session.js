// Keeps a session's page current. The socket always starts from the last event that the page
// holds, so a dropped connection loses and repeats nothing.

const page = document.getElementById("session");
const offline = document.getElementById("offline");
const RECONNECT_MS = 1000;
let last = Number(page.dataset.last);
let refreshing = Promise.resolve();
let refreshIsQueued = false;

function connect() {
  const url = new URL(`${page.dataset.url}events/${last}/`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url);
  socket.onopen = () => {
    offline.hidden = true;
    queueRefresh();
  };
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    last = news.last;
    document.getElementById("timeline").insertAdjacentHTML("beforeend", news.html);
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
    .catch(() => (offline.hidden = false));
}

async function refresh() {
  const response = await fetch(`${page.dataset.url}state/`);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const plan = fresh.getElementById("plan");
  const shown = document.getElementById("plan");
  if (plan.dataset.reported !== shown.dataset.reported) {
    // A reload keeps the reader's place, but would repeat a refused form's POST.
    return location.hash ? location.reload() : location.assign(page.dataset.url);
  }
  // Not while someone is typing a higher cap.
  if (!shown.querySelector("input:focus")) shown.replaceWith(plan);
  document.getElementById("add-task")?.toggleAttribute("hidden", plan.dataset.approved !== "yes");
  mergeCheckpoints(fresh);
}

// A form that is still waiting is left alone: someone may be typing in it.
function mergeCheckpoints(fresh) {
  const shown = document.getElementById("checkpoints");
  for (const form of [...shown.children]) {
    if (!fresh.getElementById(form.id) && !form.querySelector(".problem")) form.remove();
  }
  for (const form of [...fresh.getElementById("checkpoints").children]) {
    if (!document.getElementById(form.id)) shown.append(form);
  }
}

if (document.getElementById("plan").dataset.status !== "completed") connect();
