// This configures the editor's features and its theme.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { xml } from "@codemirror/lang-xml";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const highlighting = HighlightStyle.define([
  { tag: [tags.comment, tags.processingInstruction], color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.tagName, tags.angleBracket, tags.definition(tags.propertyName), tags.keyword], color: "var(--accent)" },
  { tag: [tags.string, tags.attributeValue], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.typeName, tags.attributeName], color: "var(--warn)" },
]);

// CodeMirror's own marks are images in data: URLs, which the page's policy forbids.
const marks = (severity: string, colourName: string) => ({
  [`.cm-lintRange-${severity}`]: {
    backgroundImage: "none",
    textDecoration: `underline wavy var(--${colourName}) 1px`,
    textUnderlineOffset: "3px",
  },
  [`.cm-lint-marker-${severity}`]: { content: "normal", background: `var(--${colourName})` },
});

const surface = { backgroundColor: "var(--panel)", color: "var(--text)", borderColor: "var(--border)" };

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "12px" },
  "&.cm-focused": { outline: "1px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters": { ...surface, color: "var(--muted)", border: "0" },
  ".cm-activeLine": { backgroundColor: "color-mix(in srgb, var(--accent) 8%, transparent)" },
  ".cm-panels, .cm-tooltip, .cm-textfield": surface,
  ".cm-tooltip": { maxWidth: "380px", fontFamily: "var(--sans)" },
  ".cm-button": { ...surface, backgroundImage: "none" },
  ".cm-lint-marker": { width: "8px", height: "8px", margin: "4px 0 0 2px", borderRadius: "2px" },
  ...marks("error", "bad"),
  ...marks("warning", "stranded"),
});

// When the user types over selected text, the browser would add inline styles. The page's policy forbids those too.
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== "insertText" || data === null || state.readOnly || state.selection.main.empty) return false;
    view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

function languageOf(name: string, text: string): Extension {
  if (name.endsWith(".ts")) return javascript({ typescript: true });
  if (text.trimStart().startsWith("<")) return xml({ autoCloseTags: false });
  return /\.(tsv|csv|txt)$/.test(name) ? [] : yaml();
}

export const extensionsFor = (name: string, text: string): Extension => [
  lineNumbers(),
  lintGutter(),
  history(),
  typingOver,
  highlightActiveLine(),
  bracketMatching(),
  EditorView.lineWrapping,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  syntaxHighlighting(highlighting),
  languageOf(name, text),
  theme,
  EditorView.contentAttributes.of({ "aria-label": `Text of ${name}`, tabindex: "0" }),
];
