// A marked line from the server, as colours and as words.

import { element } from "../game/dom.js";

const HUES = 6;
const NAMES = { end: "End rhymes", near: "Near rhymes", internal: "Internal rhymes" };

export function coloured({ parts }) {
  return parts.map(({ text, rhyme, group, alliteration }) => {
    const letters = [...text];
    const [onset, rest] = [letters.slice(0, alliteration).join(""), letters.slice(alliteration).join("")];
    const word = onset ? [element("u", "", onset), rest] : [text];
    return rhyme ? element("mark", `${rhyme} hue-${group % HUES}`, ...word) : element("span", "", ...word);
  });
}

export function inWords(lines) {
  const rhymes = new Map();
  const sentences = [];
  for (const [index, { parts }] of lines.entries()) {
    for (const { text, rhyme, group } of parts.filter((part) => part.rhyme)) {
      const key = `${NAMES[rhyme]}/${group}`;
      rhymes.set(key, [...(rhymes.get(key) ?? []), text]);
    }
    const alliterating = parts.filter((part) => part.alliteration).map((part) => part.text);
    if (alliterating.length) sentences.push(`Alliteration in line ${index + 1}: ${alliterating.join(", ")}`);
  }
  const counts = lines.map((line) => line.syllables).filter(Boolean);
  return [
    counts.length ? `Syllables: ${counts.join(", ")}` : "Nothing yet.",
    ...[...rhymes].map(([key, words]) => `${key.split("/")[0]}: ${words.join(", ")}`),
    ...sentences,
  ].map((sentence) => element("li", "", sentence));
}
