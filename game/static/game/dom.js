// Everything reaches the page as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export const unseen = (text) => element("span", "visually-hidden", text);

export function announce(text) {
  byId("announcer").textContent = text;
}

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

export const settings = JSON.parse(byId("settings")?.textContent ?? "{}");
